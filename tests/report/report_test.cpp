#include <gmock/gmock.h>

#include "report/cut.hpp"
#include "report/page.hpp"
#include "support/small_world.hpp"
#include "tway/coverage.hpp"
#include "tway/prioritize.hpp"

namespace tway::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kMarkup = "</script><b a=\"1\">&amp;";

int count(std::string_view text, std::string_view part) {
  int found = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++found;
  }
  return found;
}

/// Without the embedded scripts, which would drown a failure's message.
std::string content(const std::string& html) { return html.substr(0, html.find("<footer>")); }

TEST(Page, ShowsEveryStringAsText) {
  report::Page page(kMarkup);
  page.heading(kMarkup);
  page.paragraph(kMarkup);
  page.lead(kMarkup);
  page.verdict(kMarkup, false);
  page.figures({{{kMarkup, kMarkup, kMarkup}}});
  page.table({{kMarkup}, {{kMarkup}}});
  page.chart({.kind = report::Chart::Kind::kBar,
              .title = kMarkup,
              .x = {kMarkup},
              .y = {kMarkup},
              .categories = {kMarkup},
              .series = {{kMarkup, {{0, 1}}}}});
  const std::string html = page.html();
  EXPECT_EQ(count(html, "<b a="), 0);
  EXPECT_EQ(count(html, "</script"), 2);
  EXPECT_EQ(count(html, "&lt;/script&gt;&lt;b a=&quot;1&quot;&gt;&amp;amp;"), 13);
  // In the chart's description, which is JSON inside an attribute.
  EXPECT_EQ(count(html, "&lt;/script&gt;&lt;b a=\\&quot;1\\&quot;&gt;&amp;amp;"), 4);
}

TEST(Page, NeedsNoOtherFileAndCreditsItsLibrary) {
  const std::string html = report::Page("Empty").html();
  EXPECT_EQ(count(html, " src="), 0);
  EXPECT_EQ(count(html, " href="), 0);
  EXPECT_EQ(count(html, "default-src 'none'"), 1);
  EXPECT_GE(count(html, "Chart.js Contributors"), 1);
  EXPECT_GE(count(html, "MIT License"), 1);
}

TEST(Page, AlignsOnlyColumnsOfNumbersToTheRight) {
  report::Page page("Table");
  page.table({{"Name", "Share"}, {{"12", "1,250"}, {"twelve", "9.5%"}}});
  EXPECT_THAT(content(page.html()), HasSubstr("<td>12</td><td class=\"number\">1,250</td>"));
}

TEST(Percent, IsAHundredOnlyIfNothingIsMissing) {
  EXPECT_EQ(report::format_percent({99'999, 100'000}), "99.9%");
  EXPECT_EQ(report::format_percent({7, 7}), "100%");
  EXPECT_EQ(report::format_percent({1, 3}), "33.3%");
}

Suite gappy_suite() {
  Suite suite = make_suite({{0, 0, 0}, {0, 1, 0}, {1, 0, 1}, {1, 1, 0}, {0, 0, 2}});
  suite.parameters[2].name = "<i>";
  suite.source = "<u>.csv";
  return suite;
}

TEST(Report, HasThreeCurvesPerStrengthAndTheLeastCoveredParameterFirst) {
  const std::string html = content(prioritize(gappy_suite(), {.report = true}).report);
  EXPECT_EQ(count(html, "<canvas"), 2);
  for (const std::string name : {"New order", "Given order", "Random order"}) {
    EXPECT_EQ(count(html, "&quot;" + name), 2) << name;
  }
  EXPECT_THAT(html, HasSubstr("Strength 2: the suite's 12 pairs"));
  EXPECT_THAT(html,
              HasSubstr("Missing</th></tr>\n<tr><td>&lt;i&gt;</td><td class=\"number\">66.7%"));
  EXPECT_THAT(html, HasSubstr("&lt;u&gt;.csv"));
}

TEST(Report, OfACutLeadsWithItsShareOfTheSuiteAndListsRowsAndGaps) {
  const PrioritizeOptions options{
      .limit = 3, .costs = {60, 60, 60, 60, 60}, .report = true, .cost_unit = {.durations = true}};
  const std::string html = content(prioritize(gappy_suite(), options).report);
  EXPECT_THAT(
      html,
      HasSubstr("<p class=\"lead\">The 3 rows hold 9 (75.0%) of the 12 pairs that the whole suite "
                "holds, the most that any 3 rows can. Left untested: &lt;i&gt;=2.</p>"));
  EXPECT_THAT(
      html,
      HasSubstr(
          "<dt>Time saved</dt><dd>40.0%</dd><dd class=\"detail\">0:03:00 in place of 0:05:00"));
  EXPECT_THAT(html, HasSubstr("The chosen rows"));
  EXPECT_THAT(html, HasSubstr("only rows left out hold: 3."));
  EXPECT_THAT(html, HasSubstr("<td>p0=0, &lt;i&gt;=2</td><td class=\"number\">5</td>"));
  EXPECT_THAT(html, HasSubstr("no row of the suite holds: 4."));
  EXPECT_THAT(html, HasSubstr("<td>p0=1, &lt;i&gt;=2</td></tr>"));
}

TEST(Report, GivesAnOrderOneColourOnEveryPage) {
  for (const std::string& html : {prioritize(gappy_suite(), {.report = true}).report,
                                  measure_coverage(gappy_suite(), {.report = true}).report}) {
    EXPECT_EQ(count(html, "&quot;colour&quot;:1,&quot;name&quot;:&quot;Given order"), 2);
    EXPECT_EQ(count(html, "var(--series-1)\"></i>Given order"), 2);
  }
}

TEST(Report, OfCoverageShowsFaultsAndTheGivenOrderOnce) {
  const FaultMatrix faults{{"f"}, {0, 0, 1, 0, 0}};
  const std::string html =
      content(measure_coverage(gappy_suite(), {.faults = &faults, .report = true}).report);
  EXPECT_EQ(count(html, "<canvas"), 3);
  EXPECT_THAT(html, HasSubstr("NAPFD"));
  EXPECT_THAT(html, Not(HasSubstr("This order")));
}

TEST(Report, StaysSmallForALongSuite) {
  Random random(3);
  std::vector<Cells> rows(20'000, Cells(3));
  for (Cells& row : rows) {
    for (int& cell : row) cell = static_cast<int>(random.below(5));
  }
  EXPECT_LT(content(measure_coverage(make_suite(rows), {.report = true}).report).size(), 60'000U);
}

TEST(Report, IsMadeForAnyOptions) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const SmallWorld world = random_world(random, seed % 2 == 0);
    const PrioritizeOptions options{.model = world.model_or_null(),
                                    .costs = std::vector<std::uint64_t>(world.rows.size(), 2),
                                    .budget = 2 + seed % 8 * 10,
                                    .done = {0},
                                    .report = true};
    const std::string html = content(prioritize(world.suite, options).report);
    EXPECT_THAT(html, HasSubstr("Least covered parameters"));
    EXPECT_THAT(html, Not(::testing::AnyOf(HasSubstr("null"), HasSubstr("nan")))) << seed;
  }
}

}  // namespace
}  // namespace tway::testing
