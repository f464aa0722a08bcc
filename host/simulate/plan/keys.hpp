#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tway/simulate.hpp"

// Only keys.cpp compiles toml++.
namespace toml::inline v3 {
class node;
class table;
}  // namespace toml::inline v3

namespace tway::simulating {

/// The plan being read, and what is wrong with it so far.
struct PlanFile {
  /// Throws InputError for text that is not TOML.
  explicit PlanFile(const SimulateOptions& given);

  const SimulateOptions& options;
  std::shared_ptr<const toml::table> top;
  std::uint32_t runs = 0;
  /// Each with its line. Subjects that share a faulty key report it once.
  std::set<std::pair<std::size_t, std::string>> mistakes;

  /// Throws InputError with all of them, a line each, if there are any.
  void require_no_mistakes() const;
};

using Words = std::vector<std::string>;

/// Reads the keys of one table of a plan. A faulty value is recorded as a mistake and read as if it
/// were left out, so that reading goes on and finds the other mistakes too.
class Keys {
 public:
  /// `defaults` supplies what `table` leaves out. The arguments must outlive this object.
  Keys(PlanFile& plan, const toml::table& table, const toml::table* defaults = nullptr)
      : plan_(&plan), table_(&table), defaults_(defaults) {}

  [[nodiscard]] const PlanFile& plan() const { return *plan_; }
  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
  /// Records a mistake if the key is absent.
  void require(std::string_view key, std::string_view what_for);
  /// Records a mistake for each other key in the table.
  void allow_only(const Words& known);

  std::optional<std::string> text(std::string_view key);
  std::optional<bool> flag(std::string_view key);
  std::optional<std::int64_t> whole(std::string_view key, std::int64_t least, std::int64_t most);
  std::optional<double> number(std::string_view key, double least, double most);
  /// Whether the value is exactly this text.
  [[nodiscard]] bool is(std::string_view key, std::string_view word) const;
  /// The position of the value among `choices`.
  std::optional<std::size_t> choice(std::string_view key, const Words& choices);

  // A single value serves as a list of one. A list is never empty.
  std::optional<Words> texts(std::string_view key);
  std::optional<Words> choices(std::string_view key, const Words& choices);
  std::optional<std::vector<int>> wholes(std::string_view key, int least, int most);
  std::optional<std::vector<double>> numbers(std::string_view key, double least, double most,
                                             bool may_repeat = false);

  /// A table or a list of them.
  std::vector<Keys> tables(std::string_view key, const toml::table* defaults = nullptr);
  /// The table's own keys.
  [[nodiscard]] Words names() const;

  /// These take a name as the plan writes it, and add what it holds to the fingerprint. They throw
  /// InputError if it cannot be read. A file's path is relative to the plan.
  std::string input_file(std::string_view path);
  Table input_table(const std::string& name, const ReadOptions& options, const Context& context);
  /// A model may also be a shape.
  Model input_model(const std::string& name, const ModelOptions& options, const Context& context);

  void reject(std::string_view key, std::string_view cause);
  /// Records an InputError from `step` as a mistake in the key. Returns whether there was none.
  bool attempt(std::string_view key, const std::function<void()>& step);

  /// Of the values of these keys and the contents of the input files so far.
  [[nodiscard]] std::uint64_t fingerprint(const Words& keys) const;

 private:
  [[nodiscard]] const toml::node* find(std::string_view key) const;
  /// `read` gives nothing for a value that is not what is `wanted`.
  template <class Read>
  auto single(std::string_view key, std::string_view wanted, const Read& read);
  template <class Read>
  auto list(std::string_view key, std::string_view wanted, const Read& read, bool may_repeat);
  bool is_among(std::string_view key, const std::string& word, const Words& choices);

  PlanFile* plan_;
  const toml::table* table_;
  const toml::table* defaults_;
  std::uint64_t files_ = 0;
};

}  // namespace tway::simulating
