#include "cpu_fallback/bitmaps.hpp"

#include <algorithm>
#include <atomic>

namespace tway::cpu {
namespace {

GridView view_of(const Grid& grid) {
  return {.scan = grid.scan,
          .head_size = grid.head_size,
          .tail_size = grid.tail_size,
          .tail_count = grid.tail_count(),
          .place_count = static_cast<std::uint32_t>(grid.columns.size()),
          .columns = grid.columns.data(),
          .value_counts = grid.value_counts.data(),
          .heads = grid.heads.data(),
          .head_places = grid.head_places.data(),
          .tail_places = grid.tail_places.data(),
          .tail_bits = grid.tail_bits.data(),
          .line_tails = grid.line_tails.data(),
          .byte_tails = grid.byte_tails.data(),
          .field_ends = grid.field_ends.data()};
}

}  // namespace

Plan::Plan(const engine::Space& tracked, const Kernels& chosen_kernels, const Tuning& overrides,
           int thread_count)
    : space(tracked),
      kernels(chosen_kernels),
      tuning(overrides),
      threads(thread_count),
      layout(make_layout(space, tuning)),
      shares(share_out(layout, layout.windows.front(), threads, tuning)),
      batch_rows(rows_per_batch(static_cast<double>(layout.words * sizeof(std::uint64_t)),
                                static_cast<double>(SignatureBatch::bytes_per_row(layout)),
                                tuning)) {
  for (const Grid& grid : layout.grids) grids.push_back(view_of(grid));
  for (const engine::Layer& layer : space.layers) {
    combinations.push_back(engine::count_combinations(layer, space.value_counts));
  }
}

Signer::Signer(const Plan& plan) : plan_(&plan) {
  std::size_t lines = 0;
  std::size_t probes = 0;
  for (const Grid& grid : plan.layout.grids) {
    lines = std::max(lines, grid.line_tails.size());
    if (!grid.scan) probes = std::max<std::size_t>(probes, grid.tail_count());
  }
  // The extra room keeps the small arrays of two threads out of one cache line.
  cells_ = scratch<Signature::Cell>(plan.space.value_counts.size() + kLineBytes);
  lines_ = scratch<Line>(lines);
  probes_ = scratch<std::uint32_t>(probes + kLineBytes);
  signature_ = {cells_.get(), lines_.get(), probes_.get()};
}

std::size_t rows_per_round(double cycles_per_row) {
  constexpr double kCyclesPerRound = 2e6;
  return static_cast<std::size_t>(std::clamp(kCyclesPerRound / (cycles_per_row + 1), 1.0, 1024.0));
}

Bitmaps::Bitmaps(const Plan& plan, const Context& context)
    : plan_(plan),
      context_(context),
      words_(allocate_zeroed<std::uint64_t>(plan.layout.words)),
      uncovered_(plan.combinations) {
  for (int thread = 0; thread < plan.threads; ++thread) signers_.push_back({Signer(plan)});
}

Bitmaps Bitmaps::copy() const {
  Bitmaps twin(plan_, context_);
  std::copy_n(words_.get(), plan_.layout.words, twin.words());
  twin.uncovered_ = uncovered_;
  return twin;
}

void Bitmaps::count_covered(const std::uint64_t* uvcds) {
  for (std::size_t layer = 0; layer < uncovered_.size(); ++layer) uncovered_[layer] -= uvcds[layer];
}

void Bitmaps::score_row(int thread, const Value* row, std::uint64_t* uvcds) {
  signer(thread).start(row);
  for (const auto& share : plan_.shares) {
    for (const Slice& slice : share) {
      const std::uint32_t layer = plan_.layout.grids[slice.grid].layer;
      if (!is_open(layer) || context_.stop.stop_requested()) continue;
      const GridView& grid = plan_.grids[slice.grid];
      uvcds[layer] += plan_.kernels.score(grid, slice, signer(thread).in(grid), words());
    }
  }
}

void Bitmaps::sign_batch(base::Team& team, const Rows& rows, std::span<const RowIndex> batch,
                         SignatureBatch& signatures) {
  const int parts = static_cast<int>(std::min<std::size_t>(plan_.threads, batch.size()));
  team.share(parts, [&](int part, int /*thread*/) {
    for (std::size_t grid = 0; grid < plan_.grids.size(); ++grid) {
      if (!is_open(plan_.layout.grids[grid].layer)) continue;
      for (std::size_t at = batch.size() * part / parts; at < batch.size() * (part + 1) / parts;
           ++at) {
        plan_.kernels.sign(plan_.grids[grid], rows[batch[at]].data(), signatures.of(grid, at));
        signatures.add_to_chunk(grid, at);
      }
    }
  });
}

void Bitmaps::cover_tile(const Slice& tile, const SignatureBatch& signatures, std::size_t rows,
                         std::uint64_t* counts) {
  const GridView& grid = plan_.grids[tile.grid];
  if (signatures.has_chunks(tile.grid)) {
    for (std::size_t at = 0; at < rows; at += Chunk::kRows) {
      plan_.kernels.cover_chunk(grid, tile, signatures.chunk(tile.grid, at, rows), words(),
                                counts + at);
    }
  } else {
    for (std::size_t at = 0; at < rows; ++at) {
      counts[at] += plan_.kernels.cover(grid, tile, signatures.of(tile.grid, at), words());
    }
  }
}

/// Marking depends only on the rows, so each tile goes through a whole batch while it is cached.
void Bitmaps::cover_slices(SliceQueue& queue, std::span<const std::vector<Slice>> shares,
                           int thread, const SignatureBatch& signatures, std::size_t rows,
                           std::uint64_t* by_layer) {
  std::vector<Slice> tiles;
  queue.drain(shares, thread, context_.stop, [&](const Slice& slice) {
    const Grid& grid = plan_.layout.grids[slice.grid];
    if (!is_open(grid.layer)) return;
    cut_tiles(grid, slice, rows, plan_.tuning, tiles);
    for (const Slice& tile : tiles) {
      if (context_.stop.stop_requested()) return;
      cover_tile(tile, signatures, rows, by_layer + grid.layer * rows);
    }
  });
}

void Bitmaps::clear(base::Team& team) {
  const std::uint64_t words = plan_.layout.words;
  team.share(plan_.threads, [&](int part, int /*thread*/) {
    std::fill(&words_[0] + words * part / plan_.threads,
              &words_[0] + words * (part + 1) / plan_.threads, 0);
  });
}

bool Bitmaps::cover(base::Team& team, const Rows& rows, std::span<const RowIndex> order,
                    engine::Uvcds& uvcds) {
  const std::size_t layers = uncovered_.size();
  const std::size_t batch_size = std::min(order.size(), plan_.batch_rows);
  const std::vector<Window>& windows = plan_.layout.windows;
  SignatureBatch signatures(plan_.layout, batch_size, plan_.tuning);
  std::vector<engine::Uvcds> by_thread(plan_.threads);
  SliceQueue queue(plan_.threads);
  std::vector<std::vector<Slice>> later_shares;
  const std::size_t first = uvcds.size();
  uvcds.resize(first + order.size() * layers);
  for (std::size_t window = 0; window < windows.size(); ++window) {
    if (window > 0) {
      clear(team);
      later_shares = share_out(plan_.layout, windows[window], plan_.threads, plan_.tuning);
    }
    for (std::size_t done = 0; done < order.size(); done += batch_size) {
      const auto batch = order.subspan(done, std::min(batch_size, order.size() - done));
      for (engine::Uvcds& counts : by_thread) counts.assign(batch.size() * layers + kLineWords, 0);
      if (window == 0 || batch_size < order.size()) sign_batch(team, rows, batch, signatures);
      queue.refill();
      team.round([&](int thread) {
        cover_slices(queue, window == 0 ? plan_.shares : later_shares, thread, signatures,
                     batch.size(), by_thread[thread].data());
      });
      if (context_.stop.stop_requested()) {
        uvcds.resize(first);
        return false;
      }
      for (const engine::Uvcds& counts : by_thread) {
        for (std::size_t layer = 0; layer < layers; ++layer) {
          for (std::size_t at = 0; at < batch.size(); ++at) {
            uvcds[first + (done + at) * layers + layer] += counts[layer * batch.size() + at];
            uncovered_[layer] -= counts[layer * batch.size() + at];
          }
        }
      }
      context_.progress({"measuring", window * order.size() + done + batch.size(),
                         windows.size() * order.size()});
    }
  }
  return true;
}

bool Bitmaps::score(base::Team& team, const Rows& rows, std::span<const RowIndex> order,
                    engine::Uvcds& uvcds) {
  const std::size_t layers = uncovered_.size();
  const std::size_t first = uvcds.size();
  uvcds.resize(first + order.size() * layers);
  const std::size_t batch_size =
      std::min(order.size() / (4 * plan_.threads) + 1, rows_per_round(plan_.layout.cycles));
  std::atomic<std::size_t> next = 0;
  team.round([&](int thread) {
    for (std::size_t from = 0; (from = next.fetch_add(batch_size)) < order.size();) {
      if (context_.stop.stop_requested()) return;
      for (std::size_t at = from; at < std::min(from + batch_size, order.size()); ++at) {
        score_row(thread, rows[order[at]].data(), uvcds.data() + first + at * layers);
      }
    }
  });
  return !context_.stop.stop_requested();
}

}  // namespace tway::cpu
