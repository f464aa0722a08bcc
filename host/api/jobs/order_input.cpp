#include "api/jobs/order_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "suite/side_files/amounts.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/side_files.hpp"

namespace tway::jobs {
namespace {

double parse_until(const std::string& given) {
  // A bare 0.9 is as likely to mean 90%.
  if (!text::trim(given).ends_with('%') || parse_percent(given) == 0) {
    throw InputError(
        fmt::format("{} is not a percentage above 0, such as 95%", text::quote(given)));
  }
  return parse_share(given);
}

/// An amount for each row: a column of the suite, or a table of one column beside it.
std::pair<Table, Column> amounts_in(const Argument& given, const Table& suite) {
  const auto* own = std::get_if<Table>(&given);
  if (own == nullptr) return {suite, column_of(suite, given)};
  if (own->size() != suite.size()) {
    throw InputError(fmt::format("{} has {} for {}", own->source(),
                                 text::count_of(own->size(), "item"),
                                 text::count_of(suite.size(), "row")));
  }
  return {*own, 0};
}

/// "NAME=VALUE:FACTOR", or a table of one row with those three cells.
Favour favour_in(const Argument& given, const Suite& suite) try {
  const auto* table = std::get_if<Table>(&given);
  if (table == nullptr) return parse_favour(text_of(given), suite);
  const std::vector<std::string> cells = table->row(0);
  return {cells.at(0), cells.at(1), suite::read_number(cells.at(2)).value_or(0)};
} catch (const InputError& error) {
  throw InputError(with_options("--favour: ") + base::unspelled(error));
}

/// The caller's rows come first, and those that it leaves follow as they stand.
void lead_with(const OwnOrder& own_order, const LoadedSuite& loaded, PrioritizeOptions& request) {
  if (!request.costs.empty() || !request.priorities.empty() || !request.favours.empty() ||
      !request.history.empty() || request.effort > 0 || request.budget_percent || request.until ||
      request.sample) {
    throw InputError(
        with_options("a strategy function chooses the rows itself, so it takes no costs, "
                     "priorities, --until, --effort or --sample"));
  }
  Scoring scoring{loaded.suite, loaded.model, {}, request.done};
  scoring.options = {request.strength, request.weights, request.seed.value_or(0), nullptr,
                     request.done_elsewhere};
  std::ranges::copy(request.first, std::back_inserter(scoring.covered));
  std::ranges::copy(own_order(std::move(scoring)), std::back_inserter(request.first));
  request.strategy = Strategy::kOriginal;
}

}  // namespace

void declare_weights(Options& options, Weights& weights) {
  options.parsed("--weights", "W", weights, parse_weights,
                 "equal (default), halving, random, or one per strength, such as 3,0,1");
}

void OrderInput::declare(Options& options) {
  const auto set_strategy = [this](const Argument& given) {
    if (const auto* own = std::get_if<OwnOrder>(&given)) {
      own_order_ = *own;
    } else {
      typed_.strategy = parse_strategy(text_of(given));
    }
  };
  options.add(Option::Kind::kValue, "--strategy", "asps|icbp|inctpri|art|random|reverse|original",
              set_strategy, "Default: asps");
  declare_weights(options, typed_.weights);
  options.parsed("--sample", "auto|N", typed_.sample, parse_sample,
                 "Score about N column sets of each strength, for a suite of any size");
  options.heading("Which rows");
  options.text("--limit", "N|P%", limit_, "Stop after that many rows");
  options.parsed("--until", "P%", typed_.until, parse_until,
                 "Stop once the rows hold that share of what the whole suite holds");
  options.whole("--effort", typed_.effort, 0, kMaxEffort,
                "0 (default) to 9: search for a better set of rows within the limit");
  options.parsed("--shard", "I/N", typed_.shard, parse_shard,
                 "Only part I of N, which cost about the same");
  options.input("--done", "FILE", done_, "Rows already run: covered, and left out");
  options.input("--first", "FILE", first_, "Rows that must lead, in that order");
  options.flag("--skip-unknown", skip_unknown_,
               "Pass over lines of --done and --first that match no row");

  options.heading("Priorities");
  options.input("--priority", "COL", priority_, "Numbers above 0 that multiply the rows' scores");
  options.inputs("--favour", "NAME=VALUE[:FACTOR]", favours_,
                 "Multiply the priority of the rows with that value (default 2)");
  options.inputs("--history", "FILE", history_,
                 "Past outcomes, as a table or JUnit XML: values that failed come sooner");

  options.heading("Costs");
  options.input("--cost", "COL", cost_, "Order by gain per cost");
  options.repeated("--durations", "FILE", durations_, "Take the costs from JUnit XML");
  options.option(
      "--budget", "X|P%",
      [this](const std::string& given) {
        if (text::trim(given).ends_with('%')) {
          typed_.budget_percent = parse_share(given);
        } else {
          amounts_.budget = given;
        }
      },
      "The most that the rows may cost, or a share of the suite's; without costs, rows");
  options.repeated("--switch-cost", "NAME=COST", switch_costs_,
                   "Added to a row's cost if that parameter differs from the row before");
  options.text("--default-cost", "X|median", amounts_.default_cost,
               "For rows without a cost, such as new tests");
  options.choice<CostSpelling>("--cost-format", amounts_.spelling,
                               {{"decimal-point", CostSpelling::kDecimalPoint},
                                {"decimal-comma", CostSpelling::kDecimalComma},
                                {"m:s", CostSpelling::kMinutesSeconds},
                                {"h:m", CostSpelling::kHoursMinutes}},
                               "How to read a cost such as 1,234 or 1:30");
}

bool OrderInput::leaves_rows_out(const BasicJob& job) {
  return std::ranges::any_of(std::array{"--limit", "--until", "--budget", "--shard", "--done"},
                             [&](const char* option) { return job.was_given(option); });
}

std::vector<Column> OrderInput::set_aside(BasicJob& job, const Table& table) {
  if (cost_ && !durations_.empty()) {
    throw InputError(with_options("--cost and --durations both give the costs; keep one"));
  }
  if (!done_ && !first_) job.warn_unused({"--skip-unknown"}, "without --done or --first");
  if (!has_costs()) job.warn_unused({"--default-cost"}, "without --cost or --durations");
  if (!leaves_rows_out(job)) job.warn_unused({"--effort"}, "unless some rows are left out");
  if (typed_.strategy != Strategy::kAsps && !job.was_given("--annotate")) {
    job.warn_unused({"--weights"}, "with this strategy");
  }
  std::vector<Column> columns;
  for (const auto* given : {&cost_, &priority_}) {
    if (*given && !std::holds_alternative<Table>(**given)) {
      columns.push_back(column_of(table, **given));
    }
  }
  const BasicJob::Reading reading(job);
  const auto set_aside_names = [&](std::span<const TestCase> tests) {
    const std::optional<Column> names = find_name_column(table, tests);
    if (names && std::ranges::count(columns, *names) == 0) columns.push_back(*names);
  };
  for (const std::string& path : durations_) {
    job.claims.input(path);
    std::ranges::move(read_junit(path, job.context), std::back_inserter(timed_tests_));
  }
  if (!durations_.empty()) set_aside_names(timed_tests_);
  // The notes come when the history is read in earnest.
  for (const Argument& past : history_) {
    if (std::holds_alternative<Table>(past)) continue;
    const std::string& path = text_of(past);
    job.claims.input(path);
    if (is_junit_file(path)) set_aside_names(read_junit(path));
  }
  return columns;
}

void OrderInput::add_costs(BasicJob& job, const Table& table, PrioritizeOptions& request) const {
  if (!has_costs() && switch_costs_.empty()) {
    if (!amounts_.budget) return;
    const auto rows = text::parse_whole(text::trim(*amounts_.budget));
    if (!(rows > 0U)) {
      throw InputError(with_options("without --cost or --durations, --budget counts rows, and ") +
                       text::quote(*amounts_.budget) + " is no such count");
    }
    request.limit = std::min<std::size_t>(request.limit, *rows);
    return;
  }
  CostOptions amounts = amounts_;
  for (const std::string& given : switch_costs_) {
    const std::size_t sign = given.rfind('=');
    if (sign == std::string::npos) {
      throw InputError(with_options("--switch-cost: ") + text::quote(given) + " is not NAME=COST");
    }
    request.switch_costs.push_back({given.substr(0, sign)});
    amounts.switch_costs.push_back(given.substr(sign + 1));
  }
  Costs costs;
  if (cost_) {
    const auto [listed, column] = amounts_in(*cost_, table);
    costs = read_costs(listed, column, amounts, job.context);
  } else {
    costs = durations_.empty() ? read_costs(table, std::nullopt, amounts, job.context)
                               : read_durations(table, timed_tests_, amounts, job.context);
  }
  for (std::size_t at = 0; at < switch_costs_.size(); ++at) {
    request.switch_costs[at].cost = costs.switch_costs[at];
  }
  request.costs = std::move(costs.rows);
  request.budget = costs.budget;
  request.cost_unit = {.scale = costs.scale, .durations = costs.durations};
}

void OrderInput::add_priorities(BasicJob& job, const LoadedSuite& loaded,
                                PrioritizeOptions& request) const {
  const Table& table = loaded.table;
  if (priority_) {
    const auto [listed, column] = amounts_in(*priority_, table);
    request.priorities = read_priorities(listed, column, amounts_.spelling);
  }
  for (const Argument& given : favours_) request.favours.push_back(favour_in(given, loaded.suite));
  const BasicJob::Reading reading(job);
  const PastRunsOptions how{.read = {.encoding = job.encoding}, .columns = loaded.choice};
  for (const Argument& past : history_) {
    const auto* runs = std::get_if<Table>(&past);
    request.history.push_back(
        runs ? read_past_runs(*runs, loaded.suite, how, job.context)
             : read_past_runs(text_of(past), table, loaded.suite, how, job.context));
  }
}

void OrderInput::add_given_rows(BasicJob& job, const LoadedSuite& loaded, const TableInput& tables,
                                PrioritizeOptions& request) const {
  const Table& table = loaded.table;
  RowMatcher matcher(table, loaded.parameters, loaded.suite, loaded.choice, job.context);
  matcher.skip_unknown = skip_unknown_;
  if (done_) {
    const auto rows = positions_in(*done_, "--done", table.size());
    DoneRows done =
        rows ? DoneRows{*rows} : matcher.take_done(tables.read_excerpt(job, *done_, table));
    request.done = std::move(done.rows);
    request.done_elsewhere = std::move(done.elsewhere);
  }
  if (first_) {
    const auto rows = positions_in(*first_, "--first", table.size());
    request.first = rows ? *rows : matcher.take_first(tables.read_excerpt(job, *first_, table));
  }
}

PrioritizeOptions OrderInput::request(BasicJob& job, const LoadedSuite& loaded,
                                      const TableInput& tables, std::optional<int> strength) {
  PrioritizeOptions request = typed_;
  request.strength = strength;
  request.seed = job.seed;
  request.model = loaded.model_or_null();
  request.table = &loaded.table;
  if (const auto id = find_id_column(loaded.table)) {
    const auto is_id = [&](const auto& name) { return loaded.table.require_column(name) == id; };
    if (std::ranges::none_of(loaded.choice.ignore, is_id) &&
        !std::ranges::binary_search(loaded.parameters, *id)) {
      request.report_columns = {*id};
    }
  }
  request.cut = job.is_heard();
  if (!limit_.empty()) request.limit = parse_limit(limit_, loaded.table.size());
  add_costs(job, loaded.table, request);
  timed_tests_ = std::vector<TestCase>();
  add_priorities(job, loaded, request);
  if (done_ || first_) add_given_rows(job, loaded, tables, request);
  if (own_order_) lead_with(own_order_, loaded, request);
  return request;
}

std::string OrderInput::describe(const LoadedSuite& loaded, const PrioritizeOptions& request,
                                 const Ordering& ordering) const {
  std::string line = fmt::format("{}: {}. Ordered {}", loaded.table.source(), loaded.describe(),
                                 text::count_of(ordering.order.size(), "row"));
  if (request.shard.count > 1) {
    line += fmt::format(" of shard {}/{}", request.shard.number, request.shard.count);
  }
  if (ordering.strength > 0) line += fmt::format(" at strength {}", ordering.strength);
  if (!ordering.raises.empty()) {
    line += fmt::format(", raised to {}", ordering.strength + ordering.raises.size());
  }
  if (ordering.sampled) line += ", on samples of the column sets";
  if (done_) line += fmt::format(", leaving out {} done", request.done.size());
  if (!request.costs.empty()) {
    line += fmt::format(", for a cost of {}", format_cost(request.cost_unit, ordering.cost));
  }
  if (!switch_costs_.empty()) {
    line += fmt::format(" with {} {}", text::with_commas(ordering.switches),
                        ordering.switches == 1 ? "switch" : "switches");
  }
  line += '.';
  if (ordering.cut && !ordering.cut->text.empty()) {
    line += (request.shard.count > 1 ? "\nAll shards together: " : "\n") + ordering.cut->text;
  }
  return line;
}

}  // namespace tway::jobs
