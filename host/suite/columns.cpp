#include "suite/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "suite/layout/dictionary.hpp"
#include "suite/layout/records.hpp"
#include "suite/roles.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"
#include "tway/model.hpp"

namespace tway {

bool is_annotation(std::string_view name) {
  const std::string key = text::name_key(name);
  if (!key.starts_with(kAnnotationPrefix)) return false;
  const std::string_view kind = std::string_view(key).substr(kAnnotationPrefix.size());
  return kind == "rank" || kind == "row" || kind == "wasd" || kind == "coverage" ||
         kind.starts_with("uvcd_");
}

namespace suite {

bool is_unset(std::string_view cell, std::string_view parameter, const ColumnChoice& choice) {
  return std::ranges::count(choice.unset, text::trim(cell), text::trim) > 0 &&
         !choice.never_unset.contains({text::name_key(parameter), text::name_key(cell)});
}

std::vector<Column> columns_where(
    const Table& table, std::vector<Column> columns,
    const std::function<bool(Column, std::string_view, bool)>& accept) {
  RowReader read(table);
  std::vector<Dictionary> seen(table.width());
  for (std::size_t row = 0; row < table.size() && !columns.empty(); ++row) {
    const auto cells = read(row);
    std::erase_if(columns, [&](Column column) {
      const std::size_t known = seen[column].size();
      return !accept(column, cells[column], seen[column].add(cells[column]) == known);
    });
  }
  return columns;
}

std::vector<Column> identifier_columns(const Table& table, std::vector<Column> columns) {
  return columns_where(table, std::move(columns), [](Column, std::string_view cell, bool is_new) {
    return is_new && !cell.empty();
  });
}

std::optional<Column> shared_column(const Table& other, Column column, const Table& table) {
  const std::string& name = other.names()[column];
  return column == 0 && name.empty() && table.names().front().empty() ? 0 : table.find_column(name);
}

std::vector<Column> all_columns(const Table& table) {
  std::vector<Column> columns(table.width());
  std::iota(columns.begin(), columns.end(), Column{0});
  return columns;
}

std::string quote_columns(const Table& table, std::span<const Column> columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column column : columns) names.push_back(column_name(table.layout(), column));
  return text::quote_list(names);
}

namespace {

void remove_all(std::vector<Column>& columns, std::vector<Column> unwanted) {
  std::ranges::sort(unwanted);
  std::erase_if(columns,
                [&](Column column) { return std::ranges::binary_search(unwanted, column); });
}

std::vector<Column> require_columns(const Table& table, const std::vector<std::string>& names) {
  std::vector<Column> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(table.require_column(name));
  return columns;
}

void note_set_aside(const Table& table, std::span<const Column> columns, std::string_view why,
                    const Context& context) {
  if (columns.empty()) return;
  context.note(
      fmt::format("{}: set aside as {}: {}", table.source(), why, quote_columns(table, columns)));
}

void refuse_if_names_are_down_the_side(const Table& table, std::span<const std::string> names,
                                       std::size_t names_on_top) {
  const Layout& layout = table.layout();
  if (!layout.header || layout.untransposed || table.size() > kMaxParameters) return;
  const text::NameIndex side(table.column(0));
  const std::size_t found =
      std::ranges::count_if(names, [&](const auto& name) { return side.find(name).has_value(); });
  if (table.width() == 1 || found <= names_on_top || 2 * found < names.size() - names_on_top)
    return;
  throw InputError(fmt::format("{}: the model's parameters stand down the side; give {}",
                               table.source(), base::option("transpose")));
}

void keep_model_columns(std::vector<Column>& columns, const Table& table,
                        const ColumnChoice& choice, const Context& context) {
  if (!table.layout().has_names() && columns.size() == choice.model_names.size()) return;
  std::vector<Column> named;
  for (const std::string& name : choice.model_names) {
    if (const auto column = table.find_column(name)) named.push_back(*column);
  }
  if (named.size() < 2) refuse_if_names_are_down_the_side(table, choice.model_names, named.size());
  if (named.empty()) {
    throw InputError(fmt::format(
        "{}: no column is named as a parameter of the model. The columns are {}; the model has {}",
        table.source(), quote_columns(table, columns), text::quote_list(choice.model_names)));
  }
  std::vector<Column> others = columns;
  remove_all(others, named);
  remove_all(columns, others);
  remove_all(others, choice.set_aside);
  std::erase_if(others, [&](Column column) {
    return table.names()[column].empty() || is_annotation(table.names()[column]);
  });
  note_set_aside(table, others, "not in the model", context);
}

void keep_likely_parameters(std::vector<Column>& columns, const Table& table,
                            const ColumnChoice& choice, const Context& context) {
  const Layout& layout = table.layout();
  remove_all(columns, choice.set_aside);
  std::erase_if(columns, [&](Column column) { return is_annotation(table.names()[column]); });
  const auto is_empty = [](Column, std::string_view cell, bool) { return cell.empty(); };
  if (table.size() > 0) remove_all(columns, columns_where(table, columns, is_empty));
  // Arrays, samples and tway's own saved runs have nothing else beside their parameters.
  const auto is_saved = [](const std::string& name) { return name.find(" (tway v") != name.npos; };
  std::erase_if(columns, [&](Column column) { return is_saved(table.names()[column]); });
  if (!(layout.is_delimited() || layout.has_stored_cells()) ||
      std::ranges::any_of(table.names(), is_saved)) {
    return;
  }

  std::vector<Role> roles = find_roles(table, columns, choice.set_aside);
  if (layout.starts_with_labels) roles.front() = Role::kIdentifier;
  const auto having = [&](Role role) {
    std::vector<Column> found = columns;
    std::erase_if(found, [&](Column column) { return roles[column] != role; });
    return found;
  };
  if (const auto doubtful = having(Role::kDoubtful); !doubtful.empty() && !choice.keep_doubtful) {
    throw InputError(
        fmt::format("{}: {} may be a parameter, or may only describe the tests; name what is no "
                    "parameter in {}, or "
                    "all the parameters in {}",
                    table.source(), quote_columns(table, doubtful), base::option("ignore"),
                    base::option("columns")));
  }
  for (const auto& [role, why] :
       {std::pair(Role::kIdentifier, "an identifier"), std::pair(Role::kOutcome, "the outcome"),
        std::pair(Role::kMeasurement, "a measurement"), std::pair(Role::kLog, "a log or remark")}) {
    note_set_aside(table, having(role), why, context);
    remove_all(columns, having(role));
  }
}

}  // namespace
}  // namespace suite

