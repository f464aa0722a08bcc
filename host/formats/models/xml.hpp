#pragma once

#include <cstddef>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "model/rules/builder.hpp"

namespace tway::model {

/// A parsed XML model, whose faults name their lines.
class XmlFile {
 public:
  XmlFile(ModelBuilder& builder, std::string_view text);

  /// The outermost element, which must have one of these names.
  [[nodiscard]] pugi::xml_node root(const std::vector<std::string>& names) const;
  [[nodiscard]] std::size_t line_of(pugi::xml_node node) const;
  /// Without surrounding spaces. It must be there.
  [[nodiscard]] std::string_view attribute(pugi::xml_node node, const char* name) const;
  /// The children that are `wanted`. Any that is not `ignored` either is an error, since a
  /// misspelled element would otherwise drop its rules or values unseen.
  [[nodiscard]] std::vector<pugi::xml_node> children(
      pugi::xml_node parent, const std::vector<std::string>& wanted,
      const std::vector<std::string>& ignored = {}) const;

 private:
  [[nodiscard]] std::size_t line_at(std::ptrdiff_t offset) const;

  ModelBuilder& builder_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

}  // namespace tway::model
