#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tway::jobs {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 are replaced.
inline std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tway::jobs
