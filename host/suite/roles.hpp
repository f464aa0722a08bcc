#pragma once

#include <span>
#include <vector>

#include "tway/table.hpp"

/// What a column is for, where nobody has said so. Its name and its cells must agree.
namespace tway::suite {

enum class Role {
  kParameter,
  kIdentifier,
  /// A duration, a date or an exit code.
  kMeasurement,
  /// A log, a remark or what is expected.
  kLog,
  kOutcome,
  /// The signs conflict.
  kDoubtful,
};

/// The role of each column of the table. Only `columns` are looked into, and `taken` are those for
/// which the caller has another use.
std::vector<Role> find_roles(const Table& table, std::span<const Column> columns,
                             std::span<const Column> taken = {});

}  // namespace tway::suite
