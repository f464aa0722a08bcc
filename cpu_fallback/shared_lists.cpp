#include "cpu_fallback/shared_lists.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "base/machine.hpp"
#include "base/team.hpp"
#include "engine/greedy.hpp"

namespace tway::cpu {
namespace {

using ShortRow = std::uint16_t;
/// Lists are copied and charged in whole pieces, which spares most loops that are hard to predict.
constexpr std::size_t kPiece = 16;
/// So many orders are measured side by side. A position is signed, since SSE2 has only that
/// minimum.
constexpr std::size_t kLanes = 32;
using Position = std::int16_t;

/// Only the combinations that some row holds have a number.
struct SharedLists {
  struct Layer {
    std::size_t first_set = 0, end_set = 0;
    std::size_t combinations = 0;
    /// By row: how many of them it holds.
    std::vector<std::uint32_t> totals{};
  };

  SharedLists(const engine::Space& space, const Rows& suite)
      : rows(suite.size()),
        sets(engine::count_all_sets(space)),
        held(rows * sets),
        holders(held.size() + kPiece) {
    for (const engine::Layer& layer : space.layers) {
      const std::size_t first = firsts.size() - 1;
      layers.push_back({first, first, 0, std::vector<std::uint32_t>(rows)});
      engine::for_each_set(layer,
                           [&](auto columns) { add_set(suite, space.value_counts, columns); });
    }
  }

  void add_set(const Rows& suite, std::span<const std::uint32_t> value_counts,
               std::span<const Column> columns) {
    Layer& layer = layers.back();
    const std::size_t set = layer.end_set++;
    std::size_t size = 1;
    for (const Column column : columns) size *= value_counts[column];
    // The set's first number has no holders, and stands for an unset cell.
    std::vector<ShortRow> number_of(size), numbers(rows);
    std::vector<std::uint32_t> places(1);
    for (std::size_t row = 0; row < rows; ++row) {
      const Value* cells = suite[row].data();
      std::size_t offset = 0;
      bool is_set = true;
      for (const Column column : columns) {
        offset = offset * value_counts[column] + cells[column];
        is_set = is_set && cells[column] != kUnset;
      }
      if (!is_set) continue;
      if (number_of[offset] == 0) {
        number_of[offset] = static_cast<ShortRow>(places.size());
        places.push_back(0);
      }
      ++places[held[row * sets + set] = numbers[row] = number_of[offset]];
      ++layer.totals[row];
    }
    layer.combinations += places.size() - 1;
    longest_losses += std::ranges::max(places);
    // A counting sort, in which each count becomes the place of the next holder.
    for (std::uint32_t& place : places) {
      starts.push_back(starts.back() + place);
      place = starts[starts.size() - 2];
    }
    for (std::size_t row = 0; row < rows; ++row) {
      if (numbers[row] != 0) holders[places[numbers[row]]++] = static_cast<ShortRow>(row);
    }
    firsts.push_back(starts.size() - 1);
  }

  std::size_t rows, sets;
  std::vector<Layer> layers;
  /// By set: the number of its first combination; and then the number of all.
  std::vector<std::uint32_t> firsts{0};
  /// By row and set: the number of its combination, less the set's first.
  std::vector<ShortRow> held;
  /// The holders of a combination are those from its start to the next one's.
  std::vector<std::uint32_t> starts{0};
  std::vector<ShortRow> holders;
  /// No row's lists are longer together.
  std::size_t longest_losses = 0;
};

class SharedListScorer final : public engine::Scorer {
 public:
  SharedListScorer(const SharedLists& lists, const engine::Phase& phase)
      : lists_(lists),
        phase_(phase),
        open_(lists.starts.size(), 1),
        uvcds_(lists.layers.size()),
        fresh_(lists.sets),
        losers_(lists.longest_losses + kPiece),
        scores_(lists.rows + kPiece),
        candidates_(phase.candidates.begin(), phase.candidates.end()) {
    for (const std::uint32_t first : lists.firsts) open_[first] = 0;
    for (std::size_t at = 0; at < uvcds_.size(); ++at) {
      const SharedLists::Layer& layer = lists.layers[at];
      left_.push_back(layer.combinations);
      for (std::size_t row = 0; row < lists.rows; ++row)
        scores_[row] += weight(at) * layer.totals[row];
    }
  }

