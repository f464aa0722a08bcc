#include "simulate/plan/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/files.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "model/check.hpp"
#include "model/solver/constraints.hpp"
#include "simulate/plan/study.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

constexpr std::uint64_t kMaxPlanBytes = 16 << 20;

std::optional<std::string> some_text(const toml::node& value) {
  const auto text = value.value_exact<std::string>();
  return text == "" ? std::nullopt : text;
}

template <class Number>
auto number_within(Number least, Number most) {
  return [=](const toml::node& value) -> std::optional<Number> {
    if (std::is_integral_v<Number> ? !value.is_integer() : !value.is_number()) return std::nullopt;
    const std::optional<Number> number = value.value<Number>();
    return number >= least && number <= most ? number : std::nullopt;
  };
}

/// Empty for a list, a table or a date.
std::string spelling(const toml::node& value) {
  if (value.is_integer()) return std::to_string(**value.as_integer());
  if (value.is_floating_point()) return fmt::format("{}", **value.as_floating_point());
  if (value.is_boolean()) return fmt::format("{}", **value.as_boolean());
  return value.value_or<std::string>("");
}

std::string shown(const toml::node& value) {
  if (value.is_string()) return "the text " + text::quote(spelling(value));
  if (value.is_array()) return value.as_array()->empty() ? "an empty list" : "a list";
  if (value.is_floating_point()) return fmt::format("{:#}", **value.as_floating_point());
  return value.is_table() ? "a table" : spelling(value).empty() ? "a date" : spelling(value);
}

std::uint64_t digest_value(std::string_view key, const toml::node& value, std::uint64_t so_far) {
  so_far = digest(spelling(value), digest(key, so_far));
  if (const toml::array* list = value.as_array()) {
    so_far = derive_seed(so_far, list->size());
    for (const toml::node& item : *list) so_far = digest_value("", item, so_far);
  } else if (const toml::table* table = value.as_table()) {
    so_far = derive_seed(so_far, table->size());
    for (const auto& [name, item] : *table) so_far = digest_value(name, item, so_far);
  } else {
    so_far = derive_seed(so_far, 0);
  }
  return so_far;
}

/// Of all in a model that a study's figures depend on.
std::uint64_t digest_model(const Model& model, std::uint64_t result) {
  const auto add = [&](const auto&... parts) {
    result = digest(fmt::format("{}", std::tuple(parts...)), result);
  };
  add(model.strength.value_or(0), model.case_sensitive, model.test_set.cells, model.groups.size());
  for (const ModelParameter& parameter : model.parameters) {
    add(parameter.name, parameter.result, parameter.required);
    for (const ModelValue& value : parameter.values) {
      add(value.name, value.aliases, value.weight, value.negative);
    }
  }
  for (const Group& group : model.groups) add(group.columns, group.strength.value_or(0));
  for (const Group& group : model.submodels) add(group.columns, group.strength.value_or(0));
  if (model.constraints == nullptr) return result;
  for (const model::Rule& rule : model.constraints->rules) add(rule.condition);
  for (model::Ref at = 0; at < model.constraints->circuit.size(); ++at) {
    const model::Gate& gate = model.constraints->circuit.gate(2 * at);
    add(static_cast<int>(gate.kind), gate.inputs, gate.column, gate.firsts);
  }
  return result;
}

std::string hint(std::string_view word, const Words& choices) {
  const std::string slip = text::did_you_mean(word, choices);
  return slip.empty() ? "; the choices are " + text::quote_list(choices, choices.size()) : slip;
}

/// Such as "plan.toml:3". A plan that is no file has no lines to point at.
std::string place_in(const SimulateOptions& options, std::size_t line) {
  if (options.plan.empty()) return "the plan";
  return fmt::format("{}:{}", files::source_name(options.plan), std::max<std::size_t>(1, line));
}

}  // namespace

PlanFile::PlanFile(const SimulateOptions& given) : options(given) {
  const std::string text =
      given.plan_text ? *given.plan_text : files::read_text(given.plan, "", kMaxPlanBytes);
  try {
    top = std::make_shared<toml::table>(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: this is not TOML: {}",
                                 place_in(given, error.source().begin.line), error.description()));
  }
}

void PlanFile::require_no_mistakes() const {
  if (mistakes.empty()) return;
  Words lines;
  if (mistakes.size() > 1)
    lines.push_back(fmt::format("the plan has {} mistakes", mistakes.size()));
  for (const auto& [line, cause] : mistakes)
    lines.push_back(place_in(options, line) + ": " + cause);
  throw InputError(fmt::format("{}", fmt::join(lines, "\n")));
}

const toml::node* Keys::find(std::string_view key) const {
  const toml::node* own = table_->get(key);
  return own != nullptr || defaults_ == nullptr ? own : defaults_->get(key);
}

void Keys::reject(std::string_view key, std::string_view cause) {
  const toml::node* place = has(key) ? find(key) : table_;
  plan_->mistakes.emplace(place->source().begin.line, fmt::format("{}: {}", key, cause));
}

bool Keys::attempt(std::string_view key, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const InputError& error) {
    reject(key, base::unspelled(error));
    return false;
  }
}

void Keys::require(std::string_view key, std::string_view what_for) {
  if (!has(key)) reject(key, fmt::format("this key is missing; it {}", what_for));
}

void Keys::allow_only(const Words& known) {
  for (const std::string& key : names()) {
    if (std::ranges::count(known, key) == 0) reject(key, "no such key here" + hint(key, known));
  }
}

