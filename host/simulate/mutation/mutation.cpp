#include <optional>

#include "simulate/mutation/mutants.hpp"

namespace tway::simulating {
namespace {

constexpr Token kNot{Symbol::kNot};
constexpr Token kAnd{Symbol::kAnd};
constexpr Token kOr{Symbol::kOr};
constexpr Token kOpen{Symbol::kOpen};
constexpr Token kClose{Symbol::kClose};

Tokens replaced(const Tokens& tokens, std::size_t begin, std::size_t end, const Tokens& with) {
  Tokens result(tokens.begin(), tokens.begin() + begin);
  for (const Token token : with) result.push_back(token);
  for (std::size_t at = end; at < tokens.size(); ++at) result.push_back(tokens[at]);
  return result;
}

/// How far the text reaches from `from`, leftwards (step -1) or rightwards (+1), until it meets an
/// enclosing bracket or, outside brackets, a token that `stops`. Returns the last position inside.
template <class Stops>
std::size_t reach(const Tokens& tokens, std::size_t from, int step, const Stops& stops) {
  int depth = 0;
  // Stepping left of 0 wraps round, which ends the loop too.
  for (std::size_t at = from + step; at < tokens.size(); from = at, at += step) {
    if (tokens[at] == kOpen) depth += step;
    if (tokens[at] == kClose) depth -= step;
    if (depth < 0 || (depth == 0 && stops(tokens[at]))) break;
  }
  return from;
}

Tokens without_brackets(const Tokens& tokens, std::size_t open) {
  const std::size_t close = reach(tokens, open, +1, [](Token) { return false; }) + 1;
  return replaced(replaced(tokens, close, close + 1, {}), open, open + 1, {});
}

/// Connectives group from the left: the second & of a & b & c & d forms a & b & c.
Tokens negated_around(const Tokens& tokens, std::size_t connective) {
  const Token own = tokens[connective];
  const std::size_t begin =
      reach(tokens, connective, -1, [&](Token token) { return own == kAnd && token == kOr; });
  const std::size_t end =
      reach(tokens, connective, +1, [&](Token token) { return token == own || token == kOr; }) + 1;
  return replaced(replaced(tokens, end, end, {kClose}), begin, begin, {kNot, kOpen});
}

/// None if the literal is the whole expression.
std::optional<Tokens> without_literal(const Tokens& tokens, std::size_t variable) {
  std::size_t begin = variable;
  std::size_t end = variable + 1;
  const auto before = [&](Token token) { return begin > 0 && tokens[begin - 1] == token; };
  const auto after = [&](Token token) { return end < tokens.size() && tokens[end] == token; };
  while (before(kNot) || (before(kOpen) && after(kClose))) {
    if (before(kOpen)) ++end;
    --begin;
  }
  for (const Token connective : {kAnd, kOr}) {
    if (before(connective)) return replaced(tokens, begin - 1, end, {});
    if (after(connective)) return replaced(tokens, begin, end + 1, {});
  }
  return std::nullopt;
}

/// What the mutation may put in the place of one occurrence of a variable.
std::vector<Tokens> substitutes(Token variable, std::size_t variables, Mutation mutation) {
  if (mutation == Mutation::kLnf) return {{kNot, variable}};
  if (mutation == Mutation::kSa0) return {{{Symbol::kFalse}}};
  if (mutation == Mutation::kSa1) return {{{Symbol::kTrue}}};
  std::vector<Tokens> result;
  for (std::size_t index = 0; index < variables; ++index) {
    const Token other{Symbol::kVariable, static_cast<std::uint8_t>(index)};
    if (mutation != Mutation::kLrf) {
      const Token connective = mutation == Mutation::kCcf ? kAnd : kOr;
      result.push_back({kOpen, variable, connective, other, kClose});
      result.push_back({kOpen, variable, connective, kNot, other, kClose});
    } else if (other != variable) {
      result.push_back({other});
      result.push_back({kNot, other});
    }
  }
  return result;
}

}  // namespace

std::vector<Tokens> mutate(const Expression& expression, Mutation mutation) {
  const Tokens& tokens = expression.tokens;
  std::vector<Tokens> mutants;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token token = tokens[at];
    const bool connective = token == kAnd || token == kOr;
    const bool variable = token.symbol == Symbol::kVariable;
    switch (mutation) {
      case Mutation::kAsf:
        if (token == kOpen) mutants.push_back(without_brackets(tokens, at));
        break;
      case Mutation::kEnf:
        if (connective) mutants.push_back(negated_around(tokens, at));
        break;
      case Mutation::kOrf:
        if (connective)
          mutants.push_back(replaced(tokens, at, at + 1, {token == kAnd ? kOr : kAnd}));
        break;
      case Mutation::kMlf:
        if (!variable) break;
        if (auto shorter = without_literal(tokens, at)) mutants.push_back(std::move(*shorter));
        break;
      default:
        if (!variable) break;
        for (const Tokens& substitute : substitutes(token, expression.variables.size(), mutation)) {
          mutants.push_back(replaced(tokens, at, at + 1, substitute));
        }
    }
  }
  return mutants;
}

}  // namespace tway::simulating
