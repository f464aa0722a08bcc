// Adaptive random testing with a candidate set of fixed size (Chen, Leung and Mak), by Hamming
// distance.
#include <algorithm>
#include <optional>
#include <vector>

#include "base/nearest_rows.hpp"
#include "generate/greedy/methods.hpp"
#include "generate/greedy/uncovered.hpp"

namespace tway::generating {
namespace {

/// Chance alone may take for ever to hit a rare combination. After so many rows in a run that add
/// nothing, every candidate starts from an uncovered one.
constexpr int kPatience = 32;

/// The rows so far. A sub-model that has no row to fit stays unset, which counts as one more level.
class Spread {
 public:
  explicit Spread(CoverTask& task) : task_(task), list_(counts_of(task.problem)) {}

  void add(std::span<const Value> row) { list_.add(coded(row)); }

  /// The farthest of some candidates. Each is `start`, filled at random.
  std::vector<Value> farthest(std::span<const Value> start, Uncovered* seeds) {
    task_.check_stop();
    std::vector<Value> best;
    std::vector<Value> candidate;
    std::uint32_t distance = 0;
    for (std::size_t drawn = 0; drawn < base::NearestRows::kCandidates; ++drawn) {
      candidate.assign(start.begin(), start.end());
      if (seeds != nullptr) seeds->merge(seeds->draw(), candidate);
      task_.rules.fill(candidate, task_.random);
      if (list_.is_farther(coded(candidate), distance) || drawn == 0) best.swap(candidate);
    }
    return best;
  }

 private:
  static std::vector<std::uint32_t> counts_of(const Problem& problem) {
    std::vector<std::uint32_t> counts(problem.active);
    for (Column factor = 0; factor < counts.size(); ++factor) {
      counts[factor] = problem.levels[factor] + (problem.model->submodels.empty() ? 0 : 1);
    }
    return counts;
  }

  std::span<const Value> coded(std::span<const Value> row) {
    coded_.resize(task_.problem.active);
    for (Column factor = 0; factor < coded_.size(); ++factor) {
      coded_[factor] = std::min(row[factor], static_cast<Value>(task_.problem.levels[factor]));
    }
    return coded_;
  }

  CoverTask& task_;
  base::NearestRows list_;
  std::vector<Value> coded_;
};

}  // namespace

void grow_art(CoverTask& task, Rows& rows, std::size_t limit) {
  Spread spread(task);
  std::optional<Uncovered> uncovered;
  if (limit == kNoLimit) uncovered.emplace(task);
  const std::uint64_t total = uncovered ? uncovered->left() : limit;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (std::ranges::count(rows[at].first(task.problem.active), kUnset) > 0) {
      std::ranges::copy(spread.farthest(rows[at], nullptr), rows[at].begin());
    }
    task.check_stop();
    spread.add(rows[at]);
  }
  if (uncovered) uncovered->cover_all(rows);
  const std::vector<Value> empty(rows.width(), kUnset);
  int idle = 0;
  while (uncovered ? uncovered->left() > 0 : rows.size() < limit) {
    task.context.progress(
        {"Spreading rows", uncovered ? total - uncovered->left() : rows.size(), total});
    const std::vector<Value> row =
        spread.farthest(empty, idle == kPatience ? &*uncovered : nullptr);
    std::ranges::copy(row, add_row(rows).begin());
    spread.add(row);
    if (!uncovered) continue;
    const bool useful = uncovered->cover(row, [](std::uint32_t) {}) > 0;
    if (idle < kPatience) idle = useful ? 0 : idle + 1;
  }
}

}  // namespace tway::generating
