// DIMACS CNF and shapes: the two formats that are only numbers between spaces.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <utility>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "tway/limits.hpp"

namespace tway::model {
namespace {

constexpr std::size_t kMaxOfferedNames = 200;

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (const std::string_view piece : text::split(line, ' ')) {
    for (const std::string_view word : text::split(piece, '\t')) {
      if (!text::trim(word).empty()) words.push_back(text::trim(word));
    }
  }
  return words;
}

/// With values that count from 0, and called p1, p2, ... if `name` is empty.
void add_numbered(ModelBuilder& builder, std::string name, std::uint64_t values, std::size_t line) {
  builder.check_room(line, values);
  if (name.empty()) name = fmt::format("p{}", builder.model.parameters.size() + 1);
  ModelParameter parameter{std::move(name), {}};
  parameter.values.reserve(values);
  for (std::uint64_t value = 0; value < values; ++value) {
    parameter.values.push_back({std::to_string(value)});
  }
  builder.add_parameter(std::move(parameter), line);
}

class DimacsReader {
 public:
  explicit DimacsReader(ModelBuilder& builder) : builder_(builder) {}

  void read(std::string_view text) {
    for (const std::string_view line : text::split(text, '\n')) {
      builder_.check_stop();
      ++line_;
      const auto words = words_of(line);
      if (words.empty()) continue;
      // The SATLIB files end so.
      if (words[0] == "%") break;
      if (words[0].starts_with('c') || words[0].starts_with('C')) {
        read_comment(words);
      } else if (text::same_name(words[0], "p")) {
        read_header(words);
      } else {
        for (const std::string_view word : words) read_literal(word);
      }
    }
    if (header_line_ == 0) builder_.fail(1, "the line `p cnf VARIABLES CLAUSES` is missing");
    if (!clause_.empty()) end_clause();
    // Too few means a file cut short, whose other rules would be lost unseen.
    if (builder_.rules.size() != clauses_) {
      builder_.fail_unless_lenient(
          header_line_,
          fmt::format("this line announces {}, but the file has {}",
                      text::count_of(clauses_, "clause"), text::with_commas(builder_.rules.size())),
          "those are used");
    }
    add_variables();
    offer_sampling_set();
  }

 private:
  struct Name {
    std::string_view word;
    /// With all that follows it on the line.
    std::string_view whole;
    std::size_t line = 0;
  };

  void read_comment(std::span<const std::string_view> words) {
    if (words.size() < 3 || words[0].size() != 1) return;
    const bool shows = words[1] == "p" && words[2] == "show";
    if (shows || words[1] == "ind") {
      for (const std::string_view word : words.subspan(shows ? 3 : 2)) {
        if (const auto variable = text::parse_whole(word)) sampling_set_.insert(*variable);
      }
      return;
    }
    // `c 12 NAME`, where more may follow. Some converters write `12$` for a variable of their own.
    // A later line wins: prose such as `c 3 clauses` stands above the list of names.
    if (const auto variable = text::parse_whole(words[1].substr(0, words[1].find('$')))) {
      names_[*variable] = {words[2], {words[2].begin(), words.back().end()}, line_};
    }
  }

  /// What follows a name's first word is often a type or a remark, so it counts only if needed.
  void add_variables() {
    std::set<std::string_view> words;
    bool words_suffice = true;
    for (std::uint64_t variable = 1; variable <= variables_; ++variable) {
      const Name& name = names_[variable];
      if (name.line != 0 && !words.insert(name.word).second) words_suffice = false;
    }
    std::set<std::string> taken;
    for (std::uint64_t variable = 1; variable <= variables_; ++variable) {
      const Name& named = names_[variable];
      const std::size_t line = named.line == 0 ? header_line_ : named.line;
      std::string name = named.line == 0 ? fmt::format("p{}", variable)
                                         : std::string(words_suffice ? named.word : named.whole);
      while (!taken.insert(name).second) name += fmt::format("_{}", variable);
      add_numbered(builder_, name, 2, line);
    }
  }

