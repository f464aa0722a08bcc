#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "model/rules/builder.hpp"

/// What the formats of feature models share. A feature is a parameter that is false or true.
namespace tway::model {

struct Feature {
  Column column = 0;
  std::size_t line = 0;
};

/// `depth` counts its ancestors. The root is always selected.
Feature add_feature(ModelBuilder& builder, std::string name, std::size_t depth, std::size_t line);
Ref is_selected(ModelBuilder& builder, Column feature);

/// Each child needs its parent, and a selected parent has from `least` to `most` of these children.
void add_feature_group(ModelBuilder& builder, Feature parent, std::span<const Feature> children,
                       std::size_t least, std::size_t most, std::size_t line);

Ref at_most_one(Circuit& circuit, std::span<const Ref> conditions);

}  // namespace tway::model
