#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "generate/brute_force.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"

namespace tway::testing {
namespace {

/// TWAY_ROUNDS multiplies the number of random cases, for a longer hunt.
std::uint64_t rounds(std::uint64_t usual) {
  const char* factor = std::getenv("TWAY_ROUNDS");
  return usual * (factor == nullptr ? 1 : std::stoul(factor));
}

/// Valid rows, each cell of which is unset with a chance of `blanks` in four.
Suite some_rows(const BruteForce& truth, Random& random, std::size_t count, std::uint64_t blanks) {
  const Rows& valid = truth.valid_rows();
  Suite suite{.rows = {.value_counts = valid.value_counts}};
  while (suite.rows.size() < count) suite.rows.push_back(valid[random.below(valid.size())]);
  for (Value& cell : suite.rows.cells) {
    if (random.below(4) < blanks) cell = kUnset;
  }
  return suite;
}

void expect_sound(const BruteForce& truth, const GenerateOptions& options, const Generated& made) {
  const Rows& rows = made.rows;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    EXPECT_TRUE(options.keep_unset ? truth.is_always_valid({rows[at].begin(), rows[at].end()})
                                   : truth.is_valid(rows[at]))
        << "row " << at;
  }
  ASSERT_GE(rows.size(), options.extend.rows.size());
  for (std::size_t at = 0; !options.repair && at < options.extend.rows.size(); ++at) {
    EXPECT_TRUE(holds(rows[at], options.extend.rows[at])) << "given row " << at;
  }
  for (std::size_t wanted = 0; wanted < options.require.rows.size(); ++wanted) {
    bool held = false;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      held = held || holds(rows[at], options.require.rows[wanted]);
    }
    EXPECT_TRUE(held) << "required row " << wanted;
  }
  if (options.rows) {
    EXPECT_EQ(rows.size(), *options.rows);
    EXPECT_EQ(made.covered == made.required, truth.covered(rows) == truth.required());
  } else {
    EXPECT_EQ(truth.covered(rows), truth.required());
    EXPECT_LE(made.lower_bound, rows.size());
  }
}

class EveryMethod : public ::testing::TestWithParam<Method> {
 protected:
  static int least_effort() { return GetParam() >= Method::kCphf ? 1 : 0; }

  /// Draws a model and options at strengths 1 to 4 in turn, lets `adjust` add to the options, and
  /// checks the result.
  template <class Adjust>
  void for_random_cases(std::uint64_t count, Features features, const Adjust& adjust) {
    // Methods that always search take longer for each.
    const std::uint64_t cases = least_effort() > 0 ? std::min<std::uint64_t>(count, 12) : count;
    for (std::uint64_t seed = 0; seed < rounds(cases) && !HasFailure(); ++seed) {
      Random random(derive_seed(seed, static_cast<std::uint64_t>(GetParam()) * 1000 + count));
      const Puzzle puzzle = random_puzzle(random, features);
      SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + puzzle.text);
      GenerateOptions options{.strength = 1 + seed % 4,
                              .method = GetParam(),
                              .effort = least_effort(),
                              .seed = seed,
                              .parameter_order = static_cast<ParameterOrder>(seed / 4 % 4)};
      const BruteForce truth(puzzle, *options.strength);
      options.extend = some_rows(truth, random, random.below(2) * random.below(6), random.below(3));
      adjust(options, truth, random);
      const Generated made = generate(puzzle.model, options);
      expect_sound(truth, options, made);
      if (!features.groups) {
        EXPECT_EQ(made.covered, truth.covered(made.rows));
        EXPECT_EQ(made.required, truth.required());
      }
    }
  }
};

TEST_P(EveryMethod, CoversAllWithConstraintsGroupsAndGivenRows) {
  for_random_cases(60, {}, [](GenerateOptions& options, const BruteForce& truth, Random& random) {
    options.require = some_rows(truth, random, random.below(2) * random.below(6), 3);
    options.incremental = random.below(5) == 0;
  });
}

TEST_P(EveryMethod, StaysWholeUnderSearch) {
  for_random_cases(12, {}, [](GenerateOptions& options, const BruteForce& truth, Random& random) {
    options.require = some_rows(truth, random, random.below(3), 3);
    options.effort = 1;
  });
}

TEST_P(EveryMethod, LeavesUnsetOnlyWhereAnyValueWouldDo) {
  for_random_cases(24, {}, [](GenerateOptions& options, const BruteForce&, Random&) {
    options.keep_unset = true;
  });
}

