#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "simulate/kinds/kind.hpp"
#include "simulate/ordering/ordering.hpp"
#include "tway/costs.hpp"
#include "tway/errors.hpp"
#include "tway/side_files.hpp"
#include "tway/table.hpp"

namespace tway::simulating {
namespace {

constexpr std::int64_t kMaxPlantedFaults = 100'000;

ReadOptions read_table_options(Keys& keys) {
  constexpr std::array kFormats = {TableFormat::kCsv, TableFormat::kTsv, TableFormat::kJson,
                                   TableFormat::kNist, TableFormat::kTorresJimenez};
  ReadOptions options{.encoding = keys.text("encoding").value_or(""),
                      .header = keys.flag("header").value_or(true)};
  if (const auto format = keys.choice("format", {"csv", "tsv", "json", "nist", "torres-jimenez"})) {
    options.format = kFormats[*format];
  }
  if (const std::optional<std::string> separator = keys.text("separator")) {
    if (separator->size() != 1) keys.reject("separator", "expected one character");
    options.separator = separator->front();
  }
  return options;
}

std::optional<Table> read_suite(Keys& keys, OrderingInputs& inputs, const Context& context) {
  ReadOptions options = read_table_options(keys);
  ColumnChoice choice{.columns = keys.texts("columns").value_or(Words{}),
                      .ignore = keys.texts("ignore").value_or(Words{})};
  if (inputs.model) {
    use_model(options, *inputs.model);
    use_model(choice, *inputs.model);
  }
  std::optional<Table> table;
  if (const std::optional<std::string> path = keys.text("suite")) {
    keys.attempt("suite", [&] {
      table = keys.input_table(*path, options, context);
      if (table->size() == 0) throw InputError(table->source() + " has no rows");
      if (const std::optional<std::string> cost = keys.text("cost")) {
        keys.attempt("cost", [&] {
          choice.set_aside = {table->require_column(*cost)};
          inputs.costs = read_costs(*table, choice.set_aside[0], {}, context).rows;
        });
      }
      inputs.suite = make_suite(*table, choice, context);
    });
  }
  return inputs.suite ? table : std::nullopt;
}

void read_fault_matrix(Keys& keys, const std::optional<Table>& table, OrderingInputs& inputs,
                       const Context& context) {
  const std::optional<std::string> path = keys.text("faults");
  if (!path) return;
  keys.require("suite", "names the rows that the fault matrix speaks of");
  keys.attempt("faults", [&] {
    const Table matrix =
        keys.input_table(*path, {.encoding = keys.text("encoding").value_or("")}, context);
    if (!table) return;
    inputs.faults = read_faults(matrix, *table, context);
    if (std::ranges::count(inputs.faults->detects, 1) == 0) {
      context.note(
          fmt::format("no row detects a fault of {}, so there is no NAPFD", matrix.source()));
    }
  });
}

std::optional<Planting> read_planting(Keys& keys) {
  if (!keys.has("planted_faults") && !keys.has("fault_sizes")) return std::nullopt;
  if (keys.has("faults")) keys.reject("faults", "give a fault matrix or plant faults, not both");
  keys.require("fault_sizes", "gives the shares of faults of one value, of two, and so on");
  Planting planting{
      static_cast<std::size_t>(keys.whole("planted_faults", 1, kMaxPlantedFaults).value_or(100))};
  const std::optional<std::vector<double>> weights = keys.numbers("fault_sizes", 0, 1e6, true);
  if (!weights) return std::nullopt;
  std::vector<std::uint64_t>& whole = planting.size_weights;
  for (const double weight : *weights) whole.push_back(std::llround(weight * 1e6));
  while (!whole.empty() && whole.back() == 0) whole.pop_back();
  if (whole.empty()) keys.reject("fault_sizes", "some size needs a share above 0");
  return planting;
}

/// A version's faults are named alike up to the last dot, as f.3.1 and f.3.7 are.
LeftOut read_left_out(Keys& keys, const FaultMatrix& faults) {
  const bool by_version = keys.choice("leave_out", {"fault", "version"}) == 1U;
  LeftOut left_out;
  std::map<std::string, std::size_t> sets;
  for (const std::string& fault : faults.names) {
    const std::string name = by_version ? fault.substr(0, fault.rfind('.')) : fault;
    const auto [set, is_new] = sets.emplace(name, sets.size());
    if (is_new) left_out.names.push_back(name);
    left_out.set_of.push_back(set->second);
  }
  if (by_version && sets.size() == 1) {
    keys.reject("leave_out", fmt::format("every fault is of the version {}, so no history is left",
                                         text::quote(left_out.names[0])));
  }
  return left_out;
}

}  // namespace

OrderingInputs read_ordering_inputs(Keys& keys, const Context& context) {
  if (!keys.has("model")) keys.require("suite", "names a file of rows, unless there is a model");
  OrderingInputs inputs;
  if (keys.has("model") || keys.has("groups")) inputs.model = read_model_keys(keys, context);
  const std::optional<Table> table = read_suite(keys, inputs, context);
  read_fault_matrix(keys, table, inputs, context);
  inputs.planting = read_planting(keys);
  if (inputs.faults) inputs.left_out = read_left_out(keys, *inputs.faults);
  inputs.max_detection = keys.number("max_detection", 1, 100);
  if (inputs.max_detection && !keys.has("fault_sizes")) {
    keys.require("faults", "names the faults for max_detection, unless they are planted");
  }
  if (keys.has("cost")) keys.require("suite", "has the column of costs");
  if (!keys.is("sample", "auto")) {
    inputs.sample.sets = keys.whole("sample", 1, kMaxSampleSets);
  }
  inputs.orders = read_supplied_orders(keys, table ? std::optional(table->size()) : std::nullopt);
  return inputs;
}

}  // namespace tway::simulating
