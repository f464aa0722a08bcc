// Columns that are effects or IDs, and cells that are empty or padded.
#include <fmt/format.h>

#include <set>
#include <sstream>

#include "command_fixture.hpp"

namespace tway::testing {
namespace {

class LocateColumns : public LocateCommand {
 protected:
  /// Every row of four parameters, with a cell from `extra` and the outcome from `fails`.
  template <class Fails, class Extra>
  static std::string table_with(const std::string& name, const Fails& fails, const Extra& extra) {
    std::string table = fmt::format("A,B,C,D,{},Result\n", name);
    for (int row = 0; row < 36; ++row) {
      table += fmt::format("a{},b{},c{},d{},{},{}\n", row % 3, row / 3 % 3, row / 9 % 2, row / 18,
                           extra(row), fails(row) ? "fail" : "pass");
    }
    return table;
  }
  static bool has_a1_b2(int row) { return row % 9 == 7; }
};

TEST_F(LocateColumns, EffectsDoNotHideTheCause) {
  use_case("effect-column");
  const ProgramResult result = folder.run({"locate", "results.csv"});
  EXPECT_THAT(result.out, HasSubstr(": Linker=gold, Lto=on\n")) << result;
  EXPECT_EQ(json_of({"results.csv"})["candidates"].size(), 1U);
}

TEST_F(LocateColumns, NorDoOtherKindsOfEffect) {
  const auto message = [](int row) { return has_a1_b2(row) ? "out of range" : ""; };
  const auto built = [](int row) { return has_a1_b2(row) ? "no" : "yes"; };
  const auto nearly = [](int row) { return has_a1_b2(row) ? 0 : 30 + row % 2; };
  const auto code = [](int row) { return has_a1_b2(row) ? 1 + row / 27 : 0; };
  for (const std::string& table :
       {table_with("Log", has_a1_b2, message), table_with("Built", has_a1_b2, built),
        table_with("Time (s)", has_a1_b2, nearly)}) {
    EXPECT_THAT(run_on(table).out, HasSubstr("A=a1, B=b2\n")) << table;
  }
  expect_refusal(run_on(table_with("Code", has_a1_b2, code)), "\"Code\" may be");
}

TEST_F(LocateColumns, ACauseOfOneValueStandsAlone) {
  const auto now_and_then = [](int row) { return row * row % 11 < 2; };
  const auto disk = [&](int row) { return now_and_then(row) ? "full" : "free"; };
  EXPECT_THAT(run_on(table_with("Disk", now_and_then, disk)).out,
              ::testing::AllOf(HasSubstr(": Disk=full\n"), ::testing::Not(HasSubstr("Cause 2"))));
}

TEST_F(LocateColumns, AnEmptyValueIsBlamedAndReachesTheCommand) {
  use_case("empty-value");
  const Json empty_with_gcc = {{"Flags", ""}, {"CC", "gcc"}};
  for (Words words : {Words{"--model", "flags.pict", "--save", "a.csv"}, {"--save", "b.csv"}}) {
    words.insert(words.end(), {"flags-results.csv", "--", "./run-test", "{Flags}", "{CC}"});
    for (const bool is_resumed : {false, true}) {
      const Json found = json_of(words);
      ASSERT_EQ(found["candidates"].size(), 1U) << found;
      EXPECT_EQ(found["candidates"][0]["values"], empty_with_gcc);
      EXPECT_EQ(found["extra_runs"] == 0, is_resumed);
    }
  }
  const Json found = json_of(
      {"flags-results.csv", "--", "sh", "-c", R"([ "$*" != gcc ])", "sh", "{Flags?}", "{CC}"});
  EXPECT_EQ(found["candidates"][0]["values"], empty_with_gcc);
}

TEST_F(LocateColumns, SpacesAfterCommasDoNotReachTheCommand) {
  use_case("spaces-after-commas");
  const Json found = json_of({"results.csv", "--", "sh", "-c", R"([ "$1-$2" != webp-p3 ])", "sh",
                              "{Format}", "{Profile}"});
  EXPECT_EQ(found["candidates"][0]["values"], Json({{"Format", "webp"}, {"Profile", "p3"}}));
  EXPECT_EQ(found["flaky"], Json::array());
}

TEST_F(LocateColumns, SuggestsAndRunsOnlyRealTests) {
  // A third of the rows do not exist, and most of the others have not run.
  std::string table = "ID,A,B,C,D,Result\n";
  for (int row = 0; row < 81; ++row) {
    if ((row + row / 3 + row / 9 + row / 27) % 3 == 0) continue;
    const char* outcome = has_a1_b2(row) ? "fail" : "pass";
    table += fmt::format("t{},a{},b{},c{},d{},{}\n", row, row % 3, row / 3 % 3, row / 9 % 3,
                         row / 27, row == 16 || row % 10 == 0 ? outcome : "");
  }
  folder.write("all.csv", table);
  const ProgramResult batch = folder.run({"locate", "all.csv", "--untried", "--suggest", "-"});
  std::istringstream lines(batch.out);
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line); ++count)
    EXPECT_THAT(table, HasSubstr(line + "\n"));
  EXPECT_GT(count, 1U) << batch;

  const Words words = {"all.csv", "--untried", "--save", "saved.csv",
                       "--",      "sh",        "-c",     "echo $1 >>ran; [ $((${1#t} % 9)) != 7 ]",
                       "sh",      "{ID}"};
  const Json found = json_of(words);
  ASSERT_EQ(found["candidates"].size(), 1U) << found;
  EXPECT_EQ(found["candidates"][0]["values"], Json({{"A", "a1"}, {"B", "b2"}}));
  EXPECT_LT(found["extra_runs"], 25);
  std::istringstream ran(folder.read("ran"));
  std::set<std::string> ids;
  for (std::string id; ran >> id; ids.insert(id)) {
    EXPECT_THAT(table, ::testing::ContainsRegex("\n" + id + ",[a-d0-2,]*,(fail)?\n"));
  }
  EXPECT_EQ(ids.size(), found["extra_runs"]);
  EXPECT_EQ(json_of(words)["extra_runs"], 0);
}

TEST_F(LocateColumns, AnOptionThatDoesNothingSaysSo) {
  EXPECT_THAT(folder.run({"locate", "results.csv", "--max-runs", "3"}).err,
              HasSubstr("--max-runs does nothing without --suggest or a command"));
}

TEST_F(LocateColumns, NoOutputReplacesAnInput) {
  const std::string model = folder.read("model.pict");
  for (const char* option : {"-o", "--suggest", "--save"}) {
    EXPECT_EQ(folder.run(searching({option, "model.pict"}, "true")).exit_code, 2) << option;
  }
  EXPECT_EQ(folder.read("model.pict"), model);
  expect_refusal(folder.run({"locate", "results.csv", "-o", "results.csv"}), "would overwrite");
  folder.write("test.sh", "true");
  expect_refusal(
      folder.run({"locate", "results.csv", "-o", "test.sh", "--", "./test.sh", "{Arch}"}),
      "would overwrite");
}

}  // namespace
}  // namespace tway::testing
