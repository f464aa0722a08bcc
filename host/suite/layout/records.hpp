#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "suite/layout/layout.hpp"

/// Text to records, and records to cells.
namespace tway::suite {

enum class QuoteFault { kNone, kNeverClosed, kTextAfterQuote };

struct ScannedRecord {
  std::size_t begin = 0;
  /// Without the line end.
  std::string_view text{};
  std::size_t line = 0;
  /// In cells.
  std::size_t width = 0;
  /// With a fault, the record is one line, taken without quoting.
  QuoteFault fault = QuoteFault::kNone;
};

/// Walks through a text, past any byte-order mark. Lines end in LF, CRLF or CR.
class RecordScanner {
 public:
  RecordScanner(std::string_view text, Dialect dialect);

  [[nodiscard]] bool at_end() const { return position_ >= text_.size(); }
  ScannedRecord next();
  [[nodiscard]] std::size_t count_lines() const;

 private:
  [[nodiscard]] std::size_t line_end(std::size_t from) const;
  /// Returns where the record ends, which may be lines later.
  std::size_t scan_quoted(ScannedRecord& record) const;

  std::string_view text_;
  Dialect dialect_;
  char newline_ = '\n';
  std::size_t position_ = 0;
  std::size_t line_ = 1;
};

/// Splits records that were scanned without a fault. Cells last until the next call.
class CellSplitter {
 public:
  explicit CellSplitter(Dialect dialect) : dialect_(dialect) {}

  std::span<std::string_view> cells(std::string_view record) { return split(record, true); }
  /// With their quotes.
  std::span<std::string_view> raw_cells(std::string_view record) { return split(record, false); }
  /// Whether every cell is empty, or only spaces.
  bool is_blank(std::string_view record);

 private:
  std::span<std::string_view> split(std::string_view record, bool unquote);
  std::size_t split_plain(std::string_view record);
  std::size_t split_at_spaces(std::string_view record);
  std::size_t split_quoted(std::string_view record, bool unquote);
  std::string_view unescape(std::string_view inside);

  Dialect dialect_;
  std::vector<std::string_view> cells_;
  std::vector<std::uint32_t> ends_;
  std::string unescaped_;
};

/// Reads such as "1 -2 3 0", "v 1 -2 3 0", "1,-2,3" or "7, 1 -2 3", where 7 counts the rows.
struct Literals {
  std::vector<std::int64_t> signed_variables{};
  bool ends_with_zero = false;

  /// False if the text is no such list.
  bool read(std::string_view record);
};

/// A cell that its row lacks, as opposed to an empty one.
inline bool is_absent(std::string_view cell) { return cell.data() == nullptr; }

/// The cells of a table's rows, in any format. They last until the next call. The unset cells of
/// NIST and Torres-Jimenez tables come as "*".
class RowReader {
 public:
  explicit RowReader(const Table& table) : RowReader(table.layout(), table.layout().dialect) {}
  RowReader(const Layout& layout, Dialect dialect) : layout_(layout), splitter_(dialect) {}

  std::span<const std::string_view> operator()(std::size_t row);

 private:
  /// For the formats whose cells do not stand between separators.
  void decode(std::size_t row);

  const Layout& layout_;
  CellSplitter splitter_;
  Literals literals_;
  std::vector<std::string_view> cells_;
};

/// Lets a long pass show progress and be stopped, once in many `rows`.
inline void report_reading(const Context& context, std::size_t rows, std::size_t done,
                           std::size_t total) {
  if (rows % 16'384 != 0) return;
  if (context.stop.stop_requested()) throw Interrupted();
  context.progress({"reading", done, total});
}

}  // namespace tway::suite
