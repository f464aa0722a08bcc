#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/job.hpp"

namespace tway::cli {

inline constexpr int kExitDone = 0;
inline constexpr int kExitCheckFailed = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitResource = 3;
inline constexpr int kExitInterrupted = 130;

/// The jobs that are commands. With ranks, only those that spread.
std::vector<JobKind> commands(const Ranks* ranks = nullptr);

/// Sets the options from the words after the command's name, unless they ask for the help, which is
/// then the result. Throws InputError.
std::optional<std::string> parse_options(std::span<const Option> options,
                                         const std::string& command, const std::string& summary,
                                         std::vector<std::string> words);

/// The whole program: `words` are its arguments, and the result is its exit code.
int run_program(std::string_view program, std::vector<std::string> words, Ranks* ranks = nullptr);

}  // namespace tway::cli
