#include "cli/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "tway/errors.hpp"
#include "tway/inventory.hpp"

namespace tway::cli {
namespace {

std::string overview(std::string_view program, std::span<const JobKind> commands) {
  std::string help = fmt::format(
      "A SIMD and GPU engine for combinatorial testing\n\nUsage: {} COMMAND [OPTIONS]\n\n",
      program);
  for (const JobKind& command : commands) {
    help += fmt::format("  {:<12}{}\n", command.name, command.summary);
  }
  return help + fmt::format("\n{} COMMAND --help lists a command's options.\n", program);
}

const JobKind& find_command(std::span<const JobKind> commands, const std::string& name) {
  const auto found = std::ranges::find(commands, name, &JobKind::name);
  if (found != commands.end()) return *found;
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const JobKind& command : commands) names.emplace_back(command.name);
  throw InputError(fmt::format("the command comes first, and {} is none of {}{}", text::quote(name),
                               text::quote_list(names), text::did_you_mean(name, names)));
}

int run_job(Job& job) {
  Console console(job);
  try {
    const JobEnd end = job.run(console);
    if (end == JobEnd::kInterrupted) return kExitInterrupted;
    return end == JobEnd::kDone ? kExitDone : kExitCheckFailed;
  } catch (const ResourceError& error) {
    const std::string cause = error.what();
    if (cause.find("memory") == std::string::npos) throw;
    throw ResourceError(cause + console.memory.explanation());
  }
}

int dispatch(std::string_view program, std::vector<std::string> words, Ranks* ranks) {
  const std::vector<JobKind> commands = cli::commands(ranks);
  if (words.empty()) {
    std::fputs(overview(program, commands).c_str(), stderr);
    return kExitBadInput;
  }
  if (words[0] == "--version" || words[0] == "-V") {
    files::replace_file("-", fmt::format("{} {}\n", program, version()));
    return kExitDone;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    if (words.size() == 1) {
      files::replace_file("-", overview(program, commands));
      return kExitDone;
    }
    words = {words[1], "--help"};
  }

  const JobKind& entry = find_command(commands, words[0]);
  words.erase(words.begin());
  const std::unique_ptr<Job> job = entry.make();
  job->output = "-";
  job->ranks = ranks;
  job->context.stop = watch_for_interrupt();
  const auto help = parse_options(job->options(), fmt::format("{} {}", program, entry.name),
                                  std::string(entry.summary), std::move(words));
  if (!help) return run_job(*job);
  files::replace_file("-", *help);
  return kExitDone;
}

}  // namespace

std::vector<JobKind> commands(const Ranks* ranks) {
  std::vector<JobKind> kinds(job_kinds().begin(), job_kinds().end());
  std::erase_if(kinds, [&](const JobKind& kind) {
    return kind.summary.empty() || (ranks != nullptr && !kind.spreads);
  });
  return kinds;
}

int run_program(std::string_view program, std::vector<std::string> words, Ranks* ranks) {
  const auto fail = [&](const char* message, int code) {
    std::fprintf(stderr, "%.*s: %s\n", static_cast<int>(program.size()), program.data(),
                 text::printable(message).c_str());
    return code;
  };
  try {
    return dispatch(program, std::move(words), ranks);
  } catch (const InputError& error) {
    return fail(error.what(), kExitBadInput);
  } catch (const Interrupted& error) {
    return fail(error.what(), kExitInterrupted);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kExitResource);
  } catch (const std::exception& error) {
    return fail(error.what(), kExitResource);
  }
}

}  // namespace tway::cli
