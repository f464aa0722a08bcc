#include "run/test_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <utility>

#include "base/files.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "model/names.hpp"
#include "run/process.hpp"
#include "suite/columns.hpp"
#include "tway/errors.hpp"

namespace tway::running {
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
                             const text::NameIndex& loosely, Piece& piece) {
  // In ${Name} the braces are a shell's.
  if (!rest.starts_with('{') || piece.text.ends_with('$')) return 0;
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
  if (close == rest.npos) return 0;
  const std::string_view name = rest.substr(1, close - 1);
  piece.name = loosely.find(name);
  if (!piece.name && name.ends_with('?')) {
    piece.name = loosely.find(name.substr(0, name.size() - 1));
    piece.drops_word_if_empty = piece.name.has_value();
  }
  return piece.name ? close + 1 : 0;
}

Word parse_word(std::string_view text, const std::vector<std::string>& names,
                const text::NameIndex& loosely) {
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

/// A test that gets a slip as plain text may well pass, so braces around an unknown name are an
/// error. Those that scripts commonly have are not, unless a parameter is missing or close.
void check_other_braces(std::string& text, std::string_view word,
                        const std::vector<std::string>& missing,
                        const std::vector<std::string>& names) {
  for (std::size_t open = 0; (open = text.find('{', open)) != text.npos; ++open) {
    const std::size_t close = text.find('}', open);
    if (close == text.npos) return;
    std::string name = text.substr(open + 1, close - open - 1);
    if (name.ends_with('?')) name.pop_back();
    const char before = open > 0 ? text[open - 1] : ' ';
    const bool is_awk = text::trim(name) == "print" || text::trim(name).starts_with("print ");
    if (is_awk || text::trim(name).empty() || text::parse_whole(name) || name.starts_with('.') ||
        name.find_first_of("\"'$(),:;<=>[]{|&*\\\n") != name.npos ||
        std::string_view(missing.empty() ? "$%^@{" : "$%^@").find(before) !=
            std::string_view::npos) {
      continue;
    }
    if (before == '\\') {
      text.erase(--open, 1);
      continue;
    }
    const bool is_script = word.find_first_of(" \"'(;") != word.npos &&
                           std::isupper(static_cast<unsigned char>(name[0])) == 0;
    if (is_script && missing.empty() && !text::closest(name, names)) continue;
    throw InputError(fmt::format(
        "the command's {{{0}}} is none of {1}; to pass it as text, write \\{{{0}}} in quotes{2}",
        name, text::quote_list(names), text::did_you_mean(name, names)));
  }
}

/// Refuses such as $Name, %Name% and {Name for a parameter that is passed nowhere.
void check_other_marks(std::string_view text, const std::string& name) {
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    const unsigned char before = at > 0 ? text[at - 1] : ' ';
    const unsigned char after = at + name.size() < text.size() ? text[at + name.size()] : ' ';
    if (std::isalnum(before) != 0 || std::isalnum(after) != 0 || after == '_') continue;
    if (before == '{' || before == '$' || after == '}' || (before == '%' && after == '%') ||
        (before == '<' && after == '>') || (before == '[' && after == ']')) {
      throw InputError(fmt::format(
          "{} in the command would not get the value of {}; write {{{}}}, with no $ before it",
          text::quote(text), text::quote(name), name));
    }
  }
}

/// A command's words, and which of the names they hold.
struct Command {
  std::vector<Word> words{};
  std::vector<bool> is_passed{};
};

Command parse_command(const std::vector<std::string>& words,
                      const std::vector<std::string>& names) {
  Command command{.is_passed = std::vector<bool>(names.size())};
  text::NameIndex loosely(/*case_sensitive=*/false);
  const auto parse = [&] {
    command.words.clear();
    for (const std::string& word : words) {
      for (const Piece& piece : command.words.emplace_back(parse_word(word, names, loosely))) {
        if (piece.name) command.is_passed[*piece.name] = true;
      }
    }
  };
  parse();
  // Letter case is set aside only for names that are nowhere spelt exactly.
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (!command.is_passed[at] && !names[at].empty()) loosely.add(names[at], at);
  }
  parse();
  return command;
}

/// A value is never split, and never searched for names itself.
std::vector<std::string> fill_in(const Command& command, std::span<const std::string> values) {
  std::vector<std::string> words;
  for (const Word& pieces : command.words) {
    std::string word;
    bool is_dropped = false;
    for (const Piece& piece : pieces) {
      word += piece.text;
      if (!piece.name) continue;
      word += values[*piece.name];
      is_dropped = is_dropped || (piece.drops_word_if_empty && values[*piece.name].empty());
    }
    if (!is_dropped) words.push_back(std::move(word));
  }
  if (words.empty()) throw InputError("empty values leave no word of the command");
  return words;
}

/// How a parameter's values reach the command: a real row's as its cell is written, and an invented
/// row's as the table first writes them. The prefix of a negative value is no part of it.
class Spelling {
 public:
  Spelling(const Parameter& parameter, Column position, const Table& table, const Model* model)
      : position_(position),
        model_(model),
        values_(parameter.values),
        index_(model != nullptr ? model::index_values(*model, position)
                                : text::NameIndex(values_)) {
    if (table.format() > TableFormat::kJson) return;
    column_ = table.find_column(parameter.name);
    const auto cells = column_ ? table.column(*column_) : std::vector<std::string>();
    for (const std::string& cell : std::views::reverse(cells)) {
      if (const auto value = index_.find_cell(cell)) values_[*value] = cell;
    }
  }

