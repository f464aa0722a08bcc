// The Universal Variability Language: a tree of features and groups, by indentation.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "formats/models/features.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/uvl_constraints.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

class UvlReader {
 public:
  UvlReader(ModelBuilder& builder, std::string_view text)
      : builder_(builder), lines_(text::split(text, '\n')), tokens_(builder, text, 1) {}

  void read() {
    if (skip_word("namespace")) skip_line();
    for (std::size_t outer = indent(); at_word("include") || at_word("imports"); outer = indent()) {
      const bool imports = tokens_.take().spelling == "imports";
      if (imports && indent() > outer) {
        builder_.fail(tokens_.peek().line,
                      "imports are not followed; put the features of all the "
                      "files into one, or export that as DIMACS");
      }
      while (indent() > outer) skip_line();
    }
    if (!skip_word("features")) tokens_.fail_expecting("`features`");
    end_line();
    read_feature(0);

    Translator translator(builder_);
    const auto read_constraint = [&] {
      const std::size_t line = tokens_.peek().line;
      const auto take_operand = [&] { return take_uvl_operand(builder_, tokens_, features_); };
      translator.add_rule(parse_rule(builder_, tokens_, take_operand), line);
    };
    if (!tokens_.at_end() && !skip_word("constraints")) {
      tokens_.fail_expecting(
          "`constraints` after the root feature, or a line that is indented further");
    }
    while (!tokens_.at_end()) {
      read_constraint();
      if (!tokens_.at_line_start()) tokens_.fail_expecting("an operator or the end of the line");
    }
    for (const std::size_t position : attached_constraints_) {
      tokens_.seek(position);
      const bool is_list = tokens_.skip("[");
      if (is_list && tokens_.skip("]")) continue;
      do {
        read_constraint();
      } while (is_list && tokens_.skip(","));
      if (is_list) tokens_.expect("]", "an operator, a comma or ]");
      if (!tokens_.at(",")) tokens_.expect("}", "an operator, a comma or }");
    }
  }

 private:
  static constexpr std::size_t kAny = std::numeric_limits<std::size_t>::max();
  using Bounds = std::pair<std::size_t, std::size_t>;

  [[nodiscard]] bool at_word(std::string_view word) const {
    return tokens_.peek().spelling == word;
  }
  bool skip_word(std::string_view word) { return at_word(word) && tokens_.take().line > 0; }

  void skip_line() {
    do {
      tokens_.take();
    } while (!tokens_.at_line_start());
  }

  void end_line() {
    if (!tokens_.at_line_start()) {
      tokens_.fail_expecting(
          "the end of the line (a name with spaces or signs needs double quotes)");
    }
  }

  /// Of the next token's line. A tab reaches the next multiple of 8, as in UVL's own lexer.
  [[nodiscard]] std::size_t indent() const {
    if (tokens_.at_end()) return 0;
    const std::string_view line = lines_[tokens_.peek().line - 1];
    std::size_t width = 0;
    for (const char byte : std::string_view(line.begin(), text::trim(line).begin())) {
      if ((byte & 0xC0) != 0x80) width += byte == '\t' ? 8 - width % 8 : 1;
    }
    return width;
  }

  /// Calls `read_one` for each line below one of this indentation.
  template <class Read>
  void read_block(std::size_t outer, const Read& read_one) {
    for (const std::size_t inner = indent(); indent() > outer; read_one()) {
      if (indent() == inner) continue;
      builder_.fail(tokens_.peek().line,
                    "this line is indented unlike those before it; check for "
                    "tabs among spaces");
    }
  }

