// Priorities and durations for the rows of a table.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/prioritize.hpp"

namespace tway {

std::vector<double> read_priorities(const Table& table, Column column, CostSpelling spelling) {
  const auto refuse = [&](std::string_view why) {
    return InputError(fmt::format("each priority must be a number above 0: {}", why));
  };
  Costs numbers;
  try {
    numbers = read_costs(table, column, {.spelling = spelling, .default_cost = "0"});
  } catch (const InputError& error) {
    std::string why = base::unspelled(error);
    if (const std::size_t at = why.find("the cost "); at != why.npos)
      why.replace(at, 8, "the cell");
    throw refuse(why);
  }
  if (const auto zero = std::ranges::find(numbers.rows, 0U); zero != numbers.rows.end()) {
    throw refuse(fmt::format("{}:{}: column {} has 0 or nothing", table.source(),
                             table.line(zero - numbers.rows.begin()),
                             text::quote(table.names()[column])));
  }
  return {numbers.rows.begin(), numbers.rows.end()};
}

Costs read_durations(const Table& table, std::span<const TestCase> tests,
                     const CostOptions& options, const Context& context) {
  const std::vector<std::optional<double>> seconds = test_durations(table, tests, context);
  const auto unknown = std::ranges::find(seconds, std::optional<double>());
  if (unknown != seconds.end() && !options.default_cost) {
    throw InputError(fmt::format(
        "{}:{}: the reports have no time for this test; give new tests one with {}", table.source(),
        table.line(unknown - seconds.begin()), base::option("default_cost", "median")));
  }
  // As a column of durations, so that budgets and defaults are read as they are for any other.
  // Four places cannot be mistaken for a group of thousands.
  std::vector<std::vector<std::string>> cells;
  cells.reserve(seconds.size());
  for (const auto& time : seconds) cells.push_back({time ? fmt::format("{:.4f}s", *time) : "n/a"});
  const std::array<std::string, 1> names{"time"};
  return read_costs(make_table(names, cells, "the reports"), 0, options, context);
}

}  // namespace tway
