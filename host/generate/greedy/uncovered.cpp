#include "generate/greedy/uncovered.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "generate/greedy/methods.hpp"

namespace tway::generating {
namespace {

Sets list_sets_if_they_fit(const CoverTask& task) {
  using base::saturating_add;
  // The methods keep about twice as much for each set as the list itself does.
  const std::uint64_t per_set = base::saturating_multiply(Sets::bytes_needed(task.problem), 3);
  const std::uint64_t bytes = base::saturating_add(per_set, count_combinations(task.problem) / 4);
  base::require_memory(bytes, "going row by row",
                       "use " + base::option("method", "ipog") + " or lower the strength",
                       task.context);
  return Sets(task);
}

}  // namespace

Uncovered::Uncovered(CoverTask& task, Start start)
    : task_(task),
      sets_(list_sets_if_they_fit(task)),
      bits_(sets_.combinations() / 64 + 1, ~std::uint64_t{0}),
      left_in_(sets_.size()),
      open_(sets_.size()),
      left_(sets_.combinations()) {
  std::iota(open_.begin(), open_.end(), 0U);
  for (const std::uint32_t set : open_) left_in_[set] = sets_.first(set + 1) - sets_.first(set);
  if (start == Start::kValid && task.problem.constrained()) drop_invalid();
}

/// The valid combinations are those that a whole suite holds, and making one asks the solver far
/// less than going through them all.
void Uncovered::drop_invalid() {
  Rows whole = task_.problem.no_rows();
  grow_ipog_once(task_, whole, Ties::kLowest);
  cover_all(whole);
  for (std::uint64_t& word : bits_) word = ~word;
  left_ = sets_.combinations() - left_;
  open_.clear();
  for (std::uint32_t set = 0; set < sets_.size(); ++set) {
    left_in_[set] = sets_.first(set + 1) - sets_.first(set) - left_in_[set];
    if (left_in_[set] > 0) open_.push_back(set);
  }
}

void Uncovered::drop_closed_sets() {
  std::erase_if(open_, [&](std::uint32_t set) { return left_in_[set] == 0; });
}

void Uncovered::cover_all(const Rows& rows, const OnFirstHolders& on_new) {
  // So many rows' offsets stay in the cache.
  constexpr std::size_t kChunk = 2048;
  // By a prefix's length and by row. A set shares most of them with the one before it.
  std::vector<std::vector<std::uint64_t>> offsets(kMaxStrength);
  std::vector<Value> by_column;
  for (std::size_t begin = 0; begin < rows.size(); begin += kChunk) {
    const std::size_t size = std::min(kChunk, rows.size() - begin);
    by_column.resize(size * rows.width());
    for (std::size_t at = 0; at < by_column.size(); ++at) {
      by_column[at] = rows[begin + at % size][at / size];
    }
    offsets[0].resize(size);
    fresh_.resize(size);
    std::span<const Column> previous;
    for (const std::uint32_t set : open_) {
      task_.check_stop();
      // Calls visit(row, offset) for the prefix of that length and the factor after it.
      const auto extend = [&](std::size_t length, const auto& visit) {
        const Value* cells = &by_column[sets_[set][length] * size];
        const std::uint64_t* above = offsets[length].data();
        const std::uint64_t levels = task_.problem.levels[sets_[set][length]];
        for (std::size_t row = 0; row < size; ++row) {
          const bool is_set = above[row] != Sets::kNone && cells[row] != kUnset;
          visit(row, is_set ? above[row] * levels + cells[row] : Sets::kNone);
        }
      };
      const auto prefix = sets_[set].first(sets_[set].size() - 1);
      std::size_t length = std::ranges::mismatch(prefix, previous).in1 - prefix.begin();
      for (previous = prefix; length < prefix.size(); ++length) {
        offsets[length + 1].resize(size);
        extend(length,
               [to = offsets[length + 1].data()](auto row, auto offset) { to[row] = offset; });
      }
      std::size_t count = 0;
      extend(length, [&, bits = bits_.data(), first = sets_.first(set)](auto row, auto offset) {
        if (offset == Sets::kNone) return;
        std::uint64_t& word = bits[(first + offset) / 64];
        const std::uint64_t bit = word & std::uint64_t{1} << (first + offset) % 64;
        fresh_[count] = begin + row;
        count += bit != 0 ? 1 : 0;
        word ^= bit;
      });
      left_in_[set] -= count;
      left_ -= count;
      if (on_new) on_new(set, std::span(fresh_).first(count));
    }
    drop_closed_sets();
  }
}

Combination Uncovered::draw() {
  Combination drawn{open_[task_.random.below(open_.size())]};
  const std::uint64_t first = sets_.first(drawn.set);
  const std::uint64_t end = sets_.first(drawn.set + 1);
  // The next uncovered one after a random place, going round within the set.
  std::uint64_t number = first + task_.random.below(end - first) + 1;
  while (true) {
    if (number >= end) number = first;
    if (has(number)) break;
    const std::uint64_t rest = bits_[number / 64] >> number % 64;
    number += rest == 0 ? 64 - number % 64 : std::countr_zero(rest);
  }
  sets_.levels_of(drawn.set, number, drawn.levels);
  return drawn;
}

void Uncovered::merge(const Combination& combination, std::span<Value> row) {
  const std::span<const Column> factors = sets_[combination.set];
  const auto levels = std::span(combination.levels).first(factors.size());
  const bool agrees = std::ranges::equal(factors, levels, [&](Column factor, Value level) {
    return row[factor] == kUnset || row[factor] == level;
  });
  if (agrees && task_.rules.can_set(row, factors, levels)) write_cells(row, factors, levels);
}

}  // namespace tway::generating
