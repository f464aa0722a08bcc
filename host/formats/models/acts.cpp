#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/value_lists.hpp"
#include "model/rules/natural_order.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

enum Section { kSystem, kParameter, kRelation, kConstraint, kTestSet, kSections };

struct Line {
  std::string_view text;
  std::size_t number;
};

/// Dashes inside a word or quotes, or at the start of a value as in `--verbose`, are text.
std::string_view without_comment(std::string_view line) {
  bool quoted = false;
  char last_mark = '\0';
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!quoted && line.substr(at).starts_with("--")) {
      const bool apart =
          at == 0 || std::string_view(" \t)]\"").find(line[at - 1]) != std::string_view::npos;
      const bool joined = at + 2 < line.size() && line[at + 2] != ' ';
      const bool starts_value = joined && (last_mark == ',' || last_mark == ':');
      if (apart && !starts_value) return text::trim(line.substr(0, at));
    }
    if (line[at] == '"') quoted = !quoted;
    if (line[at] != ' ' && line[at] != '\t') last_mark = line[at];
  }
  return text::trim(line);
}

Section section_named(const ModelBuilder& builder, const Line& line) {
  const std::vector<std::string> names{"[System]", "[Parameter]", "[Relation]", "[Constraint]",
                                       "[Test Set]"};
  const auto key = [](std::string_view name) {
    std::string letters = text::fold_case(name.substr(1, name.size() - 2));
    std::erase(letters, ' ');
    if (letters.ends_with('s')) letters.pop_back();
    return letters;
  };
  const auto found = std::ranges::find(names, key(line.text), key);
  if (found == names.end()) {
    builder.fail(line.number, fmt::format("unknown section {}{}", text::quote(line.text),
                                          text::did_you_mean(line.text, names)));
  }
  return static_cast<Section>(found - names.begin());
}

/// As against the system's name, a title or a description.
bool is_rule_or_parameter(std::string_view line) {
  const std::size_t colon = line.find(':');
  const std::string key = text::name_key(line.substr(0, colon));
  if (key == "name" || key == "description" || !has_letter(line)) return false;
  return line.find_first_of("=<>|&") != line.npos || line.find(',', colon) != line.npos;
}

void check_value(const ModelBuilder& builder, const std::string& type, std::string_view value,
                 std::size_t line) {
  if (value.empty()) builder.fail(line, "a value is empty; remove the extra comma");
  const bool is_truth = text::same_name(value, "true") || text::same_name(value, "false");
  if ((type == "boolean" || type == "bool") && !is_truth) {
    builder.fail(line, fmt::format("a Boolean is true or false, not {}", text::quote(value)));
  }
  if ((type == "int" || type == "number" || type == "range") && !parse_decimal(value)) {
    builder.fail(line, fmt::format("{} is not a number; separate values with commas, or use (enum)",
                                   text::quote(value)));
  }
}

/// `name (type) : a, b`, where the type may be left out.
void read_parameter(ModelBuilder& builder, ValueLists& lists, const Line& line) {
  const std::size_t colon = line.text.find(':');
  std::string_view name = text::trim(line.text.substr(0, colon));
  std::string type;
  if (const std::size_t open = name.rfind('(');
      open != std::string_view::npos && name.ends_with(')')) {
    type = text::name_key(name.substr(open + 1, name.size() - open - 2));
    name = text::trim(name.substr(0, open));
  }
  if (colon == std::string_view::npos || name.empty()) {
    builder.fail(line.number, fmt::format("expected a parameter, such as `OS (enum) : Linux, Mac`, "
                                          "but found {}",
                                          text::quote(line.text)));
  }
  const std::vector<std::string> types{"", "int", "enum", "boolean", "bool", "number", "range"};
  if (std::ranges::find(types, type) == types.end()) {
    builder.fail(line.number,
                 fmt::format("unknown type {}; use int, enum or boolean", text::quote(type)));
  }
  const std::string_view list = text::trim(line.text.substr(colon + 1));
  ModelParameter parameter{std::string(name), {}};
  if (!list.empty()) {
    for (const ListedValue& value : lists.read(list, line.number)) {
      check_value(builder, type, value.text, line.number);
      parameter.values.push_back({std::string(value.text)});
    }
  }
  builder.add_parameter(std::move(parameter), line.number);
}

