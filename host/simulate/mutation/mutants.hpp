#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "simulate/mutation/expression.hpp"
#include "tway/context.hpp"
#include "tway/rows.hpp"

namespace tway::simulating {

/// The ten fault classes of general Boolean specifications, as Zong and co-authors use them.
enum class Mutation {
  /// Associative shift: a pair of brackets is left out.
  kAsf,
  /// Clause conjunction: c becomes (c & x), where x is any variable, c included, or its negation.
  kCcf,
  /// Clause disjunction: c becomes (c | x).
  kCdf,
  /// Expression negation: the sub-expression that one connective forms is negated.
  kEnf,
  /// Literal negation: c becomes !c.
  kLnf,
  /// Literal reference: c becomes another variable or its negation.
  kLrf,
  /// Missing literal: it is left out, with its connective.
  kMlf,
  /// Operator reference: an & is written as |, or the other way round.
  kOrf,
  /// Stuck at 0 or 1: c becomes a constant.
  kSa0,
  kSa1,
};

/// In the order of the enumeration.
inline constexpr auto kMutationNames = std::to_array<std::string_view>(
    {"asf", "ccf", "cdf", "enf", "lnf", "lrf", "mlf", "orf", "sa0", "sa1"});

/// Every expression that one such slip makes of this one, whether or not its meaning changes.
std::vector<Tokens> mutate(const Expression& expression, Mutation mutation);

struct MutantCount {
  std::size_t made = 0;
  /// Those whose truth table differs from the original's.
  std::size_t faulty = 0;
};

struct Mutants {
  Formula original;
  /// Equivalent mutants are dropped. Two that differ from the original in the same way both stay.
  std::vector<Formula> faulty{};
  /// In the order of kMutationNames.
  std::array<MutantCount, kMutationNames.size()> counts{};
  /// The tests, of all 2^variables, for which the original is true.
  std::size_t true_tests = 0;
};

Mutants make_mutants(const Expression& expression, const Context& context);

/// For each faulty mutant, the position from 1 of the first test that tells it from the original,
/// or 0 if none does. A test has one cell, 0 or 1, for each variable.
std::vector<std::size_t> first_detections(const Mutants& mutants, const Rows& tests);

}  // namespace tway::simulating
