#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "suite/columns.hpp"
#include "suite/layout/dictionary.hpp"
#include "suite/layout/records.hpp"
#include "suite/merge_values.hpp"
#include "suite/outcomes.hpp"
#include "suite/side_files/row_keys.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/side_files.hpp"

namespace tway {
namespace {

/// A list of nothing but costs or remarks is matched by those.
suite::KeyColumns choose_key_columns(const Table& lines, const Table& table,
                                     std::span<const Column> parameters,
                                     const ColumnChoice& choice) {
  suite::KeyColumns keys = suite::steady_columns(lines, table, parameters, choice.set_aside);
  if (keys.in_lines.empty()) keys = suite::steady_columns(lines, table, suite::all_columns(table));
  if (keys.in_lines.empty() && lines.width() > 0) {
    throw InputError(fmt::format(
        "{}: its first line must name some columns of {}, such as an ID, but has {}{}",
        lines.source(), table.source(), suite::quote_columns(lines, suite::all_columns(lines)),
        text::did_you_mean(lines.names().front(), table.names())));
  }
  return keys;
}

/// For each line of a log, whether its outcome is such as "skipped", or is empty where others are
/// not.
std::vector<bool> lines_not_run(const Table& lines, std::span<const Column> keys) {
  const std::vector<Column> of_verdicts = suite::outcome_columns(lines);
  std::optional<Column> outcome;
  const auto is_filled = [](const std::string& cell) {
    return !cell.empty() && suite::parse_verdict(cell);
  };
  for (Column column = 0; column < lines.width(); ++column) {
    if (std::ranges::count(keys, column) > 0) continue;
    if (suite::names_an_outcome(lines.names()[column])
            ? std::ranges::any_of(lines.column(column), is_filled)
            : !outcome && std::ranges::binary_search(of_verdicts, column)) {
      outcome = column;
    }
  }
  std::vector<bool> not_run(lines.size());
  suite::RowReader read(lines);
  for (std::size_t line = 0; outcome && line < lines.size(); ++line) {
    not_run[line] = suite::parse_verdict(read(line)[*outcome]) == Outcome::kNoVerdict;
  }
  return not_run;
}

}  // namespace

std::vector<RowIndex> parse_order(std::string_view text, std::string_view source,
                                  std::size_t rows) {
  std::vector<RowIndex> order;
  std::vector<bool> listed(rows);
  for (suite::RecordScanner scanner(text, {' ', false}); !scanner.at_end();) {
    const suite::ScannedRecord record = scanner.next();
    const std::string_view word = text::trim(record.text);
    if (word.empty()) continue;
    const auto number = text::parse_whole(word);
    if (!number || *number < 1 || *number > rows) {
      throw InputError(fmt::format("{}:{}: {} is not a row number from 1 to {}", source,
                                   record.line, text::quote(word), rows));
    }
    if (listed[*number - 1]) {
      throw InputError(fmt::format("{}:{}: row {} is listed twice", source, record.line, *number));
    }
    listed[*number - 1] = true;
    order.push_back(static_cast<RowIndex>(*number - 1));
  }
  if (order.empty()) throw InputError(fmt::format("{}: the file lists no row", source));
  return order;
}

std::vector<RowIndex> read_order(const std::string& path, std::size_t rows) {
  constexpr std::uint64_t kBytesPerLine = 12;
  return parse_order(files::read_text(path, "", kBytesPerLine * kMaxRows), files::source_name(path),
                     rows);
}

struct RowMatcher::Match {
  /// The rows that some lines match, in rising order, and how many of them are known to be taken.
  struct Group {
    std::vector<RowIndex> rows{};
    std::size_t used = 0;
  };
  suite::KeyColumns columns{};
  std::vector<Group> groups{};
  std::vector<std::size_t> group_of_line{};

