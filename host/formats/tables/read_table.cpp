#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/machine.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/detect.hpp"
#include "formats/models/readers.hpp"
#include "formats/tables/readers.hpp"
#include "model/limits.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"
#include "tway/table.hpp"

namespace tway {
namespace {

[[noreturn]] void refuse_as_table(const suite::Layout& layout, const formats::FileFormat& found) {
  throw InputError(fmt::format(
      "{}: this looks like {}, not a table of tests; {}. If it is a table, give its {}",
      layout.source, found.name,
      found.kind == formats::FileKind::kModel
          ? fmt::format("generate a suite from it, or give it with {}", base::option("model"))
          : "a suite is CSV, TSV or a JSON array of objects",
      base::option("separator")));
}

std::vector<model::ListedJob> listed_jobs(std::string_view text, std::string_view source,
                                          const std::string& job, const Context& context) {
  const ModelOptions options{.job = job};
  model::ModelBuilder builder(source, ModelFormat::kYaml, options, context);
  return model::read_listed_jobs(builder, text);
}

/// The jobs are kept as JSON, but with the lines that they have in the file.
void read_yaml_jobs(suite::Layout& layout, const ReadOptions& options, const Context& context) {
  const auto jobs = listed_jobs(layout.text, layout.source, options.job, context);
  if (jobs.empty()) refuse_as_table(layout, {formats::FileKind::kModel, "a matrix in YAML"});
  layout.text = "{\"include\": [";
  for (const auto& job : jobs) layout.text += (&job == jobs.data() ? "\n  " : ",\n  ") + job.json;
  layout.text += "\n]}\n";
  suite::read_json(layout);
  for (std::size_t row = 0; row < jobs.size(); ++row) layout.rows[row].line = jobs[row].line;
}

/// The options, with what the text itself says about its format.
ReadOptions settle_format(const suite::Layout& layout, ReadOptions options,
                          const Context& context) {
  const std::string_view text = layout.text;
  if (options.separator) return options;
  const formats::FileFormat found = formats::detect_format(text, layout.source);
  // ACTS has two forms, and users name both by the program.
  if (found.table == TableFormat::kActsXml && options.format == TableFormat::kCsv) {
    options.format.reset();
  }
  if (!options.format) options.format = found.table;
  if (!options.format && found.kind != formats::FileKind::kTable) refuse_as_table(layout, found);
  if (options.format) return options;
  options.format = suite::array_format(text);
  if (options.format) return options;
  options.format = suite::sample_format(text, options.header);
  if (options.format == TableFormat::kCsv) {
    if (!options.header) {
      context.note(fmt::format("{}: read as values between spaces, with no header", layout.source));
    }
    options.separator = ' ';
    options.header = false;
  }
  return options;
}

void read_rows(suite::Layout& layout, const ReadOptions& options, const Context& context) {
  layout.format = options.format.value_or(TableFormat::kCsv);
  switch (layout.format) {
    case TableFormat::kJson:
      suite::read_json(layout);
      return;
    case TableFormat::kYaml:
      read_yaml_jobs(layout, options, context);
      return;
    case TableFormat::kActsXml:
      suite::read_acts_test_set(layout);
      return;
    case TableFormat::kNist:
    case TableFormat::kTorresJimenez:
      suite::read_array(layout, context);
      return;
    case TableFormat::kLiterals:
    case TableFormat::kBits:
      suite::read_sample(layout, context);
      return;
    case TableFormat::kCsv:
    case TableFormat::kTsv:
      (options.transpose ? suite::read_transposed : suite::read_delimited)(layout, options,
                                                                           context);
      // Expected names are a surer guide, which those who gave them can follow.
      if (!options.transpose && !options.header && options.expected_names.empty()) {
        suite::refuse_if_transposed(layout);
      }
      return;
  }
  throw InputError("there is no such table format");
}

}  // namespace

void use_model(ReadOptions& options, const Model& model) {
  options.expected_names.clear();
  options.empty_rows = true;
  for (const ModelParameter& parameter : model.parameters) {
    options.expected_names.push_back(parameter.name);
    if (std::ranges::count(parameter.values, "", &ModelValue::name) == 0)
      options.empty_rows = false;
  }
}

bool is_model_file(const std::string& path, const ReadOptions& options) {
  if (files::is_stream(path)) return false;
  std::error_code absent;
  const std::uint64_t size = std::filesystem::file_size(path, absent);
  if (absent || size > model::kMaxModelBytes) return bool(absent);
  const std::string whole =
      options.encoding.empty() ? files::read_bytes(path) : files::read_text(path, options.encoding);
  const std::string_view text = text::inside_code_fence(whole).value_or(whole);
  const formats::FileFormat found = formats::detect_format(text, path);
  if (found.kind == formats::FileKind::kTable && found.model == ModelFormat::kPict) {
    try {
      return parse_table(whole, path).size() == 0;
    } catch (const InputError&) {
      return true;
    }
  }
  return found.kind == formats::FileKind::kModel &&
         (found.model != ModelFormat::kYaml || listed_jobs(text, path, options.job, {}).empty());
}

Table parse_table(std::string bytes, std::string source, const ReadOptions& options,
                  const Context& context) {
  formats::refuse_binary_file(bytes, source);
  const auto layout = std::make_shared<suite::Layout>();
  layout->text = files::decode(std::move(bytes), options.encoding, source);
  // Rows are moved as bytes, so there would be no right place for the closing line.
  if (text::inside_code_fence(layout->text)) {
    throw InputError(source + ": this is a block of Markdown; remove the two lines of ```");
  }
  layout->source = std::move(source);
  layout->encoding = options.encoding;
  layout->lists_partial_rows = options.short_rows;
  read_rows(*layout, settle_format(*layout, options, context), context);
  layout->index_names();
  return Table(layout);
}

Table read_table(const std::string& path, const ReadOptions& options, const Context& context) {
  // The text and the encoded rows take about as much again, and a pipe's buffer grows by doubling.
  const std::uint64_t limit =
      std::clamp(host_memory(context) / 3, files::kMaxTextBytes, suite::kMaxTableBytes);
  return parse_table(files::read_bytes(path, limit), files::source_name(path), options, context);
}

}  // namespace tway
