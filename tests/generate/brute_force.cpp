#include "generate/brute_force.hpp"

#include <algorithm>
#include <bit>

namespace tway::testing {
namespace {

/// IF first THEN second OR third. Each term compares a parameter with a value.
struct Term {
  Column column;
  Value value;
  bool equal;

  [[nodiscard]] bool holds_in(std::span<const Value> row) const {
    return (row[column] == value) == equal;
  }
};
using Rule = std::vector<Term>;

bool obeys_all(const std::vector<Rule>& rules, std::span<const Value> row) {
  for (const Rule& rule : rules) {
    bool met = !rule[0].holds_in(row);
    for (std::size_t at = 1; at < rule.size(); ++at) met = met || rule[at].holds_in(row);
    if (!met) return false;
  }
  return true;
}

std::string text_of(const Rule& rule) {
  std::string text;
  for (std::size_t at = 0; at < rule.size(); ++at) {
    text += at == 0 ? "IF [P" : at == 1 ? " THEN [P" : " OR [P";
    text += std::to_string(rule[at].column);
    text += rule[at].equal ? "] = \"v" : "] <> \"v";
    text += std::to_string(rule[at].value);
    text += '"';
  }
  return text + ";\n";
}

Group random_group(Random& random, std::size_t width, int least_strength) {
  Group group;
  while (group.columns.size() < 2) {
    group.columns.clear();
    for (Column column = 0; column < width; ++column) {
      if (random.below(2) == 0) group.columns.push_back(column);
    }
  }
  group.strength = least_strength + random.below(group.columns.size() - least_strength + 1);
  return group;
}

}  // namespace

Puzzle random_puzzle(Random& random, Features features) {
  const std::size_t width = 4 + random.below(3);
  const bool negatives = features.negatives && random.below(3) == 0;
  Puzzle puzzle;
  std::vector<Value> witness;
  std::vector<std::size_t> counts;
  for (std::size_t column = 0; column < width; ++column) {
    counts.push_back(random.below(10) == 0 ? 1 : 2 + random.below(width == 6 ? 2 : 3));
    witness.push_back(random.below(counts.back()));
    puzzle.text += "P" + std::to_string(column);
    for (std::size_t value = 0; value < counts.back(); ++value) {
      puzzle.text += value == 0 ? ": " : ", ";
      puzzle.text += negatives && value != witness.back() && random.below(4) == 0 ? "~v" : "v";
      puzzle.text += std::to_string(value);
      if (random.below(12) == 0) puzzle.text += " (5)";
    }
    puzzle.text += '\n';
  }

  std::vector<Rule> rules;
  for (std::uint64_t left = random.below(7); left > 0; --left) {
    Rule rule(2 + random.below(2));
    for (Term& term : rule) {
      term.column = random.below(width);
      term.value = random.below(counts[term.column]);
      term.equal = random.below(2) == 0;
    }
    if (!obeys_all({rule}, witness)) continue;
    rules.push_back(rule);
    puzzle.text += text_of(rule);
  }
  puzzle.obeys = [rules](std::span<const Value> row) { return obeys_all(rules, row); };
  puzzle.model = parse_model(puzzle.text);
  for (std::uint64_t left = features.groups ? random.below(3) : 0; left > 0; --left) {
    puzzle.model.groups.push_back(random_group(random, width, 2));
  }
  for (std::uint64_t left = features.submodels ? 1 + random.below(2) : 0; left > 0; --left) {
    puzzle.model.submodels.push_back(random_group(random, width, 1));
  }
  return puzzle;
}

BruteForce::BruteForce(const Puzzle& puzzle, int strength)
    : puzzle_(puzzle), valid_{.value_counts = puzzle.model.value_counts()} {
  std::vector<Group> groups = puzzle.model.groups;
  groups.insert(groups.end(), puzzle.model.submodels.begin(), puzzle.model.submodels.end());
  const std::size_t width = valid_.width();
  for (unsigned set = 1; set < 1U << width; ++set) {
    const int size = std::popcount(set);
    bool wanted = size == strength;
    for (const Group& group : groups) {
      unsigned members = 0;
      for (const Column column : group.columns) members |= 1U << column;
      wanted = wanted || (size > strength && size == group.strength && (set & ~members) == 0);
    }
    for (std::size_t column = 0; column < width; ++column) {
      wanted =
          wanted && ((set >> column & 1) == 0 || puzzle.model.parameters[column].is_required());
    }
    if (wanted) sets_.push_back(set);
  }

  std::vector<Value> row(width);
  for (std::size_t column = 0; column < width;) {
    if (is_valid(row)) valid_.push_back(row);
    for (column = 0; column < width && ++row[column] == valid_.value_counts[column]; ++column) {
      row[column] = 0;
    }
  }
}

unsigned BruteForce::negatives(std::span<const Value> row) const {
  unsigned columns = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (row[column] != kUnset && puzzle_.model.parameters[column].values[row[column]].negative) {
      columns |= 1U << column;
    }
  }
  return columns;
}

bool BruteForce::is_valid(std::span<const Value> row) const {
  return std::ranges::count(row, kUnset) == 0 && std::popcount(negatives(row)) <= 1 &&
         puzzle_.obeys(row);
}

bool BruteForce::can_complete(std::span<const Value> row) const {
  for (std::size_t at = 0; at < valid_.size(); ++at) {
    if (holds(valid_[at], row)) return true;
  }
  return false;
}

bool BruteForce::is_always_valid(std::vector<Value> row) const {
  const auto unset = std::ranges::find(row, kUnset);
  if (unset == row.end()) return is_valid(row);
  const auto& values = puzzle_.model.parameters[unset - row.begin()].values;
  for (std::size_t value = 0; value < values.size(); ++value) {
    *unset = value;
    if (!values[value].negative && !is_always_valid(row)) return false;
  }
  return true;
}

std::size_t BruteForce::covered(const Rows& rows) const {
  const std::size_t width = rows.width();
  const std::uint32_t* counts = rows.value_counts.data();
  std::vector<unsigned> masked(rows.size());
  for (std::size_t at = 0; at < masked.size(); ++at) masked[at] = negatives(rows[at]);
  std::size_t total = 0;
  for (const unsigned set : sets_) {
    std::size_t size = 1;
    for (std::size_t column = 0; column < width; ++column) {
      if ((set >> column & 1) != 0) size *= counts[column];
    }
    std::vector<char> seen(size);
    const Value* row = rows.cells.data();
    for (const unsigned negative : masked) {
      bool earns = (negative & ~set) == 0;
      std::size_t key = 0;
      for (std::size_t column = 0; column < width; ++column, ++row) {
        if ((set >> column & 1) == 0) continue;
        earns = earns && *row != kUnset;
        key = key * counts[column] + *row;
      }
      if (earns && seen[key] == 0) total += seen[key] = 1;
    }
  }
  return total;
}

bool holds(std::span<const Value> row, std::span<const Value> partial) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (partial[column] != kUnset && partial[column] != row[column]) return false;
  }
  return true;
}

}  // namespace tway::testing
