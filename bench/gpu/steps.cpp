// What a greedy step costs on the PTX runner, at chosen points of a long order.
//
//   gpu_steps ARRAY STRENGTH ORDER POSITION...
//
// ORDER is the output of `tway prioritize ARRAY -t STRENGTH --format index`, and the positions
// rise. Interpreting all the steps before a position would take days, so the host builds the state
// there.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <exception>
#include <numeric>

#include "base/counting.hpp"
#include "base/subsets.hpp"
#include "kernels/ptx/costs.hpp"
#include "kernels/ptx/grid.hpp"
#include "kernels/stand_in/device.hpp"
#include "kernels/stepper.hpp"
#include "kernels/workspace.hpp"
#include "tway/errors.hpp"
#include "tway/side_files.hpp"

namespace tway::cuda {
namespace {

constexpr unsigned kSteps = 2;
constexpr int kMultiprocessors = 132;

/// The device's bitmap on the host, for full layers of at most 32 columns.
class HostBitmap {
 public:
  HostBitmap(const SpaceTables& tables, const Rows& rows)
      : tables_(tables),
        rows_(rows),
        words_(tables.words + 2),
        pieces_((tables.families.front().chunk_bits + kPieceBits - 1) / kPieceBits),
        one_hots_(rows.size() * pieces_) {
    for (std::size_t cell = 0; cell < rows.cells.size(); ++cell) {
      if (rows.cells[cell] == kUnset) continue;
      const unsigned bit = tables.tails[cell % rows.width()].start + rows.cells[cell];
      one_hots_[cell / rows.width() * pieces_ + bit / kPieceBits] |= Count{1} << bit % kPieceBits;
    }
  }

  [[nodiscard]] std::span<const Word> words() const {
    return std::span(words_).first(tables_.words);
  }

  void cover(std::span<const RowIndex> order) {
    visit(order, [](RowIndex, unsigned, char* bytes, Count covered, Count mask) {
      covered |= mask;
      std::memcpy(bytes, &covered, sizeof covered);
    });
  }

  /// By row and layer, and 0 for the rows that are not listed.
  std::vector<Count> score(std::span<const RowIndex> order) {
    const std::size_t layers = tables_.combinations.size();
    std::vector<Count> uvcds(rows_.size() * layers);
    visit(order, [&](RowIndex row, unsigned layer, char*, Count covered, Count mask) {
      if ((mask & ~covered) != 0) uvcds[row * layers + layer] += std::popcount(mask & ~covered);
    });
    return uvcds;
  }

 private:
  /// So many bits fit in 64 wherever in a byte they start.
  static constexpr unsigned kPieceBits = 56;

  template <class Visit>
  void visit(std::span<const RowIndex> listed, const Visit& each) {
    std::vector<RowIndex> order(listed.begin(), listed.end());
    std::ranges::sort(order);
    const std::size_t width = rows_.width();
    for (const FamilyView& family : tables_.families) {
      base::for_each_subset(
          family.places - 1, family.head_size, [&](std::span<const std::uint32_t> head) {
            std::vector<Term> terms;
            terms.reserve(head.size());
            for (const std::uint32_t below : head) {
              terms.push_back(
                  tables_.terms[family.first_term + terms.size() * family.places + below + 1]);
            }
            const unsigned length =
                head.empty() ? family.chunk_bits : tables_.tails[head[0] + 1].start;
            for (const RowIndex row : order) {
              Count bit = family.first_bit;
              const Value* cells = rows_.cells.data() + row * width;
              bool held = true;
              for (const Term& term : terms) {
                held = held && cells[term.column] != kUnset;
                bit += term.start + cells[term.column] * term.stride;
              }
              if (!held) continue;
              for (unsigned done = 0; done < length; done += kPieceBits) {
                const Count wanted = (Count{1} << std::min(length - done, kPieceBits)) - 1;
                char* bytes = reinterpret_cast<char*>(words_.data()) + (bit + done) / 8;
                Count covered = 0;
                std::memcpy(&covered, bytes, sizeof covered);
                each(row, family.layer, bytes, covered,
                     (one_hots_[row * pieces_ + done / kPieceBits] & wanted) << bit % 8);
              }
            }
          });
    }
  }

