#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "cpu_fallback/kernels.hpp"
#include "engine/layout.hpp"

namespace tway::cpu {

/// Room for the signatures of a batch of rows in every grid.
class SignedRows {
 public:
  static std::size_t bytes_per_row(const engine::Layout& layout);

  SignedRows(const engine::Layout& layout, std::size_t rows);

  [[nodiscard]] Signature of(std::size_t grid, std::size_t row) const {
    const Slot& slot = slots_[grid];
    Line* const cells = &lines_[slot.first + row * slot.lines];
    return {reinterpret_cast<Signature::Cell*>(cells), cells + slot.cell_lines,
            reinterpret_cast<std::uint32_t*>(cells + slot.cell_lines)};
  }

 private:
  /// A grid's signatures follow each other: the cells, and then the lines or probes.
  struct Slot {
    explicit Slot(const engine::Grid& grid);
    std::size_t cell_lines;
    std::size_t lines;
    std::size_t first = 0;
  };

  std::vector<Slot> slots_;
  std::unique_ptr<Line[]> lines_;
};

}  // namespace tway::cpu
