// Which tests of a JUnit report are the runs of which row of a suite.
#include "run/results/match_tests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway::running {
namespace {

/// Positions among the tests.
using Positions = std::vector<std::size_t>;

/// One spelling for `tests/a.py::B::c[x]`, `tests.a.B#c[x]` and the like. Brackets hold a test's
/// arguments, which stay as they are.
std::string dotted(std::string_view name) {
  name = text::trim(name);
  if (name.starts_with("./")) name.remove_prefix(2);
  for (const std::string_view end : {"()", ".py"}) {
    if (name.ends_with(end)) name.remove_suffix(end.size());
  }
  std::string path;
  while (!name.empty() && name.front() != '[') {
    std::size_t joint = 0;
    for (const std::string_view each : {".py::", "::", "#", "/", "\\"}) {
      if (joint == 0 && name.starts_with(each)) joint = each.size();
    }
    path += joint > 0 ? '.' : name.front();
    name.remove_prefix(std::max<std::size_t>(joint, 1));
  }
  return path.append(name);
}

std::string full_name(const TestCase& test) {
  return test.classname.empty() ? test.name : test.classname + '.' + test.name;
}

/// Finds the tests that a cell names, one by one or as a group: by their file, class or suite, or
/// without their arguments.
class TestNames {
 public:
  explicit TestNames(std::span<const TestCase> tests) {
    for (std::size_t at = 0; at < tests.size(); ++at) {
      const TestCase& test = tests[at];
      const std::string path = dotted(test.classname);
      const std::string name = dotted(test.name);
      if (!name.empty()) exact_[test.name].push_back(at);
      add(loose_, path, name, at);
      add(groups_, path, name.substr(0, name.find('[')), at);
      // pytest gives the file only as the start of the class.
      for (const std::string& group :
           {path, path.substr(0, path.rfind('.')), dotted(test.file), dotted(test.suite)}) {
        add(groups_, group, "", at);
      }
    }
  }

  [[nodiscard]] std::span<const std::size_t> tests_named(std::string_view cell) const {
    const auto exact = find(exact_, std::string(text::trim(cell)));
    return exact.empty() ? find(loose_, dotted(cell)) : exact;
  }

  [[nodiscard]] std::span<const std::size_t> tests_meant(std::string_view cell) const {
    const auto named = tests_named(cell);
    return named.empty() ? find(groups_, dotted(cell)) : named;
  }

 private:
  using Index = std::unordered_map<std::string, Positions>;

  static std::span<const std::size_t> find(const Index& index, const std::string& key) {
    const auto found = index.find(key);
    return found == index.end() ? std::span<const std::size_t>() : found->second;
  }

  /// Lists the test under `key` alone, and after each ending of `path`.
  static void add(Index& index, std::string_view path, std::string key, std::size_t test) {
    constexpr int kMostParts = 16;
    std::vector<std::string_view> parts = text::split(path, '.');
    for (int taken = 0; taken <= kMostParts; ++taken, parts.pop_back()) {
      Positions& listed = index[key];
      if (!key.empty() && (listed.empty() || listed.back() != test)) listed.push_back(test);
      if (parts.empty()) return;
      key = key.empty() ? std::string(parts.back()) : fmt::format("{}.{}", parts.back(), key);
    }
  }

  Index exact_, loose_, groups_;
};

/// The column in which the most different cells fit, if any does.
template <class Fits>
std::optional<Column> best_column(const Table& table, const Fits& fits) {
  std::optional<Column> best;
  std::size_t most = 0;
  for (Column column = 0; column < table.width(); ++column) {
    const std::vector<std::string> cells = table.column(column);
    const std::size_t count = std::ranges::count_if(std::set(cells.begin(), cells.end()), fits);
    if (count > most) best = column;
    most = std::max(most, count);
  }
  return best;
}

/// For each row, the tests whose properties are its cells. Nothing if no property is a column.
std::vector<Positions> match_properties(const Table& table, std::span<const TestCase> tests) {
  using Cells = std::map<Column, std::string>;
  std::map<Cells, Positions> tests_with;
  Cells widest;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    Cells cells;
    for (const auto& [name, value] : tests[at].properties) {
      if (const auto column = table.find_column(name)) cells[*column] = text::trim(value);
    }
    if (cells.size() > widest.size()) widest = cells;
    tests_with[cells].push_back(at);
  }
  std::vector<Positions> matches(widest.empty() ? 0 : table.size());
  for (std::size_t row = 0; row < matches.size(); ++row) {
    const std::vector<std::string> cells = table.row(row);
    for (auto& [column, cell] : widest) cell = text::trim(cells[column]);
    matches[row] = tests_with[widest];
  }
  return matches;
}

std::optional<Column> column_of_tests(const Table& table, std::span<const TestCase> tests,
                                      const TestNames& names) {
  const auto column =
      best_column(table, [&](const auto& cell) { return !names.tests_named(cell).empty(); });
  if (column || !match_properties(table, tests).empty()) return column;
  return best_column(table, [&](const auto& cell) { return !names.tests_meant(cell).empty(); });
}

