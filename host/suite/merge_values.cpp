#include "suite/merge_values.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::suite {

std::vector<Value> merge_values(Parameter& parameter, std::span<const std::string> values) {
  const text::NameIndex known(parameter.values);
  std::vector<Value> codes;
  codes.reserve(values.size());
  for (const std::string& value : values) {
    const std::size_t code = known.find_cell(value).value_or(parameter.values.size());
    if (code == kMaxValues) {
      throw ResourceError(fmt::format("with all the files, {} has more than the limit of {}",
                                      text::quote(parameter.name),
                                      text::count_of(kMaxValues, "value")));
    }
    if (code == parameter.values.size()) parameter.values.push_back(value);
    codes.push_back(static_cast<Value>(code));
  }
  if (!parameter.json.empty()) parameter.json.resize(parameter.values.size());
  return codes;
}

}  // namespace tway::suite
