#include "generate/feature_models/open_combinations.hpp"

#include <algorithm>
#include <utility>

namespace tway::generating {
namespace {

/// For each item, `width` words: the items that propagation shows it to exclude.
std::vector<Word> find_exclusions(const CoverTask& task, const Formula& formula, const Items& items,
                                  std::size_t width, model::Propagator& propagator) {
  std::vector<Word> excluded(items.size() * width);
  for (std::size_t item = 0; item < items.size(); ++item) {
    task.check_stop();
    const auto exclude = [&](Column factor, std::size_t first, std::size_t count) {
      for (std::size_t level = first; level < first + count; ++level) {
        const Item other = items.at(factor, level);
        excluded[item * width + other / 64] |= bit_of(other);
        excluded[other * width + item / 64] |= bit_of(item);
      }
    };
    exclude(items.cell(item).column, 0, formula.problem.levels[items.cell(item).column]);
    if (!propagator.is_open(items.literal(item))) continue;
    propagator.decide(items.literal(item));
    for (const Literal literal : propagator.trail()) {
      const auto [factor, first, count] = formula.levels_of[model::negate(literal)];
      if (count > 0 && formula.leader[factor] == factor) exclude(factor, first, count);
    }
    propagator.backtrack(0);
  }
  return excluded;
}

}  // namespace

std::uint64_t OpenCombinations::bytes_needed(std::uint64_t items, int strength) {
  const std::uint64_t lines = strength == 2 ? items : items * items / 2;
  return items * items / 8 + lines * (sizeof(Line) + 2 * sizeof(Word) + items / strength / 8);
}

OpenCombinations::OpenCombinations(const CoverTask& task, const Formula& formula,
                                   const Items& items, model::Propagator& propagator)
    : task_(task), formula_(formula), items_(items), width_((items.size() + 63) / 64) {
  const std::vector<Word> excluded = find_exclusions(task, formula, items, width_, propagator);
  words_.reserve(bytes_needed(items.size(), formula.strength) / sizeof(Word));
  for (std::size_t first = 0; first < items.size(); ++first) {
    task.check_stop();
    if (formula.strength == 2) {
      add_line(first, first, excluded);
      continue;
    }
    for (std::size_t second = first + 1; second < items.size(); ++second) {
      if (!has_bit(excluded, first * width_ * 64 + second)) add_line(first, second, excluded);
    }
  }
  tidy();
}

void OpenCombinations::add_line(std::size_t first, std::size_t second,
                                std::span<const Word> excluded) {
  const std::size_t begin = second / 64;
  Line line{static_cast<Item>(first),
            static_cast<Item>(second),
            0,
            static_cast<std::uint16_t>(begin),
            static_cast<std::uint16_t>(width_),
            static_cast<std::uint32_t>(words_.size() - begin)};
  for (std::size_t at = begin; at < width_; ++at) {
    Word bits = ~(excluded[first * width_ + at] | excluded[second * width_ + at]);
    if (at == begin) bits &= ~(bit_of(second) - 1);
    if (at == items_.size() / 64) bits &= bit_of(items_.size()) - 1;
    words_.push_back(bits);
    line.count += count_bits(bits);
  }
  size_ += line.count;
  lines_.push_back(line);
}

void OpenCombinations::clear(Line& line, std::uint32_t at, Word bits) {
  const unsigned cleared = count_bits(word(line, at) & bits);
  word(line, at) &= ~bits;
  line.count -= cleared;
  size_ -= cleared;
}

void OpenCombinations::tidy() {
  std::erase_if(lines_, [](const Line& line) { return line.count == 0; });
}

void OpenCombinations::cover(std::span<const Value> row) {
  std::vector<Word> held(width_);
  for (const Column factor : formula_.distinct) {
    const Item item = items_.at(factor, row[factor]);
    held[item / 64] |= bit_of(item);
  }
  for (Line& line : lines_) {
    if (!has_bit(held, line.first) || !has_bit(held, line.second)) continue;
    for (std::uint32_t at = line.begin; at < line.end; ++at) clear(line, at, held[at]);
    if (line.count == 0) continue;
    while (word(line, line.begin) == 0) ++line.begin;
    while (word(line, line.end - 1) == 0) --line.end;
  }
  tidy();
}

void OpenCombinations::remove(const Triple& combination) {
  const auto key = [](const Line& line) { return std::pair(line.first, line.second); };
  const std::pair wanted(combination[0], combination[formula_.strength - 2]);
  clear(*std::ranges::lower_bound(lines_, wanted, {}, key), combination[2] / 64,
        bit_of(combination[2]));
}

void OpenCombinations::remove_conflicting(model::Propagator& propagator) {
  const auto assume = [&](std::size_t item) { return propagator.assume(items_.literal(item)); };
  Item assumed = kNoItem;
  std::size_t first_level = 0;
  for (Line& line : lines_) {
    task_.check_stop();
    if (std::exchange(assumed, line.first) != line.first) {
      propagator.backtrack(0);
      assume(line.first);
      first_level = propagator.level();
    }
    const bool possible = assume(line.second);
    const std::size_t level = propagator.level();
    for (std::uint32_t at = line.begin; at < line.end; ++at) {
      for_each_bit(word(line, at), at * 64, [&](std::size_t last) {
        if (!possible || !assume(last)) clear(line, at, bit_of(last));
        propagator.backtrack(level);
      });
    }
    propagator.backtrack(first_level);
  }
  propagator.backtrack(0);
  tidy();
}

void OpenCombinations::draw(std::size_t count, Random& random, std::vector<Triple>& drawn) const {
  drawn.clear();
  const std::uint64_t spread = size_ <= count ? 1 : 2 * size_ / count;
  std::uint64_t skip = random.below(spread);
  for (const Line& line : lines_) {
    if (skip >= line.count) {
      skip -= line.count;
      continue;
    }
    for (std::uint32_t at = line.begin; at < line.end; ++at) {
      Word bits = words_[line.origin + at];
      std::uint64_t left = count_bits(bits);
      for (; skip < left; skip = random.below(spread)) {
        left -= skip + 1;
        for (; skip > 0; --skip) bits &= bits - 1;
        const auto last = static_cast<Item>(at * 64 + std::countr_zero(bits));
        bits &= bits - 1;
        drawn.push_back({line.first, formula_.strength == 2 ? last : line.second, last});
      }
      skip -= left;
    }
  }
}

}  // namespace tway::generating
