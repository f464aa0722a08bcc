#include "run/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "locate/evidence/checks.hpp"
#include "run/results/failure_line.hpp"
#include "run/results/figures.hpp"
#include "run/results/saved_runs.hpp"
#include "tway/errors.hpp"

namespace tway::running {
namespace {

constexpr std::size_t kMostOutputsKept = 1000;
// So many failures and no pass point to the test itself, which no further row would mend.
constexpr std::size_t kFailuresToBlameTheTest = 8;

class Runner {
 public:
  Runner(NamedResults known, const Test& test, const RunOptions& options, const Context& context)
      : test_(test), options_(options), context_(context), named_(std::move(known)) {
    named_.details.resize(named_.results.outcomes.size());
  }

  RunReport run(std::size_t chosen) {
    for (RowIndex row = 0; row < chosen; ++row) chosen_.push_back(real_row(row));
    std::vector<RowRun> saved_follow_ups = resume();
    run_chosen();
    for (RowRun& follow_up : saved_follow_ups) add_follow_up(std::move(follow_up));
    search();
    const bool is_replay = !chosen_.empty() && runs_now_ == 0 && !has_new_limit_;
    if (is_replay && report_.end != SearchEnd::kInterrupted) check_replay();
    report_.named = std::move(named_);
    return std::move(report_);
  }

 private:
  [[nodiscard]] RowRun real_row(RowIndex row) const {
    const auto cells = named_.results.rows[row];
    return {{cells.begin(), cells.end()}, test_.names.empty() ? "" : test_.names[position_of(row)]};
  }

  [[nodiscard]] RowIndex position_of(RowIndex row) const { return named_.origins[row].row; }

  /// Applies the threshold to a run that would pass.
  void judge(RowRun& ended) const {
    TestRun& run = ended.run;
    locating::check_outcome(run.outcome);
    if (run.outcome != Outcome::kPass) return;
    if (!run.number) run.number = last_number(readable_output(run));
    if (!options_.threshold.is_set()) return;
    if (!run.number) {
      throw InputError(fmt::format(
          "{} passed{}, but gave no number to judge; a command must print it last, with a decimal "
          "point, and a function must return it",
          label_of(ended, named_.parameters), ended.is_resumed ? " in " + options_.save : ""));
    }
    run.outcome = options_.threshold.judge(*run.number);
    run.reason =
        fmt::format("{}, and the limit is {}", *run.number, limit_text(options_.threshold));
  }

  [[noreturn]] void refuse_saved(std::string_view problem) const {
    throw InputError(fmt::format(
        "{} {}; to run afresh, delete it or name another file, and to read it, give it to locate",
        options_.save, problem));
  }

  /// Gives each chosen row the first saved run with its name and values. Returns the other runs.
  std::vector<RowRun> resume() {
    if (options_.save.empty()) return {};
    saved_.emplace(options_.save, named_.parameters, context_);
    const auto is_saved_file = [&](const auto& path) {
      return files::same_file(path, options_.save);
    };
    if (chosen_.empty() && std::ranges::any_of(named_.sources, is_saved_file)) return {};

    std::multimap<std::pair<std::string, std::vector<Value>>, RowRun*> waiting;
    for (RowRun& each : chosen_) {
      waiting.emplace(std::pair(saved_->has_names() ? each.name : "", each.row), &each);
    }
    std::vector<RowRun> others;
    std::vector<SavedRun> saved = saved_->read();
    for (auto& [earlier, limit, fingerprint] : saved) {
      if (!fingerprint.empty() && fingerprint != test_.fingerprint) {
        refuse_saved("was saved for another command, or its program or script has changed since");
      }
      has_new_limit_ = options_.threshold.is_set() && limit != limit_text(options_.threshold);
      // With more time than it had, a run that timed out may pass. Seconds are saved rounded.
      const double seconds = earlier.run.seconds + 0.001;
      if (earlier.run.timed_out && seconds < test_.timeout_seconds.value_or(2 * seconds)) continue;
      judge(earlier);
      const auto [first, last] = waiting.equal_range({earlier.name, earlier.row});
      if (first == last) {
        others.push_back(std::move(earlier));
        continue;
      }
      first->second->run = std::move(earlier.run);
      first->second->is_resumed = true;
      waiting.erase(first);
    }
    if (!saved.empty()) {
      context_.note(fmt::format("going on from {} in {}", text::count_of(saved.size(), "run"),
                                options_.save));
    }
    return others;
  }

  /// What is under test may have changed unseen. One run can show that a failure still stands, but
  /// no run short of all can show that everything still passes.
  void check_replay() const {
    const std::vector<Outcome>& outcomes = named_.results.outcomes;
    const RowIndex row = std::ranges::find(outcomes, Outcome::kFail) - outcomes.begin();
    if (row >= chosen_.size()) refuse_saved("holds a finished run, so nothing would be tested");
    RowRun again = real_row(row);
    again.run = test_.run(again.row, position_of(row), context_.stop);
    judge(again);
    if (again.run.outcome != Outcome::kFail) {
      refuse_saved(
          fmt::format("is out of date: {} no longer fails", label_of(again, named_.parameters)));
    }
  }

  void record(RowRun& ended, TestRun result) {
    ended.run = std::move(result);
    judge(ended);
    ++runs_now_;
    if (saved_) saved_->add({ended, limit_text(options_.threshold), test_.fingerprint});
    if (options_.on_run) options_.on_run(ended, done_, chosen_.size());
    if (ended.run.outcome == Outcome::kPass) {
      ended.run.output = std::string();
    } else if (++outputs_kept_ > kMostOutputsKept) {
      ended.run.output = failure_line(ended.run);
    }
  }

