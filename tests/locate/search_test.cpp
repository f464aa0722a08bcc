#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/locate/planted_causes.hpp"
#include "bench/locate/real_system.hpp"
#include "fixtures.hpp"
#include "simulate/localization/trial.hpp"
#include "simulate/localization/tuple_tree.hpp"
#include "support/shared_data.hpp"
#include "tway/errors.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAreArray;

Rows suite_for(const std::string& shape, int strength) {
  return benchmarks::unconstrained_suite(read_model(shape), strength);
}

Diagnosis search_for(const Patterns& culprits, const Rows& suite,
                     const LocateOptions& options = {}) {
  const RunTest run_test = failing_on(culprits);
  const Search search = search_culprits(run_all(suite, run_test), run_test, options);
  EXPECT_EQ(search.end, SearchEnd::kSettled);
  return search.diagnosis;
}

bool always_fails(std::vector<Value> row, const std::vector<std::uint32_t>& value_counts,
                  const RunTest& run_test) {
  const auto open = std::ranges::find(row, kUnset);
  if (open == row.end()) return run_test(row) == Outcome::kFail;
  for (*open = 0; *open < value_counts[open - row.begin()]; ++*open) {
    if (!always_fails(row, value_counts, run_test)) return false;
  }
  return true;
}

struct Figures {
  std::size_t exact = 0;
  std::size_t runs = 0;
};

// Seeds that the study in bench/locate does not use.
Figures run_trials(const Rows& suite, int size, std::size_t trials, LocateOptions options) {
  Figures figures;
  for (options.seed = 1000; trials > 0; ++options.seed) {
    const locating::Trial trial = locating::run_trial(suite, size, options);
    if (!trial.detected) continue;
    --trials;
    figures.exact += trial.exact ? 1 : 0;
    figures.runs += trial.extra_runs;
  }
  return figures;
}

TEST(Search, FindsAPlantedCombinationInFewerRunsThanThePaper) {
  constexpr std::size_t kTrials = 3;
  for (const std::size_t width : {8, 10, 12}) {
    for (const int size : {2, 3, 4}) {
      SCOPED_TRACE(fmt::format("{} of {} parameters", size, width));
      const Rows suite = suite_for(fmt::format("3^{}", width), size);
      const Figures ours = run_trials(suite, size, kTrials, {});
      EXPECT_EQ(ours.exact, kTrials);
      EXPECT_LT(ours.runs, run_trials(suite, size, kTrials, {.score = Score::kTarantula}).runs);
    }
  }
}

TEST(Search, ConfirmsAPairAmongTenParametersInFourteenRuns) {
  const Rows suite = suite_for("3^10", 2);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const RunTest run_test = failing_on({"--1----0--"});
    const Search search = search_culprits(
        run_all(benchmarks::with_values_renamed(suite, seed), run_test), run_test, {.seed = seed});
    EXPECT_THAT(causes_of(search.diagnosis), ElementsAre("- - 1 - - - - 0 - -"));
    EXPECT_LE(search.extra.outcomes.size(), 14U) << seed;
  }
}

TEST(Search, FindsCausesThatAreSetsOfValues) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> systems = {
      {"5 2^6", {"1234 1 1 1 - - -"}},
      {"5 4 4 4 2 2", {"34 - 23 23 - -"}},
      {"2^7", {"1 1 1 - - - -", "1 1 - 1 - - -", "1 1 - - 1 - -"}}};
  for (const auto& [shape, causes] : systems) {
    benchmarks::PlantedSystem system{read_model(shape)};
    for (const std::string& cause : causes) system.causes.push_back(cause_of(cause));
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
      const Search search = benchmarks::search_planted(system, 3, {.seed = seed}).search;
      EXPECT_THAT(causes_of(search.diagnosis), UnorderedElementsAreArray(causes)) << seed;
      EXPECT_LE(search.extra.outcomes.size(), 45U);
    }
  }
}

/// The parameter is the number of rules in each model.
class PlantedCauses : public ::testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(, PlantedCauses, ::testing::Values(0, 2));

