#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "measure/scored_suite.hpp"
#include "prioritize/batch.hpp"
#include "simulate/plan/keys.hpp"
#include "simulate/plan/study.hpp"
#include "tway/coverage.hpp"
#include "tway/generate.hpp"
#include "tway/sample.hpp"

/// The subjects of an ordering study: their inputs, strategies and figures.
namespace tway::simulating {

struct Planting {
  std::size_t faults = 0;
  /// The relative share of the faults of one value, of two, and so on.
  std::vector<std::uint64_t> size_weights{};
};

/// A fault is a combination, drawn evenly: first its size, then that many of `columns`, then a
/// value for each. A row detects it if it holds it and is not among the `invalid`. Some may go
/// undetected.
FaultMatrix plant_faults(const Planting& planting, const Rows& rows,
                         std::span<const Column> columns, std::span<const RowIndex> invalid,
                         std::uint64_t seed);

/// Makes the faults that more than so many percent of the rows detect undetectable.
void drop_easy_faults(FaultMatrix& faults, double percent);

using Order = std::vector<RowIndex>;

/// Orders that come from the user: from files, or from a function.
struct SuppliedOrder {
  std::string name;
  /// One for each run, or one for all. Each may be a prefix.
  std::vector<Order> by_run{};
  /// Where they are yet to come from a function.
  const OwnStrategy* strategy = nullptr;
};

/// From the key `orders`, and then the caller's strategies. `rows` is absent after a mistake.
std::vector<SuppliedOrder> read_supplied_orders(Keys& keys, std::optional<std::size_t> rows);

/// Asks the function for the order of every run, and returns a digest of them all. The seed of
/// `request` is the subject's.
std::uint64_t collect_orders(SuppliedOrder& supplied, OrderRequest request, std::uint32_t runs,
                             const Context& context);

/// The sets of faults that are left out of the history in turn.
struct LeftOut {
  Words names{};
  /// By fault.
  std::vector<std::size_t> set_of{};
};

/// What the files and keys of a subject of an ordering study hold.
struct OrderingInputs {
  /// Either may be absent, and both if there was a mistake.
  std::shared_ptr<const Model> model{};
  std::optional<Suite> suite{};
  /// Empty, or one for each row.
  std::vector<std::uint64_t> costs{};
  Sample sample{};
  std::vector<SuppliedOrder> orders{};
  /// At most one of these.
  std::optional<FaultMatrix> faults{};
  std::optional<Planting> planting{};
  LeftOut left_out{};
  /// Faults that more than this percentage of the rows detect do not count.
  std::optional<double> max_detection{};
};

OrderingInputs read_ordering_inputs(Keys& keys, const Context& context);

/// What one strategy gives in one run.
struct Ordered {
  /// One, or with history one for each set of faults that is left out.
  std::vector<Order> orders{};
  /// For each order, if times are asked for.
  double seconds = kNoValue;
};

struct OrderingStrategy {
  enum class Basis { kSeed, kCosts, kSample, kNoChance, kDefault, kHistory, kSupplied };

  std::string name{};
  Basis basis = Basis::kSeed;
  ordering::Variant variant{};
  /// For kSupplied: its place among the inputs' orders.
  std::size_t supplied = 0;
  /// Set where every run would give the same.
  std::optional<Ordered> constant{};
};

/// All that the runs of one subject share.
struct OrderingJob {
  OrderingInputs inputs{};
  std::optional<measure::ScoredSuite> scored{};
  /// Generates the suite, if there is only a model.
  Method method = Method::kIpog;
  std::uint32_t runs = 0;
  /// 0 until it is chosen.
  int strength = 0;
  bool timed = false;
  /// In percent, of the rows and of their cost.
  std::vector<double> budgets{};
  std::vector<OrderingStrategy> strategies{};
};

std::vector<OrderingStrategy> read_strategies(Keys& keys, const OrderingInputs& inputs);

/// Makes the orders that no seed changes, and has the other strategies take one step, which refuses
/// at once what does not fit.
void prepare_strategies(OrderingJob& job, const Context& context);

/// Whether the strategy's own part of the order is the same in every run.
bool is_fixed(const OrderingJob& job, const OrderingStrategy& strategy);

/// Run after run, one for each strategy; empty for a constant one. Unless they are timed, the
/// strategies of all runs go to the back end together.
std::vector<Ordered> order_runs(const OrderingJob& job, std::span<const RunSeed> runs,
                                const Context& context);

/// Gives the subject its metrics and its ways to run and to trace. Call `prepare_strategies` first.
void add_metrics_and_runs(std::shared_ptr<const OrderingJob> job, Subject& subject,
                          const Context& context);

}  // namespace tway::simulating
