#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "model/combinations.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"

namespace tway::testing {

/// Models given as text are called "m" in messages.
inline Model parsed(std::string_view text, const ModelOptions& options = {}) {
  return parse_model(text, "m", options);
}

inline std::uint64_t total(const Model& model, int strength) {
  return model::count_valid(model, engine::full_layer(model.parameters.size(), strength));
}

/// The valid rows, each as its values joined by spaces.
inline std::vector<std::string> rows_of(std::string_view text, const ModelOptions& options = {}) {
  const Model model = parsed(text, options);
  const std::size_t width = model.parameters.size();
  std::vector<std::string> rows;
  model::for_each_missing(model, engine::full_layer(width, static_cast<int>(width)), {},
                          [&](auto, auto values) {
                            std::string& row = rows.emplace_back();
                            for (std::size_t column = 0; column < width; ++column) {
                              row.append(column == 0 ? "" : " ")
                                  .append(model.parameters[column].values[values[column]].name);
                            }
                            return true;
                          });
  return rows;
}

inline std::vector<std::string> notes_of(std::string_view text, const ModelOptions& options = {}) {
  std::vector<std::string> notes;
  parse_model(text, "m", options, {.on_note = [&](auto note) { notes.emplace_back(note); }});
  return notes;
}

template <class Thrown = InputError>
std::string error_of(std::string_view text, const ModelOptions& options = {}) {
  try {
    parsed(text, options);
  } catch (const Thrown& error) {
    return error.what();
  }
  return "(accepted)";
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t at = 0; at < times; ++at) result += text;
  return result;
}

}  // namespace tway::testing