Words Keys::names() const {
  Words keys;
  for (const auto& [key, value] : *table_) keys.emplace_back(key.str());
  return keys;
}

template <class Read>
auto Keys::single(std::string_view key, std::string_view wanted, const Read& read) {
  auto value = has(key) ? read(*find(key)) : std::nullopt;
  if (has(key) && !value)
    reject(key, fmt::format("expected {}, not {}", wanted, shown(*find(key))));
  return value;
}

template <class Read>
auto Keys::list(std::string_view key, std::string_view wanted, const Read& read, bool may_repeat) {
  std::vector<typename decltype(read(*table_))::value_type> values;
  const toml::array* array = has(key) ? find(key)->as_array() : nullptr;
  const bool is_list = array != nullptr && !array->empty();
  const std::size_t count = is_list ? array->size() : has(key) ? 1 : 0;
  for (std::size_t at = 0; at < count; ++at) {
    const toml::node& item = is_list ? (*array)[at] : *find(key);
    if (const auto value = read(item); !value) {
      reject(key, fmt::format("expected {}, not {}", wanted, shown(item)));
    } else if (!may_repeat && std::ranges::count(values, *value) > 0) {
      reject(key, fmt::format("{} is listed twice", shown(item)));
    } else {
      values.push_back(*value);
    }
  }
  return count > 0 && values.size() == count ? std::optional(values) : std::nullopt;
}

bool Keys::is_among(std::string_view key, const std::string& word, const Words& choices) {
  if (std::ranges::count(choices, word) > 0) return true;
  reject(key, fmt::format("{} is unknown{}", text::quote(word), hint(word, choices)));
  return false;
}

std::optional<std::string> Keys::text(std::string_view key) {
  return single(key, "some text in quotes", some_text);
}

std::optional<bool> Keys::flag(std::string_view key) {
  return single(key, "true or false", [](const toml::node& it) { return it.value_exact<bool>(); });
}

std::optional<std::int64_t> Keys::whole(std::string_view key, std::int64_t least,
                                        std::int64_t most) {
  return single(key, fmt::format("a whole number from {} to {}", least, most),
                number_within(least, most));
}

std::optional<double> Keys::number(std::string_view key, double least, double most) {
  return single(key, fmt::format("a number from {} to {}", least, most),
                number_within(least, most));
}

bool Keys::is(std::string_view key, std::string_view word) const {
  return has(key) && spelling(*find(key)) == word;
}

std::optional<std::size_t> Keys::choice(std::string_view key, const Words& choices) {
  const std::optional<std::string> word = text(key);
  if (!word || !is_among(key, *word, choices)) return std::nullopt;
  return std::ranges::find(choices, *word) - choices.begin();
}

std::optional<Words> Keys::texts(std::string_view key) {
  return list(key, "names in quotes", some_text, false);
}

std::optional<Words> Keys::choices(std::string_view key, const Words& choices) {
  std::optional<Words> words = texts(key);
  if (!words) return words;
  const auto unknown = [&](const std::string& word) { return !is_among(key, word, choices); };
  return std::ranges::count_if(*words, unknown) == 0 ? words : std::nullopt;
}

std::optional<std::vector<int>> Keys::wholes(std::string_view key, int least, int most) {
  return list(key, fmt::format("whole numbers from {} to {}", least, most),
              number_within(least, most), false);
}

std::optional<std::vector<double>> Keys::numbers(std::string_view key, double least, double most,
                                                 bool may_repeat) {
  return list(key, fmt::format("numbers from {} to {}", least, most), number_within(least, most),
              may_repeat);
}

std::vector<Keys> Keys::tables(std::string_view key, const toml::table* defaults) {
  const auto as_table = [](const toml::node& value) {
    return value.is_table() ? std::optional(value.as_table()) : std::nullopt;
  };
  std::vector<Keys> result;
  if (const auto found = list(key, "a table", as_table, true)) {
    for (const toml::table* table : *found) result.emplace_back(*plan_, *table, defaults);
  }
  return result;
}

std::string Keys::input_file(std::string_view path) {
  std::string file = plan_->options.plan.parent_path() / path;
  // A plan never reads standard input: it could not be run again.
  if (file == "-") file = "./-";
  files_ = digest(files::read_bytes(file, std::numeric_limits<std::uint32_t>::max()), files_);
  return file;
}

Table Keys::input_table(const std::string& name, const ReadOptions& options,
                        const Context& context) {
  if (!plan_->options.tables.contains(name)) return read_table(input_file(name), options, context);
  const Table& table = plan_->options.tables.at(name);
  for (Column column = 0; column < table.width(); ++column) {
    files_ = digest(table.names()[column], files_);
    for (const std::string& cell : table.column(column)) files_ = digest(cell, files_);
  }
  return table;
}

Model Keys::input_model(const std::string& name, const ModelOptions& options,
                        const Context& context) {
  if (const auto given = plan_->options.models.find(name); given != plan_->options.models.end()) {
    model::check_model(given->second);
    files_ = digest_model(given->second, files_);
    return given->second;
  }
  const bool is_shape = name.find_first_not_of("0123456789^ ") == std::string::npos;
  return is_shape ? parse_model(name, name, {.format = ModelFormat::kShape}, context)
                  : read_model(input_file(name), options, context);
}

std::uint64_t Keys::fingerprint(const Words& keys) const {
  std::uint64_t result = files_;
  for (const std::string& key : keys) {
    if (has(key)) result = digest_value(key, *find(key), result);
  }
  return result;
}

}  // namespace tway::simulating
