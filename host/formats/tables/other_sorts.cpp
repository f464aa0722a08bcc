// Nearly any text is a table of one column, so what else a file may be is asked first.

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/tables/readers.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace suite {
namespace {

using Lines = std::span<const std::string_view>;

struct Likeness {
  FileSort sort;
  std::string_view name;
};

/// The first lines that are neither empty nor a comment in any of the sorts, with their
/// indentation.
std::vector<std::string_view> telling_lines(std::string_view text) {
  constexpr std::size_t kMostLines = 100;
  std::vector<std::string_view> lines;
  bool in_comment = false;
  for (RecordScanner scanner(text, {',', false}); !scanner.at_end() && lines.size() < kMostLines;) {
    const std::string_view whole = scanner.next().text;
    const std::string_view line = text::trim(whole);
    if (in_comment || line.starts_with("/*")) {
      in_comment = line.find("*/") == line.npos;
    } else if (!line.empty() && !line.starts_with('#') && !line.starts_with("//") &&
               !line.starts_with("-- ") && !line.starts_with("c ") && line != "c") {
      lines.push_back(whole.substr(0, line.data() + line.size() - whole.data()));
    }
  }
  return lines;
}

/// The name of the outermost element, if the text is XML.
std::optional<std::string_view> root_element(std::string_view text) {
  if (text.starts_with(text::kByteOrderMark)) text.remove_prefix(text::kByteOrderMark.size());
  text = text::trim(text);
  // A header can be in angle brackets too, as in "<Browser>,<OS>".
  const bool declared = text.starts_with("<?xml") || text.starts_with("<!");
  const bool has_tags = text.starts_with('<') && text.ends_with('>') &&
                        (text.ends_with("/>") || text.find("</") != text.npos);
  if (!declared && !has_tags) {
    return std::nullopt;
  }
  while (text.starts_with("<?") || text.starts_with("<!")) {
    const std::size_t end = text.find(text.starts_with("<!--") ? "-->" : ">");
    text.remove_prefix(std::min(text.find('<', end), text.size()));
  }
  if (text.empty()) return text;
  return text.substr(1, text.find_first_of(" \t\r\n/>") - 1);
}

Likeness xml_likeness(std::string_view root) {
  if (root == "System") return {FileSort::kModel, "an ACTS system"};
  if (root == "featureModel" || root == "extendedFeatureModel") {
    return {FileSort::kModel, "a FeatureIDE model"};
  }
  if (root == "testsuite" || root == "testsuites") return {FileSort::kOther, "a JUnit report"};
  if (root == "Workbook") return {FileSort::kOther, "a workbook in XML"};
  return {FileSort::kOther,
          text::same_name(root, "html") || text::same_name(root, "table") ? "HTML" : "XML"};
}

bool is_indented(std::string_view line) { return line.starts_with(' ') || line.starts_with('\t'); }

/// What stands before the first `mark` of a line, if that cannot be several cells or a time of day.
std::optional<std::string_view> key_before(std::string_view line, std::string_view mark) {
  const std::size_t end = line.find(mark);
  if (end == line.npos) return std::nullopt;
  const std::string_view key = text::trim(line.substr(0, end));
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  if (key.empty() || key.find_first_of(",;|\t") != key.npos ||
      std::ranges::count(key, '"') % 2 == 1 || (is_digit(key.front()) && is_digit(key.back()))) {
    return std::nullopt;
  }
  return key;
}

bool looks_like_yaml(Lines lines) {
  bool has_sign = false;
  std::size_t keys = 0;
  for (const std::string_view line : lines) {
    const bool is_item = line.starts_with("- ") || line == "-";
    const bool has_key = key_before(line, line.ends_with(':') ? ":" : ": ").has_value();
    if (!has_key && !is_item && !is_indented(line) && line != "---" && line != "]") return false;
    keys += has_key ? 1 : 0;
    has_sign = has_sign || line == "---" ||
               (has_key && (is_item || line.ends_with(':') || line.find(": [") != line.npos));
  }
  return has_sign && keys > 0 && lines.size() > 1;
}

bool looks_like_pict(Lines lines) {
  std::set<std::string_view> names;
  std::size_t lists = 0;
  for (const std::string_view whole : lines) {
    const std::string_view line = text::trim(whole);
    const std::string start = text::fold_case(line.substr(0, 4));
    if (start.starts_with("if ") || start.starts_with("if[") || start == "not " ||
        std::string_view("[{(").find(line.front()) != std::string_view::npos) {
      break;
    }
    const auto name = key_before(line, ":");
    if (!name || !names.insert(*name).second) return false;
    if (line.find(": ") != line.npos || line.find(',') != line.npos) ++lists;
  }
  return names.size() > 1 && 2 * lists > names.size();
}

bool looks_like_settings(Lines lines) {
  std::size_t settings = 0;
  bool in_section = false;
  for (const std::string_view line : lines) {
    if (line.starts_with('[') && line.ends_with(']') && line.find(',') == line.npos) {
      in_section = true;
    } else if (key_before(line, in_section ? "=" : " = ")) {
      ++settings;
    } else if (!is_indented(line) && line != "]") {
      return false;
    }
  }
  return settings > 1;
}

std::optional<Likeness> likeness_of(std::string_view text) {
  if (const auto root = root_element(text)) return xml_likeness(*root);
  const std::vector<std::string_view> lines = telling_lines(text);
  if (lines.empty() || lines.front().starts_with("sep=")) return std::nullopt;
  const auto has_line = [&](std::string_view wanted) {
    return std::ranges::any_of(lines, [&](auto line) { return text::same_name(line, wanted); });
  };
  const std::string_view first = text::trim(lines.front());
  if (first.starts_with("p cnf ")) return Likeness{FileSort::kModel, "a DIMACS model"};
  if (first.starts_with('[') && has_line("[Parameter]")) {
    return Likeness{FileSort::kModel, "an ACTS model"};
  }
  if (first.starts_with("Model ") && text.find("Parameters:") != text.npos) {
    return Likeness{FileSort::kModel, "a CTWedge model"};
  }
  const auto features = std::ranges::find(lines, "features");
  if (lines.end() - features > 1 && is_indented(features[1])) {
    return Likeness{FileSort::kModel, "a UVL model"};
  }
  if (looks_like_yaml(lines)) {
    const bool is_list = lines[first == "---" ? 1 : 0].starts_with('-');
    return is_list ? Likeness{FileSort::kOther, "a list in YAML"}
                   : Likeness{FileSort::kModel, "a matrix in YAML"};
  }
  if (looks_like_pict(lines)) return Likeness{FileSort::kModel, "a PICT model"};
  if (looks_like_settings(lines)) return Likeness{FileSort::kOther, "settings in TOML or INI"};
  if (text.starts_with("#!")) return Likeness{FileSort::kOther, "a script"};
  return std::nullopt;
}

}  // namespace

bool looks_like_acts_xml(std::string_view text) { return root_element(text) == "System"; }

void refuse_binary_sorts(std::string_view bytes, std::string_view source) {
  constexpr std::string_view kWorkbook = "a workbook; save its sheet as CSV";
  constexpr std::string_view kPacked = "compressed; unpack it first";
  constexpr std::pair<std::string_view, std::string_view> kStarts[] = {
      {"PK\x03\x04", kWorkbook},
      {"\xD0\xCF\x11\xE0", kWorkbook},
      {"\x1F\x8B", kPacked},
      {"\xFD\x37zXZ", kPacked},
      {"\x28\xB5\x2F\xFD", kPacked},
      {"PAR1\x15", "a Parquet file; save it as CSV"},
      {"%PDF-", "a PDF document, not a table"}};
  for (const auto& [start, sort] : kStarts) {
    if (bytes.starts_with(start)) throw InputError(fmt::format("{}: this is {}", source, sort));
  }
}

void refuse_other_sorts(const Layout& layout) {
  const auto likeness = likeness_of(layout.text);
  if (!likeness) return;
  throw InputError(fmt::format(
      "{}: this looks like {}, not a table of tests; {}. If it is a table, give its {}",
      layout.source, likeness->name,
      likeness->sort == FileSort::kModel
          ? fmt::format("generate a suite from it, or give it with {}", base::option("model"))
          : "a suite is CSV, TSV or a JSON array of objects",
      base::option("separator")));
}

}  // namespace suite

FileSort sort_of_file(std::string_view text) {
  if (suite::looks_like_json(text)) {
    const std::size_t opening = text.find_first_of("[{");
    const bool has_rows =
        text[opening] == '[' || text::trim(text.substr(opening + 1)).starts_with("\"include\"");
    return has_rows ? FileSort::kTable : FileSort::kModel;
  }
  const auto likeness = suite::likeness_of(text);
  return likeness ? likeness->sort : FileSort::kTable;
}

}  // namespace tway
