// The <Testset> of a system that ACTS has saved as XML.

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "formats/tables/readers.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::suite {
namespace {

/// <Header> gives the columns' order if it is there. It has no name for the rows' numbers.
std::vector<std::string> test_set_names(pugi::xml_node system) {
  std::vector<std::string> names;
  const auto add = [&](const char* name) {
    if (!text::trim(name).empty()) names.emplace_back(text::trim(name));
  };
  for (const auto name : system.child("Header").children("Value")) add(name.text().get());
  if (!names.empty()) return names;
  for (const auto parameter : system.child("Parameters").children("Parameter")) {
    add(parameter.attribute("name").value());
  }
  return names;
}

/// The parser says only where a node starts, so the end tag is sought after the last one inside.
std::size_t end_of_test_case(std::string_view text, pugi::xml_node test) {
  pugi::xml_node last = test;
  while (last.last_child()) last = last.last_child();
  const std::size_t inside = last.offset_debug() + std::string_view(last.value()).size();
  return std::min(text.find('>', text.find("</Testcase", inside)), text.size() - 1) + 1;
}

void store_test_case(Layout& layout, pugi::xml_node test, std::size_t line) {
  std::vector<std::string_view> cells;
  for (const auto cell : test.children("Value")) cells.push_back(text::trim(cell.text().get()));
  const std::size_t width = layout.names.size();
  if (cells.size() == width + 1 && text::parse_whole(cells.front())) cells.erase(cells.begin());
  if (cells.size() != width) {
    layout.fail(line, fmt::format("this test has {} but the system has {}",
                                  text::count_of(cells.size(), "value"),
                                  text::count_of(width, "parameter")));
  }
  for (Column column = 0; column < width; ++column) {
    // A character reference can stand for what no text may hold.
    if (!text::is_text(cells[column])) layout.fail(line, "a value is not UTF-8 text");
    const std::size_t begin = layout.stored_text.size();
    layout.stored_text += cells[column];
    layout.end_stored_cell(begin, column, TypedCell::Type::kText, line);
  }
}

}  // namespace

void read_acts_test_set(Layout& layout) {
  const std::string_view text = layout.text;
  if (text.size() > files::kMaxTextBytes) {
    throw ResourceError(fmt::format("{}: XML is read up to a limit of {}", layout.source,
                                    text::format_bytes(files::kMaxTextBytes)));
  }
  pugi::xml_document document;
  const auto parsed = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_comments, pugi::encoding_utf8);
  if (!parsed) {
    layout.fail(text::line_at(text, parsed.offset),
                fmt::format("faulty XML: {}", parsed.description()));
  }
  const pugi::xml_node system = document.child("System");
  const pugi::xml_node test_set = system.child("Testset");
  layout.names = test_set_names(system);
  layout.check_width(layout.names.size());
  if (layout.names.empty() || !test_set.child("Testcase")) {
    throw InputError(fmt::format(
        "{}: this ACTS system has no tests in a <Testset>, so it is a model, not a suite",
        layout.source));
  }
  if (!std::ranges::all_of(layout.names, text::is_text)) layout.fail(1, "a name is not UTF-8 text");

  std::size_t line = 1;
  std::size_t counted = 0;
  for (const auto test : test_set.children("Testcase")) {
    const std::size_t begin = test.offset_debug() - 1;
    line += std::ranges::count(text.substr(counted, begin - counted), '\n');
    counted = begin;
    if (!layout.rows.empty() && begin < layout.rows.back().end()) {
      layout.fail(line, "the test above this one has no end");
    }
    store_test_case(layout, test, line);
    layout.add_row(layout.make_record(begin, end_of_test_case(text, test), line));
  }
  const int strength = test_set.attribute("doi").as_int();
  if (strength >= 1 && strength <= kMaxStrength) layout.strength = strength;
}

}  // namespace tway::suite
