#include "model/rules/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "model/limits.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::model {
namespace {

constexpr std::size_t kMaxNotes = 20;

/// No suite could tell two values of one name apart.
void merge_repeated_values(ModelParameter& parameter) {
  std::unordered_map<std::string, std::size_t> position;
  for (ModelValue& value : std::exchange(parameter.values, {})) {
    const auto [known, is_new] = position.try_emplace(value.name, parameter.values.size());
    if (is_new) {
      parameter.values.push_back(std::move(value));
      continue;
    }
    ModelValue& first = parameter.values[known->second];
    first.weight += std::min(value.weight, ~first.weight);
    first.aliases.insert(first.aliases.end(), value.aliases.begin(), value.aliases.end());
  }
}

}  // namespace

std::uint64_t value_bytes(std::span<const ModelValue> values) {
  std::uint64_t bytes = 0;
  for (const ModelValue& value : values) {
    bytes += value.name.size();
    for (const std::string& alias : value.aliases) bytes += alias.size() + sizeof(std::string);
  }
  return bytes;
}

ModelBuilder::ModelBuilder(std::string_view source, ModelFormat read_as,
                           const ModelOptions& read_options, const Context& read_context)
    : format(read_as),
      options(read_options),
      context(read_context),
      names_(options.case_sensitive) {
  model.source = source;
  model.case_sensitive = options.case_sensitive;
  model.negative_prefix = options.negative_prefix;
}

ModelBuilder::ModelBuilder(Model whole, ModelFormat read_as, const ModelOptions& read_options,
                           const Context& read_context)
    : format(read_as),
      options(read_options),
      context(read_context),
      model(std::move(whole)),
      names_(model.case_sensitive) {
  for (Column column = 0; column < model.parameters.size(); ++column) {
    names_.add(model.parameters[column].name, column);
  }
  if (!model.constraints) return;
  circuit = model.constraints->circuit;
  rules = model.constraints->rules;
}

std::string ModelBuilder::locate(std::size_t line, std::string_view text) const {
  if (line == 0) return fmt::format("{}: {}", model.source, text);
  return fmt::format("{}:{}: {}", model.source, line, text);
}

void ModelBuilder::fail(std::size_t line, std::string_view cause) const {
  throw InputError(locate(line, cause));
}

void ModelBuilder::refuse_over_limit(std::size_t line, std::string_view cause) const {
  throw ResourceError(locate(line, cause));
}

void ModelBuilder::note(std::size_t line, std::string_view text) {
  if (line == 0 || ++notes_ <= kMaxNotes) context.note(locate(line, text));
}

void ModelBuilder::fail_unless_lenient(std::size_t line, std::string_view cause,
                                       std::string_view instead) {
  if (!options.lenient) fail(line, cause);
  if (!instead.empty()) note(line, fmt::format("{} ({})", cause, instead));
}

void ModelBuilder::check_stop() const {
  if (context.stop.stop_requested()) throw Interrupted();
}

void ModelBuilder::spend(std::size_t line, std::uint64_t steps) {
  check_stop();
  steps_ += steps;
  if (steps_ <= kMaxComparisonSteps) return;
  refuse_over_limit(
      line, fmt::format("the comparisons up to here take more than {} to work out; give their "
                        "parameters fewer values",
                        text::count_of(kMaxComparisonSteps, "step")));
}

void ModelBuilder::check_room(std::size_t line, std::uint64_t values, std::uint64_t bytes) const {
  if (values > kMaxValues) {
    refuse_over_limit(line, fmt::format("a parameter may have at most {}; pick typical ones",
                                        text::count_of(kMaxValues, "value")));
  }
  check_totals(line, 1, values, bytes);
}

void ModelBuilder::check_totals(std::size_t line, std::uint64_t parameters, std::uint64_t values,
                                std::uint64_t bytes) const {
  if (parameters > kMaxParameters - model.parameters.size()) {
    refuse_over_limit(line, fmt::format("a model may have at most {}",
                                        text::count_of(kMaxParameters, "parameter")));
  }
  if (values_ + values > kMaxModelValues || bytes_ + bytes > kMaxModelBytes) {
    refuse_over_limit(line,
                      fmt::format("a model may have at most {} in all, with {} MiB of names",
                                  text::count_of(kMaxModelValues, "value"), kMaxModelBytes >> 20));
  }
}

