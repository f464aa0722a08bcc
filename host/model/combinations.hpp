#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/space.hpp"
#include "tway/context.hpp"
#include "tway/coverage.hpp"
#include "tway/model.hpp"
#include "tway/rows.hpp"

/// A combination is valid if some valid row earns it: the row holds it and has no negative value
/// outside it. Rows and layers here are in the model's columns and codes.
namespace tway::model {

/// What is required, each group with its strength set: first all required parameters at `strength`,
/// then the groups and sub-models whose own strength, cut to their size, is higher.
std::vector<Group> required_groups(const Model& model, int strength);

/// One layer for each strength from 1 to the highest that the model requires: every column set up
/// to `strength`, and above it the sets inside groups and sub-models. Only required parameters
/// are in them.
engine::Space required_space(const Model& model, int strength);

/// How many of the layer's combinations are valid; saturates at base::kTooMany. `witnesses` only
/// save work: they may be none, partial or invalid. Throws Interrupted on a stop.
std::uint64_t count_valid(const Model& model, const engine::Layer& layer,
                          const Rows& witnesses = {}, const Context& context = {});

/// Takes rising columns and a value for each. Returns whether to go on.
using CombinationVisitor = std::function<bool(std::span<const Column>, std::span<const Value>)>;

/// Visits the layer's valid combinations that no row earns, set by set in the order of
/// engine::for_each_set. Invalid rows earn nothing. Throws Interrupted on a stop.
void for_each_missing(const Model& model, const engine::Layer& layer, const Rows& rows,
                      const CombinationVisitor& visit, const Context& context = {});

/// For each parameter, what the rows earn of the layer's valid combinations that involve it.
std::vector<Share> coverage_by_parameter(const Model& model, const engine::Layer& layer,
                                         const Rows& rows, const Context& context = {});

}  // namespace tway::model
