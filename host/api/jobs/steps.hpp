#pragma once

#include <string>
#include <vector>

#include "tway/prioritize.hpp"
#include "tway/table.hpp"

/// The figures of each step of an order: rank, row, uvcd_N, wasd and coverage. An estimate is
/// followed by the bounds of its interval.
namespace tway::jobs {

/// For --annotate. All cells are plain numbers, so none can start a formula. They are made as they
/// are written, from the given places of the order. Both arguments must outlive the result.
std::vector<AddedColumn> step_columns(const Ordering& ordering,
                                      const std::vector<RowIndex>& places);

/// An object of columns, with rows from 0.
std::string steps_json(const Ordering& ordering);

}  // namespace tway::jobs
