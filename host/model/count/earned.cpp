#include "model/count/earned.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/counting.hpp"

namespace tway::model {
namespace {

constexpr std::uint32_t kWordBits = 64;

}  // namespace

Earned::Earned(Solver& solver, const Rows& rows, std::vector<std::uint32_t> value_counts)
    : rows_(rows),
      value_counts_(std::move(value_counts)),
      with_negative_in_(value_counts_.size()),
      places_(value_counts_.size()),
      cells_(value_counts_.size()) {
  for (RowIndex row = 0; row < rows.size(); ++row) {
    if (!solver.can_cover(rows[row])) continue;
    const auto negative = solver.negative_column(rows[row]);
    (negative ? with_negative_in_[*negative] : ordinary_).push_back(row);
  }
  // Most heads start early, so the words are filled from the first column.
  Place next;
  for (std::size_t column = 0; column < places_.size(); ++column) {
    if (value_counts_[column] > kWordBits) continue;
    if (next.shift + value_counts_[column] > kWordBits) next = {next.word + 1, 0};
    places_[column] = next;
    next.shift += value_counts_[column];
  }
  bits_.resize(next.word + 1);
  codes_.emplace_back(ordinary_.size(), 0);
}

void Earned::look_at(std::span<const Column> columns) {
  tail_ = columns.front();
  const std::span<const Column> head = columns.subspan(1);
  std::uint64_t head_size = 1;
  is_listed_ = value_counts_[tail_] > kWordBits || !with_negative_in_[tail_].empty();
  for (const Column column : head) {
    head_size = base::saturating_multiply(head_size, value_counts_[column]);
    is_listed_ = is_listed_ || head_size >= kUnset || !with_negative_in_[column].empty();
  }
  size_ = base::saturating_multiply(head_size, value_counts_[tail_]);
  if (is_listed_) {
    list(columns);
  } else if (places_[tail_].word != word_ ||
             !std::equal(head.rbegin(), head.rend(), head_.begin(), head_.end())) {
    head_size_ = head_size;
    tabulate(head, places_[tail_].word);
  }
}

std::uint64_t Earned::count() const {
  if (is_listed_) return listed_.size();
  const std::uint64_t own = ~std::uint64_t{0} >> (kWordBits - value_counts_[tail_])
                                                     << places_[tail_].shift;
  if ((always_ & own) == own) return size_;
  std::uint64_t earned = 0;
  for (std::size_t code = 0; code < head_size_; ++code) earned += std::popcount(table_[code] & own);
  return earned;
}

bool Earned::has(std::uint64_t code) const {
  if (is_listed_) return std::ranges::binary_search(listed_, code);
  return (table_[code % head_size_] >> (places_[tail_].shift + code / head_size_) & 1) != 0;
}

const std::vector<Value>& Earned::cells_of(Column column) {
  std::vector<Value>& cells = cells_[column];
  if (!cells.empty()) return cells;
  cells.reserve(ordinary_.size());
  for (const RowIndex row : ordinary_) cells.push_back(rows_[row][column]);
  return cells;
}

const std::vector<std::uint64_t>& Earned::bits_of(std::size_t word) {
  std::vector<std::uint64_t>& bits = bits_[word];
  if (!bits.empty()) return bits;
  bits.resize(ordinary_.size());
  for (Column column = 0; column < places_.size(); ++column) {
    if (places_[column].word != word || value_counts_[column] > kWordBits) continue;
    for (std::size_t at = 0; const Value cell : cells_of(column)) {
      bits[at++] |= cell == kUnset ? 0 : std::uint64_t{1} << (places_[column].shift + cell);
    }
  }
  return bits;
}

void Earned::tabulate(std::span<const Column> head, std::size_t word) {
  const std::size_t rows = ordinary_.size();
  codes_.resize(head.size() + 1);
  const std::size_t known =
      std::mismatch(head_.begin(), head_.end(), head.rbegin(), head.rend()).first - head_.begin();
  head_.assign(head.rbegin(), head.rend());
  Value stride = 1;
  for (std::size_t at = 0; at < head_.size(); stride *= value_counts_[head_[at++]]) {
    if (at < known) continue;
    codes_[at + 1].resize(rows);
    const Value* const before = codes_[at].data();
    const Value* const cells = cells_of(head_[at]).data();
    Value* const codes = codes_[at + 1].data();
    for (std::size_t row = 0; row < rows; ++row) {
      const auto code = static_cast<Value>(cells[row] * unsigned{stride} + before[row]);
      codes[row] =
          code | (before[row] == kUnset ? kUnset : 0) | (cells[row] == kUnset ? kUnset : 0);
    }
  }
  word_ = word;

  // Rows with an unset cell in the head go to one more entry, which is never read.
  table_.assign(head_size_ + 1, 0);
  const std::size_t spare = head_size_;
  const std::uint64_t* const bits = bits_of(word).data();
  const Value* const codes = codes_.back().data();
  std::uint64_t* const table = table_.data();
  for (std::size_t row = 0; row < rows; ++row) {
    table[std::min<std::size_t>(codes[row], spare)] |= bits[row];
  }
  always_ = ~std::uint64_t{0};
  for (std::size_t code = 0; code < spare; ++code) always_ &= table[code];
}

void Earned::list(std::span<const Column> columns) {
  listed_.clear();
  const auto add = [&](std::span<const RowIndex> earners) {
    for (const RowIndex earner : earners) {
      const std::span<const Value> row = rows_[earner];
      if (std::ranges::any_of(columns, [&](Column at) { return row[at] == kUnset; })) continue;
      std::uint64_t code = 0;
      for (const Column at : columns) {
        code = base::saturating_add(base::saturating_multiply(code, value_counts_[at]), row[at]);
      }
      listed_.push_back(code);
    }
  };
  add(ordinary_);
  for (const Column column : columns) add(with_negative_in_[column]);
  std::ranges::sort(listed_);
  listed_.erase(std::ranges::unique(listed_).begin(), listed_.end());
}

}  // namespace tway::model
