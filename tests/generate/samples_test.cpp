#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "generate/brute_force.hpp"
#include "generate/feature_models/first_sample.hpp"
#include "generate/growing_suite.hpp"
#include "generate/shrink/scan.hpp"
#include "generate/shrink/shrink.hpp"
#include "measure/scored_suite.hpp"
#include "model/combinations.hpp"
#include "support/shared_data.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"

namespace tway::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// A wide model with few valid rows: each variable after the first eight is a gate over earlier
/// ones, and a few clauses forbid some of the rest. Unit propagation alone does not decide it.
struct GateModel {
  static constexpr std::size_t kInputs = 8;
  static constexpr std::size_t kMostRows = 1 << kInputs;
  using Holders = std::bitset<kMostRows>;

  GateModel(Random& random, int width) {
    std::vector<Holders> truth(width);
    for (std::size_t row = 0; row < kMostRows; ++row) {
      for (std::size_t input = 0; input < kInputs; ++input) truth[input][row] = (row >> input) & 1;
    }
    const auto draw = [&](int below) {
      return (1 + static_cast<int>(random.below(below))) * (random.below(2) == 0 ? 1 : -1);
    };
    const auto of = [&](int one) { return one > 0 ? truth[one - 1] : ~truth[-one - 1]; };
    std::string clauses;
    for (int out = kInputs + 1; out <= width; ++out) {
      const int left = draw(std::min(out - 1, 20));
      const int right = random.below(8) == 0 ? left : draw(std::min(out - 1, 12));
      if (random.below(3) > 0) {
        truth[out - 1] = of(left) & of(right);
        clauses += fmt::format("{0} {1} 0\n{0} {2} 0\n{3} {4} {5} 0\n", -out, left, right, out,
                               -left, -right);
        continue;
      }
      truth[out - 1] = of(left) ^ of(right);
      for (const int one : {1, -1}) {
        for (const int other : {1, -1}) {
          clauses += fmt::format("{} {} {} 0\n", one * left, other * right, -one * other * out);
        }
      }
    }
    Holders allowed = ~Holders();
    for (int tried = 0; tried < 4; ++tried) {
      const std::array clause{draw(width), draw(width), draw(width)};
      const Holders met = allowed & (of(clause[0]) | of(clause[1]) | of(clause[2]));
      if (met.count() < 32) continue;
      allowed = met;
      clauses += fmt::format("{} {} {} 0\n", clause[0], clause[1], clause[2]);
    }
    model = parse_model(
        fmt::format("p cnf {} {}\n{}", width, std::ranges::count(clauses, '\n'), clauses),
        "gates.cnf");
    valid = {model.value_counts(), {}};
    for (std::size_t row = 0; row < kMostRows; ++row) {
      if (!allowed[row]) continue;
      for (int column = 0; column < width; ++column) {
        const bool first_is_true = model.parameters[column].values[0].name == "1";
        valid.cells.push_back(truth[column][row] != first_is_true ? 1 : 0);
      }
    }
  }

  [[nodiscard]] bool are_valid(const Rows& rows) const {
    std::size_t found = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t at = 0; at < valid.size(); ++at)
        found += std::ranges::equal(rows[row], valid[at]) ? 1 : 0;
    }
    return found == rows.size();
  }

  static std::uint64_t covered(const Rows& rows, int strength) {
    std::vector<Holders> holders(2 * rows.width());
    for (std::size_t at = 0; at < rows.cells.size(); ++at) {
      holders[2 * (at % rows.width()) + rows.cells[at]].set(at / rows.width());
    }
    const auto count = [&](const auto& deeper, const Holders& held, std::size_t first, int left) {
      if (left == 0) return std::uint64_t{1};
      std::uint64_t sum = 0;
      for (std::size_t item = first; item < holders.size(); ++item) {
        const Holders both = held & holders[item];
        if (both.any()) sum += deeper(deeper, both, (item | 1) + 1, left - 1);
      }
      return sum;
    };
    return count(count, ~Holders(), 0, strength);
  }

  Model model;
  Rows valid;
};

