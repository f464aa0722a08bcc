// The deterministic density algorithm (Bryce and Colbourn): each cell takes the level that leaves
// the most uncovered combinations to expect if the rest of the row were random.
#include <algorithm>
#include <vector>

#include "base/machine.hpp"
#include "base/messages.hpp"
#include "generate/greedy/gains.hpp"
#include "generate/greedy/methods.hpp"

namespace tway::generating {
namespace {

/// Chances are fixed-point, so that every machine breaks ties alike.
constexpr std::uint64_t kCertain = std::uint64_t{1} << 32;

/// Factors are decided in a fixed order, most levels first. The decided part of a set is then
/// always a prefix of it, and all sets with one prefix share a table of what is left behind each
/// of its combinations. So a density is read, and never summed over combinations.
class Densities {
 public:
  Densities(CoverTask& task, Uncovered& uncovered)
      : task_(task), uncovered_(uncovered), sets_(uncovered.sets()), gains_(task, uncovered) {
    // The prefixes of the last set, from the empty one on.
    std::vector<std::uint32_t> chain{0};
    std::span<const Column> previous;
    std::uint64_t entries = 0;
    for (const std::uint32_t set : uncovered.open_sets()) {
      const auto prefix = sets_[set].first(sets_[set].size() - 1);
      chain.resize(1 + (std::ranges::mismatch(prefix, previous).in1 - prefix.begin()));
      for (const Column last : prefix.subspan(chain.size() - 1)) {
        const std::uint64_t size = prefixes_[chain.back()].size * task.problem.levels[last];
        prefixes_.push_back({chain.back(), entries, size});
        chain.push_back(static_cast<std::uint32_t>(prefixes_.size() - 1));
        ending_at_[last].push_back(chain.back());
        entries += size;
      }
      longest_prefix_[set] = chain.back();
      previous = prefix;
    }
    base::require_memory(entries * sizeof(std::uint64_t), "the table of densities",
                         "use " + base::option("method", "ipog"), task.context);
    left_behind_.resize(entries);
    uncovered.for_each([&](std::uint32_t set, std::span<const Value> row) { add(set, row, 1); });
  }

  /// Sets the row's unset cells and covers it. Returns how many combinations were new.
  std::uint64_t finish(std::span<Value> row) {
    task_.check_stop();
    const std::vector<Value> start(row.begin(), row.end());
    for (Column factor = 0; factor < task_.problem.active; ++factor) decide(row, factor);
    const auto remove = [&](std::uint32_t set) { add(set, row, -1); };
    if (!is_full(task_, row)) return uncovered_.cover(row, remove);
    // Early cells were chosen when the rest was only expected. Each is looked at once more, now
    // that the others are known, which makes up for taking the factors in a fixed order.
    for (Column factor = 0; factor < task_.problem.active; ++factor) {
      if (start[factor] == kUnset) gains_.improve(row, factor);
    }
    return gains_.cover(remove);
  }

 private:
  struct Prefix {
    std::uint32_t parent = 0;
    std::uint64_t first_entry = 0;
    std::uint64_t size = 1;
    /// Which of its combinations the row in the making holds.
    std::uint64_t offset = 0;
  };

  /// Counts one combination in the tables of its prefixes, by the chance that the undecided cells
  /// complete it.
  void add(std::uint32_t set, std::span<const Value> row, std::int64_t sign) {
    const std::span<const Column> factors = sets_[set];
    std::array<std::uint64_t, kMaxStrength> offsets;
    std::uint64_t offset = 0;
    for (std::size_t at = 0; at + 1 < factors.size(); ++at) {
      offsets[at] = offset = offset * task_.problem.levels[factors[at]] + row[factors[at]];
    }
    const std::uint64_t share = sign * (kCertain / (sets_.first(set + 1) - sets_.first(set)) + 1);
    std::size_t length = factors.size() - 1;
    for (std::uint32_t at = longest_prefix_[set]; at != 0; at = prefixes_[at].parent) {
      left_behind_[prefixes_[at].first_entry + offsets[--length]] += share * prefixes_[at].size;
    }
  }

  /// Sets the cell if it is unset, and follows it in the prefixes and the sets that it ends.
  void decide(std::span<Value> row, Column factor) {
    const std::uint64_t count = task_.problem.levels[factor];
    for (const std::uint32_t at : ending_at_[factor]) {
      Prefix& prefix = prefixes_[at];
      prefix.offset = prefixes_[prefix.parent].offset * count;
      __builtin_prefetch(&left_behind_[prefix.first_entry + prefix.offset]);
    }
    for (const std::uint32_t set : gains_.ending_at(factor)) {
      gains_.held[set] = sets_.first(set) + prefixes_[longest_prefix_[set]].offset * count;
    }
    if (row[factor] == kUnset) row[factor] = densest_level(row, factor);
    const Value level = row[factor] == kUnset ? 0 : row[factor];
    if (level == 0) return;
    for (const std::uint32_t at : ending_at_[factor]) prefixes_[at].offset += level;
    for (const std::uint32_t set : gains_.ending_at(factor)) gains_.held[set] += level;
  }

  Value densest_level(std::span<const Value> row, Column factor) {
    const std::uint32_t count = task_.problem.levels[factor];
    density_.clear();
    for (const std::uint32_t gain : gains_.of_last(factor)) density_.push_back(1 + gain * kCertain);
    for (const std::uint32_t at : ending_at_[factor]) {
      const std::uint64_t* behind = &left_behind_[prefixes_[at].first_entry + prefixes_[at].offset];
      for (std::uint32_t level = 0; level < count; ++level) density_[level] += behind[level];
    }
    tied_.resize(count);
    while (const std::uint64_t best = std::ranges::max(density_)) {
      for (std::uint32_t level = 0; level < count; ++level) {
        tied_[level] = density_[level] == best ? task_.problem.factors[factor].weights[level] : 0;
      }
      const Value level = draw_weighted(tied_, task_.random);
      if (task_.rules.can_set(row, factor, level)) return level;
      density_[level] = 0;
    }
    return kUnset;
  }

  CoverTask& task_;
  Uncovered& uncovered_;
  const Sets& sets_;
  Gains gains_;
  /// The first is the empty one, which has no table.
  std::vector<Prefix> prefixes_{Prefix{}};
  /// The prefixes by their last factor.
  std::vector<std::vector<std::uint32_t>> ending_at_{task_.problem.active};
  std::vector<std::uint32_t> longest_prefix_ = std::vector<std::uint32_t>(sets_.size());
  std::vector<std::uint64_t> left_behind_;
  std::vector<std::uint64_t> density_;
  std::vector<std::uint32_t> tied_;
};

}  // namespace

void grow_dda(CoverTask& task, Rows& rows, std::size_t limit) {
  Uncovered uncovered(task);
  const std::uint64_t total = uncovered.left();
  uncovered.cover_all(rows);
  Densities densities(task, uncovered);
  for (std::size_t at = 0; at < rows.size() && uncovered.left() > 0; ++at) {
    if (!is_full(task, rows[at])) densities.finish(rows[at]);
  }
  while (uncovered.left() > 0 && rows.size() < limit) {
    task.context.progress({"Covering combinations", total - uncovered.left(), total});
    const std::span<Value> row = add_row(rows);
    if (densities.finish(row) > 0) continue;
    // Densities ignore the constraints, which may rule out all that the early cells aimed at.
    std::ranges::fill(row, kUnset);
    uncovered.merge(uncovered.draw(), row);
    densities.finish(row);
  }
}

}  // namespace tway::generating
