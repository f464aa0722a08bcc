#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/space.hpp"
#include "tway/context.hpp"
#include "tway/coverage.hpp"
#include "tway/suite.hpp"

namespace tway::measure {

/// A suite and its model, if any, as the engine sees them. The arguments must outlive it.
class Subject {
 public:
  /// The rows of `elsewhere` follow the suite's own in rows().
  Subject(const Suite& suite, const Model* model, const Context& context,
          const Suite& elsewhere = {});
  /// For rows that are already in the model's columns and values.
  Subject(const Model& model, const Rows& rows, const Context& context);

  /// The number of the suite's own rows.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const std::vector<RowIndex>& invalid_rows() const;
};

/// `asked` if it is given and valid, else the stated strength, else the highest covered fully.
int choose_strength(const Subject& subject, std::optional<int> asked, const Context& context);

/// What all the rows cover of the base strength and the model's groups.
Share required_coverage(const Subject& subject, int strength, const Context& context);

}  // namespace tway::measure
