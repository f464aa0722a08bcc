#include "measure/scored_suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/random.hpp"
#include "engine/engine.hpp"
#include "model/bind.hpp"
#include "model/check.hpp"
#include "model/combinations.hpp"
#include "model/solver.hpp"
#include "suite/merge_values.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"

namespace tway::measure {

ScoredSuite::ScoredSuite(const Suite& suite, const Model* model, const Context& context,
                         const Suite& elsewhere)
    : model_(model),
      original_(&suite.rows),
      size_(suite.rows.size()),
      stated_strength_(suite.strength) {
  check_suite(suite);
  check_suite(elsewhere, "the rows done elsewhere");
  if (suite.rows.width() == 0) throw InputError("the suite has no parameters");
  if (model == nullptr) {
    for (const Parameter& parameter : suite.parameters) names_.push_back(parameter.name);
    while (names_.size() < suite.rows.width())
      names_.push_back(fmt::format("column {}", names_.size() + 1));
    columns_ = original_order(suite.rows.width());
    if (!elsewhere.rows.empty()) append_foreign(suite, elsewhere);
    valid_.assign(cells().size(), true);
    return;
  }
  model::check_model(*model);
  model::BoundSuite own = model::bind_suite(*model, suite, model::Absent::kRefuse, context);
  bound_ = std::move(own.rows);
  if (!elsewhere.rows.empty()) {
    const auto more = model::bind_suite(*model, elsewhere, model::Absent::kLeaveUnset, context);
    bound_->push_back(more.rows.cells);
    for (const RowIndex row : more.invalid) own.invalid.push_back(size_ + row);
    if (!more.invalid.empty()) {
      context.note(fmt::format("rows done elsewhere that are invalid, and so cover nothing: {}",
                               more.invalid.size()));
    }
  }
  adopt_model(own.invalid);
}

ScoredSuite::ScoredSuite(const Model& model, const Rows& rows, const Context& context)
    : model_(&model), original_(&rows), size_(rows.size()) {
  model::Solver solver(model, context.stop);
  std::vector<RowIndex> invalid;
  for (RowIndex row = 0; row < size_; ++row) {
    if (!solver.can_complete(rows[row])) invalid.push_back(row);
  }
  adopt_model(invalid);
}

void ScoredSuite::adopt_model(std::span<const RowIndex> invalid) {
  if (model_->strength) stated_strength_ = model_->strength;
  for (const ModelParameter& parameter : model_->parameters) {
    if (parameter.is_required()) columns_.push_back(names_.size());
    names_.push_back(parameter.name);
  }
  valid_.assign(cells().size(), true);
  for (const RowIndex row : invalid) {
    valid_[row] = false;
    if (row < size_) invalid_rows_.push_back(row);
  }
  counted_ = find_counted_rows(*model_, cells(), valid_);
}

/// A value that the suite lacks differs from all of its own in cells(), and is unset in rows().
void ScoredSuite::append_foreign(const Suite& suite, const Suite& elsewhere) {
  Rows& covering = counted_.emplace(CountedRows{.rows = suite.rows}).rows;
  covering.cells.resize((size_ + elsewhere.rows.size()) * covering.width(), kUnset);
  bound_ = covering;
  for (Column theirs = 0; theirs < elsewhere.parameters.size(); ++theirs) {
    const Parameter& foreign = elsewhere.parameters[theirs];
    const std::size_t ours = std::ranges::find(suite.parameters, foreign.name, &Parameter::name) -
                             suite.parameters.begin();
    if (ours == suite.parameters.size()) continue;
    Parameter merged = suite.parameters[ours];
    const std::vector<Value> codes = suite::merge_values(merged, foreign.values);
    const auto other = static_cast<Value>(bound_->value_counts[ours]++);
    for (std::size_t row = 0; row < elsewhere.rows.size(); ++row) {
      const Value cell = elsewhere.rows[row][theirs];
      if (cell == kUnset) continue;
      const bool known = codes[cell] < suite.parameters[ours].values.size();
      (*bound_)[size_ + row][ours] = known ? codes[cell] : other;
      if (known) covering[size_ + row][ours] = codes[cell];
    }
  }
}

std::vector<engine::Layer> ScoredSuite::layers(int strength) const {
  return model_ != nullptr ? model::required_space(*model_, strength).layers
                           : engine::full_space(original_->value_counts, 1, strength).layers;
}

std::vector<engine::Layer> ScoredSuite::required_layers(int strength) const {
  if (model_ == nullptr) return {engine::layer_within({&columns_, 1}, strength)};
  std::map<int, std::vector<std::vector<Column>>> by_strength;
  for (Group& group : model::required_groups(*model_, strength)) {
    by_strength[group.strength.value_or(strength)].push_back(std::move(group.columns));
  }
  std::vector<engine::Layer> required;
  required.reserve(by_strength.size());
  for (const auto& [own, groups] : by_strength) {
    required.push_back(engine::layer_within(groups, own));
  }
  return required;
}

engine::Space ScoredSuite::space(std::span<const engine::Layer> layers) const {
  engine::Space space{rows().value_counts, {}};
  for (const engine::Layer& layer : layers) {
    space.layers.push_back(counted_ ? widen(layer, *counted_) : layer);
  }
  return space;
}

engine::Space ScoredSuite::fitting_space(std::span<const engine::Layer> layers,
                                         const Context& context) const {
  engine::Space fitting = space(layers);
  engine::require_fit(fitting, rows().size(), names_, context);
  return fitting;
}

bool ScoredSuite::has_rules() const { return model_ != nullptr && model_->constraints != nullptr; }

bool ScoredSuite::translate(std::span<Column> columns, std::span<Value> values) const {
  return model_ == nullptr || !counted_ || measure::translate(*model_, *counted_, columns, values);
}

std::uint64_t ScoredSuite::total(const engine::Layer& layer, const Context& context) const {
  return model_ != nullptr ? model::count_valid(*model_, layer, cells(), context)
                           : engine::count_combinations(layer, original_->value_counts);
}

std::vector<RowIndex> original_order(std::size_t count) {
  std::vector<RowIndex> order(count);
  std::iota(order.begin(), order.end(), RowIndex{0});
  return order;
}

std::vector<RowIndex> shuffled_order(std::size_t count, std::uint64_t seed) {
  std::vector<RowIndex> order = original_order(count);
  Random(seed).shuffle(std::span(order));
  return order;
}

void require_distinct_rows(std::span<const RowIndex> rows, std::size_t count,
                           std::string_view what) {
  std::vector<bool> seen(count);
  for (const std::size_t row : rows) {
    if (row >= count) {
      throw InputError(fmt::format("row {} is in {}, but the suite has {}", row + 1, what, count));
    }
    if (seen[row]) throw InputError(fmt::format("row {} is twice in {}", row + 1, what));
    seen[row] = true;
  }
}

}  // namespace tway::measure
