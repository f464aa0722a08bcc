// Nearly any text is a table of one column, and PICT takes nearly any lines for a model. So the
// formats with a clear signature are looked for first.

#include "formats/detect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/files.hpp"
#include "base/text.hpp"
#include "model/rules/tokens.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"

namespace tway::formats {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;

using Lines = std::span<const std::string_view>;

FileFormat model_format(ModelFormat format) {
  const auto named = [&](std::string_view name, std::optional<TableFormat> table = {}) {
    return FileFormat{FileKind::kModel, name, format, table};
  };
  if (format == ModelFormat::kActs) return named("an ACTS model");
  if (format == ModelFormat::kActsXml) return named("an ACTS system", TableFormat::kActsXml);
  if (format == ModelFormat::kCtwedge) return named("a CTWedge model");
  if (format == ModelFormat::kDimacs) return named("a DIMACS model");
  if (format == ModelFormat::kFeatureIde) return named("a FeatureIDE model");
  if (format == ModelFormat::kUvl) return named("a UVL model");
  if (format == ModelFormat::kYaml) return named("a matrix in YAML", TableFormat::kYaml);
  return named(format == ModelFormat::kShape ? "a shape" : "a PICT model");
}

FileFormat xml_format(std::string_view root) {
  if (root == "System") return model_format(ModelFormat::kActsXml);
  if (root == "featureModel" || root == "extendedFeatureModel") {
    return model_format(ModelFormat::kFeatureIde);
  }
  if (root.starts_with("testsuite")) return {FileKind::kOther, "a JUnit report"};
  const bool is_html = text::same_name(root, "html") || text::same_name(root, "table");
  return {FileKind::kOther, is_html ? "HTML" : "XML that is neither JUnit, ACTS nor FeatureIDE"};
}

/// The first lines, without blank ones and comments. Indentation stays.
std::vector<std::string_view> first_lines(std::string_view text) {
  constexpr std::size_t kMostBytes = 16 << 10;
  std::vector<std::string_view> lines;
  std::size_t bytes = 0;
  for (suite::RecordScanner scanner(text, {',', false}); !scanner.at_end() && bytes < kMostBytes;) {
    const std::string_view whole = scanner.next().text;
    const std::string_view line = text::trim(whole);
    const bool is_comment = line.starts_with('#') || line.starts_with("//") ||
                            (line.starts_with("c ") && !line.starts_with("c :"));
    if (line.empty() || is_comment) continue;
    lines.push_back(whole);
    bytes += whole.size();
  }
  return lines;
}

/// What follows "Name:", if the line starts so.
std::optional<std::string_view> after_name(std::string_view line) {
  line = text::trim(line);
  const std::size_t colon = std::min(line.find(':'), line.find("："));
  if (colon >= line.find_first_of(",;|")) return std::nullopt;
  if (text::trim(line.substr(0, colon)).find('\t') != kAbsent) return std::nullopt;
  return line.substr(colon + 1);
}

bool is_pict_rule(std::string_view line) {
  line = text::trim(line);
  const bool is_submodel = line.starts_with('{') && line.find('@', line.find('}')) != kAbsent;
  return is_submodel || (model::starts_pict_rule(line) && line.find('[') != kAbsent &&
                         (line.ends_with(';') || text::name_key(line).starts_with("if")));
}

/// One [...] or {...}, or the start of one. PICT's values `[0-5], [6-9]` are neither.
bool is_flow(std::string_view value) {
  value = text::trim(value.substr(0, value.find(" #")));
  if (!value.starts_with('[') && !value.starts_with('{')) return false;
  int depth = 0;
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (value[at] == '[' || value[at] == '{') ++depth;
    if ((value[at] == ']' || value[at] == '}') && --depth == 0) return at + 1 == value.size();
  }
  return value.find_first_of("()") == kAbsent;
}

