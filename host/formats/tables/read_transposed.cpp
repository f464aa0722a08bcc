// Suites with a parameter in each line and a test in each column.

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "formats/tables/readers.hpp"
#include "formats/tables/write_table.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"

namespace tway::suite {
namespace {

using Texts = std::span<const std::string>;

bool are_distinct(Texts texts) {
  return std::set<std::string_view>(texts.begin(), texts.end()).size() == texts.size();
}

/// What stands before a text's last digits, in lower case, if it ends in any.
std::optional<std::string> stem_of(std::string_view text) {
  const std::size_t digits = text.find_last_not_of("0123456789") + 1;
  if (digits == text.size()) return std::nullopt;
  const std::string_view stem = text.substr(0, digits);
  return text::fold_case(stem.substr(0, stem.find_last_not_of(" _-#") + 1));
}

/// The stem of labels such as "T1", "T2" and "T3", if they are that.
std::optional<std::string> common_stem(Texts labels) {
  if (labels.size() < 2 || !are_distinct(labels)) return std::nullopt;
  const auto stem = stem_of(labels.front());
  const auto has_it = [&](const std::string& label) { return stem_of(label) == stem; };
  return std::ranges::all_of(labels, has_it) ? stem : std::nullopt;
}

bool is_word_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view each) {
    return word == each || (word.starts_with(each) && word.substr(each.size()) == "s");
  });
}

bool is_word_for_test(std::string_view word) {
  constexpr std::string_view kWords[] = {
      "t",    "tc",      "test",   "case", "test case", "testcase", "config",  "configuration",
      "conf", "product", "sample", "row",  "run",       "variant",  "scenario"};
  return is_word_among(word, kWords);
}

/// Whether the top left cell says that parameters stand below it, as "Feature\Product" does.
bool heads_parameters(std::string_view corner) {
  constexpr std::string_view kWords[] = {"feature", "parameter", "param",
                                         "factor",  "option",    "variable"};
  return is_word_among(text::name_key(corner.substr(0, corner.find_first_of("\\/"))), kWords);
}

bool counts_up(Texts labels) {
  const std::uint64_t first = labels.front() == "0" ? 0 : 1;
  for (std::size_t at = 0; at < labels.size(); ++at) {
    if (labels[at] != std::to_string(first + at)) return false;
  }
  return true;
}

/// Whether a first line only numbers or names the tests. With few tests a parameter can look so.
bool is_line_of_labels(std::string_view corner, Texts labels) {
  if (labels.empty() || !are_distinct(labels)) return false;
  const std::string name = text::name_key(corner);
  const auto stem = common_stem(labels);
  return name.empty() || name == "id" || name == "name" || name == "#" ||
         name.find('\\') != name.npos || is_word_for_test(name) || heads_parameters(name) ||
         (stem && is_word_for_test(*stem));
}

/// Whether the names stand across the top after all.
bool has_names_on_top(const Layout& lines, Texts expected_names) {
  const text::NameIndex expected(expected_names);
  const auto is_expected = [&](std::string_view cell) { return expected.find(cell).has_value(); };
  RowReader read(lines, lines.dialect);
  std::ptrdiff_t down = 0;
  for (std::size_t row = 0; row < lines.rows.size(); ++row) down += is_expected(read(row)[0]);
  const auto across = std::ranges::count_if(read(0), is_expected);
  return across > down || (across == down && down > 0 && lines.rows.size() > 1);
}

/// A spreadsheet pads a title with empty cells.
void drop_titles(Layout& lines) {
  RowReader read(lines, lines.dialect);
  const auto is_title = [&](std::size_t row) {
    const auto cells = read(row).subspan(1);
    return std::ranges::all_of(cells, &std::string_view::empty);
  };
  std::size_t titles = 0;
  while (titles + 1 < lines.rows.size() && is_title(titles)) ++titles;
  lines.rows.erase(lines.rows.begin(), lines.rows.begin() + static_cast<std::ptrdiff_t>(titles));
}

}  // namespace