TEST_P(PlantedCauses, AreFoundExactlyAndNoConfirmedOneHasPassed) {
  std::size_t seen = 0;
  std::size_t exact = 0;
  for (std::uint64_t seed = 0; seed < 21; ++seed) {
    Random random(seed);
    const auto system = benchmarks::plant_causes(1 + seed % 3, GetParam(), random);
    const auto trial = benchmarks::search_planted(system, 3, {.seed = seed});
    if (trial.search.diagnosis.failed == 0) continue;
    ++seen;
    exact += trial.exact ? 1 : 0;
    const auto& [rows, outcomes] = trial.results;
    for (const Cause& cause : trial.search.diagnosis.causes) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        EXPECT_FALSE(cause.confirmed && cause.is_held_by(rows[row]) &&
                     outcomes[row] == Outcome::kPass)
            << seed;
      }
    }
  }
  EXPECT_GE(seen, 20U);
  EXPECT_GE(100 * exact, 95 * seen);
}

TEST(Search, AThoroughOneSplitsACauseIntoFour) {
  const Patterns culprits = {"11-----", "1-1----", "1--1---", "1---1--"};
  EXPECT_EQ(candidates_of(search_for(culprits, suite_for("2^7", 2), {.thorough = true})), culprits);
}

TEST(Search, ConfirmsNothingThatWasNotTested) {
  const RunTest run_test = failing_on({"-1--2-"});
  const Results first = run_all(suite_for("3^6", 3), run_test);
  const std::string cause = "- 1 - - 2 -";
  EXPECT_THAT(causes_of(locate(first)), ElementsAre(cause + " ?"));
  const Search whole = search_culprits(first, run_test);
  EXPECT_THAT(causes_of(whole.diagnosis), ElementsAre(cause));
  const Search cut = search_culprits(first, run_test, {.max_runs = whole.extra.rows.size() - 1});
  EXPECT_THAT(causes_of(cut.diagnosis), ElementsAre(cause + " ?"));

  const auto untestable = [](std::span<const Value> row) {
    return matches(row, "2") ? Outcome::kNoVerdict : failing_on({"-11"})(row);
  };
  EXPECT_THAT(
      causes_of(search_culprits(run_all(suite_for("3 2 2", 3), untestable), untestable).diagnosis),
      ElementsAre("- 1 1 ?"));
}

TEST(Search, RunsARealTestAgainBeforeItIsBlamed) {
  const RunTest run_test = failing_on({"12---"});
  Results results{suite_for("3^5", 5)};
  std::vector<RowIndex> tests(results.rows.size());
  for (RowIndex row = 0; row < tests.size(); ++row) {
    tests[row] = row;
    results.outcomes.push_back(row % 10 == 0 || matches(results.rows[row], "12000")
                                   ? run_test(results.rows[row])
                                   : Outcome::kNoVerdict);
  }
  std::vector<RowIndex> chosen;
  const Search search = search_among_tests(results, tests, [&](RowIndex row) {
    return run_test(results.rows[chosen.emplace_back(row)]);
  });
  EXPECT_THAT(causes_of(search.diagnosis), ElementsAre("1 2 - - -"));
  EXPECT_EQ(results.outcomes[chosen.at(0)], Outcome::kFail);
  for (const RowIndex row : std::span(chosen).subspan(1))
    EXPECT_EQ(results.outcomes[row], Outcome::kNoVerdict);
}

TEST(Search, DoesNotBreakUpABugThatIsSeenToBeIntermittent) {
  const RunTest always = failing_on({"-1--2-"});
  std::size_t calls = 0;
  const RunTest run_test = [&](std::span<const Value> row) {
    return always(row) == Outcome::kFail && ++calls % 4 != 0 ? Outcome::kFail : Outcome::kPass;
  };
  const Diagnosis found =
      search_culprits(run_all(suite_for("3^6", 3), run_test), run_test).diagnosis;
  EXPECT_THAT(causes_of(found), ElementsAre("- 1 - - 2 - ?"));
  EXPECT_FALSE(found.flaky.empty());
}

