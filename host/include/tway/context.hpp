#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "tway/errors.hpp"

namespace tway {

namespace engine {
class Backends;
}

struct Progress {
  std::string_view task;
  std::uint64_t done = 0;
  std::uint64_t total = 0;
};

/// Where and how a job runs. Nothing here changes a result.
struct Context {
  /// "auto", "cuda", "cuda:N", "cpu" or "cpu:ISA".
  std::string backend = "auto";
  /// 0 uses every core that the process may run on.
  int threads = 0;
  /// In bytes; 0 allows what is free, container limits included.
  std::uint64_t max_memory = 0;
  std::stop_token stop{};
  /// Both callbacks may be empty, and are called on the thread that started the job.
  std::function<void(const Progress&)> on_progress{};
  std::function<void(std::string_view)> on_note{};
  /// How notes write the options that they name. Empty gives the command line's flags.
  SpellOption spell_option{};
  /// The GPU of "auto" and "cuda". Default: the current one of the thread that starts the job.
  std::optional<int> gpu{};
  /// For the library's own use.
  const engine::Backends* backends = nullptr;

  void progress(const Progress& now) const {
    if (on_progress) on_progress(now);
  }
  void note(std::string_view text) const;
};

}  // namespace tway
