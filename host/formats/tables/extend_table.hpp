#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "suite/layout/records.hpp"
#include "tway/table.hpp"

namespace tway::suite {

/// Writes a CSV, TSV or JSON file again, with cells filled in and with more rows and columns. All
/// that does not change keeps its bytes, and a new cell is spelled as the file spells its value.
class TableExtender {
 public:
  static bool takes(const Table& table) {
    const Layout& layout = table.layout();
    return layout.is_json() || (layout.is_delimited() && !layout.untransposed);
  }

  /// The cells of a row have these names, and go to these columns. A column past the table's width
  /// is new.
  TableExtender(const Table& table, std::span<const std::string> names,
                std::vector<Column> columns);

  /// The table's own rows come first. Their cells that are `kept` stay as they stand in the file.
  void add_row(std::span<const TypedCell> cells, const std::vector<bool>& kept);
  [[nodiscard]] std::string finish();

 private:
  /// As they are written, and empty where the row lacks them.
  std::vector<std::string> own_cells(std::size_t row);
  [[nodiscard]] std::string spell(const TypedCell& cell) const;
  [[nodiscard]] std::string join(std::span<const std::string> cells) const;
  void copy_up_to(std::size_t end);

  const Layout& layout_;
  std::vector<std::string> names_;
  std::vector<Column> columns_;
  CellSplitter splitter_;
  std::map<std::pair<Column, std::string>, std::string> spellings_;
  /// The columns in which JSON has values that are no strings.
  std::set<Column> typed_columns_;
  std::string out_;
  std::size_t copied_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace tway::suite