  [[nodiscard]] bool has_rows(std::size_t line) const {
    return !groups.empty() && !groups[group_of_line[line]].rows.empty();
  }
};

RowMatcher::RowMatcher(Table table, std::span<const Column> parameters, const Suite& suite,
                       ColumnChoice choice, Context context)
    : table_(std::move(table)),
      parameters_(parameters.begin(), parameters.end()),
      suite_(suite),
      choice_(std::move(choice)),
      context_(std::move(context)),
      taken_(table_.size()) {
  check_suite(suite);
  for (const Column column : parameters) table_.layout().check_column(column);
  if (suite.rows.size() != table_.size() || suite.parameters.size() != parameters.size()) {
    throw InputError(fmt::format("{}: the suite was not made from these columns", table_.source()));
  }
}

RowMatcher::Match RowMatcher::match(const Table& lines) const {
  if (table_.width() == 0) {
    throw InputError(fmt::format("{}: there are no columns", table_.source()));
  }
  Match found{choose_key_columns(lines, table_, parameters_, choice_)};
  found.group_of_line.resize(lines.size());
  suite::RowReader read_lines(lines), read_rows(table_);
  // Only a line that matches nothing exactly is tried again, in other spellings.
  for (const bool loosely : {false, true}) {
    suite::Dictionary keys;
    const std::size_t first_group = found.groups.size();
    for (std::size_t line = 0; line < lines.size(); ++line) {
      if (found.has_rows(line)) continue;
      found.group_of_line[line] =
          first_group + keys.add(suite::row_key(read_lines(line), found.columns.in_lines, loosely));
    }
    found.groups.resize(first_group + keys.size());
    for (RowIndex row = 0; row < table_.size() && keys.size() > 0; ++row) {
      suite::report_reading(context_, row + 1, row, table_.size());
      if (const auto key =
              keys.find(suite::row_key(read_rows(row), found.columns.in_suite, loosely))) {
        found.groups[first_group + *key].rows.push_back(row);
      }
    }
  }
  return found;
}

std::optional<RowIndex> RowMatcher::take(Match& found, const Table& lines, std::size_t line) {
  auto& [rows, used] = found.groups[found.group_of_line[line]];
  for (std::size_t at = 1; used == 0 && at < rows.size(); ++at) {
    if (std::ranges::equal(suite_.rows[rows[at]], suite_.rows[rows[0]])) continue;
    lines.layout().fail(
        lines.line(line),
        fmt::format("this matches different tests, on lines {} and {} of {}; add a column that "
                    "tells them apart",
                    table_.line(rows[0]), table_.line(rows[at]), table_.source()));
  }
  while (used < rows.size() && taken_[rows[used]]) ++used;
  if (used == rows.size()) return std::nullopt;
  taken_[rows[used]] = true;
  return rows[used++];
}

Suite RowMatcher::whole_rows(const Table& lines, std::span<const std::size_t> strangers,
                             std::span<const Column> columns) const {
  Suite whole{.parameters = suite_.parameters, .source = lines.source()};
  const Suite spelled = make_suite(lines, columns, choice_);
  whole.rows.cells.resize(strangers.size() * columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::vector<Value> codes =
        suite::merge_values(whole.parameters[at], spelled.parameters[at].values);
    for (std::size_t row = 0; row < strangers.size(); ++row) {
      const Value cell = spelled.rows[strangers[row]][at];
      whole.rows.cells[row * columns.size() + at] = cell == kUnset ? kUnset : codes[cell];
    }
    whole.rows.value_counts.push_back(whole.parameters[at].values.size());
  }
  for (const std::size_t line : strangers) whole.lines.push_back(lines.line(line));
  return whole;
}

void RowMatcher::skip(const Table& lines, std::span<const std::size_t> strangers,
                      const Match& found, std::string_view advice) const {
  const std::string cells = suite::describe_key(lines, strangers[0], found.columns.in_lines);
  if (!skip_unknown) {
    lines.layout().fail(lines.line(strangers[0]),
                        fmt::format("no row of {} has {}; {}{} passes over deleted tests",
                                    table_.source(), cells, advice, base::option("skip_unknown")));
  }
  context_.note(fmt::format("{}:{}: skipped {} that the suite lacks, from {} on", lines.source(),
                            lines.line(strangers[0]), text::count_of(strangers.size(), "test"),
                            cells));
}

DoneRows RowMatcher::take_done(const Table& lines) {
  Match found = match(lines);
  DoneRows done;
  std::vector<std::size_t> strangers;
  const std::vector<bool> not_run = lines_not_run(lines, found.columns.in_lines);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (not_run[line]) continue;
    if (!found.has_rows(line)) {
      strangers.push_back(line);
    } else if (const auto row = take(found, lines, line)) {
      done.rows.push_back(*row);
    }
  }
  if (strangers.empty()) return done;
  std::vector<Column> columns;
  for (const Column parameter : parameters_) {
    const auto at = std::ranges::find(found.columns.in_suite, parameter);
    if (at == found.columns.in_suite.end()) {
      skip(lines, strangers, found, "a test from elsewhere needs a cell for each parameter, and ");
      return done;
    }
    columns.push_back(found.columns.in_lines[at - found.columns.in_suite.begin()]);
  }
  done.elsewhere = whole_rows(lines, strangers, columns);
  context_.note(fmt::format("{}:{}: {} not in the suite, from this one on, counted as covered",
                            lines.source(), lines.line(strangers[0]),
                            text::count_of(strangers.size(), "row")));
  return done;
}

std::vector<RowIndex> RowMatcher::take_first(const Table& lines) {
  Match found = match(lines);
  std::vector<RowIndex> first;
  std::vector<std::size_t> strangers;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (!found.has_rows(line)) {
      strangers.push_back(line);
    } else if (const auto row = take(found, lines, line)) {
      first.push_back(*row);
    } else {
      lines.layout().fail(lines.line(line),
                          fmt::format("the row with {} is done, or is listed above",
                                      suite::describe_key(lines, line, found.columns.in_lines)));
    }
  }
  if (!strangers.empty()) skip(lines, strangers, found, "");
  return first;
}

}  // namespace tway
