#include "support/small_world.hpp"

#include <algorithm>
#include <bit>
#include <sstream>

namespace tway::testing {
namespace {

int below(Random& random, int bound) { return static_cast<int>(random.below(bound)); }

bool holds(const Cells& row, const Cells& part) {
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (part[at] >= 0 && part[at] != row[at]) return false;
  }
  return true;
}

unsigned negative_cells(const Cells& row, const Cells& negative) {
  unsigned mask = 0;
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (row[at] >= 0 && row[at] == negative[at]) mask |= 1U << at;
  }
  return mask;
}

/// Every row made of these values. A parameter without any stays unset.
std::vector<Cells> all_rows(const std::vector<std::set<int>>& values) {
  std::vector<Cells> rows{{}};
  for (const std::set<int>& choices : values) {
    std::vector<Cells> longer;
    for (const Cells& row : rows) {
      for (const int value : choices.empty() ? std::set{-1} : choices) {
        longer.emplace_back(row).push_back(value);
      }
    }
    rows = longer;
  }
  return rows;
}

/// Rules forbid pairs, and never the row of zeros, so that the model has a valid row.
void add_model(Random& random, const std::vector<std::set<int>>& values, SmallWorld& world) {
  const int width = world.width();
  std::ostringstream text;
  const bool with_negatives = below(random, 2) == 0;
  for (int column = 0; column < width; ++column) {
    const int last = *values[column].rbegin();
    if (with_negatives && last > 0 && below(random, 2) == 0) world.negative[column] = last;
    text << 'p' << column << ": 0";
    for (int value = 1; value <= last; ++value) {
      text << (value == world.negative[column] ? ", ~" : ", ") << value;
    }
    text << '\n';
  }
  for (int rules = below(random, 4); rules > 0; --rules) {
    const int a = below(random, width);
    const int b = below(random, width);
    Cells pair(width, -1);
    pair[a] = below(random, static_cast<int>(values[a].size()));
    pair[b] = below(random, static_cast<int>(values[b].size()));
    if (a == b || pair[a] + pair[b] == 0 || negative_cells(pair, world.negative) != 0) continue;
    text << "IF [p" << a << "] = " << pair[a] << " THEN [p" << b << "] <> " << pair[b] << ";\n";
    std::erase_if(world.valid_rows, [&](const Cells& row) { return holds(row, pair); });
  }
  std::erase_if(world.valid_rows, [&](const Cells& row) {
    return std::popcount(negative_cells(row, world.negative)) > 1;
  });
  world.model = parse_model(text.str(), "model", {.format = ModelFormat::kPict});

  for (int groups = below(random, 3); groups > 0; --groups) {
    unsigned mask = below(random, 1 << width) | 1;
    mask |= below(random, 1 << width);
    const int strength = 1 + below(random, std::popcount(mask));
    world.groups.emplace_back(mask, strength);
    Group& group = world.model->groups.emplace_back(Group{{}, strength});
    for (int column = 0; column < width; ++column) {
      if (mask >> column & 1) group.columns.push_back(column);
    }
  }
}

}  // namespace

Suite make_suite(const std::vector<Cells>& rows) {
  Suite suite;
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    suite.parameters.push_back({"p" + std::to_string(column), {}});
  }
  for (const Cells& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::vector<std::string>& seen = suite.parameters[column].values;
      const std::string name = std::to_string(row[column]);
      const std::size_t code = std::ranges::find(seen, name) - seen.begin();
      if (row[column] >= 0 && code == seen.size()) seen.push_back(name);
      suite.rows.cells.push_back(row[column] < 0 ? kUnset : code);
    }
  }
  for (const Parameter& parameter : suite.parameters) {
    suite.rows.value_counts.push_back(parameter.values.size());
  }
  return suite;
}

std::vector<int> from_one(const std::vector<RowIndex>& order) {
  std::vector<int> numbers(order.begin(), order.end());
  for (int& number : numbers) ++number;
  return numbers;
}

