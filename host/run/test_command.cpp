#include "tway/test_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "locate/evidence/checks.hpp"
#include "model/names.hpp"
#include "run/process.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

/// Text, and perhaps a placeholder after it.
struct Piece {
  std::string text;
  /// A position among the parameters' names and then the other columns'.
  std::optional<std::size_t> name;
  bool drops_word_if_empty = false;
};

using Word = std::vector<Piece>;

/// If `rest` starts with a placeholder, completes the piece with it and returns its length.
std::size_t read_placeholder(std::string_view rest, const std::vector<std::string>& names,
                             const model::NameIndex& loosely, Piece& piece) {
  if (!rest.starts_with('{')) return 0;
  for (const std::string_view end : {"}", "?}"}) {
    const auto exact = std::ranges::find_if(names, [&](const std::string& name) {
      return !name.empty() && rest.substr(1).starts_with(name) &&
             rest.substr(1 + name.size()).starts_with(end);
    });
    if (exact == names.end()) continue;
    piece.name = exact - names.begin();
    piece.drops_word_if_empty = end.size() > 1;
    return 1 + exact->size() + end.size();
  }
  const std::size_t close = rest.find('}');
  if (close == rest.npos || piece.text.ends_with('$')) return 0;
  const std::string_view name = rest.substr(1, close - 1);
  piece.name = loosely.find(name);
  if (!piece.name && name.ends_with('?')) {
    piece.name = loosely.find(name.substr(0, name.size() - 1));
    piece.drops_word_if_empty = piece.name.has_value();
  }
  return piece.name ? close + 1 : 0;
}

Word parse_word(std::string_view text, const std::vector<std::string>& names,
                const model::NameIndex& loosely) {
  Word pieces(1);
  while (!text.empty()) {
    const std::size_t length = read_placeholder(text, names, loosely, pieces.back());
    if (length > 0) {
      pieces.emplace_back();
    } else {
      pieces.back().text += text.front();
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return pieces;
}

/// Braces are common in scripts. So only a near miss of a parameter that is never passed is an
/// error, and only what could be a name gets a warning.
void check_other_braces(std::string_view literal, const std::vector<std::string>& not_passed,
                        const std::vector<std::string>& names, const Context& context) {
  for (std::size_t open = literal.find('{'); open != std::string_view::npos;
       open = literal.find('{', open + 1)) {
    const std::size_t close = literal.find('}', open);
    if (close == std::string_view::npos) return;
    std::string_view name = literal.substr(open + 1, close - open - 1);
    if (name.ends_with('?')) name.remove_suffix(1);
    if (name.empty() || (open > 0 && literal[open - 1] == '$')) continue;
    if (text::closest(name, not_passed)) {
      throw InputError(fmt::format("the command's {{{}}} names no parameter{}", name,
                                   text::did_you_mean(name, not_passed)));
    }
    if (name.find_first_of("\"'$(),:;<=>[]{|&\\\n") == name.npos && !text::parse_whole(name)) {
      context.note(fmt::format("warning: {} in the command names no column, and stays as it is{}",
                               text::quote(literal.substr(open, close - open + 1)),
                               text::did_you_mean(name, names)));
    }
  }
}

}  // namespace

struct TestCommand::State {
  CommandOptions options;
  std::vector<Parameter> parameters;
  std::vector<Word> words{};
  /// For each name.
  std::vector<bool> is_passed{};

  void parse(const std::vector<std::string>& names, const model::NameIndex& loosely) {
    words.clear();
    is_passed.resize(names.size());
    for (const std::string& word : options.words) {
      for (const Piece& piece : words.emplace_back(parse_word(word, names, loosely))) {
        if (piece.name) is_passed[*piece.name] = true;
      }
    }
  }

  void note_empty_arguments(const Context& context) const {
    for (const Word& word : words) {
      const auto& [before, name, drops_word] = word.front();
      if (word.size() != 2 || !before.empty() || !word.back().text.empty() || drops_word || !name ||
          *name >= parameters.size()) {
        continue;
      }
      const Parameter& parameter = parameters[*name];
      if (std::ranges::count(parameter.values, "") == 0) continue;
      context.note(fmt::format(
          "where {0} is empty, the command gets an empty argument; {{{0}?}} would leave it out",
          parameter.name));
    }
  }
};

TestCommand::TestCommand(CommandOptions options, std::vector<Parameter> parameters,
                         const std::vector<std::string>& other_columns, const Context& context) {
  if (options.words.empty()) throw InputError("the command is empty");
  if (parameters.empty()) throw InputError("there is no parameter to give to the command");
  if (const auto limit = options.timeout_seconds; limit && (std::isnan(*limit) || *limit <= 0)) {
    throw InputError("a time-out is a number of seconds above 0");
  }
  State state{std::move(options), std::move(parameters)};
  const std::size_t width = state.parameters.size();
  std::vector<std::string> names(width);
  std::ranges::transform(state.parameters, names.begin(), &Parameter::name);
  for (const std::string& name : other_columns) {
    const auto is_same = [&](const Parameter& other) { return text::same_name(other.name, name); };
    names.push_back(std::ranges::any_of(state.parameters, is_same) ? "" : name);
  }
  // Letter case is set aside only for names that are nowhere spelt exactly.
  model::NameIndex unspelt(/*case_sensitive=*/false);
  state.parse(names, unspelt);
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (!state.is_passed[at] && !names[at].empty()) unspelt.add(names[at], at);
  }
  state.parse(names, unspelt);

  std::vector<std::string> not_passed;
  for (std::size_t at = 0; at < width; ++at) {
    if (!state.is_passed[at]) not_passed.push_back(names[at]);
  }
  for (const Word& word : state.words) {
    for (const Piece& piece : word) check_other_braces(piece.text, not_passed, names, context);
  }
  state.note_empty_arguments(context);
  state_ = std::make_shared<const State>(std::move(state));
  // A real test's name stands for all of its values.
  if (!other_columns_used().empty() || not_passed.empty()) return;
  if (not_passed.size() == width) {
    throw InputError(fmt::format(
        "the command names no parameter, so every run would be the same; write {{{}}} where that "
        "value belongs, and likewise the others",
        names.front()));
  }
  context.note(
      fmt::format("the command is not told the value of {}", text::quote_list(not_passed)));
}

