#include "generate/shrink/clique.hpp"

#include <utility>

namespace tway::generating {
namespace {

/// One step in so many forces a candidate in, if that pushes out no more than so many members.
constexpr std::uint64_t kForceEvery = 20;
constexpr std::uint32_t kMostPushedOut = 4;

}  // namespace

void Clique::add_candidate(const Triple& combination, std::uint32_t weight) {
  work_ += 64;
  if (!known_.insert(combination).second) return;
  combinations_.push_back(combination);
  candidates_.push_back({.weight = weight});
}

void Clique::compare(std::uint32_t candidate) {
  Candidate& own = candidates_[candidate];
  if (own.compared == candidates()) return;
  const std::size_t before = own.sharers.size();
  find_sharers_(combinations_[candidate], combinations_, own.compared, own.sharers);
  own.compared = candidates();
  if (!own.is_member) return;
  for (const std::uint32_t other : std::span(own.sharers).subspan(before)) ++obstacles_[other];
}

void Clique::toggle(std::uint32_t candidate) {
  Candidate& own = candidates_[candidate];
  own.is_member = !own.is_member;
  if (own.is_member) {
    members_.push_back(candidate);
    for (const std::uint32_t other : own.sharers) ++obstacles_[other];
  } else {
    std::erase(members_, candidate);
    for (const std::uint32_t other : own.sharers) --obstacles_[other];
  }
  work_ += own.sharers.size() + members_.size() / 2;
}

void Clique::drop_members() {
  for (const std::uint32_t member : members_) candidates_[member].is_member = false;
  members_.clear();
  obstacles_.assign(candidates(), 0);
}

bool Clique::is_better(std::uint32_t one, std::uint32_t other) {
  if (prefer_ == Prefer::kHeavy) return candidates_[one].weight > candidates_[other].weight;
  compare(one);
  compare(other);
  return candidates_[one].sharers.size() < candidates_[other].sharers.size();
}

std::uint32_t Clique::choose() {
  choices_.clear();
  std::uint32_t least = 1;
  for (std::uint32_t at = 0; at < candidates(); ++at) {
    if (obstacles_[at] > least) continue;
    if (candidates_[at].is_member || candidates_[at].rests_until > steps_) continue;
    if (std::exchange(least, obstacles_[at]) > obstacles_[at]) choices_.clear();
    choices_.push_back(at);
  }
  work_ += 16 + candidates() / 2 + 4 * choices_.size();
  if (choices_.empty() || (least > 0 && random_.below(kForceEvery) == 0)) {
    return random_.below(candidates());
  }
  // The preference matters much for a new member, and little for an exchange.
  std::uint32_t chosen = choices_[random_.below(choices_.size())];
  for (int rivals = least == 0 ? 64 : 1; rivals > 0; --rivals) {
    const std::uint32_t rival = choices_[random_.below(choices_.size())];
    if (is_better(rival, chosen)) chosen = rival;
  }
  return chosen;
}

void Clique::step() {
  ++steps_;
  if (obstacles_.size() < candidates()) {
    obstacles_.resize(candidates());
    for (const std::uint32_t member : members_) compare(member);
  }
  const std::uint32_t chosen = choose();
  if (candidates_[chosen].is_member || obstacles_[chosen] > kMostPushedOut) return;
  compare(chosen);
  for (const std::uint32_t other : candidates_[chosen].sharers) {
    if (obstacles_[chosen] == 0) break;
    if (!candidates_[other].is_member) continue;
    toggle(other);
    candidates_[other].rests_until = steps_ + 5 + random_.below(10);
  }
  work_ += candidates_[chosen].sharers.size();
  toggle(chosen);
}

}  // namespace tway::generating
