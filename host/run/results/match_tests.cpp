// Which tests of a JUnit report are the runs of which row of a suite.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "tway/errors.hpp"
#include "tway/junit.hpp"
#include "tway/text.hpp"

namespace tway {
namespace {

using RunsOfRows = std::vector<std::vector<std::size_t>>;

/// One spelling for `tests/a.py::B::c[x]`, `tests.a.B#c[x]` and the like. Brackets hold a test's
/// arguments, which stay as they are.
std::string dotted(std::string_view name) {
  name = text::trim(name);
  if (name.ends_with("()")) name.remove_suffix(2);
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

/// Finds the runs that a cell may mean.
class TestNames {
 public:
  explicit TestNames(std::span<const TestCase> tests) {
    constexpr int kMostClassParts = 16;
    for (std::size_t at = 0; at < tests.size(); ++at) {
      if (tests[at].name.empty()) continue;
      exact_[tests[at].name].push_back(at);
      std::string key = dotted(tests[at].name);
      loose_[key].push_back(at);
      if (tests[at].classname.empty()) continue;
      const std::string path = dotted(tests[at].classname);
      std::vector<std::string_view> parts = text::split(path, '.');
      for (int taken = 0; taken < kMostClassParts && !parts.empty(); ++taken, parts.pop_back()) {
        key = fmt::format("{}.{}", parts.back(), key);
        loose_[key].push_back(at);
      }
    }
  }

  [[nodiscard]] std::span<const std::size_t> find(std::string_view cell) const {
    if (const auto found = exact_.find(std::string(text::trim(cell))); found != exact_.end()) {
      return found->second;
    }
    const auto found = loose_.find(dotted(cell));
    return found == loose_.end() ? std::span<const std::size_t>() : found->second;
  }

  /// Each test counts once, so that a parameter with a value that is also a test's name loses.
  [[nodiscard]] std::optional<Column> best_column(const Table& table) const {
    std::optional<Column> best;
    std::size_t most = 0;
    for (Column column = 0; column < table.width(); ++column) {
      std::vector<std::size_t> named;
      for (const std::string& cell : table.column(column)) {
        if (const auto runs = find(cell); !runs.empty()) named.push_back(runs.front());
      }
      std::ranges::sort(named);
      const std::size_t count = named.size() - std::ranges::unique(named).size();
      if (count > most) best = column;
      most = std::max(most, count);
    }
    return best;
  }

 private:
  std::unordered_map<std::string, std::vector<std::size_t>> exact_;
  std::unordered_map<std::string, std::vector<std::size_t>> loose_;
};

RunsOfRows match_by_name(const Table& table, Column column, std::span<const TestCase> tests,
                         const TestNames& names) {
  const std::vector<std::string> cells = table.column(column);
  RunsOfRows runs(table.size());
  std::vector<std::optional<std::size_t>> row_of(tests.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    for (const std::size_t run : names.find(cells[row])) {
      const TestCase& first = tests[runs[row].empty() ? run : runs[row].front()];
      if (full_name(tests[run]) != full_name(first)) {
        throw InputError(fmt::format("{}:{}: {} may be the test {} or {}; put its class before it",
                                     table.source(), table.line(row), text::quote(cells[row]),
                                     text::quote(full_name(first)),
                                     text::quote(full_name(tests[run]))));
      }
      if (row_of[run]) {
        throw InputError(fmt::format(
            "{}: lines {} and {} both name the test {}, so its outcome could be either's; give "
            "each row a name of its own",
            table.source(), table.line(*row_of[run]), table.line(row), text::quote(cells[row])));
      }
      row_of[run] = row;
      runs[row].push_back(run);
    }
  }
  return runs;
}

RunsOfRows match_by_properties(const Table& table, std::span<const TestCase> tests) {
  using Cells = std::map<Column, std::string>;
  std::map<Cells, std::vector<std::size_t>> runs_with;
  Cells widest;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    Cells cells;
    for (const auto& [name, value] : tests[at].properties) {
      if (const auto column = table.find_column(name)) cells[*column] = text::trim(value);
    }
    if (cells.size() > widest.size()) widest = cells;
    runs_with[cells].push_back(at);
  }
  RunsOfRows runs(table.size());
  for (std::size_t row = 0; row < table.size() && !widest.empty(); ++row) {
    const std::vector<std::string> cells = table.row(row);
    for (auto& [column, cell] : widest) cell = text::trim(cells[column]);
    const auto found = runs_with.find(widest);
    if (found == runs_with.end()) continue;
    // Rows that differ in other columns must not share an outcome.
    if (!found->second.empty() || widest.size() == table.width()) {
      runs[row] = std::exchange(found->second, {});
      continue;
    }
    throw InputError(fmt::format(
        "{}:{}: the tests' properties do not tell this row from an earlier one; add a column with "
        "the tests' names",
        table.source(), table.line(row)));
  }
  return runs;
}

void note_left_over(const Table& table, std::span<const TestCase> tests, const RunsOfRows& runs,
                    const Context& context) {
  std::vector<bool> is_matched(tests.size());
  for (const auto& of_row : runs) {
    for (const std::size_t run : of_row) is_matched[run] = true;
  }
  std::vector<std::string> failed;
  std::vector<std::string> others;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    if (is_matched[at]) continue;
    (tests[at].outcome == Outcome::kFail ? failed : others).push_back(tests[at].name);
  }
  if (!failed.empty()) {
    context.note(fmt::format("warning: {} has no row for {}: {}", table.source(),
                             text::count_of(failed.size(), "failed test"),
                             text::quote_list(failed, 3)));
  }
  if (!others.empty()) {
    context.note(fmt::format("{} has no row for {}: {}", table.source(),
                             text::count_of(others.size(), "test"), text::quote_list(others, 3)));
  }
  const auto has_none = [](const auto& of_row) { return of_row.empty(); };
  if (const auto first = std::ranges::find_if(runs, has_none); first != runs.end()) {
    context.note(fmt::format("{}: no test in the report for {}, from line {}", table.source(),
                             text::count_of(std::ranges::count_if(runs, has_none), "row"),
                             table.line(first - runs.begin())));
  }
}

}  // namespace

std::optional<Column> find_name_column(const Table& table, std::span<const TestCase> tests) {
  return TestNames(tests).best_column(table);
}

RunsOfRows match_tests(const Table& table, std::span<const TestCase> tests,
                       const Context& context) {
  if (tests.empty()) throw InputError("the report lists no test");
  const TestNames names(tests);
  const std::optional<Column> column = names.best_column(table);
  RunsOfRows runs =
      column ? match_by_name(table, *column, tests, names) : match_by_properties(table, tests);
  if (std::ranges::all_of(runs, [](const auto& of_row) { return of_row.empty(); })) {
    throw InputError(fmt::format("{}: no column names a test of {}; add one with names such as {}",
                                 table.source(), tests.front().source,
                                 text::quote(tests.front().name)));
  }
  note_left_over(table, tests, runs, context);
  return runs;
}

std::vector<std::optional<double>> test_durations(const Table& table,
                                                  std::span<const TestCase> tests,
                                                  const Context& context) {
  std::vector<std::optional<double>> means;
  for (const auto& runs : match_tests(table, tests, context)) {
    double sum = 0;
    double count = 0;
    for (const std::size_t run : runs) {
      if (!tests[run].seconds || tests[run].outcome == Outcome::kNoVerdict) continue;
      sum += *tests[run].seconds;
      ++count;
    }
    means.push_back(count > 0 ? std::optional(sum / count) : std::nullopt);
  }
  return means;
}

}  // namespace tway
