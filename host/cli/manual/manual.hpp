#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/job.hpp"

/// The manual page and the completion, made at build time from what the commands declare.
namespace tway::cli {

/// The entries are for reading only: what their setters refer to is gone.
struct Usage {
  std::string_view command;
  std::string_view summary;
  std::vector<Option> arguments{};
  std::vector<Option> options{};
  bool takes_command = false;
};

/// In roff, for man(1).
std::string manual_page(std::span<const Usage> usages);

std::string bash_completion(std::span<const Usage> usages);

}  // namespace tway::cli
