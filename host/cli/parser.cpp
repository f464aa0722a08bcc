#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "cli/program.hpp"
#include "tway/errors.hpp"

namespace tway::cli {
namespace {

using Kind = Option::Kind;

CLI::Option* add_entry(CLI::App& app, const Option& entry) {
  if (entry.kind == Kind::kFlag) {
    return app.add_flag(entry.names)->description(entry.help)->disable_flag_override();
  }
  CLI::Option* option = app.add_option(entry.names, CLI::callback_t{}, entry.help);
  option->type_name(entry.placeholder);
  if (entry.kind == Kind::kArgument) return option;
  return entry.is_argument() ? option->expected(1, -1)->allow_extra_args() : option->take_all();
}

/// What tway has in the place of a flag such as /o:3, if the word is one of PICT's.
std::optional<std::string> counterpart_of_pict_flag(const std::string& word) {
  constexpr std::pair<char, std::string_view> kFlags[] = {{'o', "-t"},
                                                          {'d', "--value-separator"},
                                                          {'a', "--alias-separator"},
                                                          {'n', "--negative-prefix"},
                                                          {'e', "--extend"},
                                                          {'r', "--seed"},
                                                          {'c', "--case-sensitive"},
                                                          {'f', "--format"},
                                                          {'t', "--threads"},
                                                          {'b', "--effort"},
                                                          {'s', "the summary on standard error"}};
  const bool has_value = word.size() > 2 && word[2] == ':';
  if ((!has_value && word.size() != 2) || (word[0] != '/' && word[0] != '-')) return std::nullopt;
  std::error_code unreadable;
  if (word == "-o" || word.starts_with("-t") || std::filesystem::exists(word, unreadable))
    return std::nullopt;
  const char letter = text::fold_case(word.substr(1, 1)).front();
  for (const auto& [flag, ours] : kFlags) {
    if (flag == letter)
      return has_value ? fmt::format("{} {}", ours, word.substr(3)) : std::string(ours);
  }
  return std::nullopt;
}

/// Before parsing, since -o:3 would otherwise name the output file.
void refuse_pict_flags(std::span<const Option> options, const std::vector<std::string>& words) {
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    const auto entry = std::ranges::find_if(options, [&](const Option& each) {
      return !each.is_argument() && std::ranges::count(text::split(each.names, ','), words[at]) > 0;
    });
    if (entry != options.end()) {
      if (entry->kind != Kind::kFlag) ++at;
    } else if (const auto ours = counterpart_of_pict_flag(words[at])) {
      throw InputError(
          fmt::format("{} is a flag of PICT; tway has {}", text::quote(words[at]), *ours));
    }
  }
}

void refuse_extras(const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  const auto unknown = std::ranges::find_if(
      extras, [](const std::string& word) { return word.size() > 1 && word.front() == '-'; });
  if (unknown == extras.end()) {
    throw InputError(fmt::format("unexpected argument {}; see {} --help",
                                 text::quote(extras.front()), app.get_name()));
  }
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  const std::string name = unknown->substr(0, unknown->find('='));
  const std::string hint = text::did_you_mean(name, known);
  throw InputError(
      fmt::format("unknown option {}{}", text::quote(name),
                  hint.empty() ? fmt::format("; see {} --help", app.get_name()) : hint));
}

void apply(const Option& entry, const CLI::Option& option, const std::string& command) {
  if (option.count() == 0 && entry.is_required()) {
    throw InputError(fmt::format("{} is missing; see {} --help", entry.names, command));
  }
  const std::string name = entry.long_name();
  if (entry.kind == Kind::kValue && option.count() > 1) {
    throw InputError(fmt::format("{} is given more than once", name));
  }
  try {
    for (const std::string& typed : option.results()) entry.set(typed);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace

std::optional<std::string> parse_options(std::span<const Option> declared,
                                         const std::string& command, const std::string& summary,
                                         std::vector<std::string> words) {
  std::vector<Option> options(declared.begin(), declared.end());
  if (const auto rest = std::ranges::find(options, Kind::kCommand, &Option::kind);
      rest != options.end()) {
    const auto dashes = std::ranges::find(words, "--");
    if (dashes != words.end()) std::for_each(dashes + 1, words.end(), rest->set);
    words.erase(dashes, words.end());
    options.erase(rest);
  }
  refuse_pict_flags(options, words);

  CLI::App app(summary, command);
  app.allow_extras();
  std::vector<CLI::Option*> added;
  added.reserve(options.size());
  for (const Option& entry : options) {
    added.push_back(add_entry(app, entry)->group(entry.heading));
  }
  try {
    std::ranges::reverse(words);  // As CLI11 takes them.
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    for (std::size_t at = 0; at < added.size(); ++at) {
      added[at]->required(options[at].is_required());
    }
    app.get_formatter()->label("REQUIRED", "");
    return app.help();
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    throw InputError(message.ends_with("missing")
                         ? fmt::format("{} needs a value", message.substr(0, message.find(':')))
                         : error.what());
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see {} --help", error.what(), command));
  }
  refuse_extras(app);
  for (std::size_t at = 0; at < added.size(); ++at) apply(options[at], *added[at], command);
  return std::nullopt;
}

}  // namespace tway::cli
