#include "suite/layout/records.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "base/contract.hpp"
#include "base/text.hpp"

namespace tway::suite {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_gap(char byte) { return byte == ' ' || byte == '\t'; }

std::string_view without_returns(std::string_view line) {
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// People type a space after the comma, and may then open a quote.
std::size_t skip_spaces(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] == ' ') ++at;
  return at;
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = text.find('"', opening + 1);
  while (at != kNowhere && at + 1 < text.size() && text[at + 1] == '"') at = text.find('"', at + 2);
  return at;
}

/// In blocks whose count fits a byte, which compilers turn into far better vector code.
std::size_t count_byte(std::string_view text, char wanted) {
  constexpr std::size_t kBlock = 240;
  std::size_t count = 0;
  for (std::size_t begin = 0; begin < text.size(); begin += kBlock) {
    std::uint8_t in_block = 0;
    for (const char byte : text.substr(begin, kBlock)) in_block += byte == wanted;
    count += in_block;
  }
  return count;
}

std::size_t count_words(std::string_view line) {
  std::size_t words = !line.empty() && !is_gap(line.front());
  for (std::size_t at = 1; at < line.size(); ++at) words += is_gap(line[at - 1]) > is_gap(line[at]);
  return words;
}

std::string_view unpadded(std::string_view cell) {
  const auto may_be_space = [](char byte) { return static_cast<signed char>(byte) <= ' '; };
  const bool may_be_padded = !cell.empty() && (may_be_space(cell[0]) || may_be_space(cell.back()));
  return may_be_padded ? text::trim(cell) : cell;
}

}  // namespace

RecordScanner::RecordScanner(std::string_view text, Dialect dialect)
    : text_(text), dialect_(dialect) {
  if (text.starts_with(text::kByteOrderMark)) position_ = text::kByteOrderMark.size();
  const std::size_t first_return = text.substr(0, text.find('\n')).find('\r');
  if (first_return != kNowhere) {
    const std::size_t after = text.find_first_not_of('\r', first_return);
    if (after == kNowhere || text[after] != '\n') newline_ = '\r';
  }
}

std::size_t RecordScanner::count_lines() const { return count_byte(text_, newline_) + 1; }

std::size_t RecordScanner::line_end(std::size_t from) const {
  return std::min(text_.find(newline_, from), text_.size());
}

std::size_t RecordScanner::scan_quoted(ScannedRecord& record) const {
  const auto ends_cell = [&](std::size_t at) {
    return at == text_.size() || text_[at] == dialect_.separator || text_[at] == newline_;
  };
  std::size_t width = 1;
  for (std::size_t at = position_;; ++at, ++width) {
    at = skip_spaces(text_, at);
    if (at < text_.size() && text_[at] == '"') {
      at = closing_quote(text_, at);
      if (at == kNowhere) {
        record.fault = QuoteFault::kNeverClosed;
        return line_end(position_);
      }
      at = skip_spaces(text_, at + 1);
      while (!ends_cell(at) && text_[at] == '\r') ++at;
      if (!ends_cell(at)) {
        record.fault = QuoteFault::kTextAfterQuote;
        return line_end(position_);
      }
    }
    while (!ends_cell(at)) ++at;
    if (at == text_.size() || text_[at] == newline_) {
      record.width = width;
      return at;
    }
  }
}

ScannedRecord RecordScanner::next() {
  ScannedRecord record{.begin = position_, .line = line_++};
  std::size_t end = line_end(position_);
  record.text = without_returns(text_.substr(position_, end - position_));
  record.width = dialect_.separator == ' ' ? count_words(record.text)
                                           : 1 + count_byte(record.text, dialect_.separator);
  if (dialect_.quoting && record.text.find('"') != kNowhere) {
    const std::size_t first_line_end = std::exchange(end, scan_quoted(record));
    line_ += count_byte(text_.substr(first_line_end, end - first_line_end), newline_);
    record.text = without_returns(text_.substr(position_, end - position_));
  }
  position_ = end + 1;
  if (newline_ == '\r' && !at_end() && text_[position_] == '\n') ++position_;
  return record;
}

std::size_t CellSplitter::split_plain(std::string_view record) {
  // No branch depends on the bytes: the lengths of cells cannot be predicted.
  if (ends_.size() <= record.size()) ends_.resize(record.size() + 1);
  std::uint32_t* const ends = ends_.data();
  const char separator = dialect_.separator;
  std::size_t count = 0;
  for (std::size_t at = 0; at < record.size(); ++at) {
    ends[count] = static_cast<std::uint32_t>(at);
    count += record[at] == separator;
  }
  ends[count++] = static_cast<std::uint32_t>(record.size());
  if (cells_.size() < count) cells_.resize(count);
  std::string_view* const cells = cells_.data();
  for (std::size_t at = 0, begin = 0; at < count; begin = ends[at++] + 1) {
    cells[at] = {record.data() + begin, ends[at] - begin};
  }
  return count;
}

std::size_t CellSplitter::split_at_spaces(std::string_view record) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < record.size(); ++at) {
    if (is_gap(record[at])) continue;
    const std::size_t begin = at;
    while (at < record.size() && !is_gap(record[at])) ++at;
    if (count == cells_.size()) cells_.emplace_back();
    cells_[count++] = {record.data() + begin, at - begin};
  }
  return count;
}

