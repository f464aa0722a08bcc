#include <algorithm>
#include <cstdio>
#include <exception>

#include "base/files.hpp"
#include "cli/manual/manual.hpp"
#include "cli/program.hpp"

namespace tway::cli {
namespace {

Usage usage_of(const JobKind& kind) {
  const std::unique_ptr<Job> job = kind.make();
  Usage usage{.command = kind.name, .summary = kind.summary};
  for (const Option& each : job->options()) {
    if (each.kind == Option::Kind::kCommand) {
      usage.takes_command = true;
    } else {
      (each.is_argument() ? usage.arguments : usage.options).push_back(each);
    }
  }
  return usage;
}

}  // namespace
}  // namespace tway::cli

int main(int argc, char** argv) try {
  using namespace tway::cli;
  if (argc != 3) {
    std::fputs("Usage: tway_manual MANUAL_PAGE BASH_COMPLETION\n", stderr);
    return kExitBadInput;
  }
  std::vector<Usage> usages;
  std::ranges::transform(commands(), std::back_inserter(usages), usage_of);
  tway::files::replace_file(argv[1], manual_page(usages));
  tway::files::replace_file(argv[2], bash_completion(usages));
} catch (const std::exception& error) {
  std::fprintf(stderr, "tway_manual: %s\n", error.what());
  return tway::cli::kExitResource;
}