  void offer_sampling_set() {
    std::vector<std::string_view> names;
    for (const std::uint64_t variable : sampling_set_) {
      if (variable < 1 || variable > variables_) continue;
      names.push_back(builder_.model.parameters[variable - 1].name);
    }
    const std::size_t count = names.size();
    if (count == 0 || count == variables_) return;
    if (count > kMaxOfferedNames) {
      names.resize(kMaxOfferedNames);
      names.emplace_back("...");
    }
    builder_.note(0,
                  fmt::format("its `c ind` or `c p show` lines list {} of the {}; {} requires "
                              "only their combinations",
                              text::with_commas(count), text::count_of(variables_, "variable"),
                              base::option("parameters", fmt::to_string(fmt::join(names, ",")))));
  }

  void read_header(std::span<const std::string_view> words) {
    if (header_line_ != 0) {
      builder_.fail(line_, fmt::format("a second `p` line; the first is line {}", header_line_));
    }
    const bool shaped = words.size() == 4 && text::same_name(words[1], "cnf");
    const auto variables = shaped ? text::parse_whole(words[2]) : std::nullopt;
    const auto clauses = shaped ? text::parse_whole(words[3]) : std::nullopt;
    if (!variables || !clauses) builder_.fail(line_, "expected `p cnf VARIABLES CLAUSES`");
    if (*variables > kMaxParameters) {
      builder_.refuse_over_limit(line_, fmt::format("a model may have at most {}",
                                                    text::count_of(kMaxParameters, "variable")));
    }
    header_line_ = line_;
    variables_ = *variables;
    clauses_ = *clauses;
  }

  void read_literal(std::string_view word) {
    const bool negated = word.starts_with('-');
    const auto variable = text::parse_whole(word.substr(negated ? 1 : 0));
    if (!variable) {
      builder_.fail(line_,
                    fmt::format("{} is not a number; a comment starts with c", text::quote(word)));
    }
    if (header_line_ == 0) builder_.fail(line_, "a clause comes before the `p cnf` line");
    if (*variable > variables_) {
      builder_.fail(line_, fmt::format("there is no variable {}: line {} announces {}", *variable,
                                       header_line_, variables_));
    }
    if (clause_.empty()) clause_line_ = line_;
    if (*variable == 0) {
      end_clause();
    } else {
      const Ref is_one = builder_.circuit.select(*variable - 1, {{0, 1}, {kFalse, kTrue}});
      clause_.push_back(negated ? negate(is_one) : is_one);
    }
  }

  void end_clause() {
    builder_.rules.push_back({builder_.circuit.any(std::exchange(clause_, {})), clause_line_});
  }

  ModelBuilder& builder_;
  std::size_t line_ = 0;
  std::size_t header_line_ = 0;
  std::uint64_t variables_ = 0;
  std::uint64_t clauses_ = 0;
  std::map<std::uint64_t, Name> names_;
  std::set<std::uint64_t> sampling_set_;
  std::vector<Ref> clause_;
  std::size_t clause_line_ = 0;
};

}  // namespace

void read_dimacs(ModelBuilder& builder, std::string_view text) { DimacsReader(builder).read(text); }

void read_shape(ModelBuilder& builder, std::string_view text) {
  // Counted whole first, so that a shape past the limits is refused before its values are named.
  std::vector<std::uint64_t> value_counts;
  std::uint64_t total = 0;
  for (const std::string_view line : text::split(text, '\n')) {
    for (const std::string_view word : words_of(line)) {
      const auto parts = text::split(word, '^');
      const auto values = text::parse_whole(parts.front());
      const auto count = text::parse_whole(parts.size() == 1 ? "1" : parts.back());
      if (parts.size() > 2 || values.value_or(0) == 0 || count.value_or(0) == 0) {
        builder.fail(0,
                     fmt::format("{} is not VALUES or VALUES^PARAMETERS, with both from 1 up, as "
                                 "in the shape 2^3 5",
                                 text::quote(word)));
      }
      builder.check_room(0, *values);
      for (std::uint64_t at = 0; at < *count; ++at) {
        value_counts.push_back(*values);
        total += *values;
        builder.check_totals(0, value_counts.size(), total);
      }
    }
  }
  for (const std::uint64_t values : value_counts) add_numbered(builder, "", values, 0);
}

}  // namespace tway::model
