#include <fmt/format.h>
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

TEST_F(MaxMemory, HoldsForTheLargeTables) {
  // Its bitmaps at strength 5 take 84 MB.
  const std::string wide = folder.run({"generate", "4^40", "--rows", "300", "--method", "art"}).out;
  folder.write("tall.csv", wide);
  const std::string whole = folder.run({"coverage", "tall.csv", "-t", "5"}).out;
  constexpr int kSmallLists = 3;
  for (const int limit : {24, 48}) {
    const ProgramResult measured = run({"coverage", "-t", "5"}, limit);
    EXPECT_EQ(folder.read("out"), whole) << measured;
    EXPECT_LE(measured.peak_bytes >> 10, (limit + kSmallLists) << 10);
    const ProgramResult ordered = run({"prioritize", "-t", "5"}, limit);
    EXPECT_EQ(ordered.exit_code, 3) << ordered;
    EXPECT_THAT(ordered.err, HasSubstr("of --max-memory, the program takes"));
    EXPECT_LE(ordered.peak_bytes >> 10, (limit + kSmallLists) << 10);
  }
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
