#include <fmt/format.h>

#include <algorithm>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/tables/preamble.hpp"
#include "formats/tables/readers.hpp"
#include "suite/layout/dictionary.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::suite {
namespace {

std::string separator_name(char separator) {
  if (separator == '\t') return "tabs";
  if (separator == ' ') return "spaces";
  if (separator == ',') return "commas";
  if (separator == ';') return "semicolons";
  return text::quote({&separator, 1});
}

/// One way to read the file, as far as it goes.
struct Reading {
  Dialect dialect{};
  Preamble preamble{};
  /// The header, or the first row if there is none.
  ScannedRecord first{};
  std::vector<Record> rows{};
  /// The record that ended the reading.
  std::optional<ScannedRecord> misfit{};
};

/// The line under the header of a Markdown table.
bool is_rule(std::string_view line) {
  return line.find("---") != line.npos && line.find_first_not_of("-|: ") == line.npos;
}

/// A label such as "Total", and nothing beside it but figures.
bool is_footer(std::span<const std::string_view> cells) {
  constexpr std::string_view kLabels[] = {"total", "totals",  "grand total", "subtotal",
                                          "sum",   "average", "summe",       "gesamt"};
  std::size_t labels = 0;
  for (const std::string_view cell : cells) {
    const std::string word = text::name_key(cell.substr(0, cell.find(':')));
    if (std::ranges::count(kLabels, word) > 0) {
      ++labels;
    } else if (!word.empty() && word != "-" && word.find_first_of("0123456789") > 1) {
      return false;
    }
  }
  return labels == 1;
}

Reading try_reading(Layout& layout, Dialect dialect, const ReadOptions& options,
                    const Context& context) {
  Reading reading{dialect, read_preamble(layout, dialect, options)};
  RecordScanner scanner(layout.text, dialect);
  CellSplitter splitter(dialect);
  do {
    reading.first = scanner.next();
  } while (reading.first.begin < reading.preamble.begin);
  const ScannedRecord& first = reading.first;
  if (first.fault != QuoteFault::kNone) {
    reading.misfit = first;
    return reading;
  }

  layout.rows.clear();
  layout.rows.reserve(
      std::min({scanner.count_lines(), layout.text.size() / first.width, kMaxRows}));
  const auto add = [&](const ScannedRecord& row) {
    layout.add_row(layout.make_record(row.begin, row.begin + row.text.size(), row.line));
  };
  if (!options.header.value_or(true)) add(first);
  const bool headers_may_repeat = !options.header && first.width > 1;
  for (std::size_t count = 1; !scanner.at_end() && !reading.misfit; ++count) {
    const ScannedRecord record = scanner.next();
    report_reading(context, count, record.begin, layout.text.size());
    const bool is_whole = record.width == first.width;
    // Quotes tell a row of empty values from a gap.
    if (record.fault == QuoteFault::kNone && splitter.is_blank(record.text) &&
        (!is_whole || (!options.empty_rows && record.text.find('"') == std::string_view::npos))) {
      continue;
    }
    if (count == 1 && dialect.separator == '|' && is_rule(record.text)) continue;
    const bool is_short =
        options.short_rows && record.width < first.width && !record.text.starts_with("# ");
    if (record.width < first.width && is_footer(splitter.cells(record.text)) &&
        text::trim(layout.text.c_str() + record.begin + record.text.size()).empty()) {
      layout.has_footer = true;
      break;
    }
    if (record.fault != QuoteFault::kNone || !(is_whole || is_short)) {
      reading.misfit = record;
    } else if (!headers_may_repeat || record.text != first.text) {
      add(record);
    }
  }
  reading.rows = std::move(layout.rows);
  return reading;
}

/// PICT writes quotes as they are, and spreadsheets follow RFC 4180. Where both ways give whole
/// rows, the one with more rows wins, so that a stray quote swallows none.
Reading read_tabs(Layout& layout, const ReadOptions& options, const Context& context) {
  Reading plain = try_reading(layout, {'\t', false}, options, context);
  if (layout.text.find('"') == std::string::npos) return plain;
  Reading quoted = try_reading(layout, {'\t', true}, options, context);
  bool quoted_wins = quoted.rows.size() >= plain.rows.size();
  if (quoted.misfit || plain.misfit) {
    quoted_wins = !quoted.misfit || (plain.misfit && quoted.misfit->line > plain.misfit->line);
  } else if (quoted.preamble.begin != plain.preamble.begin) {
    quoted_wins = quoted.preamble.begin < plain.preamble.begin;  // The other took rows for a title.
  }
  return quoted_wins ? std::move(quoted) : std::move(plain);
}

[[noreturn]] void refuse(const Layout& layout, const Reading& reading, bool has_header) {
  const ScannedRecord& misfit = *reading.misfit;
  if (misfit.fault != QuoteFault::kNone) {
    layout.fail(misfit.line,
                fmt::format("a cell opens with a quote {}; put the whole cell in quotes, and "
                            "double each quote inside it",
                            misfit.fault == QuoteFault::kNeverClosed
                                ? "that is never closed"
                                : "and goes on after the closing one"));
  }
  const char separator = reading.dialect.separator;
  std::string_view advice = "fill it up or remove it";
  if (misfit.text.starts_with('#')) {
    advice = "comments can only stand above the header";
  } else if (misfit.width > reading.first.width && separator != ' ') {
    advice = "a cell that holds the separator needs quotes";
  }
  layout.fail(
      misfit.line,
      fmt::format("this row has {} but the {} on line {} has {}, split at {}; {}",
                  text::count_of(misfit.width, "cell"), has_header ? "header" : "row",
                  reading.first.line, reading.first.width, separator_name(separator), advice));
}

/// A spreadsheet's line of sums is as wide as a test. A test with a value such as "sum" differs in
/// that all its cells, or all but that one, come in other rows too.
void drop_footer(Layout& layout, const Context& context) {
  RowReader read(layout, layout.dialect);
  while (layout.rows.size() > 2) {
    const auto last = read(layout.rows.size() - 1);
    if (!is_footer(last)) return;
    const std::vector<std::string> cells(last.begin(), last.end());
    std::vector<bool> is_new(cells.size(), true);
    for (std::size_t row = 0; row + 1 < layout.rows.size(); ++row) {
      const auto above = read(row);
      for (std::size_t at = 0; at < cells.size(); ++at) {
        if (above[at] != cells[at]) continue;
        if (is_footer(above.subspan(at, 1))) return;
        is_new[at] = is_new[at] && is_footer(above);
      }
    }
    if (std::ranges::count(is_new, true) < 2) return;
    context.note(
        fmt::format("{}:{}: passed over a line of totals", layout.source, layout.rows.back().line));
    layout.rows.pop_back();
    layout.has_footer = true;
  }
}

/// Whether any byte could be a space around a cell. Most large suites have none.
bool may_be_padded(std::string_view text, char separator) {
  std::uint8_t found = 0;
  for (const char byte : text) {
    found |= static_cast<std::uint8_t>(static_cast<signed char>(byte) <= ' ') &
             static_cast<std::uint8_t>(byte != '\n') & static_cast<std::uint8_t>(byte != '\r') &
             static_cast<std::uint8_t>(byte != separator);
  }
  return found != 0;
}

/// A single column whose lines split evenly, into values that recur, is several.
void refuse_unsplit_columns(const Layout& layout) {
  constexpr std::size_t kRowsToTell = 100;
  const std::size_t rows = std::min(layout.rows.size(), kRowsToTell);
  for (const char separator : {' ', ':', '/', '&'}) {
    CellSplitter splitter({separator, false});
    std::vector<Dictionary> columns(splitter.cells(layout.names.front()).size());
    std::size_t row = 0;
    for (; row < rows; ++row) {
      const auto cells = splitter.cells(layout.view(layout.rows[row]));
      if (cells.size() != columns.size()) break;
      for (std::size_t at = 0; at < cells.size(); ++at) columns[at].add(cells[at]);
    }
    const auto recurs = [&](const Dictionary& values) { return values.size() < rows; };
    if (row < rows || std::ranges::count_if(columns, recurs) < 2) continue;
    layout.fail(
        layout.header->line,
        fmt::format(
            "this seems to be {} split at {}; if so give {}, and otherwise {}",
            text::count_of(columns.size(), "column"), separator_name(separator),
            base::option("separator", separator == ' ' ? "space" : fmt::format("'{}'", separator)),
            base::option("input_format", "csv")));
  }
}

}  // namespace

