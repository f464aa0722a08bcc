// JUnit reports as real runners write them, and results whose outcome is a number.
#include <fmt/format.h>

#include "locate/command_fixture.hpp"
#include "run/results/figures.hpp"
#include "tway/errors.hpp"

namespace tway::testing {
namespace {

using ::testing::ElementsAre;

class Reports : public LocateCommand {
 protected:
  Reports() {
    folder.write(
        "s.csv",
        "ID,Codec,Level\nzipFast,zip,fast\nzipBest,zip,best\nxzFast,xz,fast\nxzBest,xz,best\n");
  }

  static std::string test_case(const std::string& name, bool fails, const std::string& more = "") {
    return fmt::format("<testcase name='{}' {}>{}</testcase>\n", name, more,
                       fails ? "<failure/>" : "");
  }

  static std::string suite_of(const std::string& cases, const std::string& attributes = "") {
    return fmt::format("<testsuite {}>\n{}</testsuite>\n", attributes, cases);
  }

  Json blamed(const Words& words) { return json_of(words)["candidates"][0]["values"]; }

  std::string order_of(const Words& options) {
    const ProgramResult result =
        folder.run(Words{"prioritize", "s.csv", "--format", "index"} + options);
    EXPECT_EQ(result.exit_code, 0) << result;
    return result.out;
  }

