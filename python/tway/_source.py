"""A caller's data as the library's tables, and the library's answers in the caller's objects."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tway import _core
from tway._data import Columns, ModelRows, by_row, is_frame, positions, read_columns
from tway._job import Job
from tway._model import ADDED_KEYWORDS, MODEL_KEYWORDS, Model, model_of
from tway._options import Row, is_path, listed, naming, whole
from tway._values import (
    MISSING,
    Vocabulary,
    amount_text,
    decode_rows,
    is_missing,
    is_truth,
    text_of,
)
from tway.errors import InputError

OUTCOME_COLUMN = "tway outcome"


def several(given: Any) -> list[Any]:
    """For a keyword that takes one table or a list of them."""
    if given is None:
        return []
    first = given[0] if isinstance(given, list | tuple) and given else None
    is_dicts = isinstance(first, list) and bool(first) and isinstance(first[0], Mapping)
    return list(given) if is_path(first) or is_frame(first) or is_dicts else [given]


def amount_texts(cells: Iterable[Any]) -> list[str]:
    return ["" if is_missing(cell) else amount_text(cell) for cell in cells]


def _word_for(outcome: Any) -> str:
    if is_truth(outcome):
        return "pass" if outcome else "fail"
    if is_missing(outcome):
        return ""
    # A threshold may judge an error of 1e-12, so no digit is dropped.
    is_fraction = isinstance(outcome, float) and not outcome.is_integer()
    return repr(float(outcome)) if is_fraction else amount_text(outcome)


class Source:
    """A file's path, or data in memory with what it takes to spell it and to read it back."""

    argument: str | _core.Table

    def __init__(
        self,
        data: Any,
        keyword: str,
        model: Model | None = None,
        main: Source | None = None,
        amounts: Iterable[Any] = (),
        outcomes: Any = None,
    ) -> None:
        """Cells are spelled as they are in `model`, or else in `main`. `amounts` are the labels of
        columns such as costs. `outcomes` has an item for each row, and becomes the last column."""
        self.model = model
        self.columns: Columns | None = None
        self._meanings: dict[str, tuple[Any, Vocabulary]] = {}
        self.labels: list[Any] = []
        if is_path(data):
            self.argument = os.fspath(data)
            return
        self.columns = read_columns(data, keyword)
        if not self.columns.cells:
            raise InputError(f"{keyword} is empty")
        self.labels = self.columns.labels or list(range(len(self.columns.cells)))
        names, texts = self._names("f" if keyword == "faults" else "p"), []
        amounts = {self._position(label) for label in amounts if isinstance(label, str | int)}
        for column, (name, cells) in enumerate(zip(names, self.columns.cells, strict=True)):
            parent, gap = None, ""
            if model is not None and (known := model._find(name)) is not None:
                parent = model._vocabularies[known]
                gap = "*" if "" in model._texts[known] else ""
            elif main is not None and name.casefold() in main._meanings:
                parent = main.meaning(name)[1]
            vocabulary = Vocabulary(parent)
            self._meanings[name] = self.labels[column], vocabulary
            self._meanings.setdefault(name.casefold(), self._meanings[name])
            texts.append(amount_texts(cells) if column in amounts else vocabulary.spell(cells, gap))
        if outcomes is not None:
            words = list(map(_word_for, listed(by_row(outcomes, "result", self.columns))))
            if len(words) != len(texts[0]):
                raise InputError(f"result has {len(words):,} items for {len(texts[0]):,} rows")
            names, texts = [*names, OUTCOME_COLUMN], [*texts, words]
        self.argument = _core.Table(names, texts, keyword)

    def _names(self, prefix: str) -> list[str]:
        if self.columns is not None and self.columns.labels is not None:
            return [text_of(label).strip() for label in self.labels]
        if self.model is not None and len(self.model._names) == len(self.labels):
            return self.model._names
        return [f"{prefix}{position + 1}" for position in self.labels]

    def _position(self, label: Any) -> int | None:
        if self.labels.count(label) == 1:
            return self.labels.index(label)
        if hasattr(label, "__index__"):
            return whole("a column's position", label, 0, 2**32 - 1)
        names = [text_of(known).strip().casefold() for known in self.labels]
        name = text_of(label).strip().casefold()
        return names.index(name) if names.count(name) == 1 else None

    def set_column(self, option: _core.Option, label: Any) -> None:
        """By its label, its name whatever the letter case, or its position from 0."""
        with naming(option.keyword):
            position = self._position(label)
            option.set(text_of(label)) if position is None else option.set([position])

    def name(self, label: Any) -> str:
        """What the library calls that column."""
        position = self._position(label) if self.columns else None
        names = self._names("p")
        return names[position] if position is not None and position < len(names) else text_of(label)

    def meaning(self, name: str) -> tuple[Any, Vocabulary]:
        """The caller's label for a column, and its values."""
        if known := self._meanings.get(name):
            return known
        if self.model is not None and (column := self.model._find(name)) is not None:
            label, vocabulary = self.model._labels[column], self.model._vocabularies[column]
        else:
            label, vocabulary = name, Vocabulary()
        return self._meanings.get(name.casefold(), (label, vocabulary))

    def decode(self, cells: Iterable[tuple[str, str]]) -> Row:
        """From names and texts."""
        meanings = ((*self.meaning(name), text) for name, text in cells if name != OUTCOME_COLUMN)
        return {
            label: it for label, values, text in meanings if (it := values[text]) is not MISSING
        }

    def decode_rows(self, suite: _core.Suite) -> list[Row]:
        return decode_rows(suite, (self.meaning(it.name) for it in suite.parameters))


def model_for(data: Any, options: dict[str, Any], job: Job) -> Model | None:
    """The one that was given, or else the one that the rows were generated from. Takes its keywords
    out of `options`."""
    given = options.pop("model", data.model if isinstance(data, ModelRows) else None)
    if given is None:
        for keyword in options.keys() & set(ADDED_KEYWORDS):
            raise InputError(f"{keyword}= needs model=")
        return None
    return model_of(given, {key: options.pop(key) for key in options.keys() & MODEL_KEYWORDS}, job)


def set_suite(job: Job, data: Any, options: dict[str, Any], **how: Any) -> Source:
    """Gives a job its main table, its model and its columns, whose keywords leave `options`."""
    model = model_for(data, options, job)
    if model is not None:
        job.set("model", model._native)
    source = Source(data, "data", model, **how)
    job.set("data", source.argument)
    set_columns(job, source, options)
    return source


def set_columns(job: Job, source: Source, options: dict[str, Any]) -> None:
    for keyword in options.keys() & {"columns", "ignore", "parameters"}:
        labels = listed(options.pop(keyword))
        if not labels and keyword == "columns":
            raise InputError("columns= names no column")
        for label in labels:
            source.set_column(job.options[keyword], label)
    if "unset" in options:
        for cell in listed(options.pop("unset")) or [None]:
            job.options["unset"].set("" if is_missing(cell) else text_of(cell))


def set_rows(job: Job, keyword: str, given: Any, main: Source) -> None:
    """For a keyword that takes positions, a file or a table in memory."""
    if given is None:
        return
    if isinstance(given, Iterator):
        given = list(given)
    if (rows := positions(given, keyword, main.columns)) is not None:
        job.options[keyword].set(rows)
    else:
        job.set(keyword, Source(given, keyword, main.model, main).argument)
