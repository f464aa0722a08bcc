#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/detect.hpp"
#include "formats/models/readers.hpp"
#include "model/combinations.hpp"
#include "model/solver.hpp"
#include "tway/errors.hpp"

namespace tway::testing {

/// Any bytes either raise one of the library's errors or give a model with a valid row, on which
/// the diagram and the search agree. The length picks the options, so that seeds are plain models.
inline void fuzz_model(ModelFormat format, const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const ModelOptions options{
      .format = format, .case_sensitive = size % 5 == 0, .lenient = size % 2 == 0};

  formats::detect_format(text, "fuzz");
  std::optional<Model> read;
  try {
    read = parse_model(text, "fuzz", options);
  } catch (const Error&) {
    return;
  }
  model::Solver solver(*read);
  std::vector<Value> row(read->parameters.size(), kUnset);
  if (!solver.complete(row) || solver.broken_line(row)) std::abort();
  Rows rows{read->value_counts(), row};
  check_suite(with_included_jobs(*read, rows), "the jobs");
  if (!read->constraints) return;

  const engine::Layer pairs = engine::full_layer(row.size(), 2);
  if (engine::count_combinations(pairs, read->value_counts()) > 5000) return;
  const Model searched = model::parse_model_with(model::Method::kSearch, text, "fuzz", options, {});
  if (model::count_valid(*read, pairs) != model::count_valid(searched, pairs)) std::abort();
}

}  // namespace tway::testing