TEST(Search, ConfirmsUnderMaskingOnlyWhatPassesAboutAsOftenAsExpected) {
  for (const auto& [every, cause] : {std::pair{4U, "- 1 - -"}, {2U, "- 1 - - ?"}}) {
    const Rows all = suite_for("2^4", 4);
    Results results;
    for (std::size_t round = 0; round < 8; ++round)
      run_into(results, all, failing_on(round % every == 0 ? Patterns{} : Patterns{"-1"}));
    EXPECT_THAT(causes_of(locate(results, {.masking = 0.25})), ElementsAre(cause));
  }
}

TEST(Search, FindsAPlantedCombinationUnderMasking) {
  for (const int size : {2, 3, 4}) {
    EXPECT_EQ(run_trials(suite_for("3^10", size), size, 10, {.masking = 0.3}).exact, 10U) << size;
  }
}

TEST(Search, FindsExactlyTheFailingCombinationsOfRealSystems) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [name, count] :
       {std::pair{"gcc", 4U}, {"hsqldb", 3U}, {"jflex", 1U}, {"tomcat", 3U}}) {
    const Model passing = read_model(shared_path(fmt::format("locate/{}.ctw", name)));
    const auto failing = benchmarks::failing_combinations(passing, 4);
    EXPECT_EQ(failing.size(), count) << name;
    const Rows suite = benchmarks::unconstrained_suite(passing, 3);
    for (std::uint64_t seed = 1000; seed < 1003; ++seed) {
      EXPECT_EQ(benchmarks::run_system_trial(passing, suite, seed).found, failing)
          << name << ' ' << seed;
    }
  }
}

TEST(Search, FindsSeveralCulpritsThatOverlapOrHideEachOther) {
  const Rows suite = suite_for("2^6 3^2 4", 3);
  const std::vector<Patterns> systems = {{"1--------", "-0----2-3", "--1-1--0-"},
                                         {"11------2", "1-1-----2"},
                                         {"0-------0", "0-------1", "0-------2"},
                                         {"11-------", "1-1------", "1--1-----"}};
  for (const Patterns& culprits : systems) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const Rows renamed = benchmarks::with_values_renamed(suite, seed);
      EXPECT_EQ(candidates_of(search_for(culprits, renamed, {.seed = seed})), culprits) << seed;
    }
  }
}

TEST(Search, BlamesNoCommonPartOfThreeCulprits) {
  const std::vector<std::pair<std::string, Patterns>> systems = {
      {"3 4 2 2 2", {"---00", "--010", "1---0"}},
      {"4 3 2 4", {"-003", "0-03", "1-03"}},
      {"3 2 3 4 4 3 2 2", {"----2--0", "----2-0-", "----22--"}},
      {"3 2 2 2 2 3", {"110---", "11-0--", "11--0-"}}};
  for (const auto& [shape, culprits] : systems) {
    const RunTest run_test = failing_on(culprits);
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const Rows suite = benchmarks::with_values_renamed(suite_for(shape, 2), seed);
      const Diagnosis found = search_for(culprits, suite, {.seed = seed});
      for (const Candidate& candidate : found.candidates) {
        if (candidate.rival_of) continue;
        EXPECT_TRUE(always_fails(candidate.values, suite.value_counts, run_test))
            << shape << ' ' << seed << ' ' << pattern_of(candidate.values);
      }
    }
  }
}

TEST(Search, NamesNarrowerCulpritsWhereOnlyAMaskedRowWouldSpeakAgainstThem) {
  const Diagnosis found =
      locate(run_all(suite_for("3 2 3 3", 4), failing_on({"011-", "1-10", "2-10"})));
  EXPECT_THAT(causes_of(found), ElementsAre("12 - 1 0 ?", "0 1 1 - ?"));

  const Diagnosis split =
      locate(run_all(suite_for("2^4", 4), failing_on({"11--", "1-1-", "1--1"})));
  ASSERT_THAT(causes_of(split),
              ::testing::UnorderedElementsAre("1 1 - - ?", "1 - 1 - ?", "1 - - 1 ?"));
  EXPECT_TRUE(split.ambiguous);
  EXPECT_THAT(causes_of({split.causes[0].rivals}), ElementsAre("1 - - - ?"));
}

