// A row that fails for one reason has not tested its other combinations. Testing those again is the
// idea of feedback-driven testing (Dumlu, Yilmaz, Cohen and co-authors).
#include <algorithm>
#include <utility>

#include "locate/follow_up/follow_up.hpp"

namespace tway::locating {
namespace {

constexpr std::size_t kMostUntested = 4096;
constexpr std::size_t kPackingWork = 1024;
constexpr std::size_t kMostPackings = 16;
// It is worked out anew for each run, so it must stay well under a second.
constexpr std::uint64_t kStrengthWords = std::uint64_t{1} << 28;

std::vector<RowIndex> tried_rows(const Evidence& evidence) {
  std::vector<RowIndex> rows = evidence.sorted;
  std::erase_if(rows, [&](RowIndex row) { return evidence.is_untried(row); });
  return rows;
}

/// Whether the rows, whatever their outcomes, hold every valid combination of a strength.
class CoverageCheck {
 public:
  explicit CoverageCheck(const Inquiry& inquiry)
      : inquiry_(inquiry),
        rows_(inquiry.evidence.results.rows, tried_rows(inquiry.evidence)),
        partial_(inquiry.evidence.width(), kUnset) {}

  bool covers(std::size_t strength) { return covers_from(0, rows_.all(), strength); }

 private:
  bool covers_from(Column first, const RowSet& holders, std::size_t left) {
    const Evidence& evidence = inquiry_.evidence;
    RowSet narrowed;
    for (Column column = first; column < evidence.width(); ++column) {
      if (!evidence.offers_choice(column)) continue;
      for (Value value = 0; value < static_cast<Value>(evidence.results.rows.value_counts[column]);
           ++value) {
        spent_ += holders.size() + 8;
        if (spent_ > kStrengthWords || !inquiry_.effort.spend(holders.size())) return false;
        partial_[column] = value;
        intersect(holders, rows_.holding(Setting{column, value}), narrowed);
        const bool is_covered = is_empty(narrowed)
                                    ? !inquiry_.builder.validity().can_cover(partial_)
                                    : left == 1 || covers_from(column + 1, narrowed, left - 1);
        partial_[column] = kUnset;
        if (!is_covered) return false;
      }
    }
    return true;
  }

  const Inquiry& inquiry_;
  IndexedRows rows_;
  Row partial_;
  std::uint64_t spent_ = 0;
};

/// The highest strength sought that the rows cover, and pairs in any case.
std::size_t suite_strength(const Inquiry& inquiry) {
  std::size_t strength = std::min<std::size_t>(2, inquiry.costs.largest());
  CoverageCheck check(inquiry);
  while (strength < inquiry.costs.largest() && check.covers(strength + 1)) ++strength;
  return strength;
}

/// Lists the combinations of a strength that only failed rows hold and that contain no cause.
class UntestedFinder {
 public:
  explicit UntestedFinder(const Inquiry& inquiry) : inquiry_(inquiry) {}

  std::vector<Combination> run(std::size_t strength) {
    extend(0, inquiry_.evidence.failed.all(), inquiry_.evidence.passed.all(), strength);
    return std::move(untested_);
  }

 private:
  void extend(std::size_t first, const RowSet& failed, const RowSet& passed, std::size_t left) {
    const Evidence& evidence = inquiry_.evidence;
    const auto is_contained = [&](const Fit& cause) {
      return contains(prefix_, cause.combination);
    };
    RowSet still_failed;
    RowSet still_passed;
    for (std::size_t at = first; at < evidence.settings.size(); ++at) {
      if (untested_.size() == kMostUntested || !inquiry_.effort.spend(failed.size())) return;
      const Setting setting = evidence.settings[at];
      if (!overlap(failed, evidence.failed.holding(setting))) continue;
      if (left == 1 && overlap(passed, evidence.passed.holding(setting))) continue;
      prefix_.push_back(setting);
      if (std::ranges::none_of(inquiry_.explanation.causes, is_contained)) {
        if (left == 1) {
          untested_.push_back(prefix_);
        } else {
          intersect(failed, evidence.failed.holding(setting), still_failed);
          intersect(passed, evidence.passed.holding(setting), still_passed);
          extend(at + 1, still_failed, still_passed, left - 1);
        }
      }
      prefix_.pop_back();
    }
  }

  const Inquiry& inquiry_;
  Combination prefix_;
  std::vector<Combination> untested_;
};

/// First fit, in the order given. Returns no row only if none of the combinations can be tested.
std::optional<Row> pack(const Inquiry& inquiry, const std::vector<Combination>& untested) {
  Demand demand{{}, inquiry.explanation.combinations()};
  Row packed(inquiry.evidence.width(), kUnset);
  const Row fresh = inquiry.builder.least_seen(inquiry.evidence.failed.all());
  std::optional<Row> row;
  for (const Combination& combination : untested) {
    const auto clashes = [&](Setting s) {
      return packed[s.column] != kUnset && packed[s.column] != s.value;
    };
    if (std::ranges::any_of(combination, clashes) || holds(packed, combination)) continue;
    Row merged = with_settings(packed, combination);
    demand.held = set_cells(merged);
    if (auto built = inquiry.builder.build(demand, fresh)) {
      row = std::move(built);
      packed = std::move(merged);
    }
  }
  return row;
}

}  // namespace

std::vector<Row> uncover_hidden(const Inquiry& inquiry, std::size_t limit) {
  if (inquiry.explanation.causes.empty()) return {};
  std::vector<Combination> untested = UntestedFinder(inquiry).run(suite_strength(inquiry));
  const auto count_held = [&](const Row& row) {
    return std::ranges::count_if(untested, [&](const Combination& c) { return holds(row, c); });
  };
  std::vector<Row> rows;
  while (rows.size() < limit && !untested.empty()) {
    std::vector<Row> packings;
    while (packings.size() <
           std::clamp<std::size_t>(kPackingWork / untested.size(), 1, kMostPackings)) {
      inquiry.builder.random().shuffle(std::span(untested));
      auto row = pack(inquiry, untested);
      if (!row) return rows;
      packings.push_back(std::move(*row));
    }
    rows.push_back(*std::ranges::max_element(packings, {}, count_held));
    std::erase_if(untested, [&](const Combination& c) { return holds(rows.back(), c); });
  }
  return rows;
}

}  // namespace tway::locating
