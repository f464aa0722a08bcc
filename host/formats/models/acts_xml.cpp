#include <numeric>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/xml.hpp"
#include "model/rules/translator.hpp"

namespace tway::model {
namespace {

class ActsXmlReader {
 public:
  ActsXmlReader(ModelBuilder& builder, std::string_view text)
      : builder_(builder), file_(builder, text) {}

  void read() {
    const pugi::xml_node system = file_.root({"System"});
    std::ignore = file_.children(system, {"Parameters", "OutputParameters", "Relations",
                                          "Constraints", "Testset", "Header", "Stat-Data"});
    for (const auto node : items(system, "Parameters", "Parameter")) read_parameter(node);
    for (const auto node : items(system, "Relations", "Relation")) read_relation(node);
    Translator translator(builder_);
    for (const auto node : items(system, "Constraints", "Constraint")) {
      read_acts_rule(builder_, translator, file_.attribute(node, "text"), file_.line_of(node));
    }
    read_test_set(system);
  }

 private:
  static std::string_view content(pugi::xml_node node) { return text::trim(node.text().get()); }

  std::vector<pugi::xml_node> items(pugi::xml_node parent, const char* list, const char* item) {
    std::vector<pugi::xml_node> found;
    for (const auto holder : parent.children(list)) {
      for (const auto node : file_.children(holder, {item})) found.push_back(node);
    }
    return found;
  }

  void read_parameter(pugi::xml_node node) {
    ModelParameter parameter{std::string(file_.attribute(node, "name")), {}};
    for (const auto value : items(node, "values", "value")) {
      parameter.values.push_back({std::string(content(value))});
    }
    for (const auto value : node.child("invalidValues").children()) {
      if (!content(value).empty()) {
        parameter.values.push_back({.name = std::string(content(value)), .negative = true});
      }
    }
    builder_.add_parameter(std::move(parameter), file_.line_of(node));
  }

  void read_relation(pugi::xml_node node) {
    const int strength =
        builder_.parse_strength(file_.attribute(node, "Strength"), file_.line_of(node));
    if (node.attribute("Default").as_bool()) {
      builder_.model.strength = strength;
      return;
    }
    std::vector<Column> columns;
    for (const auto member : node.children("Parameter")) {
      columns.push_back(builder_.require(file_.attribute(member, "name"), file_.line_of(member)));
    }
    builder_.model.groups.push_back(
        builder_.make_group(std::move(columns), strength, file_.line_of(node)));
  }

  /// ACTS saves the rows' numbers as a first column, which has no name.
  void read_test_set(pugi::xml_node system) {
    const auto rows = items(system, "Testset", "Testcase");
    // With <Stat-Data> they are from ACTS's last run, perhaps under other rules. ACTS too starts
    // afresh.
    if (system.child("Stat-Data")) return;
    std::vector<Column> columns;
    for (const auto name : system.child("Header").children("Value")) {
      if (content(name).empty()) continue;
      const auto column = builder_.find(content(name));
      // An output parameter, or one that has since been removed.
      columns.push_back(column.value_or(ModelBuilder::kNoColumn));
    }
    if (columns.empty()) {
      columns.resize(builder_.model.parameters.size());
      std::iota(columns.begin(), columns.end(), Column{0});
    }
    for (const auto row : rows) {
      std::vector<std::string_view> cells;
      for (const auto cell : row.children("Value")) cells.push_back(content(cell));
      if (cells.size() == columns.size() + 1) cells.erase(cells.begin());
      builder_.add_test_row(columns, cells, file_.line_of(row));
    }
  }

  ModelBuilder& builder_;
  XmlFile file_;
};

}  // namespace

void read_acts_xml(ModelBuilder& builder, std::string_view text) {
  ActsXmlReader(builder, text).read();
}

}  // namespace tway::model