void read_transposed(Layout& layout, const ReadOptions& options, const Context& context) {
  const auto lines = std::make_shared<Layout>(layout);
  ReadOptions as_lines = options;
  as_lines.header = false;
  read_delimited(*lines, as_lines, context);
  const bool has_names = options.header.value_or(true);
  if (has_names && lines->names.size() > 1) drop_titles(*lines);
  if (has_names && has_names_on_top(*lines, options.expected_names)) {
    read_delimited(layout, options, context);
    return;
  }
  layout.check_width(lines->rows.size());

  std::vector<std::string> records(lines->names.size());
  RowReader read(*lines, lines->dialect);
  for (std::size_t row = 0; row < lines->rows.size(); ++row) {
    const auto cells = read(row);
    layout.names.emplace_back(has_names ? text::trim(cells[0]) : "");
    for (std::size_t column = 0; column < records.size(); ++column) {
      if (row > 0) records[column] += ',';
      append_cell(records[column], cells[column]);
    }
  }

  layout.text.clear();
  layout.format = lines->format;
  layout.strength = lines->strength;
  CellSplitter splitter(layout.dialect);
  const auto first_line = read(0);
  std::vector<std::string> labels;
  for (Column column = 0; column < records.size(); ++column) {
    const std::size_t begin = layout.text.size();
    layout.text += records[column];
    const Record record = layout.make_record(begin, layout.text.size(), lines->rows.front().line);
    if (column == 0 && has_names) {
      layout.header = record;
    } else if (!splitter.is_blank(records[column])) {
      layout.add_row(record);
      layout.test_columns.push_back(column);
      labels.emplace_back(first_line[column]);
    }
  }
  layout.starts_with_labels = has_names && is_line_of_labels(layout.names.front(), labels);
  layout.untransposed = lines;
}

void refuse_if_transposed(const Layout& layout) {
  constexpr std::size_t kRowsToTell = 100;
  Texts labels = Texts(layout.names).subspan(1);
  while (!labels.empty() && labels.back().empty()) labels = labels.first(labels.size() - 1);
  if (labels.size() < 2 || layout.rows.size() < 2) return;

  // Down the side there must be names, not values that recur or tests that are numbered.
  std::vector<std::string> side;
  std::size_t with_repeats = 0;
  std::set<std::string> marks;
  RowReader read(layout, layout.dialect);
  for (std::size_t row = 0; row < std::min(layout.rows.size(), kRowsToTell); ++row) {
    const auto cells = read(row);
    if (cells[0].empty() || std::ranges::count(side, cells[0]) > 0) return;
    side.emplace_back(cells[0]);
    const auto values = cells.subspan(1, labels.size());
    const std::set<std::string_view> distinct(values.begin(), values.end());
    if (distinct.size() < values.size()) ++with_repeats;
    for (const std::string_view value : distinct) {
      if (marks.size() <= 2) marks.emplace(value);
    }
  }
  const std::string& corner = layout.names.front();
  const auto side_stem = common_stem(side);
  const auto top_stem = common_stem(labels);
  const bool tests_on_top = top_stem && (is_word_for_test(*top_stem) || counts_up(labels));
  const bool tests_down_the_side =
      is_word_for_test(text::name_key(corner)) ||
      (side_stem && (side_stem->empty() || is_word_for_test(*side_stem)));
  const bool values_on_top = !are_distinct(labels) && std::ranges::count(labels, "") == 0 &&
                             2 * with_repeats > side.size();
  const bool corner_says_so = heads_parameters(corner) &&
                              (top_stem || marks.size() <= 2 || corner.find('\\') != corner.npos);
  // Samplers head a table of marks with a word such as "Configuration", whichever way it runs.
  const bool is_sample = tests_on_top && !side_stem && marks.size() <= 2;
  if (corner_says_so || is_sample || (!tests_down_the_side && (tests_on_top || values_on_top))) {
    layout.fail(
        layout.header->line,
        fmt::format("this table seems to have a parameter in each line, such as {}, and a "
                    "test in each column; if so give {}, and otherwise {}",
                    text::quote(side.front()), base::option("transpose"), base::option("header")));
  }
}

}  // namespace tway::suite
