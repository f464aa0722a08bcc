#include <fmt/format.h>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "measure/scored_suite.hpp"
#include "simulate/ordering/ordering.hpp"
#include "simulate/plan/study.hpp"
#include "tway/errors.hpp"
#include "tway/side_files.hpp"

namespace tway::simulating {
namespace {

constexpr std::string_view kRunMark = "{run}";

std::string path_for_run(std::string path, std::uint32_t run) {
  for (std::size_t at = path.find(kRunMark); at != std::string::npos; at = path.find(kRunMark)) {
    path.replace(at, kRunMark.size(), std::to_string(run + 1));
  }
  return path;
}

}  // namespace

std::vector<SuppliedOrder> read_supplied_orders(Keys& keys, std::optional<std::size_t> rows) {
  if (keys.has("orders")) keys.require("suite", "names the rows that the orders speak of");
  std::vector<SuppliedOrder> supplied;
  for (Keys& orders : keys.tables("orders")) {
    for (const std::string& name : orders.names()) {
      const std::optional<std::string> path = orders.text(name);
      if (!path) continue;
      std::vector<Order>& by_run = supplied.emplace_back(SuppliedOrder{name}).by_run;
      const std::uint32_t files = path->find(kRunMark) == std::string::npos ? 1 : keys.plan().runs;
      orders.attempt(name, [&] {
        for (std::uint32_t run = 0; run < files; ++run) {
          const std::string file = keys.input_file(path_for_run(*path, run));
          if (!rows) continue;
          by_run.push_back(read_order(file, *rows));
          if (by_run.back().empty()) throw InputError(file + " lists no row");
        }
      });
    }
  }
  for (const OwnStrategy& own : keys.plan().options.strategies)
    supplied.push_back({own.name, {}, &own});
  return supplied;
}

std::uint64_t collect_orders(SuppliedOrder& supplied, OrderRequest request, std::uint32_t runs,
                             const Context& context) {
  const std::size_t rows = request.suite->rows.size();
  base::require_memory(rows * runs * sizeof(RowIndex), "an order of yours for each run",
                       "ask for fewer runs", context);
  const std::uint64_t subject_seed = request.seed;
  std::uint64_t result = digest(supplied.name);
  for (std::uint32_t run = 0; run < runs; ++run) {
    if (context.stop.stop_requested()) throw Interrupted();
    request.run = run + 1;
    request.seed = derive_seed(subject_seed, run);
    const Order& order = supplied.by_run.emplace_back(supplied.strategy->order(request));
    const std::string what =
        fmt::format("the order of {} for run {}", text::quote(supplied.name), request.run);
    if (order.empty()) throw InputError(what + " lists no row");
    measure::require_distinct_rows(order, rows, what);
    result = derive_seed(result, order.size());
    for (const RowIndex row : order) result = derive_seed(result, row);
  }
  return result;
}

}  // namespace tway::simulating
