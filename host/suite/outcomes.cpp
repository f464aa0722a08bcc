#include "suite/outcomes.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "suite/columns.hpp"

namespace tway::suite {
namespace {

// Yes and no, true and false, 0 and 1 are absent: parameters take them, and they go either way.
constexpr std::string_view kPassWords[] = {"pass",    "passed",     "passes",    "passing",  "ok",
                                           "success", "successful", "succeeded", "bestanden"};
constexpr std::string_view kFailWords[] = {
    "fail",   "failed", "fails",   "failing", "failure", "ko",           "nok",
    "not ok", "error",  "errored", "crash",   "crashed", "unsuccessful", "fehlgeschlagen"};
constexpr std::string_view kTimeOutWords[] = {"timeout",  "timed out", "time out",
                                              "timedout", "hang",      "hung"};
constexpr std::string_view kNoVerdictWords[] = {
    "",           "skip",    "skipped",      "cancelled",  "canceled",
    "aborted",    "blocked", "not run",      "untested",   "pending",
    "ignored",    "unknown", "inconclusive", "n/a",        "not executed",
    "no verdict", "-",       "flaky",        "todo",       "to do",
    "queued",     "running", "in progress",  "not started"};

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string outcome_key(std::string_view word) {
  std::string key = text::name_key(text::narrowed(word));
  if (key.size() > 1) {
    std::ranges::replace_if(key, [](char byte) { return byte == '_' || byte == '-'; }, ' ');
  }
  return key;
}

}  // namespace

bool is_time_out(std::string_view word) { return is_among(outcome_key(word), kTimeOutWords); }

std::optional<Outcome> parse_verdict(std::string_view word) {
  const std::string key = outcome_key(word);
  if (is_among(key, kPassWords)) return Outcome::kPass;
  if (is_among(key, kFailWords) || is_among(key, kTimeOutWords)) return Outcome::kFail;
  if (is_among(key, kNoVerdictWords)) return Outcome::kNoVerdict;
  return std::nullopt;
}

std::vector<Column> outcome_columns(const Table& table) {
  std::vector<bool> decides(table.width());
  std::vector<Column> columns = columns_where(
      table, all_columns(table), [&](Column column, std::string_view cell, bool is_new) {
        if (!is_new) return true;
        const auto verdict = parse_verdict(cell);
        if (verdict && verdict != Outcome::kNoVerdict) decides[column] = true;
        return verdict.has_value();
      });
  std::erase_if(columns, [&](Column column) { return !decides[column]; });
  return columns;
}

bool names_an_outcome(std::string_view name) {
  constexpr std::string_view kParts[] = {"result", "outcome", "verdict", "status", "ergebnis"};
  return std::ranges::any_of(kParts, [key = text::name_key(name)](std::string_view part) {
    return key.find(part) != std::string::npos;
  });
}

}  // namespace tway::suite