TEST(Search, GoesOnFromOneFailingRow) {
  const Patterns culprits = {"-2----1---0-"};
  const Rows failing = results_of(std::vector<std::uint32_t>(12, 3), {"020121120101 F"}).rows;
  EXPECT_EQ(candidates_of(search_for(culprits, failing)), culprits);
}

TEST(Search, CopesWithAWideSuite) {
  const Rows suite = suite_for("3^60", 2);
  std::string culprit(60, '-');
  for (const std::size_t column : {7, 31, 58}) culprit[column] = pattern_of(suite[5])[column];
  const RunTest run_test = failing_on({culprit});
  const Search search = search_culprits(run_all(suite, run_test), run_test);
  EXPECT_EQ(candidates_of(search.diagnosis), Patterns{culprit});
  EXPECT_LT(search.extra.outcomes.size(), 60U);
}

TEST(Search, EndsWhenEverythingFails) {
  EXPECT_THAT(search_for({"------"}, suite_for("3^6", 2)).candidates, ::testing::IsEmpty());
}

TEST(Search, BlamesNothingForAFluke) {
  const RunTest passes = failing_on({});
  Results results = run_all(suite_for("3^6", 2), passes);
  results.outcomes[4] = Outcome::kFail;
  const Search search = search_culprits(results, passes);
  EXPECT_EQ(search.end, SearchEnd::kSettled);
  EXPECT_THAT(search.diagnosis.candidates, ::testing::IsEmpty());
  EXPECT_EQ(search.diagnosis.flaky.size(), 1U);
}

TEST(Search, GrowsACauseLargerThanTheStrength) {
  const Rows suite = suite_for("3^10", 2);
  std::string culprit = pattern_of(suite[7]);
  culprit.replace(2, 5, "-----");
  const Diagnosis found = search_for({culprit}, suite);
  EXPECT_EQ(candidates_of(found), Patterns{culprit});
  EXPECT_TRUE(found.causes.at(0).confirmed);
}

TEST(Search, RunsOnlyValidRowsAndClearsWhatComesAlong) {
  const Model model = parse_model(
      "A: 0, 1, 2\nB: 0, 1, 2\nC: 0, 1, 2\nD: 0, 1, 2\nE: 0, 1, 2\nF: 0, 1, ~2\n"
      "IF [B] = 2 THEN [A] = 1;\n[C] <> [D];\nIF [E] = 0 THEN [C] = 0 OR [F] = 1;\n");
  const auto is_valid = [](std::span<const Value> row) {
    return (row[1] != 2 || row[0] == 1) && row[2] != row[3] &&
           (row[4] != 0 || row[2] == 0 || row[5] == 1);
  };
  const Rows suite = generate(model, {.method = Method::kIpog}).rows;
  for (const Score score : {Score::kExplain, Score::kOchiai}) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      const RunTest run_test = failing_on({"-2-1--"});
      const Search search = search_culprits(run_all(suite, run_test), run_test,
                                            {.score = score, .seed = seed, .model = &model});
      EXPECT_FALSE(search.extra.rows.empty());
      for (std::size_t row = 0; row < search.extra.rows.size(); ++row) {
        EXPECT_TRUE(is_valid(search.extra.rows[row])) << pattern_of(search.extra.rows[row]);
      }
      if (score == Score::kExplain) {
        EXPECT_EQ(candidates_of(search.diagnosis), Patterns{"-2-1--"});
      }
    }
  }
}

TEST(Search, ResumedRunByRunItTakesTheSamePath) {
  const RunTest run_test = failing_on({"-1--2---", "0-----2-"});
  Results results = run_all(suite_for("3^8", 2), run_test);
  const Search whole = search_culprits(results, run_test);
  Rows path{results.rows.value_counts};
  Search step;
  do {
    step = search_culprits(results, run_test, {.max_runs = 1});
    ASSERT_EQ(step.extra.rows.size(), 1U);
    run_into(results, step.extra.rows, run_test);
    path.push_back(step.extra.rows[0]);
  } while (step.end == SearchEnd::kMaxRuns);
  EXPECT_EQ(path, whole.extra.rows);
  EXPECT_EQ(locate(results), whole.diagnosis);
}

