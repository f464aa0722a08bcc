#include "formats/models/xml.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace tway::model {

XmlFile::XmlFile(ModelBuilder& builder, std::string_view text) : builder_(builder) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
  }
  const auto result =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    builder.fail(line_at(result.offset), fmt::format("faulty XML: {}", result.description()));
  }
}

pugi::xml_node XmlFile::root(const std::vector<std::string>& names) const {
  const pugi::xml_node element = document_.document_element();
  if (std::ranges::find(names, element.name()) != names.end()) return element;
  builder_.fail(line_of(element),
                fmt::format("this XML starts with {}, but a model in XML is ACTS's <System> or "
                            "FeatureIDE's <featureModel>; expected <{}>",
                            text::quote(element.name()), names.front()));
}

std::size_t XmlFile::line_at(std::ptrdiff_t offset) const {
  return std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1;
}

std::size_t XmlFile::line_of(pugi::xml_node node) const { return line_at(node.offset_debug()); }

std::string_view XmlFile::attribute(pugi::xml_node node, const char* name) const {
  const std::string_view value = text::trim(node.attribute(name).value());
  if (value.empty()) {
    builder_.fail(line_of(node), fmt::format("<{}> needs the attribute {}", node.name(), name));
  }
  return value;
}

std::vector<pugi::xml_node> XmlFile::children(pugi::xml_node parent,
                                              const std::vector<std::string>& wanted,
                                              const std::vector<std::string>& ignored) const {
  std::vector<pugi::xml_node> found;
  for (const auto child : parent.children()) {
    if (child.type() != pugi::node_element) continue;
    if (std::ranges::find(wanted, child.name()) != wanted.end()) {
      found.push_back(child);
    } else if (std::ranges::find(ignored, child.name()) == ignored.end()) {
      builder_.fail_unless_lenient(
          line_of(child),
          fmt::format("unknown element {} in <{}>{}", text::quote(child.name()), parent.name(),
                      text::did_you_mean(child.name(), wanted)),
          "it is skipped");
    }
  }
  return found;
}

}  // namespace tway::model
