from __future__ import annotations

from typing import Any

from tway import _core
from tway._data import ModelRows
from tway._job import Job, check_keywords, documented
from tway._model import ADDED_KEYWORDS, Model, ModelSource
from tway._options import Row
from tway._results import rows_as_html
from tway._source import Source, model_for, set_columns
from tway._values import Vocabulary, decode_rows
from tway.errors import InputError


class Generated(ModelRows):
    """A list of rows, each a dict of the caller's own objects. An unset cell has no key."""

    strength: int
    lower_bound: int
    """No suite with the given rows and whole coverage is smaller."""
    covered: int
    required: int
    """Combinations. All are covered, unless `rows=` asked for too few rows."""
    repaired: list[int]
    """The positions in `extend` of the rows that lost a cell to `repair`."""
    notes: list[str]

    def _repr_html_(self) -> str:
        caption = (
            f"{len(self):,} rows, lower bound {self.lower_bound:,}; strength {self.strength}: "
            f"{self.covered:,} of {self.required:,} required combinations covered"
        )
        return rows_as_html(self, caption)


@documented("generate", ADDED_KEYWORDS)
def generate(
    model: ModelSource,
    *,
    extend: Any = None,
    require: Any = None,
    shrink: Any = None,
    **options: Any,
) -> Generated:
    """Builds a suite that holds every valid combination of `strength` values, by default 2.

    `model` maps each name to its values, or is anything else that Model takes, as `constraints`
    is. The other keywords are the options of `tway generate`.
    """
    options = check_keywords(generate, options) | {"model": model}
    job = Job("generate", options)
    known = model_for(None, options, job)
    if known is None:
        raise InputError("model must be a dict, a path or text, not None")
    job.set("data", known._native)
    given = {"require": require, "shrink": shrink, "extend": extend}
    sources = {
        keyword: Source(rows, keyword, known)
        for keyword, rows in given.items()
        if rows is not None and (keyword == "shrink" or not isinstance(rows, list | tuple) or rows)
    }
    for keyword, source in sources.items():
        job.set(keyword, source.argument)
    set_columns(job, sources.get("extend") or sources.get("shrink") or Source("", ""), options)
    job.set_all(options)
    job.run()

    result = Generated(_decode(known, job.part("rows")), known)
    if "extend" in sources:
        _keep_other_columns(result, sources["extend"], job.part("table"), known)
    vars(result).update(job.part("result"), notes=job.notes)
    return result


def _decode(model: Model, suite: _core.Suite) -> list[Row]:
    """A workflow's included jobs may bring parameters and values of their own."""
    columns = []
    for column, parameter in enumerate(suite.parameters):
        if column < len(model._names) and parameter.values == model._texts[column]:
            columns.append((model._labels[column], model._vocabularies[column]))
        else:
            columns.append((parameter.name, Vocabulary.of(parameter)))
    return decode_rows(suite, columns)


def _keep_other_columns(rows: list[Row], source: Source, table: _core.Table, model: Model) -> None:
    others = [(at, name) for at, name in enumerate(table.names) if model._find(name) is None]
    for position in range(min(len(rows), len(table)) if others else 0):
        cells = table.row(position)
        rows[position] = source.decode((name, cells[at]) for at, name in others) | rows[position]
