#include "api/jobs/table_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway::jobs {
namespace {

std::optional<TableFormat> table_format(const std::string& name) {
  if (name.empty() || name == "auto") return std::nullopt;
  // PICT writes TSV, and ACTS exports CSV.
  const std::vector<std::string> names = {"csv",  "tsv",  "json",     "nist", "torres-jimenez",
                                          "pict", "acts", "literals", "bits", "acts-xml",
                                          "yaml"};
  using enum TableFormat;
  constexpr TableFormat kFormats[] = {kCsv, kTsv,      kJson, kNist,    kTorresJimenez, kTsv,
                                      kCsv, kLiterals, kBits, kActsXml, kYaml};
  try {
    return kFormats[parse_choice(name, names)];
  } catch (const InputError& error) {
    throw InputError(with_options("--input-format: ") + error.what());
  }
}

std::size_t position_in(const std::vector<RowIndex>& positions, std::size_t columns) {
  if (positions.size() == 1 && positions.front() < columns) return positions.front();
  throw InputError(fmt::format("a column's position must be from 0 to {}", columns - 1));
}

}  // namespace

Column column_of(const Table& table, const Argument& given) {
  const auto* positions = std::get_if<std::vector<RowIndex>>(&given);
  return positions ? position_in(*positions, table.width()) : table.require_column(text_of(given));
}

std::string name_of(const Argument& given, std::span<const std::string> known) {
  const auto* positions = std::get_if<std::vector<RowIndex>>(&given);
  if (positions == nullptr) return text_of(given);
  const std::size_t at = position_in(*positions, known.size());
  const bool is_clear = !known[at].empty() && std::ranges::count(known, known[at]) == 1;
  return is_clear ? known[at] : std::to_string(at + 1);
}

std::vector<std::string> names_in(std::span<const Argument> lists,
                                  std::span<const std::string> known) {
  std::vector<std::string> names;
  for (const Argument& given : lists) {
    const std::string list = name_of(given, known);
    if (std::ranges::count(known, text::name_key(list), text::name_key) > 0) {
      names.push_back(list);
      continue;
    }
    for (const std::string_view name : text::split(list, ',')) {
      if (!text::trim(name).empty()) names.emplace_back(text::trim(name));
    }
  }
  return names;
}

std::optional<std::vector<RowIndex>> positions_in(const Argument& given, std::string_view option,
                                                  std::size_t rows) {
  const auto* positions = std::get_if<std::vector<RowIndex>>(&given);
  if (positions == nullptr) return std::nullopt;
  if (!positions->empty() && std::ranges::max(*positions) >= rows) {
    throw InputError(
        fmt::format("a position in {} must be from 0 to {}", with_options(option), rows - 1));
  }
  return *positions;
}

void TableInput::declare(Options& options) {
  options.heading("Columns");
  options.inputs("--columns", "A,B", columns_, "The parameters, by name or position");
  options.inputs("--ignore", "A,B", ignore_, "Columns that are not parameters");
  options.repeated("--unset", "A,B", unset_, "The cells that cover nothing (default: *)");
  options.flag("--no-unset", no_unset_, "Every cell is a value, even *");
  options.flag("--no-header", header_, false, "The first row is a test; columns are p1, p2, ...");
  options.flag("--header", header_, true,
               "The first row is the header, even if it looks like a test");
  options.flag("--transpose", transpose_, "Each line is a parameter, and each column a test");
}

ReadOptions TableInput::read_options(BasicJob& job, const Model* model) const {
  job.has_read_suite = true;
  ReadOptions options{table_format(job.input_format), job.separator, job.encoding, header_};
  options.transpose = transpose_;
  options.short_rows = short_rows;
  options.job = job.matrix_job;
  if (model != nullptr) use_model(options, *model);
  return options;
}

Table TableInput::read(BasicJob& job, const Argument& given, const Model* model) const {
  Table table = job.read_table(given, read_options(job, model));
  if (table.format() == TableFormat::kActsXml) job.claims.forbid_replacing("its model");
  if (table.format() == TableFormat::kYaml) job.claims.forbid_replacing("its format");
  const bool is_delimited =
      table.format() == TableFormat::kCsv || table.format() == TableFormat::kTsv;
  // They also describe the files that name its rows.
  if ((!is_delimited || std::holds_alternative<Table>(given)) && !job.was_given("--done") &&
      !job.was_given("--first")) {
    job.warn_unused({"--transpose", "--separator", "--header", "--no-header"},
                    "here: the suite is no CSV or TSV file");
  }
  return table;
}

Table TableInput::read_excerpt(BasicJob& job, const Argument& given, const Table& main) const {
  return job.read_table(
      given, {std::nullopt, job.separator, job.encoding, header_, main.names(), transpose_});
}

ColumnChoice TableInput::choice(const BasicJob& job, const Table& table, const Model* model) const {
  ColumnChoice choice{.columns = names_in(columns_, table.names()),
                      .ignore = names_in(ignore_, table.names()),
                      .case_sensitive = job.case_sensitive,
                      .keep_doubtful = keep_doubtful};
  if (!columns_.empty() && choice.columns.empty())
    throw InputError(with_options("--columns names no column"));
  if (no_unset_ && !unset_.empty())
    throw InputError(with_options("give --unset or --no-unset, not both"));
  if (no_unset_ || !unset_.empty()) choice.unset.clear();
  for (const std::string& list : unset_) {
    for (const std::string_view cell : text::split(list, ',')) choice.unset.emplace_back(cell);
  }
  if (model != nullptr) use_model(choice, *model);
  return choice;
}

}  // namespace tway::jobs
