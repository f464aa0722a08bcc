#include <algorithm>
#include <filesystem>
#include <sstream>

#include "base/files.hpp"
#include "formats/models/readers.hpp"
#include "reading.hpp"
#include "support/shared_data.hpp"

namespace tway::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string case_text(const char* name) { return files::read_text(case_path(name)); }

TEST(Cases, HaveTheirKnownTotals) {
  struct Known {
    const char* file;
    int strength;
    std::uint64_t total;
  };
  for (const Known& known : std::vector<Known>{{"not-applicable/model.pict", 2, 748},
                                               {"not-applicable/model.pict", 3, 6490},
                                               {"existing-suite/model.pict", 2, 27},
                                               {"existing-suite/model.pict", 3, 33},
                                               {"existing-suite/model.acts.txt", 2, 27},
                                               {"existing-suite/model.acts.txt", 3, 33},
                                               {"typos/model.pict", 2, 15},
                                               {"arithmetic/model.pict", 2, 84},
                                               {"arithmetic/model.pict", 3, 112},
                                               {"arithmetic/model.acts.txt", 2, 84},
                                               {"arithmetic/model.acts.txt", 3, 112},
                                               {"negative-values/model.pict", 2, 23},
                                               {"exactly-n-rows/model.pict", 2, 36},
                                               {"order-metrics/model.pict", 2, 24}}) {
    EXPECT_EQ(total(read_model(case_path(known.file)), known.strength), known.total) << known.file;
  }
  const Model audio = read_model(case_path("variable-strength/model.acts.txt"));
  const engine::Space required = model::required_space(audio, 2);
  ASSERT_EQ(required.layers.size(), 3U);
  EXPECT_EQ(model::count_valid(audio, required.layers[1]), 67U);
  EXPECT_EQ(model::count_valid(audio, required.layers[2]), 18U);
}

TEST(Cases, HaveTheirKnownMessages) {
  EXPECT_EQ(error_of(case_text("typos/bad-name.pict")),
            R"(m:5: unknown parameter "Papr"; did you mean "Paper"?)");
  EXPECT_EQ(error_of(case_text("typos/bad-value.pict")),
            R"(m:5: "Paper" has no value "crad"; did you mean "card"?)");
  EXPECT_THAT(error_of(case_text("typos/late-parameter.pict")),
              HasSubstr("m:6: a parameter follows"));
  EXPECT_EQ(error_of(case_text("contradiction/model.pict")),
            "m: no row is valid: the rules on lines 6, 8 and 10 cannot all hold");
  for (const char* file : {"arithmetic/model.pict", "arithmetic/model.acts.txt"}) {
    EXPECT_THAT(notes_of(case_text(file)), ElementsAre("m: Cache can never be 8, 10 or 12"));
  }
}

std::vector<fs::path> shared_files(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(shared_path(folder))) {
    if (entry.is_regular_file()) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

/// One line of PICT's own test list, such as `para017.txt /d:tab -> SUCCESS`.
void check_pict_verdict(const fs::path& folder, const std::string& line, int& checked) {
  std::istringstream words(line);
  std::string file;
  words >> file;
  const bool accepted = line.find("SUCCESS") != std::string::npos;
  // The other verdicts, and a failure under /o, are about options and seed files.
  const bool refused =
      line.find("BAD_CONSTRAINTS") != std::string::npos ||
      (line.find("BAD_MODEL") != std::string::npos && line.find("/o:") == std::string::npos);
  if (!accepted && !refused) return;
  ModelOptions options;
  for (std::string option; words >> option && option != "->";) {
    option.erase(0, 1);
    if (option == "c" || option == "C") options.case_sensitive = true;
    if (option.starts_with("d:")) options.value_separator = option == "d:tab" ? "\t" : " ";
    if (option.starts_with("a:")) options.alias_separator = option[2];
  }
  ++checked;
  const std::string text = files::read_text(folder / file);
  const std::string strict = error_of(text, options);
  options.lenient = true;
  const std::string lenient = error_of(text, options);
  if (accepted) {
    EXPECT_EQ(lenient, "(accepted)") << line;
    EXPECT_THAT(strict,
                ContainsRegex("accepted|unknown parameter|has no value|is an alias|is like"))
        << line;
  } else {
    EXPECT_THAT(strict, ContainsRegex("^m:[0-9]+: .|lines? [0-9]")) << line;
    EXPECT_THAT(lenient, ContainsRegex("^m:[0-9]+: .|lines? [0-9]")) << line;
  }
}

TEST(SharedModels, GetPictsOwnVerdicts) {
  SKIP_WITHOUT_SHARED_DATA();
  int checked = 0;
  for (const fs::path& path : shared_files("models/pict")) {
    if (path.filename() != "expected.txt") continue;
    std::istringstream lines(files::read_text(path));
    for (std::string line; std::getline(lines, line);) {
      check_pict_verdict(path.parent_path(), line, checked);
    }
  }
  EXPECT_GE(checked, 200);
}

TEST(SharedModels, AreReadAndCountTheSameByBothMethods) {
  SKIP_WITHOUT_SHARED_DATA();
  int read = 0;
  for (const char* folder :
       {"models/acts-xml", "models/competition", "models/completion", "models/dimacs",
        "models/industrial", "variable-strength", "locate", "faults"}) {
    for (const fs::path& path : shared_files(folder)) {
      if (path.extension() == ".tsv" || path.extension() == ".csv") continue;
      const std::string text = files::read_text(path);
      // A faulty conversion, which no tool has a result for: its rules say `one` for 1.
      if (path.filename() == "INDUSTRIAL_12.txt") {
        EXPECT_THAT(error_of(text), HasSubstr(R"(m:51: "p16" has no value "one")"));
        continue;
      }
      const Model searched = model::parse_model_with(model::Method::kSearch, text, "m", {}, {});
      EXPECT_EQ(total(read_model(path), 2), total(searched, 2)) << path;
      ++read;
    }
  }
  EXPECT_GE(read, 248);
}

/// Counted separately, by asking a SAT solver about each pair that no earlier solution held.
TEST(SharedModels, LargeOnesHaveTheirKnownPairs) {
  SKIP_WITHOUT_SHARED_DATA();
  EXPECT_EQ(total(read_model(shared_path("models/dimacs/axtls.cnf")), 2), 16'212U);
  EXPECT_EQ(total(read_model(shared_path("models/dimacs/toybox.cnf")), 2), 256'494U);
  EXPECT_EQ(total(read_model(shared_path("models/dimacs/busybox_1_28_0.cnf")), 2), 1'965'023U);
}

/// The XML files are other people's conversions of the same five systems.
TEST(SharedModels, CountTheSameInEveryFormat) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [xml, ctwedge] :
       std::vector<std::pair<std::string, std::string>>{{"apache", "apache"},
                                                        {"gcc", "gcc"},
                                                        {"bugzilla", "bugzilla"},
                                                        {"Spin_Simulator", "spins"},
                                                        {"Spin_Verifier", "spinv"}}) {
    EXPECT_EQ(
        total(read_model(shared_path("models/acts-xml") / (xml + ".xml")), 3),
        total(read_model(shared_path("models/industrial/benchmark_") += ctwedge + ".ctw"), 3));
  }
}

}  // namespace
}  // namespace tway::testing
