// Constraints that come from values in memory and not from a file.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/counting.hpp"
#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "model/check.hpp"
#include "model/limits.hpp"
#include "model/rules/translator.hpp"
#include "tway/constraints.hpp"
#include "tway/errors.hpp"

namespace tway::model {
namespace {

/// Refuses a name that is there twice.
std::vector<Column> columns_named(const ModelBuilder& builder, std::span<const std::string> names,
                                  std::string_view rule) {
  if (names.empty()) builder.fail(0, fmt::format("{} names no parameter", rule));
  std::vector<Column> columns;
  for (const std::string& name : names) {
    const Column column = builder.require(name, 0);
    if (std::ranges::find(columns, column) != columns.end()) {
      builder.fail(0, fmt::format("{} names {} twice", rule, text::quote(name)));
    }
    columns.push_back(column);
  }
  return columns;
}

Ref holds_combination(ModelBuilder& builder, std::span<const NamedValue> combination,
                      std::map<Column, NameIndex>& indexes) {
  std::vector<std::string> names;
  for (const NamedValue& cell : combination) names.push_back(cell.parameter);
  std::vector<Ref> parts;
  for (const Column column : columns_named(builder, names, "a forbidden combination")) {
    const ModelParameter& parameter = builder.model.parameters[column];
    const std::string& name = combination[parts.size()].value;
    if (!indexes.contains(column)) indexes.emplace(column, index_values(builder.model, column));
    const auto found = indexes.at(column).find(name);
    if (!found) builder.fail(0, no_such_value(parameter, name));
    const auto value = static_cast<Value>(*found);
    parts.push_back(builder.circuit.one_of(column, parameter.values.size(), {&value, 1}));
  }
  return builder.circuit.all(parts);
}

/// The predicate's answers for every way to go on from `chosen`.
Ref tabulate_answers(ModelBuilder& builder, const Predicate& predicate,
                     std::span<const Column> columns, std::vector<Value>& chosen) {
  builder.check_stop();
  if (chosen.size() == columns.size()) return predicate.allows(chosen) ? kTrue : kFalse;
  const Column column = columns[chosen.size()];
  Branches branches;
  for (std::size_t value = 0; value < builder.model.parameters[column].values.size(); ++value) {
    chosen.push_back(value);
    branches.add(value, tabulate_answers(builder, predicate, columns, chosen));
    chosen.pop_back();
  }
  return builder.circuit.select(column, std::move(branches));
}

Ref meets_predicate(ModelBuilder& builder, const Predicate& predicate) {
  if (!predicate.allows) builder.fail(0, "a predicate has no function");
  const std::vector<Column> columns = columns_named(builder, predicate.parameters, "a predicate");
  std::uint64_t calls = 1;
  for (const Column column : columns) {
    calls = base::saturating_multiply(calls, builder.model.parameters[column].values.size());
  }
  if (calls > kMaxPredicateCalls || columns.size() > kMaxNesting) {
    builder.refuse_over_limit(
        0,
        fmt::format("the parameters of a predicate may have at most {}, but {} have more; split it "
                    "into several over fewer parameters",
                    text::count_of(kMaxPredicateCalls, "combination"),
                    text::quote_list(predicate.parameters)));
  }
  std::vector<Value> chosen;
  return tabulate_answers(builder, predicate, columns, chosen);
}

void read_rule_text(ModelBuilder& builder, std::string_view text) {
  if (builder.is_pict()) return read_pict_rules(builder, text);
  Translator translator(builder);
  for (std::size_t number = 1; const std::string_view line : text::split(text, '\n')) {
    if (!text::trim(line).empty()) read_acts_rule(builder, translator, line, number);
    ++number;
  }
}

}  // namespace
}  // namespace tway::model

tway::Model tway::add_rules(Model model, const AddedRules& rules, const Context& context) {
  model::check_model(model);
  if (rules.syntax != ModelFormat::kPict && rules.syntax != ModelFormat::kActs) {
    throw InputError("added rules are written in the syntax of PICT or of ACTS");
  }
  if (model.source.empty()) model.source = "the model";
  const ModelOptions options;
  model::ModelBuilder builder(std::move(model), rules.syntax, options, context);
  const std::size_t earlier = builder.rules.size();
  std::map<Column, model::NameIndex> indexes;
  for (const auto& combination : rules.forbidden) {
    builder.rules.push_back(
        {model::negate(model::holds_combination(builder, combination, indexes))});
  }
  for (const Predicate& predicate : rules.predicates) {
    builder.rules.push_back({model::meets_predicate(builder, predicate)});
  }
  // Its faults name lines of the text, not of the model's file.
  const std::string source = std::exchange(builder.model.source, "rules");
  model::read_rule_text(builder, rules.text);
  builder.model.source = source;

  std::size_t number =
      std::max(model::kAddedRules, earlier == 0 ? 0 : builder.rules[earlier - 1].line);
  for (model::Rule& rule : std::span(builder.rules).subspan(earlier)) rule.line = ++number;
  return builder.finish();
}
