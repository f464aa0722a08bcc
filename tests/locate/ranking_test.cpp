#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "bench/locate/planted_causes.hpp"
#include "fixtures.hpp"
#include "locate/causes/costs.hpp"
#include "tway/causes.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Table 2 of Wang and co-authors, with its values from 1. Row 13 holds b=2, c=2 and passes.
Results paper_example() {
  return results_of({4, 4, 4, 4}, {"2121 P", "1112 P", "2113 P", "1221 F", "2212 P", "1223 F",
                                   "2311 P", "1322 P", "2323 P", "2222 F", "1121 P", "1211 P",
                                   "1222 P", "2223 F", "1123 P", "1213 P"});
}

TEST(Ranking, PutsThePapersCulpritFirstDespiteItsMaskedRow) {
  const Diagnosis diagnosis = locate(paper_example());
  ASSERT_THAT(ranking_of(diagnosis), ElementsAre("-22-"));
  EXPECT_EQ(diagnosis.candidates[0].failed, 4U);
  EXPECT_EQ(diagnosis.candidates[0].passed, 1U);
  EXPECT_NEAR(diagnosis.candidates[0].score, 0.894, 0.001);
  EXPECT_FALSE(diagnosis.ambiguous);
}

TEST(Ranking, PrefersTheMinimalCombination) {
  const Results results = results_of({2, 2, 2}, {"110 F", "001 P", "010 P", "000 P"});
  EXPECT_THAT(ranking_of(locate(results)), ElementsAre("1--"));
}

TEST(Ranking, ExplainsSeveralFaultsLargestFirst) {
  Random random(1);
  const Rows rows = random_rows(std::vector<std::uint32_t>(8, 3), 3000, random);
  const Diagnosis diagnosis =
      locate(run_all(rows, failing_on({"2-------", "-1--0---", "--01-2--", "-0--1-12"})));
  EXPECT_THAT(ranking_of(diagnosis), ElementsAre("2-------", "-1--0---", "--01-2--", "-0--1-12"));
  EXPECT_EQ(diagnosis.unexplained, 0U);
}

TEST(Ranking, DoesNotBreakUpACauseThatIsOftenMasked) {
  Random random(2);
  Results results = run_all(random_rows(std::vector<std::uint32_t>(14, 3), 4000, random),
                            failing_on({"-1--0---------"}));
  for (Outcome& outcome : results.outcomes) {
    if (random.below(10) < 3) outcome = Outcome::kPass;
  }
  EXPECT_THAT(ranking_of(locate(results)), ElementsAre("-1--0---------"));
  EXPECT_THAT(ranking_of(locate(results, {.masking = 0.3})), ElementsAre("-1--0---------"));
}

TEST(Ranking, WhatOftenPassesIsOnlyALeadBesideAReliableCause) {
  Random random(4);
  Results results =
      run_all(random_rows(std::vector<std::uint32_t>(20, 3), 3000, random), failing_on({"2"}));
  for (std::size_t row = 0; row < results.rows.size(); ++row) {
    if (matches(results.rows[row], "-10") && random.below(10) < 7)
      results.outcomes[row] = Outcome::kFail;
  }
  const Diagnosis diagnosis = locate(results);
  EXPECT_THAT(ranking_of(diagnosis), ElementsAre("2-------------------"));
  ASSERT_EQ(diagnosis.leads.size(), 1U);
  EXPECT_EQ(pattern_of(diagnosis.leads[0].values), "-10-----------------");
  EXPECT_EQ(diagnosis.unexplained, diagnosis.failed - diagnosis.candidates[0].failed);
  EXPECT_EQ(locate(results, {.masking = 0.3}).candidates.size(), 2U);
}

TEST(Ranking, LeavesChanceFailuresUnexplained) {
  Random random(3);
  const RunTest run_test = failing_on({"-1--0-----"});
  Results results = run_all(random_rows(std::vector<std::uint32_t>(10, 3), 3000, random), run_test);
  std::size_t flukes = 0;
  for (std::size_t row = 0; row < 3000; row += 200) {
    if (results.outcomes[row] == Outcome::kPass) ++flukes;
    results.outcomes[row] = Outcome::kFail;
  }
  const Diagnosis diagnosis = locate(results);
  EXPECT_THAT(ranking_of(diagnosis), ElementsAre("-1--0-----"));
  EXPECT_EQ(diagnosis.unexplained + diagnosis.flaky.size(), flukes);
}

