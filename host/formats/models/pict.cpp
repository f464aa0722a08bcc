#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/value_lists.hpp"
#include "model/rules/natural_order.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

constexpr std::string_view kFullWidthColon = "：";

bool is_ignored(std::string_view line) { return line.empty() || line.starts_with('#'); }
bool is_submodel(std::string_view line) {
  return line.starts_with('{') && line.find('}') != std::string_view::npos;
}

/// Takes the (10) off `item`.
std::optional<std::uint32_t> take_weight(std::string_view& item) {
  const std::size_t open = item.rfind('(');
  if (open == std::string_view::npos || !item.ends_with(')')) return std::nullopt;
  const auto weight = text::parse_whole(text::trim(item.substr(open + 1, item.size() - open - 2)));
  if (weight.value_or(0) == 0 || *weight > std::numeric_limits<std::uint32_t>::max()) {
    return std::nullopt;
  }
  item = text::trim(item.substr(0, open));
  return static_cast<std::uint32_t>(*weight);
}

/// Numbers in parentheses are part of the names if they are years, or if only they tell two values
/// apart, as in `Windows (10), Windows (11)`.
bool are_weights(const std::vector<ListedValue>& items) {
  std::map<std::string_view, std::optional<std::uint32_t>> weights;
  return std::ranges::none_of(items, [&](ListedValue item) {
    const auto weight = take_weight(item.text);
    const auto first = weights.try_emplace(item.text, weight).first->second;
    return (first != weight && ((first && weight) || has_letter(item.text))) ||
           (weight > 1900U && weight < 2100U && weight != 2000U) || (weight && item.text.empty());
  });
}

class PictReader {
 public:
  PictReader(ModelBuilder& builder, std::string_view text)
      : builder_(builder),
        options_(builder.options),
        separator_(options_.value_separator),
        lists_(builder, separator_),
        lines_(text::split(text, '\n')) {}

  void read() {
    for (; next_line() && !is_submodel(line_) && !starts_pict_rule(line_); ++at_) read_parameter();
    if (at_ < lines_.size() && builder_.model.parameters.empty()) {
      builder_.fail(number(), "parameters come first, then sub-models, then constraints");
    }
    if (with_colon_ && stray_line_ != 0) {
      builder_.fail_unless_lenient(stray_line_,
                                   "this line has no colon; write a parameter as `Name: a, b`, on "
                                   "one line, and start a comment with #");
    }
    lists_.finish();
    check_references();
    group_by_own_strength();
    for (; next_line() && !starts_pict_rule(line_); ++at_) read_submodel();
    read_rules();
  }

  void read_rules() {
    const std::string_view rest =
        at_ < lines_.size() ? std::string_view(lines_[at_].begin(), lines_.back().end()) : "";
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
  struct Reference {
    std::string_view name;
    std::size_t column;
    std::size_t line;
  };

  [[nodiscard]] std::size_t number() const { return at_ + 1; }

  bool next_line() {
    for (; at_ < lines_.size(); ++at_) {
      line_ = text::trim(lines_[at_]);
      if (!is_ignored(line_)) return true;
    }
    return false;
  }

  void read_parameter() {
    if (line_.starts_with("//") || line_.starts_with("/*") || line_.starts_with("-- ") ||
        line_.starts_with(';')) {
      builder_.fail_unless_lenient(number(), "a comment starts with #");
    }
    std::string_view mark = ":";
    if (line_.find(mark) == std::string_view::npos) mark = kFullWidthColon;
    const bool has_colon = line_.find(mark) != std::string_view::npos;
    if (!has_colon) mark = separator_;
    const std::size_t end = line_.find(mark);
    if (end == std::string_view::npos) {
      builder_.fail(
          number(),
          fmt::format("{} is neither a parameter, such as `Name: a{} b`, nor a constraint "
                      "that starts with IF or names a [parameter]; a comment starts with #",
                      text::quote(line_), separator_));
    }
    const std::string_view name = text::trim(line_.substr(0, end));
    const std::string_view rest = line_.substr(end + mark.size());
    // PICT's older form is `Name,a,b`. A title or a list that runs on over two lines looks
    // otherwise.
    const bool is_prose =
        name.find(' ') != name.npos || (name.size() == end && rest.starts_with(' '));
    if (!has_colon && stray_line_ == 0 && (is_prose || runs_on_)) stray_line_ = number();
    with_colon_ = with_colon_ || has_colon;
    runs_on_ = line_.ends_with(separator_);

    ModelParameter parameter{std::string(take_own_strength(name)),
                             read_values(lists_.read(text::trim(rest), number()))};
    parameter.result = parameter.name.starts_with('$');
    builder_.add_parameter(std::move(parameter), number());
  }

  std::vector<ModelValue> read_values(const std::vector<ListedValue>& items) {
    const bool has_weights = options_.lenient || are_weights(items);
    std::vector<ModelValue> values;
    std::uint64_t referenced_bytes = 0;
    for (const auto& [item, quoted] : items) {
      const bool marked = !quoted && item.starts_with('<') && item.ends_with('>');
      const std::string_view inside = marked ? item.substr(1, item.size() - 2) : "";
      if (const auto other = marked ? builder_.find(inside) : std::nullopt) {
        const auto& theirs = builder_.model.parameters[*other].values;
        referenced_bytes += value_bytes(theirs);
        builder_.check_room(number(), values.size() + theirs.size(), referenced_bytes);
        values.insert(values.end(), theirs.begin(), theirs.end());
        continue;
      }
      if (marked && items.size() == 1) {
        builder_.fail_unless_lenient(number(), builder_.no_such_parameter(inside) +
                                                   " (<Name> takes an earlier parameter's values)");
      }
      if (marked) references_.push_back({inside, builder_.model.parameters.size(), number()});
      values.push_back(quoted ? ModelValue{std::string(item)} : read_value(item, has_weights));
    }
    return values;
  }

  /// A value such as <empty> is no reference, unless a later parameter has that name.
  void check_references() {
    for (const auto& [name, column, line] : references_) {
      if (builder_.find(name).value_or(0) <= column) continue;
      builder_.fail_unless_lenient(
          line,
          fmt::format("{} is defined further down; move it above this line", text::quote(name)));
    }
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

  [[nodiscard]] ModelValue read_value(std::string_view item, bool has_weights) const {
    ModelValue value;
    if (has_weights) value.weight = take_weight(item).value_or(1);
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
    const std::string_view after =
        text::trim(line_.substr(0, line_.find('#', close)).substr(close + 1));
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
  ValueLists lists_;
  std::vector<std::string_view> lines_;
  std::size_t at_ = 0;
  /// The current line, trimmed.
  std::string_view line_;
  bool with_colon_ = false;
  /// Whether the last parameter's line ended in a separator.
  bool runs_on_ = false;
  std::size_t stray_line_ = 0;
  std::vector<Reference> references_;
  std::map<Column, int> own_strengths_;
};

}  // namespace

void read_pict(ModelBuilder& builder, std::string_view text) { PictReader(builder, text).read(); }

void read_pict_rules(ModelBuilder& builder, std::string_view text) {
  PictReader(builder, text).read_rules();
}

}  // namespace tway::model
