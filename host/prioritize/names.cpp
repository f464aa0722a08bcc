#include "prioritize/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway::ordering {

std::vector<std::string> names_of(const Suite& suite) {
  std::vector<std::string> names(suite.parameters.size());
  std::ranges::transform(suite.parameters, names.begin(), &Parameter::name);
  return names;
}

std::optional<std::size_t> match_name(std::span<const std::string> names, std::string_view name) {
  return text::NameIndex(names).find_cell(name);
}

std::size_t find_name(std::span<const std::string> names, std::string_view name,
                      std::string_view kind) {
  if (const auto found = match_name(names, name)) return *found;
  std::string hint = text::did_you_mean(name, names);
  if (hint.empty() && !names.empty()) hint = "; there are " + text::quote_list(names);
  throw InputError(fmt::format("{} is no {}{}", text::quote(name), kind, hint));
}

}  // namespace tway::ordering