  Feature read_feature(std::size_t depth) {
    const std::size_t own_indent = indent();
    const std::size_t line = tokens_.peek().line;
    const Token& after = tokens_.peek(1);
    const bool name_follows =
        after.line == line && after.spelling != "cardinality" &&
        (after.kind == Token::Kind::kWord || after.kind == Token::Kind::kQuoted);
    // A feature is selected or not, whatever its type.
    if (name_follows &&
        (at_word("Boolean") || at_word("Integer") || at_word("Real") || at_word("String"))) {
      tokens_.take();
    }
    const std::string name = fmt::to_string(fmt::join(take_uvl_reference(tokens_), "."));
    const Feature feature = add_feature(builder_, name, depth, line);
    features_.emplace_back();
    if (!tokens_.at_line_start() && skip_word("cardinality") && read_bounds().second > 1) {
      builder_.fail_unless_lenient(
          line,
          fmt::format("{} may have several copies, but a row holds a feature once",
                      text::quote(name)),
          "it is selected or not");
    }
    if (tokens_.skip("{")) read_attributes(features_.back());
    end_line();
    read_block(own_indent, [&] { read_group(feature, depth); });
    features_[feature.column].end = features_.size();
    return feature;
  }

  void read_group(Feature parent, std::size_t depth) {
    const std::size_t own_indent = indent();
    const std::size_t line = tokens_.peek().line;
    const bool mandatory = skip_word("mandatory");
    Bounds bounds{0, kAny};
    if (mandatory || skip_word("optional")) {
    } else if (skip_word("or")) {
      bounds = {1, kAny};
    } else if (skip_word("alternative")) {
      bounds = {1, 1};
    } else if (tokens_.at("[")) {
      bounds = read_bounds();
    } else {
      tokens_.fail_expecting("mandatory, optional, or, alternative or bounds such as [1..3]");
    }
    end_line();
    std::vector<Feature> children;
    read_block(own_indent, [&] { children.push_back(read_feature(depth + 1)); });
    if (children.empty()) builder_.fail(line, "this group has no features; indent them further");
    add_feature_group(builder_, parent, children, mandatory ? children.size() : bounds.first,
                      bounds.second, line);
  }

  /// `[2]`, `[1..3]` or `[1..*]`
  Bounds read_bounds() {
    const auto whole = [&] {
      const auto number = text::parse_whole(tokens_.peek().spelling);
      if (!number) tokens_.fail_expecting("a whole number");
      tokens_.take();
      return *number;
    };
    const std::size_t line = tokens_.peek().line;
    tokens_.expect("[", "bounds such as [1..3]");
    const std::size_t least = whole();
    std::size_t most = least;
    if (tokens_.skip("..")) most = tokens_.skip("*") ? kAny : whole();
    tokens_.expect("]", "the ] that closes the bounds");
    if (least > most) builder_.fail(line, "the lower bound is above the upper one");
    return {least, most};
  }

  /// Keeps the numbers, and the places of constraints, which may name later features.
  void read_attributes(UvlFeature& feature) {
    while (!tokens_.skip("}")) {
      if (skip_word("constraint") || skip_word("constraints")) {
        attached_constraints_.push_back(tokens_.position());
      } else {
        auto& value = feature.attributes[take_uvl_reference(tokens_).back()];
        const std::string sign = tokens_.skip("-") ? "-" : "";
        if (parse_decimal(tokens_.peek().spelling)) value = sign + tokens_.content(tokens_.peek());
      }
      for (int open = 0; open > 0 || !(tokens_.at("}") || tokens_.skip(",")); tokens_.take()) {
        if (tokens_.at_end()) tokens_.fail_expecting("the } that closes the attributes");
        if (tokens_.at("{") || tokens_.at("[") || tokens_.at("(")) ++open;
        if (tokens_.at("}") || tokens_.at("]") || tokens_.at(")")) --open;
      }
    }
  }

  ModelBuilder& builder_;
  std::vector<std::string_view> lines_;
  Tokens tokens_;
  /// By column.
  std::vector<UvlFeature> features_;
  std::vector<std::size_t> attached_constraints_;
};

}  // namespace

void read_uvl(ModelBuilder& builder, std::string_view text) { UvlReader(builder, text).read(); }

}  // namespace tway::model
