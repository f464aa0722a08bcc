#include "run/results/outcome_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "run/results/figures.hpp"
#include "run/results/saved_runs.hpp"
#include "suite/columns.hpp"
#include "suite/outcomes.hpp"
#include "suite/roles.hpp"
#include "tway/errors.hpp"

namespace tway::running {
namespace {

std::size_t count_verdicts(const Table& table, Column column) {
  return std::ranges::count_if(table.column(column), [](const std::string& cell) {
    return suite::parse_verdict(cell).value_or(Outcome::kNoVerdict) != Outcome::kNoVerdict;
  });
}

/// For a table in which no column is all outcome words: the one that was probably meant, so that
/// the message can name the odd word.
std::optional<Column> likeliest_outcome_column(const Table& table,
                                               std::span<const Column> columns) {
  std::optional<Column> likeliest;
  std::size_t most = 0;
  for (const Column column : columns) {
    const std::size_t signs =
        count_verdicts(table, column) + (suite::names_an_outcome(table.names()[column]) ? 1 : 0);
    if (signs > most) likeliest = column;
    most = std::max(most, signs);
  }
  return likeliest;
}

std::vector<Column> columns_but(const Table& table, const std::vector<std::string>& names) {
  const text::NameIndex unwanted(names);
  std::vector<Column> columns = suite::all_columns(table);
  std::erase_if(columns, [&](Column column) { return unwanted.find(table.names()[column]); });
  return columns;
}

Column find_outcome_column(const Table& table, const std::vector<std::string>& not_outcomes) {
  const std::vector<Column> open = columns_but(table, not_outcomes);
  std::vector<Column> found = suite::outcome_columns(table);
  std::erase_if(found, [&](Column column) { return !std::ranges::binary_search(open, column); });
  // A parameter with the values ok and error must not stand in for outcomes with one odd word.
  for (const Column column : open) {
    if (found.size() == 1 && column != found[0] && suite::names_an_outcome(table.names()[column]) &&
        !suite::names_an_outcome(table.names()[found[0]]) && count_verdicts(table, column) > 0) {
      found.push_back(column);
    }
  }
  if (found.size() == 1) return found[0];
  if (found.size() > 1) {
    std::vector<std::string> names(found.size());
    std::ranges::transform(found, names.begin(), [&](Column c) { return table.names()[c]; });
    throw InputError(fmt::format("{}: any of the columns {} could be the outcome; name it with {}",
                                 table.source(), text::quote_list(names), base::option("result")));
  }
  if (const auto likeliest = likeliest_outcome_column(table, open)) return *likeliest;
  throw InputError(
      fmt::format("{}: no column holds outcomes such as pass and fail; add one, or name it with {}",
                  table.source(), base::option("result")));
}

using OwnWords = std::map<std::string, Outcome>;

OwnWords own_words(const OutcomeChoice& choice) {
  OwnWords words;
  for (const std::string& word : choice.pass_words) words[text::name_key(word)] = Outcome::kPass;
  for (const std::string& word : choice.fail_words) {
    if (words.emplace(text::name_key(word), Outcome::kFail).first->second != Outcome::kFail) {
      throw InputError(fmt::format("{} is given to both {} and {}", text::quote(word),
                                   base::option("pass"), base::option("fail")));
    }
  }
  return words;
}

bool means_untried(std::string_view cell) {
  std::string word = text::name_key(cell);
  std::erase_if(word, [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; });
  return word.empty() || word == "notrun" || word == "notexecuted" || word == "untested" ||
         word == "pending";
}

/// The numbers that the threshold judges, or else any that were saved.
std::vector<std::optional<double>> numbers_of(const Table& table, std::optional<Column> named,
                                              const Threshold& threshold, bool is_first) {
  const auto column = named && threshold.is_set() ? named : table.find_column(kSavedNumber);
  auto numbers =
      column ? read_numbers(table, *column) : std::vector<std::optional<double>>(table.size());
  const auto is_given = [](const auto& number) { return number.has_value(); };
  if (!threshold.is_set() || !is_first || std::ranges::any_of(numbers, is_given)) return numbers;
  throw InputError(fmt::format("{}: {} needs a column of numbers; name it with {}", table.source(),
                               base::option(threshold.fail_above ? "fail_above" : "fail_below"),
                               base::option("result")));
}

}  // namespace

OutcomeColumn read_outcome_column(const Table& table, const OutcomeChoice& choice, bool is_first,
                                  const std::vector<std::string>& not_outcomes) {
  if (choice.column.empty() && !(choice.pass_words.empty() && choice.fail_words.empty())) {
    throw InputError(fmt::format("{} and {} need {}, to name the column with those words",
                                 base::option("pass"), base::option("fail"),
                                 base::option("result")));
  }
  const std::optional<Column> saved = saved_outcome_column(table);
  std::optional<Column> named;
  if (!choice.column.empty()) {
    named =
        is_first && !saved ? table.require_column(choice.column) : table.find_column(choice.column);
  }
  // A saved file may have been judged by several thresholds in turn, and the last one holds.
  Threshold threshold = choice.threshold;
  for (const std::string& limit : saved_cells(table, kSavedLimit)) {
    if (!choice.threshold.is_set() && !limit.empty()) threshold = read_limit(limit);
  }
  const auto numbers = numbers_of(table, named, choice.threshold, is_first);
  const OwnWords words = named && !saved ? own_words(choice) : OwnWords();
  OutcomeColumn read{saved ? *saved : named ? *named : find_outcome_column(table, not_outcomes)};
  read.has_threshold = threshold.is_set();
  const std::vector<std::string> cells = table.column(read.column);
  const std::vector<std::string> messages = saved_cells(table, kSavedLine);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    std::optional<Outcome> verdict = suite::parse_verdict(cells[row]);
    if (numbers[row] && threshold.is_set()) verdict = threshold.judge(*numbers[row]);
    if (const auto own = words.find(text::name_key(cells[row])); own != words.end()) {
      verdict = own->second;
    }
    if (!verdict) {
      throw InputError(fmt::format(
          "{}:{}: {} in the column {} is not a known outcome; name the outcome column with {}, and "
          "give its words to {} and {}, or a limit for its numbers to {}",
          table.source(), table.line(row), text::quote(cells[row]),
          text::quote(table.names()[read.column]), base::option("result"), base::option("pass"),
          base::option("fail"), base::option("fail_above")));
    }
    read.outcomes.push_back(*verdict);
    read.details.push_back(
        {verdict == Outcome::kFail && suite::is_time_out(cells[row]), numbers[row], messages[row]});
    if (verdict == Outcome::kNoVerdict && means_untried(cells[row])) read.untried.push_back(row);
  }
  return read;
}

