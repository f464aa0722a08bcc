#include "measure/gaps.hpp"

#include <algorithm>

#include "tway/model.hpp"

namespace tway::measure {
namespace {

Rows select(const Rows& all, std::span<const RowIndex> rows) {
  Rows selected{.value_counts = all.value_counts};
  for (const RowIndex row : rows) selected.push_back(all[row]);
  return selected;
}

/// Calls ask(model, layer, rows). Without a model, it makes one of the values seen, with no rules.
template <class Ask>
auto with_model(const ScoredSuite& scored, const engine::Layer& layer,
                std::span<const RowIndex> rows, const Ask& ask) {
  if (scored.model() != nullptr) return ask(*scored.model(), layer, select(scored.cells(), rows));
  // A column that is never set is in no combination.
  Model seen;
  std::vector<Column> columns;
  for (const std::uint32_t count : scored.rows().value_counts) {
    if (count > 0) columns.push_back(seen.parameters.size());
    seen.parameters.push_back({{}, std::vector<ModelValue>(std::max(count, 1U))});
  }
  Rows selected = select(scored.rows(), rows);
  selected.value_counts = seen.value_counts();
  return ask(seen, engine::layer_within({&columns, 1}, layer.strength), selected);
}

}  // namespace

void for_each_gap(const ScoredSuite& scored, const engine::Layer& layer,
                  std::span<const RowIndex> rows, const model::CombinationVisitor& visit,
                  const Context& context) {
  with_model(scored, layer, rows,
             [&](const auto&... job) { model::for_each_missing(job..., visit, context); });
}

std::vector<Share> coverage_by_parameter(const ScoredSuite& scored, const engine::Layer& layer,
                                         std::span<const RowIndex> rows, const Context& context) {
  return with_model(scored, layer, rows, [&](const auto&... job) {
    return model::coverage_by_parameter(job..., context);
  });
}

}  // namespace tway::measure