bool looks_like_yaml(Lines lines) {
  const std::string_view first = text::trim(lines.front());
  if (first.starts_with("%YAML") || first.starts_with("--- ")) return true;
  if (first == "---" || first == "-") return lines.size() > 1 && lines[1].find(':') != kAbsent;
  if (is_flow(first) && (first.size() == 1 || first.find(':') != kAbsent)) return true;
  if (first.starts_with("- ") && first.find(": ") != kAbsent) return true;
  if (!after_name(first)) return false;
  const auto indent = [](std::string_view line) { return line.find_first_not_of(" \t"); };
  std::size_t flows = 0;
  std::size_t bare_lists = 0;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    std::string_view value = text::trim(after_name(lines[at]).value_or("none"));
    if (value.starts_with('&'))
      value = text::trim(value.substr(std::min(value.find(' '), value.size())));
    if ((value.empty() || value.starts_with('#')) && at + 1 < lines.size()) {
      const std::string_view next = text::trim(lines[at + 1]);
      if (next.starts_with("- ") || next == "-" || is_flow(next) ||
          indent(lines[at + 1]) > indent(lines[at])) {
        return true;
      }
    }
    if (is_flow(value)) {
      if (value.find(',') != kAbsent) return true;
      ++flows;
    } else if (value.find(',') != kAbsent) {
      ++bare_lists;
    }
  }
  return flows > 0 && bare_lists == 0;
}

bool looks_like_json(std::string_view text) {
  text = text::trim(text);
  if (!text.starts_with('[') && !text.starts_with('{')) return false;
  // A header can start with a bracket too, as in "[Browser],[OS]".
  const std::string_view rest = text::trim(text.substr(1));
  return rest.empty() || std::string_view("{}[]\"").find(rest.front()) != kAbsent;
}

bool looks_like_settings(Lines lines) {
  const auto is_setting = [](std::string_view line) {
    return is_flow(line) || line.find('=') < line.find_first_of(":,;|\t");
  };
  return is_setting(lines.front()) && !lines.front().starts_with("sep=") &&
         2 * std::ranges::count_if(lines, is_setting) > std::ssize(lines) + 1;
}

/// PICT also takes `Name,a,b`. Such lines are no table if they are ragged, or if the first one has
/// values that come again below it.
bool are_lists_without_colons(Lines lines) {
  const std::vector<std::string_view> first = text::split(lines.front(), ',');
  std::set<std::string_view> names;
  std::set<std::size_t> widths;
  bool repeats = false;
  for (const std::string_view line : lines.subspan(1)) {
    const std::vector<std::string_view> cells = text::split(line, ',');
    if (cells.size() < 2 || !names.insert(cells[0]).second || line.find('"') != kAbsent)
      return false;
    widths.insert(cells.size());
    for (std::size_t at = 1; at < std::min(first.size(), cells.size()); ++at) {
      repeats = repeats || (!cells[at].empty() && text::same_name(cells[at], first[at]));
    }
  }
  const bool is_titled_table = lines.size() > 2 && widths.size() == 1;
  return first.size() > 1 &&
         (repeats || (!is_titled_table && text::split(lines[1], ',').size() != first.size()));
}

/// For a text with no signature but its lines of "Name: a, b", or with none at all.
FileFormat pict_or_table(Lines lines, bool is_named_as_table) {
  const Lines parameters(lines.begin(), std::ranges::find_if(lines, is_pict_rule));
  std::size_t named = 0;
  bool has_list = false;
  for (const std::string_view line : parameters) {
    const auto values = after_name(line);
    named += values ? 1 : 0;
    has_list = has_list || (values && values->find_first_of(",;|\t ") != kAbsent);
  }
  const bool has_rule = parameters.size() < lines.size() && (named > 0 || !is_named_as_table);
  const bool is_pict = is_named_as_table ? named == parameters.size() && lines.size() > 1
                                         : 2 * named > parameters.size();
  if (has_rule || (is_pict && has_list)) return model_format(ModelFormat::kPict);
  if (!is_named_as_table && looks_like_settings(lines)) return {FileKind::kOther, "TOML or INI"};
  if (after_name(lines.front()) || lines.size() == 1 ||
      (!is_named_as_table && are_lists_without_colons(lines)))
    return {.model = ModelFormat::kPict};
  return {};
}

}  // namespace

