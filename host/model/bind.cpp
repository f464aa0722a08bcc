#include "model/bind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.hpp"
#include "model/names.hpp"
#include "model/solver.hpp"
#include "model/truth_spellings.hpp"
#include "tway/errors.hpp"

namespace tway::model {
namespace {

NameIndex index_parameters(const Model& model) {
  NameIndex index(model.case_sensitive);
  for (Column column = 0; column < model.parameters.size(); ++column) {
    index.add(model.parameters[column].name, column);
  }
  return index;
}

std::string name_of(const Suite& suite) {
  return suite.source.empty() ? "the suite" : suite.source;
}

std::string place_of(const Suite& suite, RowIndex row) {
  return row < suite.lines.size() ? fmt::format("{}:{}", name_of(suite), suite.lines[row])
                                  : fmt::format("{}, row {}", name_of(suite), row + 1);
}

std::vector<std::optional<Column>> match_columns(const Model& model, const Suite& suite,
                                                 Absent absent) {
  const NameIndex index = index_parameters(model);
  std::vector<std::optional<Column>> matched(model.parameters.size());
  std::vector<std::string> unmatched;
  for (Column at = 0; at < suite.parameters.size(); ++at) {
    const std::string& name = suite.parameters[at].name;
    const auto column = index.find(name);
    if (!column) {
      unmatched.push_back(name);
    } else if (matched[*column]) {
      throw InputError(fmt::format(
          "{}: the columns {} and {} name the same parameter; rename one", name_of(suite),
          text::quote(suite.parameters[*matched[*column]].name), text::quote(name)));
    } else {
      matched[*column] = at;
    }
  }
  for (Column column = 0; column < matched.size() && absent == Absent::kRefuse; ++column) {
    const ModelParameter& parameter = model.parameters[column];
    if (matched[column] || !parameter.is_required()) continue;
    throw InputError(fmt::format("{}: no column for the parameter {} of {}{}", name_of(suite),
                                 text::quote(parameter.name), model.source,
                                 text::did_you_mean(parameter.name, unmatched)));
  }
  return matched;
}

/// The model's code for each of the suite's values, or nothing if the model lacks it.
std::vector<std::optional<Value>> match_values(const Model& model, Column column,
                                               const std::vector<std::string>& spellings) {
  const NameIndex index = index_values(model, column);
  std::vector<std::optional<Value>> codes;
  codes.reserve(spellings.size());
  std::vector<std::string> filled;
  for (const std::string& name : spellings) {
    codes.emplace_back(index.find_cell(name));
    // PICT prints a question mark for a result that its rules leave open.
    const bool is_open = name.empty() || (model.parameters[column].result && name == "?");
    if (!codes.back() && is_open) codes.back() = kUnset;
    if (codes.back() != kUnset) filled.push_back(name);
  }
  if (std::ranges::count(codes, std::optional<Value>{}) == 0) return codes;
  if (const auto truths = match_truths(model, column, filled)) {
    for (auto truth = truths->begin(); auto& code : codes) {
      if (code != kUnset) code = *truth++;
    }
    return codes;
  }

  // A value that only an included job has is in no combination.
  NameIndex included(model.case_sensitive);
  for (const IncludedJob& job : model.included_jobs) {
    for (const auto& setting : job.settings) {
      if (setting.name == model.parameters[column].name) included.add(setting.value.name, 0);
    }
  }
  for (std::size_t at = 0; at < codes.size(); ++at) {
    if (!codes[at] && included.find(spellings[at])) codes[at] = kUnset;
  }
  return codes;
}

/// The included jobs as rows of the model.
std::set<std::vector<Value>> included_rows(const Model& model) {
  std::set<std::vector<Value>> rows;
  if (model.included_jobs.empty()) return rows;
  const NameIndex parameters = index_parameters(model);
  std::map<Column, NameIndex> values;
  for (const IncludedJob& job : model.included_jobs) {
    std::vector<Value> row(model.parameters.size(), kUnset);
    for (const auto& setting : job.settings) {
      const auto column = parameters.find(setting.name);
      if (!column) continue;
      if (!values.contains(*column)) values.emplace(*column, index_values(model, *column));
      row[*column] = values.at(*column).find(setting.value.name).value_or(kUnset);
    }
    rows.insert(std::move(row));
  }
  return rows;
}

using ValueCodes = std::vector<std::vector<std::optional<Value>>>;

/// A sheet may mark what is on and leave the rest blank. Where no cell says false, a blank one
/// does. In partial rows that takes a mark such as X, since a blank beside `true` leaves the cell
/// open.
void read_blanks_as_false(const Model& model, const Suite& suite, const BoundSuite& bound,
                          bool are_partial, ValueCodes& codes) {
  std::vector<std::pair<std::optional<Value>*, Value>> blanks;
  for (Column column = 0; column < codes.size(); ++column) {
    const auto off = match_truths(model, column, std::array{std::string("false")});
    if (!off || !bound.suite_columns[column]) continue;
    const auto& spellings = suite.parameters[*bound.suite_columns[column]].values;
    for (std::size_t at = 0; at < spellings.size(); ++at) {
      if (codes[column][at] == off->front()) return;
      if (are_partial && index_values(model, column).find(spellings[at])) return;
      if (spellings[at].empty()) blanks.emplace_back(&codes[column][at], off->front());
    }
  }
  for (const auto& [code, off] : blanks) *code = off;
}

}  // namespace

std::optional<Column> find_parameter(const Model& model, std::string_view name) {
  return index_parameters(model).find(name);
}

std::optional<Value> find_value(const Model& model, Column column, std::string_view name) {
  if (const auto value = index_values(model, column).find_cell(name)) return value;
  const auto truths = match_truths(model, column, std::array{std::string(name)});
  return truths && !text::trim(name).empty() ? std::optional(truths->front()) : std::nullopt;
}

BoundSuite bind_suite(const Model& model, const Suite& suite, Absent absent,
                      const Context& context) {
  const std::size_t width = model.parameters.size();
  BoundSuite bound{{model.value_counts(), std::vector<Value>(suite.rows.size() * width, kUnset)},
                   match_columns(model, suite, absent)};
  ValueCodes codes(width);
  for (Column column = 0; column < width; ++column) {
    const auto theirs = bound.suite_columns[column];
    if (theirs) codes[column] = match_values(model, column, suite.parameters[*theirs].values);
  }
  if (model.included_jobs.empty())
    read_blanks_as_false(model, suite, bound, absent == Absent::kLeaveUnset, codes);

  const auto included = included_rows(model);
  Solver solver(model, context.stop);
  for (RowIndex row = 0; row < suite.rows.size(); ++row) {
    if (context.stop.stop_requested()) throw Interrupted();
    const auto cells = suite.rows[row];
    const auto coded = bound.rows[row];
    bool is_included = false;
    for (Column column = 0; column < width; ++column) {
      const auto theirs = bound.suite_columns[column];
      if (!theirs || cells[*theirs] == kUnset) continue;
      const auto code = codes[column][cells[*theirs]];
      if (!code) {
        throw InputError(
            fmt::format("{}: in {}, {}", place_of(suite, row), model.source,
                        no_such_value(model.parameters[column],
                                      suite.parameters[*theirs].values[cells[*theirs]])));
      }
      coded[column] = *code;
      is_included |= !included.empty() && *code == kUnset && !model.parameters[column].result &&
                     !suite.parameters[*theirs].values[cells[*theirs]].empty();
    }
    if (is_included) bound.included.push_back(row);
    if (solver.can_complete(coded)) continue;
    // A job may bring back what was excluded. It is no fault, and holds nothing that is required.
    if (included.contains({coded.begin(), coded.end()})) {
      std::ranges::fill(coded, kUnset);
      if (!is_included) bound.included.push_back(row);
    } else {
      bound.invalid.push_back(row);
    }
  }
  return bound;
}

void refuse_included_job(const Suite& suite, RowIndex row, std::string_view advice) {
  throw InputError(fmt::format("{}: this row is outside the matrix, and only `include` has it; {}",
                               place_of(suite, row), advice));
}

}  // namespace tway::model
