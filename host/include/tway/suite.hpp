#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tway/rows.hpp"

namespace tway {

struct Parameter {
  std::string name;
  std::vector<std::string> values;
};

/// The parameter columns of a table of tests: cell x of column c means parameters[c].values[x].
struct Suite {
  std::vector<Parameter> parameters{};
  Rows rows{};
  /// The strength that the file states, if any.
  std::optional<int> strength{};
  /// For messages: the file's name and each row's line in it. Both may be empty.
  std::string source{};
  std::vector<std::size_t> lines{};
};

}  // namespace tway
