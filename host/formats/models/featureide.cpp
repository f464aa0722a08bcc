// FeatureIDE's model.xml: a tree of features under <struct>, and formulas under <constraints>.

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/models/features.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/xml.hpp"
#include "model/limits.hpp"

namespace tway::model {
namespace {

class FeatureIdeReader {
 public:
  FeatureIdeReader(ModelBuilder& builder, std::string_view text)
      : builder_(builder), file_(builder, text) {}

  void read() {
    const pugi::xml_node root = file_.root({"featureModel", "extendedFeatureModel"});
    const auto parts = file_.children(root, {"struct", "constraints"},
                                      {"properties", "calculations", "comments", "featureOrder"});
    std::vector<pugi::xml_node> roots;
    for (const auto tree : root.children("struct")) {
      for (const auto node : file_.children(tree, features_, remarks_)) roots.push_back(node);
    }
    if (roots.size() != 1) {
      builder_.fail(file_.line_of(roots.empty() ? root : roots[1]),
                    "a feature model has one root feature, inside <struct>");
    }
    read_feature(roots.front(), 0);
    for (const auto part : parts) {
      if (std::string_view(part.name()) != "constraints") continue;
      for (const auto rule : file_.children(part, {"rule"}, remarks_)) {
        builder_.check_stop();
        const Ref formula = operands(rule, 1, 0).front();
        builder_.rules.push_back({formula, file_.line_of(rule)});
      }
    }
  }

 private:
  Feature read_feature(pugi::xml_node node, std::size_t depth) {
    const Feature feature = add_feature(builder_, std::string(file_.attribute(node, "name")), depth,
                                        file_.line_of(node));
    const std::string_view kind = node.name();
    std::vector<Feature> group;
    for (const auto below : file_.children(node, features_, remarks_)) {
      const Feature child = read_feature(below, depth + 1);
      if (kind == "or" || kind == "alt") {
        group.push_back(child);
      } else {
        const std::size_t least = below.attribute("mandatory").as_bool() ? 1 : 0;
        add_feature_group(builder_, feature, {&child, 1}, least, 1, child.line);
      }
    }
    if (!group.empty()) {
      add_feature_group(builder_, feature, group, 1, kind == "or" ? group.size() : 1, feature.line);
    }
    return feature;
  }

  /// A `count` of 0 allows any number but none.
  std::vector<Ref> operands(pugi::xml_node node, std::size_t count, std::size_t depth) {
    if (depth > kMaxNesting) {
      builder_.refuse_over_limit(file_.line_of(node),
                                 fmt::format("a rule may nest at most {} levels", kMaxNesting));
    }
    std::vector<Ref> parts;
    for (const auto child : file_.children(node, formulas_, remarks_)) {
      parts.push_back(formula(child, depth + 1));
    }
    if (count == 0 ? parts.empty() : parts.size() != count) {
      builder_.fail(
          file_.line_of(node),
          fmt::format("<{}> needs {}, but has {}", node.name(),
                      count == 0 ? "operands" : text::count_of(count, "operand"), parts.size()));
    }
    return parts;
  }

  Ref formula(pugi::xml_node node, std::size_t depth) {
    Circuit& circuit = builder_.circuit;
    const std::string_view kind = node.name();
    if (kind == "var") {
      return is_selected(builder_,
                         builder_.require(text::trim(node.text().get()), file_.line_of(node)));
    }
    if (kind == "not") return negate(operands(node, 1, depth).front());
    if (kind == "conj") return circuit.all(operands(node, 0, depth));
    if (kind == "disj") return circuit.any(operands(node, 0, depth));
    if (kind == "atmost1") return at_most_one(circuit, operands(node, 0, depth));
    const std::vector<Ref> sides = operands(node, 2, depth);
    return kind == "imp" ? circuit.implies(sides[0], sides[1])
                         : negate(circuit.differ(sides[0], sides[1]));
  }

  ModelBuilder& builder_;
  XmlFile file_;
  const std::vector<std::string> features_{"and", "or", "alt", "feature"};
  const std::vector<std::string> formulas_{"var", "not", "conj", "disj", "imp", "eq", "atmost1"};
  const std::vector<std::string> remarks_{"description", "graphics", "property", "attribute",
                                          "tags"};
};

}  // namespace

void read_featureide(ModelBuilder& builder, std::string_view text) {
  FeatureIdeReader(builder, text).read();
}

}  // namespace tway::model
