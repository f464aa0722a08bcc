from __future__ import annotations

import csv
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from tway import _core
from tway._job import Job, check_keywords, documented
from tway._options import FilePath, Table
from tway._results import page_as_html
from tway._scorer import Strategy, follow

_TABLES = ["runs", "summary", "comparisons", "subjects"]
_TABLES += [f"timing-{name}" for name in _TABLES[:3]]
_RAW_TABLES = ["orders", "curves", "detections"]
_TEXT_COLUMNS = {"subject", "strategy", "versus", "metric", "fact", "fault", "left_out"}


@dataclass(repr=False, eq=False)
class Study:
    tables: dict[str, Table]
    """Each CSV file of the study, by its name without the extension."""
    report: str
    """A whole HTML page."""
    reused: int
    """How many runs an earlier call had finished."""
    notes: list[str]

    @property
    def runs(self) -> Table:
        """subject, strategy, run, metric, value."""
        return self.tables["runs"]

    @property
    def summary(self) -> Table:
        """subject, strategy, metric, mean, sd, and more."""
        return self.tables["summary"]

    @property
    def comparisons(self) -> Table:
        """The statistical tests of each pair of strategies."""
        return self.tables["comparisons"]

    def __repr__(self) -> str:
        return "\n".join([f"<tway.Study with the tables {', '.join(self.tables)}>", *self.notes])

    def _repr_html_(self) -> str | None:
        return page_as_html(self.report)


@documented("simulate")
def simulate(
    plan: FilePath,
    *,
    output: FilePath | None = None,
    strategies: Mapping[str, Strategy] | None = None,
    seed: int | str | None = None,
    restart: bool = False,
    raw: bool = False,
    **options: Any,
) -> Study:
    """Runs the study that a TOML file describes, as `tway simulate` does.

    `strategies` join those of an ordering study. Each is given a Scorer in every run, and takes or
    returns rows; those that it leaves follow at random. Without `output`, nothing is kept on disk.
    """
    options = check_keywords(simulate, options)
    if output is None:
        import tempfile

        with tempfile.TemporaryDirectory(prefix="tway-") as folder:
            return simulate(
                plan, output=folder, strategies=strategies, seed=seed, raw=raw, **options
            )
    job = Job("simulate", options)
    request = _core.SimulateOptions(os.fspath(plan), os.fspath(output))
    request.seed = None if seed is None else _core.parse_seed(str(seed))
    request.restart, request.raw = bool(restart), bool(raw)
    settings = job.settings | {"progress": False}
    for name, strategy in (strategies or {}).items():
        request.add_strategy(name, job.on_callers_thread(partial(follow, strategy, settings)))
    done = job.call(lambda: _core.simulate(request, job.native.context))

    paths = {
        name: os.path.join(output, f"{name}.csv") for name in _TABLES + _RAW_TABLES * bool(raw)
    }
    tables = {name: _read_table(path) for name, path in paths.items() if os.path.exists(path)}
    with open(os.path.join(output, "report.html"), encoding="utf-8") as page:
        return Study(tables, page.read(), done.reused, job.notes)


def _read_table(path: str) -> Table:
    with open(path, newline="", encoding="utf-8") as file:
        names, *lines = csv.reader(file)
    return {name: _typed(name, [line[at] for line in lines]) for at, name in enumerate(names)}


def _typed(name: str, cells: list[str]) -> list[Any]:
    for number in () if name in _TEXT_COLUMNS else (int, float):
        try:
            return [number(cell) if cell else None for cell in cells]
        except ValueError:
            continue
    return cells