TEST(Ranking, KeepsACauseWholeInAWideSuiteWithAFewWrongOutcomes) {
  Random random(5);
  Results results =
      run_all(random_rows(std::vector<std::uint32_t>(80, 2), 300, random), failing_on({"-1--0"}));
  for (std::size_t row = 0; row < 300; row += 60) {
    Outcome& outcome = results.outcomes[row];
    outcome = outcome == Outcome::kPass ? Outcome::kFail : Outcome::kPass;
  }
  const Diagnosis diagnosis = locate(results);
  EXPECT_THAT(ranking_of(diagnosis), ElementsAre("-1--0" + std::string(75, '-')));
  EXPECT_GT(diagnosis.unexplained, 0U);
}

TEST(Causes, ThresholdsAreOneCauseThatReadsAsRanges) {
  const Model model = parse_model(
      "BM: 16, 32, 64, 128, 256\nstages: 1, 2, 3, 4\nBK: 128, 64, 32, 16\nflip: 0, 1\n");
  const Cause planted = cause_of("34 23 01 -");
  const Diagnosis diagnosis = locate(run_all(benchmarks::valid_rows(model), [&](auto row) {
    return planted.is_held_by(row) ? Outcome::kFail : Outcome::kPass;
  }));
  ASSERT_EQ(diagnosis.causes.size(), 1U);
  EXPECT_EQ(describe_cause(diagnosis.causes[0], model.suite_parameters()),
            "BM >= 128, stages >= 3, BK >= 64");
}

TEST(Causes, OnlyNeighboursAmongNumbersReadAsARange) {
  const std::vector<Parameter> parameters = {{"N", {"1", "2", "4", "8", "16"}},
                                             {"Python", {"3.9", "3.11", "3.12"}}};
  for (const auto& [sets, words] : {std::pair{"01 -", "N <= 2"},
                                    {"123 -", "2 <= N <= 8"},
                                    {"03 0", "Python=3.9, N is 1 or 8"},
                                    {"0134 -", "N is not 4"},
                                    {"- 12", "Python is not 3.9"}}) {
    EXPECT_EQ(describe_cause(cause_of(sets), parameters), words);
  }
}

TEST(Causes, TheRuleForbidsExactlyTheRowsOfItsCause) {
  const std::string text =
      "Opt: -O0, -O1, -O2, -Os\nTile: 16, 128, 32\nPy: 3.9, 3.10, 3.1\nName: a b, x, 7\n";
  const Model model = parse_model(text);
  const Rows all = benchmarks::valid_rows(model);
  for (const char* sets : {"123 - - -", "0 - - 0", "03 02 - 12", "- 1 1 -", "012 01 02 2"}) {
    const Cause cause = cause_of(sets);
    Rows allowed{all.value_counts};
    for (std::size_t row = 0; row < all.size(); ++row) {
      if (!cause.is_held_by(all[row])) allowed.push_back(all[row]);
    }
    const std::string rule = excluding_rule(cause, model.suite_parameters(), &model);
    EXPECT_EQ(benchmarks::valid_rows(parse_model(text + rule)), allowed) << rule;
  }
}

TEST(Ranking, CountsAreThoseOfThePlainRows) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random(seed);
    Results results = run_all(random_rows({2, 3, 2, 4, 3}, 10 + random.below(140), random),
                              [&](auto) { return static_cast<Outcome>(random.below(3)); });
    results.rows.cells[random.below(results.rows.cells.size())] = kUnset;
    const LocateOptions options{
        .strength = 3, .min_support = 1 + seed % 3, .masking = seed % 2 * 0.2};
    const Diagnosis diagnosis = locate(results, options);
    for (const Candidate& candidate : diagnosis.candidates) {
      const std::string pattern = pattern_of(candidate.values);
      std::map<Outcome, std::size_t> holders;
      for (std::size_t row = 0; row < results.rows.size(); ++row) {
        if (matches(results.rows[row], pattern)) ++holders[results.outcomes[row]];
      }
      EXPECT_EQ(candidate.failed, holders[Outcome::kFail]) << "seed " << seed;
      EXPECT_EQ(candidate.passed, holders[Outcome::kPass]) << "seed " << seed;
    }
    for (const Cause& cause : diagnosis.causes) {
      std::map<Outcome, std::size_t> holders;
      for (std::size_t row = 0; row < results.rows.size(); ++row) {
        if (cause.is_held_by(results.rows[row])) ++holders[results.outcomes[row]];
      }
      EXPECT_EQ(cause.failed, holders[Outcome::kFail]) << "seed " << seed;
      EXPECT_EQ(cause.passed, holders[Outcome::kPass]) << "seed " << seed;
      EXPECT_GE(cause.failed, options.min_support) << "seed " << seed;
    }
  }
}