  const std::string passes =
      test_case("zipFast", false) + test_case("zipBest", false) + test_case("xzFast", false);
  const Json xz_best = {{"Codec", "xz"}, {"Level", "best"}};
};

TEST_F(Reports, PytestListsAFailedAttemptAsAnEmptyCase) {
  const std::string attempt = test_case("xzBest", false);
  const std::string failure = test_case("xzBest", true);
  folder.write("r.xml", suite_of(attempt + passes + attempt + failure, "name='pytest' tests='4'"));
  EXPECT_EQ(blamed({"s.csv", "r.xml"}), xz_best);
  // It passed at last; two workers that both count ran it; another runner repeated it.
  const std::string reports[] = {suite_of(passes + attempt + attempt, "name='pytest' tests='4'"),
                                 suite_of(passes + attempt + failure, "name='pytest' tests='5'"),
                                 suite_of(passes + attempt + failure, "name='ctest'")};
  for (const std::string& flaky : reports) {
    folder.write("r.xml", flaky);
    EXPECT_EQ(json_of({"s.csv", "r.xml"})["flaky"], Json::array({xz_best})) << flaky;
  }
}

TEST_F(Reports, AReportOfOtherTestsStopsAHistoryOnlyIfItIsAllThereIs) {
  folder.write("a.xml", suite_of(passes + test_case("xzBest", true)));
  for (const char* other : {"trims", "fast"}) {
    folder.write("b.xml", suite_of(test_case(other, true)));
    EXPECT_EQ(order_of({"--history", "b.xml", "--history", "a.xml", "--limit", "1"}), "4\n");
    EXPECT_EQ(folder.run({"prioritize", "s.csv", "--history", "b.xml"}).exit_code, 2);
  }
}

TEST_F(Reports, ASecondColumnMayHoldTheHostTheSuiteOrTheReportsName) {
  folder.write("s.csv", "Pay,Browser\ncard,edge\ninvoice,edge\ncard,webkit\ninvoice,webkit\n");
  const auto cases = [](bool fails) {
    return test_case("card", false) + test_case("invoice", fails);
  };
  const Json expected = {{"Pay", "invoice"}, {"Browser", "webkit"}};
  for (const std::string key : {"hostname", "name"}) {
    folder.write("r.xml", "<testsuites>" + suite_of(cases(false), key + "='edge'") +
                              suite_of(cases(true), key + "='WebKit'") +
                              suite_of(cases(true), key + "='firefox'") + "</testsuites>");
    EXPECT_EQ(blamed({"s.csv", "r.xml"}), expected) << key;
  }
  folder.write("edge.xml", suite_of(cases(false)));
  folder.write("webkit.xml", suite_of(cases(true)));
  EXPECT_EQ(blamed({"s.csv", "edge.xml", "webkit.xml"}), expected);
}

TEST_F(Reports, ARowThatIsAFileOrAClassCostsAllItsTestsAndFailsIfAnyDoes) {
  folder.write("s.csv",
               "File,Area,Db\nt/cart.py,shop,pg\nt/pay.py,shop,lite\nt/mail.py,office,pg\n");
  for (const char* group : {"file='./t/{}.py'", "classname='t.{}'", "classname='t.{}.TestIt'"}) {
    const auto timed = [&](const char* file, const char* name, int seconds) {
      return test_case(
          name, seconds == 5,
          fmt::format("time='{}' {}", seconds, fmt::format(fmt::runtime(group), file)));
    };
    folder.write("r.xml", suite_of(timed("cart", "adds", 5) + timed("cart", "removes", 6) +
                                   timed("pay", "charges", 1) + timed("mail", "sends", 10)));
    EXPECT_EQ(order_of({"--durations", "r.xml", "--budget", "11s"}), "2\n3\n") << group;
    EXPECT_EQ(blamed({"s.csv", "r.xml"}), Json({{"Area", "shop"}, {"Db", "pg"}})) << group;
  }
}

TEST_F(Reports, AZeroByteInATestsOutputHidesNothing) {
  const std::string output = fmt::format("<system-out><![CDATA[a {} b]]></system-out>", '\0');
  folder.write("r.xml", suite_of(passes + output + test_case("xzBest", true)));
  EXPECT_EQ(blamed({"s.csv", "r.xml"}), xz_best);
}

TEST_F(Reports, RunsOwnReportGivesDurationsToRepeatedRows) {
  folder.write("s.csv", "a,b\n0,0\n1,1\n0,1\n0,0\n");
  folder.run({"run", "s.csv", "--junit", "r.xml", "--", "true", "{a}", "{b}"});
  EXPECT_EQ(order_of({"--durations", "r.xml"}).size(), 8U);
}

TEST_F(Reports, ATimeOutInAResultsFileIsAFailure) {
  for (const char* word : {"timeout", "Timed out", "TIMED_OUT"}) {
    folder.write(
        "r.csv",
        fmt::format("OS,DB,Result\nbsd,pg,pass\nbsd,my,pass\nmac,pg,{0}\nmac,my,{0}\n", word));
    EXPECT_EQ(blamed({"r.csv"}), Json({{"OS", "mac"}})) << word;
  }
}

std::vector<std::optional<double>> numbers_in(const std::string& cells) {
  return running::read_numbers(parse_table("N\n" + cells, "r.csv", {.separator = ';'}), 0);
}

TEST(Figures, AColumnHasOneUnitAndOneDecimalMark) {
  EXPECT_THAT(numbers_in("1.5\n-2e-9\n+1,234\ncrash\n"),
              ElementsAre(1.5, -2e-9, 1234, std::nullopt));
  EXPECT_THAT(numbers_in("1,5 ms\n1.234 ms\n12 345,25ms\n"), ElementsAre(1.5, 1234, 12345.25));
  EXPECT_THAT(numbers_in("0,125\n1,234\n"), ElementsAre(0.125, 1.234));
  for (const char* unclear : {"1,234\n5\n", "1,5\n2.5\n", "950 ms\n1.2 s\n", "1:30\n"}) {
    EXPECT_THROW(numbers_in(unclear), InputError) << unclear;
  }
}

TEST(Figures, TheLastNumberOfAnOutputIsNoPartOfAWord) {
  for (const char* output :
       {"warm-up 1\n93.5\n", "took 93.5ms on f16, x86-64", "{\"n\": 3, \"t\": 93.5}",
        "n=3,rate=9.35e1 GB/s (info)", "It is 93.5."}) {
    EXPECT_EQ(running::last_number(output), 93.5) << output;
  }
  EXPECT_EQ(running::last_number("1,234.5 ops"), 1234.5);
  EXPECT_EQ(running::last_number("error -3"), -3);
  for (const char* unclear : {"done", "3 then 11,5", "5 with gcc 12.2.0", "real 0m1.5s"}) {
    EXPECT_EQ(running::last_number(unclear), std::nullopt) << unclear;
  }
  EXPECT_EQ(Threshold{.fail_above = 1}.judge(running::last_number("0 -nan").value_or(0)),
            Outcome::kFail);
}

}  // namespace
}  // namespace tway::testing
