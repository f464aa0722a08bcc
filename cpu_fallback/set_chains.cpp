#include "cpu_fallback/set_chains.hpp"

#include <algorithm>
#include <map>

namespace tway::cpu {

// The symmetric chains of Greene and Kleitman. Read the columns as brackets, of which a set's own
// close and all others open. Sets whose closing brackets are matched alike form a chain, which
// gains its unmatched columns in rising order.
std::vector<SetChain> chain_sets(const engine::Space& space,
                                 std::span<const engine::Score> weights) {
  std::vector<SetChain> chains;
  std::map<std::vector<Column>, std::size_t> chain_of;
  std::vector<Column> matched;
  std::vector<Column> unmatched;
  std::uint32_t next_set = 0;
  for (std::size_t layer = 0; layer < space.layers.size(); ++layer) {
    engine::for_each_set(space.layers[layer], [&](std::span<const Column> set) {
      const SetChain::Link link{static_cast<std::uint32_t>(set.size()), next_set++, weights[layer]};
      if (link.weight == 0) return;
      matched.clear();
      unmatched.clear();
      for (std::size_t at = 0; at < set.size(); ++at) {
        const std::size_t opened = set[at] - at;
        (opened > matched.size() ? matched : unmatched).push_back(set[at]);
      }
      const auto [entry, is_new] = chain_of.try_emplace(matched, chains.size());
      SetChain& chain = is_new ? chains.emplace_back() : chains[entry->second];
      chain.links.insert(
          std::ranges::upper_bound(chain.links, link.size, {}, &SetChain::Link::size), link);
      if (set.size() <= chain.columns.size()) return;
      chain.columns = matched;
      chain.columns.insert(chain.columns.end(), unmatched.begin(), unmatched.end());
    });
  }
  return chains;
}

}  // namespace tway::cpu
