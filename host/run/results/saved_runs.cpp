#include "run/results/saved_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/append_file.hpp"
#include "base/files.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/tables/write_table.hpp"
#include "locate/evidence/checks.hpp"
#include "suite/outcomes.hpp"
#include "tway/errors.hpp"
#include "tway/test_command.hpp"

namespace tway {
namespace {

constexpr std::string_view kAnyVersion = "result (tway v";

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    suite::append_cell(line, cell);
    line += ',';
  }
  line.back() = '\n';
  return line;
}

[[noreturn]] void refuse_other_file(const std::string& path) {
  throw InputError(fmt::format("{} exists and is not as {} writes it; name a new file", path,
                               base::option("save")));
}

Table parse_saved(std::string bytes, const std::string& path) {
  if (bytes.find(kAnyVersion) == std::string::npos) refuse_other_file(path);
  Table table = parse_table(std::move(bytes), path,
                            {.format = TableFormat::kCsv, .separator = ',', .header = true});
  if (!running::saved_outcome_column(table)) refuse_other_file(path);
  return table;
}

/// Where the last record ends that has its line end.
std::size_t end_of_ended_records(std::string_view bytes) {
  std::size_t end = 0;
  bool in_quotes = false;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at] == '"') in_quotes = !in_quotes;
    if (bytes[at] == '\n' && !in_quotes) end = at + 1;
  }
  return end;
}

struct Contents {
  /// Nothing if the file has no whole line.
  std::optional<Table> table{};
  /// What follows is torn.
  std::size_t whole_bytes = 0;
};

/// A last line without its end still counts if its outcome is there, as after an edit by hand.
Contents parse_contents(const std::string& bytes, const std::string& path) {
  const std::size_t ended = end_of_ended_records(bytes);
  if (ended == 0) return {};
  Table before = parse_saved(bytes.substr(0, ended), path);
  if (ended == bytes.size()) return {std::move(before), ended};
  try {
    Table all = parse_saved(bytes, path);
    const std::string word =
        all.size() > before.size()
            ? all.row(all.size() - 1)[running::saved_outcome_column(all).value_or(0)]
            : "";
    if (!word.empty() && suite::parse_verdict(word)) return {std::move(all), bytes.size()};
  } catch (const InputError&) {
    // A crash tears one record, and a stray quote must not cost all those after it.
    if (std::count(bytes.begin() + ended, bytes.end(), '\n') > 0 && bytes.ends_with("\n") &&
        bytes.find(",pass\n", ended) != bytes.find(",fail\n", ended)) {
      throw;
    }
  }
  return {std::move(before), ended};
}

void refuse_stream(const std::string& path) {
  if (!path.empty() && !files::is_stream(path)) return;
  throw InputError(fmt::format("{} needs a regular file, to go on from", base::option("save")));
}

}  // namespace

std::optional<Column> running::saved_outcome_column(const Table& table) {
  for (Column column = 0; column < table.width(); ++column) {
    const std::string& name = table.names()[column];
    if (name == kSavedOutcome) return column;
    if (!name.starts_with(kAnyVersion)) continue;
    throw InputError(
        fmt::format("{}: the column {} was saved by another version of tway, and this "
                    "one reads {}; use that version",
                    table.source(), text::quote(name), text::quote(kSavedOutcome)));
  }
  return std::nullopt;
}

std::vector<Column> running::saved_detail_columns(const Table& table) {
  std::vector<Column> columns;
  for (const std::string_view name : {kSavedTest, kSavedSeconds, kSavedLine}) {
    if (const auto column = table.find_column(name)) columns.push_back(*column);
  }
  return columns;
}

std::vector<std::string> running::saved_messages(const Table& table) {
  const auto column = table.find_column(kSavedLine);
  return column ? table.column(*column) : std::vector<std::string>(table.size());
}

