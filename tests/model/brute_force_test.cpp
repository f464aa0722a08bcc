#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>

#include "base/random.hpp"
#include "formats/models/readers.hpp"
#include "model/combinations.hpp"
#include "model/solver.hpp"
#include "random_model.hpp"
#include "tway/errors.hpp"

namespace tway::testing {
namespace {

using Row = std::vector<Value>;

bool agrees(const Row& full, const Row& partial) {
  return std::ranges::equal(full, partial, [](Value a, Value b) { return b == kUnset || a == b; });
}

/// Checks one reading of a random model against the list of its valid rows. A combination is
/// written as a partial row.
class Check {
 public:
  Check(const RandomModel& known, const std::vector<Row>& valid, const Model& model,
        std::uint64_t seed)
      : known_(known), valid_(valid), model_(model), solver_(model), random_(seed) {}

  void totals_and_missing() {
    const std::size_t width = known_.value_counts.size();
    Rows given{known_.value_counts, {}};
    std::vector<Row> earning;
    for (int at = 0; at < 5; ++at) {
      const Row row =
          at % 2 == 0 ? random_row(at == 0 ? 0 : 4) : valid_[random_.below(valid_.size())];
      given.push_back(row);
      // A partial row that needs a negative value will earn none of what it holds now.
      if (can_cover(row)) earning.push_back(row);
    }
    std::vector<std::vector<Column>> groups(3);
    for (Column column = 0; column < width; ++column) {
      for (auto& group : groups) {
        if (random_.below(3) != 0) group.push_back(column);
      }
    }
    const int strength = 1 + static_cast<int>(random_.below(3));
    for (const engine::Layer& layer :
         {engine::full_layer(width, strength), engine::layer_within(groups, 1 + strength % 3)}) {
      std::set<Row> expected = earned(valid_, layer);
      EXPECT_EQ(model::count_valid(model_, layer), expected.size());
      EXPECT_EQ(model::count_valid(model_, layer, given), expected.size());

      for (const Row& held : earned(earning, layer)) expected.erase(held);
      std::vector<Row> missing;
      model::for_each_missing(model_, layer, given, [&](auto columns, auto values) {
        missing.emplace_back(width, kUnset);
        for (std::size_t at = 0; at < columns.size(); ++at)
          missing.back()[columns[at]] = values[at];
        return true;
      });
      std::ranges::sort(missing);
      EXPECT_TRUE(std::ranges::equal(missing, expected));
    }
  }

  void questions() {
    for (int at = 0; at < 12; ++at) {
      const Row row = random_row(at % 4 == 0 ? 0 : 2);
      ASSERT_EQ(solver_.can_complete(row), can_complete(row));
      ASSERT_EQ(solver_.can_cover(row), can_cover(row));
      check_broken_line(row);
      check_completion(row);
      if (!can_cover(row)) continue;

      const Row changes = random_row(2);
      Row changed = row;
      std::vector<Column> columns;
      Row values;
      for (Column column = 0; column < row.size(); ++column) {
        if (changes[column] == kUnset) continue;
        columns.push_back(column);
        values.push_back(changed[column] = changes[column]);
      }
      ASSERT_EQ(solver_.can_set(row, columns, values), can_cover(changed));
      ASSERT_EQ(solver_.can_cover(columns, values), can_cover(changes));
    }
  }

 private:
  /// One cell in `unset_odds` is unset; none for 0.
  Row random_row(int unset_odds) {
    Row row;
    for (const std::uint32_t count : known_.value_counts) {
      const bool unset = unset_odds > 0 && random_.below(unset_odds) == 0;
      row.push_back(unset ? kUnset : static_cast<Value>(random_.below(count)));
    }
    return row;
  }

  [[nodiscard]] bool can_complete(const Row& partial) const {
    return std::ranges::any_of(valid_, [&](const Row& full) { return agrees(full, partial); });
  }

  [[nodiscard]] bool earns(const Row& row, const Row& partial) const {
    return agrees(row, partial) && known_.negatives_in(row) == known_.negatives_in(partial);
  }

  [[nodiscard]] bool can_cover(const Row& partial) const {
    return std::ranges::any_of(valid_, [&](const Row& full) { return earns(full, partial); });
  }

  [[nodiscard]] std::set<Row> earned(const std::vector<Row>& rows,
                                     const engine::Layer& layer) const {
    std::set<Row> combinations;
    engine::for_each_set(layer, [&](std::span<const Column> columns) {
      Row part(known_.value_counts.size(), kUnset);
      for (const Row& row : rows) {
        bool held = true;
        for (const Column column : columns) held = (part[column] = row[column]) != kUnset && held;
        if (held && !combinations.contains(part) && earns(row, part)) combinations.insert(part);
      }
    });
    return combinations;
  }

