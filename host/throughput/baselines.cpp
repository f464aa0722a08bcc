#include "throughput/baselines.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/counting.hpp"
#include "tway/errors.hpp"

namespace tway::throughput {
namespace {

/// The combinations of one strength as a tree in depth-first order: each column in turn, each of
/// its values, and under those the combinations of the later columns.
class CombinationTree {
 public:
  CombinationTree(std::span<const std::uint32_t> value_counts, int strength)
      : strength_(strength),
        leaves_from_(strength + 1, std::vector<std::uint64_t>(value_counts.size() + 1)) {
    std::ranges::fill(leaves_from_[0], 1);
    for (int depth = 1; depth <= strength; ++depth) {
      for (std::size_t column = value_counts.size(); column-- > 0;) {
        leaves_from_[depth][column] = leaves_from_[depth][column + 1] +
                                      value_counts[column] * leaves_from_[depth - 1][column + 1];
      }
    }
    covered_.resize(leaves_from_[strength][0] / 64 + 1);
  }

  template <bool kMark>
  std::uint64_t count_new(std::span<const Value> row) {
    return descend<kMark>(row, strength_, 0, leaves_from_[strength_][0]);
  }

 private:
  /// `end` is one past the subtree's last leaf.
  template <bool kMark>
  std::uint64_t descend(std::span<const Value> row, int depth, std::size_t from,
                        std::uint64_t end) {
    const std::uint64_t* const leaves = leaves_from_[depth].data();
    std::uint64_t count = 0;
    for (std::size_t column = from; depth > 1 && column + depth <= row.size(); ++column) {
      if (row[column] == kUnset) continue;
      const std::uint64_t each = leaves_from_[depth - 1][column + 1];
      count += descend<kMark>(row, depth - 1, column + 1,
                              end - leaves[column] + (row[column] + 1) * each);
    }
    for (std::size_t column = from; depth == 1 && column < row.size(); ++column) {
      if (row[column] == kUnset) continue;
      const std::uint64_t leaf = end - leaves[column] + row[column];
      const std::uint64_t bit = std::uint64_t{1} << leaf % 64;
      count += static_cast<int>((covered_[leaf / 64] & bit) == 0);
      if (kMark) covered_[leaf / 64] |= bit;
    }
    return count;
  }

  int strength_;
  std::vector<std::vector<std::uint64_t>> leaves_from_;
  std::vector<std::uint64_t> covered_;
};

class Wasd {
 public:
  Wasd(const Rows& rows, int strength) : rows_(rows) {
    for (int size = 1; size <= strength; ++size) {
      trees_.emplace_back(rows.value_counts, size);
      denominator_ = std::lcm(denominator_, base::binomial(rows.width(), size));
    }
    for (int size = 1; size <= strength; ++size) {
      worths_.push_back(denominator_ / base::binomial(rows.width(), size));
    }
  }

  template <bool kMark>
  std::uint64_t of(RowIndex row) {
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < trees_.size(); ++at) {
      sum += worths_[at] * trees_[at].count_new<kMark>(rows_[row]);
    }
    return sum;
  }

 private:
  const Rows& rows_;
  std::vector<CombinationTree> trees_;
  std::uint64_t denominator_ = 1;
  std::vector<std::uint64_t> worths_;
};

struct Candidate {
  std::uint64_t wasd;
  RowIndex row;
};

bool ranks_below(Candidate a, Candidate b) {
  return a.wasd != b.wasd ? a.wasd < b.wasd : a.row > b.row;
}

std::vector<Candidate> all_candidates(const Rows& rows, Wasd& wasd) {
  std::vector<Candidate> candidates(rows.size());
  for (RowIndex row = 0; row < rows.size(); ++row) candidates[row] = {wasd.of<false>(row), row};
  return candidates;
}

std::vector<RowIndex> order_by_rescanning(const Rows& rows, int strength,
                                          const std::stop_token& stop) {
  Wasd wasd(rows, strength);
  std::vector<RowIndex> order;
  for (auto remaining = all_candidates(rows, wasd); !remaining.empty();) {
    if (stop.stop_requested()) throw Interrupted();
    const auto best = std::ranges::max_element(remaining, ranks_below);
    order.push_back(best->row);
    wasd.of<true>(best->row);
    remaining.erase(best);
    for (Candidate& candidate : remaining) candidate.wasd = wasd.of<false>(candidate.row);
  }
  return order;
}

std::vector<RowIndex> order_lazily(const Rows& rows, int strength, const std::stop_token& stop) {
  Wasd wasd(rows, strength);
  std::vector<RowIndex> order;
  std::vector<Candidate> heap = all_candidates(rows, wasd);
  std::ranges::make_heap(heap, ranks_below);
  while (!heap.empty()) {
    if (stop.stop_requested()) throw Interrupted();
    std::ranges::pop_heap(heap, ranks_below);
    Candidate& leader = heap.back();
    leader.wasd = leader.wasd == 0 ? 0 : wasd.of<false>(leader.row);
    if (ranks_below(leader, heap.front())) {
      std::ranges::push_heap(heap, ranks_below);
      continue;
    }
    order.push_back(leader.row);
    if (leader.wasd != 0) wasd.of<true>(leader.row);
    heap.pop_back();
  }
  return order;
}

}  // namespace

std::span<const Baseline> ordering_baselines() {
  static constexpr Baseline kBaselines[] = {
      {"algorithm1", order_by_rescanning, [](const Rows& rows) { return rows.size() / 2.0; }},
      {"lazy-greedy", order_lazily, [](const Rows& /*rows*/) { return 40.0; }}};
  return kBaselines;
}

std::vector<std::uint64_t> cover_plainly(const Rows& rows, int strength,
                                         const std::stop_token& stop) {
  std::vector<std::uint64_t> covered(strength);
  for (int size = 1; size <= strength; ++size) {
    CombinationTree tree(rows.value_counts, size);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (stop.stop_requested()) throw Interrupted();
      covered[size - 1] += tree.count_new<true>(rows[row]);
    }
  }
  return covered;
}

double combinations_held(const Rows& rows, int strength) {
  double sets = 0;
  for (int size = 1; size <= strength; ++size) {
    sets += static_cast<double>(base::binomial(rows.width(), size));
  }
  return sets * static_cast<double>(rows.size());
}

bool is_quick(const Rows& rows, int strength, double passes) {
  constexpr double kMostProbes = 3e9, kMostBits = 2e9;
  // The combinations of each strength among the columns so far.
  std::vector<double> bits(strength + 1);
  bits[0] = 1;
  for (const std::uint32_t values : rows.value_counts) {
    for (int size = strength; size > 0; --size) bits[size] += values * bits[size - 1];
  }
  return combinations_held(rows, strength) * passes < kMostProbes &&
         std::ranges::max(bits) < kMostBits;
}

}  // namespace tway::throughput
