#pragma once

#include <optional>
#include <string_view>

#include "suite/layout/layout.hpp"

/// One reader for each family of formats. They fill in a layout that has its source and text.
namespace tway::suite {

void read_delimited(Layout& layout, const ReadOptions& options, const Context& context);

/// The same, for a file with a parameter in each line.
void read_transposed(Layout& layout, const ReadOptions& options, const Context& context);
/// Throws InputError if a table that was read as usual looks like such a file.
void refuse_if_transposed(const Layout& layout);

/// kNist or kTorresJimenez, if the text starts as such a table does.
std::optional<TableFormat> array_format(std::string_view text);
void read_array(Layout& layout, const Context& context);

void read_json(Layout& layout);

/// kLiterals, kBits, or kCsv for numbers or marks between spaces, if the text starts as a sampler
/// writes it. `header` is what the user says of one.
std::optional<TableFormat> sample_format(std::string_view text, std::optional<bool> header);
void read_sample(Layout& layout, const Context& context);

void read_acts_test_set(Layout& layout);

}  // namespace tway::suite
