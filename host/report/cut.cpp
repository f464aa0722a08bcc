#include "report/cut.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "tway/model.hpp"

namespace tway::report {
namespace {

constexpr std::size_t kMostNamedValues = 5;

std::string share_sentence(const Cut& cut, std::size_t rows, bool with_done,
                           std::string_view noun) {
  const Share& share = cut.share.value();
  const std::string amount =
      share.covered == share.total
          ? "all " + text::with_commas(share.total)
          : fmt::format("{} ({}) of the {}", text::with_commas(share.covered),
                        format_percent(share), text::with_commas(share.total));
  const std::string counted = text::count_of(rows, "row");
  std::string sentence = fmt::format("{} {} {} {} {} that the whole suite holds",
                                     with_done ? "With those done, the" : "The", counted,
                                     rows == 1 ? "holds" : "hold", amount, noun);
  if (cut.bound == share.covered) {
    sentence += fmt::format(", the most that any {} can", counted);
  } else if (cut.bound) {
    sentence +=
        fmt::format("; no {} can hold more than {}", counted, text::with_commas(*cut.bound));
  }
  return sentence + '.';
}

}  // namespace

std::string combinations_of(int strength) {
  constexpr std::array kNames{"values", "pairs", "triples"};
  return strength <= std::ssize(kNames) ? kNames[strength - 1]
                                        : fmt::format("combinations of {} values", strength);
}

std::string required_noun(const measure::ScoredSuite& scored, int strength) {
  return scored.required_layers(strength).size() > 1 ? "required combinations"
                                                     : combinations_of(strength);
}

std::string format_percent(const Share& share) {
  return share.covered == share.total ? "100%" : text::percent(share.percent(), 1) + "%";
}

std::string describe_setting(const Suite& suite, const measure::ScoredSuite& scored, Column column,
                             Value value) {
  if (const Model* model = scored.model()) {
    return scored.names()[column] + '=' + model->parameters[column].values[value].name;
  }
  if (suite.parameters.empty()) return fmt::format("p{}={}", column + 1, value);
  return scored.names()[column] + '=' + suite.parameters[column].values[value];
}

Cut measure_cut(const Suite& suite, const measure::ScoredSuite& scored,
                std::span<const RowIndex> rows, std::span<const RowIndex> done,
                const ordering::SuiteShare* share, const Context& context) {
  Cut cut;
  if (share != nullptr) {
    cut.share = share->of(rows);
    const bool all = cut.share->covered == share->total();
    const std::uint64_t bound = all ? share->total() : share->bound(rows.size());
    if (bound < share->total()) cut.bound = bound;
    cut.text = share_sentence(cut, rows.size(), !done.empty(),
                              required_noun(scored, share->layers().front().strength));
  }
  std::vector<RowIndex> tested(rows.begin(), rows.end());
  tested.insert(tested.end(), done.begin(), done.end());
  const auto note = [&](RowIndex row, std::span<const Column> columns) {
    cut.untested.push_back(
        describe_setting(suite, scored, columns[0], scored.cells()[row][columns[0]]));
    return true;
  };
  ordering::for_each_left_out(scored, engine::layer_within({&scored.columns(), 1}, 1), tested, note,
                              context);
  if (cut.untested.empty()) return cut;
  cut.text += cut.text.empty() ? "Left untested: " : " Left untested: ";
  for (std::size_t at = 0; at < std::min(cut.untested.size(), kMostNamedValues); ++at) {
    cut.text += (at == 0 ? "" : ", ") + cut.untested[at];
  }
  if (cut.untested.size() > kMostNamedValues) {
    cut.text +=
        fmt::format(" and {} more", text::with_commas(cut.untested.size() - kMostNamedValues));
  }
  cut.text += '.';
  return cut;
}

}  // namespace tway::report
