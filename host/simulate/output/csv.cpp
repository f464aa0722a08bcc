#include <fmt/format.h>

#include <cmath>

#include "formats/tables/write_table.hpp"
#include "simulate/output/outputs.hpp"

namespace tway::simulating {
namespace {

/// A name from the plan, as one cell that a spreadsheet shows as text.
std::string cell(const std::string& name) {
  std::string text;
  suite::append_cell(text, suite::defuse_formula(name));
  return text;
}

/// The last digits of a p-value depend on the maths library, so they are not written.
std::string p_cell(double p) { return std::isnan(p) ? "" : fmt::format("{:.6g}", p); }

void append_comparisons(std::string& text, const Findings& findings, Part part) {
  for (const MetricFindings& metric : findings.metrics) {
    if (!belongs(metric.metric, part)) continue;
    for (const Comparison& pair : metric.comparisons) {
      text += fmt::format("{},{},{},{},{},{:.10g},{:.6g},{},{},{},{},{},{},{:d}\n",
                          cell(findings.subject), metric.metric.name,
                          cell(findings.strategies[pair.first]),
                          cell(findings.strategies[pair.second]), pair.pairs, pair.difference,
                          pair.a12, p_cell(pair.wilcoxon.plain), p_cell(pair.wilcoxon.holm),
                          p_cell(pair.mann_whitney.plain), p_cell(pair.mann_whitney.holm),
                          p_cell(pair.wilcoxon_less), p_cell(pair.wilcoxon_greater), pair.fixed);
    }
  }
}

void append_trace(OutputFiles& files, const std::string& start, const Trace& trace) {
  for (std::size_t at = 0; at < trace.order.size(); ++at) {
    files["orders.csv"] += fmt::format("{},{},{}\n", start, at + 1, trace.order[at] + 1);
  }
  for (std::size_t strength = 1; strength <= trace.curves.size(); ++strength) {
    const std::vector<std::uint64_t>& curve = trace.curves[strength - 1];
    for (std::size_t at = 1; at < curve.size(); ++at) {
      files["curves.csv"] += fmt::format("{},{},{},{}\n", start, strength, at, curve[at]);
    }
  }
  for (const auto& [fault, position] : trace.detections) {
    files["detections.csv"] += fmt::format("{},{},{}\n", start, cell(fault), position);
  }
}

}  // namespace

std::string subjects_csv(const Study& study) {
  std::string text(kSubjectsHeader);
  for (const Subject& subject : study.subjects) {
    for (const Fact& fact : subject.facts) {
      text += fmt::format("{},{},{}\n", cell(subject.name), fact.name, fact.value);
    }
  }
  return text;
}

std::string runs_csv(const Study& study, const Results& results, Part part) {
  std::string text(kRunsHeader);
  for (std::size_t at = 0; at < study.subjects.size(); ++at) {
    const Subject& subject = study.subjects[at];
    for (std::size_t strategy = 0; strategy < subject.strategies.size(); ++strategy) {
      const std::string names =
          fmt::format("{},{}", cell(subject.name), cell(subject.strategies[strategy]));
      for (std::size_t run = 0; run < study.runs; ++run) {
        for (std::size_t metric = 0; metric < subject.metrics.size(); ++metric) {
          const double value = results[at][run][strategy * subject.metrics.size() + metric];
          if (std::isnan(value) || !belongs(subject.metrics[metric], part)) continue;
          text += fmt::format("{},{},{},{}\n", names, run + 1, subject.metrics[metric].name, value);
        }
      }
    }
  }
  return text;
}

std::string summary_csv(const Analysis& analysis, Part part) {
  std::string text(kSummaryHeader);
  for (const Findings& findings : analysis.subjects) {
    for (std::size_t strategy = 0; strategy < findings.strategies.size(); ++strategy) {
      for (const MetricFindings& metric : findings.metrics) {
        const Description& sample = metric.descriptions[strategy];
        if (sample.count == 0 || !belongs(metric.metric, part)) continue;
        text += fmt::format("{},{},{},{:.12g},{:.12g},{},{:.8g},{:.8g},{:.12g},{:.12g},{:.12g}\n",
                            cell(findings.subject), cell(findings.strategies[strategy]),
                            metric.metric.name, sample.mean, sample.deviation, sample.count,
                            sample.low, sample.high, sample.least, sample.median, sample.greatest);
      }
    }
  }
  return text;
}

std::string comparisons_csv(const Analysis& analysis, Part part) {
  std::string text =
      fmt::format("{},wilcoxon_less_p,wilcoxon_greater_p,fixed\n", kComparisonsStart);
  for (const Findings& findings : analysis.subjects) append_comparisons(text, findings, part);
  append_comparisons(text, analysis.overall, part);
  return text;
}

void add_raw_csv(OutputFiles& files, const Study& study, const Context& context) {
  files["orders.csv"] = fmt::format("{}position,row\n", kTraceColumns);
  files["curves.csv"] = fmt::format("{}strength,position,covered\n", kTraceColumns);
  files["detections.csv"] = fmt::format("{}fault,position\n", kTraceColumns);
  Context silent = context;
  silent.on_note = {};
  silent.on_progress = {};
  for (std::uint32_t at = 0; at < study.subjects.size(); ++at) {
    const Subject& subject = study.subjects[at];
    for (std::uint32_t run = 0; run < study.runs; ++run) {
      context.progress({"Tracing runs", std::uint64_t{at} * study.runs + run,
                        study.subjects.size() * study.runs});
      for (const Trace& trace : subject.trace({run, run_seed(study, {at, run})}, silent)) {
        append_trace(
            files,
            fmt::format("{},{},{},{}", cell(subject.name), cell(subject.strategies[trace.strategy]),
                        run + 1, cell(trace.left_out)),
            trace);
      }
    }
  }
}

}  // namespace tway::simulating
