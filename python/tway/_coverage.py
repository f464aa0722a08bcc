from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from tway._data import by_row, is_frame
from tway._job import Job, check_keywords, documented
from tway._model import ADDED_KEYWORDS
from tway._options import FilePath, Row, Table, is_path
from tway._results import Later, curves_of, page_as_html
from tway._source import Source, set_rows, set_suite


@dataclass(frozen=True)
class Share:
    """Combinations of one strength. The total is those of the values seen or, with a model, those
    that a valid row can hold. If `sampled`, the counts are estimates, and `low` and `high` bound
    `percent` with 95% confidence."""

    strength: int
    covered: int
    total: int
    percent: float
    apcc: float
    sampled: bool
    low: float
    high: float


@dataclass(frozen=True)
class Faults:
    total: int
    detectable: int
    detected: int
    napfd: float
    first_detections: dict[str, int]
    """For each fault that was detected, how many rows that took."""


@dataclass(repr=False, eq=False)
class Coverage:
    """`missing`, `curves` and `report` take further passes when they are first read."""

    rows: int
    parameters: int
    strength: int
    required: Share
    """The base strength, and each of the model's groups at its own."""
    strengths: list[Share]
    invalid_rows: list[int]
    """Positions, from 0, of the measured rows that break the model's constraints."""
    faults: Faults | None
    meets_min: bool
    notes: list[str]
    _missing: Later[list[Row]] = field(kw_only=True)
    _curves: Later[Table] = field(kw_only=True)
    _report: Later[str] = field(kw_only=True)

    @property
    def missing(self) -> list[Row]:
        """The required combinations that no measured row holds."""
        return self._missing.get()

    @property
    def curves(self) -> Table:
        """strength, position, covered: the combinations that the rows up to there hold."""
        return self._curves.get()

    @property
    def report(self) -> str:
        """A whole HTML page."""
        return self._report.get()

    def __repr__(self) -> str:
        share = self.required
        about = "about " if share.sampled else ""
        counts = f"{about}{share.covered:,} of {share.total:,} at strength {self.strength}"
        return "\n".join([f"<tway.Coverage of {self.rows:,} rows: {counts}>", *self.notes])

    def _repr_html_(self) -> str | None:
        return page_as_html(self._report)


@documented("coverage", ADDED_KEYWORDS)
def coverage(
    data: Any,
    *,
    order: Iterable[int] | FilePath | None = None,
    faults: Any = None,
    report: bool | FilePath = False,
    **options: Any,
) -> Coverage:
    """Counts the combinations that the rows of a frame, 2-D array, list or file hold. The keywords
    are the options of `tway coverage`; `order` lists positions from 0."""
    options = check_keywords(coverage, options)
    job = Job("coverage", options)
    source = set_suite(job, data, options)
    job.set_all(options)
    set_rows(job, "order", order, source)
    if faults is not None:
        # A frame that shares columns with the data is matched by those.
        if is_frame(faults) and not set(faults.columns) & set(source.labels):
            faults = by_row(faults, "faults", source.columns)
        job.set("faults", Source(faults, "faults", main=source).argument)
    if is_path(report):
        job.set("report", report)
    job.run()

    figures = job.part("result")
    figures["required"] = _share(figures["required"])
    figures["strengths"] = list(map(_share, figures["strengths"]))
    figures["faults"] = figures["faults"] and Faults(**figures["faults"])
    part = partial(job.part, quietly=True)
    result = Coverage(
        **figures,
        notes=job.notes,
        _missing=Later(lambda: [source.decode(cells.items()) for cells in part("missing")]),
        _curves=Later(lambda: curves_of(part("steps"))),
        _report=Later(partial(part, "report")),
    )
    if report:
        result._report.get()
    if options.get("missing"):
        result._missing.get()
    return result


def _share(figures: dict[str, Any]) -> Share:
    """An estimated count may be too large for the library's whole numbers."""
    figures.update(covered=int(figures["covered"]), total=int(figures["total"]))
    return Share(**figures)