std::optional<Table> read_saved_runs(const std::string& path, const Context& context) {
  refuse_stream(path);
  std::error_code absent;
  if (std::filesystem::file_size(path, absent) == 0 || absent) return std::nullopt;
  const std::string bytes = files::read_bytes(path);
  Contents contents = parse_contents(bytes, path);
  if (contents.table && contents.whole_bytes < bytes.size()) {
    context.note(fmt::format("{}:{}: this last line was cut short, and is left out", path,
                             text::line_at(bytes, contents.whole_bytes)));
  }
  return std::move(contents.table);
}

struct SavedRuns::State {
  State(const std::string& path, std::vector<Parameter> all)
      : file(path, fmt::format("another search is saving to {}; name another file", path)),
        parameters(std::move(all)) {}

  files::AppendFile file;
  std::vector<Parameter> parameters;
  /// Where each cell stands in a line of `width`.
  std::vector<Column> positions;
  Column outcome = 0;
  std::optional<Column> test, seconds, line;
  std::size_t width = 0;
};

SavedRuns::SavedRuns(const std::string& path, std::vector<Parameter> parameters, Keep keep) {
  using namespace running;
  refuse_stream(path);
  if (parameters.empty()) throw InputError("there is no parameter to save");
  state_ = std::make_unique<State>(path, std::move(parameters));
  State& state = *state_;
  std::vector<std::string> names;
  names.reserve(state.parameters.size());
  for (const Parameter& parameter : state.parameters) names.push_back(parameter.name);
  if (keep == Keep::kDetails) {
    for (const auto name : {kSavedTest, kSavedSeconds, kSavedLine}) names.emplace_back(name);
  }
  names.emplace_back(kSavedOutcome);

  std::string bytes = state.file.read();
  const Contents contents = parse_contents(bytes, path);
  if (contents.table) {
    names = contents.table->names();
    for (const Parameter& parameter : state.parameters) {
      state.positions.push_back(contents.table->require_column(parameter.name));
    }
    state.file.truncate(contents.whole_bytes);
    if (bytes[contents.whole_bytes - 1] != '\n') state.file.append("\n");
  } else {
    // A power cut can leave zeros where the header was to be.
    bytes.erase(bytes.find_last_not_of('\0') + 1);
    if (!csv_line(names).starts_with(bytes)) refuse_other_file(path);
    for (Column at = 0; at < state.parameters.size(); ++at) state.positions.push_back(at);
    state.file.truncate(0);
    state.file.append(csv_line(names));
  }
  state.file.sync();
  const auto position = [&](std::string_view name) {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional<Column>(found - names.begin());
  };
  state.outcome = position(kSavedOutcome).value_or(0);
  state.test = position(kSavedTest);
  state.seconds = position(kSavedSeconds);
  state.line = position(kSavedLine);
  state.width = names.size();
}

SavedRuns::~SavedRuns() = default;

void SavedRuns::add(std::span<const Value> row, const TestRun& run, const std::string& test) {
  State& state = *state_;
  locating::check_cells(row, state.parameters);
  locating::check_outcome(run.outcome);
  std::vector<std::string> cells(state.width);
  for (Column column = 0; column < row.size(); ++column) {
    cells[state.positions[column]] =
        row[column] == kUnset ? "*" : state.parameters[column].values[row[column]];
  }
  const char* no_verdict = run.timed_out && state.line ? "timed out" : "skipped";
  cells[state.outcome] = run.outcome == Outcome::kPass   ? "pass"
                         : run.outcome == Outcome::kFail ? "fail"
                                                         : no_verdict;
  if (state.test) cells[*state.test] = test;
  if (state.seconds) cells[*state.seconds] = fmt::format("{:.3f}", run.seconds);
  if (state.line && run.outcome != Outcome::kPass) {
    cells[*state.line] = suite::defuse_formula(telling_line(run));
  }
  state.file.append(csv_line(cells));
  state.file.sync();
}

}  // namespace tway
