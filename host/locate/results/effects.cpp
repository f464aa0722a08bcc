// A duration or an exit code fits the failures perfectly, and so hides their cause. No table can
// show which way the arrow points, so what explains the failures without such columns is listed
// too.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/messages.hpp"
#include "locate/causes/costs.hpp"
#include "locate/results/check_diagnosis.hpp"
#include "tway/results.hpp"
#include "tway/text.hpp"

namespace tway {
namespace {

using locating::Bits;

// Where a name, or a second such column, speaks for an effect, another explanation needs less
// proof.
constexpr Bits kBenefitOfDoubt = 8 * locating::kBit;
constexpr int kMostRounds = 8;

bool is_named_like_an_effect(std::string_view name) {
  constexpr std::string_view kWords[] = {"seconds", "secs",  "ms",      "minutes",  "duration",
                                         "elapsed", "time",  "exit",    "exitcode", "returncode",
                                         "rc",      "error", "message", "stdout",   "stderr"};
  std::string words = text::fold_case(name);
  std::ranges::replace_if(words, [](char byte) { return byte < 'a' || byte > 'z'; }, ' ');
  const auto pieces = text::split(words, ' ');
  return std::ranges::find_first_of(pieces, kWords) != pieces.end();
}

/// No value of it, nor its absence, is in both a passed and a failed row.
bool follows_outcome(const Results& results, Column column) {
  const std::uint32_t values = results.rows.value_counts[column];
  std::vector<Outcome> seen(values + 1, Outcome::kNoVerdict);
  for (std::size_t row = 0; row < results.rows.size(); ++row) {
    if (results.outcomes[row] == Outcome::kNoVerdict) continue;
    Outcome& before = seen[std::min<std::uint32_t>(results.rows[row][column], values)];
    if (before != Outcome::kNoVerdict && before != results.outcomes[row]) return false;
    before = results.outcomes[row];
  }
  return true;
}

/// The columns that are blamed alone, and that look like effects.
std::vector<Column> blamed_effects(const Diagnosis& diagnosis, const NamedResults& named) {
  std::vector<Column> columns;
  for (const Candidate& candidate : diagnosis.candidates) {
    const locating::Combination cells = locating::set_cells(candidate.values);
    if (cells.size() != 1 || std::ranges::count(columns, cells[0].column) > 0) continue;
    if (is_named_like_an_effect(named.parameters[cells[0].column].name) ||
        follows_outcome(named.results, cells[0].column)) {
      columns.push_back(cells[0].column);
    }
  }
  return columns;
}

void blank_out(Rows& rows, Column column) {
  rows.value_counts[column] = 1;
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row][column] = 0;
}

Bits bits_to_choose(std::size_t some, std::size_t all) {
  Bits bits = 0;
  for (std::size_t at = 0; at < some; ++at) {
    bits += locating::log2_of(all - at) - locating::log2_of(at + 1);
  }
  return bits;
}

/// Some combinations fit any failures. These count only if they say more briefly which rows failed
/// than a list of those rows does.
bool beats_chance(const Diagnosis& diagnosis, const locating::Evidence& evidence, Bits benefit) {
  if (diagnosis.candidates.empty() || 2 * diagnosis.unexplained > diagnosis.failed) return false;
  const locating::Costs costs(evidence);
  const std::size_t rows = diagnosis.failed + diagnosis.passed;
  Bits bits = bits_to_choose(diagnosis.unexplained, rows);
  for (const Candidate& cause : diagnosis.candidates) {
    if (cause.rival_of) continue;
    bits += costs.total(locating::set_cells(cause.values).size(), cause.failed, cause.passed);
  }
  return bits < bits_to_choose(diagnosis.failed, rows) + benefit;
}

/// Returns whether any cause was not listed yet.
bool add_new_causes(Diagnosis& diagnosis, const std::vector<Candidate>& found) {
  std::vector<Candidate>& listed = diagnosis.candidates;
  const std::size_t before = listed.size();
  std::optional<std::size_t> cause;
  for (Candidate candidate : found) {
    const bool is_new = std::ranges::count(listed, candidate.values, &Candidate::values) == 0;
    if (!candidate.rival_of) cause.reset();
    if (!is_new) continue;
    candidate.rival_of = cause;
    if (!cause) cause = listed.size();
    listed.push_back(std::move(candidate));
  }
  return listed.size() > before;
}

void note_effects(std::vector<Column> columns, const NamedResults& named, const Context& context) {
  std::ranges::sort(columns);
  std::vector<std::string> exact;
  std::vector<std::string> measures;
  for (const Column column : columns) {
    (follows_outcome(named.results, column) ? exact : measures)
        .push_back(named.parameters[column].name);
  }
  const auto note = [&](const std::vector<std::string>& names, const char* one, const char* many) {
    if (names.empty()) return;
    context.note(fmt::format("{} {}; name in {} what is an effect and no cause",
                             text::quote_list(names), names.size() == 1 ? one : many,
                             base::option("ignore")));
  };
  note(exact, "follows the outcome exactly", "follow the outcome exactly");
  note(measures, "is named like a measurement", "are named like measurements");
}

}  // namespace

Diagnosis look_past_effects(Diagnosis diagnosis, const NamedResults& named,
                            const LocateOptions& options, const Context& context) {
  locating::check_diagnosis(diagnosis, named);
  if (!named.may_hold_effects || options.model != nullptr) return diagnosis;
  const Context silently{.max_memory = context.max_memory, .stop = context.stop};
  std::vector<Column> removed;
  std::optional<Results> without;
  Diagnosis latest = diagnosis;
  for (int round = 0; round < kMostRounds; ++round) {
    const std::vector<Column> blamed = blamed_effects(latest, named);
    if (blamed.empty()) break;
    if (!without) without = named.results;
    for (const Column column : blamed) blank_out(without->rows, column);
    std::ranges::copy(blamed, std::back_inserter(removed));
    if (options.score != Score::kExplain) break;
    latest = locate(*without, options, silently);
    const bool is_likely =
        removed.size() > 1 || is_named_like_an_effect(named.parameters[removed[0]].name);
    if (beats_chance(latest, {*without, options, silently}, is_likely ? kBenefitOfDoubt : 0) &&
        add_new_causes(diagnosis, latest.candidates)) {
      diagnosis.ambiguous = true;
      std::ranges::copy_if(
          latest.causes, std::back_inserter(diagnosis.causes), [&](const Cause& cause) {
            return std::ranges::count(diagnosis.causes, cause.values, &Cause::values) == 0;
          });
      diagnosis.effects = removed;
      std::ranges::sort(diagnosis.effects);
    }
  }
  if (removed.size() < named.parameters.size()) note_effects(removed, named, context);
  return diagnosis;
}

}  // namespace tway