void use_model(ColumnChoice& choice, const Model& model) {
  std::set<std::string> unset;
  for (const std::string& cell : choice.unset) unset.insert(text::name_key(cell));
  choice.model_names.clear();
  choice.never_unset.clear();
  for (const ModelParameter& parameter : model.parameters) {
    choice.model_names.push_back(parameter.name);
    const auto keep = [&](const std::string& name) {
      std::string key = text::name_key(name);
      if (unset.contains(key))
        choice.never_unset.emplace(text::name_key(parameter.name), std::move(key));
    };
    for (const ModelValue& value : parameter.values) {
      keep(value.name);
      std::ranges::for_each(value.aliases, keep);
    }
  }
}

std::vector<Column> parameter_columns(const Table& table, const ColumnChoice& choice,
                                      const Context& context) {
  if (table.width() == 0) throw InputError(fmt::format("{}: there are no columns", table.source()));
  for (const Column column : choice.set_aside) table.layout().check_column(column);
  std::vector<Column> columns = suite::all_columns(table);
  suite::remove_all(columns, suite::require_columns(table, choice.ignore));
  if (!choice.columns.empty()) {
    std::vector<Column> others = columns;
    suite::remove_all(others, suite::require_columns(table, choice.columns));
    suite::remove_all(columns, others);
  } else if (!choice.model_names.empty()) {
    suite::keep_model_columns(columns, table, choice, context);
  } else {
    suite::keep_likely_parameters(columns, table, choice, context);
  }
  if (columns.empty()) {
    throw InputError(
        fmt::format("{}: no column is left as a parameter; name the parameters with {}",
                    table.source(), base::option("columns")));
  }
  return columns;
}

}  // namespace tway
