#include "api/jobs/basic_job.hpp"

#include <fmt/format.h>

#include <exception>

#include "base/files.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"
#include "tway/inventory.hpp"
#include "tway/limits.hpp"

namespace tway::jobs {

std::optional<OutputFormat> format_named_by(const std::string& path) {
  const std::string extension = files::extension(path);
  if (extension == ".csv") return OutputFormat::kCsv;
  if (extension == ".tsv" || extension == ".tab") return OutputFormat::kTsv;
  if (extension == ".json") return OutputFormat::kJson;
  return std::nullopt;
}

std::optional<OutputFormat> output_format_of(const Table& table) {
  if (table.format() == TableFormat::kCsv) return OutputFormat::kCsv;
  if (table.format() == TableFormat::kTsv) return OutputFormat::kTsv;
  if (table.format() == TableFormat::kJson) return OutputFormat::kJson;
  return std::nullopt;
}

void BasicJob::declare_common() {
  options_.heading("Every command");
  if (output_is_folder_) {
    options_.text("-o,--output", "DIR", output, "The folder for the results");
  } else {
    options_.text("-o,--output", "FILE", output,
                  "Write the result here; .csv, .tsv and .json choose its format");
  }
  options_.flag("-q,--quiet", quiet, "No notes, summary or progress bar");
  options_.parsed(
      "--seed", "TEXT", seed, text::parse_seed,
      "The only source of chance: a number, or any text such as a commit's hash (default 0)");
  declare_machine(options_);
  options_.parsed("--max-memory", "SIZE", context.max_memory, parse_size,
                  "Refuse a job that needs more, such as 2G (default: what is free)");
  options_.text("--input-format", "NAME", input_format, "The input's format, if it cannot be told");
  options_.parsed("--separator", "CHAR", separator, parse_character,
                  "What stands between the input's cells, if it cannot be told");
  options_.text("--encoding", "NAME", encoding, "Such as windows-1252 or utf-16 (default UTF-8)");
}

void BasicJob::declare_machine(Options& options) {
  options.text("--backend", "NAME", context.backend,
               "auto (default), cuda, cuda:N, cpu or cpu:ISA; tway info lists them");
  options.whole("--threads", context.threads, 0, kMaxThreads, "Default: one for each core");
}

void BasicJob::declare_text_or_json(Options& options) {
  options.choice<bool>("--format", json_, {{"text", false}, {"json", true}}, "Default: text");
}

bool BasicJob::wants_json() const {
  return json_.value_or(format_named_by(output) == OutputFormat::kJson);
}

void BasicJob::declare_report(Options& options) {
  options.text("--report", "FILE", report_, "An HTML page with the coverage curves");
}

JobEnd BasicJob::run(FrontEnd& front_end) {
  front_end_ = &front_end;
  if (!output_is_folder_) claims.output("--output", output);
  if (!report_.empty() && report_ == output) {
    throw InputError(with_options("--report needs a file of its own"));
  }
  claims.output("--report", report_);
  // Also where the job turns out to need no back end, so that a wrong name never goes unseen.
  if (context.backend != "auto") check_backend(context);
  const JobEnd end = work();
  if (!has_read_suite) {
    warn_unused({"--columns", "--ignore", "--unset", "--no-unset", "--header", "--no-header",
                 "--transpose", "--separator"},
                "here: it describes a suite, and none is read");
    if (!claims.has_inputs()) warn_unused({"--input-format", "--encoding"}, "in this command");
  }
  return end;
}

JobPart BasicJob::part(std::string_view name) {
  throw InputError(fmt::format("this job has no part {}", text::quote(name)));
}

void BasicJob::say(std::string_view text) const {
  front_end_->say(base::spell_options(text, context.spell_option));
}

void BasicJob::warn_unused(std::initializer_list<std::string_view> options, std::string_view when) {
  for (const std::string_view option : options) {
    // Taken off the list, so that each is warned of once.
    if (options_.given.erase(std::string(option)) > 0) {
      context.note(with_options(fmt::format("warning: {} does nothing {}", option, when)));
    }
  }
}

Table BasicJob::read_table(const Argument& given, const ReadOptions& how) {
  if (const auto* table = std::get_if<Table>(&given)) return *table;
  claims.input(text_of(given));
  const Reading reading(*this);
  return tway::read_table(text_of(given), how, context);
}

void BasicJob::write_result(std::string_view result, std::string_view page) {
  front_end_->output_starts();
  // The page goes first, since a reader of standard output may end this process by leaving.
  std::exception_ptr failure;
  try {
    if (!report_.empty()) files::write_for_reader(report_, page);
  } catch (const ResourceError&) {
    failure = std::current_exception();
  }
  if (!output.empty()) files::write_for_reader(output, result);
  if (failure) std::rethrow_exception(failure);
}

JobEnd BasicJob::write_partial_result(std::string_view result) {
  if (output.empty()) return JobEnd::kInterrupted;
  front_end_->output_starts();
  std::string path = files::is_stream(output) ? output : output + ".partial";
  while (path != output && claims.has(path)) path += ".partial";
  files::write_for_reader(path, result);
  context.note(path == output ? "interrupted; the result is partial"
                              : fmt::format("interrupted; the partial result is in {}", path));
  return JobEnd::kInterrupted;
}

}  // namespace tway::jobs
