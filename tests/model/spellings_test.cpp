// Models and suites as people and other tools write them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/random.hpp"
#include "model/bind.hpp"
#include "model/solver.hpp"
#include "reading.hpp"
#include "support/shared_data.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

std::string text_of_case(const char* name) { return files::read_text(case_path(name)); }

TEST(MarkdownFence, IsPassedOver) {
  const std::vector<std::string> clean = rows_of("os: linux, mac\ndb: pg, my\n");
  EXPECT_EQ(rows_of("```\nos: linux, mac\ndb: pg, my\n```\n"), clean);
  EXPECT_EQ(rows_of("```yaml\r\nos: [linux, mac]\r\ndb: [pg, my]\r\n```"), clean);
  EXPECT_EQ(rows_of("```\nos,db\nlinux,pg\nmac,my\n```\n", {.format = ModelFormat::kColumns}),
            clean);
  EXPECT_THAT(error_of("\n```\nos: linux, mac\n[db] = 1;\n```\n"), StartsWith("m:4:"));
}

TEST(ValueOrder, IsFalseForAPlaceholder) {
  EXPECT_EQ(total(read_model(case_path("placeholder-among-numbers/model.pict")), 2), 15U);
  EXPECT_THAT(notes_of(text_of_case("placeholder-among-numbers/model.pict")), IsEmpty());
  EXPECT_THAT(rows_of("A: n/a, 5, 100\n20 >= [A];"), ElementsAre("5"));
  EXPECT_THAT(rows_of("A: -, 5, 100\nNOT [A] + 1 > 20;"), ElementsAre("-", "5"));
  EXPECT_THAT(rows_of("A: none, 5, 100\nB: 20\n[A] > [B];"), ElementsAre("100 20"));
  EXPECT_THAT(rows_of("[Parameter]\na : NA, 5, 100\n[Constraint]\na > 20"), ElementsAre("100"));
}

