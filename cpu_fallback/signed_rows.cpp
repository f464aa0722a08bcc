#include "cpu_fallback/signed_rows.hpp"

namespace tway::cpu {
namespace {

std::size_t lines_for(std::size_t bytes) { return (bytes + kLineBytes - 1) / kLineBytes; }

}  // namespace

SignedRows::Slot::Slot(const engine::Grid& grid)
    : cell_lines(lines_for(grid.columns.size() * sizeof(Signature::Cell))),
      lines(cell_lines + (grid.scan ? grid.line_tails.size()
                                    : lines_for(grid.tail_count() * sizeof(std::uint32_t)))) {}

std::size_t SignedRows::bytes_per_row(const engine::Layout& layout) {
  std::size_t lines = 0;
  for (const engine::Grid& grid : layout.grids) lines += Slot(grid).lines;
  return lines * kLineBytes;
}

SignedRows::SignedRows(const engine::Layout& layout, std::size_t rows) {
  std::size_t lines = 0;
  for (const engine::Grid& grid : layout.grids) {
    Slot& slot = slots_.emplace_back(grid);
    slot.first = lines;
    lines += slot.lines * rows;
  }
  lines_ = std::make_unique_for_overwrite<Line[]>(lines);
}

}  // namespace tway::cpu
