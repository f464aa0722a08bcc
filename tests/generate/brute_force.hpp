#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "tway/generate.hpp"
#include "tway/model.hpp"

/// A checker that lists every row. It uses neither the solver nor the coverage code.
namespace tway::testing {

/// A small model, and beside it the same rules as a plain function.
struct Puzzle {
  std::string text;
  Model model;
  /// Of a full row. It need not count negative values.
  std::function<bool(std::span<const Value>)> obeys = [](std::span<const Value>) { return true; };
};

struct Features {
  bool groups = true;
  bool negatives = true;
  bool submodels = false;
};

/// Four to six parameters with random rules. It has a valid row.
Puzzle random_puzzle(Random& random, Features features = {});

class BruteForce {
 public:
  BruteForce(const Puzzle& puzzle, int strength);

  [[nodiscard]] const Rows& valid_rows() const { return valid_; }
  [[nodiscard]] bool is_valid(std::span<const Value> row) const;
  [[nodiscard]] bool can_complete(std::span<const Value> row) const;
  /// Whether the row is valid whichever ordinary values its unset cells take.
  [[nodiscard]] bool is_always_valid(std::vector<Value> row) const;

  /// How many required combinations the rows earn.
  [[nodiscard]] std::size_t covered(const Rows& rows) const;
  [[nodiscard]] std::size_t required() const { return covered(valid_); }

 private:
  /// A bit for each column that holds a negative value.
  [[nodiscard]] unsigned negatives(std::span<const Value> row) const;

  const Puzzle& puzzle_;
  /// Each as a bit per column.
  std::vector<unsigned> sets_;
  Rows valid_;
};

/// For tests of the named methods: `ipog` stands in for the default.
inline Generated generate_plainly(const Model& model, GenerateOptions options = {},
                                  const Context& context = {}) {
  if (options.method == Method::kAuto) options.method = Method::kIpog;
  return generate(model, options, context);
}

/// Whether the row has every cell that is set in `partial`.
bool holds(std::span<const Value> row, std::span<const Value> partial);

}  // namespace tway::testing