/// `R1 : (a, b, c, 3)`
void read_relation(ModelBuilder& builder, const Line& line) {
  const std::size_t open = line.text.find('(');
  if (open == std::string_view::npos || !line.text.ends_with(')')) {
    builder.fail(line.number, "write a relation as `R1 : (p1, p2, p3, 3)`, with its strength last");
  }
  auto items = text::split(line.text.substr(open + 1, line.text.size() - open - 2), ',');
  const int strength = builder.parse_strength(items.back(), line.number);
  items.pop_back();
  std::vector<Column> columns;
  columns.reserve(items.size());
  for (const auto name : items) columns.push_back(builder.require(text::trim(name), line.number));
  builder.model.groups.push_back(builder.make_group(std::move(columns), strength, line.number));
}

/// The first line may name the columns; otherwise they are all the parameters in order.
void read_test_set(ModelBuilder& builder, std::span<const Line> lines) {
  if (lines.empty()) return;
  std::vector<Column> columns;
  const auto first = text::split(lines.front().text, ',');
  const auto is_name = [&](std::string_view cell) { return builder.find(cell).has_value(); };
  if (2 * std::ranges::count_if(first, is_name) > std::ssize(first)) {
    for (const auto name : first) {
      const Column column = builder.require(text::trim(name), lines.front().number);
      if (std::ranges::find(columns, column) != columns.end()) {
        builder.fail(lines.front().number, fmt::format("{} is named twice", text::quote(name)));
      }
      columns.push_back(column);
    }
    lines = lines.subspan(1);
  } else {
    columns.resize(builder.model.parameters.size());
    std::iota(columns.begin(), columns.end(), Column{0});
  }
  for (const Line& line : lines) {
    std::vector<std::string_view> cells;
    for (const ListedValue& cell : ValueLists(builder, ",").split(line.text))
      cells.push_back(cell.text);
    builder.add_test_row(columns, cells, line.number);
  }
}

}  // namespace

void read_acts_rule(ModelBuilder& builder, Translator& translator, std::string_view text,
                    std::size_t line) {
  Tokens tokens(builder, text, line);
  if (tokens.at(":", 1)) {  // a label, as in `C1: a => b`
    tokens.take();
    tokens.take();
  }
  const Expression rule = parse_rule(builder, tokens);
  tokens.skip(";");
  if (!tokens.at_end()) tokens.fail_expecting("an operator or the end of the constraint");
  translator.add_rule(rule, line);
}

void read_acts(ModelBuilder& builder, std::string_view text) {
  std::array<std::vector<Line>, kSections> sections;
  Section section = kSystem;
  std::size_t number = 0;
  for (const std::string_view whole : text::split(text, '\n')) {
    const Line line{without_comment(text::trim(whole)), ++number};
    if (line.text.starts_with('[') && line.text.ends_with(']')) {
      section = section_named(builder, line);
    } else if (!line.text.empty()) {
      sections[section].push_back(line);
    }
  }
  for (const Line& line : sections[kSystem]) {
    if (!is_rule_or_parameter(line.text)) continue;
    builder.fail_unless_lenient(
        line.number,
        fmt::format("{} stands outside [Parameter], [Relation] and [Constraint]; move it there, "
                    "or start a comment with --",
                    text::quote(line.text)),
        "it is skipped");
  }
  ValueLists lists(builder, ",");
  for (const Line& line : sections[kParameter]) read_parameter(builder, lists, line);
  lists.finish();
  for (const Line& line : sections[kRelation]) read_relation(builder, line);
  Translator translator(builder);
  for (const Line& line : sections[kConstraint]) {
    read_acts_rule(builder, translator, line.text, line.number);
  }
  read_test_set(builder, sections[kTestSet]);
}

}  // namespace tway::model
