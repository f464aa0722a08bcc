#include "formats/tables/preamble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "suite/layout/records.hpp"
#include "suite/outcomes.hpp"
#include "tway/errors.hpp"
#include "tway/limits.hpp"

namespace tway::suite {
namespace {

constexpr std::size_t kSampleLines = 100;
constexpr std::size_t kSampleBytes = 1 << 20;
constexpr std::size_t kFewestSampleLines = 8;

std::optional<char> stated_separator(std::string_view line) {
  if (line.starts_with('"') && line.size() > 6 && line[6] == '"') line = line.substr(1, 5);
  if (line.size() < 5 || text::fold_case(line.substr(0, 4)) != "sep=") return std::nullopt;
  if ((line[4] & 0x80) != 0 || line.find_first_not_of(line[4], 4) != line.npos) return std::nullopt;
  return line[4];
}

bool may_be_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with("\"#");
}

/// The first records that are not blank. Leading comments, however many, do not use up the sample.
std::vector<ScannedRecord> sample_records(std::string_view text, Dialect dialect) {
  constexpr std::size_t kMostComments = 2'000;
  RecordScanner scanner(text, dialect);
  CellSplitter splitter(dialect);
  std::vector<ScannedRecord> sample;
  std::size_t comments = 0;
  std::size_t bytes = 0;
  while (!scanner.at_end() && sample.size() - comments < kSampleLines &&
         (bytes < kSampleBytes || sample.size() - comments < kFewestSampleLines)) {
    const ScannedRecord record = scanner.next();
    if (record.line == 1 && stated_separator(record.text)) continue;
    if (splitter.is_blank(record.text)) continue;
    if (comments == sample.size() && comments < kMostComments && may_be_comment(record.text)) {
      ++comments;
    }
    bytes += record.text.size();
    sample.push_back(record);
  }
  return sample;
}

struct Fit {
  std::size_t width = 1;
  /// How many records have it, and the lines that they span.
  std::size_t records = 0;
  std::size_t lines = 0;
};

/// The commonest width above 1, leaving leading comments aside.
Fit commonest_width(std::span<const ScannedRecord> sample) {
  const auto first = std::ranges::find_if(
      sample, [](const ScannedRecord& record) { return !may_be_comment(record.text); });
  if (first != sample.end()) sample = {first, sample.end()};
  std::map<std::size_t, Fit> fits;
  for (const ScannedRecord& record : sample) {
    if (record.width == 1 || record.fault != QuoteFault::kNone) continue;
    Fit& fit = fits.try_emplace(record.width, Fit{record.width}).first->second;
    ++fit.records;
    fit.lines += 1 + std::ranges::count(record.text, '\n');
  }
  Fit best;
  for (const auto& [width, fit] : fits) {
    if (fit.records >= best.records) best = fit;
  }
  return best;
}

std::optional<int> stated_strength(std::string_view comment) {
  constexpr std::string_view kLabel = "Degree of interaction coverage:";
  const std::size_t label = comment.find(kLabel);
  if (label == comment.npos) return std::nullopt;
  const std::string_view rest = text::trim(comment.substr(label + kLabel.size()));
  const auto strength = text::parse_whole(rest.substr(0, rest.find_first_not_of("0123456789")));
  if (!strength || *strength < 1 || *strength > kMaxStrength) return std::nullopt;
  return static_cast<int>(*strength);
}

bool has_expected_name(const auto& cells, const text::NameIndex& names) {
  return std::ranges::any_of(
      cells, [&](std::string_view cell) { return !cell.empty() && names.find(cell); });
}

/// That of most rows, unless they may be short and a wider header stands above them.
std::size_t table_width(std::span<const ScannedRecord> sample, Dialect dialect,
                        const ReadOptions& options) {
  const std::size_t commonest = commonest_width(sample).width;
  if (!options.short_rows) return commonest;
  const text::NameIndex names(options.expected_names);
  CellSplitter splitter(dialect);
  for (const ScannedRecord& record : sample) {
    if (may_be_comment(record.text) || record.fault != QuoteFault::kNone) continue;
    if (options.expected_names.empty() ? record.width >= commonest
                                       : has_expected_name(splitter.cells(record.text), names)) {
      return record.width;
    }
  }
  return commonest;
}

/// The sample's cells. What tells a header from a row is that values recur below, and names do not.
class Sample {
 public:
  Sample(const Layout& layout, Dialect dialect, const ReadOptions& options)
      : records_(sample_records(layout.text, dialect)),
        width_(table_width(records_, dialect, options)) {
    CellSplitter splitter(dialect);
    for (const ScannedRecord& record : records_) {
      layout.check_width(record.width);
      std::vector<std::string>& cells = cells_.emplace_back();
      for (const std::string_view cell : splitter.cells(record.text)) {
        cells.emplace_back(text::trim(cell));
      }
    }
    used_.resize(width_);
    for (std::size_t at = 0; at < size(); ++at) {
      if (!fits(at)) continue;
      for (std::size_t column = 0; column < width_; ++column) {
        if (!cells_[at][column].empty()) used_[column] = true;
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return records_.size(); }
  [[nodiscard]] std::size_t width() const { return width_; }
  const ScannedRecord& operator[](std::size_t at) const { return records_[at]; }
  [[nodiscard]] bool fits(std::size_t at) const { return cells_[at].size() == width_; }

  [[nodiscard]] const std::vector<std::string>& cells(std::size_t at) const { return cells_[at]; }

  [[nodiscard]] std::size_t filled(std::size_t at) const {
    return std::ranges::count_if(cells_[at], [](const std::string& cell) { return !cell.empty(); });
  }

  /// Whether a column in use is empty here. The first in use may be, since pandas leaves it so.
  [[nodiscard]] bool has_gap(std::size_t at) const {
    for (std::size_t column = std::ranges::find(used_, true) - used_.begin() + 1; column < width_;
         ++column) {
      if (used_[column] && cells_[at][column].empty()) return true;
    }
    return false;
  }

  /// How many of the record's cells come again in their column, from record `from` on. With
  /// `ignore_copies`, a record that is the same throughout does not count.
  [[nodiscard]] std::size_t recurring(std::size_t at, std::size_t from, bool ignore_copies) const {
    std::vector<bool> recurs(width_);
    for (std::size_t other = from; other < size(); ++other) {
      if (other == at || !fits(other) || (ignore_copies && cells_[other] == cells_[at])) continue;
      for (std::size_t column = 0; column < width_; ++column) {
        const std::string& cell = cells_[at][column];
        if (!cell.empty() && cell == cells_[other][column]) recurs[column] = true;
      }
    }
    return std::ranges::count(recurs, true);
  }

  [[nodiscard]] std::size_t numbers(std::size_t at) const {
    return std::ranges::count_if(cells_[at], [](const std::string& cell) {
      return cell.find_first_of("0123456789") != cell.npos &&
             cell.find_first_not_of("0123456789.,-") == cell.npos;
    });
  }

  [[nodiscard]] bool looks_like_names(std::size_t at) const {
    return fits(at) && !has_gap(at) && numbers(at) == 0 && recurring(at, at, true) == 0;
  }

  [[nodiscard]] bool looks_like_values(std::size_t at) const {
    return fits(at) && 2 * recurring(at, at, true) > filled(at);
  }

 private:
  std::vector<ScannedRecord> records_;
  std::size_t width_;
  std::vector<std::vector<std::string>> cells_;
  std::vector<bool> used_;
};

bool is_comment(const Sample& sample, std::size_t at) {
  // A spreadsheet pads comments with empty cells, to the width of the table.
  return may_be_comment(sample[at].text) &&
         (!sample.fits(at) || (sample.filled(at) == 1 && sample[at].text.size() > 1));
}

/// The header: the first line that is as wide as the table and is not a title padded to that width.
std::size_t find_header(const Sample& sample, std::size_t first) {
  std::size_t full = first;
  while (full < sample.size() && (!sample.fits(full) || sample.has_gap(full))) ++full;
  if (full < sample.size() && sample.looks_like_names(full)) return full;
  // With no clear header, a line of several cells may be a faulty one, and is not passed over.
  std::size_t at = first;
  while (at < full && (sample.filled(at) == 1 || is_comment(sample, at))) ++at;
  return at < sample.size() ? at : first;
}

/// The header of a single column: the first line with an expected name, if it has no other cell
/// and no line below has more.
std::optional<std::size_t> find_lone_name(const Sample& sample, std::size_t first,
                                          std::span<const std::string> expected) {
  if (expected.empty() || sample.cells(sample.size() - 1).size() > 1) return std::nullopt;
  const text::NameIndex names(expected);
  std::size_t top = sample.size();
  while (top > first && sample.cells(top - 1).size() == 1) --top;
  for (std::size_t at = first; at < sample.size(); ++at) {
    if (has_expected_name(sample.cells(at), names)) {
      return at >= top ? std::optional(at) : std::nullopt;
    }
  }
  return std::nullopt;
}

/// A line of units, or a title that happens to be as wide as the table, shows as the one row
/// that shares no value with another.
bool has_stray_second_line(const Sample& sample, std::size_t header) {
  constexpr std::size_t kFewestRows = 5;
  const std::size_t second = header + 1;
  if (sample.width() < 2 || sample.size() <= second + 1) return false;
  if (!sample.fits(second) || sample.numbers(second) > 0) return false;
  if (sample.recurring(second, header, false) > 0) return false;
  const auto is_in_brackets = [&](std::size_t at) {
    return std::ranges::all_of(sample.cells(at), [](const std::string& cell) {
      return cell.empty() || cell.starts_with('(') || cell.starts_with('[');
    });
  };
  if (is_in_brackets(second) && !is_in_brackets(second + 1)) return true;
  const auto is_of_a_test = [](const std::string& cell) {
    return cell.find_first_of("0123456789") != cell.npos ||
           parse_verdict(cell).value_or(Outcome::kNoVerdict) != Outcome::kNoVerdict;
  };
  if (sample.size() <= header + kFewestRows ||
      std::ranges::any_of(sample.cells(second), is_of_a_test))
    return false;
  for (std::size_t at = header + 2; at < sample.size(); ++at) {
    if (!sample.fits(at) ||
        sample.recurring(at, header, false) < std::max<std::size_t>(2, sample.filled(at) / 2))
      return false;
  }
  return true;
}

/// pandas numbers the columns that have no name, and samplers number the variables.
bool counts_columns(std::span<const std::string> cells) {
  if (cells.front().empty()) cells = cells.subspan(1);
  const std::size_t first = cells.front() == "0" ? 0 : 1;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (cells[at] != std::to_string(first + at)) return false;
  }
  return true;
}

}  // namespace

char choose_separator(const Layout& layout, bool allow_tab) {
  if (const auto stated = stated_separator(RecordScanner(layout.text, {',', false}).next().text)) {
    return *stated;
  }
  // Lines count, not records: a wrong separator makes a record of each line in a quoted cell.
  const auto lines_split = [&](char separator, bool quoting) {
    return commonest_width(sample_records(layout.text, {separator, quoting})).lines;
  };
  const std::size_t tabs =
      allow_tab ? std::max(lines_split('\t', false), lines_split('\t', true)) : 0;
  const std::size_t semicolons = lines_split(';', true);
  const std::size_t commas = lines_split(',', true);
  const std::size_t most = std::max({tabs, semicolons, commas});
  if (lines_split('|', true) > most) return '|';
  if (most == 0) return ',';
  if (tabs == most) return '\t';
  if (semicolons == commas) {
    throw InputError(fmt::format(
        "{}: both commas and semicolons split its lines evenly; say which is meant with "
        "{}, or with a first line of sep=; or sep=,",
        layout.source, base::option("separator")));
  }
  return semicolons == most ? ';' : ',';
}

Preamble read_preamble(const Layout& layout, Dialect dialect, const ReadOptions& options) {
  const std::optional<bool> header = options.header;
  const Sample sample(layout, dialect, options);
  std::size_t first = 0;
  while (first < sample.size() && is_comment(sample, first)) ++first;
  if (first == sample.size()) {
    throw InputError(fmt::format("{}: the file {}", layout.source,
                                 first == 0 ? "is empty" : "has nothing but comments"));
  }
  std::size_t start = first;
  if (header.value_or(true)) {
    start =
        find_lone_name(sample, first, options.expected_names).value_or(find_header(sample, first));
  } else {
    while (start + 1 < sample.size() && sample[start].width == 1 && sample.width() > 2) ++start;
  }

  Preamble preamble{.begin = sample[start].begin};
  for (std::size_t at = 0; at < start; ++at) {
    if (const auto strength = stated_strength(sample[at].text)) preamble.strength = strength;
    if (!may_be_comment(sample[at].text)) preamble.has_title = true;
  }
  if (header) return preamble;

  const bool is_of_numbers =
      sample.width() > 1 && sample.numbers(start) == sample.filled(start) &&
      !counts_columns(sample.cells(start)) &&
      !has_expected_name(sample.cells(start), text::NameIndex(options.expected_names));
  if (sample.looks_like_values(start) || is_of_numbers) {
    layout.fail(
        sample[start].line,
        fmt::format("this line looks like a test, not a header: its cells {}. Say which "
                    "it is with {} or {}, or give {} if each line is a parameter",
                    is_of_numbers ? "are numbers" : "come again below", base::option("no_header"),
                    base::option("header"), base::option("transpose")));
  }
  if (has_stray_second_line(sample, start)) {
    layout.fail(sample[start + 1].line,
                fmt::format("this line looks like units or a second header, since no test shares a "
                            "cell with it; remove one of the two, or give {} if it is a test",
                            base::option("header")));
  }
  return preamble;
}

}  // namespace tway::suite