/// Every part of the model goes through the sampler alone, whatever its size. Returns the bound.
std::size_t sample_directly(generating::GrowingSuite& suite, int strength, std::uint64_t work) {
  std::size_t bound = 0;
  for (const generating::Part part : generating::list_parts(suite.model, suite.solver)) {
    const generating::Problem problem = plain_problem(suite, part, strength);
    const int own_strength = problem.blocks.front().strength;
    if (own_strength != 2 && own_strength != 3) return 0;
    work_on(suite, problem, [&](generating::CoverTask& task, Rows& rows) {
      EXPECT_TRUE(grow_sample(task, rows, std::numeric_limits<std::size_t>::max()));
      const std::optional<std::size_t> own = shrink(task, rows, 0, {work, 10 * work});
      EXPECT_TRUE(own);
      bound += std::max<std::size_t>(own.value_or(0), 1);
    });
  }
  for (std::size_t at = 0; at < suite.rows.size(); ++at) {
    generating::complete_row(suite.model, suite.rows[at], suite.solver, suite.random);
  }
  return bound;
}

TEST(ItemBits, ListWhatAtMostOneOfSomeRowsHolds) {
  constexpr std::size_t kItems = 1300;
  constexpr std::size_t kRows = 150;
  Random random(1);
  generating::ItemBits bits(kItems, kRows);
  for (std::size_t at = 0; at < kItems * kRows; ++at) {
    if (random.below(kItems) < at % kItems) bits.toggle(at / kItems, at % kItems);
  }
  for (std::size_t round = 0; round < 60; ++round) {
    std::vector<std::uint64_t> rows(bits.row_words());
    for (std::size_t left = round; left > 0; --left) {
      const std::size_t row = random.below(kRows);
      rows[row / 64] |= bit_of(row);
    }
    const auto wanted = bits.items_of(random.below(kRows));
    const std::size_t first = random.below(2) * random.below(kItems + 1);
    std::vector<std::pair<std::size_t, bool>> expected;
    for (std::size_t item = first; item < kItems; ++item) {
      int holders = 0;
      for (std::size_t row = 0; row < kRows; ++row) {
        holders += has_bit(rows, row) && has_bit(bits.holders(item), row) ? 1 : 0;
      }
      if (has_bit(wanted, item) && holders < 2) expected.emplace_back(item, holders == 1);
    }
    decltype(expected) found;
    bits.for_each_scarce(rows, wanted, first, [&](std::size_t item, bool is_held) {
      found.emplace_back(item, is_held);
    });
    EXPECT_EQ(found, expected);
  }
}

/// The combinations of the scan that at most one row holds, each with that row, by plain counting.
void list_scarce(const generating::ItemBits& bits, const generating::Scan& scan,
                 std::vector<std::size_t> items, const std::vector<RowIndex>& rows,
                 std::map<std::vector<std::size_t>, RowIndex>& scarce) {
  if (std::ssize(items) == scan.strength) {
    if (rows.size() < 2) scarce[items] = rows.empty() ? generating::kNoRow : rows[0];
    return;
  }
  items.push_back(items.empty() ? 0 : items.back() + 1);
  for (; items.back() < 64 * scan.others.size(); ++items.back()) {
    if (items.size() == 1 ? items[0] != scan.item : !has_bit(scan.others, items.back())) continue;
    std::vector<RowIndex> holders = rows;
    std::erase_if(holders,
                  [&](RowIndex row) { return !has_bit(bits.items_of(row), items.back()); });
    list_scarce(bits, scan, items, holders, scarce);
  }
}

