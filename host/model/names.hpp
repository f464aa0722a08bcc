#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tway/model.hpp"

namespace tway::model {

/// Finds what a name stands for. An exact spelling wins. Otherwise surrounding spaces are set
/// aside, and letter case unless it matters, as long as that leaves one answer.
class NameIndex {
 public:
  explicit NameIndex(bool case_sensitive) : case_sensitive_(case_sensitive) {}

  /// The first to claim a spelling keeps it.
  void add(const std::string& name, std::uint32_t index);
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;
  [[nodiscard]] bool has_exactly(const std::string& name) const { return exact_.contains(name); }

 private:
  [[nodiscard]] std::string loose_key(std::string_view name) const;

  bool case_sensitive_;
  std::unordered_map<std::string, std::uint32_t> exact_;
  std::unordered_map<std::string, std::optional<std::uint32_t>> loose_;
};

/// Every way in which a row may spell the parameter's values.
NameIndex index_values(const Model& model, Column column);

/// For a value that the parameter lacks: `"Paper" has no value "crad"; did you mean "card"?`
std::string no_such_value(const ModelParameter& parameter, std::string_view value);

}  // namespace tway::model
