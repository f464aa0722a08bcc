#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tway/suite.hpp"

namespace tway::bench {

/// A suite and the strength to order it at. It is made or read only when a benchmark needs it.
struct Array {
  std::string name;
  int strength;
  std::function<Suite()> load;
};

/// Seeded random rows. With `rows` left at 0, about as many as a covering array of that shape has.
Array seeded_array(int strength, int parameters, int values, std::size_t rows = 0);

/// The files named ca.STRENGTH.*.txt, with their unset cells filled, since the baselines have none.
std::vector<Array> real_arrays(const std::filesystem::path& folder);

}  // namespace tway::bench
