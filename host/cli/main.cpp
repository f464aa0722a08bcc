#include "cli/command.hpp"

int main(int argc, char** argv) {
  return tway::cli::run_program("tway", tway::cli::all_commands(), {argv + 1, argv + argc});
}
