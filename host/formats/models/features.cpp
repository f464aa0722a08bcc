#include "formats/models/features.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "model/limits.hpp"

namespace tway::model {
namespace {

/// From the last child to the first, `rest[n]` says that at least n of those so far are selected.
Ref at_least(Circuit& circuit, std::span<const Feature> children, std::size_t least) {
  if (least > children.size()) return kFalse;
  std::vector<Ref> rest(least + 1, kFalse);
  rest.front() = kTrue;
  for (std::size_t child = children.size(); child-- > 0;) {
    for (std::size_t count = least; count > 0; --count) {
      Branches branches;
      branches.add(0, rest[count]);
      branches.add(1, rest[count - 1]);
      rest[count] = circuit.select(children[child].column, std::move(branches));
    }
  }
  return rest.back();
}

}  // namespace

Feature add_feature(ModelBuilder& builder, std::string name, std::size_t depth, std::size_t line) {
  if (depth > kMaxNesting) {
    builder.refuse_over_limit(line,
                              fmt::format("features may nest at most {} levels", kMaxNesting));
  }
  const Feature feature{static_cast<Column>(builder.model.parameters.size()), line};
  builder.add_parameter(
      {std::move(name), {{.name = "false", .json = true}, {.name = "true", .json = true}}}, line);
  if (depth == 0) builder.rules.push_back({is_selected(builder, feature.column), line});
  return feature;
}

Ref is_selected(ModelBuilder& builder, Column feature) {
  return builder.circuit.select(feature, {{0, 1}, {kFalse, kTrue}});
}

/// By halves, so that the size is n log n and not that of all pairs.
Ref at_most_one(Circuit& circuit, std::span<const Ref> conditions) {
  if (conditions.size() <= 1) return kTrue;
  const auto left = conditions.first(conditions.size() / 2);
  const auto right = conditions.subspan(left.size());
  const Ref in_both = circuit.all(std::vector{circuit.any({left.begin(), left.end()}),
                                              circuit.any({right.begin(), right.end()})});
  return circuit.all(
      std::vector{at_most_one(circuit, left), at_most_one(circuit, right), negate(in_both)});
}

void add_feature_group(ModelBuilder& builder, Feature parent, std::span<const Feature> children,
                       std::size_t least, std::size_t most, std::size_t line) {
  Circuit& circuit = builder.circuit;
  const Ref chosen = is_selected(builder, parent.column);
  const bool all = least == children.size() && most >= least;
  std::vector<Ref> selected;
  for (const Feature& child : children) {
    selected.push_back(is_selected(builder, child.column));
    builder.rules.push_back({circuit.implies(selected.back(), chosen), child.line});
    if (all) builder.rules.push_back({circuit.implies(chosen, selected.back()), child.line});
  }
  if (all) return;
  if (least <= 1 && (most == 1 || most >= children.size())) {
    if (least == 1) builder.rules.push_back({circuit.implies(chosen, circuit.any(selected)), line});
    if (most == 1) builder.rules.push_back({at_most_one(circuit, selected), line});
    return;
  }
  if (children.size() > kMaxNesting) {
    builder.refuse_over_limit(
        line, fmt::format("a group with such bounds may have at most {} features", kMaxNesting));
  }
  // Each bound is a rule of its own, since only then can propagation count.
  builder.rules.push_back({circuit.implies(chosen, at_least(circuit, children, least)), line});
  if (most < children.size()) {
    builder.rules.push_back({negate(at_least(circuit, children, most + 1)), line});
  }
}

}  // namespace tway::model
