#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/value_lists.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

constexpr std::string_view kFullWidthColon = "：";

bool is_ignored(std::string_view line) { return line.empty() || line.starts_with('#'); }
bool is_submodel(std::string_view line) {
  return line.starts_with('{') && line.find('}') != std::string_view::npos;
}

class PictReader {
 public:
  PictReader(ModelBuilder& builder, std::string_view text)
      : builder_(builder),
        options_(builder.options),
        separator_(options_.value_separator),
        slips_(builder, separator_),
        lines_(text::split(text, '\n')) {}

  void read() {
    for (; next_line() && !is_submodel(line_) && !starts_pict_rule(line_); ++at_) read_parameter();
    if (at_ < lines_.size() && builder_.model.parameters.empty()) {
      builder_.fail(number(), "parameters come first, then sub-models, then constraints");
    }
    slips_.finish();
    group_by_own_strength();
    for (; next_line() && !starts_pict_rule(line_); ++at_) read_submodel();
    read_rules();
    if (with_colon_ && without_colon_ != 0) {
      builder_.note(without_colon_,
                    "this line has no colon, so its first item names a parameter; "
                    "if it is a comment, start it with #");
    }
  }

  void read_rules() {
    std::string rest;
    for (const std::string_view line : std::span(lines_).subspan(at_)) {
      if (!is_ignored(text::trim(line))) rest += line;
      rest += '\n';
    }
    Tokens tokens(builder_, rest, number());
    Translator translator(builder_);
    while (!tokens.at_end()) {
      const std::size_t line = tokens.peek().line;
      check_not_misplaced(tokens);
      const Expression rule = parse_rule(builder_, tokens);
      tokens.expect_closing(";", "AND, OR or the ; that ends a constraint");
      translator.add_rule(rule, line);
    }
  }

 private:
  [[nodiscard]] std::size_t number() const { return at_ + 1; }

  bool next_line() {
    for (; at_ < lines_.size(); ++at_) {
      line_ = text::trim(lines_[at_]);
      if (!is_ignored(line_)) return true;
    }
    return false;
  }

  void read_parameter() {
    std::string_view mark = ":";
    if (line_.find(mark) == std::string_view::npos) mark = kFullWidthColon;
    if (line_.find(mark) != std::string_view::npos) {
      with_colon_ = true;
    } else {
      mark = separator_;
      if (without_colon_ == 0) without_colon_ = number();
    }
    const std::size_t end = line_.find(mark);
    if (end == std::string_view::npos) {
      builder_.fail(
          number(),
          fmt::format("{} is neither a parameter, such as `Name: a{} b`, nor a constraint "
                      "that starts with IF or names a [parameter]; a comment starts with #",
                      text::quote(line_), separator_));
    }
    ModelParameter parameter{std::string(take_own_strength(text::trim(line_.substr(0, end)))), {}};
    parameter.result = parameter.name.starts_with('$');
    const std::string_view list = text::trim(line_.substr(end + mark.size()));
    std::uint64_t referenced_bytes = 0;
    for (const std::string_view piece : split_values(list, separator_)) {
      const std::string_view item = text::trim(piece);
      const bool marked = item.starts_with('<') && item.ends_with('>');
      if (const auto other =
              marked ? builder_.find(item.substr(1, item.size() - 2)) : std::nullopt) {
        const auto& values = builder_.model.parameters[*other].values;
        referenced_bytes += value_bytes(values);
        builder_.check_room(number(), parameter.values.size() + values.size(), referenced_bytes);
        parameter.values.insert(parameter.values.end(), values.begin(), values.end());
        continue;
      }
      if (marked) {
        builder_.note(number(), fmt::format("{} names no earlier parameter, so it is a value",
                                            text::quote(item)));
      }
      builder_.check_room(number(), parameter.values.size() + 1);
      parameter.values.push_back(read_value(item));
    }
    slips_.check(parameter, list, number());
    builder_.add_parameter(std::move(parameter), number());
  }

  /// From `Name @ 3`.
  std::string_view take_own_strength(std::string_view name) {
    const auto parts = text::split(name, '@');
    if (parts.size() != 2 || !text::parse_whole(text::trim(parts[1]))) return name;
    own_strengths_[builder_.model.parameters.size()] = builder_.parse_strength(parts[1], number());
    return text::trim(parts[0]);
  }