  /// Scores only fall. So the next pick is the next leader that still has the top score, and the
  /// other candidates are looked at only when no leader is left.
  engine::Bid best(engine::Cost /*budget*/) override {
    while (true) {
      for (; next_ < leaders_.size(); ++next_) {
        if (scores_[leaders_[next_]] == top_) return {leaders_[next_], top_};
      }
      keep_from(floor_, leaders_);
      if (!leaders_.empty()) continue;
      keep_from(1, candidates_);
      if (candidates_.empty()) return {};
      floor_ = top_ - top_ / 8;
      leaders_ = candidates_;
      keep_from(floor_, leaders_);
    }
  }

  std::vector<engine::Score> scores() override {
    std::vector<engine::Score> all(phase_.candidates.size());
    std::ranges::transform(phase_.candidates, all.begin(),
                           [&](RowIndex row) { return scores_[row]; });
    return all;
  }

  std::span<const std::uint64_t> cover(RowIndex row) override {
    const ShortRow* const held = lists_.held.data() + row * lists_.sets;
    const std::uint32_t* const firsts = lists_.firsts.data();
    const std::uint8_t* const open = open_.data();
    std::uint32_t* const fresh = fresh_.data();
    // The highest layer is the likeliest to have all that the row adds.
    for (std::size_t at = uvcds_.size(); at-- > 0;) {
      uvcds_[at] = 0;
      if (left_[at] == 0 || (scores_[row] == 0 && weight(at) > 0)) continue;
      const SharedLists::Layer& layer = lists_.layers[at];
      std::size_t count = 0;
      for (std::size_t set = layer.first_set, end = layer.end_set; set < end; ++set) {
        const std::uint32_t combination = firsts[set] + held[set];
        fresh[count] = combination;
        count += open[combination];
      }
      uvcds_[at] = count;
      left_[at] -= count;
      mark({fresh, count}, weight(at));
    }
    return uvcds_;
  }

 private:
  [[nodiscard]] engine::Score weight(std::size_t layer) const {
    return phase_.only_measures() ? 0 : phase_.weights[layer];
  }

  /// Drops the rows that score less, and starts the search at the top score of the others.
  void keep_from(engine::Score least, std::vector<ShortRow>& rows) {
    engine::Score top = 0;
    std::size_t kept = 0;
    for (const ShortRow row : rows) {
      const engine::Score score = scores_[row];
      rows[kept] = row;
      kept += score >= least ? 1 : 0;
      top = std::max(top, score);
    }
    rows.resize(kept);
    top_ = top;
    next_ = 0;
  }

  /// Closes the combinations, and takes each off the scores of its holders.
  void mark(std::span<const std::uint32_t> combinations, engine::Score loss) {
    const std::uint32_t* const starts = lists_.starts.data();
    const ShortRow* const holders = lists_.holders.data();
    std::uint8_t* const open = open_.data();
    ShortRow* const losers = losers_.data();
    engine::Score* const scores = scores_.data();
    if (combinations.size() > 8) {
      for (const std::uint32_t each : combinations) __builtin_prefetch(holders + starts[each]);
    }
    std::size_t count = 0;
    for (const std::uint32_t combination : combinations) {
      const std::size_t start = starts[combination];
      const std::size_t size = starts[combination + 1] - start;
      open[combination] = 0;
      std::size_t done = 0;
      do {
        std::memcpy(losers + count + done, holders + start + done, kPiece * sizeof(ShortRow));
        done += kPiece;
      } while (done < size);
      count += size;
    }
    // Spare scores after the last row's fill up the last piece.
    for (std::size_t at = 0; at < kPiece; ++at)
      losers[count + at] = static_cast<ShortRow>(lists_.rows + at);
    for (std::size_t done = 0; done < count; done += kPiece) {
      for (std::size_t at = 0; at < kPiece; ++at) scores[losers[done + at]] -= loss;
    }
  }

