#include "tway/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/counting.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "suite/layout/dictionary.hpp"
#include "suite/layout/records.hpp"
#include "suite/side_files/amounts.hpp"
#include "tway/errors.hpp"

namespace tway {
namespace {

using suite::kAmountScale;
using suite::Readings;

/// Which of the two readings holds, where that is known.
struct Convention {
  std::optional<bool> decimal_comma{};
  std::optional<bool> hours_minutes{};
};

/// What the amounts of one job are counted in.
struct CostUnit {
  std::string column_name{};
  /// Open while all amounts are 0.
  std::optional<bool> durations{};
};

Convention stated_convention(CostSpelling spelling) {
  switch (spelling) {
    case CostSpelling::kDecimalPoint:
      return {.decimal_comma = false};
    case CostSpelling::kDecimalComma:
      return {.decimal_comma = true};
    case CostSpelling::kMinutesSeconds:
      return {.hours_minutes = false};
    case CostSpelling::kHoursMinutes:
      return {.hours_minutes = true};
    default:
      return {};
  }
}

/// One "1,5" in a column settles what "1,234" means there, unless there is a "1.5" too.
std::optional<bool> shows_decimal_comma(const std::vector<Readings>& column) {
  const bool point =
      std::ranges::any_of(column, [](auto& each) { return each.first && !each.second; });
  const bool comma =
      std::ranges::any_of(column, [](auto& each) { return each.second && !each.first; });
  if (point == comma) return std::nullopt;
  return comma;
}

/// What keeps a text from being a cost, to follow it in a message.
std::optional<std::string> fault_in(std::string_view spelling, const Readings& readings,
                                    const Convention& convention) {
  if (!readings.first && !readings.second) {
    const std::string_view visible = text::trim(spelling);
    if (visible.empty()) {
      return fmt::format("is empty; write 0 for a test that costs nothing, or give {}",
                         base::option("default_cost"));
    }
    if (visible.starts_with('-') && visible.size() > 1) return "is negative";
    return "is neither a number nor a duration such as 0:01:30 or 90s";
  }
  if (std::max(readings.first, readings.second) >= suite::kTooLargeAmount) {
    return "is above the limit of 10^12";
  }
  const auto& second =
      readings.is_short_clock ? convention.hours_minutes : convention.decimal_comma;
  if (second || !readings.first || !readings.second || readings.first == readings.second) {
    return std::nullopt;
  }
  const Costs unit{.scale = kAmountScale, .durations = readings.is_duration};
  return fmt::format(
      "can mean {} or {}; say which with {} or {}", format_cost(unit, *readings.first),
      format_cost(unit, *readings.second),
      base::option("cost_format", readings.is_short_clock ? "m:s" : "decimal-point"),
      base::option("cost_format", readings.is_short_clock ? "h:m" : "decimal-comma"));
}

std::uint64_t amount_of(const Readings& readings, const Convention& convention) {
  const auto& second =
      readings.is_short_clock ? convention.hours_minutes : convention.decimal_comma;
  return !readings.first || (readings.second && second.value_or(false)) ? *readings.second
                                                                        : *readings.first;
}

/// The column's decimal mark is no guide here: people type options otherwise than their
/// spreadsheet writes cells.
std::uint64_t read_typed_amount(std::string_view noun, const std::string& typed,
                                CostSpelling spelling, CostUnit& unit) {
  std::optional<bool>& durations = unit.durations;
  const Convention convention = stated_convention(spelling);
  const Readings readings = suite::read_amount(typed);
  if (text::trim(typed).empty()) throw InputError(fmt::format("the {} is empty", noun));
  if (const auto fault = fault_in(typed, readings, convention)) {
    throw InputError(fmt::format("the {} {} {}", noun, text::quote(typed), *fault));
  }
  const std::uint64_t amount = amount_of(readings, convention);
  if (readings.is_duration && durations == false) {
    if (const auto number = suite::in_unit_of(unit.column_name, amount)) return *number;
  }
  if (amount > 0 && durations == !readings.is_duration) {
    throw InputError(
        *durations
            ? fmt::format("the costs are durations, so the {0} needs a unit, as in {1}s or {1}min",
                          noun, text::trim(typed))
            : fmt::format("the {} {} is a duration, but the costs are plain numbers; give it "
                          "as a number in their unit",
                          noun, text::quote(typed)));
  }
  if (amount > 0) durations = readings.is_duration;
  return amount;
}

/// Stands for a row's cost until the default is known.
constexpr std::uint64_t kNoCost = base::kTooMany;

/// What spreadsheets, databases and data frames write for a missing number.
bool is_missing_cost(std::string_view cell) {
  constexpr std::string_view kWords[] = {"",    "*",    "-",   "?",    "na",
                                         "n/a", "#n/a", "nan", "null", "none"};
  return std::ranges::count(kWords, text::name_key(cell)) > 0;
}

/// Each row's amount. Sets `durations` unless all are 0.
std::vector<std::uint64_t> read_cost_column(const Table& table, Column column,
                                            const CostOptions& options,
                                            std::optional<bool>& durations) {
  table.layout().check_column(column);
  // Each spelling is read once. Until then a row's cost is the number of its spelling.
  std::vector<std::uint64_t> rows(table.size());
  suite::Dictionary spellings;
  std::vector<Readings> readings;
  suite::RowReader read(table);
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::string_view cell = read(row)[column];
    rows[row] = spellings.add(cell);
    if (spellings.size() > readings.size()) readings.push_back(suite::read_amount(cell));
  }
  Convention convention = stated_convention(options.spelling);
  if (!convention.decimal_comma) {
    convention.decimal_comma =
        table.format() == TableFormat::kJson ? false : shows_decimal_comma(readings);
  }