FileFormat detect_format(std::string_view text, std::string_view source) {
  if (text.starts_with(text::kByteOrderMark)) text.remove_prefix(text::kByteOrderMark.size());
  if (const auto root = xml_root(text)) return xml_format(*root);
  const std::string extension = files::extension(std::string(source));
  if (extension == ".json" || looks_like_json(text)) {
    const FileKind kind = text::trim(text).starts_with('[') ? FileKind::kTable : FileKind::kModel;
    return {kind, "JSON", ModelFormat::kYaml, TableFormat::kJson};
  }
  if (extension == ".uvl") return model_format(ModelFormat::kUvl);
  if (extension == ".cnf" || extension == ".dimacs") return model_format(ModelFormat::kDimacs);
  const std::vector<std::string_view> lines = first_lines(text);
  if (lines.empty()) return {.model = ModelFormat::kPict};

  // A workflow's scripts may hold any other format's keywords, and so may the cells of a table.
  const auto is_indented = [](std::string_view line) { return line.find_first_of(" \t") == 0; };
  const auto opens_jobs = [&](std::string_view line, std::string_view next) {
    return text::trim(line.substr(0, line.find('#'))) == "jobs:" && is_indented(next);
  };
  const bool is_named_as_table = extension == ".csv" || extension == ".tsv";
  if (std::ranges::adjacent_find(lines, opens_jobs) != lines.end() && !is_named_as_table) {
    return model_format(ModelFormat::kYaml);
  }
  const auto keyword = model::format_by_keywords(
      text.substr(0, is_named_as_table ? 0 : lines.back().end() - text.begin()));
  if (keyword == ModelFormat::kShape && lines.size() > 1) return {.model = keyword};
  if (keyword && (keyword != ModelFormat::kUvl || std::ranges::any_of(lines, is_indented))) {
    return model_format(*keyword);
  }
  if (extension == ".ctw") return model_format(ModelFormat::kCtwedge);
  if (!is_named_as_table && looks_like_yaml(lines)) {
    if (std::ranges::none_of(lines, is_pict_rule)) return model_format(ModelFormat::kYaml);
    if (extension != ".pict" && looks_like_yaml(Lines(lines).first(1))) {
      return {FileKind::kOther, "a mix of YAML's lists and PICT's rules"};
    }
  }
  if (extension == ".pict") return model_format(ModelFormat::kPict);
  const FileFormat format = pict_or_table(lines, is_named_as_table);
  if (format.kind != FileKind::kTable) return format;
  if (extension == ".yml" || extension == ".yaml") return model_format(ModelFormat::kYaml);
  return text.starts_with("#!") ? FileFormat{FileKind::kOther, "a script"} : format;
}

std::optional<std::string_view> xml_root(std::string_view text) {
  text = text::trim(text);
  if (!text.starts_with('<')) return std::nullopt;
  // A header can be in angle brackets too, as in "<Browser>,<OS>".
  const bool is_declared = text.starts_with("<?") || text.starts_with("<!");
  const bool has_tags = text.find("</") != kAbsent || text.find("/>") != kAbsent;
  while (text.starts_with("<?") || text.starts_with("<!")) {
    const std::size_t end = text.find(text.starts_with("<!--") ? "-->" : ">");
    text.remove_prefix(std::min(text.find('<', end), text.size()));
  }
  const std::string_view root =
      text.empty() ? "" : text.substr(1, text.find_first_of(" \t\r\n/>") - 1);
  const bool is_known = root == "System" || root.starts_with("testsuite");
  return is_declared || has_tags || is_known ? std::optional(root) : std::nullopt;
}

void refuse_binary_file(std::string_view bytes, std::string_view source) {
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
  for (const auto& [start, name] : kStarts) {
    if (bytes.starts_with(start)) throw InputError(fmt::format("{}: this is {}", source, name));
  }
}

}  // namespace tway::formats
