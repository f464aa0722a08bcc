#include "prioritize/memory.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/machine.hpp"
#include "base/messages.hpp"
#include "measure/holders.hpp"
#include "tway/text.hpp"

namespace tway::ordering {
namespace {

constexpr std::uint64_t kIndexBytes = sizeof(RowIndex);
constexpr std::uint64_t kCountBytes = sizeof(std::uint64_t);

Context leave_room(const measure::ScoredSuite& scored, std::uint64_t bytes,
                   std::string_view purpose, std::string_view advice, const Context& context) {
  // With a model or foreign rows, the scored suite has both of these as its own.
  if (&scored.rows() != &scored.cells()) {
    bytes += (scored.rows().cells.size() + scored.cells().cells.size()) * sizeof(Value);
  }
  return base::leave_room(bytes, purpose, advice, context);
}

/// Its place in an order, in the engine's copy of that, and on the curves. The engine counts the
/// room to turn one order's UVCDs into curves.
std::uint64_t measured_row_bytes(std::uint64_t layers) {
  return 2 * kIndexBytes + layers * kCountBytes;
}

std::string advice_on_figures() {
  return "raise " + base::option("max_memory") + ", or ask for fewer rows or figures";
}

/// What estimates keep beyond the curves of exact figures.
Context leave_room_for_draws(const measure::ScoredSuite& scored, int strength,
                             const measure::Sampling& sampling, std::uint64_t orders,
                             std::uint64_t rows, const Context& context) {
  const std::vector<engine::Layer> layers = scored.layers(strength);
  const std::uint64_t estimated = std::ranges::count_if(
      layers, [&](const auto& layer) { return measure::is_estimated(scored, layer, sampling); });
  if (estimated == 0) return context;
  // Those strengths, and what is required, have their hits and a curve for each order. Making one
  // takes two more for each order.
  const std::uint64_t curves = (estimated + 1) * (orders + 1) + 2 * orders;
  constexpr std::string_view kPurpose = "counting the draws for each row";
  Context left =
      base::leave_room(rows * curves * kCountBytes, kPurpose, advice_on_figures(), context);
  // The estimator and the engine take these off themselves, but only once the order is made.
  base::require_memory(orders * measure::Holders::memory_needed(scored.rows(), rows) +
                           scored.rows().size() * (4 * kIndexBytes + kCountBytes),
                       kPurpose, advice_on_figures(), left);
  return left;
}

}  // namespace

Context context_to_order(const measure::ScoredSuite& scored, const Conditions& conditions,
                         const Context& context) {
  // The remaining rows, the order, and a phase's copy of both.
  std::uint64_t per_row = 3 * kIndexBytes;
  if (conditions.may_raise) per_row += kIndexBytes;
  if (!conditions.costs.empty()) per_row += 2 * kCountBytes;
  if (!conditions.priorities.empty()) per_row += kCountBytes;
  if (!conditions.priorities.empty() || !conditions.switches.empty()) per_row += 2 * kCountBytes;
  const std::uint64_t of_done = conditions.done.size() * kCountBytes * conditions.strength;
  return leave_room(scored, per_row * scored.size() + of_done, "ordering so many rows",
                    "raise " + base::option("max_memory"), context);
}

Context context_to_measure(const measure::ScoredSuite& scored, const PrioritizeOptions& options,
                           int strength, std::size_t rows, std::size_t raises,
                           const Context& context) {
  const std::uint64_t orders = options.report ? 3 : options.summary ? 2 : 1;
  const std::uint64_t layers = strength == 0 ? 0 : scored.layers(strength).size();
  // The engine's room later holds the annotations.
  std::uint64_t per_row = orders * measured_row_bytes(layers);
  if (options.annotations) {
    const std::uint64_t curves = layers + (raises > 0 ? layers + raises : 0);
    per_row = std::max(per_row, kIndexBytes + (curves + raises + 2) * kCountBytes);
    if (options.sample) per_row += (2 * layers + 2) * sizeof(Interval);
  }
  const bool has_figures = options.annotations || orders > 1;
  rows += options.done.size();
  Context left = leave_room(scored, (has_figures ? per_row : kIndexBytes) * rows,
                            "measuring the order", advice_on_figures(), context);
  if (!has_figures || strength == 0) return left;
  return leave_room_for_draws(scored, strength, {options.sample}, orders, rows, left);
}

Context context_for_curves(const measure::ScoredSuite& scored, int strength,
                           const measure::Sampling& sampling, std::size_t orders, std::size_t rows,
                           const Context& context) {
  const std::uint64_t layers = scored.layers(strength).size();
  // The engine's table for hashing rows is gone before the first curve is made.
  const std::uint64_t reused = std::min(4 * kIndexBytes, layers * kCountBytes);
  const Context left = leave_room(scored, rows * (orders * measured_row_bytes(layers) - reused),
                                  "keeping the counts of " + text::count_of(rows, "row"),
                                  advice_on_figures(), context);
  return leave_room_for_draws(scored, strength, sampling, orders, rows, left);
}

}  // namespace tway::ordering
