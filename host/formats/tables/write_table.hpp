#pragma once

#include <string>
#include <string_view>

#include "tway/table.hpp"

namespace tway::suite {

/// Appends a cell, in RFC 4180 quotes if it needs them. Spaces around it do, unless it `is_padded`.
void append_cell(std::string& line, std::string_view cell, char separator = ',',
                 bool is_padded = false);

/// As the text's first line ends.
std::string_view line_end_of(std::string_view text);

/// For text that the product composes: puts an apostrophe before what a spreadsheet would take for
/// a formula. Plain numbers stay as they are.
std::string defuse_formula(std::string cell);

}  // namespace tway::suite
