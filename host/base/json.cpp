#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace tway::text {

std::string json_string(std::string_view text) {
  const auto needs_escape = [](unsigned char byte) {
    return byte < 0x20 || byte == '"' || byte == '\\';
  };
  // Nearly every cell of a suite takes this shortcut.
  if (std::ranges::none_of(text, needs_escape)) return '"' + std::string(text) + '"';
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace tway::text
