#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/backend.hpp"
#include "engine/cost_model.hpp"

/// The list of back ends. Its source is the only file that knows whether CUDA was built.
namespace tway::engine {

struct Inventory {
  bool cuda_built = false;
  /// Every concrete value of `--backend` that can run here.
  std::vector<std::string> backends{};
  std::vector<std::string> cpu_features{};
  std::vector<std::string> gpus{};
  /// Empty if the CUDA back end can run.
  std::string why_no_cuda{};
};

Inventory take_inventory();

/// The back end that the context names; "auto" and "cpu" take only what the job is worth. Throws
/// InputError for an unknown name and ResourceError for one that cannot run here. The context must
/// outlive the back end.
std::unique_ptr<Backend> open_backend(const Context& context, Worth worth = {});

}  // namespace tway::engine
