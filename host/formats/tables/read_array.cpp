// The covering array tables of NIST and of Torres-Jimenez: a line that counts the rows, and then
// rows of numbers.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/tables/readers.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::suite {
namespace {

constexpr Dialect kSpaces{' ', false};

using Words = std::span<const std::string_view>;

bool is_comment(std::string_view line) {
  return line == "C" || line.starts_with("C ") || line.starts_with("C\t");
}

std::optional<ScannedRecord> next_line(RecordScanner& scanner) {
  while (!scanner.at_end()) {
    const ScannedRecord record = scanner.next();
    if (record.width > 0 && !is_comment(record.text)) return record;
  }
  return std::nullopt;
}

bool is_number(std::string_view word) { return text::parse_whole(word).has_value(); }

/// Such as "421 29 2^29 6".
bool is_shape_header(Words words) {
  return words.size() >= 4 && is_number(words[0]) && is_number(words[1]) &&
         is_number(words.back()) && words[2].find('^') != std::string_view::npos;
}

bool has_only_symbols(std::string_view line) {
  return std::ranges::all_of(line, [](char byte) {
    return (byte >= '0' && byte <= '9') || byte == ' ' || byte == '-' || byte == '\t' ||
           byte == '*';
  });
}

/// Returns each column's count of values.
std::vector<std::uint64_t> read_shape_header(Layout& layout, Words words, std::size_t line) {
  if (!is_shape_header(words)) {
    layout.fail(line, "expected the rows, columns, shape and strength, such as 421 29 2^29 6");
  }
  std::vector<std::uint64_t> counts;
  for (const std::string_view term : words.subspan(2, words.size() - 3)) {
    const std::size_t power = term.find('^');
    const auto values = text::parse_whole(term.substr(0, power));
    const auto columns = power == term.npos ? 1 : text::parse_whole(term.substr(power + 1));
    if (!values || !columns) {
      layout.fail(line, fmt::format("{} is not a shape such as 2^29", text::quote(term)));
    }
    layout.check_width(*columns);
    layout.check_width(counts.size() + *columns);
    counts.insert(counts.end(), *columns, *values);
    layout.unset_symbols.insert(layout.unset_symbols.end(), *columns, std::to_string(*values));
  }
  if (counts.empty() || counts.size() != text::parse_whole(words[1])) {
    layout.fail(line, fmt::format("the header states {} columns, but its shape has {}", words[1],
                                  counts.size()));
  }
  const std::uint64_t strength = *text::parse_whole(words.back());
  if (strength >= 1 && strength <= kMaxStrength) layout.strength = static_cast<int>(strength);
  return counts;
}

void check_symbols(const Layout& layout, Words cells, std::span<const std::uint64_t> counts,
                   std::size_t line) {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const auto symbol = text::parse_whole(cells[column]);
    if (!symbol || *symbol > counts[column]) {
      layout.fail(line,
                  fmt::format("column {} holds {}, but the header gives it {}", column + 1,
                              text::quote(cells[column]), text::count_of(counts[column], "value")));
    }
  }
}

}  // namespace

std::optional<TableFormat> array_format(std::string_view text) {
  RecordScanner scanner(text, kSpaces);
  const auto header = next_line(scanner);
  constexpr std::size_t kLongestHeader = 1 << 20;
  if (!header || header->text.size() > kLongestHeader) return std::nullopt;
  CellSplitter splitter(kSpaces);
  const Words words = splitter.cells(header->text);
  if (is_shape_header(words)) return TableFormat::kTorresJimenez;
  if (words.size() != 1 || !is_number(words[0])) return std::nullopt;
  const auto row = next_line(scanner);
  if (row && row->width > 1 && has_only_symbols(row->text)) return TableFormat::kNist;
  return std::nullopt;
}

void read_array(Layout& layout, const Context& context) {
  layout.dialect = kSpaces;
  RecordScanner scanner(layout.text, kSpaces);
  CellSplitter splitter(kSpaces);
  const auto header = next_line(scanner);
  if (!header) throw InputError(fmt::format("{}: the file is empty", layout.source));
  const Words words = splitter.cells(header->text);
  std::vector<std::uint64_t> counts;
  if (layout.format == TableFormat::kTorresJimenez) {
    counts = read_shape_header(layout, words, header->line);
  } else if (words.size() != 1 || !is_number(words[0])) {
    layout.fail(header->line, "a NIST table starts with the number of its rows, alone on a line");
  }
  const std::uint64_t stated_rows = *text::parse_whole(words[0]);
  const std::size_t count_begin = words[0].data() - layout.text.data();
  layout.row_count = layout.make_record(count_begin, count_begin + words[0].size(), header->line);

  std::size_t width = counts.size();
  layout.rows.reserve(std::min<std::uint64_t>({stated_rows, layout.text.size() / 4, kMaxRows}));
  while (const auto row = next_line(scanner)) {
    if (width == 0) layout.check_width(width = row->width);
    if (row->width != width) {
      layout.fail(row->line,
                  fmt::format("this row has {} but the table has {}",
                              text::count_of(row->width, "cell"), text::count_of(width, "column")));
    }
    if (!counts.empty()) {
      check_symbols(layout, splitter.cells(row->text), counts, row->line);
    } else if (!has_only_symbols(row->text)) {
      layout.fail(row->line, "the cells of a NIST table are whole numbers, or - where unset");
    }
    layout.add_row(layout.make_record(row->begin, row->begin + row->text.size(), row->line));
    report_reading(context, layout.rows.size(), row->begin, layout.text.size());
  }
  layout.names.resize(width);
  if (counts.empty()) layout.unset_symbols.assign(width, "-");
  if (layout.rows.size() < stated_rows) {
    layout.fail(
        header->line,
        fmt::format("this line states {}, but the file ends after {}; get the whole file, "
                    "or correct the number",
                    text::count_of(stated_rows, "row"), text::with_commas(layout.rows.size())));
  }
}

}  // namespace tway::suite
