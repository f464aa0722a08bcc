#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/rules/builder.hpp"
#include "model/solver.hpp"
#include "model/solver/conflict.hpp"

namespace tway::model {
namespace {

constexpr std::size_t kMaxNamed = 10;

[[noreturn]] void refuse_contradiction(const ModelBuilder& builder, std::span<const Value> unset) {
  const Conflict conflict = find_conflict(*builder.model.constraints, unset, builder.context.stop);
  builder.fail(0,
               fmt::format("no row is valid: {} {}{}", name_rules(conflict.lines),
                           conflict.lines.size() == 1 ? "can never hold" : "cannot all hold",
                           conflict.through_negatives ? " with at most one negative value" : ""));
}

/// `row` is all unset, and is left so.
std::vector<std::string> impossible_values(const Model& model, Column column, Solver& solver,
                                           std::span<Value> row) {
  const Constraints& constraints = *model.constraints;
  const auto& facts = constraints.columns[column];
  const auto in_reach = [&](Column other) {
    return std::ranges::any_of(constraints.columns[other].segments, &Segment::negative);
  };
  std::vector<std::string> names;
  for (const Segment& segment : facts.segments) {
    if (solver.can_cover({&column, 1}, {&segment.first, 1})) continue;
    if (!constraints.needing_negative.empty() ||
        std::ranges::any_of(solver.linked_columns(column), in_reach)) {
      row[column] = segment.first;
      const bool beside_a_negative = solver.can_complete(row);
      row[column] = kUnset;
      if (beside_a_negative) continue;
    }
    for (std::size_t at = 0; at < segment.count; ++at) {
      const std::string& name = model.parameters[column].values[segment.first + at].name;
      names.push_back(name.empty() ? "empty" : name);
    }
  }
  return names;
}

}  // namespace

void diagnose(ModelBuilder& builder) {
  const Model& model = builder.model;
  Solver solver(model, builder.context.stop);
  std::vector<Value> row(model.parameters.size(), kUnset);
  const auto never = [](const Rule& rule) { return rule.condition == kFalse; };
  if (std::ranges::any_of(model.constraints->rules, never) || !solver.can_complete(row)) {
    refuse_contradiction(builder, row);
  }

  // Features that are always or never selected are usual, and a large model has thousands.
  using enum ModelFormat;
  if (builder.format == kDimacs || builder.format == kFeatureIde || builder.format == kUvl) return;
  std::size_t affected = 0;
  for (Column column = 0; column < row.size(); ++column) {
    builder.check_stop();
    std::vector<std::string> names = impossible_values(model, column, solver, row);
    if (names.empty() || ++affected > kMaxNamed) continue;
    if (names.size() > kMaxNamed) {
      names[kMaxNamed - 1] = text::count_of(names.size() - kMaxNamed + 1, "other value");
      names.resize(kMaxNamed);
    }
    builder.note(0, fmt::format("{} can never be {}", model.parameters[column].name,
                                join_words(names, "or")));
  }
  if (affected > kMaxNamed) {
    builder.note(0, fmt::format("some value can never occur in {} too",
                                text::count_of(affected - kMaxNamed, "other parameter")));
  }
}

}  // namespace tway::model