/// Where one name runs in several settings, a second column holds the host, the suite, the class or
/// the report's name. Playwright, for one, gives the browser only as the host.
void match_settings(std::vector<Positions>& matches, const Table& table, Column name_column,
                    std::span<const TestCase> tests) {
  for (const auto part :
       {&TestCase::host, &TestCase::suite, &TestCase::classname, &TestCase::source}) {
    std::vector<std::string> labels;
    for (const TestCase& test : tests) {
      const std::filesystem::path label = test.*part;
      labels.push_back(text::name_key((part == &TestCase::source ? label.stem() : label).string()));
    }
    bool is_in_doubt = false;
    std::set<std::size_t> matched;
    for (const Positions& of_row : matches) {
      for (const std::size_t at : of_row) {
        is_in_doubt |= !matched.insert(at).second || labels[at] != labels[of_row.front()];
      }
    }
    if (!is_in_doubt) continue;
    const std::set known(labels.begin(), labels.end());
    const auto column = best_column(table, [&](const std::string& cell) {
      return !cell.empty() && known.contains(text::name_key(cell));
    });
    if (!column || column == name_column) continue;
    const std::vector<std::string> cells = table.column(*column);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const std::string wanted = text::name_key(cells[row]);
      std::erase_if(matches[row], [&](std::size_t at) { return labels[at] != wanted; });
    }
  }
}

std::vector<Positions> match_rows(const Table& table, std::span<const TestCase> tests) {
  const TestNames names(tests);
  const std::optional<Column> column = column_of_tests(table, tests, names);
  if (!column) return match_properties(table, tests);
  const std::vector<std::string> cells = table.column(*column);
  std::vector<Positions> matches;
  for (const std::string& cell : cells) {
    const auto meant = names.tests_meant(cell);
    matches.emplace_back(meant.begin(), meant.end());
  }
  match_settings(matches, table, *column, tests);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (names.tests_named(cells[row]).empty()) continue;
    for (const std::size_t at : matches[row]) {
      const std::string first = full_name(tests[matches[row].front()]);
      if (full_name(tests[at]) == first) continue;
      throw InputError(fmt::format("{}:{}: {} may be the test {} or {}; put its class before it",
                                   table.source(), table.line(row), text::quote(cells[row]),
                                   text::quote(first), text::quote(full_name(tests[at]))));
    }
  }
  return matches;
}

/// The n-th run of a row is made of the n-th run of each of its tests, or else of the last.
ReportedRow merge_tests(const Positions& positions, std::span<const TestCase> tests) {
  std::map<std::string, Positions> runs_of_test;
  std::size_t count = 0;
  for (const std::size_t at : positions) {
    Positions& runs = runs_of_test[full_name(tests[at])];
    runs.push_back(at);
    count = std::max(count, runs.size());
  }
  ReportedRow row;
  double sum = 0;
  double timed = 0;
  for (std::size_t nth = 0; nth < count; ++nth) {
    const TestCase* decisive = nullptr;
    std::optional<double> seconds;
    for (const auto& [name, runs] : runs_of_test) {
      const TestCase& test = tests[runs[std::min(nth, runs.size() - 1)]];
      if (!decisive || decisive->outcome == Outcome::kNoVerdict || test.outcome == Outcome::kFail) {
        decisive = &test;
      }
      if (!test.seconds || test.outcome == Outcome::kNoVerdict) continue;
      seconds = seconds.value_or(0) + *test.seconds;
    }
    row.runs.emplace_back(*decisive).seconds = seconds;
    sum += seconds.value_or(0);
    if (seconds) row.seconds = sum / ++timed;
  }
  return row;
}

}  // namespace

std::vector<ReportedRow> match_tests(const Table& table, std::span<const TestCase> tests,
                                     const Context& context) {
  if (tests.empty()) throw InputError("the report lists no test");
  const std::vector<Positions> matches = match_rows(table, tests);
  std::vector<ReportedRow> rows(table.size());
  std::map<std::size_t, std::size_t> row_of_test;
  for (std::size_t row = 0; row < matches.size(); ++row) {
    std::size_t first = row;
    for (const std::size_t at : matches[row]) {
      first = std::min(first, row_of_test.emplace(at, row).first->second);
    }
    if (first == row) {
      rows[row] = merge_tests(matches[row], tests);
    } else if (table.row(first) == table.row(row)) {
      // A row that repeats costs the same, and takes one of the runs if there is one to spare.
      rows[row].seconds = rows[first].seconds;
      if (rows[first].runs.size() < 2) continue;
      rows[row].runs = {rows[first].runs.back()};
      rows[first].runs.pop_back();
    } else {
      throw InputError(fmt::format(
          "{}: lines {} and {} both fit the test {}, so its outcome could be either's; give each "
          "row the name of a test of its own",
          table.source(), table.line(first), table.line(row),
          text::quote(tests[matches[row].front()].name)));
    }
  }
  if (row_of_test.empty()) {
    throw InputError(fmt::format("{}: no column names a test of {}; add one with names such as {}",
                                 table.source(), tests.front().source,
                                 text::quote(tests.front().name)));
  }
  std::vector<std::string> failed;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    if (tests[at].outcome != Outcome::kFail || row_of_test.contains(at)) continue;
    failed.push_back(tests[at].name);
  }
  if (!failed.empty()) {
    context.note(fmt::format("{} has no row for {}: {}", table.source(),
                             text::count_of(failed.size(), "failed test"),
                             text::quote_list(failed, 3)));
  }
  return rows;
}

}  // namespace tway::running

namespace tway {

std::optional<Column> find_name_column(const Table& table, std::span<const TestCase> tests) {
  const running::TestNames names(tests);
  const std::optional<Column> column = running::column_of_tests(table, tests, names);
  std::set<std::string> seen;
  for (const std::string& cell : column ? table.column(*column) : std::vector<std::string>()) {
    if (!names.tests_meant(cell).empty() && !seen.insert(cell).second) return std::nullopt;
  }
  return column;
}

std::vector<std::optional<double>> test_durations(const Table& table,
                                                  std::span<const TestCase> tests,
                                                  const Context& context) {
  std::vector<std::optional<double>> seconds;
  for (const auto& row : running::match_tests(table, tests, context))
    seconds.push_back(row.seconds);
  return seconds;
}

}  // namespace tway