TEST(Scan, FindsWhatPlainCountingDoesOnEveryInstructionSet) {
  constexpr std::size_t kItems = 150;
  Random random(4);
  for (const auto& [strength, others, height] : {std::tuple{1, 0, 2},
                                                 {2, 90, 9},
                                                 {3, 70, 30},
                                                 {4, 9, 40},
                                                 {4, 35, 90},
                                                 {4, 66, 200},
                                                 {5, 17, 300},
                                                 {6, 16, 500}}) {
    generating::ItemBits bits(kItems, height);
    for (std::size_t at = 0; at < kItems * height; ++at) {
      if (random.below(10) < 2 + at % kItems % 7) bits.toggle(at / kItems, at % kItems);
    }
    generating::Scan scan;
    scan.strength = strength;
    scan.others.resize(bits.item_words());
    while (std::cmp_less(count_bits(scan.others), others)) {
      const std::size_t item = 1 + random.below(kItems - 1);
      scan.others[item / 64] |= bit_of(item);
    }
    std::map<std::vector<std::size_t>, RowIndex> expected;
    list_scarce(bits, scan, {}, measure::original_order(height), expected);
    std::set<std::uint64_t> works;
    for (const bool portable : {false, true}) {
      scan.portable = portable;
      scan.run(bits, {});
      decltype(expected) found;
      for (const auto& [items, holder] : scan.found) found[{items.begin(), items.end()}] = holder;
      EXPECT_TRUE(found == expected) << "strength " << strength << ", " << others << " others";
      EXPECT_EQ(scan.found.size(), expected.size());
      works.insert(scan.work);
    }
    EXPECT_EQ(works.size(), 1U);
  }
}

TEST(Samples, AreWholeAtStrengthFourAndSmallerThanIpogs) {
  Random random(5);
  const GateModel gates(random, 30);
  const Generated made = generate(gates.model, {.strength = 4});
  EXPECT_TRUE(gates.are_valid(made.rows));
  EXPECT_EQ(GateModel::covered(made.rows, 4), GateModel::covered(gates.valid, 4));
  EXPECT_LT(made.rows.size(), generate_plainly(gates.model, {.strength = 4}).rows.size());
}

TEST(Shrink, GivesTheSameRowsOnAnyThreadsAndInstructions) {
  // Wide enough for threads to share the scans.
  const Model model = parse_model("3 2^52");
  const GenerateOptions options{.strength = 4, .method = Method::kIpog, .effort = 1};
  EXPECT_EQ(generate(model, options, {.backend = "cpu:scalar", .threads = 1}).rows,
            generate(model, options, {.threads = 3}).rows);
}

TEST(Samples, CoverSmallModelsAndKeepGivenCells) {
  const GenerateOptions options;
  const Context context;
  int sampled = 0;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    Random random(seed);
    const int strength = 2 + static_cast<int>(seed % 2);
    const Puzzle puzzle = random_puzzle(random, {.groups = false, .negatives = strength == 3});
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, puzzle.text));
    const BruteForce truth(puzzle, strength);
    generating::GrowingSuite suite{puzzle.model, options, context, model::Solver(puzzle.model),
                                   random};
    suite.fixed = {puzzle.model.value_counts(), {}};
    for (std::uint64_t given = random.below(4); given > 0; --given) {
      const auto whole = truth.valid_rows()[random.below(truth.valid_rows().size())];
      std::vector<Value> row(whole.begin(), whole.end());
      for (Column column = 0; column < row.size(); ++column) {
        if (column != suite.solver.negative_column(whole) && random.below(2) == 0)
          row[column] = kUnset;
      }
      suite.fixed.push_back(row);
    }
    suite.rows = suite.fixed;
    const std::size_t bound = sample_directly(suite, strength, 100'000);
    if (bound == 0) continue;
    ++sampled;
    EXPECT_LE(bound, suite.rows.size());
    EXPECT_EQ(truth.covered(suite.rows), truth.required());
    for (std::size_t at = 0; at < suite.rows.size(); ++at) {
      EXPECT_TRUE(truth.is_valid(suite.rows[at])) << "row " << at;
      EXPECT_TRUE(at >= suite.fixed.size() || holds(suite.rows[at], suite.fixed[at]))
          << "row " << at;
    }
  }
  EXPECT_GT(sampled, 80);
}

TEST(Samples, CoverWideModelsAsCountedFromAllTheirRows) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int strength = seed == 0 ? 3 : 2;
    const GateModel gates(random, strength == 3 ? 70 : 140);
    const Generated made =
        generate(gates.model,
                 {.strength = strength, .method = Method::kSmallest, .effort = 1, .seed = seed});
    EXPECT_TRUE(gates.are_valid(made.rows));
    EXPECT_EQ(made.required, GateModel::covered(gates.valid, strength));
    EXPECT_EQ(made.required, GateModel::covered(made.rows, strength));
    EXPECT_LE(made.lower_bound, made.rows.size());
    // The values of one pair of columns prove no more than 4 or 8.
    EXPECT_GT(made.lower_bound, 8U);
  }
}

