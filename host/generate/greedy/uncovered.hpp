#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "generate/problem/sets.hpp"
#include "generate/problem/task.hpp"
#include "tway/limits.hpp"

namespace tway::generating {

struct Combination {
  std::uint32_t set = 0;
  /// One for each of the set's factors.
  std::array<Value, kMaxStrength> levels{};
};

/// One bit for each combination that no row holds yet, for the methods that go row by row.
class Uncovered {
 public:
  enum class Start { kValid, kAll };

  explicit Uncovered(CoverTask& task, Start start = Start::kValid);

  [[nodiscard]] const Sets& sets() const { return sets_; }
  [[nodiscard]] std::uint64_t left() const { return left_; }
  [[nodiscard]] bool has(std::uint64_t combination) const {
    return (bits_[combination / 64] >> combination % 64 & 1) != 0;
  }
  void prefetch(std::uint64_t combination) const { __builtin_prefetch(&bits_[combination / 64]); }
  /// The sets that have an uncovered combination.
  [[nodiscard]] std::span<const std::uint32_t> open_sets() const { return open_; }

  /// Marks what the row holds. Calls `on_new(set)` wherever that is new, and returns how often.
  template <class OnNew>
  std::uint64_t cover(std::span<const Value> row, const OnNew& on_new) {
    return cover_by([&](std::uint32_t set) { return sets_.held(set, row); }, on_new);
  }

  /// The same, where `held(set)` gives the row's combinations as Sets::held does.
  template <class Held, class OnNew>
  std::uint64_t cover_by(const Held& held, const OnNew& on_new) {
    // Which are new is hard to predict, so they are listed without a branch.
    fresh_.resize(open_.size());
    std::size_t count = 0;
    for (const std::uint32_t set : open_) {
      const std::uint64_t combination = held(set);
      fresh_[count] = set;
      count += combination != Sets::kNone && has(combination) ? 1 : 0;
    }
    bool closes = false;
    for (const std::uint32_t set : std::span(fresh_).first(count)) {
      bits_[held(set) / 64] ^= std::uint64_t{1} << held(set) % 64;
      closes |= --left_in_[set] == 0;
      on_new(set);
    }
    if (closes) drop_closed_sets();
    left_ -= count;
    return count;
  }

  /// Marks many rows, set by set, which is quicker. `on_new` gets a set and some of the rows that
  /// are the first to hold a combination of it.
  using OnFirstHolders = std::function<void(std::uint32_t, std::span<const RowIndex>)>;
  void cover_all(const Rows& rows, const OnFirstHolders& on_new = {});

  /// Calls `visit(set, row)` for each uncovered combination, with its cells set in `row`.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::vector<Value> row(task_.problem.levels.size());
    for (const std::uint32_t set : open_) {
      task_.check_stop();
      const std::span<const Column> factors = sets_[set];
      for (std::uint64_t number = sets_.first(set); number < sets_.first(set + 1); ++number) {
        if (has(number)) visit(set, std::span<const Value>(row));
        for (std::size_t at = factors.size(); at-- > 0;) {
          if (++row[factors[at]] < task_.problem.levels[factors[at]]) break;
          row[factors[at]] = 0;
        }
      }
    }
  }

  /// A random uncovered combination. One must be left.
  Combination draw();
  /// Writes the combination into the row, if the row's cells and the rules allow it.
  void merge(const Combination& combination, std::span<Value> row);

 private:
  void drop_invalid();
  void drop_closed_sets();

  CoverTask& task_;
  Sets sets_;
  std::vector<std::uint64_t> bits_;
  std::vector<std::uint64_t> left_in_;
  std::vector<std::uint32_t> open_;
  std::vector<std::uint32_t> fresh_;
  std::uint64_t left_ = 0;
};

}  // namespace tway::generating
