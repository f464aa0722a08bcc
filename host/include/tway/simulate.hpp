#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "tway/context.hpp"

namespace tway {

struct SimulateOptions {
  /// A TOML file, as docs/simulate.md describes it.
  std::filesystem::path plan{};
  /// Receives the tables, the report and the journal of finished runs. Made if need be.
  std::filesystem::path output{};
  /// Takes the place of the plan's seed.
  std::optional<std::uint64_t> seed{};
  /// Discard the runs that `output` holds instead of going on from them.
  bool restart = false;
};

struct Simulated {
  std::size_t subjects = 0;
  /// Over all subjects. One run tries every strategy.
  std::size_t runs = 0;
  /// How many of them an earlier call had finished.
  std::size_t reused = 0;
};

/// Runs the study that a plan describes. Throws InputError, with every mistake in the plan, before
/// anything is written. On a stop it throws Interrupted, and the same call goes on from there.
Simulated simulate(const SimulateOptions& options, const Context& context = {});

}  // namespace tway