  void add_result(std::size_t row, RowRun ended) {
    const TestRun& run = ended.run;
    named_.results.outcomes[row] = run.outcome;
    named_.details[row] = {run.timed_out, run.number,
                           run.outcome == Outcome::kFail ? failure_line(run) : ""};
    report_.runs.push_back(std::move(ended));
  }

  void add_follow_up(RowRun ended) {
    named_.results.rows.push_back(ended.row);
    named_.results.outcomes.emplace_back();
    named_.details.emplace_back();
    add_result(named_.details.size() - 1, std::move(ended));
  }

  /// Runs the next chosen row that is due, until none is left or a stop is requested.
  void work(std::stop_source& stop) {
    std::unique_lock lock(mutex_);
    try {
      while (next_ < chosen_.size()) {
        const RowIndex row = next_++;
        if (has_run_[row]) continue;
        if (stop.stop_requested()) throw Interrupted();
        lock.unlock();
        TestRun result = test_.run(chosen_[row].row, position_of(row), stop.get_token());
        lock.lock();
        has_run_[row] = true;
        ++done_;
        record(chosen_[row], std::move(result));
        // The context's callbacks belong to the caller's thread.
        if (options_.jobs == 1) context_.progress({"running", done_, chosen_.size()});
      }
    } catch (...) {
      if (!lock) lock.lock();
      if (!failure_) failure_ = std::current_exception();
      stop.request_stop();
    }
  }

  void run_chosen() {
    for (const RowRun& each : chosen_) has_run_.push_back(each.is_resumed);
    done_ = std::ranges::count(has_run_, true);
    const std::size_t jobs = std::min<std::size_t>(options_.jobs, chosen_.size() - done_);
    std::stop_source stop;
    const std::stop_callback pass_on(context_.stop, [&] { stop.request_stop(); });
    std::vector<std::jthread> threads;
    try {
      while (threads.size() + 1 < jobs) threads.emplace_back([&] { work(stop); });
    } catch (const std::system_error&) {
      context_.note(
          fmt::format("only {} can run at once", text::count_of(threads.size() + 1, "row")));
    }
    work(stop);
    threads.clear();
    try {
      if (failure_) std::rethrow_exception(failure_);
    } catch (const Interrupted&) {
      report_.end = SearchEnd::kInterrupted;
    }
    for (std::size_t row = 0; row < chosen_.size(); ++row) {
      if (has_run_[row]) {
        add_result(row, std::move(chosen_[row]));
      } else {
        report_.not_run.push_back(std::move(chosen_[row]));
      }
    }
  }

  Outcome follow_up(RowRun next, std::optional<RowIndex> position) {
    next.is_follow_up = true;
    record(next, test_.run(next.row, position, context_.stop));
    add_follow_up(std::move(next));
    return named_.results.outcomes.back();
  }

  void search() {
    // A copy, since follow-up rows join the results meanwhile.
    const Results results = named_.results;
    const bool blames_the_test = !chosen_.empty() && report_.count(Outcome::kPass) == 0 &&
                                 report_.count(Outcome::kFail) >= kFailuresToBlameTheTest;
    if (report_.end == SearchEnd::kInterrupted || blames_the_test) {
      Context to_the_end = context_;
      to_the_end.stop = {};
      report_.diagnosis = locate(results, options_.locate, to_the_end);
      return;
    }
    const auto run_real = [&](RowIndex row) { return follow_up(real_row(row), position_of(row)); };
    const auto run_invented = [&](std::span<const Value> row) {
      return follow_up({{row.begin(), row.end()}}, std::nullopt);
    };
    Search found = options_.untried || test_.needs_real_rows
                       ? search_among_tests(results, tests_to_choose_from(named_), run_real,
                                            options_.locate, context_)
                       : search_culprits(results, run_invented, options_.locate, context_);
    report_.diagnosis = std::move(found.diagnosis);
    report_.end = found.end;
  }

  const Test& test_;
  const RunOptions& options_;
  const Context& context_;
  NamedResults named_;
  /// The leading rows of `named_`, until they join the report.
  std::vector<RowRun> chosen_;
  /// Held by the thread that takes a row or records its outcome.
  std::mutex mutex_;
  std::vector<bool> has_run_;
  std::exception_ptr failure_;
  std::size_t next_ = 0;
  std::size_t done_ = 0;
  std::size_t runs_now_ = 0;
  std::size_t outputs_kept_ = 0;
  std::optional<SavedRuns> saved_;
  /// The saved numbers were last judged by another threshold.
  bool has_new_limit_ = false;
  RunReport report_;
};

}  // namespace

std::vector<RowIndex> tests_to_choose_from(const NamedResults& named) {
  std::vector<RowIndex> rows;
  for (RowIndex row = 0; row < named.real_tests; ++row) {
    if (named.results.outcomes[row] == Outcome::kFail) rows.push_back(row);
  }
  rows.insert(rows.end(), named.untried.begin(), named.untried.end());
  return rows;
}

RunReport run_and_follow_up(NamedResults known, std::size_t chosen, const Test& test,
                            const RunOptions& options, const Context& context) {
  locating::check_options(options.locate);
  check_threshold(options.threshold);
  known.has_threshold = known.has_threshold || options.threshold.is_set();
  return Runner(std::move(known), test, options, context).run(chosen);
}

}  // namespace tway::running
