#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "locate/causes/diagnose.hpp"
#include "locate/evidence/checks.hpp"
#include "locate/wording/wording.hpp"
#include "tway/causes.hpp"

namespace tway {
namespace {

using Json = nlohmann::ordered_json;

Json values_json(std::span<const Value> cells, const std::vector<Parameter>& parameters) {
  Json values = Json::object();
  for (const auto [column, value] : locating::set_cells(cells)) {
    values[parameters[column].name] = parameters[column].values[value];
  }
  return values;
}

Json candidates_json(const std::vector<Candidate>& candidates, const NamedResults& named) {
  Json list = Json::array();
  for (const Candidate& candidate : candidates) {
    // JSON has no infinity.
    Json entry = {{"values", values_json(candidate.values, named.parameters)},
                  {"failed", candidate.failed},
                  {"passed", candidate.passed},
                  {"score", std::min(candidate.score, std::numeric_limits<double>::max())}};
    if (candidate.rival_of) {
      entry["rival_of"] = *candidate.rival_of;
      entry["inseparable"] = candidate.inseparable;
    }
    list.push_back(std::move(entry));
  }
  return list;
}

Json cause_json(const Cause& cause, const std::vector<Parameter>& parameters) {
  Json entry = {{"text", describe_cause(cause, parameters)}};
  for (Column column = 0; column < parameters.size(); ++column) {
    for (const Value value : cause.values[column]) {
      entry["values"][parameters[column].name].push_back(parameters[column].values[value]);
    }
  }
  entry["failed"] = cause.failed;
  entry["passed"] = cause.passed;
  return entry;
}

Json causes_json(const Diagnosis& diagnosis, const NamedResults& named, const Model* model) {
  Json list = Json::array();
  for (const Cause& cause : diagnosis.causes) {
    Json& entry = list.emplace_back(cause_json(cause, named.parameters));
    entry["confirmed"] = cause.confirmed;
    entry["rule"] = excluding_rule(cause, named.parameters, model);
    const locating::CauseRuns runs = locating::runs_of(cause, diagnosis, named);
    entry["output"] = runs.output;
    entry["timed_out"] = runs.timed_out;
    if (runs.inside && runs.outside) {
      entry["typical"] = {{"inside", *runs.inside}, {"outside", *runs.outside}};
    }
    entry["rivals"] = Json::array();
    for (const Cause& rival : cause.rivals) {
      entry["rivals"].push_back(cause_json(rival, named.parameters));
      entry["rivals"].back()["inseparable"] = rival.inseparable;
    }
  }
  return list;
}

}  // namespace

Json locating::diagnosis_object(const Diagnosis& diagnosis, const NamedResults& named,
                                const LocateOptions& options, std::size_t extra_runs) {
  check_diagnosis(diagnosis, named);
  Json flaky = Json::array();
  for (const auto& runs : diagnosis.flaky) {
    flaky.push_back(values_json(named.results.rows[runs.front()], named.parameters));
  }
  Json object = {{"causes", causes_json(diagnosis, named, options.model)},
                 {"candidates", candidates_json(diagnosis.candidates, named)},
                 {"ambiguous", diagnosis.ambiguous},
                 {"unreliable", first_cause_often_passes(diagnosis, options)},
                 {"extra_runs", extra_runs},
                 {"unexplained", diagnosis.unexplained},
                 {"flaky", std::move(flaky)},
                 {"leads", candidates_json(diagnosis.leads, named)}};
  return object;
}

std::string locating::diagnosis_lines(const Json& object) {
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string diagnosis_json(const Diagnosis& diagnosis, const NamedResults& results,
                           const LocateOptions& options, std::size_t extra_runs) {
  return locating::diagnosis_lines(
      locating::diagnosis_object(diagnosis, results, options, extra_runs));
}

}  // namespace tway
