#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tway/job.hpp"

namespace tway::jobs {

/// These throw InputError; the front end puts the option's name in front of the message.
std::uint64_t parse_number(const std::string& text, std::uint64_t least, std::uint64_t most);
/// From 0 to 1.
double parse_chance(const std::string& text);
/// From "0" to "100%".
double parse_share(const std::string& text);
/// Such as "2G" or "512MB", in powers of 1024.
std::uint64_t parse_size(const std::string& text);
/// One character, or a word such as "tab".
char parse_character(const std::string& text);
/// The position of `text` among `words`, whatever its letter case.
std::size_t parse_choice(const std::string& text, const std::vector<std::string>& words);
/// The argument of an option that takes nothing else.
const std::string& text_of(const Argument& argument);

/// A message of our own, with each flag in it marked for the front end to spell.
std::string with_options(std::string_view message);

/// A job's table of options. `names` is such as "-t,--strength". Targets must outlive the table,
/// and keep their value if the option is not given; most may be `std::optional`.
class Options {
 public:
  using Setter = std::function<void(const Argument&)>;
  using TextSetter = std::function<void(const std::string&)>;

  /// The options that follow are listed under this heading in the help.
  void heading(std::string title) { heading_ = std::move(title); }

  /// `set` may throw InputError.
  void add(Option::Kind kind, std::string names, std::string placeholder, Setter set,
           std::string help);

  /// A required argument.
  void argument(std::string name, Argument& target, std::string help);
  /// A file or a column, which may be given as something in memory.
  void input(std::string names, std::string placeholder, std::optional<Argument>& target,
             std::string help);
  /// The same, any number of times.
  void inputs(std::string names, std::string placeholder, std::vector<Argument>& target,
              std::string help, Option::Kind kind = Option::Kind::kValues);

  void flag(std::string names, bool& target, std::string help);
  /// A flag that sets `target` to `value`.
  void flag(std::string names, std::optional<bool>& target, bool value, std::string help);
  void option(std::string names, std::string placeholder, TextSetter set, std::string help);
  /// Text, any number of times.
  void repeated(std::string names, std::string placeholder, std::vector<std::string>& target,
                std::string help);

  /// `parse` makes the target's value from the text.
  template <class Target, class Parse>
  void parsed(std::string names, std::string placeholder, Target& target, const Parse& parse,
              std::string help) {
    const auto set = [&target, parse = std::decay_t<Parse>(parse)](const std::string& typed) {
      target = parse(typed);
    };
    option(std::move(names), std::move(placeholder), set, std::move(help));
  }

  template <class Target>
  void text(std::string names, std::string placeholder, Target& target, std::string help) {
    parsed(std::move(names), std::move(placeholder), target, not_empty, std::move(help));
  }

  template <class Target>
  void whole(std::string names, Target& target, std::uint64_t least, std::uint64_t most,
             std::string help) {
    const auto parse = [=](const std::string& typed) { return parse_number(typed, least, most); };
    parsed(std::move(names), "N", target, parse, std::move(help));
  }

  /// As in `choice<Format>("--format", format, {{"text", Format::text}, ...}, "...")`.
  template <class Choice, class Target>
  void choice(std::string names, Target& target,
              const std::vector<std::pair<std::string, Choice>>& choices, std::string help) {
    std::vector<std::string> words;
    std::string placeholder;
    for (const auto& each : choices) {
      placeholder += (words.empty() ? "" : "|") + each.first;
      words.push_back(each.first);
    }
    const auto parse = [choices, words](const std::string& typed) {
      return choices[parse_choice(typed, words)].second;
    };
    parsed(std::move(names), std::move(placeholder), target, parse, std::move(help));
  }

  [[nodiscard]] const std::vector<Option>& all() const { return all_; }

  /// The long names of the options that were set.
  std::set<std::string, std::less<>> given;

 private:
  static std::string not_empty(const std::string& typed);
  static Argument unless_empty(Argument argument);

  std::vector<Option> all_;
  std::string heading_ = "Options";
};

}  // namespace tway::jobs