  void check_broken_line(const Row& row) {
    if (std::ranges::count(row, kUnset) > 0) return;
    std::optional<std::size_t> line;
    for (const auto& rule : known_.rules) {
      if (!line && !rule.holds(row)) line = rule.line;
    }
    EXPECT_EQ(solver_.broken_line(row), line);
  }

  void check_completion(const Row& partial) {
    const Row preferred = random_row(0);
    Row completed = partial;
    ASSERT_EQ(solver_.complete(completed, preferred), can_complete(partial));
    if (!can_cover(partial)) {
      EXPECT_TRUE(can_complete(partial)
                      ? std::ranges::binary_search(valid_, completed) && agrees(completed, partial)
                      : completed == partial);
      return;
    }
    const auto distance = [&](Row row) {
      for (std::size_t at = 0; at < row.size(); ++at) {
        row[at] = (row[at] + known_.value_counts[at] - preferred[at]) % known_.value_counts[at];
      }
      return row;
    };
    std::vector<Row> options = valid_;
    std::erase_if(options, [&](const Row& full) { return !earns(full, partial); });
    EXPECT_EQ(completed, *std::ranges::min_element(options, {}, distance));
  }

  const RandomModel& known_;
  const std::vector<Row>& valid_;
  const Model& model_;
  model::Solver solver_;
  Random random_;
};

/// The lines named allow no row, and do without any one of them.
void expect_minimal_contradiction(const RandomModel& known, const std::string& message) {
  ASSERT_NE(message.find("no row is valid"), std::string::npos) << message;
  std::set<std::size_t> lines;
  for (std::size_t at = 0; (at = message.find_first_of("0123456789", at)) != std::string::npos;) {
    std::size_t length = 0;
    lines.insert(std::stoul(message.substr(at), &length));
    at += length;
  }
  RandomModel core = known;
  std::erase_if(core.rules, [&](const auto& rule) { return !lines.contains(rule.line); });
  ASSERT_EQ(core.rules.size(), lines.size()) << message;
  EXPECT_TRUE(core.valid_rows().empty()) << message;
  for (std::size_t at = 0; at < core.rules.size(); ++at) {
    RandomModel less = core;
    less.rules.erase(less.rules.begin() + static_cast<std::ptrdiff_t>(at));
    EXPECT_FALSE(less.valid_rows().empty()) << message;
  }
}

std::size_t parameters_with_dead_values(const RandomModel& known, const std::vector<Row>& valid) {
  std::size_t count = 0;
  for (std::size_t column = 0; column < known.value_counts.size(); ++column) {
    std::set<Value> seen;
    for (const Row& row : valid) seen.insert(row[column]);
    if (seen.size() < known.value_counts[column]) ++count;
  }
  return count;
}

class BruteForce : public ::testing::TestWithParam<const char*> {};

TEST_P(BruteForce, AgreesOnRandomModels) {
  const ModelFormat format = parse_model_format(GetParam());
  const std::uint64_t models = format == ModelFormat::kPict    ? 300
                               : format == ModelFormat::kShape ? 10
                                                               : 80;
  std::uint64_t consistent = 0;
  for (std::uint64_t at = 0; at < models && !HasFailure(); ++at) {
    const std::uint64_t seed = derive_seed(static_cast<std::uint64_t>(format), at);
    const RandomModel known = random_model(format, seed);
    SCOPED_TRACE(known.text);
    const std::vector<Row> valid = known.valid_rows();
    consistent += valid.empty() ? 0 : 1;
    for (const auto method : {model::Method::kBest, model::Method::kSearch}) {
      std::size_t dead = 0;
      const Context context{.on_note = [&](std::string_view note) {
        dead += note.find("can never be") != std::string_view::npos ? 1 : 0;
      }};
      try {
        const Model model = model::parse_model_with(method, known.text, "m", {}, context);
        ASSERT_FALSE(valid.empty());
        ASSERT_EQ(model.value_counts(), known.value_counts);
        EXPECT_EQ(dead,
                  format == ModelFormat::kDimacs ? 0 : parameters_with_dead_values(known, valid));
        Check check(known, valid, model, derive_seed(seed, static_cast<std::uint64_t>(method)));
        check.totals_and_missing();
        check.questions();
      } catch (const InputError& error) {
        expect_minimal_contradiction(known, error.what());
      }
    }
  }
  EXPECT_GT(consistent, models / 2);
}

INSTANTIATE_TEST_SUITE_P(Formats, BruteForce,
                         ::testing::Values("pict", "acts", "acts-xml", "ctwedge", "dimacs",
                                           "shape"));

}  // namespace
}  // namespace tway::testing
