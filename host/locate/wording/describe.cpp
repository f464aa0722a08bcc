#include <fmt/format.h>

#include <algorithm>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "locate/causes/diagnose.hpp"
#include "locate/evidence/checks.hpp"
#include "locate/wording/wording.hpp"
#include "tway/causes.hpp"
#include "tway/results.hpp"

namespace tway {
namespace {

constexpr std::size_t kClosedSetsShown = 20;
constexpr std::size_t kFlakyShown = 10;
constexpr std::size_t kRunsShown = 6;

void add_item(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

std::string describe_runs(std::span<const RowIndex> runs, const NamedResults& named) {
  std::string list;
  for (const RowIndex run : runs.first(std::min(runs.size(), kRunsShown))) {
    if (run >= named.origins.size()) {
      add_item(list, fmt::format("follow-up run {}", run - named.origins.size() + 1));
    } else {
      const auto& origin = named.origins[run];
      add_item(list, fmt::format("{}:{}", named.sources[origin.source], origin.line));
    }
  }
  if (runs.size() > kRunsShown) add_item(list, "...");
  return list;
}

std::string closed_sets_text(const Diagnosis& diagnosis, const NamedResults& named) {
  std::string out = "Rank  Failed  Passed  Score  Combination\n";
  for (std::size_t at = 0; at < std::min(diagnosis.candidates.size(), kClosedSetsShown); ++at) {
    const Candidate& set = diagnosis.candidates[at];
    out += fmt::format("{:>4}  {:>6}  {:>6}  {:>5.2f}  {}\n", at + 1, set.failed, set.passed,
                       set.score, describe_cells(set.values, named.parameters));
  }
  if (diagnosis.candidates.size() > kClosedSetsShown)
    out += fmt::format("More are listed with {}.\n", base::option("format", "json"));
  if (diagnosis.ambiguous) out += "Ambiguous: the first two are in as many rows of each outcome.\n";
  return out;
}

std::string remarks_on_causes(const Diagnosis& diagnosis, const NamedResults& named,
                              const LocateOptions& options) {
  std::string remarks;
  if (!std::ranges::all_of(diagnosis.causes, &Cause::confirmed)) {
    remarks += fmt::format(
        "An unconfirmed cause fits these rows, but may be wrong. Further rows can test it: give a "
        "command, or use {}.\n",
        base::option("suggest", "FILE"));
  }
  if (locating::first_cause_often_passes(diagnosis, options)) {
    remarks += fmt::format(
        "Unreliable: even the first cause often passes. Failures may be masked (see {}), or "
        "be chance.\n",
        base::option("masking"));
  }
  if (diagnosis.unexplained > 0) {
    remarks += fmt::format("Unexplained: {} of {}.\n", text::with_commas(diagnosis.unexplained),
                           text::count_of(diagnosis.failed, "failure"));
  }
  for (const Candidate& lead : diagnosis.leads) {
    remarks += fmt::format("Lead: {} ({} failed, {} passed).\n",
                           describe_cells(lead.values, named.parameters),
                           text::with_commas(lead.failed), text::with_commas(lead.passed));
  }
  return remarks;
}

std::string reason_for_no_candidate(const Diagnosis& diagnosis, const LocateOptions& options) {
  const char* flaky_aside = diagnosis.flaky.empty() ? "" : ", flaky ones aside";
  if (diagnosis.failed + diagnosis.passed == 0) {
    return fmt::format("No row passed or failed{}, so there is no evidence.", flaky_aside);
  }
  if (diagnosis.failed == 0) {
    return fmt::format("No row failed{}, so there is nothing to locate.", flaky_aside);
  }
  if (diagnosis.passed == 0) {
    return fmt::format(
        "Every row failed{}, so no combination stands out. Check the test itself, or "
        "look for a passing row with {} or a command.",
        flaky_aside, base::option("suggest", "FILE"));
  }
  const std::string size = text::count_of(options.strength, "value");
  std::string remedy = base::option("strength");
  if (options.min_support > 1) remedy += " or lower " + base::option("min_support");
  if (options.score != Score::kExplain) {
    return fmt::format("No closed frequent set has at most {}. Raise {}, or use the default score.",
                       size, remedy);
  }
  return fmt::format(
      "No combination of up to {} explains a failure. Further rows can tell chance from a larger "
      "cause: give a command, or raise {}.",
      size, remedy);
}

}  // namespace

std::string locating::readable(const std::string& name) {
  const auto is_odd = [](unsigned char c) { return c < ' ' || c == ',' || c == '=' || c == '"'; };
  const bool is_plain =
      !name.empty() && text::trim(name) == name && std::ranges::none_of(name, is_odd);
  return is_plain ? name : text::json_string(name);
}

std::string locating::flaky_lines(const Diagnosis& diagnosis, const NamedResults& named) {
  std::string out;
  const std::span flaky(diagnosis.flaky);
  for (const auto& runs : flaky.first(std::min(flaky.size(), kFlakyShown))) {
    out += fmt::format("Flaky: {} both passed and failed ({}).\n",
                       describe_cells(named.results.rows[runs.front()], named.parameters),
                       describe_runs(runs, named));
  }
  if (flaky.size() > kFlakyShown) {
    out += fmt::format("Flaky: {} more, listed with {}.\n", flaky.size() - kFlakyShown,
                       base::option("format", "json"));
  }
  return out;
}

std::string describe_cells(std::span<const Value> cells, const std::vector<Parameter>& parameters) {
  locating::check_cells(cells, parameters);
  std::string list;
  for (Column column = 0; column < cells.size(); ++column) {
    if (cells[column] == kUnset) continue;
    add_item(list, fmt::format("{}={}", locating::readable(parameters[column].name),
                               locating::readable(parameters[column].values[cells[column]])));
  }
  return list;
}

std::string why_no_candidate(const Diagnosis& diagnosis, const LocateOptions& options,
                             const Context& context) {
  locating::check_options(options);
  return base::spell_options(reason_for_no_candidate(diagnosis, options), context.spell_option);
}

void note_search_end(SearchEnd end, const Context& context) {
  if (end == SearchEnd::kMaxRuns) {
    context.note(base::option("max_runs") + " ended the search while there was still doubt");
  } else if (end == SearchEnd::kNoVerdicts) {
    context.note(
        fmt::format("the search gave up, since run after run had no verdict; check {}, or "
                    "give a model that rules out what cannot be tested",
                    base::option("timeout")));
  }
}

std::string diagnosis_text(const Diagnosis& diagnosis, const NamedResults& named,
                           const LocateOptions& options, const Context& context) {
  locating::check_options(options);
  locating::check_diagnosis(diagnosis, named);
  std::string out;
  if (diagnosis.candidates.empty()) {
    out = reason_for_no_candidate(diagnosis, options) + "\n";
  } else if (options.score == Score::kExplain) {
    out = causes_text(diagnosis, named.parameters, options.model,
                      locating::cause_details(diagnosis, named)) +
          remarks_on_causes(diagnosis, named, options);
    if (out.ends_with("\n\n")) out.pop_back();
  } else {
    out = closed_sets_text(diagnosis, named);
  }
  return base::spell_options(out + locating::flaky_lines(diagnosis, named), context.spell_option);
}

}  // namespace tway
