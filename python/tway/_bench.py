from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from tway._job import Job, check_keywords, documented
from tway._model import Model
from tway._results import page_as_html
from tway._source import Source, set_columns


@dataclass(repr=False, eq=False)
class Benchmark:
    """`runs` and `baselines` have the keys of the program's JSON, and suit a data frame."""

    version: str
    processor: str
    cores: int
    gpus: list[str]
    runs: list[dict[str, Any]]
    baselines: list[dict[str, Any]]
    text: str = field(kw_only=True)
    report: str = field(kw_only=True)
    """A whole HTML page."""

    def __repr__(self) -> str:
        return self.text.rstrip()

    def _repr_html_(self) -> str | None:
        return page_as_html(self.report)


@documented("bench")
def bench(*inputs: Any, **options: Any) -> Benchmark:
    """Times ordering, coverage and a batch on each back end and number of threads.

    An input is a suite as `prioritize` takes it, a Model, a model's file or a shape. With none it
    runs a standard set. The keywords are the options of `tway bench`.
    """
    options = check_keywords(bench, options)
    job = Job("bench", options)
    for at, given in enumerate(inputs, 1):
        name = f"input {at}"
        job.set("data", given._native if isinstance(given, Model) else Source(given, name).argument)
    set_columns(job, Source("", ""), options)
    job.set_all(options)
    job.run()
    return Benchmark(**job.part("result"), text=job.part("text"), report=job.part("report"))