TEST(ValueOrder, IsRefusedWhereAPersonSeesAnother) {
  EXPECT_THAT(error_of(text_of_case("placeholder-among-numbers/quoted.pict")),
              AllOf(HasSubstr(R"(false for "100")"), HasSubstr(R"([Entries] IN {"100"})")));
  const std::string versions = text_of_case("version-and-unit-order/versions.pict");
  EXPECT_THAT(rows_of(versions, {.lenient = true}), Contains(::testing::EndsWith("new")).Times(1));
  EXPECT_THAT(error_of(versions), AllOf(HasSubstr(R"(false for "3.10" and "3.11")"),
                                        HasSubstr("[Python] IN {3.9, 3.10, 3.11}")));
  EXPECT_THAT(error_of(text_of_case("version-and-unit-order/sizes.pict")),
              AllOf(HasSubstr(R"(false for "16GB", and true for "512MB")"),
                    HasSubstr(R"([Memory] IN {"4GB", "16GB"})")));
  for (const auto& [text, advice] : std::vector<std::pair<std::string, std::string>>{
           {"A: 500ms, 2s, 1 min\n[A] > \"2s\";", R"(IN {"1 min"})"},
           {"A: 900 MHz, 2.4 GHz, 10GHz\n[A] >= \"2.4 GHz\";", R"(IN {"2.4 GHz", "10GHz"})"},
           {"A: v1.9.0, v1.10.2\n[A] >= \"v1.9.0\";", R"(IN {"v1.9.0", "v1.10.2"})"},
           {"A: gcc9, gcc12\n[A] >= \"gcc9\";", R"(IN {"gcc9", "gcc12"})"},
           {"A: 3.9, 3.11, 3.12\n[A] >= 3.9;", "IN {3.9, 3.11, 3.12}"},
           {"A: 3.8, 3.9, 3.11\n[A] > 3.10;", "IN {3.11}"},
           {"A: 3.9, 3.9.1, 4\n[A] >= 3.9;", R"(IN {"3.9", "3.9.1", "4"})"},
           {"A: 1.0-rc1, 1.0, 1.1\n[A] >= \"1.0\";", R"(IN {"1.0", "1.1"})"},
           {"A: c++98, c++11, c++17\n[A] >= \"c++11\";", R"(IN {"c++11", "c++17"})"},
           {"A: 500, 1 000, 10 000\n[A] < \"10 000\";", R"(IN {"500", "1 000"})"},
           {"A: 31/12/2025, 01/02/2026\n[A] > \"15/01/2026\";", R"(IN {"01/02/2026"})"},
           {"A: 12/31/2025, 02/01/2026\n[A] > \"01/15/2026\";", R"(IN {"02/01/2026"})"},
           {"A: 2.1.2026, 1.3.2026\n[A] > \"1.2.2026\";", R"(IN {"1.3.2026"})"},
           {"A: low, medium, high\n[A] >= \"medium\";", R"(IN {"medium", "high"})"},
           {"A: high, low, medium\n[A] > \"low\";", R"(IN {"high", "medium"})"},
           {"A: 5, 100, unlimited\n[A] > 20;", R"(IN {"100", "unlimited"})"},
           {"A: low, high\nB: low, high\n[A] < [B];", "not the order of their values"},
           {"A: 2GB, 16GB\nB: 2GB, 16GB\n[A] < [B];", R"("2GB" comes after "16GB")"},
           {"[Parameter]\na : 3.9, 3.10\n[Constraint]\na >= 3.9", "(a = 3.9 || a = 3.10)"},
       }) {
    EXPECT_THAT(error_of(text), HasSubstr(advice)) << text;
  }
  for (const char* plain :
       {"A: 0.25, 0.5, 0.75\n[A] >= 0.5;", "A: 1.25, 1.5, 1.75\n[A] < 1.5;",
        "A: 0.5, 0.25, 0.125\n[A] < 0.5;", "A: 1.5, 9.99, 12.50\n[A] < 9.5;",
        "A: 2025-12-31, 2026-02-01\n[A] > \"2026-01-15\";",
        "A: 01/20/2026, 02/01/2026\n[A] > \"01/25/2026\";", "A: 1.0, 1.0-r1\n[A] > \"1.0\";",
        "A: a, b, c,\n[A] > \"a\";", "A: 2.5, 3.5\n[A] >= 2.50;", "A: 2GB, 4GB\n[A] > \"2GB\";"}) {
    EXPECT_EQ(error_of(plain), "(accepted)") << plain;
  }
  EXPECT_THAT(error_of("A: 2GB, 16GB\n[A] > 4;"), HasSubstr("name the values that are meant"));
}

TEST(TwoParameters, CompareAsTheirValuesDo) {
  const std::vector<std::pair<std::string, bool (*)(int, int)>> relations{
      {"=", [](int a, int b) { return a == b; }},
      {"<>", [](int a, int b) { return a != b; }},
      {"<", [](int a, int b) { return a < b; }},
      {">=", [](int a, int b) { return a >= b; }}};
  Random random(3);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    std::array<std::vector<int>, 2> values{{{1, 2, 3, 5, 8, 10}, {2, 3, 4, 8, 9}}};
    std::string text;
    for (std::size_t side = 0; side < 2; ++side) {
      random.shuffle(std::span(values[side]));
      text += side == 0 ? "A" : "\nB";
      for (const int value : values[side])
        text += (value == values[side][0] ? ": " : ", ") + std::to_string(value);
    }
    const auto& [spelling, holds] = relations[trial % 4];
    const bool swapped = trial % 8 >= 4;
    const Model model = parsed(
        fmt::format("{}\n[{}] {} [{}];", text, swapped ? "B" : "A", spelling, swapped ? "A" : "B"));
    model::Solver solver(model);
    for (Value a = 0; a < 6; ++a) {
      for (Value b = 0; b < 5; ++b) {
        EXPECT_EQ(solver.can_complete(std::vector{a, b}),
                  swapped ? holds(values[1][b], values[0][a]) : holds(values[0][a], values[1][b]));
      }
    }
  }
}

TEST(TwoParameters, MayHaveThousandsOfValues) {
  const Model model = read_model(case_path("wide-unequal/model.ctw"));
  EXPECT_EQ(total(model, 1), 9000U);
  model::Solver solver(model);
  std::vector<Value> row{kUnset, 0, kUnset};
  ASSERT_TRUE(solver.complete(row));
  EXPECT_THAT(row, ElementsAre(1, 0, 2));
  EXPECT_FALSE(solver.can_complete(std::vector<Value>{7, kUnset, 7}));
}

