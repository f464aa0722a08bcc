#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/rules/number.hpp"
#include "tway/model.hpp"

namespace tway::model {

/// A parameter's values as rules see them: by first name, and without the negative prefix.
struct Domain {
  Domain(const Model& model, Column column);

  [[nodiscard]] bool is_numeric() const { return number_count == numbers.size(); }
  [[nodiscard]] bool has_numbers() const { return number_count > 0; }
  [[nodiscard]] bool is_boolean() const { return !truths.empty(); }

  std::vector<std::string> spellings;
  /// Under the model's case rule.
  std::vector<std::string> keys;
  /// Nothing for a value that is no number, such as NA.
  std::vector<std::optional<Decimal>> numbers;
  std::size_t number_count = 0;
  /// Whether every value is a number written without a point, whose order is beyond doubt.
  bool is_whole = true;
  /// Whether some value has a digit but is no number, such as 4GB: that is no mere placeholder.
  bool has_amounts = false;
  /// Empty unless every value is true or false.
  std::vector<bool> truths;
};

/// Text as it is compared. Where case is ignored, letters sort as capitals do, as in PICT.
std::string text_key(const Model& model, std::string_view text);

/// `*` stands for any run of characters and `?` for one.
bool matches_pattern(std::string_view pattern, std::string_view text);

}  // namespace tway::model
