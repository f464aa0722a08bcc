from __future__ import annotations

import html
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from tway import _core
from tway._data import read_columns
from tway._job import Job
from tway._model import ModelSource
from tway._options import (
    FilePath,
    Row,
    SuiteOptions,
    check_keywords,
    choice_of,
    is_path,
    listed,
    seed_of,
    whole,
)
from tway._source import LoadedSuite, Source, main_source, model_for, read_options, several
from tway._values import Decoder, is_missing, text_of
from tway.errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Test: TypeAlias = Callable[[Row], Any]

_OUTCOME_COLUMN = "tway outcome"
_USUAL_COLUMNS = {"result", "Result", "outcome", "Outcome"}
_VERDICTS = {_core.Outcome.PASS: True, _core.Outcome.FAIL: False, _core.Outcome.NO_VERDICT: None}
_MOST_ROWS = 100_000_000


@dataclass(frozen=True)
class Candidate:
    """A combination, and how many of the rows that hold it failed and passed."""

    values: Row
    failed: int
    passed: int
    score: float
    rival_of: int | None
    """The position of the candidate whose failures this one explains as well."""
    inseparable: bool
    """The model allows no row that would tell this rival from that candidate."""
    narrower: bool


@dataclass(frozen=True)
class Cause:
    """One bug, which may need any of several values of a parameter."""

    values: dict[Any, list[Any]]
    text: str
    failed: int
    passed: int
    confirmed: bool
    """Rows have tested each of its values, those left out, and the other parameters."""
    rivals: list[Cause]
    """What explains its failures as well."""


@dataclass(repr=False, eq=False)
class Diagnosis:
    candidates: list[Candidate]
    """Best first: each cause, followed by its rivals."""
    causes: list[Cause]
    """Most failures first. The paper's scores give none."""
    leads: list[Candidate]
    """What accounts for further failures, but passes too often to be called a cause."""
    ambiguous: bool
    failed: int
    passed: int
    unexplained: int
    """The failed rows that hold no cause."""
    flaky: list[Row]
    effects: list[Any]
    """Columns that may follow from the outcome, such as a duration."""
    runs: list[tuple[Row, bool | None]]
    """Each call of `run`, with its answer."""
    extra_runs: int
    """How many of those were follow-ups."""
    suggested: list[Row]
    """With `suggest=True`, the rows whose outcomes would best separate the suspects."""
    text: str
    notes: list[str]

    def __repr__(self) -> str:
        return "\n".join([self.text.rstrip(), *self.notes])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def locate(
    data: Any,
    *,
    run: Test | None = None,
    result: str | int | Iterable[bool | str | None] | None = None,
    pass_: object = None,
    fail: object = None,
    strength: int = 4,
    score: str = "explain",
    min_support: int = 1,
    masking: float = 0,
    model: ModelSource | None = None,
    seed: int | str = 0,
    suggest: bool = False,
    untried: bool = False,
    thorough: bool = False,
    max_runs: int = 1000,
    save: FilePath | None = None,
    **options: Unpack[SuiteOptions],
) -> Diagnosis:
    """Finds the combinations that make rows fail. The keywords are the options of `tway locate`.

    `data` is a table, or a list of tables and JUnit reports. `result` is its column of outcomes,
    or a list of them. `run` is given a dict, and returns True for a pass, False for a failure or
    None for no verdict. It tests follow-up rows, and first every row if there are no outcomes.
    """
    check_keywords(locate, options, SuiteOptions)
    job = Job(options)
    running = _core.RunOptions()
    request = running.locate
    request.strength = whole("strength", strength, 1, _core.MAX_STRENGTH)
    request.score = choice_of("score", score, _core.Score)
    request.min_support = whole("min_support", min_support, 1, _MOST_ROWS)
    request.max_runs = whole("max_runs", max_runs, 0, _MOST_ROWS)
    request.masking, request.seed, request.thorough = float(masking), seed_of(seed), bool(thorough)
    running.untried, running.save = bool(untried), "" if save is None else os.fspath(save)
    if run is not None and not callable(run):
        raise InputError(f"run must be a function that takes a row, not {run!r}")
    if save is not None and run is None:
        raise InputError("save= needs run=")

    evidence = _Evidence(data, result, model, options, job)
    source = evidence.source
    if source.model is not None:
        request.model = source.model._native
    named = evidence.read(pass_, fail, running.save, may_lack_outcomes=run is not None)
    runs: list[tuple[Row, bool | None]] = []
    if run is None:
        assert named is not None
        found = job.run(_core.locate, named.results, request, job.context)
    else:
        named, found = _search(run, runs, named, source, running, options, job)
    found = job.run(_core.look_past_effects, found, named, request, job.context)

    decoder = source.decoder(named.parameters)
    suggested = []
    if suggest and untried:
        suggested = list(map(source.row, job.run(_core.suggest_tests, named, request, job.context)))
    elif suggest:
        suggested = decoder.rows(job.run(_core.suggest_rows, named.results, request, job.context))
    rows = decoder.rows(named.results.rows) if found.flaky else []
    candidates = [_candidate(candidate, decoder) for candidate in found.candidates]
    return Diagnosis(
        candidates,
        [_cause(cause, named, decoder) for cause in found.causes],
        [_candidate(lead, decoder) for lead in found.leads],
        found.ambiguous,
        found.failed,
        found.passed,
        found.unexplained,
        [rows[alike[0]] for alike in found.flaky],
        [decoder.labels[column] for column in found.effects],
        runs,
        len(named.results.rows) - named.count_given(),
        suggested,
        _core.diagnosis_text(found, named, request, job.context),
        job.notes,
    )


