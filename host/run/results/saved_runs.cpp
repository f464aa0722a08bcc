#include "run/results/saved_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "formats/tables/write_table.hpp"
#include "run/results/failure_line.hpp"
#include "run/results/figures.hpp"
#include "suite/outcomes.hpp"
#include "tway/errors.hpp"

namespace tway::running {
namespace {

constexpr std::string_view kAnyVersion = "result (tway v";
constexpr std::string_view kDetailColumns[] = {kSavedTest,  kSavedSeconds, kSavedNumber,
                                               kSavedLimit, kSavedLine,    kSavedCommand};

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

[[noreturn]] void refuse_other_suite(const std::string& where, const std::string& difference) {
  throw InputError(
      fmt::format("{}: {}, so it was saved for another suite; delete it, or name a new file", where,
                  difference));
}

std::string regular_file(std::string path) {
  if (!files::is_stream(path)) return path;
  throw InputError(fmt::format("{} needs a regular file, to go on from", base::option("save")));
}

/// The length of the records that are whole. The last may lack its line end, as after an edit by
/// hand, if it has every cell and ends in an outcome.
std::size_t whole_length(std::string_view bytes) {
  std::size_t end = 0, commas = 0, commas_before = 0;
  bool in_quotes = false;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at] == '"') in_quotes = !in_quotes;
    if (in_quotes) continue;
    if (bytes[at] == ',') ++commas;
    if (bytes[at] != '\n') continue;
    end = at + 1;
    commas_before = std::exchange(commas, 0);
  }
  const std::string_view last = bytes.substr(bytes.rfind(',') + 1);
  const bool is_whole = end > 0 && !in_quotes && commas == commas_before && !last.empty() &&
                        suite::parse_verdict(last);
  return is_whole ? bytes.size() : end;
}

}  // namespace

std::optional<Column> saved_outcome_column(const Table& table) {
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

std::vector<Column> saved_detail_columns(const Table& table) {
  std::vector<Column> columns;
  for (const std::string_view name : kDetailColumns) {
    if (const auto column = table.find_column(name)) columns.push_back(*column);
  }
  return columns;
}

std::vector<std::string> saved_cells(const Table& table, std::string_view name) {
  const auto column = table.find_column(name);
  std::vector<std::string> cells =
      column ? table.column(*column) : std::vector<std::string>(table.size());
  for (std::string& cell : cells) {
    // The apostrophe that keeps a spreadsheet from taking output for a formula.
    if (name == kSavedLine && cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) {
      cell.erase(0, 1);
    }
  }
  return cells;
}

SavedRuns::SavedRuns(const std::string& path, std::vector<Parameter> parameters,
                     const Context& context)
    : file_(regular_file(path),
            fmt::format("another search is saving to {}; name another file", path)),
      parameters_(std::move(parameters)) {
  std::vector<std::string> names(parameters_.size());
  std::ranges::transform(parameters_, names.begin(), &Parameter::name);
  names.insert(names.end(), std::begin(kDetailColumns), std::end(kDetailColumns));
  names.emplace_back(kSavedOutcome);

  const std::string bytes = file_.read();
  const std::size_t length = whole_length(bytes);
  // A power cut can leave zeros where text was to be.
  const std::string torn =
      bytes.substr(length, std::max(bytes.find_last_not_of('\0') + 1, length) - length);
  std::string whole = length > 0 ? bytes.substr(0, length) : csv_line(names);
  // A crash tears one record. A stray quote must not cost all those after it.
  const bool is_damaged = torn.find(",pass\n") != torn.npos || torn.find(",fail\n") != torn.npos;
  if (is_damaged || whole.find(kAnyVersion) == whole.npos ||
      (length == 0 && !whole.starts_with(torn))) {
    refuse_other_file(path);
  }
  if (!whole.ends_with('\n')) whole += '\n';
  earlier_ =
      parse_table(whole, path, {.format = TableFormat::kCsv, .separator = ',', .header = true});
  if (!saved_outcome_column(*earlier_)) refuse_other_file(path);
  for (const Parameter& parameter : parameters_) {
    const auto column = earlier_->find_column(parameter.name);
    if (!column) refuse_other_suite(path, "no column " + text::quote(parameter.name));
    columns_.push_back(*column);
  }
  if (earlier_->width() != columns_.size() + 1 + saved_detail_columns(*earlier_).size()) {
    refuse_other_suite(path, "it has further parameters");
  }

  if (length > 0 && length < bytes.size()) {
    context.note(fmt::format("{}:{}: this last line was cut short, and is left out", path,
                             text::line_at(bytes, length)));
  }
  file_.truncate(length);
  file_.append(whole.substr(length));
  file_.sync();
}

std::vector<SavedRun> SavedRuns::read() const {
  const Table& table = *earlier_;
  const auto where = [&](std::size_t row) {
    return fmt::format("{}:{}", table.source(), table.line(row));
  };
  const auto cells_of = [&](std::string_view name) { return saved_cells(table, name); };
  const auto names = cells_of(kSavedTest), seconds = cells_of(kSavedSeconds),
             numbers = cells_of(kSavedNumber), limits = cells_of(kSavedLimit),
             lines = cells_of(kSavedLine), commands = cells_of(kSavedCommand),
             words = cells_of(kSavedOutcome);
  std::vector<SavedRun> saved;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::optional<double> number = last_number(numbers[row]);
    const auto outcome = number ? Outcome::kPass : suite::parse_verdict(words[row]);
    if (!outcome) throw InputError(where(row) + ": no outcome is " + text::quote(words[row]));
    const TestRun run{*outcome,
                      words[row],
                      suite::is_time_out(words[row]),
                      last_number(seconds[row]).value_or(0),
                      lines[row],
                      number};
    saved.push_back({{.name = names[row], .run = run, .is_follow_up = true, .is_resumed = true},
                     limits[row],
                     commands[row]});
  }
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    const auto& [name, values, json] = parameters_[at];
    text::NameIndex codes(values);
    codes.add("*", kUnset);
    const std::vector<std::string> cells = table.column(columns_[at]);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const auto code = codes.find_cell(cells[row]);
      if (!code) {
        refuse_other_suite(where(row),
                           text::quote(name) + " has no value " + text::quote(cells[row]));
      }
      saved[row].run.row.push_back(*code);
    }
  }
  return saved;
}

void SavedRuns::add(const SavedRun& saved) {
  std::vector<std::string> cells(earlier_->width());
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    const Value value = saved.run.row[at];
    cells[columns_[at]] = value == kUnset ? "*" : parameters_[at].values[value];
  }
  const auto set = [&](std::string_view name, std::string cell) {
    if (const auto column = earlier_->find_column(name)) cells[*column] = std::move(cell);
  };
  const TestRun& run = saved.run.run;
  set(kSavedTest, saved.run.name);
  set(kSavedSeconds, fmt::format("{:.3f}", run.seconds));
  if (run.number) set(kSavedNumber, fmt::format("{}", *run.number));
  set(kSavedLimit, saved.limit);
  if (run.outcome != Outcome::kPass && !run.number)
    set(kSavedLine, suite::defuse_formula(failure_line(run)));
  set(kSavedCommand, saved.fingerprint);
  const char* failure = run.timed_out ? "timed out" : "fail";
  const char* other = run.outcome == Outcome::kPass ? "pass" : "skipped";
  set(kSavedOutcome, run.outcome == Outcome::kFail ? failure : other);
  file_.append(csv_line(cells));
  file_.sync();
}

}  // namespace tway::running
