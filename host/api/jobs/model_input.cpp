#include "api/jobs/model_input.hpp"

#include <algorithm>
#include <utility>

#include "api/jobs/table_input.hpp"
#include "api/run.hpp"
#include "base/text.hpp"

namespace tway::jobs {

std::vector<std::string> parameter_names(const Model& model) {
  std::vector<std::string> names(model.parameters.size());
  std::ranges::transform(model.parameters, names.begin(), &ModelParameter::name);
  return names;
}

void ModelInput::declare(Options& options) {
  options.heading("Model");
  options.input("--model", "FILE", model_, "Values, constraints and variable strength");
  declare_syntax(options);
}

void ModelInput::declare_syntax(Options& options) {
  options.heading("Model");
  options.parsed("--model-format",
                 "pict|acts|acts-xml|ctwedge|dimacs|shape|yaml|columns|featureide|uvl",
                 syntax_.format, parse_model_format, "The model's format, if it cannot be told");
  options.text("--model-encoding", "NAME", syntax_.encoding, "Default: UTF-8");
  options.text("--model-job", "NAME", syntax_.job, "Whose matrix, in a workflow that has several");
  options.option(
      "--value-separator", "CHAR",
      [this](const std::string& word) {
        const auto is_wide = [](char byte) { return (byte & 0x80) != 0; };
        const bool is_kept = !word.empty() && std::ranges::all_of(word, is_wide);
        syntax_.value_separator = is_kept ? word : std::string(1, parse_character(word));
      },
      "Between values (PICT's /d; default ,)");
  options.parsed("--alias-separator", "CHAR", syntax_.alias_separator, parse_character,
                 "Between a value's names (PICT's /a; default |)");
  options.parsed("--negative-prefix", "CHAR", syntax_.negative_prefix, parse_character,
                 "Marks a negative value (PICT's /n; default ~)");
  options.flag("--case-sensitive", syntax_.case_sensitive,
               "Letter case tells names and values apart (PICT's /c)");
  options.flag("--lenient", syntax_.lenient, "Skip a rule with an unknown name, as PICT does");
}

void ModelInput::declare_parameters(Options& options) {
  options.inputs("--parameters", "A,B", parameters_,
                 "Only combinations of these are required; rows stay whole and valid");
}

std::vector<std::string> ModelInput::required(std::span<const std::string> known) const {
  return names_in(parameters_, known);
}

Model ModelInput::load(BasicJob& job, const Argument& given, const ModelOptions& syntax) const {
  Model model;
  if (const auto* loaded = std::get_if<Model>(&given)) {
    model = *loaded;
    job.claims.input_if_file(model.source);
  } else if (is_text) {
    model = parse_model(text_of(given), "the model", syntax, job.context);
  } else {
    job.claims.input(text_of(given));
    const BasicJob::Reading reading(job);
    model = read_model(text_of(given), syntax, job.context);
  }
  if (parameters_.empty()) return model;
  const std::vector<std::string> names = required(parameter_names(model));
  return require_only(std::move(model), names);
}

std::optional<Model> ModelInput::read(BasicJob& job) const {
  job.matrix_job = syntax_.job;
  job.case_sensitive = syntax_.case_sensitive;
  if (model_) return load(job, *model_, syntax_);
  job.warn_unused({"--model-format", "--model-encoding", "--value-separator", "--alias-separator",
                   "--negative-prefix", "--lenient"},
                  "without --model");
  return std::nullopt;
}

bool ModelInput::is_model(const BasicJob& job, const Argument& given) const {
  if (!std::holds_alternative<std::string>(given)) return std::holds_alternative<Model>(given);
  if (model_ || job.was_given("--input-format") || job.separator) return false;
  return job.was_given("--model-format") || job.was_given("--model-encoding") ||
         is_model_file(text_of(given), {.encoding = job.encoding, .job = syntax_.job});
}

Model ModelInput::read_main(BasicJob& job, const Argument& given) const {
  ModelOptions syntax = syntax_;
  if (syntax.encoding.empty()) syntax.encoding = job.encoding;
  const std::string format = text::fold_case(text::trim(job.input_format));
  const bool describes_table = format == "csv" || format == "tsv" || format == "json" ||
                               format == "nist" || format == "torres-jimenez";
  if (!format.empty() && !describes_table) {
    syntax.format = parse_model_format(format);
    job.input_format.clear();
  }
  return load(job, given, syntax);
}

}  // namespace tway::jobs
