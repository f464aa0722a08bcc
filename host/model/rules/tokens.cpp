// The lexical grammars, in PEGTL. They accept any text, and leave the complaints to the readers,
// which know what was expected.

#include "model/rules/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tao/pegtl.hpp>

#include "base/text.hpp"

namespace tway::model {
namespace {

using namespace tao::pegtl;
using Kind = Token::Kind;

// clang-format off
struct Space : sor<range<'\0', ' '>, utf8::one<0xA0, 0x202F, 0x3000, 0xFEFF>> {};
struct Blank : seq<not_at<one<'\n'>>, Space> {};
struct RestOfLine : star<not_one<'\n'>> {};
struct CurlyQuote : utf8::range<0x2018, 0x201E> {};
struct Letter : sor<alnum, one<'_', '$'>,
                    seq<not_at<Space>, not_at<CurlyQuote>, utf8::range<0x80, 0x10FFFF>>> {};
template <class Spelling> struct Keyword : seq<Spelling, not_at<Letter>> {};

struct Mantissa : sor<seq<plus<digit>, opt<one<'.'>, not_at<one<'.'>>, star<digit>>>,
                      seq<one<'.'>, plus<digit>>> {};
struct Number : seq<Mantissa, opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>,
                    not_at<opt<one<'.'>>, Letter>> {};
struct Word : sor<Number, list<plus<Letter>, one<'.'>>> {};

template <char Open, char Close>
struct Escaped : seq<one<Open>, until<one<Close>, opt<one<'\\'>>, not_one<'\n'>>> {};
template <char Quote> struct Plain : seq<one<Quote>, until<one<Quote>, not_one<'\n'>>> {};

struct PictText : Escaped<'"', '"'> {};
struct Bracketed : Escaped<'[', ']'> {};
struct Function : sor<TAO_PEGTL_ISTRING("IsNegative"), TAO_PEGTL_ISTRING("IsPositive")> {};
struct Call : seq<Function, star<Space>, one<'('>, until<one<')'>, not_one<';'>>> {};
struct OtherText : sor<Plain<'"'>, Plain<'\''>> {};
/// An opening mark with no closing one takes the rest of the line, so no text is scanned twice.
template <char... Marks> struct Unclosed : seq<one<Marks...>, RestOfLine> {};

struct Symbol : sor<TAO_PEGTL_STRING("<=>"), TAO_PEGTL_STRING("<->"), TAO_PEGTL_STRING("=>"),
                    TAO_PEGTL_STRING("->"), TAO_PEGTL_STRING("<>"), two<'&'>, two<'|'>, two<'.'>,
                    seq<one<'<', '>', '=', '!'>, one<'='>>, utf8::any, any> {};

struct SlashComment : sor<seq<two<'/'>, RestOfLine>,
                          seq<string<'/', '*'>, until<string<'*', '/'>>>> {};
struct OpenComment : seq<string<'/', '*'>, star<any>> {};
struct OpenCall : seq<Function, star<Space>, one<'('>, star<not_one<';'>>> {};

template <Kind, class Rule> struct As : seq<Rule> {};
template <class Gap, class... Rules> struct Stream : star<sor<Gap, Rules...>> {};

struct PictTokens : Stream<sor<Space, seq<one<'#'>, RestOfLine>>,
                           As<Kind::kQuoted, PictText>, As<Kind::kBracketed, Bracketed>,
                           As<Kind::kCall, Call>, As<Kind::kEnd, sor<Unclosed<'"', '['>, OpenCall>>,
                           As<Kind::kWord, Word>, As<Kind::kSymbol, Symbol>> {};
struct ActsTokens : Stream<Space, As<Kind::kQuoted, OtherText>,
                            As<Kind::kEnd, sor<Unclosed<'"', '\''>, OpenComment>>,
                            As<Kind::kWord, Word>, As<Kind::kSymbol, Symbol>> {};

/// CTWedge is an Xtext language: ^ makes a name of a keyword, and a backslash keeps a quote inside a text.
struct CtwedgeTokens : Stream<sor<Space, SlashComment>,
                              As<Kind::kQuoted, sor<Escaped<'"', '"'>, Escaped<'\'', '\''>, OtherText>>,
                              As<Kind::kEnd, sor<Unclosed<'"', '\''>, OpenComment>>,
                              As<Kind::kWord, seq<opt<one<'^'>, at<identifier_first>>, Word>>,
                              As<Kind::kSymbol, Symbol>> {};
struct UvlName : seq<Letter, star<sor<Letter, one<'#', '%', '?', '\\', '\'', ';'>>>> {};
struct UvlTokens : Stream<sor<Space, SlashComment>, As<Kind::kQuoted, OtherText>,
                          As<Kind::kEnd, sor<Unclosed<'"', '\''>, OpenComment>>,
                          As<Kind::kWord, sor<Number, UvlName>>, As<Kind::kSymbol, Symbol>> {};

template <class... Rules> struct HasLine : until<seq<star<Blank>, Rules...>, RestOfLine, any> {};
template <class Name>
struct Section : seq<one<'['>, star<Blank>, Name, opt<one<'s', 'S'>>, star<Blank>, one<']'>,
                     star<Blank>, sor<eolf, two<'-'>>> {};
struct Gaps : star<sor<Space, SlashComment>> {};

struct LooksLikeUvl : HasLine<TAO_PEGTL_STRING("features"), star<Blank>,
                              sor<eolf, seq<one<'/'>, one<'/', '*'>>>> {};
struct LooksLikeActs : HasLine<Section<TAO_PEGTL_ISTRING("Parameter")>> {};
struct LooksLikeDimacs : HasLine<istring<'p'>, plus<Blank>, TAO_PEGTL_ISTRING("cnf"), Blank> {};
struct LooksLikeCtwedge : seq<Gaps, Keyword<TAO_PEGTL_ISTRING("Model")>,
                              until<seq<TAO_PEGTL_ISTRING("Parameters"), Gaps, one<':'>>,
                                    sor<SlashComment, not_one<':', ',', '/'>>>> {};
struct LooksLikeShape : seq<star<Space>, digit, star<sor<digit, Space, one<'^'>>>, eof> {};

struct NamesParameter : until<one<':'>, sor<PictText, Bracketed, not_one<'"', '['>>> {};
struct MentionsParameter : until<one<'['>, not_one<','>> {};
struct RuleStart : seq<not_at<NamesParameter>,
                       sor<one<'[', '('>,
                           seq<Keyword<sor<istring<'i', 'f'>, istring<'n', 'o', 't'>>>,
                               not_at<until<one<','>, not_one<'[', '('>>>>,
                           seq<sor<Function, digit, one<'-', '.', '"'>>, MentionsParameter>>> {};
// clang-format on

using Input = memory_input<tracking_mode::lazy, tao::pegtl::eol::lf>;

template <class Rule>
bool matches(std::string_view text) {
  Input input(text.data(), text.size(), "");
  return parse<Rule>(input);
}

template <class Rule>
struct Collect : nothing<Rule> {};

template <Kind kind, class Rule>
struct Collect<As<kind, Rule>> {
  template <class Match>
  static void apply(const Match& match, std::vector<Token>& tokens) {
    tokens.push_back({kind, match.string_view()});
  }
};

std::vector<Token> scan(ModelFormat format, std::string_view text) {
  std::vector<Token> tokens;
  Input input(text.data(), text.size(), "");
  if (format == ModelFormat::kPict) {
    parse<PictTokens, Collect>(input, tokens);
  } else if (format == ModelFormat::kCtwedge) {
    parse<CtwedgeTokens, Collect>(input, tokens);
  } else if (format == ModelFormat::kUvl) {
    parse<UvlTokens, Collect>(input, tokens);
  } else {
    parse<ActsTokens, Collect>(input, tokens);
  }
  return tokens;
}

/// Any other backslash stays, as in a Windows path.
std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && text.find_first_of(R"(\"')", at + 1) == at + 1) ++at;
    plain += text[at];
  }
  return plain;
}

}  // namespace

