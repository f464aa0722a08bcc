#pragma once

#include <cstddef>
#include <optional>

#include "suite/layout/layout.hpp"

/// What the first lines of a CSV or TSV file say about the rest.
namespace tway::suite {

/// A `sep=` line's choice, or else the separator that splits the most lines alike. Throws
/// InputError if the comma and the semicolon do equally well.
char choose_separator(const Layout& layout, bool allow_tab);

struct Preamble {
  /// Where the header starts, or the first row if there is no header.
  std::size_t begin = 0;
  /// What an ACTS comment states.
  std::optional<int> strength{};
  bool has_title = false;
};

/// Passes over comments and titles.
Preamble read_preamble(const Layout& layout, Dialect dialect, const ReadOptions& options);

}  // namespace tway::suite