Suite SmallWorld::as_suite(const std::vector<Cells>& some) const {
  Suite named = make_suite(some);
  for (int column = 0; column < width(); ++column) {
    for (std::string& value : named.parameters[column].values) {
      if (value == std::to_string(negative[column])) value.insert(0, "~");
    }
  }
  return named;
}

bool SmallWorld::is_valid(const Cells& row) const {
  return !model || std::ranges::any_of(valid_rows, [&](auto& full) { return holds(full, row); });
}

int SmallWorld::top_strength(int base) const {
  for (const auto& group : groups) base = std::max(base, group.second);
  return base;
}

std::vector<unsigned> SmallWorld::sets(int strength, int base, bool exact) const {
  std::vector<unsigned> masks;
  for (unsigned mask = 0; mask < 1U << width(); ++mask) {
    const bool in_group = std::ranges::any_of(groups, [&](const auto& group) {
      return (mask & ~group.first) == 0 &&
             (exact ? group.second == strength : group.second >= strength);
    });
    if (std::popcount(mask) == strength && (strength <= base || in_group)) masks.push_back(mask);
  }
  return masks;
}

std::set<Cells> SmallWorld::earned(const std::vector<Cells>& by,
                                   const std::vector<unsigned>& in) const {
  std::set<Cells> combinations;
  for (const Cells& row : by) {
    const unsigned negatives = negative_cells(row, negative);
    const auto completes = [&](const Cells& full) {
      return holds(full, row) && negative_cells(full, negative) == negatives;
    };
    if (model && &by != &valid_rows && std::ranges::none_of(valid_rows, completes)) continue;
    for (const unsigned mask : in) {
      Cells part(width(), -1);
      bool held = (negatives & ~mask) == 0;
      for (int column = 0; column < width(); ++column) {
        if (mask >> column & 1) held = held && (part[column] = row[column]) >= 0;
      }
      if (held) combinations.insert(part);
    }
  }
  return combinations;
}

int SmallWorld::automatic_strength() const {
  for (int strength = width(); strength > 2; --strength) {
    const std::set<Cells> all = earned(valid_rows, sets(strength, strength));
    if (!all.empty() && earned(rows, sets(strength, strength)) == all) return strength;
  }
  return std::min(2, width());
}

Cells random_row(Random& random, const SmallWorld& world) {
  Cells row(world.width());
  for (int column = 0; column < world.width(); ++column) {
    row[column] = world.model ? world.valid_rows[random.below(world.valid_rows.size())][column]
                              : below(random, 5) - 1;
  }
  return row;
}

SmallWorld random_world(Random& random, bool with_model) {
  SmallWorld world{.negative = Cells(1 + std::max(below(random, 5), below(random, 5)), -1)};
  std::vector<std::set<int>> values(world.width());
  for (std::set<int>& choices : values) {
    const int last = below(random, 8) == 0 ? 0 : 1 + below(random, 2);
    for (int value = 0; value <= last; ++value) choices.insert(value);
  }
  const std::vector<Cells> every_row = all_rows(values);
  world.valid_rows = every_row;
  if (with_model) add_model(random, values, world);

  const int unset_in_16 = below(random, 3) == 0 ? 1 + below(random, 5) : 0;
  for (int count = 1 + below(random, 40); count > 0; --count) {
    const std::vector<Cells>& from = below(random, 5) == 0 ? every_row : world.valid_rows;
    for (int& cell : world.rows.emplace_back(from[random.below(from.size())])) {
      if (below(random, 16) < unset_in_16) cell = -1;
    }
  }
  world.suite = world.as_suite(world.rows);
  if (with_model) return world;

  for (int column = 0; column < world.width(); ++column) {
    values[column].clear();
    for (const Cells& row : world.rows) values[column].insert(row[column]);
    values[column].erase(-1);
  }
  world.valid_rows = all_rows(values);
  return world;
}

}  // namespace tway::testing
