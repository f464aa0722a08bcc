#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

namespace tway::stand_in {

/// Zeroed items, of which only the pages in use take up memory.
template <class Item>
class Sparse {
 public:
  Item* get(std::size_t size) {
    if (!items_) items_.reset(static_cast<Item*>(std::calloc(size, sizeof(Item))));
    return items_.get();
  }

 private:
  std::unique_ptr<Item, decltype(&std::free)> items_{nullptr, std::free};
};

/// Who last wrote and read a word, for the PTX runner's race check.
struct WordHistory {
  std::uint32_t write;
  std::uint32_t read;
};

/// The calling thread's card, or nothing before its first use.
inline thread_local std::optional<int> current_card;

/// A piece of device memory, which knows what has been written. It starts out as garbage.
class Allocation {
 public:
  /// Throws std::bad_alloc.
  explicit Allocation(std::size_t size);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  [[nodiscard]] char* start() const { return start_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool holds(const char* first, std::size_t bytes) const {
    return card_ == current_card && first >= start_ && first + bytes <= start_ + size_;
  }

  void fill(char* first, int byte, std::size_t bytes);
  void note_written(const char* first, std::size_t bytes);
  [[nodiscard]] bool is_written(const char* first, std::size_t bytes);
  /// Of the 4-byte word at `first`, and those after it.
  WordHistory* history(const char* first) {
    return history_.get(size_ / 4 + 1) + (first - start_) / 4;
  }

 private:
  std::optional<int> card_ = current_card;
  char* start_;
  std::size_t size_;
  bool wholly_written_ = false;
  Sparse<char> written_;
  Sparse<WordHistory> history_;
};

Allocation& allocate(std::size_t size);
void release(const Allocation& allocation);

/// The allocation on the current card that holds all these bytes, or null.
Allocation* find_allocation(const void* first, std::size_t bytes);

}  // namespace tway::stand_in
