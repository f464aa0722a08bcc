#include <algorithm>
#include <vector>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/team.hpp"
#include "model/combinations.hpp"
#include "model/count/earned.hpp"
#include "model/solver.hpp"
#include "tway/errors.hpp"

namespace tway::model {
namespace {

/// The visitor has had enough.
struct Finished {};

/// Each thread repays its start, and has its own copy of the columns.
int threads_for(const engine::Layer& layer, const Rows& rows, const Context& context) {
  constexpr std::uint64_t kVisitsPerThread = 10'000'000;
  constexpr std::uint64_t kMostCopiedCells = 10'000'000;
  const std::uint64_t visits = base::saturating_multiply(engine::count_sets(layer), rows.size());
  return static_cast<int>(std::clamp<std::uint64_t>(
      std::min(visits / kVisitsPerThread, kMostCopiedCells / (rows.cells.size() + 1)), 1,
      thread_count(context)));
}

struct GapFinder {
  GapFinder(const Model& model, const engine::Layer& sets, const Rows& rows, const Context& given)
      : context(given),
        layer(sets),
        value_counts(model.value_counts()),
        solver(model, given.stop),
        earned(solver, rows, value_counts),
        threads(threads_for(layer, rows, context)) {}

  /// How many of the set's combinations are earned, of all of them.
  Share count_in(Earned& counter, std::span<const Column> columns) const {
    if (context.stop.stop_requested()) throw Interrupted();
    counter.look_at(columns);
    return {counter.count(), counter.size()};
  }

  /// Calls visit(columns, share) for each set in turn. Threads count a batch of sets beforehand.
  template <class Visit>
  void for_each_count(const Visit& visit) {
    if (threads == 1) {
      engine::for_each_set(layer, [&](auto columns) { visit(columns, count_in(earned, columns)); });
      return;
    }
    constexpr std::size_t kSetsPerPart = 256;
    const std::size_t width = layer.strength;
    std::vector<Earned> counters(threads, earned);
    std::vector<Column> batch;
    base::Team team(threads);
    const auto finish_batch = [&] {
      const auto set = [&](std::size_t at) { return std::span(batch).subspan(at * width, width); };
      std::vector<Share> shares(batch.size() / width);
      const auto parts = static_cast<int>((shares.size() + kSetsPerPart - 1) / kSetsPerPart);
      team.share(parts, [&](int part, int thread) {
        const std::size_t end = std::min(shares.size(), (part + 1) * kSetsPerPart);
        for (std::size_t at = part * kSetsPerPart; at < end; ++at) {
          shares[at] = count_in(counters[thread], set(at));
        }
      });
      for (std::size_t at = 0; at < shares.size(); ++at) visit(set(at), shares[at]);
      batch.clear();
    };
    engine::for_each_set(layer, [&](std::span<const Column> columns) {
      batch.insert(batch.end(), columns.begin(), columns.end());
      if (batch.size() == 16 * kSetsPerPart * threads * width) finish_batch();
    });
    finish_batch();
  }

  /// The valid combinations that are not earned, in the set that is being visited.
  template <class Visit>
  void for_each_gap(std::span<const Column> columns, const Visit& visit) {
    if (threads > 1) earned.look_at(columns);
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
  const engine::Layer& layer;
  std::vector<std::uint32_t> value_counts;
  Solver solver;
  Earned earned;
  int threads;
  std::vector<Value> values;
};

}  // namespace

void for_each_missing(const Model& model, const engine::Layer& layer, const Rows& rows,
                      const CombinationVisitor& visit, const Context& context) try {
  GapFinder finder(model, layer, rows, context);
  finder.for_each_count([&](std::span<const Column> columns, Share counted) {
    if (counted.covered == counted.total) return;
    finder.for_each_gap(columns, [&] {
      if (!visit(columns, finder.values)) throw Finished{};
    });
  });
} catch (const Finished&) {
  return;
}

std::vector<Share> coverage_by_parameter(const Model& model, const engine::Layer& layer,
                                         const Rows& rows, const Context& context) {
  GapFinder finder(model, layer, rows, context);
  const bool all_are_valid =
      model.constraints == nullptr && std::ranges::none_of(model.parameters, [](const auto& each) {
        return std::ranges::any_of(each.values, &ModelValue::negative);
      });
  std::vector<Share> shares(model.parameters.size());
  finder.for_each_count([&](std::span<const Column> columns, Share counted) {
    std::uint64_t total = all_are_valid ? counted.total : counted.covered;
    if (total < counted.total) finder.for_each_gap(columns, [&] { ++total; });
    for (const Column column : columns) {
      shares[column].covered += counted.covered;
      shares[column].total = base::saturating_add(shares[column].total, total);
    }
  });
  return shares;
}

}  // namespace tway::model
