#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "model/rules/builder.hpp"

/// The lists of values in a PICT model.
namespace tway::model {

/// Empty pieces are kept, except between spaces that separate.
std::vector<std::string_view> split_values(std::string_view list, std::string_view separator);

/// Finds the lists that mean what they mean in PICT, but seldom what their writer meant.
class ValueListSlips {
 public:
  ValueListSlips(ModelBuilder& builder, std::string separator)
      : builder_(builder), separator_(std::move(separator)) {}

  /// `list` is the text from which the parameter's values came.
  void check(const ModelParameter& parameter, std::string_view list, std::size_t line);
  /// After the last parameter. Throws if the separator is plainly another.
  void finish();

 private:
  struct Unsplit {
    std::size_t line;
    std::string cause;
    /// One value may well hold a space, a slash or aliases.
    bool is_likely_meant;
  };

  ModelBuilder& builder_;
  std::string separator_;
  std::vector<Unsplit> unsplit_;
  std::size_t split_ = 0;
};

}  // namespace tway::model