Tokens::Tokens(ModelBuilder& builder, std::string_view text, std::size_t first_line)
    : builder_(builder), tokens_(scan(builder.format, text)) {
  std::size_t line = first_line;
  const char* counted = text.begin();
  for (Token& token : tokens_) {
    line += std::count(counted, token.spelling.begin(), '\n');
    counted = token.spelling.begin();
    token.line = line;
    if (token.kind == Kind::kEnd) {
      builder.fail(line, fmt::format("a quote, bracket or comment is never closed in {}",
                                     text::quote(token.spelling)));
    }
  }
  tokens_.push_back({Kind::kEnd, {}, line});
}

const Token& Tokens::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

Token Tokens::take() {
  const Token token = peek();
  if (!at_end()) ++next_;
  return token;
}

bool Tokens::at(std::string_view spelling, std::size_t ahead) const {
  return std::ranges::equal(peek(ahead).spelling, spelling, {}, [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
  });
}

bool Tokens::skip(std::string_view spelling) {
  if (!at(spelling)) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view spelling, std::string_view expected) {
  if (!skip(spelling)) fail_expecting(expected);
}

void Tokens::expect_closing(std::string_view spelling, std::string_view expected) {
  const std::size_t line = tokens_[next_ - 1].line;
  if (skip(spelling)) return;
  std::string cause = mismatch(expected);
  if (peek().line != line) cause += fmt::format(" on line {}", peek().line);
  builder_.fail(line, cause);
}

