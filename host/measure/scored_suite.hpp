#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/space.hpp"
#include "measure/counted_rows.hpp"
#include "tway/context.hpp"
#include "tway/coverage.hpp"
#include "tway/suite.hpp"

namespace tway::measure {

/// A suite and its model, if any, as the engine sees them. The suite, the model and the rows must
/// outlive it. Layers are in the parameters' columns until space() translates them.
class ScoredSuite {
 public:
  /// Throws InputError for a faulty suite or model. The rows of `elsewhere` follow the suite's own
  /// in cells() and rows().
  ScoredSuite(const Suite& suite, const Model* model, const Context& context,
              const Suite& elsewhere = {});
  /// For rows that are already in the model's columns and values.
  ScoredSuite(const Model& model, const Rows& rows, const Context& context);

  /// The number of the suite's own rows.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Model* model() const { return model_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The parameters that take part in combinations: all that a model requires.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// By parameter: the model's values, or those seen.
  [[nodiscard]] const std::vector<std::uint32_t>& value_counts() const {
    return model_ != nullptr ? cells().value_counts : original_->value_counts;
  }
  [[nodiscard]] bool has_rules() const;
  [[nodiscard]] bool has_negative_values() const {
    return counted_ && !counted_->negative_columns.empty();
  }
  [[nodiscard]] std::optional<int> stated_strength() const { return stated_strength_; }
  /// Among the suite's own rows, in rising order.
  [[nodiscard]] const std::vector<RowIndex>& invalid_rows() const { return invalid_rows_; }
  [[nodiscard]] bool is_valid(RowIndex row) const { return valid_[row]; }

  /// The rows as written, one column per parameter.
  [[nodiscard]] const Rows& cells() const { return bound_ ? *bound_ : *original_; }
  /// The rows for the engine, which hold just what each row covers.
  [[nodiscard]] const Rows& rows() const { return counted_ ? counted_->rows : cells(); }

  /// What is scored: one layer per strength from 1 to `strength` or the model's highest group.
  [[nodiscard]] std::vector<engine::Layer> layers(int strength) const;
  /// What is demanded: the layer of `strength`, then the groups above it, each at its own.
  [[nodiscard]] std::vector<engine::Layer> required_layers(int strength) const;
  /// The layers in the columns of rows().
  [[nodiscard]] engine::Space space(std::span<const engine::Layer> layers) const;
  /// The same, but throws ResourceError if an ordering on it cannot fit.
  [[nodiscard]] engine::Space fitting_space(std::span<const engine::Layer> layers,
                                            const Context& context) const;
  /// Likewise for one combination, in place. False if it is plain that no row covers it.
  [[nodiscard]] bool translate(std::span<Column> columns, std::span<Value> values) const;
  /// The layer's combinations of the values seen or, with a model, those a valid row can hold.
  [[nodiscard]] std::uint64_t total(const engine::Layer& layer, const Context& context) const;

 private:
  void adopt_model(std::span<const RowIndex> invalid);
  void append_foreign(const Suite& suite, const Suite& elsewhere);

  const Model* model_ = nullptr;
  const Rows* original_ = nullptr;
  std::size_t size_ = 0;
  std::optional<int> stated_strength_;
  std::optional<Rows> bound_;
  std::optional<CountedRows> counted_;
  std::vector<std::string> names_;
  std::vector<Column> columns_;
  std::vector<RowIndex> invalid_rows_;
  std::vector<bool> valid_;
};

/// `asked` if it is given and valid, else the stated strength, else the highest covered fully.
int choose_strength(const ScoredSuite& scored, std::optional<int> asked, const Context& context);

/// Whether the suite holds nearly every row that there can be, given the strength that it covers.
bool is_full_matrix(const ScoredSuite& scored, int strength);

/// Whether a strength above 2 is small enough to be chosen unasked.
bool may_choose(const ScoredSuite& scored, int strength);

/// 0, 1, ..., count - 1.
std::vector<RowIndex> original_order(std::size_t count);

/// The one shuffle of a seed: the order of ties and of the random strategy.
std::vector<RowIndex> shuffled_order(std::size_t count, std::uint64_t seed);

/// Throws InputError if a row is past `count` or listed twice. `what` names the list.
void require_distinct_rows(std::span<const RowIndex> rows, std::size_t count,
                           std::string_view what);

}  // namespace tway::measure