TEST(Ranking, ReportsAFlakyConfigurationAndBlamesNothingForIt) {
  const Results results = results_of({2, 2}, {"00 P", "11 F", "01 ?", "11 P", "11 ?", "10 P"});
  const Diagnosis diagnosis = locate(results);
  EXPECT_THAT(diagnosis.flaky, ElementsAre(ElementsAre(1, 3)));
  EXPECT_THAT(diagnosis.candidates, IsEmpty());
  EXPECT_EQ(diagnosis.passed, 2U);
  // Masking is what makes a culprit's row pass now and then.
  EXPECT_EQ(ranking_of(locate(results, {.masking = 0.3})).at(0), "-1");
}

TEST(Ranking, NeedsBothOutcomes) {
  for (const char* line : {"11 P", "11 F", "11 ?"}) {
    EXPECT_THAT(locate(results_of({2, 2}, {line, "01 ?"})).candidates, IsEmpty());
  }
  EXPECT_THAT(locate(results_of({2, 2}, {})).candidates, IsEmpty());
  EXPECT_THAT(locate(results_of({1, 1}, {"00 F", "0- P"})).candidates, IsEmpty());
}

TEST(Ranking, NamesAValueBeforeTheOneThatItBringsAlong) {
  const Model model = parse_model(
      "Shell: bash, zsh\nOs: linux, mac\nCi: no, yes\n"
      "IF [Os] = \"mac\" THEN [Shell] = \"zsh\";\n");
  const Results results = results_of({2, 2, 2}, {"000 P", "001 P", "110 F", "111 F"});
  EXPECT_THAT(ranking_of(locate(results)), ElementsAre("1--", "-1-"));
  const Diagnosis diagnosis = locate(results, {.model = &model});
  ASSERT_THAT(ranking_of(diagnosis), ElementsAre("-1-", "1--"));
  EXPECT_TRUE(diagnosis.ambiguous);
  EXPECT_EQ(diagnosis.candidates[1].rival_of, 0U);
  EXPECT_FALSE(diagnosis.candidates[1].inseparable);
}

TEST(Ranking, NamesAPairBeforeTheValueThatItForces) {
  const Model model =
      parse_model("A: 0, 1\nB: 0, 1\nC: 0, 1\nIF [A] = 1 AND [B] = 1 THEN [C] = 1;\n");
  const Results results = results_of({2, 2, 2}, {"000 P", "010 P", "100 P", "111 F"});
  EXPECT_THAT(ranking_of(locate(results, {.model = &model})), ElementsAre("11-", "--1"));
}

TEST(Ranking, SaysWhenTheModelTiesTwoCauses) {
  const Model model = parse_model("A: 0, 1\nB: 0, 1\nC: 0, 1\n[A] = [B];\n");
  const Results results = results_of({2, 2, 2}, {"000 P", "001 P", "110 F", "111 F"});
  const Diagnosis diagnosis = locate(results, {.model = &model});
  ASSERT_THAT(ranking_of(diagnosis), ElementsAre("1--", "-1-"));
  EXPECT_TRUE(diagnosis.ambiguous);
  EXPECT_TRUE(diagnosis.candidates[1].inseparable);
  const Search search = search_culprits(results, failing_on({"1"}), {.model = &model});
  EXPECT_EQ(search.extra.rows, results_of({2, 2, 2}, {"110 F"}).rows);
  EXPECT_TRUE(search.diagnosis.causes.at(0).confirmed);
}

