#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/detect.hpp"
#include "formats/models/readers.hpp"
#include "model/limits.hpp"
#include "model/rules/tokens.hpp"
#include "tway/errors.hpp"
#include "tway/model.hpp"

namespace tway {
namespace {

struct Format {
  ModelFormat format;
  std::string_view name;
  void (*read)(model::ModelBuilder&, std::string_view);
};

constexpr auto kFormats = std::to_array<Format>({
    {ModelFormat::kAuto, "auto", nullptr},
    {ModelFormat::kPict, "pict", model::read_pict},
    {ModelFormat::kActs, "acts", model::read_acts},
    {ModelFormat::kActsXml, "acts-xml", model::read_acts_xml},
    {ModelFormat::kCtwedge, "ctwedge", model::read_ctwedge},
    {ModelFormat::kDimacs, "dimacs", model::read_dimacs},
    {ModelFormat::kShape, "shape", model::read_shape},
    {ModelFormat::kYaml, "yaml", model::read_yaml},
    {ModelFormat::kColumns, "columns", model::read_columns},
    {ModelFormat::kFeatureIde, "featureide", model::read_featureide},
    {ModelFormat::kUvl, "uvl", model::read_uvl},
});

std::string with_line_feeds(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
  }
  return plain;
}

/// Every line keeps its number.
std::string without_code_fence(std::string text) {
  const auto inside = text::inside_code_fence(text);
  if (!inside) return text;
  return std::string(text::line_at(text, inside->data() - text.data()) - 1, '\n').append(*inside);
}

ModelFormat choose_reader(std::string_view text, std::string_view source,
                          const ModelOptions& options) {
  if (options.format != ModelFormat::kAuto) return options.format;
  const formats::FileFormat found = formats::detect_format(text, source);
  if (found.model) return *found.model;
  if (found.kind != formats::FileKind::kTable) {
    throw InputError(
        fmt::format("{}: this looks like {}, not a model; a model has a line such as `OS: linux, "
                    "mac` for each parameter, or is in one of the formats of {}",
                    source, found.name, base::option("model_format")));
  }
  if (options.lenient || options.value_separator != ",") return ModelFormat::kPict;
  const std::vector<std::string_view> lines = text::split(text, '\n');
  const auto first =
      std::ranges::find_if(lines, [](auto line) { return !line.empty() && line[0] != '#'; });
  throw InputError(
      fmt::format("{}:{}: this looks like a table, not a model. If each column lists a parameter's "
                  "values, give "
                  "{}; if each line does, give {}",
                  source, first - lines.begin() + 1, base::option("model_format", "columns"),
                  base::option("model_format", "pict")));
}

void note_unused_options(model::ModelBuilder& builder) {
  const ModelOptions& options = builder.options;
  const auto warn_if = [&](bool unused, std::string_view keyword, std::string_view use) {
    if (!unused) return;
    builder.context.note(fmt::format("warning: {}: {} does nothing, since it is for {}",
                                     builder.model.source, base::option(keyword), use));
  };
  const ModelOptions usual;
  const bool splits = builder.is_pict() || builder.format == ModelFormat::kColumns;
  warn_if(!splits && options.value_separator != usual.value_separator, "value_separator",
          "PICT models");
  warn_if(!builder.is_pict() && options.alias_separator != usual.alias_separator, "alias_separator",
          "PICT models");
  warn_if(builder.format != ModelFormat::kYaml && !options.job.empty(), "model_job", "workflows");
}

}  // namespace

ModelFormat parse_model_format(std::string_view name) {
  const auto found = std::ranges::find(kFormats, text::name_key(name), &Format::name);
  if (found != kFormats.end()) return found->format;
  throw InputError(
      fmt::format("unknown model format {}; use pict, acts, acts-xml, ctwedge, dimacs, shape, "
                  "yaml, columns, featureide or uvl",
                  text::quote(name)));
}

Model model::parse_model_with(Method method, std::string_view text, std::string_view source,
                              const ModelOptions& options, const Context& context) {
  if (text.size() > kMaxModelBytes) {
    throw ResourceError(
        fmt::format("{}: a model may be at most {} MiB", source, kMaxModelBytes >> 20));
  }
  if (options.value_separator.empty()) {
    throw InputError(base::option("value_separator") + " is empty");
  }
  if (text.starts_with(text::kByteOrderMark)) text.remove_prefix(text::kByteOrderMark.size());
  const std::string plain = without_code_fence(with_line_feeds(text));
  const ModelFormat format = choose_reader(plain, source, options);
  ModelBuilder builder(source, format, options, context);
  const auto known = std::ranges::find(kFormats, format, &Format::format);
  if (known == kFormats.end()) throw InputError("the model's format is none that is known");
  note_unused_options(builder);
  known->read(builder, plain);
  return builder.finish(method);
}

Model parse_model(std::string_view text, std::string_view source, const ModelOptions& options,
                  const Context& context) {
  return model::parse_model_with(model::Method::kBest, text, source, options, context);
}

Model read_model(const std::filesystem::path& file_or_shape, const ModelOptions& options,
                 const Context& context) {
  const std::string name = file_or_shape.string();
  std::error_code ignored;
  const auto format =
      options.format == ModelFormat::kAuto ? model::format_by_keywords(name) : options.format;
  if (format == ModelFormat::kShape && name != "-" &&
      !std::filesystem::exists(file_or_shape, ignored)) {
    return parse_model(name, name, options, context);
  }
  return parse_model(
      files::read_text(name, options.encoding, model::kMaxModelBytes, "model_encoding"),
      files::source_name(name), options, context);
}

}  // namespace tway
