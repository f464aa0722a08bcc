#include "formats/tables/write_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace suite {

void append_cell(std::string& line, std::string_view cell, char separator, bool is_padded) {
  const std::string_view visible = text::trim(cell);
  // As in PICT's output, a quote inside a tab-separated cell is just a character.
  const bool needs_quotes = (visible.size() < cell.size() && !is_padded) ||
                            visible.starts_with('"') ||
                            std::ranges::any_of(cell, [separator](char byte) {
                              return byte == separator || byte == '\n' || byte == '\r' ||
                                     (byte == '"' && separator != '\t');
                            });
  if (!needs_quotes) {
    line += cell;
    return;
  }
  line += '"';
  for (const char byte : cell) line.append(byte == '"' ? 2 : 1, byte);
  line += '"';
}

std::string_view line_end_of(std::string_view text) {
  const std::size_t end = text.find_first_of("\r\n");
  if (end == std::string_view::npos) return "\n";
  return text.substr(end, text.substr(end).starts_with("\r\n") ? 2 : 1);
}

std::string defuse_formula(std::string cell) {
  const std::string_view visible = text::trim(cell);
  if (visible.empty() || std::string_view("=+-@").find(visible.front()) == visible.npos)
    return cell;
  const bool is_number = visible.front() != '=' && visible.front() != '@' && visible.size() > 1 &&
                         visible.find_first_not_of("0123456789.", 1) == visible.npos;
  if (!is_number) cell.insert(0, 1, '\'');
  return cell;
}

}  // namespace suite

TableWriter::TableWriter(OutputFormat format, std::span<const std::string> names)
    : format_(format), width_(names.size()) {
  if (format == OutputFormat::kIndex) throw InputError("only an order can be written as an index");
  const bool is_matrix = format == OutputFormat::kMatrix;
  if (format != OutputFormat::kJson && !is_matrix) {
    add_row(names);
    return;
  }
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("two columns are named {}, which JSON cannot hold; rename one",
                                   text::quote(name)));
    }
    keys_.push_back(text::json_string(name) + (is_matrix ? ":" : ": "));
  }
  text_ = is_matrix ? R"({"include":[)" : "[";
}

void TableWriter::add_object(std::span<const TypedCell> cells) {
  text_ += std::exchange(has_rows_, true) ? ",\n  {" : "\n  {";
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const auto [cell, type] = cells[at];
    const bool is_nested =
        type == TypedCell::Type::kJson && (cell.starts_with('[') || cell.starts_with('{'));
    if (at > 0) text_ += ", ";
    text_ += keys_[at];
    text_ += is_nested ? std::string(cell) : text::json_string(cell);
  }
  text_ += '}';
}

void TableWriter::add_job(std::span<const TypedCell> cells) {
  using enum TypedCell::Type;
  text_ += std::exchange(has_rows_, true) ? ",{" : "{";
  bool is_first = true;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const TypedCell::Type type = cells[at].type;
    if (type == kAbsent) continue;
    const std::string_view cell = type == kPaddedText ? text::trim(cells[at].text) : cells[at].text;
    if (cell.find("${{") != std::string_view::npos) {
      throw InputError(fmt::format(
          "{} would reach the job as plain text, since GitHub works out no expression in a matrix "
          "that it gets as JSON; use a plain value, and move the expression to the job's steps",
          text::quote(cell)));
    }
    if (!std::exchange(is_first, false)) text_ += ',';
    text_ += keys_[at];
    if (type == kJson || (type != kString && (cell == "true" || cell == "false"))) {
      text_ += cell.empty() ? "null" : cell;
    } else {
      text_ += text::json_string(cell);
    }
  }
  text_ += '}';
}

void TableWriter::add_row(std::span<const TypedCell> cells) {
  if (cells.size() != width_) {
    throw InputError(fmt::format("a row of {} does not fit a table of {}",
                                 text::count_of(cells.size(), "cell"),
                                 text::count_of(width_, "column")));
  }
  if (format_ == OutputFormat::kJson) {
    add_object(cells);
  } else if (format_ == OutputFormat::kMatrix) {
    add_job(cells);
  } else {
    const char separator = format_ == OutputFormat::kCsv ? ',' : '\t';
    // A line of nothing but separators would be read as a gap.
    if (std::ranges::all_of(cells, &std::string_view::empty, &TypedCell::text)) text_ += "\"\"";
    for (std::size_t at = 0; at < cells.size(); ++at) {
      if (at > 0) text_ += separator;
      suite::append_cell(text_, cells[at].text, separator,
                         cells[at].type == TypedCell::Type::kPaddedText);
    }
    text_ += '\n';
  }
}

void TableWriter::add_row(std::span<const std::string_view> cells) {
  std::vector<TypedCell> typed(cells.size());
  for (std::size_t at = 0; at < cells.size(); ++at) typed[at].text = cells[at];
  add_row(typed);
}

void TableWriter::add_row(std::span<const std::string> cells) {
  add_row(std::vector<std::string_view>(cells.begin(), cells.end()));
}

std::string TableWriter::finish() {
  if (format_ == OutputFormat::kJson) text_ += has_rows_ ? "\n]\n" : "]\n";
  if (format_ == OutputFormat::kMatrix) text_ += "]}\n";
  return std::move(text_);
}

std::string format_suite(const Suite& suite, OutputFormat format) {
  check_suite(suite);
  if (suite.parameters.size() != suite.rows.width()) {
    throw InputError("a suite needs its parameters' names and values to be written");
  }
  std::vector<std::string> names;
  names.reserve(suite.parameters.size());
  for (const Parameter& parameter : suite.parameters) names.push_back(parameter.name);
  TableWriter writer(format, names);
  std::vector<TypedCell> cells(names.size());
  for (std::size_t row = 0; row < suite.rows.size(); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      using enum TypedCell::Type;
      const Parameter& parameter = suite.parameters[column];
      const Value value = suite.rows[row][column];
      if (value == kUnset) {
        cells[column] = {"*", kAbsent};
      } else if (parameter.json.empty()) {
        cells[column] = {parameter.values[value], kText};
      } else {
        cells[column] = {parameter.values[value], parameter.json[value] ? kJson : kString};
      }
    }
    writer.add_row(cells);
  }
  return writer.finish();
}

}  // namespace tway
