// From the cells of a table to the value codes of a suite.

#include <fmt/format.h>

#include <algorithm>

#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "suite/columns.hpp"
#include "suite/layout/dictionary.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/table.hpp"

namespace tway {
namespace {

void check_size(const Table& table, std::size_t parameters, const Context& context) {
  if (parameters > kMaxParameters) {
    throw ResourceError(fmt::format("{}: {} are more than the limit of {}", table.source(),
                                    text::count_of(parameters, "parameter"),
                                    text::with_commas(kMaxParameters)));
  }
  // Small suites are left to the engine, whose refusal has more to say.
  constexpr std::uint64_t kAlwaysFits = 64 << 20;
  const std::uint64_t bytes = table.size() * (parameters * sizeof(Value) + sizeof(std::size_t));
  if (bytes <= kAlwaysFits) return;
  base::require_memory(
      bytes,
      fmt::format("{}: holding its {} of {}", table.source(), text::count_of(table.size(), "row"),
                  text::count_of(parameters, "parameter")),
      "give fewer rows or columns", context);
}

/// Every spelling seen in a column, and the code of each.
struct Spellings {
  suite::Dictionary dictionary;
  std::vector<Value> codes;
  /// The values, without what makes no second one.
  suite::Dictionary keys;
};

void add_value(Parameter& parameter, std::string_view cell, const Table& table, std::size_t row) {
  if (parameter.values.size() == kMaxValues) {
    throw ResourceError(
        fmt::format("{}:{}: column {} has more than the limit of {}; if it is no parameter, name "
                    "it in {}",
                    table.source(), table.line(row), text::quote(parameter.name),
                    text::count_of(kMaxValues, "value"), base::option("ignore")));
  }
  parameter.values.emplace_back(cell);
}

/// One "Chrome." among many "Chrome" is likely a slip, but it may be a test of just that.
void refuse_slips(const Suite& encoded, Column column, const suite::Dictionary& keys) {
  const Parameter& parameter = encoded.parameters[column];
  for (std::uint32_t value = 0; value < keys.size(); ++value) {
    std::string_view bare = text::trim(keys[value]);
    if (bare.ends_with('.') || bare.ends_with(',')) bare.remove_suffix(1);
    const auto meant =
        bare.size() < keys[value].size() && !bare.empty() ? keys.find(bare) : std::nullopt;
    if (!meant) continue;
    std::vector<std::size_t> lines;
    std::size_t others = 0;
    for (std::size_t row = 0; row < encoded.lines.size() && lines.size() < 2; ++row) {
      if (encoded.rows[row][column] == value) lines.push_back(encoded.lines[row]);
      others += encoded.rows[row][column] == *meant ? 1 : 0;
    }
    if (lines.size() > 1 || others < 3) continue;
    throw InputError(fmt::format(
        "{}:{}: {} in column {} looks like a slip for {}; correct it, or give {} to make each "
        "spelling a value of its own",
        encoded.source, lines.front(), text::quote(parameter.values[value]),
        text::quote(parameter.name), text::quote(parameter.values[*meant]),
        base::option("case_sensitive")));
  }
}

}  // namespace

Suite make_suite(const Table& table, std::span<const Column> columns, const ColumnChoice& choice,
                 const Context& context) {
  check_size(table, columns.size(), context);
  const suite::Layout& layout = table.layout();
  for (const Column column : columns) layout.check_column(column);
  const bool takes_model_names =
      !layout.has_names() && columns.size() == choice.model_names.size() &&
      !std::ranges::all_of(choice.model_names,
                           [&](const auto& name) { return table.find_column(name).has_value(); });
  Suite encoded{.strength = layout.strength, .source = table.source()};
  // A stated strength is that of the whole table, and may be too high for some of its columns.
  if (encoded.strength > static_cast<int>(columns.size())) {
    encoded.strength = static_cast<int>(columns.size());
  }
  for (std::size_t at = 0; at < columns.size(); ++at) {
    encoded.parameters.push_back(
        {takes_model_names ? choice.model_names[at] : column_name(layout, columns[at]), {}});
  }

  encoded.rows.cells.resize(table.size() * columns.size());
  encoded.lines.reserve(table.size());
  std::vector<Spellings> spellings(columns.size());
  suite::RowReader read(table);
  // A model has its own rule for which spellings are one value.
  const bool keeps_spellings = choice.case_sensitive || !choice.model_names.empty();
  const bool absent_is_unset = layout.lists_partial_rows || !layout.has_stored_cells();
  Value* code = encoded.rows.cells.data();
  for (std::size_t row = 0; row < layout.rows.size(); ++row) {
    suite::report_reading(context, row + 1, row, table.size());
    const auto cells = read(row);
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const std::string_view cell = cells[columns[at]];
      if (suite::is_absent(cell) && absent_is_unset) {
        *code++ = kUnset;
        continue;
      }
      auto& [dictionary, codes, keys] = spellings[at];
      const std::uint32_t spelling = dictionary.add(cell);
      if (spelling == codes.size()) [[unlikely]] {
        Parameter& parameter = encoded.parameters[at];
        const bool is_unset =
            (layout.is_array() && cell == "*") || suite::is_unset(cell, parameter.name, choice);
        const std::uint32_t value = is_unset          ? kUnset
                                    : keeps_spellings ? keys.add(cell)
                                                      : keys.add(text::spelling_key(cell));
        if (keys.size() > parameter.values.size()) add_value(parameter, cell, table, row);
        codes.push_back(static_cast<Value>(value));
      }
      *code++ = codes[spelling];
    }
    encoded.lines.push_back(layout.rows[row].line);
  }
  for (const Parameter& parameter : encoded.parameters) {
    encoded.rows.value_counts.push_back(static_cast<std::uint32_t>(parameter.values.size()));
  }
  for (Column at = 0; at < columns.size() && !keeps_spellings; ++at) {
    refuse_slips(encoded, at, spellings[at].keys);
  }
  return encoded;
}

Suite make_suite(const Table& table, const ColumnChoice& choice, const Context& context) {
  return make_suite(table, parameter_columns(table, choice, context), choice, context);
}

}  // namespace tway
