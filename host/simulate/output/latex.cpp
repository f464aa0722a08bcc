#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "simulate/output/display.hpp"
#include "simulate/output/outputs.hpp"

namespace tway::simulating {
namespace {

using Escape = std::pair<std::string_view, std::string_view>;
// Brackets and stars are braced because a row's \\ would take them as its arguments.
constexpr auto kEscapes = std::to_array<Escape>({{"\\", "\\textbackslash{}"},
                                                 {"^", "\\textasciicircum{}"},
                                                 {"~", "\\textasciitilde{}"},
                                                 {"<", "\\textless{}"},
                                                 {">", "\\textgreater{}"},
                                                 {"|", "\\textbar{}"},
                                                 {"[", "{[}"},
                                                 {"*", "{*}"},
                                                 {"\n", " "},
                                                 {"\r", " "},
                                                 {"†", "$\\dagger$"},
                                                 {"±", "$\\pm$"},
                                                 {"↑", "$\\uparrow$"},
                                                 {"↓", "$\\downarrow$"}});

std::string escaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto escape = std::ranges::find_if(
        kEscapes, [&](const auto& each) { return text.starts_with(each.first); });
    if (std::string_view("{}$&#%_").find(text[0]) != std::string_view::npos) result += '\\';
    const bool plain = escape == kEscapes.end();
    result += plain ? text.substr(0, 1) : escape->second;
    text.remove_prefix(plain ? 1 : escape->first.size());
  }
  return result;
}

std::string row_latex(std::span<const std::string> cells) {
  std::string line;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (at > 0) line += " & ";
    line += escaped(cells[at]);
  }
  return line + " \\\\\n";
}

/// Not a float: a study has more tables than LaTeX can keep waiting.
std::string table_latex(std::string_view title, const report::Table& table, std::size_t names) {
  if (table.rows.empty()) return {};
  std::string text = fmt::format(
      "\n\\begin{{center}}\\small\n{}\\par\\nopagebreak\\smallskip\n\\begin{{tabular}}{{{}{}}}\n"
      "\\hline\n{}\\hline\n",
      escaped(title), std::string(names, 'l'), std::string(table.header.size() - names, 'r'),
      row_latex(table.header));
  for (const auto& row : table.rows) text += row_latex(row);
  return text + "\\hline\n\\end{tabular}\n\\end{center}\n";
}

std::string findings_latex(const Study& study, const Findings& findings, std::string_view name,
                           Part part) {
  const std::string_view baseline = study.baseline;
  std::string text;
  for (const Section& section : sections_of(findings)) {
    if (!belongs(section.metrics.front()->metric, part)) continue;
    const std::string title = fmt::format("{}: {}", name, section.title());
    text += table_latex(title, means_table(findings, section, baseline), 1);
    text += table_latex(fmt::format("{}, against {}", title, baseline),
                        tests_table(findings, section, baseline), 2);
  }
  return text;
}

}  // namespace

std::string tables_latex(const Study& study, const Analysis& analysis, Part part) {
  std::string text =
      fmt::format("{}, for \\input. Needs no package.\n{}\n", kLatexStart, escaped(legend(study)));
  text += findings_latex(study, analysis.overall, "All subjects", part);
  for (const Findings& findings : analysis.subjects) {
    text += findings_latex(study, findings, findings.subject, part);
  }
  return text;
}

}  // namespace tway::simulating
