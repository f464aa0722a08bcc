#include "run/resume.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <utility>

#include "run/results/outcome_column.hpp"
#include "run/results/saved_runs.hpp"
#include "tway/errors.hpp"
#include "tway/text.hpp"

namespace tway::locating {
namespace {

using namespace running;

[[noreturn]] void refuse_other_suite(const std::string& where, const std::string& difference) {
  throw InputError(
      fmt::format("{}: {}, so it was saved for another suite; delete it, or name a new file", where,
                  difference));
}

void read_saved_values(std::vector<RowRun>& runs, const Table& saved, const Parameter& parameter) {
  const auto column = saved.find_column(parameter.name);
  if (!column) refuse_other_suite(saved.source(), "no column " + text::quote(parameter.name));
  std::map<std::string, Value> codes;
  for (std::size_t code = 0; code < parameter.values.size(); ++code) {
    codes.emplace(parameter.values[code], code);
  }
  codes.emplace("*", kUnset);
  const std::vector<std::string> cells = saved.column(*column);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const auto code = codes.find(cells[row]);
    if (code == codes.end()) {
      refuse_other_suite(
          fmt::format("{}:{}", saved.source(), saved.line(row)),
          fmt::format("{} has no value {}", text::quote(parameter.name), text::quote(cells[row])));
    }
    runs[row].row.push_back(code->second);
  }
}

std::vector<RowRun> saved_row_runs(const Table& saved, const std::vector<Parameter>& parameters) {
  std::vector<RowRun> runs(saved.size(), {.is_follow_up = true, .is_resumed = true});
  for (const Parameter& parameter : parameters) read_saved_values(runs, saved, parameter);
  if (saved.width() != parameters.size() + 1 + saved_detail_columns(saved).size()) {
    refuse_other_suite(saved.source(), "it has further parameters");
  }
  const auto cells_of = [&](std::string_view name) {
    const auto column = saved.find_column(name);
    return column ? saved.column(*column) : std::vector<std::string>(saved.size());
  };
  const auto names = cells_of(kSavedTest);
  const auto seconds = cells_of(kSavedSeconds);
  const auto lines = cells_of(kSavedLine);
  const auto words = cells_of(kSavedOutcome);
  const OutcomeColumn outcomes = read_outcome_column(saved, {}, true, {});
  for (std::size_t row = 0; row < runs.size(); ++row) {
    runs[row].name = names[row];
    TestRun& run = runs[row].run;
    run = {.outcome = outcomes.outcomes[row],
           .reason = words[row],
           .timed_out = words[row] == "timed out",
           .output = lines[row]};
    std::from_chars(seconds[row].data(), seconds[row].data() + seconds[row].size(), run.seconds);
    // The apostrophe that keeps a spreadsheet from taking it for a formula.
    if (run.output.starts_with('\'') && run.output.find_first_of("=+-@") == 1)
      run.output.erase(0, 1);
  }
  return runs;
}

}  // namespace

std::vector<RowRun> resume_runs(std::vector<RowRun>& chosen, const Table& saved,
                                const std::vector<Parameter>& parameters) {
  const bool has_names = saved.find_column(kSavedTest).has_value();
  std::multimap<std::pair<std::string, std::vector<Value>>, RowRun*> waiting;
  for (RowRun& row : chosen) waiting.emplace(std::pair(has_names ? row.name : "", row.row), &row);
  std::vector<RowRun> others;
  for (RowRun& earlier : saved_row_runs(saved, parameters)) {
    const auto [first, last] = waiting.equal_range({earlier.name, earlier.row});
    if (first == last) {
      others.push_back(std::move(earlier));
      continue;
    }
    first->second->run = std::move(earlier.run);
    first->second->is_resumed = true;
    waiting.erase(first);
  }
  return others;
}

}  // namespace tway::locating