  const SharedLists& lists_;
  const engine::Phase& phase_;
  /// By combination: 1 until it is covered.
  std::vector<std::uint8_t> open_;
  /// By layer: how many are open.
  std::vector<std::size_t> left_;
  engine::Uvcds uvcds_;
  std::vector<std::uint32_t> fresh_;
  std::vector<ShortRow> losers_;
  /// By row.
  std::vector<engine::Score> scores_;
  /// Both are in the order of ties. No candidate but a leader scores `floor_` or more.
  std::vector<ShortRow> candidates_, leaders_;
  engine::Score top_ = 0, floor_ = 1;
  std::size_t next_ = 0;
};

/// A combination is new in the first of its holders, so the UVCDs of an order are a histogram of
/// the least position in each list. This finds them for up to kLanes orders in one pass.
void measure_side_by_side(const SharedLists& lists, std::span<const engine::Phase> phases,
                          std::span<engine::PhaseResult> results) {
  const std::size_t layers = lists.layers.size();
  std::size_t longest = 0;
  for (const engine::Phase& phase : phases) longest = std::max(longest, phase.chosen.size());
  std::array<Position, kLanes> never;
  never.fill(static_cast<Position>(longest));
  std::vector positions(lists.rows, never);
  for (std::size_t lane = 0; lane < phases.size(); ++lane) {
    const std::vector<RowIndex>& order = phases[lane].chosen;
    for (auto at = order.size(); at-- > 0;) positions[order[at]][lane] = static_cast<Position>(at);
    results[lane].uvcds.resize(order.size() * layers);
  }
  for (std::size_t layer = 0; layer < layers; ++layer) {
    std::vector<std::array<std::uint32_t, kLanes>> counts(longest + 1);
    const std::size_t end = lists.firsts[lists.layers[layer].end_set];
    for (std::size_t at = lists.firsts[lists.layers[layer].first_set]; at < end; ++at) {
      std::array<Position, kLanes> first = never;
      for (std::size_t holder = lists.starts[at]; holder < lists.starts[at + 1]; ++holder) {
        const std::array<Position, kLanes> own = positions[lists.holders[holder]];
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < kLanes; ++lane)
          first[lane] = std::min(first[lane], own[lane]);
      }
#pragma GCC unroll 32
      for (std::size_t lane = 0; lane < kLanes; ++lane) ++counts[first[lane]][lane];
    }
    for (std::size_t lane = 0; lane < phases.size(); ++lane) {
      for (std::size_t at = 0; at < phases[lane].chosen.size(); ++at) {
        results[lane].uvcds[at * layers + layer] = counts[at][lane];
      }
    }
  }
}

engine::PhaseResult run_on_lists(const SharedLists& lists, const engine::Phase& phase,
                                 const Context& context) {
  const auto open = [&](engine::Uvcds& of_chosen) {
    auto scorer = std::make_unique<SharedListScorer>(lists, phase);
    of_chosen.reserve((phase.chosen.size() + phase.candidates.size()) * lists.layers.size());
    for (const RowIndex row : phase.chosen) {
      if (context.stop.stop_requested()) throw Interrupted();
      for (const std::uint64_t uvcd : scorer->cover(row)) of_chosen.push_back(uvcd);
    }
    return scorer;
  };
  return engine::run_stepwise(open, phase, {.stop = context.stop});
}

}  // namespace

double bytes_for_shared_lists(const engine::Space& space, std::size_t rows,
                              std::span<const engine::Phase> phases, int threads) {
  const auto is_plain = [](const engine::Phase& phase) {
    return phase.costs.empty() && phase.priorities.empty() && phase.switches.empty() &&
           phase.chosen.size() <= std::numeric_limits<Position>::max();
  };
  // As if every combination had one holder, and were in one set. A thread has some of its own.
  const auto held =
      static_cast<double>(rows + 1) * static_cast<double>(engine::count_all_sets(space));
  double bytes = (16 + 3 * threads) * held + 256.0 * threads * static_cast<double>(rows);
  for (const engine::Layer& layer : space.layers) {
    bytes += 2 * static_cast<double>(engine::count_combinations(layer, space.value_counts));
  }
  const bool serves = rows <= std::numeric_limits<Position>::max() && held < 0x1p31 &&
                      std::ranges::all_of(phases, is_plain);
  return serves ? bytes : std::numeric_limits<double>::infinity();
}

std::vector<engine::PhaseResult> run_on_shared_lists(const engine::Space& space, const Rows& rows,
                                                     std::span<const engine::Phase> phases,
                                                     const Context& context) {
  const SharedLists lists(space, rows);
  std::vector<engine::PhaseResult> results(phases.size());
  const bool measures = std::ranges::all_of(phases, &engine::Phase::only_measures);
  const std::size_t step = measures ? kLanes : 1;
  const auto run = [&](std::size_t part, int thread) {
    const std::size_t first = part * step;
    const std::size_t count = std::min(step, phases.size() - first);
    const std::span own = std::span(results).subspan(first, count);
    if (context.stop.stop_requested()) {
      std::ranges::fill(own, engine::PhaseResult{.interrupted = true});
    } else if (measures) {
      measure_side_by_side(lists, phases.subspan(first, count), own);
    } else {
      own[0] = run_on_lists(lists, phases[first], context);
    }
    if (thread == 0) context.progress({"runs", first + count, phases.size()});
  };
  base::for_each_in_parallel((phases.size() + step - 1) / step, thread_count(context), run);
  return results;
}

}  // namespace tway::cpu
