#include <fmt/format.h>

#include <numeric>

#include "base/random.hpp"
#include "benchmarks.hpp"
#include "cpu_fallback/instruction_sets.hpp"
#include "cpu_fallback/ranking.hpp"
#include "cpu_fallback/updater.hpp"

namespace tway::benchmarks {
namespace {

/// One thread, the top strength only, and every row a candidate.
struct Rig {
  Rig(const Array& array, const cpu::Kernels& kernels)
      : rows(array.load().rows),
        space(engine::full_space(rows.value_counts, array.strength, array.strength)),
        plan(space, kernels, {}, 1),
        bitmaps(plan, context),
        order(rows.size()) {
    std::iota(order.begin(), order.end(), RowIndex{0});
  }

  [[nodiscard]] double sets() const {
    return static_cast<double>(engine::count_sets(space.layers[0]));
  }

  Context context;
  Rows rows;
  engine::Space space;
  cpu::Plan plan;
  cpu::Bitmaps bitmaps;
  std::vector<RowIndex> order;
};

/// An iteration is one row.
double time_rows(benchmark::State& state, Rig& rig, decltype(cpu::Kernels::cover) kernel) {
  const cpu::GridView& grid = rig.plan.grids[0];
  cpu::Signer& signer = rig.bitmaps.signer(0);
  const auto visit = [&](decltype(kernel) with, std::size_t row) {
    signer.start(rig.rows[row % rig.rows.size()].data());
    for (const cpu::Slice& run : rig.plan.shares[0]) {
      benchmark::DoNotOptimize(with(grid, run, signer.in(grid), rig.bitmaps.words()));
    }
  };
  // Pages that were never written would all be the system's one page of zeros.
  std::size_t row = 0;
  while (row < 256) visit(rig.plan.kernels.cover, row++);
  for ([[maybe_unused]] auto iteration : state) visit(kernel, row++);
  return rig.sets();
}

/// An iteration is the first step's update, in which all of the pick's combinations are new. It
/// includes their listing.
double time_update(benchmark::State& state, Rig& rig) {
  cpu::CandidateIndex index;
  index.build(rig.rows, rig.order);
  cpu::Updater updater(rig.plan, rig.bitmaps, 0, index);
  std::vector<engine::Score> scores(rig.rows.size());
  const std::vector<cpu::GridStep> steps{{.weight = 1}};
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    std::fill_n(rig.bitmaps.words(), rig.plan.layout.words, 0);
    state.ResumeTiming();
    updater.start(rig.rows[0].data(), steps, scores.data());
    for (const cpu::Slice& run : rig.plan.shares[0]) updater.mark(run);
    updater.finish();
  }
  return rig.sets();
}

/// An iteration is one pick, after the scores of 64 random candidates have fallen.
double time_pick(benchmark::State& state, std::size_t candidates) {
  Random random(0);
  std::vector<engine::Score> scores(candidates);
  for (engine::Score& score : scores) score = (engine::Score{1} << 60) + random.below(1000);
  cpu::Ranking<> ranking;
  ranking.reset(scores, {}, {}, 1);
  for ([[maybe_unused]] auto iteration : state) {
    for (int loser = 0; loser < 64; ++loser) ranking.scores_of(0)[random.below(candidates)] -= 10;
    const cpu::Ranking<>::Entry best = ranking.best({}, engine::kNoBudget);
    ranking.lower(best.slot, best.score - 1000);
  }
  return 0;
}

}  // namespace

void add_kernels() {
  for (const Array& array : {seeded_array(4, 30, 6), seeded_array(6, 29, 2)}) {
    for (const cpu::Kernels& kernels : cpu::usable_kernels()) {
      const auto add_kernel = [&](const char* name, auto time) {
        add(fmt::format("kernel/array={}/kernel={}/isa={}", array.name, name, kernels.name),
            [=](benchmark::State& state) {
              Rig rig(array, kernels);
              return time(state, rig);
            });
      };
      add_kernel("mark", [](auto& state, Rig& rig) {
        return time_rows(state, rig, rig.plan.kernels.cover);
      });
      add_kernel("score", [](auto& state, Rig& rig) {
        return time_rows(state, rig, rig.plan.kernels.score);
      });
      add_kernel("update", time_update);
    }
  }
  for (const std::size_t candidates : {1'000, 1'000'000}) {
    add(fmt::format("pick/rows={}", candidates),
        [=](benchmark::State& state) { return time_pick(state, candidates); });
  }
}

}  // namespace tway::benchmarks