std::vector<std::string> names_with_another_use(const ResultsOptions& options) {
  ColumnChoice choice = options.columns;
  if (options.model != nullptr) use_model(choice, *options.model);
  std::set<std::string> names(choice.model_names.begin(), choice.model_names.end());
  names.insert(choice.columns.begin(), choice.columns.end());
  names.insert(choice.ignore.begin(), choice.ignore.end());
  return {names.begin(), names.end()};
}

bool has_outcomes(const Table& table, const ResultsOptions& options) {
  if (saved_outcome_column(table)) return true;
  if (const std::string& name = options.outcome.column; !name.empty()) {
    return !std::ranges::all_of(table.column(table.require_column(name)), means_untried);
  }
  const std::vector<Column> open = columns_but(table, names_with_another_use(options));
  const std::vector<suite::Role> roles = suite::find_roles(table, open);
  return std::ranges::any_of(open, [&](Column column) {
    return roles[column] == suite::Role::kOutcome && count_verdicts(table, column) > 0;
  });
}

std::vector<Column> columns_of(const std::vector<Parameter>& parameters, const Table& table) {
  std::vector<Column> columns;
  columns.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    const auto column = table.find_column(parameter.name);
    if (!column) {
      throw InputError(
          fmt::format("{}: no column {}, a parameter of the first file; add it, or use {}{}",
                      table.source(), text::quote(parameter.name), base::option("ignore"),
                      text::did_you_mean(parameter.name, table.names())));
    }
    columns.push_back(*column);
  }
  return columns;
}

}  // namespace tway::running
