#include "cli/program.hpp"

int main(int argc, char** argv) { return tway::cli::run_program("tway", {argv + 1, argv + argc}); }
