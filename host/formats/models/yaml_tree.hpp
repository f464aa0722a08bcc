#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/rules/builder.hpp"

namespace tway::model {

/// A value of a YAML or JSON file. Aliases share what their anchor stands for.
struct YamlNode {
  enum class Kind {
    kText,
    /// A number, true, false or null, whose `text` is JSON.
    kLiteral,
    kList,
    kMapping,
  };

  Kind kind = Kind::kText;
  std::string text{};
  std::size_t line = 0;
  /// A mapping's keys, in the order of the file, and its values or a list's items.
  std::vector<std::string> keys{};
  std::vector<std::shared_ptr<const YamlNode>> items{};
  /// With aliases written out: the levels, and about the bytes.
  std::size_t depth = 1;
  std::size_t size = 1;
  bool quoted = false;

  [[nodiscard]] bool is_scalar() const { return kind == Kind::kText || kind == Kind::kLiteral; }
  [[nodiscard]] bool is_null() const { return kind == Kind::kLiteral && text == "null"; }
  /// Null if this is no mapping or lacks the key.
  [[nodiscard]] const YamlNode* find(std::string_view key) const;
  [[nodiscard]] std::string json() const;
};

/// The file's one document, with merge keys (<<) applied. Null if it has none.
std::shared_ptr<const YamlNode> parse_yaml(const ModelBuilder& builder, std::string_view text);

}  // namespace tway::model
