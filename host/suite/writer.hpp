#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/table.hpp"

namespace tway::suite {

/// Builds a new CSV, TSV or JSON file, row by row. Cells are written as they are given.
class TableWriter {
 public:
  /// kSame means kTsv.
  TableWriter(OutputFormat format, std::span<const std::string> names);

  void add_row(std::span<const std::string_view> cells);
  void add_row(std::span<const std::string> cells);
  /// Ends the file and hands it over.
  [[nodiscard]] std::string finish();

 private:
  OutputFormat format_;
  std::vector<std::string> keys_;
  std::string text_;
  bool has_rows_ = false;
};

/// Appends a cell, in RFC 4180 quotes if it needs them.
void append_cell(std::string& line, std::string_view cell, char separator = ',');

/// For text that the product composes: puts an apostrophe before what a spreadsheet would take for
/// a formula. Plain numbers stay as they are.
std::string defuse_formula(std::string cell);

}  // namespace tway::suite
