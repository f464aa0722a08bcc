#include "api/jobs/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "suite/side_files/amounts.hpp"
#include "tway/costs.hpp"
#include "tway/errors.hpp"

namespace tway::jobs {

std::uint64_t parse_number(const std::string& text, std::uint64_t least, std::uint64_t most) {
  const auto number = text::parse_whole(text::trim(text));
  if (!number || *number < least || *number > most) {
    throw InputError(fmt::format("{} is not a whole number from {} to {}", text::quote(text),
                                 text::with_commas(least), text::with_commas(most)));
  }
  return *number;
}

double parse_chance(const std::string& text) {
  const std::optional<double> chance = suite::read_number(text);
  if (!chance || *chance > 1) {
    throw InputError(fmt::format("{} is not a number from 0 to 1", text::quote(text)));
  }
  return *chance;
}

double parse_share(const std::string& text) {
  return static_cast<double>(parse_percent(text)) / kOnePercent;
}

std::uint64_t parse_size(const std::string& text) {
  const std::string size = text::name_key(text);
  const std::size_t letters = std::min(size.find_first_of("bkmgt"), size.size());
  double number = suite::read_number(size.substr(0, letters)).value_or(0);
  std::string_view unit = std::string_view(size).substr(letters);
  const std::size_t prefix = unit.empty() ? unit.npos : std::string_view("kmgt").find(unit.front());
  if (prefix != unit.npos) {
    number = std::ldexp(number, 10 * static_cast<int>(prefix + 1));
    unit.remove_prefix(unit.substr(1).starts_with('i') ? 2 : 1);
  }
  if (number < 1 || number >= 0x1p63 || (!unit.empty() && unit != "b")) {
    throw InputError(fmt::format("{} is not a size such as 500M or 2G", text::quote(text)));
  }
  return static_cast<std::uint64_t>(number);
}

char parse_character(const std::string& text) {
  if (text.size() == 1 && text != "\n" && text != "\r" && (text.front() & 0x80) == 0) {
    return text.front();
  }
  const std::string word = text::name_key(text);
  if (word == "tab" || word == "\\t") return '\t';
  if (word == "space") return ' ';
  if (word == "comma") return ',';
  if (word == "semicolon") return ';';
  if (word == "pipe") return '|';
  throw InputError(
      fmt::format("{} is not one ASCII character, or the word tab", text::quote(text)));
}

std::size_t parse_choice(const std::string& text, const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, text::name_key(text));
  if (found == words.end()) {
    throw InputError(fmt::format("{} is none of {}{}", text::quote(text),
                                 text::quote_list(words, words.size()),
                                 text::did_you_mean(text, words)));
  }
  return found - words.begin();
}

const std::string& text_of(const Argument& argument) {
  if (const auto* typed = std::get_if<std::string>(&argument)) return *typed;
  throw InputError("this takes text, such as the path of a file");
}

std::string with_options(std::string_view message) {
  std::string marked;
  for (std::size_t start = 0; (start = message.find("--")) != message.npos;) {
    const std::size_t end =
        std::min(message.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", start), message.size());
    const Option flag{Option::Kind::kFlag, std::string(message.substr(start, end - start))};
    marked.append(message.substr(0, start)).append(base::option(flag.keyword()));
    message.remove_prefix(end);
  }
  return marked.append(message);
}

void Options::add(Option::Kind kind, std::string names, std::string placeholder, Setter set,
                  std::string help) {
  Option& option = all_.emplace_back(
      Option{kind, std::move(names), std::move(placeholder), std::move(help), heading_});
  option.set = [this, name = option.long_name(), set = std::move(set)](const Argument& value) {
    set(value);
    given.insert(name);
  };
}

void Options::argument(std::string name, Argument& target, std::string help) {
  const auto set = [&target](const Argument& value) { target = unless_empty(value); };
  add(Option::Kind::kArgument, std::move(name), "", set, std::move(help));
}

void Options::input(std::string names, std::string placeholder, std::optional<Argument>& target,
                    std::string help) {
  const auto set = [&target](const Argument& value) { target = unless_empty(value); };
  add(Option::Kind::kValue, std::move(names), std::move(placeholder), set, std::move(help));
}

void Options::inputs(std::string names, std::string placeholder, std::vector<Argument>& target,
                     std::string help, Option::Kind kind) {
  const auto set = [&target](const Argument& value) { target.push_back(unless_empty(value)); };
  add(kind, std::move(names), std::move(placeholder), set, std::move(help));
}

void Options::flag(std::string names, bool& target, std::string help) {
  const auto set = [&target](const Argument&) { target = true; };
  add(Option::Kind::kFlag, std::move(names), "", set, std::move(help));
}

void Options::flag(std::string names, std::optional<bool>& target, bool value, std::string help) {
  const auto set = [&target, value](const Argument&) {
    if (target == !value) throw InputError("its opposite is given too");
    target = value;
  };
  add(Option::Kind::kFlag, std::move(names), "", set, std::move(help));
}

void Options::option(std::string names, std::string placeholder, TextSetter set, std::string help) {
  const auto set_text = [set = std::move(set)](const Argument& value) { set(text_of(value)); };
  add(Option::Kind::kValue, std::move(names), std::move(placeholder), set_text, std::move(help));
}

void Options::repeated(std::string names, std::string placeholder, std::vector<std::string>& target,
                       std::string help) {
  const auto set = [&target](const Argument& value) { target.push_back(text_of(value)); };
  add(Option::Kind::kValues, std::move(names), std::move(placeholder), set, std::move(help));
}

std::string Options::not_empty(const std::string& typed) {
  // Most often a shell variable that was never set, which must not pass for "not given".
  if (typed.empty()) throw InputError("the value is empty");
  return typed;
}

Argument Options::unless_empty(Argument argument) {
  if (const auto* typed = std::get_if<std::string>(&argument)) not_empty(*typed);
  return argument;
}

}  // namespace tway::jobs

std::string tway::Option::keyword() const {
  if (is_argument()) return "data";
  if (kind == Kind::kCommand) return "run";
  std::string keyword = long_name().substr(2);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

double tway::parse_duration(std::string_view text) {
  const suite::Readings readings = suite::read_amount(text);
  const auto amount = readings.first ? readings.first : readings.second;
  if (!amount || *amount == 0 || *amount >= suite::kTooLargeAmount) {
    throw InputError(
        fmt::format("{} is not a time above 0, such as 90s or 5min", text::quote(text)));
  }
  return static_cast<double>(*amount) / suite::kAmountScale;
}
