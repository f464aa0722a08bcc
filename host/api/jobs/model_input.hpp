#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/jobs/basic_job.hpp"
#include "tway/model.hpp"

namespace tway::jobs {

/// --model, and how to read one: --model-format, PICT's separators, --lenient and so on.
class ModelInput {
 public:
  void declare(Options& options);
  /// The model that --model names, if any.
  [[nodiscard]] std::optional<Model> read(BasicJob& job) const;

  /// For a command that takes either a model or a suite.
  [[nodiscard]] bool is_model(const BasicJob& job, const Argument& given) const;

  /// For a command whose main input is the model: all but --model.
  void declare_syntax(Options& options);
  /// That model. --encoding describes it, and so does --input-format if it names a model format;
  /// it then no longer applies to tables.
  [[nodiscard]] Model read_main(BasicJob& job, const Argument& given) const;

  /// --parameters, for a command that covers combinations. Both reads above apply it to the model.
  void declare_parameters(Options& options);
  /// The names that it lists, among those `known`.
  [[nodiscard]] std::vector<std::string> required(std::span<const std::string> known) const;

  /// The main input is a model's text, rather than its path.
  bool is_text = false;

 private:
  [[nodiscard]] Model load(BasicJob& job, const Argument& given, const ModelOptions& syntax) const;

  std::optional<Argument> model_;
  std::vector<Argument> parameters_;
  ModelOptions syntax_;
};

std::vector<std::string> parameter_names(const Model& model);

}  // namespace tway::jobs
