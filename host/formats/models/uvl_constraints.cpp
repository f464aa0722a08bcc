#include "formats/models/uvl_constraints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/text.hpp"
#include "model/limits.hpp"

namespace tway::model {
namespace {

Expression joined(Op op, Expression left, Expression right) {
  Expression both{op, "", left.line};
  both.operands.push_back(std::move(left));
  both.operands.push_back(std::move(right));
  return both;
}

/// An attribute counts as 0 where its feature is not selected.
Expression if_selected(const std::string& feature, const std::string& number, std::size_t line) {
  return joined(Op::kMultiply, {Op::kNumber, number, line}, {Op::kParameter, feature, line});
}

/// `sum(Price)` over all features, or `sum(Feature, Price)` over one and those below it. Files
/// have those two names in either order.
Expression take_aggregate(const ModelBuilder& builder, Tokens& tokens,
                          const std::vector<UvlFeature>& features) {
  const auto [kind, function, line] = tokens.take();
  tokens.take();
  std::string name = fmt::to_string(fmt::join(take_uvl_reference(tokens), "."));
  Column top = 0;
  if (tokens.skip(",")) {
    std::string other = fmt::to_string(fmt::join(take_uvl_reference(tokens), "."));
    if (builder.find(name)) std::swap(name, other);
    top = builder.require(other, line);
  }
  tokens.expect(")", "the ) that closes the function");
  if (function != "sum" && function != "avg") {
    return {Op::kText, "the function " + text::quote(function), line};
  }

  Expression sum{Op::kNumber, "0", line};
  Expression count = sum;
  std::size_t terms = 0;
  for (Column column = top; column < features[top].end; ++column) {
    const auto attribute = features[column].attributes.find(name);
    if (attribute == features[column].attributes.end() || attribute->second.empty()) continue;
    if (++terms > kMaxNesting) {
      builder.refuse_over_limit(line, fmt::format("a sum may have at most {} terms", kMaxNesting));
    }
    const std::string& feature = builder.model.parameters[column].name;
    sum = joined(Op::kAdd, std::move(sum), if_selected(feature, attribute->second, line));
    count = joined(Op::kAdd, std::move(count), {Op::kParameter, feature, line});
  }
  if (terms == 0) builder.fail(line, fmt::format("no feature has a number {}", text::quote(name)));
  return function == "sum" ? sum : joined(Op::kDivide, std::move(sum), std::move(count));
}

}  // namespace

std::vector<std::string> take_uvl_reference(Tokens& tokens) {
  std::vector<std::string> parts;
  do {
    const Token& next = tokens.peek();
    const bool is_word =
        next.kind == Token::Kind::kWord && next.spelling.find_first_not_of("0123456789.") == 0;
    const bool is_quoted = next.spelling.starts_with('"') && next.spelling.size() > 2;
    if (!is_word && !is_quoted) {
      tokens.fail_expecting(
          "a name, in double quotes unless it is one word that starts with a letter");
    }
    parts.push_back(tokens.content(tokens.take()));
  } while (!tokens.at_line_start() && tokens.skip("."));
  return parts;
}

Expression take_uvl_operand(const ModelBuilder& builder, Tokens& tokens,
                            const std::vector<UvlFeature>& features) {
  const auto [kind, spelling, line] = tokens.peek();
  if (spelling.starts_with('\'')) return {Op::kText, "a text", tokens.take().line};
  if (kind == Token::Kind::kWord && tokens.at("(", 1) && tokens.peek(1).line == line) {
    return take_aggregate(builder, tokens, features);
  }
  std::vector<std::string> parts = take_uvl_reference(tokens);
  const auto whole = [&] { return fmt::to_string(fmt::join(parts, ".")); };
  if (parts.size() == 1 || builder.find(whole())) return {Op::kWord, whole(), line};
  const std::string name = parts.back();
  parts.pop_back();
  const auto& attributes = features[builder.require(whole(), line)].attributes;
  const auto attribute = attributes.find(name);
  if (attribute == attributes.end()) {
    builder.fail(line,
                 fmt::format("{} has no attribute {}", text::quote(whole()), text::quote(name)));
  }
  if (attribute->second.empty()) return {Op::kText, "an attribute that is no number", line};
  return if_selected(whole(), attribute->second, line);
}

}  // namespace tway::model
