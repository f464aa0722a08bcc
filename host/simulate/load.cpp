#include "simulate/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/counting.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "simulate/kinds/kind.hpp"
#include "simulate/plan/study.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

constexpr std::int64_t kPlanVersion = 2;
/// Saved runs have this in their fingerprints, so it never changes.
constexpr std::string_view kFingerprintSalt = "0.1.0";
constexpr std::int64_t kDefaultRuns = 100;
constexpr std::int64_t kMaxRuns = 1'000'000;
constexpr std::int64_t kAnyWhole = std::numeric_limits<std::int64_t>::max();

Words study_keys() { return {"version", "kind", "title", "runs", "seed", "baseline", "subject"}; }

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Without a version and a kind that are known, nothing else can be judged.
Kind read_kind(Keys& top, PlanFile& plan) {
  const std::int64_t version = top.whole("version", 1, kAnyWhole).value_or(1);
  if (version > kPlanVersion) {
    top.reject("version", fmt::format("this tway reads plans up to version {}, not {}; upgrade it",
                                      kPlanVersion, version));
    plan.require_no_mistakes();
  }
  const std::vector<Kind> kinds = {ordering_kind(), detection_kind(), completion_kind(),
                                   localization_kind(), generation_kind()};
  Words names;
  for (const Kind& kind : kinds) names.push_back(kind.name);
  top.require("kind", "is one of " + text::quote_list(names));
  const std::optional<std::size_t> choice = top.choice("kind", names);
  if (!choice) plan.require_no_mistakes();
  return kinds[*choice];
}

void check_subject_keys(Keys& keys, const Kind& kind) {
  Words known = joined({"name"}, kind.keys);
  for (const std::string& key : keys.names()) {
    if (std::ranges::count(study_keys(), key) == 0) continue;
    keys.reject(key, "this key is the whole study's; move it above the first [[subject]]");
    known.push_back(key);
  }
  keys.allow_only(known);
}

struct Entry {
  Keys keys;
  PlannedSubject planned;
  std::uint64_t fingerprint = 0;
};

std::vector<Entry> read_subjects(std::vector<Keys> tables, const Kind& kind,
                                 const Context& context) {
  std::vector<Entry> entries;
  std::set<std::string> names;
  for (Keys& keys : tables) {
    if (context.stop.stop_requested()) throw Interrupted();
    check_subject_keys(keys, kind);
    for (PlannedSubject& planned : kind.read(keys, context)) {
      if (planned.name == kAllSubjects ||
          (!planned.name.empty() && !names.insert(planned.name).second)) {
        keys.reject("name", fmt::format("{} is taken; give each subject a name of its own",
                                        text::quote(planned.name)));
      }
      entries.push_back({keys, std::move(planned), keys.fingerprint(kind.keys)});
    }
  }
  return entries;
}

std::string read_baseline(Keys& top, std::span<const Entry> entries) {
  Words strategies;
  for (const Entry& entry : entries) {
    for (const std::string& strategy : entry.planned.strategies) {
      if (std::ranges::count(strategies, strategy) == 0) strategies.push_back(strategy);
    }
  }
  if (strategies.empty()) return {};
  if (const auto choice = top.choice("baseline", strategies)) return strategies[*choice];
  return std::ranges::count(strategies, "random") > 0 ? "random" : strategies.front();
}

void require_room_for_results(const Study& study, const Context& context) {
  // A value is held as a number, twice, and as a line of runs.csv.
  constexpr std::uint64_t kBytesPerValue = 128;
  std::uint64_t values = 0;
  for (const Subject& subject : study.subjects) values += subject.values_per_run() * study.runs;
  base::require_memory(values * kBytesPerValue, "a study of " + text::count_of(values, "figure"),
                       "ask for fewer runs", context);
  if (!study.raw) return;
  constexpr std::uint64_t kBytesPerLine = 128;
  std::uint64_t lines = 0;
  for (const Subject& subject : study.subjects) lines += subject.lines_per_trace * study.runs;
  base::require_memory(base::saturating_multiply(lines, kBytesPerLine),
                       "writing " + text::count_of(lines, "raw result"),
                       "ask for fewer runs, or leave out " + base::option("raw"), context);
}

void check_options(const SimulateOptions& options, const Kind& kind) {
  if (kind.name != "ordering" && (options.raw || !options.strategies.empty())) {
    throw InputError(fmt::format("{} is for a study of ordering, and this is one of {}",
                                 base::option(options.raw ? "raw" : "strategies"), kind.name));
  }
  for (const OwnStrategy& own : options.strategies) {
    if (!own.order)
      throw InputError(fmt::format("the strategy {} has no function", text::quote(own.name)));
  }
}

}  // namespace

Study load_study(const SimulateOptions& options, const Context& context) {
  PlanFile plan(options);
  Keys top(plan, *plan.top);
  const Kind kind = read_kind(top, plan);
  check_options(options, kind);
  top.allow_only(joined(study_keys(), kind.keys));
  top.require("subject", "is a table that starts with the line [[subject]]");
  Study study{
      .title = top.text("title").value_or(fmt::format("A study of {}", kind.name)),
      .explanation = kind.explanation,
      .seed = options.seed.value_or(top.whole("seed", 0, kAnyWhole).value_or(0)),
      .runs = static_cast<std::uint32_t>(top.whole("runs", 1, kMaxRuns).value_or(kDefaultRuns)),
      .raw = options.raw};
  plan.runs = study.runs;
  std::vector<Entry> entries = read_subjects(top.tables("subject", plan.top.get()), kind, context);
  study.baseline = read_baseline(top, entries);
  plan.require_no_mistakes();

  const std::uint64_t common = digest(kind.name, digest(kFingerprintSalt, study.seed));
  for (Entry& entry : entries) {
    context.progress({"Preparing subjects", study.subjects.size(), entries.size()});
    Subject& subject = study.subjects.emplace_back();
    subject.name = entry.planned.name;
    subject.fingerprint = digest(subject.name, derive_seed(common, entry.fingerprint));
    subject.strategies = entry.planned.strategies;
    try {
      entry.planned.prepare(subject, digest(subject.name, study.seed), context);
    } catch (const InputError& error) {
      entry.keys.reject(subject.name, base::unspelled(error));
    } catch (const ResourceError& error) {
      throw ResourceError(
          fmt::format("subject {}: {}", text::quote(subject.name), base::unspelled(error)));
    }
  }
  plan.require_no_mistakes();
  require_room_for_results(study, context);
  return study;
}

}  // namespace tway::simulating
