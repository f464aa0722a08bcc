// A name alone proves little: "Duration" and "Output" can be parameters. What marks a parameter is
// that it was combined with the others, so that each of its values meets each of theirs.

#include "suite/roles.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/names.hpp"
#include "base/text.hpp"
#include "suite/columns.hpp"
#include "suite/layout/dictionary.hpp"
#include "suite/layout/records.hpp"
#include "suite/outcomes.hpp"

namespace tway::suite {
namespace {

constexpr std::size_t kRowsToTellIdentifiers = 10;

bool is_listed(std::string_view word, std::string_view list) {
  return std::ranges::count(text::split(list, ' '), word) > 0;
}

/// What a name says. Parameters have the names that are not sure too.
struct Hint {
  Role role = Role::kParameter;
  bool is_sure = false;
};

/// The earliest line that has a word of the name decides.
constexpr std::pair<Hint, std::string_view> kHintWords[] = {
    {{Role::kIdentifier, true}, "id # uuid testid caseid nodeid tcid unnamed"},
    {{Role::kMeasurement, true},
     "minutes mins seconds secs sec ms millis milliseconds elapsed minuten sekunden timestamp "
     "started finished exit exitcode return returncode rc"},
    {{Role::kMeasurement, false}, "duration time runtime cost hours date dauer laufzeit zeit"},
    {{Role::kOutcome, true}, "result results outcome verdict passed failed ergebnis"},
    {{Role::kLog, true},
     "expected erwartet stdout stderr traceback stacktrace note notes comment comments remark "
     "remarks description beschreibung bemerkung"},
    {{Role::kLog, false},
     "log logs summary output message error errors exception reason details trace built compiled "
     "crashed "
     "artifact artifacts"},
    {{Role::kOutcome, false}, "status"},
    {{Role::kIdentifier, false},
     "test case tc testcase testname name job run key title row index scenario no nr num number"},
    {{},
     "s min h in of total avg average mean est estimated exec execution wall cpu build node "
     "actual last start end at code failure text stack 0"}};

/// A further word makes a parameter's name, as in "Timeout seconds" or "User ID".
Hint hint_of(const Table& table, Column column) {
  if (table.names()[column].empty()) return {column == 0 ? Role::kIdentifier : Role::kLog, true};
  const auto* first = std::end(kHintWords) - 1;
  bool has_unit = false;
  for (const std::string& word : text::words_of(table.names()[column])) {
    const auto* line =
        std::ranges::find_if(kHintWords, [&](auto& each) { return is_listed(word, each.second); });
    if (line == std::end(kHintWords)) return {};
    first = std::min(first, line);
    has_unit = has_unit || is_listed(word, "s min h");
  }
  return {first->first.role, first->first.is_sure || has_unit};
}

/// A column's cells in a sample of the rows.
struct Profile {
  Dictionary spellings{};
  std::vector<std::uint32_t> codes{};
  /// For each spelling, its rows.
  std::vector<std::size_t> counts{};

