#include "api/jobs/coverage_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "api/jobs/json.hpp"
#include "base/text.hpp"

namespace tway::jobs {
namespace {

std::vector<std::uint64_t> invalid_row_numbers(const Coverage& coverage) {
  std::vector<std::uint64_t> numbers(coverage.invalid_rows.begin(), coverage.invalid_rows.end());
  for (std::uint64_t& number : numbers) ++number;
  return numbers;
}

std::string strength_table(const Coverage& coverage) {
  constexpr std::string_view kLine = "{:>8} {:>15} {:>15} {:>8} {:>7}{}\n";
  std::string out = fmt::format(kLine, "Strength", "Covered", "Total", "Percent", "APCC", "");
  for (const StrengthCoverage& each : coverage.strengths) {
    const std::string apcc = fmt::format("{:.2f}", each.apcc);
    if (const auto& estimate = each.estimate) {
      const double total = estimate->total.value;
      out +=
          fmt::format(kLine, each.strength, format_estimate(total * estimate->percent.value / 100),
                      format_estimate(total),
                      fmt::format("~{}%", text::percent(estimate->percent.value, 2)), '~' + apcc,
                      fmt::format("  {}, from {}", format_bounds(estimate->percent),
                                  text::count_of(estimate->sets, "set")));
    } else {
      out += fmt::format(kLine, each.strength, text::with_commas(each.share.covered),
                         text::with_commas(each.share.total),
                         text::percent(each.share.percent(), 2) + "%", apcc, "");
    }
  }
  return out;
}

/// Users' text as it is, unless that would blur where it ends or act on a terminal.
std::string plainly(std::string_view text) {
  const bool clear = !text.empty() && text == text::trim(text) && text == text::printable(text) &&
                     text.find_first_of(",=\"\r\n\t") == std::string_view::npos;
  return clear ? std::string(text) : text::printable(text::json_string(text));
}

Json sampled_entry(int strength, const Estimate& estimate, double apcc) {
  return {{"strength", strength},
          {"sampled", true},
          {"sets", estimate.sets},
          {"percent", estimate.percent.value},
          {"low", estimate.percent.low},
          {"high", estimate.percent.high},
          {"apcc", apcc}};
}

Json faults_json(const FaultDetection& faults) {
  return {{"total", faults.total},
          {"detectable", faults.detectable},
          {"detected", faults.detected},
          {"napfd", faults.napfd}};
}

Json share_in_full(int strength, Share share, double apcc,
                   const std::optional<Estimate>& estimate) {
  Interval percent{share.percent(), share.percent(), share.percent()};
  Json covered = share.covered, total = share.total;
  if (estimate) {
    percent = estimate->percent;
    covered = std::round(estimate->total.value * percent.value / 100);
    total = std::round(estimate->total.value);
  }
  return {{"strength", strength},     {"covered", covered},  {"total", total},
          {"percent", percent.value}, {"apcc", apcc},        {"sampled", estimate.has_value()},
          {"low", percent.low},       {"high", percent.high}};
}

bool is_sampled(const Coverage& coverage) {
  return coverage.required_estimate || std::ranges::any_of(coverage.strengths, [](const auto& it) {
           return it.estimate.has_value();
         });
}

}  // namespace

std::string describe_required(const Coverage& coverage) {
  if (const auto& estimate = coverage.required_estimate) {
    return fmt::format("{} of {} combinations", format_percent(estimate->percent),
                       format_estimate(estimate->total.value));
  }
  const Share& share = coverage.required;
  return fmt::format("{} of {} ({}%)", text::with_commas(share.covered),
                     text::count_of(share.total, "combination"), text::percent(share.percent(), 2));
}

std::string coverage_as_text(const Coverage& coverage, const LoadedSuite& loaded,
                             const ListMissing& missing) {
  std::string out =
      fmt::format("{}: {}\n", text::printable(loaded.table.source()), loaded.describe());
  if (coverage.rows != loaded.table.size()) {
    out += fmt::format("Measured: {}\n", text::count_of(coverage.rows, "row"));
  }
  out += fmt::format("\n{}\nRequired: {}\n", strength_table(coverage), describe_required(coverage));
  if (is_sampled(coverage)) {
    out += "Figures with ~ are estimated from a sample. Their intervals have 95% confidence.\n";
  }
  if (const auto& sample = coverage.required_estimate;
      sample && sample->total.low < sample->total.high) {
    out += fmt::format("The same draws put the required total at {} to {}.\n",
                       format_estimate(sample->total.low), format_estimate(sample->total.high));
  }
  if (!loaded.model) {
    out += "Totals are those of the values seen, and ignore constraints; --model gives both.\n";
  }
  if (!coverage.invalid_rows.empty()) {
    out += fmt::format("Invalid rows, which cover nothing: {}\n",
                       fmt::join(invalid_row_numbers(coverage), ", "));
  }
  if (const auto& faults = coverage.faults) {
    out += fmt::format("Faults: {} detected of {} detectable, {} in all; NAPFD {:.2f}\n",
                       faults->detected, faults->detectable, faults->total, faults->napfd);
  }
  if (!missing) return out;
  const std::size_t before = out.size();
  missing([&](std::span<const Setting> combination) {
    if (out.size() == before) out += "\nMissing:\n";
    for (const Setting& setting : combination) {
      out += fmt::format("{}{}={}", &setting == combination.data() ? "  " : ", ",
                         plainly(setting.parameter), plainly(setting.value));
    }
    out += '\n';
  });
  if (out.size() == before) out += "Missing: none\n";
  return out;
}

std::string coverage_as_json(const Coverage& coverage, const ListMissing& missing) {
  Json whole{{"rows", coverage.rows},
             {"parameters", coverage.parameters},
             {"invalid_rows", invalid_row_numbers(coverage)},
             {"strengths", Json::array()}};
  for (const StrengthCoverage& each : coverage.strengths) {
    whole["strengths"].push_back(each.estimate
                                     ? sampled_entry(each.strength, *each.estimate, each.apcc)
                                     : Json{{"strength", each.strength},
                                            {"covered", each.share.covered},
                                            {"total", each.share.total},
                                            {"apcc", each.apcc}});
  }
  whole["required"] =
      coverage.required_estimate
          ? sampled_entry(coverage.strength, *coverage.required_estimate, coverage.required_apcc)
          : Json{{"covered", coverage.required.covered}, {"total", coverage.required.total}};
  if (coverage.faults) whole["faults"] = faults_json(*coverage.faults);
  std::string out = dump(whole);
  if (missing) out.insert(out.size() - 1, R"(,"missing":)" + missing_as_json(missing));
  return out + '\n';
}

std::string missing_as_json(const ListMissing& missing) {
  // The list may have millions of items, which as a tree would take many times the memory.
  std::string out = "[";
  missing([&](std::span<const Setting> combination) {
    if (out.size() > 1) out += ',';
    for (const Setting& setting : combination) {
      out += &setting == combination.data() ? '{' : ',';
      out += text::json_string(setting.parameter) + ':' + text::json_string(setting.value);
    }
    out += '}';
  });
  return out + ']';
}

std::string coverage_in_full(const Coverage& coverage, const FaultMatrix& matrix) {
  Json whole{{"rows", coverage.rows},
             {"parameters", coverage.parameters},
             {"strength", coverage.strength},
             {"required", share_in_full(coverage.strength, coverage.required,
                                        coverage.required_apcc, coverage.required_estimate)},
             {"strengths", Json::array()},
             {"invalid_rows", coverage.invalid_rows},
             {"faults", nullptr},
             {"meets_min", coverage.meets_minimum}};
  for (const StrengthCoverage& each : coverage.strengths) {
    whole["strengths"].push_back(
        share_in_full(each.strength, each.share, each.apcc, each.estimate));
  }
  if (const auto& faults = coverage.faults) {
    Json& firsts = (whole["faults"] = faults_json(*faults))["first_detections"] = Json::object();
    for (std::size_t at = 0; at < matrix.names.size(); ++at) {
      if (faults->f_measures[at] > 0) firsts[matrix.names[at]] = faults->f_measures[at];
    }
  }
  return dump(whole);
}

}  // namespace tway::jobs
