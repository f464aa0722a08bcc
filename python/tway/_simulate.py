from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from tway._data import ModelRows, by_row, is_frame
from tway._job import Job, check_keywords, documented
from tway._model import is_model_text, model_of
from tway._options import FilePath, Table, is_path, listed
from tway._results import page_as_html
from tway._scorer import Strategy, follow
from tway._source import Source
from tway.errors import InputError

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
    plan: FilePath | Mapping[str, Any],
    *,
    strategies: Mapping[str, Strategy] | None = None,
    **options: Any,
) -> Study:
    """Runs the study that a TOML file describes, as `tway simulate` does. The plan may also be a
    dict with the file's keys, in which `suite`, `model` and `faults` may be data in memory.

    `strategies` join those of an ordering study. Each is given a Scorer in every run, and takes or
    returns rows; those that it leaves follow at random. Without `output`, nothing is written.
    """
    options = check_keywords(simulate, options)
    job = Job("study", options)
    job.set_all(options)
    if isinstance(plan, Mapping):
        job.set("text", _plan_text(plan, job))
    elif is_path(plan):
        job.set("data", plan)
    else:
        raise InputError(f"plan must be a path or a dict, not {type(plan).__name__}")
    settings = job.settings | {"progress": False}
    for name, strategy in (strategies or {}).items():
        job.set("name", name)
        job.options["own"].set_order(job.on_callers_thread(partial(follow, strategy, settings)))
    job.run()
    done = job.part("result")
    files = done["files"]
    tables = {name[:-4]: _read_table(files[name]) for name in files if name.endswith(".csv")}
    return Study(tables, files["report.html"], done["reused"], job.notes)


def _plan_text(plan: Mapping[str, Any], job: Job) -> str:
    data = {key: plan[key] for key in ("suite", "model", "faults", "cost") if key in plan}
    top = {key: it for key, it in plan.items() if key not in data}
    given = plan.get("subject")
    top["subject"] = [
        _hand_over({**data, **it}, number, job) if isinstance(it, Mapping) else it
        for number, it in enumerate([given] if isinstance(given, Mapping) else listed(given), 1)
    ]
    return "\n".join(_toml_entries(top))


def _hand_over(subject: dict[str, Any], number: int, job: Job) -> dict[str, Any]:
    """Gives the job a subject's data in memory, under names that take its place in the plan."""

    def name(key: str, native: Any) -> None:
        subject[key] = f"{key} {number}"
        job.set_all({"name": subject[key], "own": native})

    suite, faults, model, source = subject.get("suite"), subject.get("faults"), None, None
    given = subject.get("model", suite.model if isinstance(suite, ModelRows) else None)
    if given is not None and (not is_path(given) or is_model_text(given)):
        model = model_of(given, {}, job)
        name("model", model._native)
    if suite is not None and not is_path(suite):
        source = Source(suite, "suite", model, amounts=listed(subject.get("cost")))
        name("suite", source.argument)
    if faults is not None and not is_path(faults):
        # A frame that shares columns with the suite is matched by those.
        if source and is_frame(faults) and not set(faults.columns) & set(source.labels):
            faults = by_row(faults, "faults", source.columns)
        name("faults", Source(faults, "faults", main=source).argument)
    return subject


def _toml_entries(table: Mapping[str, Any]) -> list[str]:
    return [f"{_toml(str(key))} = {_toml(it)}" for key, it in table.items() if it is not None]


def _toml(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return f"{{{', '.join(_toml_entries(value))}}}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, int | float):
        return str(value).lower()
    if not is_path(value):
        raise InputError(f"a plan holds text, numbers, lists and dicts, not {value!r}")
    return json.dumps(os.fspath(value), ensure_ascii=False)


def _read_table(text: str) -> Table:
    names, *lines = csv.reader(io.StringIO(text, newline=""))
    return {name: _typed(name, [line[at] for line in lines]) for at, name in enumerate(names)}


def _typed(name: str, cells: list[str]) -> list[Any]:
    for number in () if name in _TEXT_COLUMNS else (int, float):
        try:
            return [number(cell) if cell else None for cell in cells]
        except ValueError:
            continue
    return cells