TEST_P(EveryMethod, MakesExactlyTheRowsAskedForAndCountsWhatTheyCover) {
  for_random_cases(
      16, {.groups = false}, [](GenerateOptions& options, const BruteForce& truth, Random& random) {
        options.require = some_rows(truth, random, random.below(3), 3);
        options.rows =
            options.extend.rows.size() + options.require.rows.size() + 1 + random.below(30);
        options.incremental = random.below(5) == 0;
      });
}

TEST_P(EveryMethod, CoversAllWithSubmodelsThatOverlap) {
  for_random_cases(20, {.submodels = true},
                   [](GenerateOptions& options, const BruteForce&, Random& random) {
                     if (random.below(10) == 0) options.effort = 1;
                     if (random.below(6) == 0) options.rows = 6 + random.below(30);
                   });
}

TEST_P(EveryMethod, GivesTheSameRowsForASeedOnAnyBackEnd) {
  const Model model = parse_model("4^3 3^6 2^4");
  GenerateOptions options{.strength = 3, .method = GetParam(), .effort = least_effort(), .seed = 7};
  const Rows rows = generate(model, options, {.backend = "cpu:scalar", .threads = 1}).rows;
  EXPECT_EQ(generate(model, options, {.threads = 3}).rows, rows);
  options.seed = 8;
  EXPECT_NE(generate(model, options).rows, rows);
}

TEST_P(EveryMethod, HandsBackValidRowsWheneverItIsStopped) {
  Random random(3);
  for (std::uint64_t round = 0; round < rounds(20); ++round) {
    const Puzzle puzzle = random_puzzle(random, {.submodels = round % 4 == 0});
    const BruteForce truth(puzzle, 3);
    const GenerateOptions options{
        .strength = 3, .method = GetParam(), .effort = 1, .extend = some_rows(truth, random, 2, 1)};
    std::stop_source stop;
    std::uint64_t reports = random.below(8);
    const Context context{.stop = stop.get_token(), .on_progress = [&](const Progress&) {
                            if (reports-- == 0) stop.request_stop();
                          }};
    const Generated made = generate(puzzle.model, options, context);
    EXPECT_TRUE(made.interrupted || truth.covered(made.rows) == truth.required());
    ASSERT_GE(made.rows.size(), 2U);
    EXPECT_TRUE(holds(made.rows[1], options.extend.rows[1]));
    for (std::size_t at = 0; at < made.rows.size(); ++at)
      EXPECT_TRUE(truth.is_valid(made.rows[at]));
  }
}

std::string name_of(const ::testing::TestParamInfo<Method>& method) {
  constexpr const char* kNames[] = {"ipog",   "dda",  "tsg",      "art", "hybrid",
                                    "medici", "cphf", "smallest", "auto"};
  return kNames[method.index];
}

INSTANTIATE_TEST_SUITE_P(Generate, EveryMethod,
                         ::testing::Values(Method::kIpog, Method::kDda, Method::kTsg, Method::kArt,
                                           Method::kHybrid, Method::kMedici, Method::kCphf,
                                           Method::kSmallest, Method::kAuto),
                         name_of);

/// A job in the making. Settings that change the model act before `truth` is there.
struct Case {
  Random random;
  Puzzle puzzle;
  GenerateOptions options{};
  const BruteForce* truth = nullptr;
};

struct Setting {
  std::string name;
  std::function<void(Case&)> apply;
  bool changes_model = false;
};

void leave_out_parameters(Case& job) {
  std::vector<ModelParameter>& parameters = job.puzzle.model.parameters;
  for (std::size_t left = parameters.size(); left > 4 - job.random.below(2); --left) {
    parameters[job.random.below(parameters.size())].required = false;
  }
}

std::vector<Setting> list_settings() {
  const auto some = [](Case& job, std::uint64_t blanks) {
    return some_rows(*job.truth, job.random, 1 + job.random.below(4), blanks);
  };
  return {
      {"parameters", leave_out_parameters, true},
      {"method", [](Case& job) { job.options.method = static_cast<Method>(job.random.below(8)); }},
      {"effort", [](Case& job) { job.options.effort = 1; }},
      {"incremental", [](Case& job) { job.options.incremental = true; }},
      {"keep-unset", [](Case& job) { job.options.keep_unset = true; }},
      {"parameter-order", [](Case& job) { job.options.parameter_order = ParameterOrder::kRandom; }},
      {"extend", [=](Case& job) { job.options.extend = some(job, job.random.below(3)); }},
      {"repair",
       [=](Case& job) {
         job.options.repair = true;
         job.options.extend = some(job, 1);
         job.options.extend.rows.cells[0] = 0;
       }},
      {"require", [=](Case& job) { job.options.require = some(job, 3); }},
      {"rows", [](Case& job) { job.options.rows = 8 + job.random.below(20); }},
      {"shrink",
       [=](Case& job) {
         job.options.shrink = some(job, job.random.below(2));
         job.options.effort = 1;
       }},
      {"max", [](Case& job) {
         job.options.strength.reset();
         job.options.every_row = true;
       }}};
}