  std::vector<std::uint64_t> amounts(readings.size(), kNoCost);
  for (std::uint32_t at = 0; at < readings.size(); ++at) {
    if (options.default_cost && is_missing_cost(spellings[at])) continue;
    auto fault = fault_in(spellings[at], readings[at], convention);
    amounts[at] = fault ? 0 : amount_of(readings[at], convention);
    if (amounts[at] > 0 &&
        std::exchange(durations, readings[at].is_duration) == !readings[at].is_duration) {
      fault = *durations ? "is a duration, but those above it are plain numbers"
                         : "is a plain number, but those above it are durations";
    }
    if (fault) {
      table.layout().fail(table.line(std::ranges::find(rows, at) - rows.begin()),
                          fmt::format("the cost {} in column {} {}", text::quote(spellings[at]),
                                      text::quote(column_name(table.layout(), column)), *fault));
    }
  }
  for (std::uint64_t& cost : rows) cost = amounts[cost];
  return rows;
}

std::uint64_t median_cost(std::vector<std::uint64_t> costs, const Table& table) {
  std::erase(costs, kNoCost);
  if (costs.empty()) {
    throw InputError(fmt::format("{}: no row has a cost, so there is no median; give {} an amount",
                                 table.source(), base::option("default_cost")));
  }
  const auto upper = costs.begin() + std::ssize(costs) / 2;
  std::ranges::nth_element(costs, upper);
  const std::uint64_t lower =
      costs.size() % 2 == 1 ? *upper : *std::max_element(costs.begin(), upper);
  return (lower + *upper + 1) / 2;
}

void fill_missing_costs(std::vector<std::uint64_t>& rows, const Table& table,
                        const CostOptions& options, CostUnit& unit, const Context& context) {
  const std::string& typed = options.default_cost.value_or("median");
  const bool is_median = text::same_name(typed, "median");
  const auto missing = std::ranges::count(rows, kNoCost);
  if (is_median && missing == 0) return;
  const std::uint64_t amount =
      is_median ? median_cost(rows, table)
                : read_typed_amount("default cost", typed, options.spelling, unit);
  if (missing == 0) return;
  const std::size_t line = table.line(std::ranges::find(rows, kNoCost) - rows.begin());
  std::ranges::replace(rows, kNoCost, amount);
  const Costs shown{.scale = kAmountScale, .durations = unit.durations.value_or(false)};
  context.note(fmt::format("{}:{}: {} without a cost, from this one on, counted as {}",
                           table.source(), line, text::count_of(missing, "row"),
                           format_cost(shown, amount)));
}

}  // namespace

Costs read_costs(const Table& table, std::optional<Column> column, const CostOptions& options,
                 const Context& context) {
  Costs costs;
  CostUnit unit;
  if (column) {
    costs.rows = read_cost_column(table, *column, options, unit.durations);
    unit.column_name = table.names()[*column];
  } else {
    costs.rows.assign(table.size(), kAmountScale);
    unit.durations = false;
  }
  if (options.default_cost) fill_missing_costs(costs.rows, table, options, unit, context);
  for (const std::string& typed : options.switch_costs) {
    costs.switch_costs.push_back(
        read_typed_amount("switching cost", typed, options.spelling, unit));
  }
  costs.durations = unit.durations.value_or(false);

  // The coarsest decimal unit keeps the products of costs and scores small.
  std::uint64_t step = kAmountScale;
  for (const auto* amounts : {&costs.rows, &costs.switch_costs}) {
    for (const std::uint64_t amount : *amounts) {
      while (amount % step != 0) step /= 10;
    }
  }
  for (std::uint64_t& cost : costs.rows) cost /= step;
  for (std::uint64_t& cost : costs.switch_costs) cost /= step;
  costs.scale = kAmountScale / step;
  if (options.budget) {
    costs.budget = read_typed_amount("budget", *options.budget, options.spelling, unit) / step;
  }
  return costs;
}

std::uint64_t total_cost(std::span<const std::uint64_t> costs, std::span<const RowIndex> rows) {
  std::uint64_t total = 0;
  for (const RowIndex row : rows) {
    if (row >= costs.size()) throw InputError(fmt::format("row {} has no cost", row));
    total = base::saturating_add(total, costs[row]);
  }
  return total;
}

std::uint64_t parse_percent(std::string_view text) {
  static_assert(kOnePercent == kAmountScale);
  std::string_view number = text::trim(text);
  if (number.ends_with('%')) number.remove_suffix(1);
  const Readings readings = suite::read_amount(number);
  for (const auto& reading : {readings.first, readings.second}) {
    if (reading && *reading <= kHundredPercent && !readings.is_duration) return *reading;
  }
  throw InputError(fmt::format("{} is not a percentage from 0 to 100", text::quote(text)));
}

std::string format_cost(const Costs& costs, std::uint64_t amount) {
  if (costs.scale == 0 || kAmountScale % costs.scale != 0) {
    throw InputError("the scale of costs must divide 1,000,000");
  }
  const std::uint64_t whole = amount / costs.scale;
  std::string fraction = fmt::format(".{:06}", amount % costs.scale * (kAmountScale / costs.scale));
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  if (!costs.durations) return fmt::format("{}{}", whole, fraction);
  return fmt::format("{}:{:02}:{:02}{}", whole / 3600, whole / 60 % 60, whole % 60, fraction);
}

}  // namespace tway
