#include "arrays.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/counting.hpp"
#include "base/random.hpp"
#include "tway/bench.hpp"

namespace tway::benchmarks {
namespace {

Suite random_suite(int parameters, int values, std::size_t rows) {
  Suite suite;
  for (int column = 0; column < parameters; ++column) {
    suite.parameters.push_back({fmt::format("p{}", column + 1), {}});
    for (int value = 0; value < values; ++value) {
      suite.parameters.back().values.push_back(std::to_string(value));
    }
  }
  suite.rows.value_counts.assign(parameters, values);
  suite.rows.cells.resize(rows * parameters);
  Random random(0);
  for (Value& cell : suite.rows.cells) cell = random.below(values);
  return suite;
}

}  // namespace

Array seeded_array(int strength, int parameters, int values, std::size_t rows) {
  if (rows == 0) {
    const auto sets = static_cast<double>(base::binomial(parameters, strength));
    rows = static_cast<std::size_t>(std::pow(values, strength) * (1 + 0.55 * std::log(sets)));
  }
  return {fmt::format("random.{}.{}^{}x{}", strength, values, parameters, rows), strength,
          [=] { return random_suite(parameters, values, rows); }};
}

Array covering_array(const std::string& shape, int strength) {
  return {fmt::format("{} -t {}", shape, strength), strength,
          [=] { return make_bench_input(parse_model(shape), strength).suite; }};
}

}  // namespace tway::benchmarks
