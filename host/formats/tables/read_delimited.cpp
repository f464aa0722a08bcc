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
  std::size_t repeated_headers = 0;
  std::vector<std::size_t> short_lines{};
  /// The record that ended the reading.
  std::optional<ScannedRecord> misfit{};
};

/// The line under the header of a Markdown table.
bool is_rule(std::string_view line) {
  return line.find("---") != line.npos && line.find_first_not_of("-|: ") == line.npos;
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
    if (count % kRowsBetweenTouches == 0) keep_in_touch(context, record.begin, layout.text.size());
    const bool is_whole = record.width == first.width;
    if (record.fault == QuoteFault::kNone && !(options.empty_rows && is_whole) &&
        splitter.is_blank(record.text)) {
      continue;
    }
    if (count == 1 && dialect.separator == '|' && is_rule(record.text)) continue;
    const bool is_short =
        options.short_rows && record.width < first.width && !record.text.starts_with("# ");
    if (is_short) reading.short_lines.push_back(record.line);
    if (record.fault != QuoteFault::kNone || !(is_whole || is_short)) {
      reading.misfit = record;
    } else if (headers_may_repeat && record.text == first.text) {
      ++reading.repeated_headers;
    } else {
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

/// A spreadsheet's line of sums is as wide as a test, so only its label gives it away.
void warn_of_total(const Layout& layout, const Context& context) {
  if (layout.rows.empty()) return;
  CellSplitter splitter(layout.dialect);
  const auto cells = splitter.cells(layout.view(layout.rows.back()));
  const auto label =
      std::ranges::find_if(cells, [](auto cell) { return !text::trim(cell).empty(); });
  if (label == cells.end()) return;
  std::string word = text::name_key(*label);
  if (word.ends_with(':')) word.pop_back();
  constexpr std::string_view kLabels[] = {"total", "totals", "grand total",
                                          "sum",   "summe",  "gesamt"};
  if (std::ranges::count(kLabels, word) == 0) return;
  context.note(
      fmt::format("warning: {}:{}: the line {} is taken as a test; if it is none, remove it",
                  layout.source, layout.rows.back().line, text::quote(*label)));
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
  if (!reading.short_lines.empty()) {
    context.note(fmt::format(
        "{}:{}: the missing cells at the end of {}, from this one on, are unset", layout.source,
        reading.short_lines.front(), text::count_of(reading.short_lines.size(), "row")));
  }
  for (const std::string& note : reading.preamble.notes) context.note(note);
  warn_of_total(layout, context);
  if (reading.repeated_headers > 0) {
    context.note(fmt::format("{}: the header comes again on {}, not counted as tests",
                             layout.source, text::count_of(reading.repeated_headers, "line")));
  }
}

}  // namespace tway::suite
