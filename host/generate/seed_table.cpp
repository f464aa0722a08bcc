// Between tables of text and a model's rows.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/tables/extend_table.hpp"
#include "model/bind.hpp"
#include "model/check.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"

namespace tway {
namespace {

void unset_unknown_values(const Model& model, Suite& suite, const Context& context) {
  for (Column at = 0; at < suite.parameters.size(); ++at) {
    const Parameter& parameter = suite.parameters[at];
    const auto column = model::find_parameter(model, parameter.name);
    if (!column || model.parameters[*column].result) continue;
    std::vector<bool> known;
    known.reserve(parameter.values.size());
    for (const std::string& name : parameter.values) {
      known.push_back(model::find_value(model, *column, name).has_value());
    }
    for (std::size_t row = 0; row < suite.rows.size(); ++row) {
      Value& cell = suite.rows[row][at];
      if (cell == kUnset || known[cell]) continue;
      context.note(fmt::format("{}:{}: the model has no value {} for {}; repaired by replacing it",
                               suite.source, suite.lines[row], text::quote(parameter.values[cell]),
                               parameter.name));
      cell = kUnset;
    }
  }
}

/// The table's columns that hold no parameter.
std::vector<Column> other_columns(const SeedTable& seeds) {
  std::vector<bool> used(seeds.table.width());
  for (const std::optional<Column> column : seeds.columns) {
    if (column) used[*column] = true;
  }
  std::vector<Column> others;
  for (Column column = 0; column < used.size(); ++column) {
    if (!used[column]) others.push_back(column);
  }
  return others;
}

/// A column that is passed over leaves its parameter free, so a slip would change rows unseen.
void refuse_slips(const Model& model, const SeedTable& seeds, const ColumnChoice& choice) {
  std::vector<std::string> absent;
  for (Column column = 0; column < seeds.columns.size(); ++column) {
    if (!seeds.columns[column]) absent.push_back(model.parameters[column].name);
  }
  for (const Column column : other_columns(seeds)) {
    const std::string& name = seeds.table.names()[column];
    if (model::find_parameter(model, name)) {
      throw InputError(fmt::format("{}: the column {} is a parameter, so it cannot be set aside",
                                   seeds.table.source(), text::quote(name)));
    }
    const auto names_it = [&](const std::string& ignored) {
      return seeds.table.require_column(ignored) == column;
    };
    if (!choice.columns.empty() || std::ranges::any_of(choice.ignore, names_it)) continue;
    const auto meant = text::closest(name, absent);
    if (!meant) continue;
    const Column parameter = *model::find_parameter(model, *meant);
    const auto is_value = [&](const std::string& cell) {
      return model::find_value(model, parameter, cell).has_value();
    };
    if (std::ranges::none_of(seeds.table.column(column), is_value)) continue;
    throw InputError(fmt::format("{}: the model has no parameter {}; did you mean {}?",
                                 seeds.table.source(), text::quote(name), text::quote(*meant)));
  }
}

/// Whether with_included_jobs brings the row back, with every cell that it has.
bool is_included_job(const Model& model, const Table& table, RowIndex row) {
  const std::vector<std::string> cells = table.row(row);
  return std::ranges::any_of(model.included_jobs, [&](const IncludedJob& job) {
    std::vector<std::string> expected(cells.size());
    for (const auto& [name, value] : job.settings) {
      if (const auto column = table.find_column(name)) expected[*column] = value.name;
    }
    return std::ranges::equal(cells, expected, text::same_name);
  });
}

/// Such rows are no seeds, which would be completed from the model's own values.
void drop_included_jobs(const Model& model, std::span<const RowIndex> included, SeedTable& seeds) {
  if (included.empty()) return;
  std::vector<RowIndex> rows;
  Suite kept{.rows = {seeds.suite.rows.value_counts}, .source = seeds.suite.source};
  for (RowIndex row = 0; row < seeds.table.size(); ++row) {
    if (!std::ranges::binary_search(included, row)) {
      rows.push_back(row);
      kept.rows.push_back(seeds.suite.rows[row]);
      kept.lines.push_back(seeds.table.line(row));
    } else if (!is_included_job(model, seeds.table, row)) {
      model::refuse_included_job(seeds.suite, row, "leave it out, since such jobs are added anew");
    }
  }
  const suite::Layout& layout = seeds.table.layout();
  ReadOptions as_before{.format = layout.is_json() ? TableFormat::kJson : layout.format,
                        .encoding = layout.encoding,
                        .header = layout.has_names(),
                        .transpose = layout.untransposed != nullptr,
                        .short_rows = true};
  if (layout.is_delimited() && !layout.untransposed) as_before.separator = layout.dialect.separator;
  seeds.table = parse_table(format_table(seeds.table, rows), layout.source, as_before);
  seeds.suite = std::move(kept);
}

std::string_view name_as_written(const ModelValue& value, std::string_view cell) {
  if (text::trim(cell) == value.name) return value.name;
  auto alias = std::ranges::find(value.aliases, text::trim(cell));
  if (alias == value.aliases.end()) {
    alias = std::ranges::find_if(value.aliases,
                                 [&](const auto& name) { return text::same_name(name, cell); });
  }
  return alias == value.aliases.end() ? value.name : *alias;
}

void check_seed_table(const Model& model, const SeedTable& seeds) {
  const auto is_past = [&](std::optional<Column> column) { return column >= seeds.table.width(); };
  if (seeds.columns.size() != model.parameters.size() ||
      std::ranges::any_of(seeds.columns, is_past) ||
      seeds.suite.rows.width() != seeds.columns.size() ||
      seeds.suite.rows.size() < seeds.table.size()) {
    throw InputError(fmt::format("{} was not matched with this model", seeds.table.source()));
  }
}

/// What an unset cell of the model is written as: something that reads back as unset.
std::string_view unset_mark(const Model& model, Column column) {
  if (model.parameters[column].result && !model::find_value(model, column, "?")) return "?";
  for (const std::string_view mark : {"*", ""}) {
    if (!model::find_value(model, column, mark)) return mark;
  }
  throw InputError(fmt::format(
      "{} has both * and the empty text as values, so a cell of it cannot be left unset",
      model.parameters[column].name));
}

TypedCell::Type type_of(const Parameter& parameter, Value code) {
  using enum TypedCell::Type;
  if (code == kUnset) return kAbsent;
  if (parameter.json.empty()) return kText;
  return parameter.json[code] ? kJson : kString;
}

/// Where each written column stands in the file. The parameters are written after `left` of the
/// `others`, and one that the file lacks gets a new column.
std::vector<Column> columns_in_file(const SeedTable& seeds, std::span<const std::string> names,
                                    std::vector<Column> others, std::size_t left) {
  std::vector<Column> own(names.size() - others.size());
  Column width = seeds.table.width();
  for (std::size_t at = 0; at < own.size(); ++at) {
    const auto column =
        at < seeds.columns.size() ? seeds.columns[at] : seeds.table.find_column(names[left + at]);
    own[at] = column ? *column : width++;
  }
  others.insert(others.begin() + std::ptrdiff_t(left), own.begin(), own.end());
  return others;
}

/// The names of the model's values, which take turns.
class Speller {
 public:
  explicit Speller(const Model& model) : model_(model) {
    turns_.reserve(model.parameters.size());
    for (const ModelParameter& each : model.parameters) turns_.emplace_back(each.values.size());
  }

