#include "base/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace tway::text {
namespace {

bool case_matters_in(std::string_view text) {
  return std::ranges::any_of(split(text, ' '), [](std::string_view word) {
    return word.size() > 1 && std::string_view("-/%\\").find(word.front()) != word.npos;
  });
}

/// The shortest spelling, if the text is a whole number.
std::optional<std::string> whole_number(std::string_view text) {
  const std::string sign = text.starts_with('-') ? "-" : "";
  text.remove_prefix(sign.size());
  const std::size_t point = std::min(text.find('.'), text.size());
  const auto number = parse_whole(text.substr(0, point));
  if (!number || text.find_first_not_of('0', point + 1) != text.npos) return std::nullopt;
  return sign + std::to_string(*number);
}

}  // namespace

std::string spelling_key(std::string_view text) {
  std::string key = case_matters_in(text) ? std::string(text) : fold_case(text);
  if (std::ranges::all_of(key, [](char byte) { return (byte & 0x80) == 0; })) return key;
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(narrowed(key).c_str())), std::free);
  return composed ? reinterpret_cast<const char*>(composed.get()) : key;
}

std::string cell_key(std::string_view cell) {
  return whole_number(trim(cell)).value_or(spelling_key(trim(cell)));
}

std::vector<std::string> words_of(std::string_view name) {
  std::string spaced;
  for (unsigned char before = ' '; const unsigned char byte : name) {
    if ((std::isupper(byte) && std::islower(before)) || byte == '#') spaced += ' ';
    spaced += static_cast<char>(std::isalnum(byte) || byte == '#' || byte >= 0x80 ? byte : ' ');
    before = byte;
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.push_back(fold_case(word));
  }
  return words;
}

NameIndex::NameIndex(std::span<const std::string> names) {
  for (std::uint32_t at = 0; at < names.size(); ++at) add(names[at], at);
}

std::string NameIndex::loose_key(std::string_view name) const {
  return case_sensitive_ ? std::string(trim(name)) : spelling_key(trim(name));
}

void NameIndex::add(const std::string& name, std::uint32_t index) {
  if (!exact_.try_emplace(name, index).second) return;
  const auto claim = [&](auto& keys, const std::string& key) {
    auto& claimed = keys.try_emplace(key, index).first->second;
    if (claimed != index) claimed.reset();
  };
  claim(loose_, loose_key(name));
  if (const auto number = whole_number(trim(name))) claim(numbers_, *number);
}

std::optional<std::uint32_t> NameIndex::find(std::string_view name) const {
  for (const std::string_view spelling : {name, trim(name)}) {
    const auto found = exact_.find(std::string(spelling));
    if (found != exact_.end()) return found->second;
  }
  const auto found = loose_.find(loose_key(name));
  return found == loose_.end() ? std::nullopt : found->second;
}

std::optional<std::uint32_t> NameIndex::find_cell(std::string_view cell) const {
  if (const auto found = find(cell)) return found;
  const auto found = numbers_.find(whole_number(trim(cell)).value_or(""));
  return found == numbers_.end() ? std::nullopt : found->second;
}

}  // namespace tway::text
