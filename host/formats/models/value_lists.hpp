#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/rules/builder.hpp"

/// The lists of values in PICT and ACTS models.
namespace tway::model {

/// At every separator. Empty pieces are kept, except between spaces that separate.
std::vector<std::string_view> split_values(std::string_view list, std::string_view separator);

struct ListedValue {
  /// Without surrounding spaces.
  std::string_view text;
  /// It stood in quotes, so nothing in it marks an alias, a weight or a negative value.
  bool quoted = false;
};

/// Splits lists as their writers meant them, and refuses those that have two likely readings.
/// A lenient reading splits at every separator, as PICT does.
class ValueLists {
 public:
  ValueLists(ModelBuilder& builder, std::string_view separator)
      : builder_(builder), separator_(separator) {}

  /// Quotes and brackets keep a value whole.
  [[nodiscard]] std::vector<ListedValue> split(std::string_view list) const;
  /// The same for a parameter's values, which a comment may follow.
  std::vector<ListedValue> read(std::string_view list, std::size_t line);
  /// After the last list. Refuses a model in which most parameters have one value with spaces.
  void finish();

 private:
  std::string_view without_comment(std::string_view list, std::size_t line);
  void remove_quotes(std::vector<ListedValue>& values) const;
  void check_separators(const std::vector<ListedValue>& values, std::size_t line);

  ModelBuilder& builder_;
  std::string_view separator_;
  std::size_t split_ = 0;
  /// The line of each list whose one value holds a space or a slash, and what to say of it.
  std::vector<std::pair<std::size_t, std::string>> unsplit_;
};

}  // namespace tway::model