std::vector<Column> TestCommand::parameters_not_passed() const {
  std::vector<Column> columns;
  for (Column column = 0; column < state_->parameters.size(); ++column) {
    if (!state_->is_passed[column]) columns.push_back(column);
  }
  return columns;
}

std::vector<std::size_t> TestCommand::other_columns_used() const {
  std::vector<std::size_t> used;
  for (std::size_t at = state_->parameters.size(); at < state_->is_passed.size(); ++at) {
    if (state_->is_passed[at]) used.push_back(at - state_->parameters.size());
  }
  return used;
}

std::vector<std::string> TestCommand::words_for(std::span<const Value> row,
                                                std::span<const std::string> other_cells) const {
  const std::vector<Parameter>& parameters = state_->parameters;
  locating::check_cells(row, parameters);
  const auto value_of = [&](std::size_t name) -> std::string_view {
    if (name < row.size()) {
      return row[name] == kUnset ? std::string_view() : parameters[name].values[row[name]];
    }
    if (name - row.size() < other_cells.size()) return text::trim(other_cells[name - row.size()]);
    throw InputError("the command names a column that is no parameter, and this row lacks it");
  };
  std::vector<std::string> words;
  for (const Word& pieces : state_->words) {
    std::string word;
    bool is_dropped = false;
    for (const Piece& piece : pieces) {
      const std::string_view value = piece.name ? value_of(*piece.name) : "";
      is_dropped = is_dropped || (piece.drops_word_if_empty && value.empty());
      word.append(piece.text).append(value);
    }
    if (!is_dropped) words.push_back(std::move(word));
  }
  return words;
}

TestRun TestCommand::run(std::span<const Value> row, std::span<const std::string> other_cells,
                         const std::stop_token& stop) const {
  std::vector<std::string> words = words_for(row, other_cells);
  if (words.empty()) throw InputError("empty values leave no word of the command");
  return locating::run_process(std::move(words), state_->options, stop);
}

}  // namespace tway
