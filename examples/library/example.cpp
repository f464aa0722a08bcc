// Generates a suite, orders it, runs it against a toy system and finds what makes that fail.
#include <fstream>
#include <iostream>
#include <tway/tway.hpp>

namespace {

constexpr const char* kModel = R"(
Browser: Chrome, Firefox, Safari
System:  Linux, macOS, Windows
Payment: card, wallet, invoice
Account: guest, member
IF [Browser] = "Safari" THEN [System] = "macOS";
)";

/// The system under test has a fault: guests (column 3, value 0) cannot pay by wallet.
tway::Outcome run_test(std::span<const tway::Value> row) {
  return row[2] == 1 && row[3] == 0 ? tway::Outcome::kFail : tway::Outcome::kPass;
}

}  // namespace

int main() try {
  const tway::Model model = tway::parse_model(kModel);
  const tway::Suite suite{.parameters = model.suite_parameters(),
                          .rows = tway::generate(model, {.strength = 2}).rows};

  const tway::Ordering ordering = tway::prioritize(suite, {.model = &model, .report = true});
  std::ofstream("report.html") << ordering.report;
  const tway::Coverage start =
      tway::measure_coverage(suite, {.model = &model, .order = ordering.order, .limit = 5});
  std::cout << "The first 5 of " << suite.rows.size() << " rows cover " << start.required.covered
            << " of " << start.required.total << " pairs\n";

  tway::Results results{.rows = {.value_counts = model.value_counts()}};
  for (const tway::RowIndex row : ordering.order) {
    results.rows.push_back(suite.rows[row]);
    results.outcomes.push_back(run_test(suite.rows[row]));
  }
  const tway::Search search = tway::search_culprits(results, run_test, {.model = &model});
  for (const tway::Candidate& culprit : search.diagnosis.candidates) {
    std::cout << "It fails with";
    for (tway::Column column = 0; column < suite.rows.width(); ++column) {
      if (culprit.values[column] == tway::kUnset) continue;
      const tway::Parameter& parameter = suite.parameters[column];
      std::cout << ' ' << parameter.name << '=' << parameter.values[culprit.values[column]];
    }
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