def _candidate(it: _core.Candidate, decoder: Decoder) -> Candidate:
    values = decoder.row(it.values)
    return Candidate(
        values, it.failed, it.passed, it.score, it.rival_of, it.inseparable, it.narrower
    )


def _cause(it: _core.Cause, named: _core.NamedResults, decoder: Decoder) -> Cause:
    columns = zip(decoder.labels, decoder.values, it.values, strict=True)
    values = {label: [known[code] for code in codes] for label, known, codes in columns if codes}
    text = _core.describe_cause(it, named.parameters)
    rivals = [_cause(rival, named, decoder) for rival in it.rivals]
    return Cause(values, text, it.failed, it.passed, it.confirmed, rivals)


def _is_truth(value: object) -> bool:
    """Python's or NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def _search(
    run: Test,
    runs: list[tuple[Row, bool | None]],
    named: _core.NamedResults | None,
    source: Source,
    running: _core.RunOptions,
    options: SuiteOptions,
    job: Job,
) -> tuple[_core.NamedResults, _core.Diagnosis]:
    def tester(
        parameters: list[_core.Parameter],
    ) -> Callable[[Sequence[int], int | None], _core.Outcome]:
        decoder = source.decoder(parameters)

        def test(codes: Sequence[int], position: int | None) -> _core.Outcome:
            row = ({} if position is None else source.row(position)) | decoder.row(codes)
            answer = run(dict(row))
            # An exit code of 0 would read as a failure.
            if answer is not None and not _is_truth(answer):
                raise InputError(f"run must return True, False or None, not {answer!r}")
            runs.append((row, None if answer is None else bool(answer)))
            return next(outcome for outcome, it in _VERDICTS.items() if it is runs[-1][1])

        return job.on_callers_thread(test)

    if named is not None:
        return named, job.run(_core.search, named, tester(named.parameters), running, job.context)
    suite = LoadedSuite(source, options, job).suite
    parameters = source.model._native.suite_parameters() if source.model else suite.parameters
    ran = job.run(_core.run_suite, suite, tester(parameters), running, job.context)
    if runs and all(answer is None for _, answer in runs):
        job.note("warning: run gave None for every row; it must return True for a pass")
    return ran


class _Evidence:
    """The tables and reports that `data` names."""

    def __init__(
        self, data: Any, result: Any, model: ModelSource | None, options: SuiteOptions, job: Job
    ) -> None:
        self._options, self._job = options, job
        self._tests: list[_core.TestCase] = []
        tables = []
        for given in several(data):
            if is_path(given) and _core.is_junit_file(os.fspath(given)):
                self._tests += job.run(_core.read_junit, os.fspath(given), job.context)
            else:
                tables.append(given)
        if not tables:
            raise InputError("data must hold a suite; a JUnit report does not give tests' values")
        known = model_for(tables[0], model, options, job)
        if result is not None and not isinstance(result, str | int):
            tables[0], result = _with_outcomes(tables[0], listed(result)), _OUTCOME_COLUMN
        self.source = main_source(tables[0], known, options, job, [result, *_USUAL_COLUMNS])
        self._column = "" if result is None else self.source.name("result", result)
        reading = read_options(options, known)
        self._tables = [self.source.table] + [
            Source(table, f"data[{at}]", job, reading, known, self.source).table
            for at, table in enumerate(tables[1:], 1)
        ]

    def read(
        self, pass_words: object, fail_words: object, save: str, may_lack_outcomes: bool
    ) -> _core.NamedResults | None:
        job, source = self._job, self.source
        reading = _core.ResultsOptions()
        reading.columns, reading.outcome.column = source.choice(self._options), self._column
        reading.outcome.pass_words = list(map(text_of, listed(pass_words)))
        reading.outcome.fail_words = list(map(text_of, listed(fail_words)))
        if source.model is not None:
            reading.model = source.model._native
        saved = job.run(_core.read_saved_runs, save, job.context) if save else None
        tables = self._tables + ([] if saved is None else [saved])
        try:
            return job.run(_core.read_results, tables, self._tests, reading, job.context)
        except InputError as error:
            names = set(source.table.names)
            expected = self._column or len(self._tables) > 1 or names & _USUAL_COLUMNS
            if may_lack_outcomes and "result" in error.keywords and not expected:
                return None
            raise


def _word_for(outcome: Any) -> str:
    if _is_truth(outcome):
        return "pass" if outcome else "fail"
    return "" if outcome is None or is_missing(outcome) else text_of(outcome)


def _with_outcomes(data: Any, outcomes: list[Any]) -> Any:
    if is_path(data):
        raise InputError("result must name a column, since the data is a file")
    columns = read_columns(data, "data")
    if any(len(cells) != len(outcomes) for cells in columns.cells):
        raise InputError(f"result has {len(outcomes):,} items for {len(columns.cells[0]):,} rows")
    columns.added[_OUTCOME_COLUMN] = list(map(_word_for, outcomes))
    return columns