TEST(Ranking, RefusesWhatMakesNoSense) {
  const Results results = paper_example();
  EXPECT_THROW(locate(results, {.strength = 0}), InputError);
  EXPECT_THROW(locate(results, {.min_support = 0}), InputError);
  EXPECT_THROW(locate(results, {.masking = 1}), InputError);
  EXPECT_THROW(locate(results, {.masking = std::nan("")}), InputError);
  EXPECT_THROW(locate({results.rows, {Outcome::kPass}}), InputError);
  EXPECT_THROW(locate(results_of({2, 2}, {"02 F"})), InputError);
  EXPECT_THROW(locate(results_of({70'000}, {"0 F"})), ResourceError);
  const Model other = parse_model("A: 0, 1\n");
  EXPECT_THROW(locate(results, {.model = &other}), InputError);
  EXPECT_THROW(locate(results, {}, {.max_memory = 100}), ResourceError);
}

TEST(Costs, TheLogarithmIsRightToItsLastPlace) {
  for (std::uint64_t number = 1; number < std::uint64_t{1} << 62; number += number / 3 + 1) {
    EXPECT_NEAR(locating::log2_of(number), std::log2(number) * locating::kBit, 1.01) << number;
  }
}

TEST(PaperMethod, RanksTwoLargerSetsAboveTheCulpritOfItsOwnExample) {
  const Diagnosis diagnosis =
      locate(paper_example(), {.score = Score::kTarantula, .min_support = 2});
  ASSERT_THAT(ranking_of(diagnosis), ElementsAre("222-", "-223", "-22-", "122-"));
  EXPECT_TRUE(diagnosis.ambiguous);
  EXPECT_DOUBLE_EQ(diagnosis.candidates[2].score, 1 / (1 + 1.0 / 12));

  const Diagnosis growth = locate(paper_example(), {.score = Score::kGrowth, .min_support = 2});
  EXPECT_EQ(ranking_of(growth), ranking_of(diagnosis));
  EXPECT_TRUE(std::isinf(growth.candidates[0].score));
  EXPECT_DOUBLE_EQ(growth.candidates[2].score, 12);
  EXPECT_EQ(ranking_of(locate(paper_example(), {.score = Score::kOchiai})).at(0), "-22-");
}

/// By the definition: every pattern that loses a failed row to whichever value is added.
Patterns closed_by_brute_force(const Results& results, const LocateOptions& options) {
  std::vector<std::string> patterns{""};
  for (const std::uint32_t value_count : results.rows.value_counts) {
    std::vector<std::string> longer;
    for (const std::string& pattern : patterns) {
      for (const char cell : std::string_view("-0123", value_count + 1))
        longer.push_back(pattern + cell);
    }
    patterns = longer;
  }
  std::map<std::string, std::size_t> support;
  for (const std::string& pattern : patterns) {
    for (std::size_t row = 0; row < results.rows.size(); ++row) {
      if (results.outcomes[row] == Outcome::kFail && matches(results.rows[row], pattern))
        ++support[pattern];
    }
  }
  Patterns closed;
  for (const auto& [pattern, count] : support) {
    const auto size = static_cast<int>(pattern.size() - std::ranges::count(pattern, '-'));
    if (size > 0 && size <= options.strength && count >= options.min_support)
      closed.insert(pattern);
  }
  for (const auto& [pattern, count] : support) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      std::string part = pattern;
      part[at] = '-';
      if (part != pattern && support.at(part) == count) closed.erase(part);
    }
  }
  return closed;
}

TEST(PaperMethod, MinesExactlyTheClosedFrequentSets) {
  std::size_t sets = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed);
    Results results =
        run_all(random_rows({2, 3, 2, 4, 2}, 2 + random.below(seed % 4 == 0 ? 150 : 20), random),
                [&](auto) { return random.below(3) == 0 ? Outcome::kPass : Outcome::kFail; });
    results.outcomes[0] = Outcome::kPass;
    for (Value& cell : results.rows.cells) {
      if (random.below(12) == 0) cell = kUnset;
    }
    // With masking, flaky rows stay in.
    const LocateOptions options{.strength = static_cast<int>(1 + random.below(5)),
                                .score = seed % 2 == 0 ? Score::kOchiai : Score::kTarantula,
                                .min_support = 1 + random.below(3),
                                .masking = 0.1};
    const Diagnosis diagnosis = locate(results, options);
    const Patterns expected = closed_by_brute_force(results, options);
    EXPECT_THAT(ranking_of(diagnosis), ::testing::UnorderedElementsAreArray(expected))
        << "seed " << seed;
    for (std::size_t at = 1; at < diagnosis.candidates.size(); ++at) {
      EXPECT_LE(diagnosis.candidates[at].score, diagnosis.candidates[at - 1].score + 1e-12);
    }
    sets += expected.size();
  }
  EXPECT_GT(sets, 2000U);
}

TEST(PaperMethod, SuggestsThePapersBaseChoiceRows) {
  // Its example in section 3.2, less one from each value.
  const Results results = results_of({2, 3, 2}, {"020 F", "101 P"});
  const Rows rows = suggest_rows(results, {.score = Score::kTarantula});
  EXPECT_EQ(rows, results_of({2, 3, 2}, {"120 ?", "000 ?", "010 ?", "021 ?"}).rows);
}

}  // namespace
}  // namespace tway::testing
