#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace tway::cpu {

/// A view of numbers that each take the same few bits, at most 32.
class PackedNumbers {
 public:
  /// Reads and writes are a word wide, so they reach beyond the last number.
  static std::size_t bytes(std::size_t count, unsigned bits) {
    return count * bits / 8 + sizeof(std::uint64_t);
  }

  PackedNumbers() = default;
  PackedNumbers(std::byte* data, unsigned bits)
      : data_(data), bits_(bits), mask_((std::uint64_t{1} << bits) - 1) {}

  [[nodiscard]] const std::byte* address(std::size_t at) const { return data_ + at * bits_ / 8; }

  /// Both ends, since even one number may be read from two lines.
  void prefetch(std::size_t first, std::size_t last) const {
    __builtin_prefetch(address(first));
    __builtin_prefetch(address(last) + sizeof(std::uint64_t) - 1);
  }

  std::uint32_t operator[](std::size_t at) const {
    std::uint64_t word = 0;
    std::memcpy(&word, address(at), sizeof word);
    return (word >> (at * bits_ % 8)) & mask_;
  }

  void assign(std::span<const std::uint32_t> numbers) const {
    const unsigned bits = bits_;
    std::byte* out = data_;
    std::uint64_t word = 0;
    unsigned filled = 0;
    for (const std::uint64_t number : numbers) {
      word |= number << filled;
      filled += bits;
      std::memcpy(out, &word, sizeof word);
      out += filled / 8;
      word >>= filled / 8 * 8;
      filled %= 8;
    }
  }

 private:
  std::byte* data_ = nullptr;
  std::uint32_t bits_ = 0;
  std::uint32_t mask_ = 0;
};

}  // namespace tway::cpu
