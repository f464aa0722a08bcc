#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cpu_fallback/packed_numbers.hpp"
#include "cpu_fallback/set_chains.hpp"
#include "cpu_fallback/zeroed_memory.hpp"

namespace tway::cpu {

/// Which candidates hold each combination. The combinations of a chain's sets form a tree, in which
/// each lies below the smaller one that it contains. The nodes are numbered depth first, and the
/// candidates sorted by the deepest that they hold, so that a node's holders are one range.
class HolderLists {
 public:
  /// The candidates from slots[first] up to slots[end] each lose `weight`.
  struct Loss {
    PackedNumbers slots;
    std::uint32_t first;
    std::uint32_t end;
    engine::Score weight;
  };
  /// One thread's scratch room for sorting.
  struct Desk {
    std::vector<std::uint32_t> nodes, starts, holders;
  };

  /// The arguments must outlive it. No list is ready until its chain is sorted.
  HolderLists(const engine::Space& space, const engine::Phase& phase);

  [[nodiscard]] std::size_t chains() const { return chains_.size(); }

  /// Sorts the candidates, whose cells are given column after column, and says what they lose to
  /// their unset cells. Threads may sort different chains.
  void sort(std::size_t chain, std::span<const Value> by_column, Desk& desk,
            const std::function<void(const Loss&)>& charge);

  /// The holders of the row's combination in each of `sets`, in none of which it is unset. `nodes`
  /// and `losses` are scratch room for each set.
  std::span<const Loss> find(const Value* row, std::span<const std::uint32_t> sets,
                             std::span<std::uint32_t> nodes, std::span<Loss> losses) const;

 private:
  /// A column's share of a node's number is its cell times the stride.
  struct Term {
    Column column;
    std::uint32_t stride;
  };
  /// One column set, as a level of its chain's tree.
  struct Level {
    std::span<const Term> terms;
    /// Also the node at which all those cells are 0.
    std::uint32_t depth = 0;
    /// A node and all below it are so many.
    std::uint32_t extent = 0;
    /// These are the chain's. A node's holders start at holders[starts[node]].
    PackedNumbers starts{};
    PackedNumbers holders{};
    /// 0 for a set in no chain.
    engine::Score weight = 0;
  };

  std::uint32_t lay_out(const SetChain& chain, std::span<const std::uint32_t> value_counts);
  void find_deepest(const SetChain& chain, std::span<const Value> by_column, std::size_t first_slot,
                    std::span<std::uint32_t> nodes) const;
  void charge_unset(std::span<const SetChain::Link> below, std::uint32_t node, std::uint32_t extent,
                    const std::function<void(const Loss&)>& charge) const;

  std::size_t candidates_;
  std::vector<SetChain> chains_;
  std::vector<Term> terms_;
  std::vector<Level> levels_;
  /// The nodes of each chain's tree.
  std::vector<std::uint32_t> extents_;
  Zeroed<std::byte> packed_;
};

}  // namespace tway::cpu