  /// Parameters are combined at their own strength with those whose strength is no less.
  void group_by_own_strength() {
    std::map<int, std::vector<Column>> reaching;
    for (const auto& [column, strength] : own_strengths_) reaching[strength];
    for (auto& [strength, columns] : reaching) {
      for (const auto& [column, own] : own_strengths_) {
        if (own >= strength) columns.push_back(column);
      }
      const int possible = std::min<int>(strength, columns.size());
      builder_.model.groups.push_back({std::move(columns), possible});
    }
  }

  [[nodiscard]] ModelValue read_value(std::string_view item) const {
    ModelValue value;
    if (const std::size_t open = item.rfind('(');
        open != std::string_view::npos && item.ends_with(')')) {
      const auto weight =
          text::parse_whole(text::trim(item.substr(open + 1, item.size() - open - 2)));
      if (weight && *weight > 0 && *weight <= std::numeric_limits<std::uint32_t>::max()) {
        value.weight = static_cast<std::uint32_t>(*weight);
        item = text::trim(item.substr(0, open));
      }
    }
    value.negative = item.starts_with(options_.negative_prefix);
    const std::string prefix(value.negative ? 1 : 0, options_.negative_prefix);
    for (const auto name : text::split(item.substr(prefix.size()), options_.alias_separator)) {
      value.aliases.emplace_back(prefix).append(text::trim(name));
    }
    value.name = std::move(value.aliases.front());
    value.aliases.erase(value.aliases.begin());
    return value;
  }

  void read_submodel() {
    if (!is_submodel(line_)) {
      builder_.fail(number(), fmt::format("{} is neither a sub-model nor a constraint; parameters "
                                          "must come before both",
                                          text::quote(line_)));
    }
    const std::size_t close = line_.find('}');
    const std::string_view inside = text::trim(line_.substr(1, close - 1));
    const std::string_view after = text::trim(line_.substr(close + 1));
    if (inside.empty() || !(after.empty() || after.starts_with('@'))) {
      builder_.fail(number(), "write a sub-model as `{ A, B, C } @ 2`");
    }
    std::optional<int> strength;
    if (!after.empty()) strength = builder_.parse_strength(after.substr(1), number());

    auto names = text::split(inside, ',');
    const auto known = [&](std::string_view name) { return builder_.find(name).has_value(); };
    if (!std::ranges::all_of(names, known) && inside.find(separator_) != std::string_view::npos) {
      names = split_values(inside, separator_);
    }
    std::vector<Column> columns;
    for (const std::string_view name : names) {
      if (!known(name)) {
        builder_.fail_unless_lenient(number(), builder_.no_such_parameter(text::trim(name)),
                                     "the sub-model is skipped");
        return;
      }
      columns.push_back(*builder_.find(name));
    }
    builder_.model.submodels.push_back(builder_.make_group(std::move(columns), strength, number()));
  }

  void check_not_misplaced(const Tokens& tokens) const {
    const Token& first = tokens.peek();
    if (tokens.at("{")) builder_.fail(first.line, "sub-models must come before the constraints");
    if (tokens.at("#")) builder_.fail(first.line, "a comment needs a line of its own");
    if (first.kind != Token::Kind::kWord || tokens.at("if") || tokens.at("not")) return;
    for (std::size_t ahead = 1; tokens.peek(ahead).line == first.line; ++ahead) {
      if (tokens.at(":", ahead) || tokens.at(",", ahead)) {
        builder_.fail(first.line, "a parameter follows the constraints; move it above them");
      }
      if (tokens.peek(ahead).kind != Token::Kind::kWord) return;
    }
  }

  ModelBuilder& builder_;
  const ModelOptions& options_;
  std::string separator_;
  ValueListSlips slips_;
  std::vector<std::string_view> lines_;
  std::size_t at_ = 0;
  /// The current line, trimmed.
  std::string_view line_;
  bool with_colon_ = false;
  std::size_t without_colon_ = 0;
  std::map<Column, int> own_strengths_;
};

}  // namespace

void read_pict(ModelBuilder& builder, std::string_view text) { PictReader(builder, text).read(); }

void read_pict_rules(ModelBuilder& builder, std::string_view text) {
  PictReader(builder, text).read_rules();
}

}  // namespace tway::model
