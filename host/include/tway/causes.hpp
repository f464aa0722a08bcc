#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tway/locate.hpp"
#include "tway/suite.hpp"

/// Causes in words. Every command and language words them through these functions.
namespace tway {

/// Such as `Math=-ffast-math, Opt is not -O0, Tile >= 128`.
std::string describe_cause(const Cause& cause, const std::vector<Parameter>& parameters);

/// A rule in PICT's syntax that forbids it, such as `IF [Math] = "-ffast-math" THEN [Opt] =
/// "-O0";`. The model, if there is one, says which values are negative.
std::string excluding_rule(const Cause& cause, const std::vector<Parameter>& parameters,
                           const Model* model = nullptr);

/// A further line under a cause, such as "Output" with what its failure printed.
struct CauseDetail {
  std::string label;
  std::string text;
};
using CauseDetails = std::function<std::vector<CauseDetail>(const Cause&)>;

/// A paragraph for each cause: its words, rivals, runs, any details, and its rule.
std::string causes_text(const Diagnosis& diagnosis, const std::vector<Parameter>& parameters,
                        const Model* model = nullptr, const CauseDetails& details = {});

}  // namespace tway
