#pragma once

#include <cstdint>

#include "generate/problem/task.hpp"

namespace tway::generating {

/// Bush's orthogonal array covers any strength t of q + 1 factors of q levels in q^t rows, the
/// least possible, if q is a prime power. This is how many rows it has for the problem's leading
/// factors; base::kTooMany if it does not apply.
std::uint64_t orthogonal_size(const Problem& problem);

/// That array, as a start for growth. Cells are unset where a factor lacks the level or a
/// constraint forbids it.
Rows orthogonal_start(CoverTask& task);

}  // namespace tway::generating
