#include "base/messages.hpp"

#include <algorithm>

#include "tway/context.hpp"

namespace tway {
namespace {

// Bytes that UTF-8 never holds, so that users' text cannot pass for an option.
constexpr std::string_view kOptionStart = "\xFF\xFC";
constexpr char kOptionValue = '\xFD';
constexpr char kOptionEnd = '\xFE';

}  // namespace

std::string base::option(std::string_view keyword, std::string_view value) {
  return std::string(kOptionStart).append(keyword).append(1, kOptionValue).append(value) +
         kOptionEnd;
}

std::string base::unspelled(const Error& error) {
  return error.message([](const OptionName& name) { return option(name.keyword, name.value); });
}

std::string base::spell_options(std::string_view text, const SpellOption& spell) {
  std::string spelled;
  while (true) {
    const std::size_t start = text.find(kOptionStart);
    const std::size_t value = text.find(kOptionValue, start);
    const std::size_t end = text.find(kOptionEnd, value);
    if (end == std::string_view::npos) return spelled.append(text);
    const std::size_t keyword = start + kOptionStart.size();
    const OptionName name{std::string(text.substr(keyword, value - keyword)),
                          std::string(text.substr(value + 1, end - value - 1))};
    spelled.append(text.substr(0, start)).append(spell ? spell(name) : spell_as_flag(name));
    text.remove_prefix(end + 1);
  }
}

std::string spell_as_flag(const OptionName& option) {
  std::string flag = "--" + option.keyword;
  if (option.keyword == "strength") flag = "-t";
  if (option.keyword == "output") flag = "-o";
  std::ranges::replace(flag, '_', '-');
  return option.value.empty() ? flag : flag + ' ' + option.value;
}

Error::Error(const std::string& message)
    : std::runtime_error(base::spell_options(message, {})),
      marked_(std::make_shared<const std::string>(message)) {}

std::vector<OptionName> Error::options() const {
  std::vector<OptionName> named;
  base::spell_options(*marked_, [&](const OptionName& name) {
    named.push_back(name);
    return std::string();
  });
  return named;
}

std::string Error::message(const SpellOption& spell) const {
  return base::spell_options(*marked_, spell);
}

void Context::note(std::string_view text) const {
  if (on_note) on_note(base::spell_options(text, spell_option));
}

}  // namespace tway
