// Every public name, as users may have written it. If this no longer compiles or links, their code
// breaks too. Fields are listed in order, since designated initializers depend on that.
#include <concepts>
#include <tway/tway.hpp>

namespace tway {
namespace {

using std::size_t;
using std::span;
using std::string;
using std::string_view;
using std::vector;

template <class... Things>
void use(const Things&... /*things*/) {}

template <class Signature>
void has_signature(Signature* /*function*/) {}

void rows_and_suites() {
  static_assert(std::same_as<Column, std::uint32_t> && std::same_as<RowIndex, std::uint32_t>);
  static_assert(std::same_as<Value, std::uint16_t> && kUnset == 0xFFFF);
  static_assert(kMaxRows >= 100'000'000 && kMaxParameters >= 20'000 && kMaxValues >= 65'535);
  static_assert(kMaxStrength >= 16 && kMaxThreads >= 1024 && kMaxEffort >= 9);
  use(Rows{.value_counts = {}, .cells = {}}, &Rows::width, &Rows::size, &Rows::empty,
      &Rows::push_back);
  static_assert(requires(Rows rows) { rows[0][0] = Value{}, rows == rows; });
  use(Parameter{.name = {}, .values = {}});
  use(Suite{.parameters = {}, .rows = {}, .strength = {}, .source = {}, .lines = {}});
}

void contexts_and_errors() {
  use(Progress{.task = {}, .done = {}, .total = {}}, &Context::progress, &Context::note);
  use(Context{.backend = {},
              .threads = {},
              .max_memory = {},
              .stop = {},
              .on_progress = {},
              .on_note = {}});
  static_assert(std::derived_from<Error, std::runtime_error> &&
                std::derived_from<InputError, Error>);
  static_assert(std::derived_from<ResourceError, Error> && std::derived_from<Interrupted, Error>);
}

void tables() {
  use(TableFormat::kCsv, TableFormat::kTsv, TableFormat::kJson, TableFormat::kNist,
      TableFormat::kTorresJimenez);
  use(OutputFormat::kSame, OutputFormat::kCsv, OutputFormat::kTsv, OutputFormat::kJson,
      OutputFormat::kIndex);
  use(
      ReadOptions{
          .format = {}, .separator = {}, .encoding = {}, .header = {}, .expected_names = {}},
      AddedColumn{.name = {}, .cells = {}});
  use(ColumnChoice{.columns = {}, .ignore = {}, .model_names = {}, .set_aside = {}, .unset = {}});
  use(&Table::source, &Table::format, &Table::names, &Table::width, &Table::size, &Table::line,
      &Table::row, &Table::column, &Table::find_column, &Table::require_column);
  has_signature<Table(const string&, const ReadOptions&, const Context&)>(read_table);
  has_signature<Table(string, string, const ReadOptions&, const Context&)>(parse_table);
  has_signature<vector<Column>(const Table&, const ColumnChoice&, const Context&)>(
      parameter_columns);
  has_signature<Suite(const Table&, const ColumnChoice&, const Context&)>(make_suite);
  has_signature<Suite(const Table&, span<const Column>, const ColumnChoice&, const Context&)>(
      make_suite);
  has_signature<string(const Table&, span<const RowIndex>, OutputFormat, span<const AddedColumn>)>(
      format_table);
  has_signature<string(const Suite&, OutputFormat)>(format_suite);
}

void models() {
  use(ModelValue{.name = {}, .aliases = {}, .weight = {}, .negative = {}});
  use(ModelParameter{.name = {}, .values = {}, .result = {}}, Group{.columns = {}, .strength = {}});
  use(Model{.parameters = {},
            .groups = {},
            .submodels = {},
            .strength = {},
            .test_set = {},
            .test_set_lines = {},
            .constraints = {},
            .case_sensitive = {},
            .negative_prefix = {},
            .source = {}});
  use(&Model::value_counts, &Model::has_negative_values, &Model::suite_parameters);
  use(ModelFormat::kAuto, ModelFormat::kPict, ModelFormat::kActs, ModelFormat::kActsXml,
      ModelFormat::kCtwedge, ModelFormat::kDimacs, ModelFormat::kShape);
  use(ModelOptions{.format = {},
                   .encoding = {},
                   .value_separator = {},
                   .alias_separator = {},
                   .negative_prefix = {},
                   .case_sensitive = {},
                   .lenient = {}});
  has_signature<ModelFormat(string_view)>(parse_model_format);
  has_signature<Model(string_view, string_view, const ModelOptions&, const Context&)>(parse_model);
  has_signature<Model(const std::filesystem::path&, const ModelOptions&, const Context&)>(
      read_model);
}

void ordering() {
  use(Strategy::kAsps, Strategy::kIcbp, Strategy::kInctpri, Strategy::kArt, Strategy::kRandom,
      Strategy::kReverse, Strategy::kOriginal);
  use(Weights{.kind = {}, .list = {}}, Weights::Kind::kEqual, Weights::Kind::kHalving,
      Weights::Kind::kRandom, Weights::Kind::kList);
  use(PrioritizeOptions{.strength = {},
                        .strategy = {},
                        .weights = {},
                        .seed = {},
                        .limit = {},
                        .model = {},
                        .costs = {},
                        .budget = {},
                        .done = {},
                        .done_elsewhere = {},
                        .first = {},
                        .annotations = {},
                        .summary = {},
                        .report = {}});
  use(Annotations{.strengths = {}, .uvcds = {}, .wasd = {}, .coverage = {}});
  use(Ordering{.order = {},
               .strength = {},
               .raises = {},
               .invalid_rows = {},
               .interrupted = {},
               .annotations = {},
               .summary = {},
               .report = {}});
  has_signature<Strategy(string_view)>(parse_strategy);
  has_signature<Weights(string_view)>(parse_weights);
  has_signature<size_t(string_view, size_t)>(parse_limit);
  has_signature<Ordering(const Suite&, const PrioritizeOptions&, const Context&)>(prioritize);
}

void measuring() {
  use(FaultMatrix{.names = {}, .detects = {}}, Setting{.parameter = {}, .value = {}});
  use(CoverageOptions{
      .strength = {}, .model = {}, .order = {}, .limit = {}, .faults = {}, .report = {}});
  use(Share{.covered = {}, .total = {}}, &Share::percent,
      StrengthCoverage{.strength = {}, .share = {}, .apcc = {}});
  use(FaultDetection{.total = {}, .detectable = {}, .detected = {}, .napfd = {}, .f_measures = {}});
  use(Coverage{.rows = {},
               .parameters = {},
               .strength = {},
               .invalid_rows = {},
               .strengths = {},
               .required = {},
               .faults = {},
               .report = {}});
  has_signature<Coverage(const Suite&, const CoverageOptions&, const Context&)>(measure_coverage);
  has_signature<void(const Suite&, const CoverageOptions&,
                     const std::function<void(span<const Setting>)>&, const Context&)>(
      for_each_missing);
}

void generating() {
  use(Method::kIpog, Method::kDda, Method::kTsg, Method::kArt, Method::kHybrid);
  use(GenerateOptions{.strength = {},
                      .method = {},
                      .incremental = {},
                      .effort = {},
                      .seed = {},
                      .extend = {},
                      .repair = {},
                      .require = {},
                      .rows = {},
                      .keep_unset = {}});
  use(Generated{.rows = {},
                .strength = {},
                .lower_bound = {},
                .covered = {},
                .required = {},
                .repaired = {},
                .interrupted = {}});
  has_signature<Generated(const Model&, const GenerateOptions&, const Context&)>(generate);
}

void locating() {
  use(Outcome::kPass, Outcome::kFail, Outcome::kNoVerdict, Results{.rows = {}, .outcomes = {}});
  use(Score::kExplain, Score::kTarantula, Score::kGrowth, Score::kOchiai);
  use(LocateOptions{.strength = {},
                    .score = {},
                    .min_support = {},
                    .masking = {},
                    .max_runs = {},
                    .seed = {},
                    .model = {}});
  use(Candidate{
      .values = {}, .failed = {}, .passed = {}, .score = {}, .rival_of = {}, .inseparable = {}});
  use(Diagnosis{.candidates = {},
                .leads = {},
                .ambiguous = {},
                .failed = {},
                .passed = {},
                .unexplained = {},
                .flaky = {}});
  use(SearchEnd::kSettled, SearchEnd::kMaxRuns, SearchEnd::kNoVerdicts, SearchEnd::kLargerCulprit,
      SearchEnd::kInterrupted, Search{.diagnosis = {}, .extra = {}, .end = {}});
  static_assert(std::same_as<RunTest, std::function<Outcome(span<const Value>)>>);
  has_signature<Diagnosis(const Results&, const LocateOptions&, const Context&)>(locate);
  has_signature<Rows(const Results&, const LocateOptions&, const Context&)>(suggest_rows);
  has_signature<Search(const Results&, const RunTest&, const LocateOptions&, const Context&)>(
      search_culprits);
}

void simulating_studies() {
  use(SimulateOptions{.plan = {}, .output = {}, .seed = {}, .restart = {}},
      Simulated{.subjects = {}, .runs = {}, .reused = {}});
  has_signature<Simulated(const SimulateOptions&, const Context&)>(simulate);
}

}  // namespace
}  // namespace tway

int main() {
  using namespace tway;
  use(rows_and_suites, contexts_and_errors, tables, models, ordering, measuring, generating,
      locating, simulating_studies);
}
