#include "api/jobs/claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "api/jobs/options.hpp"
#include "base/files.hpp"
#include "tway/errors.hpp"

namespace tway::jobs {
namespace {

/// The shell may have opened a file as standard input.
std::string input_file(const std::string& path) { return path == "-" ? "/dev/stdin" : path; }

bool names_a_workbook(const std::string& path) {
  constexpr std::string_view kExtensions[] = {".xlsx", ".xlsm", ".xlsb",
                                              ".xls",  ".ods",  ".numbers"};
  return std::ranges::count(kExtensions, files::extension(path)) > 0;
}

}  // namespace

void Claims::input(const std::string& path) {
  if (path.empty()) return;
  if (path == "-" && std::ranges::count(inputs_, path) > 0) {
    throw InputError("only one file can come from standard input");
  }
  inputs_.push_back(path);
  for (const Output& written : outputs_) refuse_overwriting(written, path);
}

void Claims::input_if_file(const std::string& path) {
  std::error_code absent;
  if (std::filesystem::is_regular_file(path, absent)) input(path);
}

void Claims::output(std::string_view option, const std::string& path) {
  if (path.empty() || files::is_stream(path)) return;
  if (names_a_workbook(path)) {
    throw InputError(fmt::format(
        "{} {}: tway writes text, not workbooks; for a spreadsheet, write CSV to a .csv file",
        with_options(option), path));
  }
  const Output written{std::string(option), path};
  for (const Output& other : outputs_) {
    if (!files::same_file(other.path, path)) continue;
    throw InputError(fmt::format("{} would overwrite {}, which {} writes; name another file",
                                 with_options(option), path, with_options(other.option)));
  }
  for (const std::string& path_read : inputs_) refuse_overwriting(written, path_read);
  files::check_writable(path);
  outputs_.push_back(written);
}

bool Claims::is_replaced() const {
  return std::ranges::any_of(outputs_, [&](const Output& written) {
    return files::same_file(written.path, input_file(replaceable_));
  });
}

void Claims::forbid_replacing(std::string_view lost) const {
  if (!is_replaced()) return;
  throw InputError(fmt::format("{} would overwrite {}, and {} would be lost; name another file",
                               with_options("--output"), files::source_name(replaceable_), lost));
}

bool Claims::has(const std::string& path) const {
  const auto is_it = [&](const std::string& other) { return files::same_file(path, other); };
  return std::ranges::any_of(inputs_, is_it, input_file) ||
         std::ranges::any_of(outputs_, is_it, &Output::path);
}

void Claims::refuse_overwriting(const Output& written, const std::string& input) const {
  if (!files::same_file(written.path, input_file(input))) return;
  // A suite that is named again in another role is lost in that role.
  if (written.option == "--output" && input == replaceable_ &&
      std::ranges::count(inputs_, input) == 1) {
    return;
  }
  throw InputError(fmt::format("{} would overwrite {}, which is an input; name another file",
                               with_options(written.option), written.path));
}

}  // namespace tway::jobs