TEST(WideModels, AreCountedWithoutRowsToStartFrom) {
  for (std::uint64_t seed = 20; seed < 24; ++seed) {
    Random random(seed);
    const int strength = 2 + static_cast<int>(seed % 2);
    const int width = strength == 2 ? 300 : 80;
    const GateModel gates(random, width);
    EXPECT_EQ(model::count_valid(gates.model, engine::full_layer(width, strength)),
              GateModel::covered(gates.valid, strength));
  }
}

TEST(Samples, GiveExactlyTheRowsAskedFor) {
  Random random(7);
  const GateModel gates(random, 140);
  const Generated made =
      generate(gates.model, {.method = Method::kSmallest, .effort = 1, .rows = 5});
  EXPECT_EQ(made.rows.size(), 5U);
  EXPECT_TRUE(gates.are_valid(made.rows));
  EXPECT_EQ(made.covered, GateModel::covered(made.rows, 2));
  EXPECT_EQ(made.required, GateModel::covered(gates.valid, 2));
}

/// Groups of alternatives, of which a row has exactly one each.
Model alternatives(const std::vector<int>& sizes) {
  std::string clauses;
  int first = 1;
  for (const int size : sizes) {
    for (int one = first; one < first + size; ++one) clauses += fmt::format("{} ", one);
    clauses += "0\n";
    for (int one = first; one < first + size; ++one) {
      for (int other = first; other < one; ++other)
        clauses += fmt::format("-{} -{} 0\n", one, other);
    }
    first += size;
  }
  return parse_model(
      fmt::format("p cnf {} {}\n{}", first - 1, std::ranges::count(clauses, '\n'), clauses),
      "groups.cnf");
}

TEST(Samples, ProveTheProductOfTheLargestGroupsAndStopThere) {
  const Model model = alternatives({7, 5, 3, 2});
  const Generated pairs = generate(model, {.method = Method::kSmallest, .effort = 1});
  EXPECT_EQ(pairs.rows.size(), 7U * 5);
  EXPECT_EQ(pairs.lower_bound, 7U * 5);
  const Generated triples =
      generate(model, {.strength = 3, .method = Method::kSmallest, .effort = 1});
  EXPECT_EQ(triples.rows.size(), 7U * 5 * 3);
  EXPECT_EQ(triples.lower_bound, 7U * 5 * 3);

  std::vector<int> sizes(50, 2);
  sizes.insert(sizes.end(), {7, 5});
  double share_done = 0;
  const Context context{.on_progress = [&](const Progress& now) {
    if (now.task == "Removing rows")
      share_done = static_cast<double>(now.done) / static_cast<double>(now.total);
  }};
  const Generated wide = generate(alternatives(sizes), {.method = Method::kSmallest}, context);
  EXPECT_EQ(wide.lower_bound, 7U * 5);
  EXPECT_LT(share_done, 0.05);
}

TEST(Samples, GiveUpOnRulesThatNeedARealSolver) {
  // Variables 1 and 2 together ask for a hole for each of ten pigeons, among nine holes.
  constexpr int kHoles = 9;
  const auto sits = [](int pigeon, int hole) { return 3 + pigeon * kHoles + hole; };
  std::string clauses;
  for (int pigeon = 0; pigeon <= kHoles; ++pigeon) {
    for (int hole = 0; hole < kHoles; ++hole) clauses += fmt::format("{} ", sits(pigeon, hole));
    clauses += "-1 -2 0\n";
    for (int at = 0; at < pigeon * kHoles; ++at) {
      clauses += fmt::format("-{} -{} 0\n", sits(pigeon, at % kHoles), sits(0, at));
    }
  }
  const Model model = parse_model(fmt::format("p cnf {} {}\n{}", sits(kHoles, kHoles - 1),
                                              std::ranges::count(clauses, '\n'), clauses),
                                  "pigeons.cnf");
  const GenerateOptions options;
  const Context context;
  generating::GrowingSuite suite{model, options, context, model::Solver(model), Random(0)};
  suite.rows = suite.fixed = {model.value_counts(), {}};
  work_on(suite, plain_problem(suite, {}, 2), [](generating::CoverTask& task, Rows& rows) {
    EXPECT_FALSE(grow_sample(task, rows, std::numeric_limits<std::size_t>::max()));
  });
  for (std::size_t at = 0; at < suite.rows.size(); ++at) {
    EXPECT_TRUE(suite.solver.can_complete(suite.rows[at]));
  }
}

