from __future__ import annotations

import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from tway import _core
from tway._job import Job, check_keywords, documented
from tway._model import ADDED_KEYWORDS
from tway._options import Row, is_path
from tway._source import OUTCOME_COLUMN, Source, set_suite, several
from tway._values import is_truth
from tway.errors import InputError

Test: TypeAlias = Callable[[Row], Any]
Answer: TypeAlias = bool | float | None

_OUTCOMES = {True: _core.Outcome.PASS, False: _core.Outcome.FAIL, None: _core.Outcome.NO_VERDICT}


@dataclass(frozen=True)
class Candidate:
    """A combination, and how many of the rows that hold it failed and passed."""

    values: Row
    failed: int
    passed: int
    score: float
    rival_of: int | None = None
    """The position of the candidate whose failures this one explains as well."""
    inseparable: bool = False
    """The model allows no row that would tell this rival from that candidate."""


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
    timed_out: int = 0
    """How many of its failures were time-outs."""
    typical: dict[str, float] | None = None
    """With a threshold, the median number "inside" the cause and "outside" it."""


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
    runs: list[tuple[Row, Answer]]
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


@documented("locate", ADDED_KEYWORDS)
def locate(
    data: Any,
    *,
    run: Test | None = None,
    result: str | int | Iterable[bool | str | None] | None = None,
    suggest: bool = False,
    **options: Any,
) -> Diagnosis:
    """Finds the combinations that make rows fail. The keywords are the options of `tway locate`.

    `data` is a table, or a list of tables and JUnit reports. `result` is its column of outcomes,
    or a list of them. `run` is given a dict, and returns True for a pass, False for a failure or
    None for no verdict; with `fail_above` or `fail_below` it returns a number for a pass. It tests
    follow-up rows, and first every row if there are no outcomes.
    """
    options = check_keywords(locate, options)
    job = Job("locate", options)
    first, *others = several(data) or [data]
    is_listed = result is not None and not isinstance(result, str | int)
    if is_listed and is_path(first):
        raise InputError("result must name a column, since the data is a file")
    source = set_suite(job, first, options, outcomes=result if is_listed else None)
    for at, table in enumerate(others, 1):
        job.set("data", Source(table, f"data[{at}]", source.model, source).argument)
    if result is not None:
        source.set_column(job.options["result"], OUTCOME_COLUMN if is_listed else result)
    limits = {key: options.pop(key) for key in options.keys() & {"fail_above", "fail_below"}}
    job.set_all(options | {key: _exact_text(limit) for key, limit in limits.items()})
    runs: list[tuple[Row, Answer]] = []
    if run is not None:
        tester = _tester(run, runs, source, takes_numbers=bool(limits))
        job.options["run"].set_test(job.on_callers_thread(tester))
    job.run()
    if runs and all(answer is None for _, answer in runs):
        raise InputError("run gave None for every row; it must return True for a pass")

    found = job.part("result")
    suggested = []
    if suggest:
        table = job.part("suggested")
        rows = (zip(table.names, table.row(row), strict=True) for row in range(len(table)))
        suggested = list(map(source.decode, rows))
    return Diagnosis(
        [_candidate(it, source) for it in found["candidates"]],
        [_cause(it, source) for it in found["causes"]],
        [_candidate(it, source) for it in found["leads"]],
        found["ambiguous"],
        found["failed"],
        found["passed"],
        found["unexplained"],
        [source.decode(cells.items()) for cells in found["flaky"]],
        runs,
        found["extra_runs"],
        suggested,
        found["text"],
        job.notes,
    )


def _candidate(it: dict[str, Any], source: Source) -> Candidate:
    it["values"] = source.decode(it["values"].items())
    return Candidate(**it)


def _cause(it: dict[str, Any], source: Source) -> Cause:
    meanings = ((*source.meaning(name), texts) for name, texts in it["values"].items())
    values = {label: [known[text] for text in texts] for label, known, texts in meanings}
    rivals = [_cause(rival, source) for rival in it.get("rivals", ())]
    counts = it["failed"], it["passed"], it.get("confirmed", False)
    return Cause(values, it["text"], *counts, rivals, it.get("timed_out", 0), it.get("typical"))


def _is_number(value: Any) -> bool:
    return hasattr(value, "__float__") and not is_truth(value) and not isinstance(value, str)


def _exact_text(value: Any) -> Any:
    """A number with all its digits, since an error of 1e-12 may be what is judged."""
    return repr(float(value)) if _is_number(value) else value


def _tester(
    run: Test, runs: list[tuple[Row, Answer]], source: Source, takes_numbers: bool
) -> Callable[[Iterable[tuple[str, str]]], _core.Outcome | float]:
    if not callable(run):
        raise InputError(f"run must be a function that takes a row, not {run!r}")

    def test(cells: Iterable[tuple[str, str]]) -> _core.Outcome | float:
        row = source.decode(cells)
        answer = run(dict(row))
        if takes_numbers and _is_number(answer):
            runs.append((row, float(answer)))
            return float(answer)
        # An exit code of 0 would read as a failure.
        if answer is not None and not is_truth(answer):
            raise InputError(
                f"run must return True, False or None, not {answer!r}; "
                "a number needs fail_above= or fail_below="
            )
        verdict = None if answer is None else bool(answer)
        runs.append((row, verdict))
        return _OUTCOMES[verdict]

    return test
