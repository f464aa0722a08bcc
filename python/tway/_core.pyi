# Made by python/bindings/make_stub.py.
from collections.abc import Callable, Sequence
import enum

class Context:
    def __init__(self) -> None: ...
    backend: str
    threads: int
    max_memory: int

class WatchedContext(Context):
    def __init__(self) -> None: ...
    def request_stop(self) -> None: ...
    def take_notes(self) -> list[str]: ...
    def take_progress(self) -> tuple[str, tuple[int, int]] | None: ...
MAX_STRENGTH: int
MAX_THREADS: int
MAX_VALUES: int
def version() -> str: ...
def backends() -> list[str]: ...
def check_backend(arg: Context, /) -> None: ...
def host_memory(arg: Context, /) -> int: ...
def parse_seed(arg: str, /) -> int: ...
def did_you_mean(arg0: str, arg1: Sequence[str], /) -> str: ...
def check_writable(arg: str, /) -> None: ...
def replace_file(arg0: str, arg1: bytes, /) -> None: ...
UNSET: int

class Parameter:
    def __init__(self, arg0: str, arg1: Sequence[str], /) -> None: ...
    name: str
    values: list[str]
    json: list[bool]

class Rows:
    def __init__(self) -> None: ...
    value_counts: list[int]
    cells: list[int]
    def __len__(self) -> int: ...

class Suite:
    def __init__(self) -> None: ...
    parameters: list[Parameter]
    rows: Rows
    strength: int | None
    source: str
    lines: list[int]
def keep_parameters(arg0: Suite, arg1: Sequence[str], /) -> Suite: ...

class Model:
    strength: int | None
    source: str
    test_set: Rows
    test_set_lines: list[int]
    def suite_parameters(self) -> list[Parameter]: ...
    def with_group(self, arg0: Sequence[int], arg1: int, /) -> Model: ...

class ModelOptions:
    def __init__(self) -> None: ...
    def set_format(self, arg: str, /) -> None: ...
    encoding: str
    value_separator: str
    alias_separator: str
    negative_prefix: str
    case_sensitive: bool
    lenient: bool
    job: str

class NamedValue:
    def __init__(self, arg0: str, arg1: str, /) -> None: ...

class AddedRules:
    def __init__(self) -> None: ...
    def forbid(self, arg: Sequence[NamedValue], /) -> None: ...
    def add_predicate(self, arg0: Model, arg1: Sequence[int], arg2: bytes, /) -> None: ...
    def set_syntax(self, arg: str, /) -> None: ...
    text: str
def make_model(arg: Sequence[Parameter], /) -> Model: ...
def parse_model(arg0: str, arg1: str, arg2: ModelOptions, arg3: Context, /) -> Model: ...
def read_model(arg0: str, arg1: ModelOptions, arg2: Context, /) -> Model: ...
def add_rules(arg0: Model, arg1: AddedRules, arg2: Context, /) -> Model: ...
def require_only(arg0: Model, arg1: Sequence[str], /) -> Model: ...
def with_included_jobs(arg0: Model, arg1: Rows, /) -> Suite: ...

class TableFormat(enum.Enum):
    CSV = 0
    TSV = 1
    JSON = 2
    NIST = 3
    TORRES_JIMENEZ = 4
    LITERALS = 5
    BITS = 6
    ACTS_XML = 7

class OutputFormat(enum.Enum):
    SAME = 0
    CSV = 1
    TSV = 2
    JSON = 3
    INDEX = 4
    MATRIX = 5

class ReadOptions:
    def __init__(self) -> None: ...
    format: TableFormat | None
    separator: str | None
    encoding: str
    header: bool | None
    expected_names: list[str]
    transpose: bool
    short_rows: bool
    def use_model(self, arg: Model, /) -> None: ...

class ColumnChoice:
    def __init__(self) -> None: ...
    columns: list[str]
    ignore: list[str]
    set_aside: list[int]
    unset: list[str]
    def use_model(self, arg: Model, /) -> None: ...

class Table:
    source: str
    names: list[str]
    def __len__(self) -> int: ...
    def row(self, arg: int, /) -> list[str]: ...
    def find_column(self, arg: str, /) -> int | None: ...
    def require_column(self, arg: str, /) -> int: ...
def make_table(arg0: Sequence[str], arg1: Sequence[list[str]], arg2: str, /) -> Table: ...
def read_table(arg0: str, arg1: ReadOptions, arg2: Context, /) -> Table: ...
def parameter_columns(arg0: Table, arg1: ColumnChoice, arg2: Context, /) -> list[int]: ...
def make_suite(arg0: Table, arg1: Sequence[int], arg2: ColumnChoice, arg3: Context, /) -> Suite: ...
def format_table(arg0: Table, arg1: Sequence[int], arg2: OutputFormat, /) -> bytes: ...

class TestCase:
    pass
