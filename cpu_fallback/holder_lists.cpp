#include "cpu_fallback/holder_lists.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace tway::cpu {
namespace {

/// The nodes of so many candidates stay in the first-level cache while they are added up.
constexpr std::size_t kSlotsAtOnce = 1024;

}  // namespace

HolderLists::HolderLists(const engine::Space& space, const engine::Phase& phase)
    : candidates_(phase.candidates.size()), levels_(engine::count_all_sets(space)) {
  if (candidates_ > 0) chains_ = chain_sets(space, phase.weights);
  std::size_t terms = 0;
  for (const SetChain& chain : chains_) terms += chain.columns.size();
  terms_.reserve(terms);

  const unsigned bits = std::bit_width(candidates_);
  const std::size_t holder_bytes = PackedNumbers::bytes(candidates_, bits);
  const auto chain_bytes = [&](std::uint32_t extent) {
    return holder_bytes + PackedNumbers::bytes(extent + 1, bits);
  };
  std::size_t bytes = 0;
  for (const SetChain& chain : chains_) {
    bytes += chain_bytes(extents_.emplace_back(lay_out(chain, space.value_counts)));
  }
  packed_ = allocate_zeroed<std::byte>(bytes);
  std::byte* next = packed_.get();
  for (std::size_t chain = 0; chain < chains_.size(); ++chain) {
    for (const SetChain::Link& link : chains_[chain].links) {
      levels_[link.set].holders = {next, bits};
      levels_[link.set].starts = {next + holder_bytes, bits};
    }
    next += chain_bytes(extents_[chain]);
  }
}

/// Returns the extent of the root.
std::uint32_t HolderLists::lay_out(const SetChain& chain,
                                   std::span<const std::uint32_t> value_counts) {
  const auto& [columns, links] = chain;
  terms_.resize(terms_.size() + columns.size());
  const std::span<Term> terms = std::span(terms_).last(columns.size());
  std::uint32_t extent = 1;
  for (auto depth = static_cast<std::uint32_t>(links.size()); depth > 0; --depth) {
    const SetChain::Link& link = links[depth - 1];
    levels_[link.set] = {
        .terms = terms.first(link.size), .depth = depth, .extent = extent, .weight = link.weight};
    const std::uint32_t inherited = depth > 1 ? links[depth - 2].size : 0;
    for (std::uint32_t at = link.size; at-- > inherited;) {
      terms[at] = {columns[at], extent};
      extent *= value_counts[columns[at]];
    }
    ++extent;
  }
  return extent;
}

void HolderLists::sort(std::size_t chain, std::span<const Value> by_column, Desk& desk,
                       const std::function<void(const Loss&)>& charge) {
  auto& [nodes, starts, holders] = desk;
  nodes.resize(candidates_);
  holders.resize(candidates_);
  starts.assign(extents_[chain] + 1, 0);
  for (std::size_t first = 0; first < candidates_; first += kSlotsAtOnce) {
    const auto some = std::span(nodes).subspan(first, std::min(kSlotsAtOnce, candidates_ - first));
    find_deepest(chains_[chain], by_column, first, some);
    for (const std::uint32_t node : some) ++starts[node];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (auto slot = static_cast<std::uint32_t>(candidates_); slot-- > 0;) {
    holders[--starts[nodes[slot]]] = slot;
  }
  const Level& any_level = levels_[chains_[chain].links.front().set];
  any_level.starts.assign(starts);
  any_level.holders.assign(holders);
  charge_unset(chains_[chain].links, 0, extents_[chain], charge);
}

void HolderLists::find_deepest(const SetChain& chain, std::span<const Value> by_column,
                               std::size_t first_slot, std::span<std::uint32_t> nodes) const {
  std::array<std::uint32_t, kSlotsAtOnce> sums{};
  std::array<Value, kSlotsAtOnce> unset{};
  std::ranges::fill(nodes, 0);
  std::size_t inherited = 0;
  for (const SetChain::Link& link : chain.links) {
    for (const auto [column, stride] : levels_[link.set].terms.subspan(inherited)) {
      const Value* const cells = &by_column[column * candidates_ + first_slot];
      for (std::size_t at = 0; at < nodes.size(); ++at) {
        sums[at] += cells[at] * stride;
        unset[at] |= static_cast<Value>(cells[at] == kUnset);
      }
    }
    inherited = link.size;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      ++sums[at];
      nodes[at] = unset[at] != 0 ? nodes[at] : sums[at];
    }
  }
}

/// Candidates whose deepest node this is hold nothing in the sets below it.
void HolderLists::charge_unset(std::span<const SetChain::Link> below, std::uint32_t node,
                               std::uint32_t extent,
                               const std::function<void(const Loss&)>& charge) const {
  const Level& next = levels_[below.front().set];
  if (Loss loss{next.holders, next.starts[node], next.starts[node + 1], 0};
      loss.first != loss.end) {
    for (const SetChain::Link& link : below) loss.weight += link.weight;
    charge(loss);
  }
  if (below.size() == 1) return;
  for (std::uint32_t child = node + 1; child < node + extent; child += next.extent) {
    charge_unset(below.subspan(1), child, next.extent, charge);
  }
}

// Nearly every read here misses the cache, so each pass fetches ahead for the next.
std::span<const HolderLists::Loss> HolderLists::find(const Value* row,
                                                     std::span<const std::uint32_t> sets,
                                                     std::span<std::uint32_t> nodes,
                                                     std::span<Loss> losses) const {
  for (std::size_t at = 0; at < sets.size(); ++at) {
    const Level& level = levels_[sets[at]];
    if (level.weight == 0) continue;
    std::uint32_t node = level.depth;
    for (const auto [column, stride] : level.terms) node += row[column] * stride;
    nodes[at] = node;
    level.starts.prefetch(node, node + level.extent);
  }
  std::size_t count = 0;
  for (std::size_t at = 0; at < sets.size(); ++at) {
    const Level& level = levels_[sets[at]];
    if (level.weight == 0) continue;
    const std::uint32_t first = level.starts[nodes[at]];
    const std::uint32_t end = level.starts[nodes[at] + level.extent];
    level.holders.prefetch(first, end);
    losses[count++] = {level.holders, first, end, level.weight};
  }
  return losses.first(count);
}

}  // namespace tway::cpu
