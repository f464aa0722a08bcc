// What the public functions refuse.
#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "tway/errors.hpp"
#include "tway/results.hpp"

namespace tway::testing {
namespace {

NamedResults small_results() {
  return {{{"Flags", {"", "-g"}}, {"CC", {"gcc", "clang"}}},
          results_of({2, 2}, {"00 F", "01 P", "10 P", "11 ?"})};
}

TEST(LocateInterface, RefusesResultsThatMakeNoSense) {
  const std::vector<void (*)(Results&)> faults = {
      [](Results& results) { results.rows.cells.push_back(0); },
      [](Results& results) { results.rows.cells[3] = 2; },
      [](Results& results) { results.outcomes.pop_back(); },
      [](Results& results) { results.outcomes[0] = Outcome{9}; },
      [](Results& results) { results = {}; }};
  for (const auto spoil : faults) {
    NamedResults named = small_results();
    spoil(named.results);
    const Results& results = named.results;
    EXPECT_THROW(locate(results), InputError);
    EXPECT_THROW(suggest_rows(results), InputError);
    EXPECT_THROW(suggest_tests(results, {}), InputError);
    EXPECT_THROW(search_culprits(results, failing_on({})), InputError);
    EXPECT_THROW(search_among_tests(results, {}, [](RowIndex) { return Outcome::kPass; }),
                 InputError);
    EXPECT_THROW(diagnosis_text({}, named), InputError);
    EXPECT_THROW(diagnosis_json({}, named), InputError);
  }
}

TEST(LocateInterface, RefusesOtherArgumentsThatDoNotFit) {
  const NamedResults named = small_results();
  EXPECT_THROW(search_culprits(named.results, {}), InputError);
  const RowIndex beyond = 4;
  EXPECT_THROW(suggest_tests(named.results, {&beyond, 1}), InputError);
  EXPECT_THROW(suggest_tests(named.results, {}, {.score = Score::kOchiai}), InputError);
  for (const Diagnosis& other :
       {Diagnosis{.candidates = {{.values = {0, 2}}}}, Diagnosis{.flaky = {{4}}}}) {
    EXPECT_THROW(diagnosis_text(other, named), InputError);
  }
  EXPECT_THROW(read_results({}), InputError);

  const std::vector<Value> short_row = {0};
  EXPECT_THROW(describe_cells(short_row, named.parameters), InputError);
}

TEST(LocateInterface, TextSpellsOptionsAsTheFrontEndDoes) {
  const Context context{.spell_option = [](const OptionName& name) { return name.keyword + "="; }};
  EXPECT_THAT(why_no_candidate({.failed = 1, .passed = 1}, {.min_support = 2}, context),
              ::testing::EndsWith("raise strength= or lower min_support=."));
}

}  // namespace
}  // namespace tway::testing
