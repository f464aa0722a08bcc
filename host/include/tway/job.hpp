#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "tway/context.hpp"
#include "tway/model.hpp"
#include "tway/outcome.hpp"
#include "tway/scorer.hpp"
#include "tway/table.hpp"

/// Whole jobs, from options as users spell them to a result. The program and the Python package are
/// written on this, so a job has one answer in both.
namespace tway {

class Ranks;

/// What a strategy of the caller's own needs to open a RowScorer.
struct Scoring {
  Suite suite{};
  std::optional<Model> model{};
  /// Its model is left null.
  ScorerOptions options{};
  /// Rows that are done or first.
  std::vector<RowIndex> covered{};
};

/// Gives the rows that should lead, each at most once.
using OwnOrder = std::function<std::vector<RowIndex>(Scoring)>;

/// Columns' names with their cells.
using NamedRow = std::vector<std::pair<std::string, std::string>>;
/// Tests a row. A row of the suite comes with all its columns, and a new one with the parameters.
/// A number is for a threshold to judge.
using OwnTest = std::function<std::variant<Outcome, double>(NamedRow)>;

/// An option's value: text as it would be typed, or what a program has in memory instead of a file.
/// Numbers are positions of rows, or of one column, from 0.
using Argument = std::variant<std::string, std::vector<RowIndex>, Table, Model, OwnOrder, OwnTest>;

struct Option {
  /// kCommand takes the words after `--`.
  enum class Kind { kArgument, kArguments, kOptionalArguments, kCommand, kFlag, kValue, kValues };
  Kind kind;
  /// Such as "-t,--strength", or "SUITE" for an argument.
  std::string names;
  std::string placeholder{}, help{}, heading{};
  /// Call it once for each value, and for a flag with any text. It throws an InputError that does
  /// not name the option.
  std::function<void(const Argument&)> set{};

  [[nodiscard]] bool is_argument() const { return kind <= Kind::kOptionalArguments; }
  [[nodiscard]] bool is_required() const { return kind <= Kind::kArguments; }
  /// Such as "--max-memory".
  [[nodiscard]] std::string long_name() const { return names.substr(names.rfind(',') + 1); }
  /// Such as "max_memory"; "data" for an argument.
  [[nodiscard]] std::string keyword() const;
};

/// What a job tells a program that owns its process. A library's caller needs none of it.
class FrontEnd {
 public:
  /// Who gets the lines of `say`. Figures that take further passes are made only for a person.
  enum class Reader { kNobody, kScript, kPerson };

  virtual ~FrontEnd() = default;
  [[nodiscard]] virtual Reader reader() const { return Reader::kNobody; }
  /// One line or more on how the job went, without the last line end.
  virtual void say(std::string_view /*text*/) {}
  /// Around a read that may block, and that has no partial result.
  virtual void reading(bool /*starts*/) {}
  virtual void inputs_loaded() {}
  virtual void commands_start() {}
  virtual void output_starts() {}
};

enum class JobEnd { kDone, kCheckFailed, kInterrupted };

/// A part of a finished job. Text is JSON.
using JobPart = std::variant<std::string, Table, Suite, Model, Scoring>;

/// Set some options, run it once, and then ask for any parts. One thread may use it at a time.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  /// The options set these too. With no output, the result is not written; "-" is standard output.
  Context context;
  std::string output;
  bool quiet = false;
  /// If set, a job whose kind `spreads` runs on all of them.
  Ranks* ranks = nullptr;

  [[nodiscard]] virtual std::span<const Option> options() const = 0;
  virtual JobEnd run(FrontEnd& front_end) = 0;
  /// Every job with figures has "result". Other parts may take further passes over the suite.
  virtual JobPart part(std::string_view name) = 0;
};

struct JobKind {
  std::string_view name;
  /// Empty for a job that only loads something for a caller, and so is no command.
  std::string_view summary;
  std::unique_ptr<Job> (*make)();
  bool spreads = false;
};

std::span<const JobKind> job_kinds();

/// In seconds, from "90", "90s", "1.5 min" or "0:01:30". Throws InputError.
double parse_duration(std::string_view text);

}  // namespace tway
