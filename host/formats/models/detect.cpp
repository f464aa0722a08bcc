// PICT takes almost any lines for a model, so every other kind of file is looked for first.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "model/rules/number.hpp"
#include "model/rules/tokens.hpp"
#include "tway/errors.hpp"

namespace tway::model {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;

using Lines = std::span<const std::string_view>;

/// Without blank lines and comments. Indentation stays.
std::vector<std::string_view> content_lines(std::string_view text) {
  std::vector<std::string_view> lines = text::split(text, '\n');
  std::erase_if(lines, [](std::string_view line) {
    return text::trim(line).empty() || text::trim(line).starts_with('#');
  });
  return lines;
}

bool has_pict_rule(Lines lines) {
  return std::ranges::any_of(lines, [](std::string_view whole) {
    const std::string_view line = text::trim(whole);
    const bool is_submodel = line.starts_with('{') && line.find('@', line.find('}')) != kAbsent;
    return is_submodel || (starts_pict_rule(line) && line.find('[') != kAbsent &&
                           (line.ends_with(';') || text::name_key(line).starts_with("if")));
  });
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
  if (first == "---" || first.starts_with("%YAML") || first.starts_with("--- ")) return true;
  if (is_flow(first) && (first.size() == 1 || first.find(':') != kAbsent)) return true;
  if (first.starts_with("- ") && first.find(": ") != kAbsent) return true;
  const auto indent = [](std::string_view line) { return line.find_first_not_of(" \t"); };
  std::size_t flows = 0;
  std::size_t bare_lists = 0;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::size_t colon = lines[at].find(':');
    if (colon == kAbsent) continue;
    std::string_view value = text::trim(lines[at].substr(colon + 1));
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

bool looks_like_settings(Lines lines) {
  const auto assigns = [](std::string_view line) {
    return line.find('=') < line.find_first_of(":,;\t") && line.find(": ") == kAbsent &&
           line.find("=:") == kAbsent;
  };
  const auto is_heading = [](std::string_view line) { return is_flow(line); };
  return std::ranges::any_of(lines, assigns) && !text::trim(lines.front()).ends_with(',') &&
         2 * (std::ranges::count_if(lines, assigns) + std::ranges::count_if(lines, is_heading)) >
             std::ssize(lines);
}

/// PICT also takes `Name,a,b` for a parameter, but then the lines seldom have the shape of a table.
bool looks_like_table(Lines lines) {
  const auto names_parameter = [](std::string_view line) {
    return std::min(line.find(':'), line.find("：")) < line.find_first_of(",;\t|");
  };
  if (lines.size() < 2 || names_parameter(lines.front()) ||
      std::ranges::all_of(lines.subspan(1), names_parameter)) {
    return false;
  }
  if (2 * std::ranges::count_if(lines, names_parameter) >= std::ssize(lines) &&
      lines.front().find_first_of(",;\t|") == kAbsent) {
    return false;
  }
  return std::ranges::any_of(std::string_view(",;\t|"), [&](char separator) {
    const auto cells = [&](std::string_view line) {
      bool quoted = false;
      return std::ranges::count_if(line, [&](char letter) {
        quoted = quoted != (letter == '"');
        return letter == separator && !quoted;
      });
    };
    // Below any title, the header is as wide as every row.
    const auto header = std::ranges::find_if(lines, cells);
    return header != lines.end() && !names_parameter(*header) &&
           std::ranges::max(Lines(header, lines.end()), {}, cells).data() == header->data();
  });
}

/// Read as PICT, it would have an empty value, or a parameter that is a number or is named twice.
bool has_rows_of_values(Lines lines, char separator) {
  const bool starts_with_number =
      parse_decimal(text::split(lines.front(), separator).front()).has_value();
  std::set<std::string_view> names;
  return std::ranges::any_of(lines, [&](std::string_view line) {
    std::vector<std::string_view> cells = text::split(line, separator);
    for (std::string_view& cell : cells) cell = text::trim(cell);
    return !names.insert(cells.front()).second ||
           (!starts_with_number && parse_decimal(cells.front())) ||
           cells.front().starts_with('"') || std::ranges::count(cells, "") > 0;
  });
}

}  // namespace

ModelFormat detect_format(std::string_view text, std::string_view source,
                          const ModelOptions& options, const Context& context) {
  const std::string name = text::fold_case(source);
  if (name.ends_with(".uvl")) return ModelFormat::kUvl;
  const auto by_keywords = format_by_keywords(text);
  if (by_keywords == ModelFormat::kActsXml) {
    const bool features = std::min(text.find("<featureModel"), text.find("<extendedFeatureModel")) <
                          text.find("<System");
    return features ? ModelFormat::kFeatureIde : ModelFormat::kActsXml;
  }
  const std::vector<std::string_view> lines = content_lines(text);
  // A workflow's scripts may hold any of the other formats' keywords.
  const auto opens_jobs = [](std::string_view line, std::string_view next) {
    return line.starts_with("jobs:") && text::trim(line.substr(0, line.find('#'))) == "jobs:" &&
           next.starts_with(' ');
  };
  if (std::ranges::adjacent_find(lines, opens_jobs) != lines.end()) return ModelFormat::kYaml;
  if (by_keywords) return *by_keywords;
  if (lines.empty()) return ModelFormat::kPict;
  if (has_pict_rule(lines)) {
    if (name.ends_with(".pict") || !looks_like_yaml(Lines(lines).first(1)))
      return ModelFormat::kPict;
    throw InputError(
        fmt::format("{}: this has YAML's lists and PICT's rules; write the rules under `exclude`, "
                    "or the lists without brackets",
                    source));
  }
  if (looks_like_yaml(lines) || name.ends_with(".json")) return ModelFormat::kYaml;
  if (name.ends_with(".pict")) return ModelFormat::kPict;

  if (looks_like_settings(lines)) {
    throw InputError(
        fmt::format("{}: this looks like TOML or INI, which is no format for models; "
                    "write a line such as `os: [linux, mac]` for each parameter",
                    source));
  }
  if (!looks_like_table(lines)) return ModelFormat::kPict;
  const std::string advice =
      fmt::format("If each column lists a parameter's values, give {}; if each line does, give {}",
                  base::option("model_format", "columns"), base::option("model_format", "pict"));
  const auto is_split = [&](std::string_view line) {
    return line.find(options.value_separator) != kAbsent;
  };
  if (name.ends_with(".csv") || name.ends_with(".tsv") || !std::ranges::all_of(lines, is_split) ||
      has_rows_of_values(lines, options.value_separator.front())) {
    throw InputError(fmt::format("{}:{}: this looks like a table, not a model. {}", source,
                                 text::line_at(text, lines.front().begin() - text.begin()),
                                 advice));
  }
  context.note(
      fmt::format("warning: {}: this looks like a table, and each line is taken for a "
                  "parameter, as in PICT. {}",
                  source, advice));
  return ModelFormat::kPict;
}

}  // namespace tway::model
