#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "cli/command.hpp"
#include "tway/errors.hpp"
#include "tway/files.hpp"
#include "tway/inventory.hpp"
#include "tway/text.hpp"

namespace tway::cli {
namespace {

std::string overview(std::string_view program, std::span<const CommandEntry> commands) {
  std::string help = fmt::format(
      "A SIMD and GPU engine for combinatorial testing\n\nUsage: {} COMMAND [OPTIONS]\n\n",
      program);
  for (const CommandEntry& command : commands) {
    help += fmt::format("  {:<12}{}\n", command.name, command.summary);
  }
  return help + fmt::format("\n{} COMMAND --help lists a command's options.\n", program);
}

const CommandEntry& find_command(std::span<const CommandEntry> commands, const std::string& name) {
  const auto found = std::ranges::find(commands, name, &CommandEntry::name);
  if (found != commands.end()) return *found;
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const CommandEntry& command : commands) names.emplace_back(command.name);
  throw InputError(fmt::format("the command comes first, and {} is none of {}{}", text::quote(name),
                               text::quote_list(names), text::did_you_mean(name, names)));
}

int run_within_memory(Command& command, Job& job) {
  job.memory.charge_program();
  try {
    return command.run(job);
  } catch (const ResourceError& error) {
    const std::string cause = error.what();
    if (cause.find("memory") == std::string::npos) throw;
    throw ResourceError(cause + job.memory.explanation());
  }
}

int dispatch(std::string_view program, std::span<const CommandEntry> commands,
             std::vector<std::string> words) {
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

  const CommandEntry& entry = find_command(commands, words[0]);
  words.erase(words.begin());
  const std::unique_ptr<Command> command = entry.make();
  Job job;
  Options options;
  command->declare(options);
  job.declare(options, entry.output_is_folder);
  Parsed parsed = parse_options(options, fmt::format("{} {}", program, entry.name),
                                std::string(entry.summary), std::move(words));
  if (parsed.help) {
    files::replace_file("-", *parsed.help);
    return kExitDone;
  }
  job.typed = std::move(parsed.typed);
  if (!entry.output_is_folder) job.claim_output("-o", job.output);
  // Also where the job turns out to need no back end, so that a wrong name never goes unseen.
  if (job.context.backend != "auto") check_backend(job.context);
  const int exit_code = run_within_memory(*command, job);
  job.warn_of_unread_inputs();
  return exit_code;
}

}  // namespace

int run_program(std::string_view program, std::span<const CommandEntry> commands,
                std::vector<std::string> words) {
  const auto fail = [&](const char* message, int code) {
    std::fprintf(stderr, "%.*s: %s\n", static_cast<int>(program.size()), program.data(),
                 text::printable(message).c_str());
    return code;
  };
  try {
    return dispatch(program, commands, std::move(words));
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
