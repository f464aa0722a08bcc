#include <algorithm>
#include <vector>

#include "base/counting.hpp"
#include "model/combinations.hpp"
#include "model/count/earned.hpp"
#include "model/solver.hpp"
#include "tway/errors.hpp"

namespace tway::model {
namespace {

/// The visitor has had enough.
struct Finished {};

struct GapFinder {
  GapFinder(const Model& model, const Rows& rows, const Context& given)
      : context(given),
        value_counts(model.value_counts()),
        solver(model, given.stop),
        earned(solver, rows, value_counts) {}

  /// Returns how many of the set's combinations are earned.
  std::uint64_t look_at(std::span<const Column> columns) {
    if (context.stop.stop_requested()) throw Interrupted();
    earned.look_at(columns);
    return earned.count();
  }

  /// The valid combinations that are not earned, in the set that was looked at last.
  template <class Visit>
  void for_each_gap(std::span<const Column> columns, const Visit& visit) {
    values.assign(columns.size(), 0);
    for (std::uint64_t code = 0; code < earned.size(); ++code) {
      if (code % 1024 == 1023 && context.stop.stop_requested()) throw Interrupted();
      if (!earned.has(code) && solver.can_cover(columns, values)) visit();
      for (std::size_t at = columns.size(); at-- > 0;) {
        if (++values[at] < value_counts[columns[at]]) break;
        values[at] = 0;
      }
    }
  }

  const Context& context;
  std::vector<std::uint32_t> value_counts;
  Solver solver;
  Earned earned;
  std::vector<Value> values;
};

}  // namespace

void for_each_missing(const Model& model, const engine::Layer& layer, const Rows& rows,
                      const CombinationVisitor& visit, const Context& context) try {
  GapFinder finder(model, rows, context);
  engine::for_each_set(layer, [&](std::span<const Column> columns) {
    if (finder.look_at(columns) == finder.earned.size()) return;
    finder.for_each_gap(columns, [&] {
      if (!visit(columns, finder.values)) throw Finished{};
    });
  });
} catch (const Finished&) {
  return;
}

std::vector<Share> coverage_by_parameter(const Model& model, const engine::Layer& layer,
                                         const Rows& rows, const Context& context) {
  GapFinder finder(model, rows, context);
  const bool all_are_valid =
      model.constraints == nullptr && std::ranges::none_of(model.parameters, [](const auto& each) {
        return std::ranges::any_of(each.values, &ModelValue::negative);
      });
  std::vector<Share> shares(model.parameters.size());
  engine::for_each_set(layer, [&](std::span<const Column> columns) {
    const std::uint64_t covered = finder.look_at(columns);
    std::uint64_t total = all_are_valid ? finder.earned.size() : covered;
    if (total < finder.earned.size()) finder.for_each_gap(columns, [&] { ++total; });
    for (const Column column : columns) {
      shares[column].covered += covered;
      shares[column].total = base::saturating_add(shares[column].total, total);
    }
  });
  return shares;
}

}  // namespace tway::model
