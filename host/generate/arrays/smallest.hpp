#pragma once

#include <cstdint>

#include "generate/problem/task.hpp"

namespace tway::generating {

/// Replaces `rows`, a suite of whole coverage that was grown from `start`, by one that is built on
/// a covering array, if that is smaller. Method::kCphf takes its arrays from hash families alone. A
/// stop leaves the smallest whole suite so far.
void improve_by_arrays(CoverTask& task, const Rows& start, Rows& rows, Method method,
                       std::uint64_t work);

/// Covers a problem that IPOG would take long over, only to lose to a hash family. Returns false if
/// it is no such one, there are rows already, or no array was found.
bool grow_by_array(CoverTask& task, Rows& rows, Method method, std::uint64_t work);

}  // namespace tway::generating
