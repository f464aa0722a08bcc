// Configurations of a feature model as samplers and SAT solvers write them, one a line.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "base/text.hpp"
#include "formats/tables/readers.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"

namespace tway::suite {
namespace {

/// The records of a sample, without comments and a solver's verdicts.
class SampleScanner {
 public:
  explicit SampleScanner(std::string_view text) : text_(text), scanner_(text, {' ', false}) {}

  std::optional<ScannedRecord> next() {
    while (!scanner_.at_end()) {
      ScannedRecord record = scanner_.next();
      const std::string_view line = text::trim(record.text);
      if (line.empty() || line == "c" || line == "SAT" || line == "s SATISFIABLE" ||
          line.starts_with("c ") || line.starts_with('#')) {
        continue;
      }
      // A solver breaks a long assignment into lines that each start with v.
      for (std::string_view last = line; goes_on(last);) {
        const ScannedRecord more = scanner_.next();
        record.text = text_.substr(record.begin, more.begin + more.text.size() - record.begin);
        last = text::trim(more.text);
      }
      return record;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool goes_on(std::string_view line) const {
    return line.starts_with("v ") && !line.ends_with(" 0") && line.find(':') == line.npos &&
           !scanner_.at_end() && RecordScanner(scanner_).next().text.starts_with("v ");
  }

  std::string_view text_;
  RecordScanner scanner_;
};

/// The variables of a row, rising.
std::vector<std::int64_t> variables_of(const Literals& literals) {
  std::vector<std::int64_t> variables = literals.signed_variables;
  for (std::int64_t& variable : variables) variable = std::abs(variable);
  if (!std::ranges::is_sorted(variables)) std::ranges::sort(variables);
  return variables;
}

/// Rows of plain numbers differ in that some value is 0 or comes twice in a row, or none is
/// negative.
bool are_literals(std::span<const std::string_view> lines, std::optional<bool> header) {
  Literals literals;
  bool any_negative = false;
  bool all_counting = true;
  for (const std::string_view line : lines) {
    if (!literals.read(line) || literals.signed_variables.empty()) return false;
    const std::vector<std::int64_t> variables = variables_of(literals);
    if (std::ranges::adjacent_find(variables) != variables.end()) return false;
    const bool is_whole = variables.size() > 1 && variables.back() == std::ssize(variables);
    const bool may_be_table = std::ranges::count(line, ',') > 1 || line.find(' ') == line.npos;
    if (may_be_table ? header || !is_whole : !is_whole && !literals.ends_with_zero) return false;
    any_negative = any_negative || std::ranges::min(literals.signed_variables) < 0;
    all_counting = all_counting && is_whole && literals.ends_with_zero &&
                   variables == literals.signed_variables;
  }
  return any_negative || all_counting;
}

bool is_bit_string(std::string_view line) { return line.find_first_not_of("01-*") == line.npos; }

bool is_number_or_mark(std::string_view word) {
  constexpr std::string_view kMarks[] = {"-", "+", "*", "x", "t", "f", "true", "false"};
  return text::parse_whole(word.substr(word.starts_with('-') ? 1 : 0)) ||
         std::ranges::count(kMarks, text::fold_case(word)) > 0;
}

/// Returns the highest variable.
std::size_t check_literals(const Layout& layout, Literals& literals, const ScannedRecord& row) {
  if (!literals.read(row.text) || literals.signed_variables.empty()) {
    layout.fail(row.line, "expected signed variables, such as 1 -2 3 0");
  }
  const std::vector<std::int64_t> variables = variables_of(literals);
  if (const auto twice = std::ranges::adjacent_find(variables); twice != variables.end()) {
    layout.fail(row.line, fmt::format("variable {} is set twice", *twice));
  }
  return variables.back();
}

}  // namespace

std::optional<TableFormat> sample_format(std::string_view text, std::optional<bool> header) {
  constexpr std::size_t kLinesToTell = 100;
  if (header.value_or(false)) return std::nullopt;
  std::vector<std::string_view> lines;
  SampleScanner scanner(text);
  while (lines.size() < kLinesToTell) {
    const auto record = scanner.next();
    if (!record) break;
    lines.push_back(text::trim(record->text));
  }
  if (lines.empty()) return std::nullopt;
  if (are_literals(lines, header)) return TableFormat::kLiterals;
  const auto is_as_the_first = [&](std::string_view line) {
    return line.size() > 1 && line.size() == lines[0].size() && is_bit_string(line);
  };
  if (!header && std::ranges::all_of(lines, is_as_the_first)) return TableFormat::kBits;
  CellSplitter splitter({' ', false});
  const auto is_spaced = [&](std::string_view line) {
    return line.find(' ') != line.npos && line.find_first_of("\t,;") == line.npos &&
           std::ranges::all_of(splitter.cells(line), is_number_or_mark);
  };
  if (std::ranges::all_of(lines, is_spaced)) return TableFormat::kCsv;
  return std::nullopt;
}

void read_sample(Layout& layout, const Context& context) {
  SampleScanner scanner(layout.text);
  Literals literals;
  std::size_t width = 0;
  while (const auto row = scanner.next()) {
    if (layout.format == TableFormat::kLiterals) {
      width = std::max(width, check_literals(layout, literals, *row));
    } else {
      const std::string_view bits = text::trim(row->text);
      if (width == 0) width = bits.size();
      if (!is_bit_string(bits) || bits.size() != width) {
        layout.fail(row->line, fmt::format("expected {}, each 0 or 1, or - where unset",
                                           text::count_of(width, "bit")));
      }
    }
    layout.check_width(width);
    layout.add_row(layout.make_record(row->begin, row->begin + row->text.size(), row->line));
    report_reading(context, layout.rows.size(), row->begin, layout.text.size());
  }
  if (layout.rows.empty()) throw InputError(fmt::format("{}: the file is empty", layout.source));
  layout.names.resize(width);
}

}  // namespace tway::suite