def is_junit_file(arg: str, /) -> bool: ...
def read_junit(arg0: str, arg1: Context, /) -> list[TestCase]: ...
def find_name_column(arg0: Table, arg1: Sequence[TestCase], /) -> int | None: ...

class CostSpelling(enum.Enum):
    UNSTATED = 0
    DECIMAL_POINT = 1
    DECIMAL_COMMA = 2
    M_S = 3
    H_M = 4

class CostOptions:
    def __init__(self) -> None: ...
    budget: str | None
    spelling: CostSpelling
    default_cost: str | None
    switch_costs: list[str]

class Costs:
    rows: list[int]
    budget: int | None
    switch_costs: list[int]
    scale: int
def read_costs(table: Table, column: int | None, options: CostOptions, context: Context) -> Costs: ...
def parse_percent(arg: str, /) -> float: ...
def read_order(arg0: str, arg1: int, /) -> list[int]: ...

class DoneRows:
    rows: list[int]
    elsewhere: Suite

class RowMatcher:
    def __init__(self, arg0: Table, arg1: Sequence[int], arg2: Suite, arg3: ColumnChoice, arg4: Context, /) -> None: ...
    skip_unknown: bool
    def take_done(self, arg: Table, /) -> DoneRows: ...
    def take_first(self, arg: Table, /) -> list[int]: ...

class Sample:
    pass
def parse_sample(arg: str, /) -> Sample: ...

class Interval:
    value: float
    low: float
    high: float

class Estimate:
    sets: int
    percent: Interval
    total: Interval

class Share:
    covered: int
    total: int
    def percent(self) -> float: ...

class FaultMatrix:
    names: list[str]
def read_faults(arg0: Table, arg1: Table, arg2: Context, /) -> FaultMatrix: ...

class CoverageOptions:
    def __init__(self) -> None: ...
    strength: int | None
    model: Model
    order: list[int] | None
    limit: int
    faults: FaultMatrix
    report: bool
    sample: Sample | None
    seed: int
    minimum: float | None

class StrengthCoverage:
    strength: int
    share: Share
    apcc: float
    estimate: Estimate | None

class FaultDetection:
    total: int
    detectable: int
    detected: int
    napfd: float
    f_measures: list[int]

class Coverage:
    rows: int
    parameters: int
    strength: int
    invalid_rows: list[int]
    strengths: list[StrengthCoverage]
    required: Share
    faults: FaultDetection | None
    report: str
    required_estimate: Estimate | None
    required_apcc: float
    meets_minimum: bool
def measure_coverage(arg0: Suite, arg1: CoverageOptions, arg2: Context, /) -> Coverage: ...
def list_missing(arg0: Suite, arg1: CoverageOptions, arg2: Context, /) -> list[list[tuple[str, str]]]: ...

class Outcome(enum.Enum):
    PASS = 0
    FAIL = 1
    NO_VERDICT = 2

class Results:
    rows: Rows
    outcomes: list[Outcome]

class NamedResults:
    parameters: list[Parameter]
    results: Results
    def count_given(self) -> int: ...

class OutcomeChoice:
    column: str
    pass_words: list[str]
    fail_words: list[str]

class ResultsOptions:
    def __init__(self) -> None: ...
    outcome: OutcomeChoice
    columns: ColumnChoice
    model: Model

class PastRunsOptions:
    def __init__(self) -> None: ...
    read: ReadOptions
    columns: ColumnChoice

class PastRuns:
    def __init__(self, arg0: Suite, arg1: Sequence[Outcome], /) -> None: ...
def read_past_runs(arg0: str, arg1: Table, arg2: Suite, arg3: PastRunsOptions, arg4: Context, /) -> PastRuns: ...
def read_saved_runs(arg0: str, arg1: Context, /) -> Table | None: ...
def read_results(arg0: Sequence[Table], arg1: Sequence[TestCase], arg2: ResultsOptions, arg3: Context, /) -> NamedResults: ...

class Score(enum.Enum):
    EXPLAIN = 0
    TARANTULA = 1
    GROWTH = 2
    OCHIAI = 3

class LocateOptions:
    strength: int
    score: Score
    min_support: int
    masking: float
    max_runs: int
    seed: int
    model: Model
    thorough: bool

class RunOptions:
    def __init__(self) -> None: ...
    locate: LocateOptions
    save: str
    untried: bool

class Candidate:
    values: list[int]
    failed: int
    passed: int
    score: float
    rival_of: int | None
    inseparable: bool
    narrower: bool

class Diagnosis:
    causes: list[Cause]
    candidates: list[Candidate]
    leads: list[Candidate]
    ambiguous: bool
    failed: int
    passed: int
    unexplained: int
    flaky: list[list[int]]
    effects: list[int]

class Cause:
    values: list[list[int]]
    failed: int
    passed: int
    confirmed: bool
    rivals: list[Cause]
