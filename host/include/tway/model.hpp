#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tway/context.hpp"
#include "tway/rows.hpp"
#include "tway/suite.hpp"

namespace tway {

namespace model {
struct Constraints;
}

struct ModelValue {
  /// As a suite spells it, so with the prefix of a negative value.
  std::string name;
  /// Further names, which take turns with the first in generated rows. Spelled likewise.
  std::vector<std::string> aliases{};
  /// Counts only among ties.
  std::uint32_t weight = 1;
  /// A row holds at most one negative value, and then earns only the combinations that hold it.
  bool negative = false;
  /// The name is JSON text: a YAML or JSON file gave a number, a truth value or a nested value.
  bool json = false;
};

struct ModelParameter {
  std::string name;
  /// At least one is not negative.
  std::vector<ModelValue> values;
  /// PICT's `$Name`: the constraints set it, and it is in no required combination.
  bool result = false;
  /// If not, rows give it a valid value, but it is in no required combination.
  bool required = true;

  /// Whether it takes part in combinations.
  [[nodiscard]] bool is_required() const { return required && !result; }
};

/// Parameters with a strength of their own.
struct Group {
  /// In rising order.
  std::vector<Column> columns;
  /// Empty: the strength of the job, or the size of the group if that is less.
  std::optional<int> strength{};
};

/// An entry under `include` in a workflow's matrix.
struct IncludedJob {
  struct Setting {
    std::string name;
    ModelValue value;
  };
  std::vector<Setting> settings;
};

/// What a test may consist of. In rows, cell x of column c means parameters[c].values[x].
struct Model {
  std::vector<ModelParameter> parameters{};
  /// Variable strength: every combination of a group's strength inside it is required.
  std::vector<Group> groups{};
  /// PICT's sub-models: each row of one acts as a single value among the other parameters.
  std::vector<Group> submodels{};
  /// The strength that the file states, if any.
  std::optional<int> strength{};
  /// Rows to extend (ACTS's [Test Set]), which may be partial or invalid, and the line of each.
  Rows test_set{};
  std::vector<std::size_t> test_set_lines{};
  /// Null if there are none. They belong to the parameters and values as these were read.
  std::shared_ptr<const model::Constraints> constraints{};
  /// Whether letter case tells names and values apart.
  bool case_sensitive = false;
  /// What the names of negative values start with. A suite may leave it out.
  char negative_prefix = '~';
  /// The file's name, for messages.
  std::string source{};
  /// They require no combination. with_included_jobs applies them to rows.
  std::vector<IncludedJob> included_jobs{};
  /// The file gave each value a type, so one that is not `json` is a string, even "true".
  bool typed = false;

  [[nodiscard]] std::vector<std::uint32_t> value_counts() const;
  [[nodiscard]] bool has_negative_values() const;
  /// The parameters as a suite lists them: each value under its first name.
  [[nodiscard]] std::vector<Parameter> suite_parameters() const;
};

enum class ModelFormat {
  kAuto,
  kPict,
  kActs,
  kActsXml,
  kCtwedge,
  kDimacs,
  kShape,
  kYaml,
  kColumns,
  kFeatureIde,
  kUvl
};

struct ModelOptions {
  ModelFormat format = ModelFormat::kAuto;
  /// Of the file, as iconv names it. Empty means UTF-8.
  std::string encoding{};
  /// PICT's /d, /a, /n and /c. The first may be any text, in UTF-8.
  std::string value_separator = ",";
  char alias_separator = '|';
  char negative_prefix = '~';
  bool case_sensitive = false;
  /// Read as PICT does: split at every separator, order text letter by letter, skip a rule with an
  /// unknown parameter and let an unknown value match nothing.
  bool lenient = false;
  /// The job whose matrix is meant, in a workflow that has several.
  std::string job{};
};

/// "auto", or a format's name in lower case, such as "acts-xml"; else throws InputError.
ModelFormat parse_model_format(std::string_view name);

/// Reads UTF-8 text; `source` names it in messages. Throws InputError for a faulty model or one
/// with no valid row, and ResourceError past a limit. Values that can never occur get a note.
Model parse_model(std::string_view text, std::string_view source = "model",
                  const ModelOptions& options = {}, const Context& context = {});

/// Reads a file, standard input for "-", or a shape such as "2^3 5" if no file has that name.
Model read_model(const std::filesystem::path& file_or_shape, const ModelOptions& options = {},
                 const Context& context = {});

/// The model with only the combinations of these parameters required. Rows stay whole and valid.
/// Throws InputError, with a suggestion, for a name that the model lacks.
Model require_only(Model model, std::span<const std::string> names);
/// The same where there is no model: the suite without its other columns.
Suite keep_parameters(Suite suite, std::span<const std::string> names);

/// Rows in the model's codes as a suite, after the model's included jobs by GitHub's rules: each
/// adds its further settings to the rows that it fits, or else is one more row. A setting that a
/// row lacks is unset. The model's own parameters and values keep their places.
Suite with_included_jobs(const Model& model, Rows rows);

}  // namespace tway
