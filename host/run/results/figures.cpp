#include "run/results/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "tway/errors.hpp"

namespace tway::running {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool has_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && kDigits.find(text[at]) != kDigits.npos;
}

bool starts_as_number(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::string word = text::fold_case(text);
  return has_digit_at(text, text.starts_with('.') ? 1 : 0) || word == "nan" || word == "inf";
}

struct Figure {
  double number = 0;
  std::string unit{};
};

/// A space, an apostrophe or the other mark may stand before each group of three digits.
std::optional<Figure> read_figure(std::string_view text, char decimal_mark) {
  std::string plain;
  for (std::size_t at = text.starts_with('+') ? 1 : 0; at < text.size(); ++at) {
    const bool is_mark = text[at] == '.' || text[at] == ',';
    if (text[at] == decimal_mark) {
      plain += '.';
    } else if ((is_mark || text[at] == ' ' || text[at] == '\'') && has_digit_at(text, at + 1)) {
      const bool starts_group =
          std::min(text.find_first_not_of(kDigits, at + 1), text.size()) == at + 4;
      if (!starts_group || plain == "0" || plain.find('.') != plain.npos) return std::nullopt;
    } else {
      plain += text[at];
    }
  }
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  const std::string_view unit = text::trim(end);
  if (error != std::errc() || unit.find_first_of(kDigits) != unit.npos) return std::nullopt;
  return Figure{number, std::string(unit)};
}

}  // namespace

void check_threshold(const Threshold& threshold) {
  const double bound = threshold.fail_above.value_or(threshold.fail_below.value_or(0));
  if (threshold.judge(bound) == Outcome::kPass) return;
  throw InputError(fmt::format("every number would fail; {} must not be over {}",
                               base::option("fail_below"), base::option("fail_above")));
}

std::string limit_text(const Threshold& threshold) {
  const auto [above, below] = threshold;
  return fmt::format("{}{}{}", below ? fmt::format("at least {}", *below) : "",
                     above && below ? "; " : "", above ? fmt::format("at most {}", *above) : "");
}

Threshold read_limit(std::string_view text) {
  Threshold threshold;
  for (const std::string_view part : text::split(text, ';')) {
    (part.starts_with("at least") ? threshold.fail_below : threshold.fail_above) =
        last_number(part);
  }
  return threshold;
}

std::optional<double> last_number(std::string_view output) {
  constexpr std::string_view kBreaks = "\t\n=:;/|\"()[]{}<>~";
  std::string words(output);
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_in_number = has_digit_at(words, at - 1) && has_digit_at(words, at + 1);
    if (kBreaks.find(words[at]) != kBreaks.npos || (words[at] == ',' && !is_in_number)) {
      words[at] = ' ';
    }
  }
  const std::vector<std::string_view> all = text::split(words, ' ');
  const auto last = std::find_if(all.rbegin(), all.rend(), starts_as_number);
  if (last == all.rend()) return std::nullopt;
  const auto figure = read_figure(*last, '.');
  return figure ? std::optional(figure->number) : std::nullopt;
}

std::vector<std::optional<double>> read_numbers(const Table& table, Column column) {
  const std::vector<std::string> cells = table.column(column);
  const auto needs = [&](char mark, char other) {
    return std::ranges::any_of(cells, [&](const std::string& cell) {
      return starts_as_number(cell) && read_figure(cell, mark) && !read_figure(cell, other);
    });
  };
  const bool has_point = needs('.', ',');
  const char mark = !has_point && needs(',', '.') ? ',' : '.';
  std::vector<std::optional<double>> numbers(cells.size());
  std::optional<std::string> unit;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!starts_as_number(cells[row])) continue;
    const auto figure = read_figure(cells[row], mark);
    const bool is_in_doubt = !has_point && mark == '.' && cells[row].find(',') != std::string::npos;
    if (figure && !unit && std::isfinite(figure->number)) unit = figure->unit;
    if (!figure || is_in_doubt || (std::isfinite(figure->number) && unit != figure->unit)) {
      throw InputError(fmt::format(
          "{}:{}: {} in the column {} has no clear reading; write all its numbers in one unit, "
          "with a decimal point and no mark for thousands",
          table.source(), table.line(row), text::quote(cells[row]),
          text::quote(table.names()[column])));
    }
    numbers[row] = figure->number;
  }
  return numbers;
}

}  // namespace tway::running