void read_delimited(Layout& layout, const ReadOptions& options, const Context& context) {
  if (options.separator == '"') throw InputError("a quote cannot be the separator");
  const char separator = options.separator ? *options.separator
                         : options.format == TableFormat::kTsv
                             ? '\t'
                             : choose_separator(layout, options.format != TableFormat::kCsv);
  const bool quoting = separator != ' ' && layout.text.find('"') != std::string::npos;
  Reading reading = separator == '\t' ? read_tabs(layout, options, context)
                                      : try_reading(layout, {separator, quoting}, options, context);
  const bool has_header = options.header.value_or(true);
  if (reading.misfit) refuse(layout, reading, has_header);

  layout.format = separator == '\t' ? TableFormat::kTsv : TableFormat::kCsv;
  layout.dialect = reading.dialect;
  layout.dialect.padded = may_be_padded(layout.text, separator);
  layout.rows = std::move(reading.rows);
  layout.strength = reading.preamble.strength;
  const ScannedRecord& first = reading.first;
  layout.names.resize(first.width);
  if (has_header) {
    layout.header = layout.make_record(first.begin, first.begin + first.text.size(), first.line);
    CellSplitter splitter(layout.dialect);
    std::ranges::transform(splitter.cells(first.text), layout.names.begin(), text::trim);
  }
  if (first.width == 1 && !options.header && !options.separator && !options.format) {
    refuse_unsplit_columns(layout);
  }
  if (reading.preamble.has_title) {
    context.note(
        fmt::format("{}:{}: the table starts here, under a title", layout.source, first.line));
  }
  drop_footer(layout, context);
}

}  // namespace tway::suite
