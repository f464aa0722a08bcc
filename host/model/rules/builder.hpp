#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/names.hpp"
#include "model/solver/constraints.hpp"
#include "tway/context.hpp"
#include "tway/model.hpp"

namespace tway::model {

/// A model while it is read, with the checks and messages that all formats share. Line 0 stands
/// for the file as a whole.
class ModelBuilder {
 public:
  /// In add_test_row, for a cell that belongs to no parameter.
  static constexpr Column kNoColumn = ~Column{0};

  ModelBuilder(std::string_view source, ModelFormat format, const ModelOptions& options,
               const Context& context);

  /// To add rules to a model that is whole.
  ModelBuilder(Model whole, ModelFormat format, const ModelOptions& options,
               const Context& context);

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
  [[noreturn]] void refuse_over_limit(std::size_t line, std::string_view cause) const;
  void note(std::size_t line, std::string_view text);
  /// An error, unless the reading is lenient. That gets a note if it is to say what it does
  /// instead.
  void fail_unless_lenient(std::size_t line, std::string_view cause, std::string_view instead = {});
  /// Throws Interrupted if a stop was requested.
  void check_stop() const;
  /// Counts the work of turning comparisons into tables against its limit.
  void spend(std::size_t line, std::uint64_t steps);

  /// Counts values against the limits before a reader writes out a range or a reference.
  void check_room(std::size_t line, std::uint64_t values, std::uint64_t bytes = 0) const;
  /// The same for several parameters together.
  void check_totals(std::size_t line, std::uint64_t parameters, std::uint64_t values,
                    std::uint64_t bytes = 0) const;
  void add_parameter(ModelParameter parameter, std::size_t line);
  [[nodiscard]] std::optional<Column> find(std::string_view name) const {
    return names_.find(name);
  }
  /// Such as `unknown parameter "Papr"; did you mean "Paper"?`
  [[nodiscard]] std::string no_such_parameter(std::string_view name) const;
  [[nodiscard]] Column require(std::string_view name, std::size_t line) const;

  [[nodiscard]] int parse_strength(std::string_view text, std::size_t line) const;
  /// Sorts the columns and checks the strength against them.
  [[nodiscard]] Group make_group(std::vector<Column> columns, std::optional<int> strength,
                                 std::size_t line) const;
  /// Cells are spelled as in a suite, and `*` or nothing is unset unless it is a value.
  void add_test_row(std::span<const Column> columns, std::span<const std::string_view> cells,
                    std::size_t line);

  /// Prepares the constraints, refuses a contradiction and notes the values that never occur.
  Model finish(Method method = Method::kBest);

  [[nodiscard]] bool is_pict() const { return format == ModelFormat::kPict; }
  [[nodiscard]] bool is_uvl() const { return format == ModelFormat::kUvl; }

  const ModelFormat format;
  const ModelOptions& options;
  const Context& context;
  Model model;
  Circuit circuit;
  std::vector<Rule> rules;

 private:
  [[nodiscard]] std::string locate(std::size_t line, std::string_view text) const;

  NameIndex names_;
  std::vector<std::size_t> parameter_lines_;
  std::vector<NameIndex> test_values_;
  std::uint64_t values_ = 0;
  std::uint64_t bytes_ = 0;
  std::size_t notes_ = 0;
  std::uint64_t steps_ = 0;
};

/// What the names count for in ModelBuilder::check_room.
std::uint64_t value_bytes(std::span<const ModelValue> values);

/// Throws if no row is valid, and notes the values that no valid row holds.
void diagnose(ModelBuilder& builder);

}  // namespace tway::model
