#include "report/samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace tway::report {

std::string format_total(const measure::Measurement& measured, std::size_t layer) {
  const auto& sample = measured.samples[layer];
  return sample ? format_estimate(sample->total.value) : text::with_commas(measured.totals[layer]);
}

std::string format_added(const measure::Measurement& measured, std::size_t position) {
  if (const auto& sample = measured.required_sample)
    return format_estimate(sample->uvcd(position).value);
  return text::with_commas(measured.required[position + 1] - measured.required[position]);
}

std::string format_share(const measure::SampleCounts& sample) {
  return tway::format_percent(sample.estimate().percent);
}

std::vector<std::string> describe_samples(const measure::Measurement& measured) {
  std::vector<std::string> lines;
  for (int strength = 1; const auto& sample : measured.samples) {
    if (sample) {
      lines.push_back(fmt::format(
          "Strength {} is estimated from a sample of {}: {} is covered, with 95% confidence.",
          strength, text::count_of(sample->draws, "column set"), format_share(*sample)));
    }
    ++strength;
  }
  return lines;
}

Table least_covered(const measure::ScoredSuite& scored, const measure::SampleCounts& sample,
                    std::size_t most) {
  const auto percent = [&](Column column) {
    const Share& share = sample.by_parameter[column];
    return measure::proportion(share.covered, share.total, 100);
  };
  std::vector<Column> columns = scored.columns();
  std::erase_if(columns, [&](Column column) { return percent(column).high == 100; });
  // By the upper bound, or a parameter that was drawn once and missed would lead.
  std::ranges::sort(columns, {}, [&](Column it) { return std::pair(percent(it).high, it); });
  columns.resize(std::min(columns.size(), most));
  Table table{.header = {"Parameter", "Share, with its 95% interval", "Draws"}};
  for (const Column column : columns) {
    table.rows.push_back({scored.names()[column], tway::format_percent(percent(column)),
                          text::with_commas(sample.by_parameter[column].total)});
  }
  return table;
}

}  // namespace tway::report
