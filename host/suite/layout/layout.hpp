#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/table.hpp"

namespace tway::suite {

inline constexpr std::uint64_t kMaxTableBytes = std::uint64_t{16} << 30;
inline constexpr std::size_t kMaxColumns = 100'000;

/// A stretch of the file, without its line end.
struct Record {
  std::uint64_t begin = 0;
  std::uint32_t size = 0;
  std::uint32_t line = 0;

  [[nodiscard]] std::uint64_t end() const { return begin + size; }
};

struct Dialect {
  /// A space stands for any run of spaces and tabs.
  char separator = ',';
  bool quoting = true;
  /// Spaces may stand around cells, and are no part of them unless they are in quotes.
  bool padded = false;
};

/// A cell of JSON or XML, whose text lies in Layout::stored_text.
struct StoredCell {
  std::uint64_t begin = 0;
  std::uint32_t size = 0;
  Column column = 0;
  TypedCell::Type type = TypedCell::Type::kText;
};

/// A file's text and where its rows lie. Cells are split off again whenever they are needed: that
/// is as quick as fetching stored positions, and takes no memory.
struct Layout {
  std::string source{};
  std::string encoding{};
  std::string text{};
  TableFormat format = TableFormat::kCsv;
  Dialect dialect{};

  std::optional<Record> header{};
  std::vector<std::string> names{};
  std::multimap<std::string, Column> columns_by_key{};
  std::vector<Record> rows{};
  std::optional<int> strength{};
  /// The cells that a row lacks are unset, even in JSON.
  bool lists_partial_rows = false;
  /// A line of sums or the like follows the rows, and fits only all of them.
  bool has_footer = false;

  /// NIST and Torres-Jimenez tables: the number that counts the rows, and each column's unset cell.
  Record row_count{};
  std::vector<std::string> unset_symbols{};

  /// JSON and XML: row r has the cells from stored_starts[r] to stored_starts[r + 1].
  std::string stored_text{};
  std::vector<StoredCell> stored_cells{};
  std::vector<std::size_t> stored_starts{0};

  /// A transposed table has a text of its own. This is its file, with a row for each line, and the
  /// column there of each test.
  std::shared_ptr<const Layout> untransposed{};
  std::vector<Column> test_columns{};
  /// The first column only numbers or names the tests.
  bool starts_with_labels = false;

  [[nodiscard]] std::string_view view(const Record& record) const {
    return std::string_view(text).substr(record.begin, record.size);
  }
  [[nodiscard]] bool is_array() const {
    return format == TableFormat::kNist || format == TableFormat::kTorresJimenez;
  }
  [[nodiscard]] bool is_delimited() const {
    return format == TableFormat::kCsv || format == TableFormat::kTsv;
  }
  /// The jobs of a workflow are kept as JSON.
  [[nodiscard]] bool is_json() const {
    return format == TableFormat::kJson || format == TableFormat::kYaml;
  }
  [[nodiscard]] bool has_stored_cells() const {
    return is_json() || format == TableFormat::kActsXml;
  }
  [[nodiscard]] bool has_names() const { return header || has_stored_cells(); }

  [[nodiscard]] std::span<const StoredCell> stored_row(std::size_t row) const {
    return {stored_cells.data() + stored_starts[row], stored_starts[row + 1] - stored_starts[row]};
  }
  [[nodiscard]] std::string_view view(const StoredCell& cell) const {
    return std::string_view(stored_text).substr(cell.begin, cell.size);
  }
  /// What has been added to stored_text since `begin` is a cell of the row that is being read.
  void end_stored_cell(std::size_t begin, Column column, TypedCell::Type type, std::size_t line);

  /// These throw ResourceError past a limit.
  [[nodiscard]] Record make_record(std::size_t begin, std::size_t end, std::size_t line) const;
  void add_row(const Record& record);
  void check_width(std::size_t width) const;

  /// Ends the reading: names the columns of a table without a header, and makes them findable.
  void index_names();

  /// These throw InputError.
  void check_column(Column column) const;
  void check_row(std::size_t row) const;
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
};

/// The name in the header or, for a column that has none, such as "column 3".
std::string column_name(const Layout& layout, Column column);

}  // namespace tway::suite