TEST(Samples, AStopLeavesAWholeSuite) {
  Random random(11);
  const GateModel gates(random, 140);
  std::stop_source source;
  const Context context{.stop = source.get_token(), .on_progress = [&](const Progress& now) {
                          if (now.task == "Removing rows" && now.done > 1000000)
                            source.request_stop();
                        }};
  const Generated made = generate(gates.model, {.shrink = {.rows = gates.valid}}, context);
  EXPECT_TRUE(made.interrupted);
  EXPECT_LT(made.rows.size(), gates.valid.size());
  EXPECT_TRUE(gates.are_valid(made.rows));
  EXPECT_EQ(GateModel::covered(made.rows, 2), GateModel::covered(gates.valid, 2));
}

TEST(Shrink, KeepsCoverageAtAnyStrengthAndNeverAddsToAWholeSuite) {
  int smaller = 0;
  for (std::uint64_t seed = 0; seed < 12 && !HasFailure(); ++seed) {
    Random random(seed);
    const Puzzle puzzle = random_puzzle(random, {.submodels = seed % 3 == 0});
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, puzzle.text));
    const int strength = 1 + static_cast<int>(seed % 4);
    const BruteForce truth(puzzle, strength);
    const Rows start = generate(puzzle.model, {.strength = strength, .method = Method::kArt}).rows;
    const Generated made =
        generate(puzzle.model, {.strength = strength, .effort = 1, .shrink = {.rows = start}});
    EXPECT_EQ(truth.covered(made.rows), truth.required());
    for (std::size_t at = 0; at < made.rows.size(); ++at)
      EXPECT_TRUE(truth.is_valid(made.rows[at]));
    EXPECT_LE(made.rows.size(), start.size());
    smaller += made.rows.size() < start.size() ? 1 : 0;
  }
  EXPECT_GT(smaller, 6);
}

TEST(Shrink, CompletesASuiteThatLacksSomeAndRefusesAnInvalidRow) {
  const Model model = alternatives({2, 2});
  const Rows whole = generate(model, {}).rows;
  Rows rows{whole.value_counts, {whole[0].begin(), whole[0].end()}};
  std::string notes;
  const Context context{.on_note = [&](std::string_view note) { notes += note; }};
  EXPECT_EQ(generate(model, {.shrink = {.rows = rows}}, context).rows.size(), 4U);
  EXPECT_THAT(notes, HasSubstr("lacks combinations"));

  const auto shrinks = [&](GenerateOptions options) {
    options.shrink.rows = rows;
    return [&model, options] { generate(model, options); };
  };
  EXPECT_THAT(shrinks({.rows = 3}), ThrowsMessage<InputError>(HasSubstr("--shrink or --rows")));
  EXPECT_THAT(shrinks({.incremental = true}),
              ThrowsMessage<InputError>(HasSubstr("--incremental")));
  EXPECT_THAT(shrinks({.method = Method::kDda}), ThrowsMessage<InputError>(HasSubstr("--method")));
  rows.push_back(std::vector<Value>(4, 0));
  EXPECT_THAT(shrinks({}), ThrowsMessage<InputError>(HasSubstr("given row 2 breaks")));
}

TEST(Samples, ReachThePublishedOptimaOfRealModels) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [name, rows] : {std::pair{"uclibc-2020", 365U}, {"fiasco-2020", 196U}}) {
    const Model model = read_model(shared_path(fmt::format("models/large/{}.cnf", name)));
    const Generated made = generate(model, {.method = Method::kSmallest});
    EXPECT_EQ(made.rows.size(), rows) << name;
    EXPECT_EQ(made.lower_bound, rows) << name;
  }
}

}  // namespace
}  // namespace tway::testing
