#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

class CtwedgeReader {
 public:
  CtwedgeReader(ModelBuilder& builder, std::string_view text)
      : builder_(builder), tokens_(builder, text, 1) {}

  void read() {
    tokens_.expect("model", "`Model` and the model's name");
    while (!tokens_.at_end() && !tokens_.at(":", 1)) tokens_.take();
    tokens_.expect("parameters", "`Parameters:`");
    tokens_.expect(":", "a colon");
    while (!tokens_.at_end() && !at_constraints()) read_parameter();
    tokens_.take();
    tokens_.take();

    Translator translator(builder_);
    while (!tokens_.at_end()) {
      const std::size_t line = tokens_.peek().line;
      tokens_.expect("#", "the # that opens a constraint");
      const Expression rule = parse_rule(builder_, tokens_);
      tokens_.expect_closing("#", "an operator or the # that closes the constraint");
      tokens_.skip(";");
      translator.add_rule(rule, line);
    }
  }

 private:
  [[nodiscard]] bool at_constraints() const {
    return tokens_.at("constraints") && tokens_.at(":", 1) && !tokens_.at("boolean", 2) &&
           !tokens_.at("{", 2) && !tokens_.at("[", 2);
  }

  void read_parameter() {
    if (tokens_.peek().kind != Token::Kind::kWord) {
      tokens_.fail_expecting("a parameter's name or `Constraints:`");
    }
    const Token name = tokens_.take();
    ModelParameter parameter{tokens_.content(name), {}};
    tokens_.expect(":", "a colon after the parameter's name");
    if (tokens_.skip("boolean")) {
      parameter.values = {{"true"}, {"false"}};
    } else if (tokens_.skip("{")) {
      parameter.values = read_list(name.line);
    } else {
      tokens_.expect("[", "Boolean, values such as {a, b} or a range such as [1 .. 9]");
      parameter.values = read_range(name.line);
    }
    tokens_.skip(";");
    builder_.add_parameter(std::move(parameter), name.line);
  }

  /// Commas or spaces separate the values, so `-1` or `a+b` is one.
  std::vector<ModelValue> read_list(std::size_t line) {
    std::vector<ModelValue> values;
    const char* last_end = nullptr;
    std::size_t commas = 0;
    while (!tokens_.skip("}")) {
      if (tokens_.at_end() || tokens_.at(":") || tokens_.at("{") || tokens_.at(";")) {
        tokens_.fail_expecting(fmt::format("a value or the }} for the {{ on line {}", line));
      }
      if (tokens_.skip(",")) {
        ++commas;
        continue;
      }
      const Token token = tokens_.take();
      if (token.spelling.begin() != last_end) {
        builder_.check_room(line, values.size() + 1);
        values.emplace_back();
      }
      const bool inside_word = token.kind == Token::Kind::kWord && !values.back().name.empty();
      values.back().name += inside_word ? std::string(token.spelling) : tokens_.content(token);
      last_end = token.spelling.end();
    }
    if (commas > 0 && commas + 1 < values.size()) {
      builder_.fail_unless_lenient(line,
                                   "a space separates two values here, and commas the others; put "
                                   "a value with a space in double quotes, or add a comma");
    }
    return values;
  }

  std::int64_t read_whole() {
    const bool negative = tokens_.skip("-");
    const auto whole = text::parse_whole(tokens_.peek().spelling);
    if (!whole || *whole >= 1'000'000'000'000'000'000) {
      tokens_.fail_expecting("a whole number of at most 18 digits");
    }
    tokens_.take();
    return static_cast<std::int64_t>(*whole) * (negative ? -1 : 1);
  }

  std::vector<ModelValue> read_range(std::size_t line) {
    const std::int64_t first = read_whole();
    tokens_.expect("..", ".. between the ends of the range");
    const std::int64_t last = read_whole();
    tokens_.expect("]", "the ] that closes the range");
    const std::int64_t step = !tokens_.at(":", 1) && tokens_.skip("step") ? read_whole() : 1;
    if (first > last || step < 1) {
      builder_.fail(line, "a range runs upwards, with a step of at least 1");
    }
    builder_.check_room(line, (last - first) / step + 1);
    std::vector<ModelValue> values;
    for (std::int64_t value = first; value <= last; value += step) {
      values.push_back({std::to_string(value)});
    }
    return values;
  }

  ModelBuilder& builder_;
  Tokens tokens_;
};

}  // namespace

void read_ctwedge(ModelBuilder& builder, std::string_view text) {
  CtwedgeReader(builder, text).read();
}

}  // namespace tway::model
