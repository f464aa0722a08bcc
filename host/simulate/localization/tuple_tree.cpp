#include "simulate/localization/tuple_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "locate/evidence/validity.hpp"
#include "tway/errors.hpp"

namespace tway::locating {
namespace {

/// A bit for each value of the failed row.
using Tuple = std::uint32_t;

/// A part of a healthy tuple is healthy, and what holds a faulty one is faulty.
class TupleTree {
 public:
  enum class Mark : std::uint8_t { kUnknown, kHealthy, kFaulty };

  explicit TupleTree(std::size_t size) : size_(size), marks_(std::size_t{1} << size) {
    marks_.front() = Mark::kHealthy;
    marks_.back() = Mark::kFaulty;
  }

  /// The first mark stands, also where a masked run contradicts it.
  void mark(Tuple tuple, Mark found) {
    if (marks_[tuple] != Mark::kUnknown) return;
    marks_[tuple] = found;
    for (std::size_t bit = 0; bit < size_; ++bit) {
      const Tuple value = Tuple{1} << bit;
      mark(found == Mark::kHealthy ? tuple & ~value : tuple | value, found);
    }
  }

  [[nodiscard]] bool is_unknown(Tuple tuple) const { return marks_[tuple] == Mark::kUnknown; }

  /// The longest chain of unknown tuples in which each is the one before less a value.
  [[nodiscard]] std::vector<Tuple> longest_path() const {
    std::vector<std::uint8_t> lengths(marks_.size());
    const auto best_child = [&](Tuple tuple) {
      Tuple best = 0;
      for (Tuple rest = tuple; rest != 0; rest &= rest - 1) {
        const Tuple child = tuple ^ (Tuple{1} << std::countr_zero(rest));
        if (lengths[child] > lengths[best]) best = child;
      }
      return best;
    };
    for (Tuple tuple = 1; tuple < marks_.size(); ++tuple) {
      if (is_unknown(tuple)) lengths[tuple] = lengths[best_child(tuple)] + 1;
    }
    std::vector<Tuple> path;
    for (Tuple tuple = std::ranges::max_element(lengths) - lengths.begin(); tuple != 0;
         tuple = best_child(tuple)) {
      path.push_back(tuple);
    }
    return path;
  }

  [[nodiscard]] std::vector<Tuple> minimal_faulty() const {
    std::vector<Tuple> minimal;
    for (Tuple tuple = 1; tuple < marks_.size(); ++tuple) {
      bool is_minimal = marks_[tuple] == Mark::kFaulty;
      for (Tuple rest = tuple; rest != 0 && is_minimal; rest &= rest - 1) {
        is_minimal = marks_[tuple ^ (Tuple{1} << std::countr_zero(rest))] != Mark::kFaulty;
      }
      if (is_minimal) minimal.push_back(tuple);
    }
    std::ranges::stable_sort(minimal, {}, [](Tuple tuple) { return std::popcount(tuple); });
    return minimal;
  }

 private:
  std::size_t size_;
  std::vector<Mark> marks_;
};

Combination values_of_tuple(Tuple tuple, const Combination& root) {
  Combination values;
  for (; tuple != 0; tuple &= tuple - 1) values.push_back(root[std::countr_zero(tuple)]);
  return values;
}

Tuple tuple_held_by(std::span<const Value> row, const Combination& root) {
  Tuple tuple = 0;
  for (std::size_t bit = 0; bit < root.size(); ++bit) {
    if (row[root[bit].column] == root[bit].value) tuple |= Tuple{1} << bit;
  }
  return tuple;
}

}  // namespace

TupleTreeResult search_tuple_tree(const Evidence& evidence, const RunTest& run_test,
                                  const Context& context) {
  using Mark = TupleTree::Mark;
  RowSet first_failure = no_rows(evidence.failed.size());
  insert(first_failure, 0);
  const Combination root = evidence.common_settings(first_failure);
  if (root.size() > kWidestTupleTree) {
    throw ResourceError(
        fmt::format("the tuple relationship tree takes at most {} parameters", kWidestTupleTree));
  }
  TupleTree tree(root.size());
  for (std::size_t bit = 0; bit < evidence.passed.size(); ++bit) {
    tree.mark(tuple_held_by(evidence.results.rows[evidence.passed.member(bit)], root),
              Mark::kHealthy);
  }
  Row other_values(evidence.width(), 0);
  for (const auto [column, value] : root) {
    other_values[column] = (value + 1) % evidence.results.rows.value_counts[column];
  }

  Validity validity(evidence, context.stop);
  TupleTreeResult result;
  std::vector<Tuple> path;
  while (result.extra_runs < evidence.options.max_runs) {
    if (context.stop.stop_requested()) throw Interrupted();
    // Each outcome settles one half of the path, so this is a binary search along it.
    std::erase_if(path, [&](Tuple tuple) { return !tree.is_unknown(tuple); });
    if (path.empty()) path = tree.longest_path();
    if (path.empty()) break;
    const Tuple middle = path[path.size() / 2];
    Row row = as_row(values_of_tuple(middle, root), evidence.width());
    if (!validity.complete(row, other_values)) throw InputError("the model forbids the failed row");
    ++result.extra_runs;
    if (run_test(row) == Outcome::kFail) {
      tree.mark(middle, Mark::kFaulty);
    } else {
      // Constraints may have brought further values of the failed row along.
      tree.mark(middle, Mark::kHealthy);
      tree.mark(tuple_held_by(row, root), Mark::kHealthy);
    }
  }
  for (const Tuple tuple : tree.minimal_faulty()) {
    result.minimal_faulty.push_back(values_of_tuple(tuple, root));
  }
  return result;
}

}  // namespace tway::locating
