#include "model/rules/domain.hpp"

#include "base/text.hpp"
#include "model/rules/natural_order.hpp"

namespace tway::model {

Domain::Domain(const Model& model, Column column) {
  const auto& values = model.parameters[column].values;
  for (const ModelValue& value : values) {
    const bool prefixed = value.negative && value.name.starts_with(model.negative_prefix);
    const std::string& spelling = spellings.emplace_back(value.name.substr(prefixed ? 1 : 0));
    keys.push_back(text_key(model, spelling));
    if (numbers.emplace_back(parse_decimal(spelling))) ++number_count;
    is_whole = is_whole && numbers.back() && spelling.find('.') == std::string::npos;
    has_amounts = has_amounts || (!numbers.back() && has_digit(spelling));
    const std::string folded = text::fold_case(spelling);
    if (folded == "true" || folded == "false") truths.push_back(folded == "true");
  }
  if (truths.size() < values.size()) truths.clear();
}

std::string text_key(const Model& model, std::string_view text) {
  if (model.case_sensitive) return std::string(text);
  std::string key = text::fold_case(text);
  for (char& letter : key) {
    if (letter >= 'a' && letter <= 'z') letter -= 'a' - 'A';
  }
  return key;
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
  const auto drop_character = [](std::string_view& rest) {
    do {
      rest.remove_prefix(1);
    } while (!rest.empty() && (static_cast<unsigned char>(rest.front()) & 0xC0) == 0x80);
  };
  // Only the last star ever needs to take more.
  bool starred = false;
  std::string_view after_star;
  std::string_view from_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      starred = true;
      after_star = pattern;
      from_star = text;
    } else if (pattern.starts_with('?')) {
      pattern.remove_prefix(1);
      drop_character(text);
    } else if (pattern.starts_with(text.front())) {
      pattern.remove_prefix(1);
      text.remove_prefix(1);
    } else if (starred) {
      drop_character(from_star);
      pattern = after_star;
      text = from_star;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace tway::model
