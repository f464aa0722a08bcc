#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tway/context.hpp"
#include "tway/suite.hpp"

namespace tway {

struct Model;

enum class Strategy { kAsps, kIcbp, kInctpri, kArt, kRandom, kReverse, kOriginal };

/// How ASPS weighs the strengths.
struct Weights {
  enum class Kind { kEqual, kHalving, kRandom, kList };
  Kind kind = Kind::kEqual;
  /// For kList, one per strength from 1. Only their ratios matter.
  std::vector<std::uint64_t> list{};
};

/// These read the command line's spellings, and throw InputError with the choices.
Strategy parse_strategy(std::string_view text);
Weights parse_weights(std::string_view text);
/// "300", or "10%" of `rows`: rounded down, and at least one.
std::size_t parse_limit(std::string_view text, std::size_t rows);

struct PrioritizeOptions {
  /// Left out, it is chosen from the model, the suite or the weights, and raised when it runs dry.
  std::optional<int> strength{};
  Strategy strategy = Strategy::kAsps;
  Weights weights{};
  /// With a seed ties are broken at random; without, the earliest row wins.
  std::optional<std::uint64_t> seed{};
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  const Model* model = nullptr;

  /// Empty, or one per row, in any fixed-point unit. The budget is in the same unit.
  std::vector<std::uint64_t> costs{};
  std::optional<std::uint64_t> budget{};
  /// Rows already run: they count as covered and are left out.
  std::vector<RowIndex> done{};
  /// Rows already run that the suite lacks. Parameters and values are matched by their text.
  Suite done_elsewhere{};
  /// Rows that must lead, in this order. They count toward the limit and the budget.
  std::vector<RowIndex> first{};

  /// Each of these fills the field of the same name in the result, and costs further passes.
  bool annotations = false;
  bool summary = false;
  bool report = false;
};

/// One entry per row of the order, each taken at the moment when the row was chosen.
struct Annotations {
  /// The highest strength scored.
  int strengths = 0;
  /// Row after row, strengths 1 to `strengths`.
  std::vector<std::uint64_t> uvcds{};
  std::vector<double> wasd{};
  /// The percentage of the required combinations that this row and those before it cover.
  std::vector<double> coverage{};
};

struct Ordering {
  std::vector<RowIndex> order{};
  /// The strength at the start; 0 if the strategy and the figures asked for needed none.
  int strength = 0;
  /// The positions in `order` from which the automatic strength was one higher.
  std::vector<std::size_t> raises{};
  /// Rows that break the model's constraints.
  std::vector<RowIndex> invalid_rows{};
  /// A stop was requested: `order` holds the rows chosen so far, and the fields below are empty.
  bool interrupted = false;

  Annotations annotations{};
  /// Lines of text that set this order beside the given one. Empty if the suite is too large for
  /// it.
  std::string summary{};
  /// A whole HTML page.
  std::string report{};
};

/// Orders the rows so that those that add the most come first.
Ordering prioritize(const Suite& suite, const PrioritizeOptions& options = {},
                    const Context& context = {});

}  // namespace tway
