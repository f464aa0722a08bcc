#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "engine/space.hpp"

/// Every choice among kernels is made here, from the shape of the job. Costs are rough CPU cycles;
/// a wrong one loses time and never changes a result.
namespace tway::cpu {

struct Grid;

/// Overrides for tests and benchmarks, which must reach every variant on any input.
struct Tuning {
  std::optional<int> tail_size{};
  std::optional<bool> scan{};
  std::optional<bool> pack{};
  std::optional<bool> by_lead{};
  std::optional<bool> invert{};
  std::optional<bool> lazy{};
  std::optional<bool> pools{};
  std::optional<bool> chunks{};
  /// Takes the smallest layout rather than the fastest.
  bool compact = false;
  /// Uses all the threads given, however small the job.
  bool all_threads = false;
  /// The masks of this many tails stay in the second-level cache.
  std::uint32_t strip_tails = 4096;
  /// So do this many lines of a bitmap, while a batch of rows is marked in them.
  std::uint32_t tile_lines = 8192;
  std::optional<bool> lists{};
  /// Only for measuring: so much of the bitmaps is held at a time, or one head if that is more.
  std::optional<double> window_bytes{};
  std::optional<std::size_t> batch_rows{};
  std::optional<bool> shared_lists{};
  std::optional<bool> lookups{};
};

/// How a family's bitmap is laid out: see layout.hpp.
struct Split {
  int tail_size = 1;
  /// Whole 64-byte lines are tested at once, rather than one bit per column set.
  bool scan = false;
  double heads = 0;
  double tails = 0;
  double bitmap_bytes = 0;
  /// The bits of one block that holds every tail.
  double block_bits = 0;
  double largest_head_bytes = 0;
  /// To mark one row.
  double cycles = 0;

  /// The bitmap and the tables that describe it.
  [[nodiscard]] double bytes(int strength) const;
};

Split choose_split(const engine::Family& family, std::span<const std::uint32_t> value_counts,
                   const Tuning& tuning);

/// The cycles to mark one row in every layer.
double marking_cycles(const engine::Space& space);

/// How many rows to mark as one batch, if a row's signatures take `signature_bytes`.
std::size_t rows_per_batch(double bitmap_bytes, double signature_bytes, const Tuning& tuning);

/// Whether to mark a batch in a scanned grid in chunks, rather than row by row. No head has more
/// than `blocks` blocks.
bool prefer_chunks(std::size_t rows, double blocks, const Tuning& tuning);

/// How many of `threads` repay their start and a meeting after each of `rounds`.
int threads_worth_using(double cycles_per_round, double rounds, int threads, const Tuning& tuning);

/// Into how many pools to divide the candidates, each with a thread that repeats the marking. That
/// wins over dividing the column sets where there are few of them. Returns 1 where it does not.
int pools_worth_using(const engine::Space& space, std::size_t candidates, std::size_t limit,
                      int threads, const Tuning& tuning);

/// Whether to rescore the leading candidate on demand instead of keeping every score current. That
/// wins for very many rows of few columns, where a step makes few combinations new.
bool prefer_lazy(const engine::Space& space, std::size_t candidates, std::size_t limit,
                 const Tuning& tuning);

/// On how many threads to keep lists of each combination's holders, which wins for very many rows
/// of few columns if most are to be ordered. Returns 0 where it does not.
int list_threads_worth_using(const engine::Space& space, std::size_t candidates, std::size_t limit,
                             int threads, const Tuning& tuning);

/// Whether a batch is quicker on lists of holders that all its phases share. The phases together
/// pick about so many rows, or measure them.
bool prefer_shared_lists(const engine::Space& space, std::size_t rows, std::size_t phases,
                         double visits, const Tuning& tuning);

/// Early in an order most of a pick's combinations are new. Says whether to charge candidates for
/// all that they share with the pick, and refund the few that were covered already.
bool prefer_inverting(double sets, double share_new, const Tuning& tuning);

/// One update: listed combinations are counted against the candidates, 512 at a time.
struct UpdateShape {
  double combinations = 0;
  double heads = 0;
  double tails = 0;
  double columns = 0;
  /// The 512-row lines of all candidates, and how many candidates can lose anything.
  double lines = 0;
  double affected = 0;
  /// The processor gathers the bits under a mask in one instruction.
  bool fast_pack = false;
};

/// Whether to pack the affected candidates side by side before counting.
bool prefer_packing(const UpdateShape& shape, const Tuning& tuning);

/// Whether combinations that share a lead column can be worth an update of their own at all.
bool may_update_by_lead(double combinations, double columns, double lines, const Tuning& tuning);

/// Whether they are, given that the common update would visit `affected_in_common` candidates.
bool prefer_update_by_lead(const UpdateShape& shape, double affected_in_common,
                           const Tuning& tuning);

/// How two candidates agree in a grid's columns, on average.
struct Agreement {
  /// The chance that they share any set.
  double affected = 0;
  /// The sets that they share, those sets' leads, and the lookups that count them.
  double sets = 0;
  double leads = 0;
  double lookups = 0;
  /// The share of all sets that have one of those leads.
  double sets_by_lead = 0;
};

/// Whether a grid can be updated by lookups, and is large enough to be worth asking at each step.
bool may_look_up(const Grid& grid, std::size_t candidates, bool fast_pack, const Tuning& tuning);

/// Whether lookups, which cost the same whatever is new, beat counting a `listed` share of the
/// sets.
bool prefer_lookups(const Grid& grid, const Agreement& agreement, double candidates, double listed,
                    bool inverted, const Tuning& tuning);

/// Whether a job repays 512-bit vectors, where they slow the processor's clock.
bool worth_slower_clock(const engine::Space& space, double rows);

}  // namespace tway::cpu
