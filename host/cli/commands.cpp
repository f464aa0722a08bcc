#include "cli/command.hpp"

namespace tway::cli {

std::unique_ptr<Command> make_info_command();

std::span<const CommandEntry> all_commands() {
  // As in {"name", "What it does", make_name_command}.
  static const std::vector<CommandEntry> commands = {};
  return commands;
}

}  // namespace tway::cli