TEST(Search, AStopKeepsTheOutcomesSoFar) {
  const RunTest run_test = failing_on({"-1--2---"});
  std::stop_source stop;
  std::size_t runs = 0;
  const auto stop_at_second = [&](std::span<const Value> row) {
    if (++runs == 2) stop.request_stop();
    return run_test(row);
  };
  const Search search = search_culprits(run_all(suite_for("3^8", 2), run_test), stop_at_second, {},
                                        {.stop = stop.get_token()});
  EXPECT_EQ(search.end, SearchEnd::kInterrupted);
  EXPECT_EQ(search.extra.outcomes.size(), 2U);
  EXPECT_FALSE(search.diagnosis.candidates.empty());
}

TEST(Search, WorksAroundRowsWithoutAVerdictAndGivesUpIfAllAreSo) {
  const RunTest run_test = failing_on({"-1--2---"});
  const Results first = run_all(suite_for("3^8", 2), run_test);
  const auto often_untestable = [&](std::span<const Value> row) {
    return row[0] == row[7] ? Outcome::kNoVerdict : run_test(row);
  };
  EXPECT_EQ(candidates_of(search_culprits(first, often_untestable).diagnosis),
            Patterns{"-1--2---"});

  const Search in_vain = search_culprits(first, [](auto) { return Outcome::kNoVerdict; });
  EXPECT_EQ(in_vain.end, SearchEnd::kNoVerdicts);
  EXPECT_EQ(in_vain.extra.outcomes.size(), 20U);
  EXPECT_EQ(in_vain.diagnosis, locate(first));
}

TEST(Suggestions, SettleTheMatterInAFewBatches) {
  const Rows suite = suite_for("3^10", 2);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Patterns culprits = {"--1----0--"};
    const RunTest run_test = failing_on(culprits);
    Results results = run_all(benchmarks::with_values_renamed(suite, seed), run_test);
    EXPECT_LE(suggest_rows(results, {.max_runs = 2}).size(), 2U);
    int batches = 0;
    for (Rows rows = suggest_rows(results); !rows.empty(); rows = suggest_rows(results)) {
      ASSERT_LE(++batches, 5) << seed;
      run_into(results, rows, run_test);
    }
    EXPECT_EQ(candidates_of(locate(results)), culprits) << seed;
  }
}

TEST(TupleTree, FindsEveryMinimalFailingTupleOfARow) {
  // The row's values are all 0, and so are the culprits', so that other values are safe.
  for (const Patterns& culprits :
       {Patterns{"0-----"}, {"-0--0-"}, {"00----", "--000-", "0----0"}, {"000000"}}) {
    const Results first = results_of({3, 3, 2, 2, 3, 4}, {"000000 F", "011011 ?", "111001 P"});
    const LocateOptions options;
    const auto found = locating::search_tuple_tree({first, options, {}}, failing_on(culprits), {});
    Patterns patterns;
    for (const auto& tuple : found.minimal_faulty)
      patterns.insert(pattern_of(locating::as_row(tuple, 6)));
    EXPECT_EQ(patterns, culprits);
    EXPECT_LT(found.extra_runs, 30U);
  }
}

TEST(TupleTree, IsExactInATrialUnlessFailuresAreMasked) {
  const Rows suite = suite_for("3^8", 3);
  std::size_t exact_under_masking = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_TRUE(locating::run_trt_trial(suite, 3, {.seed = seed}).exact) << seed;
    exact_under_masking +=
        locating::run_trt_trial(suite, 3, {.masking = 0.3, .seed = seed}).exact ? 1 : 0;
  }
  EXPECT_LT(exact_under_masking, 20U);
  EXPECT_EQ(locating::run_trt_trial(suite, 3, {.max_runs = 2}).extra_runs, 2U);
  EXPECT_THROW(locating::run_trt_trial(suite_for("2^21", 2), 2, {}), ResourceError);
}

TEST(Trial, RefusesAFaultThatDoesNotFit) {
  const Rows suite = suite_for("2^3", 2);
  EXPECT_THROW(locating::run_trial(suite, 4, {}), InputError);
  EXPECT_THROW(locating::run_trial({suite.value_counts}, 2, {}), InputError);
}

}  // namespace
}  // namespace tway::testing
