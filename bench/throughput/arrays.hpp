#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tway/suite.hpp"

namespace tway::benchmarks {

/// A suite and the strength to order it at. It is made or read only when a benchmark needs it.
struct Array {
  std::string name;
  int strength;
  std::function<Suite()> load;
};

/// Seeded random rows. With `rows` left at 0, about as many as a covering array of that shape has.
Array seeded_array(int strength, int parameters, int values, std::size_t rows = 0);

/// A covering array of a shape such as "6^30", as `tway bench` makes it.
Array covering_array(const std::string& shape, int strength);

}  // namespace tway::benchmarks
