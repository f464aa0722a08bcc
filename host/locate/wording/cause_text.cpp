// Causes in words, and as rules.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "locate/wording/wording.hpp"
#include "model/rules/number.hpp"
#include "tway/causes.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"

namespace tway {
namespace {

/// What a cause asks of one column: one of these values or, if that is shorter to say, none of
/// them.
struct Condition {
  Column column = 0;
  std::vector<Value> values{};
  bool is_negated = false;
};

/// Those of one value come first.
std::vector<Condition> conditions_of(const Cause& cause, const std::vector<Parameter>& parameters) {
  if (cause.values.size() != parameters.size()) throw InputError("the cause has other parameters");
  std::vector<Condition> conditions;
  for (Column column = 0; column < parameters.size(); ++column) {
    const std::vector<Value>& needed = cause.values[column];
    if (needed.empty()) continue;
    const std::size_t all = parameters[column].values.size();
    if (needed.back() >= all ||
        std::ranges::adjacent_find(needed, std::greater_equal{}) != needed.end()) {
      throw InputError("a cause's values must be its parameter's, in rising order");
    }
    Condition& condition = conditions.emplace_back(Condition{column, needed});
    if (needed.size() == all || 2 * needed.size() <= all) continue;
    condition = {.column = column, .is_negated = true};
    for (std::size_t value = 0; value < all; ++value) {
      if (!std::ranges::binary_search(needed, value)) condition.values.push_back(value);
    }
  }
  if (conditions.empty()) throw InputError("the cause has no value");
  std::ranges::stable_sort(conditions, {},
                           [&](const Condition& c) { return cause.values[c.column].size() > 1; });
  return conditions;
}

std::string enclosed(char open, std::string_view text, char close) {
  std::string written(1, open);
  for (const char byte : text) {
    if (byte == close || byte == '\\') written += '\\';
    written += byte;
  }
  return written + close;
}

std::string pict_term(const Condition& condition, const Parameter& parameter, const Model* model) {
  std::vector<std::string> names = parameter.values;
  for (std::size_t value = 0; model != nullptr && value < names.size(); ++value) {
    if (model->parameters[condition.column].values[value].negative &&
        names[value].starts_with(model->negative_prefix)) {
      names[value].erase(0, 1);
    }
  }
  const bool is_numeric = std::ranges::all_of(
      names, [](const std::string& name) { return model::parse_decimal(name).has_value(); });
  std::vector<std::string> listed;
  listed.reserve(condition.values.size());
  for (const Value value : condition.values) {
    listed.push_back(is_numeric ? names[value] : enclosed('"', names[value], '"'));
  }
  const std::string name = enclosed('[', parameter.name, ']');
  if (listed.size() == 1)
    return fmt::format("{} {} {}", name, condition.is_negated ? "<>" : "=", listed[0]);
  return fmt::format("{} {}IN {{{}}}", name, condition.is_negated ? "NOT " : "",
                     fmt::join(listed, ", "));
}

/// Such as `Tile >= 128`, if the values are several neighbours among numbers.
std::optional<std::string> as_range(const std::vector<Value>& values, const Parameter& parameter) {
  std::map<model::Decimal, Value> numbers;
  for (std::size_t value = 0; value < parameter.values.size(); ++value) {
    const auto number = model::parse_decimal(parameter.values[value]);
    if (!number || !numbers.emplace(*number, value).second) return std::nullopt;
  }
  std::vector<std::string> inside;
  std::size_t below = 0;
  std::size_t above = 0;
  std::string_view before;
  for (const auto& [number, value] : numbers) {
    const std::string& name = parameter.values[value];
    // As versions, 3.11 and 3.9 come in the other order.
    const std::size_t point = name.find('.');
    if (point != std::string::npos && before.size() > name.size() &&
        before.starts_with(name.substr(0, point + 1))) {
      return std::nullopt;
    }
    before = name;
    if (!std::ranges::binary_search(values, value)) {
      ++(inside.empty() ? below : above);
    } else if (above == 0) {
      inside.push_back(name);
    }
  }
  if (inside.size() < std::max<std::size_t>(values.size(), 2)) return std::nullopt;
  const std::string name = locating::readable(parameter.name);
  if (above == 0) return fmt::format("{} >= {}", name, inside.front());
  if (below == 0) return fmt::format("{} <= {}", name, inside.back());
  if (inside.size() == 2) return std::nullopt;
  return fmt::format("{} <= {} <= {}", inside.front(), name, inside.back());
}

}  // namespace

std::string describe_cause(const Cause& cause, const std::vector<Parameter>& parameters) {
  std::vector<std::string> parts;
  for (const auto& [column, values, is_negated] : conditions_of(cause, parameters)) {
    if (auto range = as_range(cause.values[column], parameters[column])) {
      parts.push_back(std::move(*range));
      continue;
    }
    std::vector<std::string> names;
    names.reserve(values.size());
    for (const Value value : values)
      names.push_back(locating::readable(parameters[column].values[value]));
    const char* verb = is_negated ? " is not " : "=";
    if (names.size() > 1) verb = is_negated ? " is neither " : " is ";
    parts.push_back(fmt::format("{}{}{}", locating::readable(parameters[column].name), verb,
                                fmt::join(names, is_negated ? " nor " : " or ")));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string excluding_rule(const Cause& cause, const std::vector<Parameter>& parameters,
                           const Model* model) {
  const auto value_count = [](const auto& parameter) { return parameter.values.size(); };
  if (model != nullptr &&
      !std::ranges::equal(model->parameters, parameters, {}, value_count, value_count)) {
    throw InputError("the parameters are not the model's");
  }
  std::vector<Condition> conditions = conditions_of(cause, parameters);
  conditions.back().is_negated = !conditions.back().is_negated;
  std::vector<std::string> terms;
  terms.reserve(conditions.size());
  for (const Condition& each : conditions)
    terms.push_back(pict_term(each, parameters[each.column], model));
  if (terms.size() == 1) return terms[0] + ';';
  return fmt::format("IF {} THEN {};", fmt::join(terms.begin(), terms.end() - 1, " AND "),
                     terms.back());
}

std::string causes_text(const Diagnosis& diagnosis, const std::vector<Parameter>& parameters,
                        const Model* model, const CauseDetails& details) {
  std::string out;
  const auto add_line = [&](const std::string& label, const std::string& words) {
    out += fmt::format("  {:<8} {}\n", label + ':', words);
  };
  std::size_t rank = 0;
  for (const Cause& cause : diagnosis.causes) {
    out += fmt::format("Cause {}{}: {}\n", ++rank, cause.confirmed ? "" : " (unconfirmed)",
                       describe_cause(cause, parameters));
    for (const Cause& rival : cause.rivals) {
      std::string words = describe_cause(rival, parameters);
      if (rival.inseparable) words += "  (no valid row can tell them apart)";
      if (rival.passed > cause.passed) {
        words += fmt::format("  ({} failed, {} passed)", rival.failed, rival.passed);
      }
      add_line("Or", words);
    }
    add_line("Runs", fmt::format("{} failed, {} passed", text::with_commas(cause.failed),
                                 text::with_commas(cause.passed)));
    if (details) {
      for (const auto& [label, words] : details(cause)) add_line(label, words);
    }
    add_line("Exclude", excluding_rule(cause, parameters, model));
    out += '\n';
  }
  return out;
}

}  // namespace tway