  const SpaceTables& tables_;
  const Rows& rows_;
  std::vector<Word> words_;
  unsigned pieces_;
  std::vector<Count> one_hots_;
};

/// Those of `tway prioritize`: each strength counts as a share of its column sets.
std::vector<engine::Score> equal_weights(std::uint64_t width, unsigned strength) {
  std::vector<engine::Score> weights(strength);
  engine::Score whole = 1;
  for (unsigned size = 1; size <= strength; ++size)
    whole = std::lcm(whole, base::binomial(width, size));
  for (unsigned size = 1; size <= strength; ++size)
    weights[size - 1] = whole / base::binomial(width, size);
  return weights;
}

/// Takes kSteps steps of a run whose candidates were all rows, of which `left` are still there.
void count_steps(const DeviceSpace& space, const RowList& suite, HostBitmap& bitmap,
                 std::span<const RowIndex> left) {
  engine::Phase phase{.weights = equal_weights(suite.width, space.view().layers),
                      .candidates = std::vector<RowIndex>(suite.size)};
  std::iota(phase.candidates.begin(), phase.candidates.end(), RowIndex{0});
  const Workspace workspace(space, suite, {&phase, 1});
  const RunView& run = workspace.runs().front();
  std::vector<Candidate> live;
  for (const RowIndex row : left) live.push_back({row, row});
  std::ranges::sort(live, {}, &Candidate::row);
  upload<Candidate>(live, run.live);
  upload<Count>(std::vector<Count>(suite.size, 1), run.scores);
  upload<Count>(bitmap.score(left), run.uvcds);
  upload<Word>(bitmap.words(), run.covered);
  Standing now = workspace.standings().front();
  now.live = live.size();
  upload<Standing>({&now, 1}, run.standing);

  const Stepper stepper(space, run);
  stepper.choose();
  ptx::counts().clear();
  for (unsigned step = 0; step < kSteps; ++step) stepper.step();
  if (!std::ranges::equal(download(run.picks, kSteps + 1), left.first(kSteps + 1))) {
    throw InputError("the picks differ from the order");
  }
}

void count_all(const std::vector<std::string>& arguments) {
  const Table table = read_table(arguments[0]);
  const Rows rows = make_suite(table).rows;
  const std::vector<RowIndex> order = read_order(arguments[2], rows.size());
  if (rows.width() > kLanes) {
    throw InputError("the array must have at most 32 columns");
  }
  stand_in::device().multiprocessors = kMultiprocessors;
  ptx::settings().model_time = true;
  const engine::Space layers = engine::full_space(rows.value_counts, 1, std::stoi(arguments[1]));
  const DeviceSpace space(build_tables(layers, Tuning{}.list_capacity), card_of(0), {});
  const DeviceArray<Value> cells(rows.cells);
  HostBitmap bitmap(space.tables(), rows);
  std::size_t covered = 0;
  for (const std::string& word : std::span(arguments).subspan(3)) {
    const std::size_t position = std::stoul(word);
    if (position < covered || position + kSteps >= order.size())
      throw InputError("bad position " + word);
    bitmap.cover(std::span(order).subspan(covered, position - covered));
    covered = position;
    count_steps(space, list_all(rows, cells.data()), bitmap, std::span(order).subspan(position));
    fmt::print("{} steps after row {}\n{}", kSteps, position, ptx::describe_counts());
  }
}

}  // namespace
}  // namespace tway::cuda

int main(int count, char** words) try {
  if (count < 5) throw tway::InputError("usage: gpu_steps ARRAY STRENGTH ORDER POSITION...");
  tway::cuda::count_all({words + 1, words + count});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