  /// `cells` are those of the table's row, or none.
  void spell(std::span<const Value> row, std::span<const std::string> cells,
             std::vector<std::string>& values) const {
    const Value value = row[position_];
    if (value == kUnset) return;
    const bool is_written = column_ && !cells.empty() && index_.find_cell(cells[*column_]) == value;
    std::string& text = values[position_] = is_written ? cells[*column_] : values_[value];
    if (model_ != nullptr && model_->parameters[position_].values[value].negative &&
        text.starts_with(model_->negative_prefix)) {
      text.erase(0, 1);
    }
  }

 private:
  Column position_;
  const Model* model_;
  std::vector<std::string> values_;
  text::NameIndex index_;
  std::optional<Column> column_;
};

/// From an ID, or one of the columns that the command names, or else all of those together.
std::vector<std::string> test_names(const Table& table, std::vector<Column> columns) {
  const std::vector<Column> unique = suite::identifier_columns(table, columns);
  if (!unique.empty()) columns = {unique.front()};
  if (const auto id = find_id_column(table)) columns = {*id};
  std::vector<std::string> names(columns.empty() ? 0 : table.size());
  for (const Column column : columns) {
    const std::vector<std::string> cells = table.column(column);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      names[row] = text::trim(names[row] + ' ' + std::string(text::trim(cells[row])));
    }
  }
  return names;
}

/// A digest of the words, the program, and the scripts and sources that they name. Other files may
/// be ones that the command writes.
std::string fingerprint_of(const std::vector<std::string>& words) {
  constexpr std::string_view kSources[] = {".sh", ".py", ".js",  ".ts", ".rb", ".pl",
                                           ".c",  ".cc", ".cpp", ".cu", ".rs", ".go"};
  std::string all;
  for (const std::string& word : words) {
    all += fmt::format("{}:{}", word.size(), word);
    std::error_code absent;
    if (std::filesystem::file_size(word, absent) > files::kMaxTextBytes || absent) continue;
    std::string start(2, ' ');
    if (!std::ifstream(word).read(start.data(), 2)) continue;
    if (&word == words.data() || start == "#!" ||
        std::ranges::count(kSources, files::extension(word)) > 0) {
      all += files::read_bytes(word);
    }
  }
  // The letter keeps a spreadsheet from taking it for a number.
  return fmt::format("c{:08x}", text::parse_seed(all + '.') >> 32);
}

}  // namespace

Test command_test(const CommandOptions& options, const Table& table,
                  const std::vector<Parameter>& parameters, const Model* model,
                  const Context& context) {
  if (options.words.empty()) throw InputError("the command is empty");
  if (const auto limit = options.timeout_seconds; limit && (std::isnan(*limit) || *limit <= 0)) {
    throw InputError("a time-out is a number of seconds above 0");
  }
  const std::size_t width = parameters.size();
  std::vector<std::string> names(width);
  std::ranges::transform(parameters, names.begin(), &Parameter::name);
  const text::NameIndex of_parameters(names);
  for (const std::string& name : table.names())
    names.push_back(of_parameters.find(name) ? "" : name);
  Command command = parse_command(options.words, names);

  std::vector<Column> others;
  for (Column column = 0; column < table.width(); ++column) {
    if (command.is_passed[width + column]) others.push_back(column);
  }
  Test test{.names = test_names(table, others),
            .needs_real_rows = !others.empty(),
            .fingerprint = fingerprint_of(options.words),
            .timeout_seconds = options.timeout_seconds};
  std::vector<Spelling> spellings;
  std::vector<std::string> missing;
  for (Column column = 0; column < width; ++column) {
    if (command.is_passed[column]) {
      spellings.emplace_back(parameters[column], column, table, model);
      continue;
    }
    test.unused.push_back(column);
    // A real test's name stands for all of its values.
    if (others.empty() && parameters[column].values.size() > 1) missing.push_back(names[column]);
  }
  std::erase(names, "");
  // The shell splits {File size} in two, unless it is in quotes.
  const std::string line = fmt::format("{}", fmt::join(options.words, " "));
  for (const std::string& name : missing) {
    if (name.find(' ') == name.npos ||
        text::fold_case(line).find(text::fold_case('{' + name)) == line.npos) {
      continue;
    }
    throw InputError(
        fmt::format("the shell has split {{{0}}} at its space; write '{{{0}}}'", name));
  }
  for (std::size_t at = 0; at < command.words.size(); ++at) {
    for (Piece& piece : command.words[at]) {
      for (const std::string& name : missing) check_other_marks(piece.text, name);
      check_other_braces(piece.text, options.words[at], missing, names);
    }
  }
  if (!missing.empty() && spellings.empty()) {
    throw InputError(fmt::format(
        "the command names no parameter, so every run would be the same; write {{{}}} where that "
        "value belongs, and likewise the others",
        missing.front()));
  }
  if (!missing.empty()) {
    context.note(fmt::format("the command is not told the value of {}", text::quote_list(missing)));
  }

  test.run = [=](std::span<const Value> row, std::optional<RowIndex> position,
                 const std::stop_token& stop) {
    const auto cells = position ? table.row(*position) : std::vector<std::string>();
    std::vector<std::string> values(width);
    for (const Spelling& spelling : spellings) spelling.spell(row, cells, values);
    values.insert(values.end(), cells.begin(), cells.end());
    return run_process(fill_in(command, values), options.timeout_seconds, stop);
  };
  return test;
}

}  // namespace tway::running
