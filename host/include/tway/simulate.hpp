#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tway/context.hpp"
#include "tway/model.hpp"
#include "tway/suite.hpp"
#include "tway/table.hpp"

namespace tway {

/// What one run of an ordering study asks of a strategy.
struct OrderRequest {
  std::string_view subject{};
  const Suite* suite = nullptr;
  /// Null if the subject has none.
  const Model* model = nullptr;
  int strength = 0;
  /// From 1.
  std::uint32_t run = 0;
  /// The seed that the other strategies of this run get.
  std::uint64_t seed = 0;
};

/// A strategy of the caller's own.
struct OwnStrategy {
  std::string name{};
  /// Gives rows from 0, each at most once. Those that it leaves out follow at random. It is called
  /// on the caller's thread for every run, saved ones too: they are reused only if it gives the
  /// same.
  std::function<std::vector<RowIndex>(const OrderRequest&)> order{};
};

struct SimulateOptions {
  /// A TOML file, as docs/plans.md describes it.
  std::filesystem::path plan{};
  /// Receives the tables, the report and the journal of finished runs. Made if need be. If it is
  /// empty, nothing is written.
  std::filesystem::path output{};
  /// Takes the place of the plan's seed.
  std::optional<std::uint64_t> seed{};
  /// Discard the runs that `output` holds instead of going on from them.
  bool restart = false;
  /// For an ordering study: also write each run's orders, coverage curves and first detections.
  bool raw = false;
  /// For an ordering study: these join the strategies of every subject.
  std::vector<OwnStrategy> strategies{};
  /// The plan itself, as TOML. `plan` may then be empty, or name it and say where its paths start.
  std::optional<std::string> plan_text{};
  /// Data in memory, which a plan names as it would a file: in `suite` and `faults`, and in
  /// `model`.
  std::map<std::string, Table> tables{};
  std::map<std::string, Model> models{};
};

struct Simulated {
  std::size_t subjects = 0;
  /// Over all subjects. One run tries every strategy.
  std::size_t runs = 0;
  /// How many of them an earlier call had finished.
  std::size_t reused = 0;
  /// The contents of the tables and the report, by their file names.
  std::map<std::string, std::string> files{};
};

/// Runs the study that a plan describes. Throws InputError, with every mistake in the plan, before
/// anything is written. On a stop it throws Interrupted, and the same call goes on from there.
Simulated simulate(const SimulateOptions& options, const Context& context = {});

}  // namespace tway