def describe_cause(arg0: Cause, arg1: Sequence[Parameter], /) -> str: ...
def look_past_effects(arg0: Diagnosis, arg1: NamedResults, arg2: LocateOptions, arg3: Context, /) -> Diagnosis: ...
def diagnosis_text(arg0: Diagnosis, arg1: NamedResults, arg2: LocateOptions, arg3: Context, /) -> str: ...
def locate(arg0: Results, arg1: LocateOptions, arg2: Context, /) -> Diagnosis: ...
def suggest_rows(arg0: Results, arg1: LocateOptions, arg2: Context, /) -> Rows: ...
def suggest_tests(arg0: NamedResults, arg1: LocateOptions, arg2: Context, /) -> list[int]: ...
def search(arg0: NamedResults, arg1: Callable[[Sequence[int], int | None], Outcome], arg2: RunOptions, arg3: Context, /) -> Diagnosis: ...
def run_suite(arg0: Suite, arg1: Callable[[Sequence[int], int | None], Outcome], arg2: RunOptions, arg3: Context, /) -> tuple[NamedResults, Diagnosis]: ...

class Weights:
    pass

class Shard:
    number: int
    count: int

class Favour:
    def __init__(self, arg0: str, arg1: str, arg2: float, /) -> None: ...

class SwitchCost:
    def __init__(self, arg0: str, arg1: int, /) -> None: ...
def parse_weights(arg: str, /) -> Weights: ...
def parse_limit(arg0: str, arg1: int, /) -> int: ...
def parse_favour(arg0: str, arg1: Suite, /) -> Favour: ...
def parse_shard(arg: str, /) -> Shard: ...
def read_priorities(arg0: Table, arg1: int, arg2: CostSpelling, /) -> list[float]: ...
def read_durations(arg0: Table, arg1: Sequence[TestCase], arg2: CostOptions, arg3: Context, /) -> Costs: ...

class PrioritizeOptions:
    def __init__(self) -> None: ...
    def set_strategy(self, arg: str, /) -> None: ...
    strength: int | None
    weights: Weights
    seed: int | None
    limit: int
    model: Model
    costs: list[int]
    budget: int | None
    done: list[int]
    done_elsewhere: Suite
    first: list[int]
    annotations: bool
    summary: bool
    report: bool
    cut: bool
    priorities: list[float]
    favours: list[Favour]
    history: list[PastRuns]
    switch_costs: list[SwitchCost]
    budget_percent: float | None
    until: float | None
    effort: int
    shard: Shard
    table: Table
    cost_unit: Costs
    sample: Sample | None

class ScorerOptions:
    def __init__(self) -> None: ...
    strength: int | None
    weights: Weights
    seed: int
    model: Model
    done_elsewhere: Suite

class RowScorer:
    def __init__(self, arg0: Suite, arg1: ScorerOptions, arg2: Context, /) -> None: ...
    def strength(self) -> int: ...
    def scores(self) -> list[float]: ...
    def best(self) -> int | None: ...
    def take(self, arg: int, /) -> list[int]: ...

class Cut:
    text: str

class SampledAnnotations:
    strengths: list[int]
    uvcds: list[Interval]
    wasd: list[Interval]
    coverage: list[Interval]

class Annotations:
    strengths: int
    uvcds: list[int]
    wasd: list[float]
    coverage: list[float]
    sampled: SampledAnnotations | None

class Ordering:
    order: list[int]
    strength: int
    raises: list[int]
    invalid_rows: list[int]
    annotations: Annotations
    summary: str
    report: str
    cut: Cut | None
    cost: int
    switches: int
    failure: str
    sampled: bool
def prioritize(arg0: Suite, arg1: PrioritizeOptions, arg2: Context, /) -> Ordering: ...

class Method(enum.Enum):
    IPOG = 0
    DDA = 1
    TSG = 2
    ART = 3
    HYBRID = 4
    MEDICI = 5
    CPHF = 6
    SMALLEST = 7

class ParameterOrder(enum.Enum):
    LARGEST = 0
    SMALLEST = 1
    DECLARED = 2
    RANDOM = 3

class GenerateOptions:
    def __init__(self) -> None: ...
    strength: int | None
    method: Method
    incremental: bool
    effort: int
    seed: int
    extend: Suite
    repair: bool
    require: Suite
    rows: int | None
    keep_unset: bool
    parameter_order: ParameterOrder
    every_row: bool
    shrink: Suite

class Generated:
    rows: Rows
    strength: int
    lower_bound: int
    covered: int
    required: int
    repaired: list[int]
    advice: str

class SeedTable:
    suite: Suite
    columns: list[int | None]
def generate(arg0: Model, arg1: GenerateOptions, arg2: Context, /) -> Generated: ...
def bind_seed_table(arg0: Model, arg1: Table, arg2: ColumnChoice, arg3: bool, arg4: Context, /) -> SeedTable: ...
def format_generated(model: Model, rows: Rows, format: OutputFormat, extended: SeedTable | None) -> str: ...

class OrderRequest:
    subject: str
    suite: Suite
    model: Model | None
    strength: int
    run: int
    seed: int
