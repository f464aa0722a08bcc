#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/rules/builder.hpp"

namespace tway::model {

struct Token {
  enum class Kind {
    kEnd,
    /// A name, a keyword or a number.
    kWord,
    kQuoted,
    /// PICT's [Name].
    kBracketed,
    /// PICT's IsNegative(Name) or IsPositive(Name).
    kCall,
    kSymbol,
  };

  Kind kind = Kind::kEnd;
  /// As written; it points into the source.
  std::string_view spelling{};
  std::size_t line = 0;
};

/// The tokens of a stretch of text, by the lexical rules of the builder's format.
class Tokens {
 public:
  Tokens(ModelBuilder& builder, std::string_view text, std::size_t first_line);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  Token take();
  /// How many tokens were taken, and a way back there.
  [[nodiscard]] std::size_t position() const { return next_; }
  void seek(std::size_t position) { next_ = position; }
  /// Whether the next token is the first of its line.
  [[nodiscard]] bool at_line_start() const {
    return next_ == 0 || at_end() || tokens_[next_ - 1].line != peek().line;
  }
  [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::kEnd; }
  /// Whether a symbol or a word, given in lower case and matched in any, comes next.
  [[nodiscard]] bool at(std::string_view spelling, std::size_t ahead = 0) const;
  bool skip(std::string_view spelling);
  /// `expected` completes the sentence "expected ...".
  void expect(std::string_view spelling, std::string_view expected);
  /// The same for what ends a rule. Its absence shows only on a later line, but belongs to this
  /// one.
  void expect_closing(std::string_view spelling, std::string_view expected);
  [[noreturn]] void fail_expecting(std::string_view expected) const;

  /// What stands between the quotes, brackets or parentheses; any other token's spelling.
  [[nodiscard]] std::string content(const Token& token) const;

 private:
  [[nodiscard]] std::string mismatch(std::string_view expected) const;

  ModelBuilder& builder_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

/// The formats that a keyword or a mark gives away.
std::optional<ModelFormat> format_by_keywords(std::string_view text);

/// Whether a line of a PICT model starts its constraints.
bool starts_pict_rule(std::string_view line);

}  // namespace tway::model
