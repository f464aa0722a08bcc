#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/bind.hpp"
#include "reading.hpp"
#include "support/shared_data.hpp"
#include "tway/table.hpp"

namespace tway::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// What the rows become once the included jobs are applied, with `-` for a setting that is absent.
std::vector<std::string> jobs_of(const Model& model, std::vector<Value> cells) {
  const Suite suite = with_included_jobs(model, {model.value_counts(), std::move(cells)});
  std::vector<std::string> jobs(suite.rows.size());
  for (std::size_t row = 0; row < jobs.size(); ++row) {
    for (Column column = 0; const Value cell : suite.rows[row]) {
      jobs[row] += column == 0 ? "" : " ";
      jobs[row] += cell == kUnset ? "-" : suite.parameters[column].values[cell];
      ++column;
    }
  }
  return jobs;
}

TEST(Matrix, CasesHaveTheirPairs) {
  EXPECT_EQ(total(read_model(case_path("matrix-as-model/matrix.yml")), 2), 16U);
  const Model workflow = read_model(case_path("matrix-as-model/workflow.yml"));
  EXPECT_EQ(total(workflow, 2), 20U);
  EXPECT_THAT(jobs_of(workflow, {1, 0, 0}),
              ElementsAre("windows-2022 3.10 sqlite", "ubuntu-24.04 3.13 sqlite"));
  const auto table = case_path("matrix-as-model/columns.csv");
  EXPECT_EQ(total(read_model(table, {.format = ModelFormat::kColumns}), 2), 21U);
  EXPECT_THAT([&] { read_model(table); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("--model-format columns")));
}

TEST(Matrix, ReadsAlikeHoweverItIsWritten) {
  for (const char* text : {
           "os: [a, b]\npy: [3.9, 3.10]",
           "\xEF\xBB\xBF# note\r\nos: ['a', \"b\"]  # why\r\npy: [3.9, '3.10',]\r\n",
           "---\nos:\n- a\n- b\npy:\n    - 3.9\n    - 3.10\n...\n",
           "os: [\n  a,\n  b\n]\npy:\n  [3.9, 3.10]",
           "matrix:\n  <<: {os: [a, b]}\n  py: &versions [3.9, 3.10]",
           "strategy:\n  fail-fast: false\n  matrix:\n    os: [a, b]\n    py: [3.9, 3.10]",
           ("jobs:\n  t:\n    strategy: {matrix: {os: [a, b], py: [3.9, 3.10]}}\n    run: |\n      "
            "if [ -f x ]; then y; fi"),
           "os: [a,\u00A0b]\npy: [3.9, 3.10]",
           R"({"os":["a","b"],"py":[3.9,"3.10"]})",
           "{\n\t\"os\": [\n\t\t\"a\",\n\t\t\"\\u0062\"\n\t],\n\t\"py\": [3.9, \"3.10\"]\n}\n",
           "{\n// why\n\"os\": [\"a\", \"b\"], \"py\": [3.9, \"3.10\"]}",
           "{'os': ['a', 'b'], 'py': [3.9, '3.10']}",
       }) {
    EXPECT_THAT(rows_of(text), ElementsAre("a 3.9", "a 3.10", "b 3.9", "b 3.10")) << text;
    EXPECT_THAT(notes_of(text), IsEmpty()) << text;
  }
  EXPECT_THAT(rows_of(R"({"face": ["\ud83d\ude00", "a, b"]})"), ElementsAre("😀", "a, b"));
  EXPECT_THAT(rows_of("include: [yes, no]\njobs: [1]"), ElementsAre("yes 1", "no 1"));
}

TEST(Matrix, KeepsTypes) {
  const Model model = parsed("v: [20, '22', True, 3.10, 007, null, {a: [1, x]}, '']");
  EXPECT_EQ(format_suite(with_included_jobs(model, {model.value_counts(), {0, 1}}),
                         OutputFormat::kMatrix),
            R"({"include":[{"v":20},{"v":"22"}]})"
            "\n");
  std::vector<std::pair<std::string, bool>> values;
  for (const ModelValue& value : model.parameters[0].values)
    values.emplace_back(value.name, value.json);
  EXPECT_EQ(values, (decltype(values){{"20", true},
                                      {"22", false},
                                      {"true", true},
                                      {"3.10", false},
                                      {"007", false},
                                      {"null", true},
                                      {R"({"a":[1,"x"]})", true},
                                      {"", false}}));
}

