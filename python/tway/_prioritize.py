from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any, TypeAlias

from tway import _core
from tway._data import by_row
from tway._job import Job, check_keywords, documented
from tway._model import ADDED_KEYWORDS
from tway._options import FilePath, Table, is_path, listed
from tway._results import Later, curves_of, page_as_html
from tway._scorer import Strategy, follow
from tway._source import Source, amount_texts, set_rows, set_suite, several
from tway._values import Vocabulary, amount_text
from tway.errors import InputError

Amount: TypeAlias = float | str | timedelta


@dataclass(repr=False, eq=False)
class Ordering:
    """`steps`, `curves`, `summary` and `report` take further passes when they are first read."""

    order: list[int]
    """Positions in the data, from 0."""
    strength: int
    """At the start; 0 if the strategy needed none."""
    raises: list[int]
    """The places in `order` from which the strength was one higher."""
    invalid_rows: list[int]
    """Positions of the rows that break the model's constraints."""
    cost: float
    """In the costs' unit, which for durations is the second. It includes the switches."""
    switches: int
    sampled: bool
    notes: list[str]
    _rows: Later[Any] = field(kw_only=True)
    _steps: Later[Table] = field(kw_only=True)
    _summary: Later[str] = field(kw_only=True)
    _report: Later[str] = field(kw_only=True)

    @property
    def rows(self) -> Any:
        """The rows in that order, of the type that came in. A file gives dicts of text."""
        return self._rows.get()

    @property
    def steps(self) -> Table:
        """A line for each row: rank, row, uvcd_1, uvcd_2, ..., wasd and coverage so far."""
        return self._steps.get()

    @property
    def curves(self) -> Table:
        """strength, position, covered: the combinations that the rows up to there add."""
        return curves_of(self.steps)

    @property
    def summary(self) -> str:
        """This order beside the given one, and what a cut leaves out."""
        return self._summary.get()

    @property
    def report(self) -> str:
        """A whole HTML page."""
        return self._report.get()

    def __repr__(self) -> str:
        strength = f" at strength {self.strength}" if self.strength else ""
        return "\n".join([f"<tway.Ordering of {len(self.order):,} rows{strength}>", *self.notes])

    def _repr_html_(self) -> str | None:
        return page_as_html(self._report)


@documented("prioritize", ADDED_KEYWORDS)
def prioritize(
    data: Any,
    *,
    strategy: str | Strategy | None = None,
    shard: str | tuple[int, int] | None = None,
    done: Any = None,
    first: Any = None,
    priority: str | int | Iterable[float] | None = None,
    favour: Mapping[Any, Any] | Iterable[str | tuple[Any, ...]] | None = None,
    history: Any = None,
    cost: str | int | Iterable[Amount | None] | None = None,
    switch_cost: Mapping[Any, Amount] | None = None,
    report: bool | FilePath = False,
    **options: Any,
) -> Ordering:
    """Orders the rows of a frame, 2-D array, list or file so that those that add the most come
    first. The keywords are the options of `tway prioritize`.

    `cost` and `priority` are a column or an item for each row. `done` and `first` are positions or
    a table. `strategy` may be a function that is given a Scorer, and takes or returns rows.
    """
    options = check_keywords(prioritize, options)
    job = Job("prioritize", options)
    source = set_suite(job, data, options, amounts=[cost, priority])
    job.set_all(options)
    if callable(strategy):
        order = partial(follow, strategy, job.settings, source=source)
        job.options["strategy"].set_order(job.on_callers_thread(order))
    elif strategy is not None:
        job.set("strategy", strategy)
    if shard is not None:
        job.set("shard", "/".join(map(str, listed(shard))))
    set_rows(job, "done", done, source)
    set_rows(job, "first", first, source)
    _set_amounts(job, "cost", cost, source)
    _set_amounts(job, "priority", priority, source)
    for label, amount in (switch_cost or {}).items():
        job.set("switch_cost", f"{source.name(label)}={amount_text(amount)}")
    for given in favour.items() if isinstance(favour, Mapping) else listed(favour):
        job.set("favour", _favour(given, source))
    for past in several(history):
        job.set("history", Source(past, "history", source.model, source).argument)
    if is_path(report):
        job.set("report", report)
    job.run()

    figures = job.part("result")
    result = Ordering(
        **figures,
        notes=job.notes,
        _rows=Later(partial(_take, job, source, figures["order"]), always_sent=True),
        _steps=Later(partial(job.part, "steps", quietly=True)),
        _summary=Later(partial(job.part, "summary", quietly=True)),
        _report=Later(partial(job.part, "report", quietly=True)),
    )
    # Rows in memory are taken now, since the caller may change the data later.
    if source.columns is not None:
        result._rows.get()
    if options.get("annotate"):
        result._steps.get()
    if report:
        result._report.get()
    return result


def _set_amounts(job: Job, keyword: str, given: Any, source: Source) -> None:
    if isinstance(given, str | int):
        source.set_column(job.options[keyword], given)
    elif given is not None:
        texts = amount_texts(listed(by_row(given, keyword, source.columns)))
        job.set(keyword, _core.Table([keyword], [texts], keyword))


def _favour(given: Any, source: Source) -> str | _core.Table:
    if isinstance(given, str):
        return given
    if not isinstance(given, tuple | list) or len(given) not in (2, 3):
        raise InputError(f"favour: {given!r} is not (name, value) or (name, value, factor)")
    name = source.name(given[0])
    value = Vocabulary(source.meaning(name)[1]).spell([given[1]], "")
    factor = amount_text(given[2]) if given[2:] else "2"
    return _core.Table(["name", "value", "factor"], [[name], value, [factor]], "favour")


def _take(job: Job, source: Source, order: list[int]) -> Any:
    if source.columns is not None:
        return source.columns.take(order)
    table = job.part("table")
    names = table.names
    return [dict(zip(names, table.row(row), strict=True)) for row in order]
