#include "generate/shrink/exclusions.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace tway::generating {
namespace {

/// Keeps the combinations of the lowest keys.
class Lowest {
 public:
  explicit Lowest(std::size_t count) : count_(count) {}

  void offer(std::uint64_t key, const Triple& combination) {
    kept_.emplace_back(key, combination);
    if (kept_.size() > 4 * count_) trim();
  }

  void add_to(Clique& clique, const HoleWeights& weights, int strength) {
    trim();
    std::ranges::sort(kept_);
    for (const auto& [key, combination] : kept_) {
      clique.add_candidate(combination, weights[std::span(combination).first(strength)]);
    }
  }

 private:
  void trim() {
    if (kept_.size() <= count_) return;
    std::ranges::nth_element(kept_, kept_.begin() + static_cast<std::ptrdiff_t>(count_));
    kept_.resize(count_);
  }

  std::size_t count_;
  std::vector<std::pair<std::uint64_t, Triple>> kept_;
};

/// Without a branch, since the answer is hard to predict.
bool has_all(std::span<const Word> bits, const Triple& items) {
  const auto has = [&](Item item) { return bits[item / 64] >> (item % 64); };
  return (has(items[0]) & has(items[1]) & has(items[2]) & 1) != 0;
}

/// The heaviest candidates: so many, and so many more for each row of the suite.
constexpr std::size_t kHeavy = 300;
constexpr std::size_t kHeavyPerRow = 3;
/// After each round so many pairs of either kind are added.
constexpr std::size_t kFitting = 100;
constexpr std::size_t kFittingIfQuick = 1000;
/// The pairs of the rare items come first, and a small clique would fit nearly all the rest.
constexpr std::size_t kMostOffered = 1 << 19;
constexpr std::size_t kStepsPerCandidate = 2;
/// After so many rounds without a larger clique, a new one is begun.
constexpr int kStaleRounds = 5;

}  // namespace

Exclusions::Exclusions(CoverTask& task, const Formula& formula, const Items& items,
                       const Ledger& ledger)
    : task_(task),
      items_(items),
      ledger_(ledger),
      strength_(formula.strength),
      propagator_(formula.clauses),
      width_(ledger.bits().item_words()),
      room_(width_) {}

bool Exclusions::suits(const Formula& formula) {
  return formula.problem.constrained() && formula.problem.model->submodels.empty() &&
         formula.blocks.size() == 1 && (formula.strength == 2 || formula.strength == 3);
}

void Exclusions::find_room(const Triple& combination) {
  std::ranges::fill(room_, ~Word{0});
  for (const Item item : combination) {
    std::ranges::transform(room_, ledger_.bits().partners(item), room_.begin(), std::bit_and{});
  }
  work_ += width_;
}

/// Returns false on a conflict. Either way it leaves levels to take back.
bool Exclusions::assume(const Triple& combination) {
  const auto is_false = [&](Item item) { return propagator_.is_false(items_.literal(item)); };
  return std::ranges::none_of(combination, is_false) &&
         std::ranges::all_of(combination,
                             [&](Item item) { return propagator_.assume(items_.literal(item)); });
}

void Exclusions::find_sharers(const Triple& one, std::span<const Triple> others, std::size_t first,
                              std::vector<std::uint32_t>& sharers) {
  task_.check_stop();
  find_room(one);
  if (is_thorough_) assume(one);
  const std::size_t level = propagator_.level();
  for (std::size_t at = first; at < others.size(); ++at) {
    if (!has_all(room_, others[at])) continue;
    if (!is_thorough_ || assume(others[at])) sharers.push_back(at);
    if (is_thorough_) propagator_.backtrack(level);
  }
  propagator_.backtrack(0);
  work_ += 2 * (others.size() - first);
}

void Exclusions::add_heavy_candidates(Clique& clique, std::size_t count) {
  Lowest heaviest(count);
  for (const Triple& combination : ledger_.weights().heavy()) {
    heaviest.offer(HoleWeights::kMost - ledger_.weights()[std::span(combination).first(strength_)],
                   combination);
    work_ += 8;
  }
  heaviest.add_to(clique, ledger_.weights(), strength_);
}

/// Of all valid pairs, some that could join the clique and some that could replace a member.
void Exclusions::add_fitting_pairs(Clique& clique) {
  ItemBits rooms(items_.size(), clique.size());
  for (std::size_t member = 0; member < clique.size(); ++member) {
    find_room(clique.member(member));
    for_each_bit(room_, [&](std::size_t item) { rooms.toggle(member, item); });
    work_ += items_.size();
  }
  Lowest joining(is_thorough_ ? kFitting : kFittingIfQuick);
  Lowest replacing = joining;
  std::size_t offered = 0;
  for (std::size_t item = 0; item < items_.size() && offered < kMostOffered; ++item) {
    const auto offer = [&](std::size_t other, bool is_shared) {
      // Rare items exclude most, and they have the low numbers.
      const std::uint64_t rank = item + 2 * other + items_.size() / 8;
      const auto last = static_cast<Item>(other);
      (is_shared ? replacing : joining)
          .offer(rank * rank * task_.random.below(1 << 20), {static_cast<Item>(item), last, last});
      ++offered;
    };
    work_ +=
        rooms.for_each_scarce(rooms.holders(item), ledger_.bits().partners(item), item + 1, offer);
  }
  work_ += 8 * offered;
  joining.add_to(clique, ledger_.weights(), strength_);
  replacing.add_to(clique, ledger_.weights(), strength_);
}

void Exclusions::improve(std::size_t enough, std::uint64_t budget) {
  const std::uint64_t end = work() + budget;
  is_thorough_ = !is_thorough_;
  Clique clique(std::bind_front(&Exclusions::find_sharers, this),
                is_thorough_ ? Clique::Prefer::kHeavy : Clique::Prefer::kFewSharers, task_.random);
  const auto goes_on = [&] { return bound_ < enough && work() + clique.work() < end; };
  add_heavy_candidates(clique, kHeavy + kHeavyPerRow * enough);
  std::size_t record = 0;
  for (int stale = 1; clique.candidates() > 0 && goes_on(); ++stale) {
    task_.check_stop();
    for (std::size_t at = 0; at < kStepsPerCandidate * clique.candidates() && goes_on(); ++at) {
      clique.step();
      if (clique.size() <= record) continue;
      record = clique.size();
      bound_ = std::max(bound_, record);
      stale = 0;
    }
    if (strength_ == 2 && goes_on()) add_fitting_pairs(clique);
    if (stale < kStaleRounds) continue;
    clique.drop_members();
    record = 0;
  }
  work_ += clique.work();
}

}  // namespace tway::generating
