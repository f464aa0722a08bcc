// fmt and toml++, compiled once from their headers, since distributions ship no archives of them.
#define FMT_HEADER_ONLY
#define TOML_IMPLEMENTATION
#include <fmt/format.h>
#include <toml++/toml.h>

#include <string>

namespace {

/// The function behind every fmt::format. It is inline here, and emitted only if it is used.
[[gnu::used]] std::string (*const kFormat)(fmt::string_view, fmt::format_args) = fmt::vformat;

}  // namespace