  [[nodiscard]] std::size_t values() const { return counts.size(); }
  [[nodiscard]] bool is_balanced() const {
    return 2 * std::ranges::min(counts) >= std::ranges::max(counts);
  }
  /// The rows whose cell, in lower case, passes a test.
  [[nodiscard]] std::size_t rows_with(const auto& test) const {
    std::size_t rows = 0;
    for (std::uint32_t code = 0; code < values(); ++code) {
      if (test(text::name_key(spellings[code]))) rows += counts[code];
    }
    return rows;
  }
};

std::vector<Profile> sample_profiles(const Table& table) {
  constexpr std::size_t kMostCells = 1 << 20;
  // A step that is prime keeps to no pattern of a sorted file.
  constexpr std::uint64_t kStep = 2'654'435'761;
  const std::size_t rows =
      std::min(table.size(), std::clamp<std::size_t>(kMostCells / table.width(), 100, 4'000));
  std::vector<Profile> profiles(table.width());
  RowReader read(table);
  for (std::uint64_t at = 0; at < rows; ++at) {
    const auto cells = read(at * kStep % table.size());
    for (Column column = 0; column < cells.size(); ++column) {
      auto& [spellings, codes, counts] = profiles[column];
      codes.push_back(spellings.add(cells[column]));
      counts.resize(spellings.size());
      ++counts[codes.back()];
    }
  }
  return profiles;
}

bool is_nothing(const std::string& cell) { return is_listed(cell, " - ? n/a na nan none null"); }
bool is_prose(const std::string& cell) { return std::ranges::count(cell, ' ') > 1; }
bool is_figure(const std::string& cell) { return cell.find_first_of("0123456789") < 2; }
bool is_switch(const std::string& cell) {
  return is_listed(cell, " 0 1 - + x y n yes no true false on off *");
}
bool is_pass(const std::string& cell) { return parse_verdict(cell) == Outcome::kPass; }
bool is_verdict(const std::string& cell) { return parse_verdict(cell).has_value(); }
/// Parameters take words such as ok, error and success, but hardly these.
bool is_plain_verdict(const std::string& cell) {
  return is_listed(cell, "pass passed fail failed ko nok bestanden fehlgeschlagen");
}

/// Weighs what the cells say against what the names say.
class ColumnEvidence {
 public:
  ColumnEvidence(const Table& table, std::vector<Column> plain, std::span<const Column> taken,
                 std::span<const Column> of_verdicts)
      : table_(table), profiles_(sample_profiles(table)), plain_(std::move(plain)) {
    const auto rank = [&](Column column) {
      return std::pair(std::ranges::count(taken, column), names_an_outcome(table.names()[column]));
    };
    const auto has_switches = [&](Column column) {
      return profiles_[column].rows_with(is_switch) == rows();
    };
    has_features_ = 2 * std::ranges::count_if(plain_, has_switches) > std::ssize(plain_);
    if (of_verdicts.empty()) return;
    outcome_ = std::ranges::max(of_verdicts, {}, rank);
    seeks_causes_ = std::ranges::count(taken, *outcome_) > 0;
    outcome_is_stated_ = rank(*outcome_) != decltype(rank(0)){};
    const Profile& words = profiles_[*outcome_];
    for (std::size_t row = 0; row < rows(); ++row) {
      const auto outcome = parse_verdict(words.spellings[words.codes[row]]);
      if (outcome == Outcome::kFail) failed_.push_back(row);
      if (outcome == Outcome::kPass) passed_.push_back(row);
    }
  }

  [[nodiscard]] Role role_of(Column column, Hint hint, bool of_verdicts) const {
    const Profile& cells = profiles_[column];
    if (of_verdicts || hint.role == Role::kOutcome) return outcome_role(column, hint, of_verdicts);
    // Among features that are on or off, one may well be named Date or Log.
    if (has_features_ && cells.rows_with(is_switch) == rows()) return mirror_role(column, hint);
    if (hint.role == Role::kIdentifier && is_identifier(column, hint)) return Role::kIdentifier;
    const bool has_titles =
        cells.values() > kRowsToTellIdentifiers && 2 * cells.rows_with(is_prose) > rows();
    if (hint.role == Role::kIdentifier && has_titles && !is_crossed(column)) return Role::kLog;
    const std::size_t blank = hint.role == Role::kParameter ? 0 : cells.rows_with(is_nothing);
    if (hint.role == Role::kMeasurement && 2 * cells.rows_with(is_figure) >= rows() - blank) {
      return effect_role(column, hint);
    }
    if (hint.role == Role::kLog && (blank > 0 || cells.rows_with(is_prose) > 0 ||
                                    (hint.is_sure && cells.rows_with(is_switch) < rows()))) {
      return effect_role(column, hint);
    }
    return mirror_role(column, hint);
  }

 private:
  /// For a column whose cells show nothing, unless they mirror the outcome.
  [[nodiscard]] Role mirror_role(Column column, Hint hint) const {
    if (!seeks_causes_ || !follows_outcome(column) || is_crossed(column)) return Role::kParameter;
    if (hint.role == Role::kLog || hint.role == Role::kMeasurement)
      return hides_a_cause() ? hint.role : Role::kDoubtful;
    // A few failed rows share values by chance. Then only its place speaks against the column.
    const bool is_last = std::ranges::all_of(
        plain_, [&](Column other) { return other < column || follows_outcome(other); });
    return (is_last || failed_.size() > 5) && hides_a_cause() ? Role::kDoubtful : Role::kParameter;
  }

  [[nodiscard]] std::size_t rows() const { return profiles_.front().codes.size(); }

  /// An ID may repeat by a slip, or because its test ran again, and a new test may have none yet.
  [[nodiscard]] bool is_identifier(Column column, Hint hint) const {
    const Profile& ids = profiles_[column];
    const std::size_t tests = count_rows(column);
    const std::size_t distinct = ids.values() - (ids.spellings.find("") ? 1 : 0);
    if (plain_.empty() || is_crossed(column)) return false;
    return hint.is_sure ? 2 * distinct > tests || tests == 0
                        : 10 * distinct >= 9 * tests && distinct > 1;
  }

  [[nodiscard]] Role outcome_role(Column column, Hint hint, bool of_verdicts) const {
    const Profile& cells = profiles_[column];
    const bool is_plain = cells.rows_with(is_plain_verdict) > 0;
    const bool is_rival = outcome_is_stated_ && outcome_ != column;
    const bool is_combined = is_crossed(column) && (cells.is_balanced() || !is_plain);
    if (hint.role == Role::kOutcome || (is_plain && names_an_outcome(table_.names()[column]))) {
      if (2 * cells.rows_with(is_verdict) <= rows()) {
        return hint.is_sure ? effect_role(column, hint) : Role::kParameter;
      }
      if (is_rival && !is_plain) return Role::kParameter;
      return is_combined && !is_plain ? Role::kDoubtful : Role::kOutcome;
    }
    if (!of_verdicts || is_rival || (!is_plain && (is_combined || cells.rows_with(is_pass) == 0))) {
      return Role::kParameter;
    }
    // In a large suite, the outcome of a column such as "Test" meets every other value too.
    const bool is_sure = is_plain && (!is_combined || hint.role != Role::kParameter);
    return is_sure || cells.values() == 1 ? Role::kOutcome : Role::kDoubtful;
  }

  /// For a column whose cells are of the kind that its name says.
  [[nodiscard]] Role effect_role(Column column, Hint hint) const {
    const Profile& cells = profiles_[column];
    const bool follows = follows_outcome(column);
    if (cells.values() == 1 || (follows && !cells.is_balanced())) return hint.role;
    std::size_t usual = 4;
    for (const Column other : plain_) usual = std::max(usual, profiles_[other].values());
    if (is_crossed(column)) {
      // Durations with few values meet all the others by chance.
      const bool may_be_chance = hint.is_sure && hint.role == Role::kMeasurement &&
                                 count_rows(column) < count_rows() * cells.values();
      if (may_be_chance && cells.values() > usual) return hint.role;
      return follows || may_be_chance ? Role::kDoubtful : Role::kParameter;
    }
    const bool is_varied = cells.values() > std::min(usual, rows() / 2);
    return hint.is_sure || is_varied || cells.rows_with(is_prose) > 0 ? hint.role : Role::kDoubtful;
  }

  /// The rows that differ in the plain columns or in `filled`, unless their cell there is empty.
  [[nodiscard]] std::size_t count_rows(std::optional<Column> filled = {}) const {
    std::set<std::vector<std::uint32_t>> distinct;
    for (std::size_t row = 0; row < rows(); ++row) {
      std::vector<std::uint32_t> codes{filled ? profiles_[*filled].codes[row] : 0};
      if (filled && profiles_[*filled].spellings[codes[0]].empty()) continue;
      for (const Column other : plain_) codes.push_back(profiles_[other].codes[row]);
      distinct.insert(std::move(codes));
    }
    return distinct.size();
  }

  /// Whether each of its values meets each value of each plain column.
  [[nodiscard]] bool is_crossed(Column column) const {
    const Profile& ours = profiles_[column];
    const auto set_values = [](const Profile& cells) {
      return cells.values() - (cells.spellings.find("*") ? 1 : 0);
    };
    bool meets_any = false;
    for (const Column other : plain_) {
      const Profile& theirs = profiles_[other];
      if (other == column || set_values(theirs) < 2) continue;
      std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
      for (std::size_t row = 0; row < rows(); ++row) {
        if (ours.spellings[ours.codes[row]] == "*" || theirs.spellings[theirs.codes[row]] == "*")
          continue;
        pairs.emplace(ours.codes[row], theirs.codes[row]);
      }
      if (pairs.size() < set_values(ours) * set_values(theirs)) return false;
      meets_any = true;
    }
    return meets_any && set_values(ours) > 1;
  }

  /// No value of it is in both a passed and a failed row.
  [[nodiscard]] bool follows_outcome(Column column) const {
    const Profile& cells = profiles_[column];
    std::vector<bool> fails(cells.values());
    for (const std::size_t row : failed_) fails[cells.codes[row]] = true;
    return !failed_.empty() && !passed_.empty() &&
           std::ranges::none_of(passed_, [&](std::size_t row) { return fails[cells.codes[row]]; });
  }

  /// An effect such as "Built" fits the failures perfectly, and would take the blame from the two
  /// or three values that the failed rows alone share. No table can show which way the arrow
  /// points.
  [[nodiscard]] bool hides_a_cause() const {
    if (failed_.size() < 3) return false;
    const auto agrees = [&](Column other, std::size_t row) {
      return profiles_[other].codes[row] == profiles_[other].codes[failed_.front()];
    };
    std::vector<Column> shared = plain_;
    std::erase_if(shared, [&](Column other) {
      return profiles_[other].values() == 1 || follows_outcome(other) ||
             !std::ranges::all_of(failed_, [&](std::size_t row) { return agrees(other, row); });
    });
    return shared.size() <= 3 && std::ranges::none_of(passed_, [&](std::size_t row) {
             return std::ranges::all_of(shared, [&](Column other) { return agrees(other, row); });
           });
  }

  const Table& table_;
  std::vector<Profile> profiles_;
  /// The columns against which nothing speaks.
  std::vector<Column> plain_;
  /// Most of them are on or off.
  bool has_features_ = false;
  std::optional<Column> outcome_;
  /// By the caller or by its name.
  bool outcome_is_stated_ = false;
  /// The caller uses the outcome, so a column that only mirrors it would take the blame.
  bool seeks_causes_ = false;
  std::vector<std::size_t> failed_, passed_;
};

}  // namespace

std::vector<Role> find_roles(const Table& table, std::span<const Column> columns,
                             std::span<const Column> taken) {
  std::vector<Role> roles(table.width());
  if (table.size() == 0) return roles;
  // A column that hardly ever repeats a value would bring most of the combinations.
  const std::size_t few = std::min<std::size_t>(table.size() / 10, 100);
  std::vector<std::size_t> repeats(table.width());
  const auto hardly_repeats = [&](Column column, std::string_view cell, bool is_new) {
    if (!is_new || cell.empty()) ++repeats[column];
    return repeats[column] <= few;
  };
  std::vector<Column> varied;
  if (table.size() >= kRowsToTellIdentifiers) {
    varied = columns_where(table, {columns.begin(), columns.end()}, hardly_repeats);
  }
  for (const Column column : varied) {
    const Role named = hint_of(table, column).role;
    if (named == Role::kMeasurement || named == Role::kLog) {
      roles[column] = named;
    } else {
      const bool is_id = repeats[column] == 0 || named == Role::kIdentifier;
      roles[column] = is_id ? Role::kIdentifier : Role::kDoubtful;
    }
  }
  const std::vector<Column> of_verdicts = outcome_columns(table);
  const auto has_verdicts = [&](Column column) {
    return std::ranges::binary_search(of_verdicts, column);
  };
  std::vector<Column> open, plain;
  for (const Column column : columns) {
    if (roles[column] != Role::kParameter) continue;
    open.push_back(column);
    if (!has_verdicts(column) && hint_of(table, column).role == Role::kParameter) {
      plain.push_back(column);
    }
  }
  if (of_verdicts.empty() && plain.size() == open.size()) return roles;
  const ColumnEvidence evidence(table, plain, taken, of_verdicts);
  for (const Column column : open) {
    roles[column] = evidence.role_of(column, hint_of(table, column), has_verdicts(column));
  }
  return roles;
}

}  // namespace tway::suite

std::optional<tway::Column> tway::find_id_column(const Table& table) {
  std::vector<Column> named = suite::all_columns(table);
  std::erase_if(named, [&](Column column) {
    return table.width() == 1 || table.names()[column].empty() ||
           suite::hint_of(table, column).role != suite::Role::kIdentifier;
  });
  const std::vector<Column> ids = suite::identifier_columns(table, named);
  return ids.empty() ? std::nullopt : std::optional(ids.front());
}