TEST(Matrix, ExcludesWhatAnEntryMatchesInPart) {
  EXPECT_THAT(
      rows_of("os: [Mac, win]\nnode: [{v: 1, lts: true}, {v: 2, lts: true}, {v: 3}]\n"
              "exclude:\n- {os: mac, node: {lts: true}}\n- node: {v: '3'}\n  os: win"),
      ElementsAre(R"(Mac {"v":3})", R"(win {"v":1,"lts":true})", R"(win {"v":2,"lts":true})"));
  EXPECT_THAT(rows_of("py: ['3.1', '3.10']\nexclude: [py: 3.10]"), ElementsAre("3.1"));
  EXPECT_THAT(rows_of("py: [3.1, 3.10]\nexclude: [py: 3.1]"), ElementsAre("3.10"));
  EXPECT_THAT(error_of("os: [linux, mac]\nexclude:\n- os: linxu"),
              AllOf(HasSubstr("m:3: this entry excludes nothing"), HasSubstr("linux")));
  EXPECT_THAT(error_of("arch: [a, b]\nexclude:\n- arhc: a"),
              HasSubstr(R"(m:3: unknown parameter "arhc")"));
}

TEST(Matrix, ExcludesByGitHubsEquality) {
  const auto left = [](const char* values, const char* pattern) {
    return rows_of(fmt::format(
        "jobs:\n  a:\n    strategy:\n      matrix:\n        x: [{}]\n        exclude: [x: {}]\n",
        values, pattern));
  };
  EXPECT_THAT(left("true, false", "'true'"), ElementsAre("true", "false"));
  EXPECT_THAT(left("'true', 'false'", "true"), ElementsAre("true", "false"));
  EXPECT_THAT(left("1, '1.0', 2", "true"), ElementsAre("2"));
  EXPECT_THAT(left("'', 0, null, off", "false"), ElementsAre("off"));
  EXPECT_THAT(left("'', false, 'null'", "null"), ElementsAre("null"));
  EXPECT_THAT(left("'', '0', null", "''"), ElementsAre("0"));
  EXPECT_THAT(left("Debug, debug, release", "DEBUG"), ElementsAre("release"));
  EXPECT_THAT(left("{a: 1}, {a: 2, b: false}, {B: true}, plain", "{b: false}"),
              ElementsAre(R"({"B":true})"));
  EXPECT_THAT(left("{a: 1}, {B: true}", "{b: true}"), ElementsAre(R"({"a":1})"));
  EXPECT_THAT(left("[1], [1, 2], [3]", "[1, null]"), ElementsAre("[1,2]", "[3]"));
  EXPECT_THAT(left("{a: 1}, 0", "null"), ElementsAre(R"({"a":1})"));
  EXPECT_THAT(left("3.9, 3.12", "3.6"), ElementsAre("3.9", "3.12"));
}

TEST(Matrix, PassesValuesOnAsTheyAreWritten) {
  const auto matrix = [](const char* text, std::vector<Value> cells) {
    const Model model = parsed(text);
    return format_suite(with_included_jobs(model, {model.value_counts(), std::move(cells)}),
                        OutputFormat::kMatrix);
  };
  EXPECT_EQ(matrix("a: ['true', 'false']", {0}), "{\"include\":[{\"a\":\"true\"}]}\n");
  EXPECT_EQ(matrix("a: [x, y]\nb: [1]\ninclude:\n- {a: x, t: Debug, n: 1}\n"
                   "- {a: y, t: debug, n: '1'}\n- {a: X, b: 2}",
                   {0, 0, 1, 0}),
            R"({"include":[{"a":"x","b":1,"t":"Debug","n":1},{"a":"y","b":1,"t":"debug","n":"1"},)"
            R"({"a":"X","b":2}]})"
            "\n");
  for (const char* text :
       {"a: ['${{ vars.OS }}', b]", "a: [b, c]\ninclude: [k: {v: 'x${{ y }}'}]"}) {
    EXPECT_THAT([&] { matrix(text, {0}); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("as plain text")));
  }
}

TEST(Matrix, IncludesAsGitHubDoes) {
  const Model model = parsed(
      "os: [l, w]\ncc: [g, c]\nexclude: [{os: w, cc: g}]\ninclude:\n- opt: 1\n- {opt: 2, cc: c}\n"
      "- {os: l, san: true}\n- {os: m}\n- {os: m, cc: c}\n- {os: w, cc: g}");
  EXPECT_THAT(jobs_of(model, {0, 0, 0, 1, 1, 1}),
              ElementsAre("l g 1 true", "l c 2 true", "w c 2 -", "m - - -", "m c - -", "w g - -"));
  // No chosen row has cc=c or os=l, and those entries still get a job.
  EXPECT_THAT(jobs_of(model, {}), ::testing::Contains("l c 2 true"));

  const Suite jobs =
      make_suite(parse_table("os,cc\nl,g\nm,c\nw,g\n", "s"), {.columns = {"os", "cc"}});
  const model::BoundSuite bound = model::bind_suite(model, jobs);
  EXPECT_THAT(bound.rows.cells, ElementsAre(0, 0, kUnset, 1, kUnset, kUnset));
  EXPECT_THAT(bound.invalid, IsEmpty());
}

