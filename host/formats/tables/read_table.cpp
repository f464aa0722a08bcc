#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "formats/tables/readers.hpp"
#include "tway/errors.hpp"
#include "tway/machine.hpp"
#include "tway/model.hpp"
#include "tway/table.hpp"

namespace tway {
namespace {

/// The options, with what the text itself says about its format.
ReadOptions settle_format(const suite::Layout& layout, ReadOptions options,
                          const Context& context) {
  const std::string_view text = layout.text;
  if (options.separator) return options;
  // ACTS has two forms, and users name both by the program.
  if (options.format.value_or(TableFormat::kCsv) == TableFormat::kCsv &&
      suite::looks_like_acts_xml(text)) {
    options.format = TableFormat::kActsXml;
  } else if (!options.format &&
             (files::extension(layout.source) == ".json" || suite::looks_like_json(text))) {
    options.format = TableFormat::kJson;
  }
  if (options.format == TableFormat::kActsXml || options.format == TableFormat::kJson)
    return options;
  suite::refuse_other_sorts(layout);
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
    case TableFormat::kActsXml:
      suite::read_acts_test_set(layout, context);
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
        suite::refuse_if_transposed(layout, context);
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

Table parse_table(std::string bytes, std::string source, const ReadOptions& options,
                  const Context& context) {
  suite::refuse_binary_sorts(bytes, source);
  const auto layout = std::make_shared<suite::Layout>();
  layout->text = files::decode(std::move(bytes), options.encoding, source);
  // Rows are moved as bytes, so there would be no right place for the closing line.
  if (text::inside_code_fence(layout->text)) {
    throw InputError(source + ": this is a block of Markdown; remove the two lines of ```");
  }
  layout->source = std::move(source);
  layout->encoding = options.encoding;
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
