#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "support/program.hpp"

namespace tway::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

class MaxMemory : public ::testing::Test {
 protected:
  void SetUp() override {
#ifdef TWAY_SANITIZED
    GTEST_SKIP() << "a sanitizer takes memory of its own";
#endif
    Random random(1);
    std::string rows = "a,b,c,d,e,f,g,h\n";
    for (int cell = 1; cell <= 8 * 100'000; ++cell) {
      rows += fmt::format("{}{}", random.below(10), cell % 8 == 0 ? '\n' : ',');
    }
    folder.write("tall.csv", rows);
  }

  ProgramResult run(Words words, int megabytes) const {
    words.insert(words.end(), {"tall.csv", "-o", "out", "--backend", "cpu", "--threads", "2",
                               "--max-memory", fmt::format("{}M", megabytes)});
    return folder.run(words);
  }

  Workspace folder;
};

TEST_F(MaxMemory, HoldsForTheWholeProcess) {
  constexpr int kDocumentedExcess = 3;
  constexpr int kAmple = 36;
  for (const Words& job :
       std::vector<Words>{{"coverage", "-t", "4"},
                          {"coverage", "-t", "4", "--report", "r.html"},
                          {"coverage", "-t", "6"},
                          {"coverage", "-t", "6", "--sample", "5"},
                          {"prioritize", "-t", "3"},
                          {"prioritize", "-t", "3", "--format", "json"},
                          {"prioritize", "-t", "3", "--annotate", "--report", "r.html"}}) {
    for (const int limit : {20, 24, 28, kAmple}) {
      SCOPED_TRACE(fmt::format("{} in {}M", fmt::join(job, " "), limit));
      const ProgramResult result = run(job, limit);
      EXPECT_LE(result.peak_bytes >> 10, (limit + kDocumentedExcess) << 10);
      if (result.exit_code == 0) continue;
      EXPECT_LT(limit, kAmple) << result;
      EXPECT_EQ(result.exit_code, 3) << result;
      EXPECT_THAT(result.err, HasSubstr("of --max-memory, the program takes"));
    }
  }
}

TEST_F(MaxMemory, RefusesTheFiguresOfASampleBeforeTheOrderIsMade) {
  const ProgramResult result =
      run({"prioritize", "-t", "6", "--sample", "5", "--report", "r.html"}, 32);
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.err, HasSubstr("counting the draws"));
  // Ordering alone takes 22 MB.
  EXPECT_LT(result.peak_bytes >> 20, 20U);
}

TEST_F(MaxMemory, LetsAJobThatFitsRun) {
  const ProgramResult result = run({"prioritize", "-t", "3"}, 20);
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST_F(MaxMemory, BelowTheProgramsSizeLeavesRoomForASmallJob) {
  const ProgramResult result = folder.run({"generate", "2^3", "--max-memory", "1M"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

}  // namespace
}  // namespace tway::testing