TEST(Separators, AreNamedWhenTheyAreOthers) {
  const std::string wide = text_of_case("wrong-separator-in-model/full-width.pict");
  EXPECT_THAT(error_of(wide), HasSubstr("--value-separator ，"));
  EXPECT_EQ(total(parsed(wide, {.value_separator = "，"}), 2), 16U);
  const std::string spaces = text_of_case("wrong-separator-in-model/spaces.pict");
  EXPECT_THAT(error_of(spaces), HasSubstr("--value-separator space"));
  EXPECT_EQ(total(parsed(spaces, {.value_separator = " "}), 2), 16U);
  EXPECT_THAT(rows_of("A:  x   y", {.value_separator = " "}), ElementsAre("x", "y"));
  EXPECT_THAT(rows_of("色：红、绿", {.value_separator = "、"}), ElementsAre("红", "绿"));
  EXPECT_THAT(error_of("A: 1; 2\nB: x; y"), HasSubstr("--value-separator semicolon"));
  EXPECT_THAT(error_of("A: 1 | 2\nB: x | y"), HasSubstr("--value-separator pipe"));
  EXPECT_THAT(notes_of("OS: Windows 11\nB: x, y"), IsEmpty());
}

TEST(Names, AreReadAsTheirFormatsAllow) {
  const Model dimacs = read_model(case_path("dimacs-comments/model.cnf"));
  EXPECT_EQ(dimacs.parameters[0].name + '|' + dimacs.parameters[1].name, "Base station|Base plan");
  EXPECT_EQ(parsed("c 1 A bool\nc 2 B bool\np cnf 2 0").parameters[0].name, "A");
  EXPECT_EQ(parsed("c 1 p2\np cnf 2 0").parameters[1].name, "p2_2");
  EXPECT_THAT(notes_of("c ind 1 0\nc ind 3 0\nc 3 Zip\np cnf 4 0"),
              ElementsAre(HasSubstr("--parameters p1,Zip")));
  EXPECT_EQ(read_model(case_path("ctwedge-names/caret.ctw")).parameters[0].name, "step");
  EXPECT_EQ(read_model(case_path("ctwedge-names/escape.ctw")).parameters[0].values[0].name, "x\"y");
  EXPECT_THAT(rows_of(text_of_case("ctwedge-names/keyword.ctw")),
              ElementsAre("Or true", "And true", "And false", "Not true"));
  EXPECT_THAT(
      rows_of(
          "Model M Parameters: ^not: Boolean a: {^or x^y} Constraints: # not ^not and a = ^or #"),
      ElementsAre("false or"));
}

TEST(Truths, MatchInEverySamplersSpelling) {
  const auto codes = [](const char* text, std::vector<std::string> spellings) {
    return model::bind_suite(parsed(text), {{{"Net", std::move(spellings)}}, {{2}, {0, 1}}})
        .rows.cells;
  };
  for (const auto& spellings : std::vector<std::vector<std::string>>{{"true", "FALSE"},
                                                                     {"1", "0"},
                                                                     {"X", "-"},
                                                                     {"+", "-"},
                                                                     {"yes", "no"},
                                                                     {"Net", "-Net"},
                                                                     {"1", "-1"}}) {
    EXPECT_THAT(codes("Net: 0, 1", spellings), ElementsAre(1, 0));
    EXPECT_THAT(codes("Net: true, false", spellings), ElementsAre(0, 1));
  }
  // Here X may mean that either will do.
  EXPECT_THROW(codes("Net: 0, 1", {"1", "X"}), InputError);
  EXPECT_THROW(codes("Net: 0, 1, 2", {"true", "false"}), InputError);
  EXPECT_THROW(codes("Net: 1, 2", {"true", "false"}), InputError);
}

TEST(ListedValues, AreNeverUnsetInATestSet) {
  EXPECT_THAT(parsed("[Parameter]\na : *, x\nb : 1, 2\n[Test Set]\n*, *").test_set.cells,
              ElementsAre(0, kUnset));
}

}  // namespace
}  // namespace tway::testing