void ModelBuilder::add_parameter(ModelParameter parameter, std::size_t line) {
  check_stop();
  const std::uint64_t bytes = value_bytes(parameter.values);
  check_room(line, parameter.values.size(), bytes);
  values_ += parameter.values.size();
  bytes_ += bytes;

  const std::string name = text::quote(parameter.name);
  // The other formats' own tools tell OS from os.
  if (const auto same = find(parameter.name);
      same && (is_pict() || names_.has_exactly(parameter.name))) {
    fail(line, fmt::format("the parameter {} is already defined on line {}", name,
                           parameter_lines_[*same]));
  }
  if (parameter.values.empty()) fail(line, fmt::format("the parameter {} has no values", name));
  if (std::ranges::all_of(parameter.values, &ModelValue::negative)) {
    fail(line, fmt::format("every value of {} is negative; add an ordinary one", name));
  }
  merge_repeated_values(parameter);
  names_.add(parameter.name, model.parameters.size());
  parameter_lines_.push_back(line);
  model.parameters.push_back(std::move(parameter));
}

std::string ModelBuilder::no_such_parameter(std::string_view name) const {
  // A lenient reading may meet any number of these, and only the first are shown.
  std::vector<std::string> known;
  if (!options.lenient || notes_ < kMaxNotes) {
    known.reserve(model.parameters.size());
    for (const ModelParameter& parameter : model.parameters) known.push_back(parameter.name);
  }
  return fmt::format("unknown parameter {}{}", text::quote(name), text::did_you_mean(name, known));
}

Column ModelBuilder::require(std::string_view name, std::size_t line) const {
  const auto column = find(name);
  if (!column) fail(line, no_such_parameter(name));
  return *column;
}

int ModelBuilder::parse_strength(std::string_view text, std::size_t line) const {
  const auto strength = text::parse_whole(text::trim(text));
  if (!strength || *strength < 1 || *strength > kMaxStrength) {
    fail(line, fmt::format("a strength is a whole number from 1 to {}, not {}", kMaxStrength,
                           text::quote(text::trim(text))));
  }
  return static_cast<int>(*strength);
}

Group ModelBuilder::make_group(std::vector<Column> columns, std::optional<int> strength,
                               std::size_t line) const {
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  if (strength.value_or(1) > std::ssize(columns)) {
    fail(line, fmt::format("a group of {} cannot have strength {}",
                           text::count_of(columns.size(), "parameter"), strength.value_or(1)));
  }
  return {std::move(columns), strength};
}

void ModelBuilder::add_test_row(std::span<const Column> columns,
                                std::span<const std::string_view> cells, std::size_t line) {
  if (cells.size() != columns.size()) {
    fail(line,
         fmt::format("this row of the test set has {} for {}", text::count_of(cells.size(), "cell"),
                     text::count_of(columns.size(), "parameter")));
  }
  if (model.test_set.cells.size() + model.parameters.size() > kMaxTestSetCells) {
    refuse_over_limit(line, fmt::format("a test set may have at most {}",
                                        text::count_of(kMaxTestSetCells, "cell")));
  }
  while (test_values_.size() < model.parameters.size()) {
    test_values_.push_back(index_values(model, test_values_.size()));
  }
  std::vector<Value> row(model.parameters.size(), kUnset);
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const std::string_view cell = text::trim(cells[at]);
    if (columns[at] == kNoColumn) continue;
    const auto value = test_values_[columns[at]].find(cell);
    if (!value && (cell.empty() || cell == "*")) continue;
    if (!value) fail(line, no_such_value(model.parameters[columns[at]], cell));
    row[columns[at]] = static_cast<Value>(*value);
  }
  model.test_set.push_back(row);
  model.test_set_lines.push_back(line);
}

Model ModelBuilder::finish(Method method) {
  if (std::ranges::all_of(model.parameters, &ModelParameter::result)) {
    fail(1, "the model has no parameters; write a line such as `Browser: Edge, Firefox` for each");
  }
  model.test_set.value_counts = model.value_counts();
  if (!rules.empty()) {
    try {
      model.constraints =
          prepare_constraints(model, std::move(circuit), rules, context.stop, method);
      diagnose(*this);
    } catch (const ResourceError& error) {
      refuse_over_limit(0, base::unspelled(error));
    }
  }
  if (notes_ > kMaxNotes) note(0, text::count_of(notes_ - kMaxNotes, "more note") + " left out");
  return std::move(model);
}

}  // namespace tway::model
