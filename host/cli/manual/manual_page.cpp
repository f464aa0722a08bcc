#include <fmt/format.h>

#include <algorithm>

#include "cli/manual/manual.hpp"
#include "cli/program.hpp"

namespace tway::cli {
namespace {

constexpr std::string_view kPage = R"(.TH TWAY 1 "" "tway {version}" "User Commands"
.nh
.ad l
.SH NAME
tway \- order, measure and generate combinatorial test suites, and locate faults
.SH SYNOPSIS
.nf
{synopsis}\fBtway\fR [\fICOMMAND\fR] \fB\-\-help\fR
\fBtway \-\-version\fR
.fi
.SH DESCRIPTION
A suite is a table with a row for each test and a column for each parameter.
A combination of strength t is one value for each of t parameters.
A model lists parameters, their values and the constraints among them.
.PP
The result goes to standard output, and notes and progress go to standard error.
The file name \fB\-\fR means standard input.
The same input, options and seed give the same bytes on every machine and back end.
{commands}.SH OPTIONS OF EVERY COMMAND
{common}.SH EXIT STATUS
.TP
.B {done}
Done
.TP
.B {check_failed}
A check that was asked for failed
.TP
.B {bad_input}
Bad usage or bad input
.TP
.B {resource}
A limit or a resource, such as memory, a GPU or a full disk
.TP
.B {interrupted}
Interrupted
.SH SEE ALSO
The full manual and the examples are in \fIshare/doc/tway\fR, below the folder where tway is installed.
)";

/// Text that roff shows as it stands, so that it can be copied into a shell.
std::string escape(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    constexpr std::string_view kSpecial = "\\-'\"`^~";
    constexpr std::string_view kSpelled[] = {"\\e",   "\\-",   "\\(aq", "\\(dq",
                                             "\\(ga", "\\(ha", "\\(ti"};
    const std::size_t special = kSpecial.find(letter);
    escaped += special == kSpecial.npos ? std::string_view(&letter, 1) : kSpelled[special];
  }
  return escaped;
}

std::string item(const Option& entry) {
  std::string names = entry.names;
  if (const std::size_t comma = names.find(','); comma != names.npos) names.insert(comma + 1, " ");
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escape(names), escape(entry.placeholder),
                     escape(entry.help));
}

std::string synopsis(const Usage& usage) {
  std::string line = fmt::format("\\fBtway {}\\fR [\\fIOPTIONS\\fR]", usage.command);
  for (const Option& argument : usage.arguments) {
    const std::string name = fmt::format("\\fI{}\\fR", escape(argument.names));
    line += fmt::format(" {}{}", argument.is_required() ? name : '[' + name + ']',
                        argument.kind == Option::Kind::kArgument ? "" : "...");
  }
  return line + (usage.takes_command ? " [\\fB\\-\\-\\fR \\fICOMMAND ARG\\fR...]\n" : "\n");
}

/// Those under the last heading. A command that words one differently lists it again.
std::vector<Option> common_options(std::span<const Usage> usages) {
  std::vector<Option> common = usages.front().options;
  std::erase_if(common, [heading = common.back().heading](const Option& option) {
    return option.heading != heading;
  });
  return common;
}

std::string section(const Usage& usage, std::span<const Option> common) {
  std::string text = fmt::format(".SH tway {}\n{}.\n", usage.command, escape(usage.summary));
  for (const Option& argument : usage.arguments) text += item(argument);
  std::string_view heading = usage.options.front().heading;
  for (const Option& option : usage.options) {
    const bool is_common = option.heading == common.front().heading;
    if (is_common && std::ranges::count(common, item(option), item) > 0) continue;
    if (!is_common && option.heading != heading) {
      heading = option.heading;
      text += fmt::format(".SS {}\n", escape(heading));
    }
    text += item(option);
  }
  return text;
}

}  // namespace

std::string manual_page(std::span<const Usage> usages) {
  const std::vector<Option> common = common_options(usages);
  std::string synopses, sections, common_items;
  for (const Usage& usage : usages) {
    synopses += synopsis(usage);
    sections += section(usage, common);
  }
  for (const Option& option : common) common_items += item(option);
  return fmt::format(
      fmt::runtime(kPage), fmt::arg("version", TWAY_VERSION), fmt::arg("synopsis", synopses),
      fmt::arg("commands", sections), fmt::arg("common", common_items), fmt::arg("done", kExitDone),
      fmt::arg("check_failed", kExitCheckFailed), fmt::arg("bad_input", kExitBadInput),
      fmt::arg("resource", kExitResource), fmt::arg("interrupted", kExitInterrupted));
}

}  // namespace tway::cli
