// Adaptive random prioritization: of ten rows drawn at random, the next is the one farthest from
// its nearest chosen row. It needs no bitmap of combinations.

#include "prioritize/art.hpp"

#include <algorithm>
#include <utility>

#include "base/machine.hpp"
#include "base/nearest_rows.hpp"
#include "base/random.hpp"
#include "base/team.hpp"
#include "prioritize/streams.hpp"

namespace tway::ordering {
namespace {

using base::NearestRows;

constexpr std::size_t kRowsPerProgress = 64;

class AdaptiveOrder {
 public:
  AdaptiveOrder(const Rows& rows, std::span<const RowIndex> originals, Sequence& sequence,
                std::uint64_t seed)
      : rows_(rows),
        originals_(originals),
        sequence_(sequence),
        random_(derive_seed(seed, kDrawStream)),
        candidates_(sequence.remaining()),
        pool_(measure::original_order(candidates_.size())),
        searches_(candidates_.size(), {static_cast<std::uint32_t>(rows.width())}),
        chosen_(rows),
        repeats_(rows.size()),
        least_apart_(std::ranges::count(rows.cells, kUnset) == 0 ? 1 : 0) {
    for (const RowIndex row : sequence.chosen()) cover(row);
  }

  void run(const Context& context) {
    const std::size_t total = std::min(pool_.size(), sequence_.room());
    for (std::size_t step = 0; !pool_.empty() && sequence_.room() > 0; ++step) {
      if (context.stop.stop_requested()) {
        sequence_.result.interrupted = true;
        return;
      }
      if (step % kRowsPerProgress == 0) context.progress({"ordering", step, total});
      const std::size_t drawn = chosen_.size() == 0 ? 1 : draw();
      if (drawn == 0) return;
      const std::size_t best = farthest(drawn);
      sequence_.take(candidates_[pool_[best]]);
      cover(candidates_[pool_[best]]);
      drop(best);
    }
  }

 private:
  void drop(std::size_t at) {
    pool_[at] = pool_.back();
    pool_.pop_back();
  }

  void cover(RowIndex row) {
    if (!repeats_[originals_[row]]) chosen_.add(rows_[row]);
    repeats_[originals_[row]] = true;
  }

  /// Moves the drawn rows to the front of the pool, in the order of ties, and counts them.
  std::size_t draw() {
    std::size_t drawn = 0;
    while (drawn < std::min(NearestRows::kCandidates, pool_.size())) {
      std::swap(pool_[drawn], pool_[drawn + random_.below(pool_.size() - drawn)]);
      if (sequence_.fits(candidates_[pool_[drawn]])) {
        ++drawn;
      } else {
        drop(drawn);
      }
    }
    std::ranges::sort(std::span(pool_).first(drawn));
    return drawn;
  }

  /// A row's search stops once it cannot win, and resumes there when the row is next drawn.
  std::size_t farthest(std::size_t drawn) {
    std::size_t best = 0;
    std::uint32_t best_distance = 0;
    for (std::size_t at = 0; at < drawn; ++at) {
      const RowIndex row = candidates_[pool_[at]];
      if (repeats_[originals_[row]]) continue;
      if (chosen_.is_farther(rows_[row], searches_[pool_[at]], best_distance, least_apart_))
        best = at;
    }
    return best;
  }

  const Rows& rows_;
  std::span<const RowIndex> originals_;
  Sequence& sequence_;
  Random random_;
  /// In the order of ties. The pool and the searches go by position in it.
  std::vector<RowIndex> candidates_;
  std::vector<RowIndex> pool_;
  std::vector<NearestRows::Search> searches_;
  NearestRows chosen_;
  /// By original: whether an equal row is chosen.
  std::vector<bool> repeats_;
  /// Rows that are not equal are at least this far apart, so a search can end there.
  std::uint32_t least_apart_;
};

}  // namespace

void extend_adaptively(const measure::ScoredSuite& scored, std::span<const Variant> variants,
                       std::span<Sequence> sequences, const Context& context) {
  const auto count = std::ranges::count(variants, Strategy::kArt, &Variant::strategy);
  if (count == 0) return;
  const std::vector<RowIndex> originals = find_originals(scored.cells());
  // Callbacks belong to the calling thread.
  const Context shared = count == 1 ? context : Context{.stop = context.stop};
  const int threads = count == 1 ? 1 : thread_count(context);
  base::for_each_in_parallel(variants.size(), threads, [&](std::size_t at, int /*thread*/) {
    if (variants[at].strategy != Strategy::kArt) return;
    AdaptiveOrder(scored.cells(), originals, sequences[at], variants[at].seed.value_or(0))
        .run(shared);
  });
}

}  // namespace tway::ordering