  /// `written` is the cell of a seed row, whose name is kept.
  std::string_view next(Column column, Value code, const std::string* written) {
    if (code == kUnset) return unset_mark(model_, column);
    const ModelValue& value = model_.parameters[column].values[code];
    if (value.aliases.empty()) return value.name;
    const std::size_t turn = turns_[column][code]++ % (value.aliases.size() + 1);
    if (written != nullptr) return name_as_written(value, *written);
    return turn == 0 ? value.name : value.aliases[turn - 1];
  }

 private:
  const Model& model_;
  std::vector<std::vector<std::size_t>> turns_;
};

}  // namespace

SeedTable bind_seed_table(const Model& model, const Table& table, const ColumnChoice& choice,
                          bool repair, const Context& context) {
  model::check_model(model);
  const std::vector<Column> chosen = parameter_columns(table, choice, context);
  Suite suite = make_suite(table, chosen, choice, context);
  if (repair) unset_unknown_values(model, suite, context);
  model::BoundSuite bound = model::bind_suite(model, suite, model::Absent::kLeaveUnset, context);
  SeedTable seeds{table,
                  {.rows = std::move(bound.rows), .source = suite.source, .lines = suite.lines}};
  seeds.columns.reserve(bound.suite_columns.size());
  for (const std::optional<Column> column : bound.suite_columns) {
    seeds.columns.push_back(column ? std::optional(chosen[*column]) : std::nullopt);
  }
  refuse_slips(model, seeds, choice);
  if (other_columns(seeds).size() == table.width()) {
    throw InputError(fmt::format("{}: no column is named after a parameter of {}", table.source(),
                                 model.source));
  }
  drop_included_jobs(model, bound.included, seeds);
  return seeds;
}

std::string format_generated(const Model& model, const Rows& rows, OutputFormat format,
                             const SeedTable* extended) {
  check_rows(rows);
  const Suite suite = with_included_jobs(model, rows);
  if (extended != nullptr) check_seed_table(model, *extended);
  std::vector<Column> others =
      extended != nullptr ? other_columns(*extended) : std::vector<Column>{};
  // What an included job sets is worked out anew.
  std::erase_if(others, [&](Column other) {
    return std::ranges::count(suite.parameters, extended->table.names()[other], &Parameter::name) >
           0;
  });
  // Other columns stay on the left if they stood before every parameter, as an ID does.
  std::size_t left = 0;
  while (left < others.size() && others[left] == left) ++left;
  const std::size_t width = suite.rows.width();
  const auto place_of = [&](std::size_t other) { return other + (other < left ? 0 : width); };

  std::vector<std::string> names(others.size() + width);
  for (std::size_t at = 0; at < others.size(); ++at) {
    names[place_of(at)] = extended->table.names()[others[at]];
  }
  for (Column column = 0; column < width; ++column)
    names[left + column] = suite.parameters[column].name;

  std::optional<suite::TableExtender> in_place;
  if (format == OutputFormat::kSame && extended != nullptr &&
      suite::TableExtender::takes(extended->table)) {
    in_place.emplace(extended->table, names, columns_in_file(*extended, names, others, left));
  }
  TableWriter writer(format, names);
  Speller speller(model);
  std::vector<TypedCell> cells(names.size());
  for (std::size_t row = 0, count = suite.rows.size(); row < count; ++row) {
    const bool is_seed = extended != nullptr && row < std::min(rows.size(), extended->table.size());
    const std::vector<std::string> old =
        is_seed ? extended->table.row(row) : std::vector<std::string>{};
    std::vector<bool> stays(cells.size());
    for (std::size_t at = 0; at < others.size(); ++at) {
      stays[place_of(at)] = is_seed;
      cells[place_of(at)] =
          is_seed ? TypedCell{old[others[at]]} : TypedCell{"", TypedCell::Type::kAbsent};
    }
    for (Column column = 0; column < width; ++column) {
      const Value code = suite.rows[row][column];
      TypedCell& cell = cells[left + column];
      cell.type = type_of(suite.parameters[column], code);
      if (row < rows.size() && column < rows.width()) {
        const bool kept =
            is_seed && extended->columns[column] && extended->suite.rows[row][column] == code;
        stays[left + column] = kept;
        cell.text = speller.next(column, code, kept ? &old[*extended->columns[column]] : nullptr);
      } else {
        cell.text = code == kUnset ? std::string_view() : suite.parameters[column].values[code];
      }
    }
    in_place ? in_place->add_row(cells, stays) : writer.add_row(cells);
  }
  return in_place ? in_place->finish() : writer.finish();
}

}  // namespace tway
