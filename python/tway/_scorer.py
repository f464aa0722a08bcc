"""Scores for strategies that are written in Python."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeAlias

from tway import _core
from tway._job import Job, check_keywords, documented
from tway._model import ADDED_KEYWORDS
from tway._options import Row, whole
from tway._source import Source, set_suite
from tway._values import Vocabulary, decode_rows
from tway.errors import InputError

Strategy: TypeAlias = "Callable[[Scorer], Iterable[int] | None]"

# A forked child lacks their threads, and would wait for them if it destroyed these.
_inherited: list[_core.RowScorer | None] = []


class Scorer:
    """Keeps every row's score current while you take rows. Rows count from 0.

    Several threads may share one: they take turns."""

    order: list[int]
    """The rows taken so far."""
    seed: int
    """For the chance in a strategy. In a study, each run has its own."""

    @documented("scoring", ADDED_KEYWORDS)
    def __init__(self, data: Any, **options: Any) -> None:
        options = check_keywords(Scorer.__init__, options)
        job = Job("scoring", options)
        source = set_suite(job, data, options)
        job.set_all(options)
        job.run()
        self._start(job.part("scoring"), job.settings, source)
        with self._opened():
            pass

    def __len__(self) -> int:
        return len(self._scoring.suite)

    def __repr__(self) -> str:
        return f"<tway.Scorer: {len(self.order):,} of {len(self):,} rows taken>"

    @property
    def strength(self) -> int:
        if self._scoring.strength:
            return self._scoring.strength
        with self._opened() as native:
            return native.strength()

    @property
    def remaining(self) -> list[int]:
        """The rows not taken yet, in rising order."""
        return list(self._remaining)

    @cached_property
    def rows(self) -> list[Row]:
        """The parameters' values in each row of the suite."""
        suite = self._scoring.suite
        if self._source is not None:
            return self._source.decode_rows(suite)
        return decode_rows(suite, ((it.name, Vocabulary.of(it)) for it in suite.parameters))

    def scores(self) -> list[float]:
        """The WASD of each row of the suite, from 0 to 1. It is 0 for a row that was taken."""
        with self._opened() as native:
            return native.scores()

    def best(self) -> int | None:
        """The earliest row of the highest score, or None once no row adds anything."""
        with self._opened() as native:
            return native.best()

    def take(self, row: int) -> list[int]:
        """Covers a row, and says how many new combinations it held of each strength from 1."""
        row = whole("the row", row, 0, len(self) - 1)
        with self._opened() as native:
            added = native.take(row)
            del self._remaining[row]
            self._covered.append(row)
            self.order.append(row)
        return added

    def _start(
        self, scoring: _core.Scoring, settings: Mapping[str, Any], source: Source | None
    ) -> None:
        self._scoring, self._settings, self._source = scoring, settings, source
        self._covered = list(dict.fromkeys(scoring.covered))
        self._remaining = dict.fromkeys(range(len(self)))
        for row in self._covered:
            del self._remaining[row]
        self._native: _core.RowScorer | None = None
        self._process, self._lock = os.getpid(), threading.Lock()
        self.order = []
        self.seed = scoring.seed

    @contextmanager
    def _opened(self) -> Iterator[_core.RowScorer]:
        """For one thread at a time. It opens only once scores are wanted, and again after a fork."""
        if self._process != os.getpid():
            _inherited.append(self._native)
            self._native, self._process, self._lock = None, os.getpid(), threading.Lock()
        with self._lock:
            if self._native is None:
                job = Job("scoring", self._settings)
                native = job.call(lambda: _core.RowScorer(self._scoring, job.native.context))
                for row in self._covered:
                    native.take(row)
                self._native = native
            yield self._native


def follow(
    strategy: Strategy,
    settings: Mapping[str, Any],
    scoring: _core.Scoring,
    source: Source | None = None,
) -> list[int]:
    """The rows that a strategy returns or yields, or else those that it takes."""
    scorer = Scorer.__new__(Scorer)
    scorer._start(scoring, settings, source)
    free = set(scorer.remaining)
    returned = strategy(scorer)
    order = []
    for given in scorer.order if returned is None else returned:
        order.append(whole("a row from the strategy", given, 0, len(scorer) - 1))
        if order[-1] not in free:
            raise InputError(f"the strategy gave row {given} twice, or one that is done or first")
        free.remove(order[-1])
    return order