bool exclude_each_other(const GenerateOptions& options) {
  const bool names_method = options.method != Method::kAuto && options.method != Method::kSmallest;
  return (options.every_row && options.rows) ||
         (!options.shrink.rows.empty() &&
          (options.every_row || options.rows || options.incremental || names_method));
}

void expect_sound_together(const Setting& one, const Setting& other, std::uint64_t seed) {
  Case job{Random(seed), {}};
  job.puzzle = random_puzzle(job.random, {.groups = false, .submodels = job.random.below(6) == 0});
  SCOPED_TRACE(one.name + " with " + other.name + ", seed " + std::to_string(seed) + "\n" +
               job.puzzle.text);
  const int strength = 1 + static_cast<int>(job.random.below(3));
  job.options = {.strength = strength, .seed = seed};
  if (one.changes_model) one.apply(job);
  const BruteForce truth(job.puzzle, strength);
  job.truth = &truth;
  if (!one.changes_model) one.apply(job);
  other.apply(job);
  if (exclude_each_other(job.options)) {
    EXPECT_THROW(generate(job.puzzle.model, job.options), InputError);
  } else {
    expect_sound(truth, job.options, generate(job.puzzle.model, job.options));
  }
}

TEST(Options, WorkTogetherInEveryPair) {
  const std::vector<Setting> settings = list_settings();
  std::uint64_t seed = 0;
  for (std::size_t second = 0; second < settings.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      // Rows that keep cells of parameters which are left out need many tries to go wrong.
      const bool is_rare = settings[first].changes_model && settings[second].name == "shrink";
      for (std::uint64_t left = rounds(is_rare ? 40 : 2); left > 0 && !HasFailure(); --left) {
        expect_sound_together(settings[first], settings[second], ++seed);
      }
    }
  }
}

TEST(EveryRow, ListsEachValidRowOnceAfterTheSeedRows) {
  Random random(5);
  for (std::uint64_t round = 0; round < rounds(30); ++round) {
    const Puzzle puzzle = random_puzzle(random, {.submodels = round % 5 == 0});
    SCOPED_TRACE(puzzle.text);
    const BruteForce truth(puzzle, 1);
    const Suite seeds = some_rows(truth, random, round % 2, 2);
    const Generated made = generate(puzzle.model, {.extend = seeds, .every_row = true});
    const auto sorted = [](const Rows& rows) {
      std::multiset<std::vector<Value>> all;
      for (std::size_t at = 0; at < rows.size(); ++at)
        all.emplace(rows[at].begin(), rows[at].end());
      return all;
    };
    EXPECT_EQ(sorted(made.rows), sorted(truth.valid_rows()));
    EXPECT_EQ(made.required, truth.valid_rows().size());
    EXPECT_TRUE(seeds.rows.empty() || holds(made.rows[0], seeds.rows[0]));
  }
}

TEST(Repair, KeepsFromLeftToRightEachCellThatFits) {
  Random random(11);
  std::size_t repaired = 0;
  for (std::uint64_t round = 0; round < rounds(40); ++round) {
    const Puzzle puzzle = random_puzzle(random);
    const BruteForce truth(puzzle, 2);
    GenerateOptions options{.extend = some_rows(truth, random, 5, 0), .repair = true};
    Rows& given = options.extend.rows;
    for (std::size_t at = 0; at < given.cells.size(); ++at) {
      given.cells[at] = random.below(given.value_counts[at % given.width()]);
    }
    const Generated made = generate(puzzle.model, options);
    expect_sound(truth, options, made);

    std::vector<RowIndex> invalid;
    for (RowIndex at = 0; at < given.size(); ++at) {
      if (!truth.is_valid(given[at])) invalid.push_back(at);
      std::vector<Value> kept(given.width(), kUnset);
      for (std::size_t column = 0; column < kept.size(); ++column) {
        kept[column] = given[at][column];
        if (!truth.can_complete(kept)) kept[column] = kUnset;
      }
      EXPECT_TRUE(holds(made.rows[at], kept));
    }
    EXPECT_EQ(made.repaired, invalid);
    repaired += invalid.size();
    options.repair = false;
    if (!invalid.empty()) {
      EXPECT_THROW(generate(puzzle.model, options), InputError);
    }
  }
  EXPECT_GT(repaired, 20U);
}

}  // namespace
}  // namespace tway::testing
