#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tway {

/// Positions count from 0.
using Column = std::uint32_t;
using RowIndex = std::uint32_t;

/// The position of a value among its parameter's values.
using Value = std::uint16_t;
/// A cell that covers nothing.
inline constexpr Value kUnset = 0xFFFF;

/// Encoded rows. A set cell of column c is below value_counts[c].
struct Rows {
  std::vector<std::uint32_t> value_counts{};
  /// Row after row.
  std::vector<Value> cells{};

  [[nodiscard]] std::size_t width() const { return value_counts.size(); }
  [[nodiscard]] std::size_t size() const { return width() == 0 ? 0 : cells.size() / width(); }
  [[nodiscard]] bool empty() const { return cells.empty(); }
  std::span<const Value> operator[](std::size_t row) const {
    return {cells.data() + row * width(), width()};
  }
  std::span<Value> operator[](std::size_t row) { return {cells.data() + row * width(), width()}; }
  void push_back(std::span<const Value> row) { cells.insert(cells.end(), row.begin(), row.end()); }

  bool operator==(const Rows&) const = default;
};

}  // namespace tway