std::string_view CellSplitter::unescape(std::string_view inside) {
  if (inside.find('"') == kNowhere) return inside;
  const std::size_t begin = unescaped_.size();
  for (std::size_t at = 0; at < inside.size(); ++at) {
    unescaped_ += inside[at];
    if (inside[at] == '"') ++at;
  }
  return std::string_view(unescaped_).substr(begin);
}

std::size_t CellSplitter::split_quoted(std::string_view record, bool unquote) {
  unescaped_.clear();
  unescaped_.reserve(record.size());  // So that earlier cells never move.
  std::size_t count = 0;
  for (std::size_t begin = 0; begin <= record.size();) {
    const std::size_t opening = skip_spaces(record, begin);
    const bool opens = opening < record.size() && record[opening] == '"';
    const std::size_t closing = opens ? closing_quote(record, opening) : kNowhere;
    const std::size_t end = std::min(
        record.find(dialect_.separator, closing == kNowhere ? begin : closing), record.size());
    if (count == cells_.size()) cells_.emplace_back();
    std::string_view& cell = cells_[count++] = record.substr(begin, end - begin);
    if (unquote && closing != kNowhere) {
      cell = unescape(record.substr(opening + 1, closing - opening - 1));
    } else if (unquote && dialect_.padded) {
      cell = unpadded(cell);
    }
    begin = end + 1;
  }
  return count;
}

std::span<std::string_view> CellSplitter::split(std::string_view record, bool unquote) {
  const bool quoted = dialect_.quoting && record.find('"') != kNowhere;
  const std::size_t count = dialect_.separator == ' ' ? split_at_spaces(record)
                            : quoted                  ? split_quoted(record, unquote)
                                                      : split_plain(record);
  if (unquote && dialect_.padded && !quoted) {
    for (std::size_t at = 0; at < count; ++at) cells_[at] = unpadded(cells_[at]);
  }
  return {cells_.data(), count};
}

bool CellSplitter::is_blank(std::string_view record) {
  bool needs_splitting = false;
  for (const char byte : record) {
    if (byte == dialect_.separator || byte == ' ') continue;
    if (byte > ' ' && (byte & 0x80) == 0 && byte != '"') return false;
    needs_splitting = true;
  }
  if (!needs_splitting) return true;
  return std::ranges::all_of(cells(record),
                             [](std::string_view cell) { return text::trim(cell).empty(); });
}

bool Literals::read(std::string_view record) {
  signed_variables.clear();
  ends_with_zero = false;
  if (const std::size_t comma = record.find(", ");
      comma != kNowhere && record.find(',') == record.rfind(',') &&
      text::parse_whole(record.substr(0, comma)) &&
      text::trim(record.substr(comma + 1)).find(' ') != kNowhere) {
    record.remove_prefix(comma + 1);
  }
  const auto is_between = [](char byte) {
    return is_gap(byte) || byte == ',' || byte == 'v' || byte == '\r' || byte == '\n';
  };
  const char* const end = record.data() + record.size();
  for (const char* at = record.data(); (at = std::find_if_not(at, end, is_between)) != end;) {
    std::int32_t literal = 0;
    const auto [next, error] = std::from_chars(at + (*at == '+' ? 1 : 0), end, literal);
    if (error != std::errc() || ends_with_zero) return false;
    ends_with_zero = literal == 0;
    // UniGen adds how often it drew the sample, as in "0:1".
    if (ends_with_zero && next != end && *next == ':') {
      return text::parse_whole(text::trim({next + 1, end})).has_value();
    }
    if (next != end && !is_between(*next)) return false;
    if (!ends_with_zero) signed_variables.push_back(literal);
    at = next;
  }
  return true;
}

void RowReader::decode(std::size_t row) {
  cells_.assign(layout_.names.size(), {});
  const std::string_view record = layout_.view(layout_.rows[row]);
  if (layout_.has_stored_cells()) {
    TWAY_ASSERT(layout_.stored_starts.size() == layout_.rows.size() + 1);
    for (const StoredCell& cell : layout_.stored_row(row)) cells_[cell.column] = layout_.view(cell);
  } else if (layout_.format == TableFormat::kBits) {
    const std::string_view bits = text::trim(record);
    for (std::size_t column = 0; column < bits.size(); ++column) {
      if (bits[column] == '0' || bits[column] == '1') cells_[column] = bits.substr(column, 1);
    }
  } else {
    literals_.read(record);
    for (const std::int64_t literal : literals_.signed_variables) {
      cells_[std::abs(literal) - 1] = literal > 0 ? "1" : "0";
    }
  }
}

std::span<const std::string_view> RowReader::operator()(std::size_t row) {
  if (!layout_.is_delimited() && !layout_.is_array()) {
    decode(row);
    return cells_;
  }
  const std::span<std::string_view> cells = splitter_.cells(layout_.view(layout_.rows[row]));
  TWAY_ASSERT(cells.size() <= layout_.names.size());
  if (cells.size() < layout_.names.size()) {
    cells_.assign(cells.begin(), cells.end());
    cells_.resize(layout_.names.size());
    return cells_;
  }
  for (std::size_t column = 0; column < layout_.unset_symbols.size(); ++column) {
    const std::string& symbol = layout_.unset_symbols[column];
    if (cells[column].front() == symbol.front() && cells[column] == symbol) cells[column] = "*";
  }
  return cells;
}

}  // namespace tway::suite
