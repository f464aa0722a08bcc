#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "studies.hpp"

namespace tway::testing {
namespace {

/// Counts the charts that have coloured pixels between their axes, where only data is drawn.
constexpr std::string_view kInspector = R"(<script>
addEventListener("load", () => {
  const drawn = [...document.querySelectorAll("canvas")].filter((canvas) => {
    const area = Chart.getChart(canvas)?.chartArea;
    if (!area || area.width < 100 || area.height < 50) return false;
    const { data } = canvas.getContext("2d").getImageData(area.left, area.top, area.width, area.height);
    let coloured = 0;
    for (let at = 0; at < data.length; at += 4) coloured += Math.abs(data[at] - data[at + 2]) > 30;
    return coloured > 20;
  });
  document.body.textContent = `${drawn.length} charts are drawn.`;
});
</script>)";

TEST(Report, EveryChartIsDrawnInABrowser) {
  if (std::system("command -v chromium >/dev/null") != 0)
    GTEST_SKIP() << "chromium is not installed";
  const Workspace folder;
  // Bars and lines, of means and of distances from the baseline.
  run_plan(folder, small_plans()[0]);
  const std::string page = folder.read("out/report.html");
  folder.write("inspected.html", page + std::string(kInspector));
  const std::string line = fmt::format(
      "cd '{0}' && timeout 300 chromium --headless --no-sandbox --disable-gpu "
      "--disable-dev-shm-usage "
      "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' "
      "--user-data-dir=profile --window-size=1200,900 --dump-dom 'file://{0}/inspected.html' "
      ">dom 2>errors",
      folder.path().string());
  ASSERT_EQ(std::system(line.c_str()), 0) << folder.read("errors");
  const std::string dom = folder.read("dom");
  // Six over all subjects, and three for each of the two.
  EXPECT_THAT(dom.substr(dom.rfind("<body")), ::testing::HasSubstr(">12 charts are drawn."));
}

}  // namespace
}  // namespace tway::testing
