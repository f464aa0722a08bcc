#include "tway/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "suite/formats/readers.hpp"
#include "suite/layout/records.hpp"
#include "tway/errors.hpp"
#include "tway/machine.hpp"
#include "tway/model.hpp"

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
const std::string& Table::source() const { return layout_->source; }
TableFormat Table::format() const { return layout_->format; }
const std::vector<std::string>& Table::names() const { return layout_->names; }
std::size_t Table::size() const { return layout_->rows.size(); }

std::size_t Table::line(std::size_t row) const {
  layout_->check_row(row);
  return layout_->rows[row].line;
}

std::vector<std::string> Table::row(std::size_t row) const {
  layout_->check_row(row);
  suite::RowReader read(*this);
  const auto cells = read(row);
  return {cells.begin(), cells.end()};
}

std::vector<std::string> Table::column(Column column) const {
  layout_->check_column(column);
  suite::RowReader read(*this);
  std::vector<std::string> cells;
  cells.reserve(size());
  for (std::size_t row = 0; row < size(); ++row) cells.emplace_back(read(row)[column]);
  return cells;
}

std::optional<Column> Table::find_column(std::string_view name) const {
  if (text::trim(name).empty()) return std::nullopt;
  std::vector<Column> alike, exact;
  const auto [first, last] = layout_->columns_by_key.equal_range(text::name_key(name));
  for (auto entry = first; entry != last; ++entry) {
    (names()[entry->second] == text::trim(name) ? exact : alike).push_back(entry->second);
  }
  const std::vector<Column>& found = exact.empty() ? alike : exact;
  if (found.size() > 1) {
    throw InputError(fmt::format("{}: columns {} and {} are both named {}; rename one", source(),
                                 found[0] + 1, found[1] + 1, text::quote(name)));
  }
  if (found.empty()) return std::nullopt;
  return found.front();
}

Column Table::require_column(std::string_view name_or_position) const {
  if (const auto column = find_column(name_or_position)) return *column;
  const auto position = text::parse_whole(text::trim(name_or_position));
  if (position && *position >= 1 && *position <= width()) return static_cast<Column>(*position - 1);
  const std::string hint = text::did_you_mean(name_or_position, names());
  throw InputError(
      fmt::format("{}: there is no column {}{}", source(), text::quote(name_or_position),
                  hint.empty() ? "; the columns are " + text::quote_list(names(), 12) : hint));
}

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