TEST(Matrix, NamesWhatItCannotRead) {
  EXPECT_THAT(notes_of("a: [1, 2]\nb: ['x; y']\nc: [Windows 11]"), IsEmpty());
  const std::string two =
      "jobs:\n  a:\n    strategy: {matrix: {x: [1, 2]}}\n  b:\n    strategy: {matrix: {y: [3]}}";
  EXPECT_THAT(error_of(two), HasSubstr("--model-job a"));
  EXPECT_THAT(rows_of(two, {.job = "b"}), ElementsAre("3"));
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"a: [1, 2]\nb: [x; y]", "m:2: \"b\" has the single value"},
           {"a: [1, '1']", "both with quotes and without"},
           {"a: [true, false]\nexclude: [a: 'true']", "in quotes is not the same"},
           {"matrix:\n- a: [1, 2]\n  b: [3, 4]", "GitLab"},
           {"test:\n  parallel:\n    matrix:\n    - a: [1, 2]", "GitLab"},
           {"tests:\n- {a: 1}\n- {a: 2}", "looks like a suite"},
           {"matrix:\n  a: [1, 2]\nb: [3, 4]", "m:3: \"b\" must stand inside"},
           {"jobs:\n  a:\n    strategy:\n      matrix: {x: [1, 2]}\n      exclude: [x: 1]",
            "m:5: \"exclude\" must stand inside"},
           {"jobs:\n  a:\n    runs-on: x", "no job of this workflow"},
           {"a: [1, 2]\nb: ${{ fromJSON(x) }}", "m:2: \"${{ fromJSON(x) }}\" is worked out only"},
           {"a: [1, 2]\nb: x, y", "m:2: \"b\" needs a list"},
           {"a: [1, 2]\na: [3, 4]", "m:2: the key \"a\" is there twice"},
           {"a: [1, 2]\nb: [3, 4", "faulty YAML"},
           {"a: [1, 2]\n---\nb: [3, 4]", "m:3: a second document"},
           {"a:\n\t- 1\n\t- 2\nb: [1, 2]", "not tabs"},
           {"a: &x [1, *x]", "inside its own anchor"},
           {R"([{"a": 1}, {"a": 2}])", "looks like a suite"},
           {R"({"include": [{"a": 1}]})", "it is a suite"},
           {"a: [1, 2]\nExcludes:\n- {a: 1}", "did you mean \"exclude\"?"},
           {"parameters:\n  a: [1, 2]\nexclude:\n- {a: 1}", "must stand inside"},
           {"a: [1, 2]\nb: [1, 2]\nIF [a] = 1 THEN [b] = 2;", "YAML's lists and PICT's rules"},
           {"a = [1, 2]\nb = [3, 4]", "TOML or INI"},
           {"<testsuite><testcase/></testsuite>", "a JUnit report"},
           {"A;B\n1;x\n2", "looks like a table"},
           {"A\tB\nhttp://a\t1\nb\t2", "looks like a table"},
       }) {
    EXPECT_THAT(error_of(text), HasSubstr(cause)) << text;
  }
}

TEST(Matrix, RefusesPastItsLimits) {
  std::string doubling = "a0: &a0 [x, y]\n";
  for (int at = 1; at < 40; ++at) {
    doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", at, at - 1);
  }
  EXPECT_THAT(error_of<ResourceError>(doubling), HasSubstr("aliases written out"));
  EXPECT_THAT(error_of<ResourceError>("a: [1, " + repeated("[", 200) + repeated("]", 201)),
              HasSubstr("at most 100 levels"));
}

TEST(Matrix, LeavesPictModelsWithBracketsAlone) {
  EXPECT_THAT(rows_of("-DX=: 1, 2\njobs: 4"), ElementsAre("1 4", "2 4"));
  EXPECT_THAT(rows_of("Range: [0-5], [6-9]\nUnit: [s]"), ElementsAre("[0-5] [s]", "[6-9] [s]"));
  EXPECT_THAT(rows_of("A,1,2\nB,x,y", {.format = ModelFormat::kPict}),
              ElementsAre("1 x", "1 y", "2 x", "2 y"));
}

TEST(Columns, TakeEachColumnsCellsAsValues) {
  for (const char* text :
       {"A,B\n1,\"x, y\"\n2,\n", "A;B\r\n1;x, y\r\n\r\n2\r\n", "A\tB\n1\tx, y\n2\tx, y\n"}) {
    EXPECT_THAT(rows_of(text, {.format = ModelFormat::kColumns}), ElementsAre("1 x, y", "2 x, y"))
        << text;
  }
  EXPECT_THAT(error_of("A,B\n1,\n", {.format = ModelFormat::kColumns}),
              HasSubstr("\"B\" has no values"));
}

}  // namespace
}  // namespace tway::testing