void Tokens::fail_expecting(std::string_view expected) const {
  builder_.fail(peek().line, mismatch(expected));
}

std::string Tokens::mismatch(std::string_view expected) const {
  const Token& found = peek();
  if (at_end()) return fmt::format("expected {}, but nothing follows", expected);
  if (matches<CurlyQuote>(found.spelling)) {
    return fmt::format("expected {}, but found a curly quote, not a straight one", expected);
  }
  return fmt::format("expected {}, but found {}", expected,
                     found.kind == Kind::kQuoted ? "the text " + text::quote(content(found))
                                                 : text::quote(found.spelling));
}

std::string Tokens::content(const Token& token) const {
  if (token.kind == Kind::kWord || token.kind == Kind::kSymbol || token.kind == Kind::kEnd) {
    const bool escaped = token.kind == Kind::kWord && token.spelling.starts_with('^');
    return std::string(token.spelling.substr(escaped ? 1 : 0));
  }
  std::string_view inside = token.spelling.substr(0, token.spelling.size() - 1);
  if (token.kind == Kind::kCall)
    return std::string(text::trim(inside.substr(inside.find('(') + 1)));
  inside.remove_prefix(1);
  if (builder_.format == ModelFormat::kCtwedge) return without_escapes(inside);
  if (!builder_.is_pict()) return std::string(inside);
  std::string unescaped;
  for (std::size_t at = 0; at < inside.size(); ++at) {
    const bool escaped = inside[at] == '\\';
    if (escaped) ++at;
    if (escaped && std::string_view("\\\"]").find(inside[at]) == std::string::npos) {
      builder_.fail(token.line, R"(a backslash may only precede \, " or ]; write \\ for one)");
    }
    unescaped += inside[at];
  }
  return unescaped;
}

std::optional<ModelFormat> format_by_keywords(std::string_view text) {
  if (matches<LooksLikeShape>(text)) return ModelFormat::kShape;
  if (matches<LooksLikeCtwedge>(text)) return ModelFormat::kCtwedge;
  if (matches<LooksLikeActs>(text)) return ModelFormat::kActs;
  if (matches<LooksLikeDimacs>(text)) return ModelFormat::kDimacs;
  if (matches<LooksLikeUvl>(text)) return ModelFormat::kUvl;
  return std::nullopt;
}

bool starts_pict_rule(std::string_view line) { return matches<RuleStart>(line); }

}  // namespace tway::model
