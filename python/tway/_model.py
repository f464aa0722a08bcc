"""Models from dicts, text and files, with constraints in text or in Python."""

from __future__ import annotations

import inspect
import itertools
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from tway import _core
from tway._job import Job, check_keywords, documented, options_of
from tway._options import FilePath, is_path, listed, naming, whole
from tway._values import Vocabulary, text_of
from tway.errors import InputError, ResourceError

ModelSource: TypeAlias = "Model | Mapping[Any, Iterable[Any]] | FilePath"

Constraint: TypeAlias = (
    str | Callable[..., object] | tuple[Sequence[Any], Callable[..., object]] | Mapping[Any, Any]
)

ADDED_KEYWORDS = ("constraints", "groups")
"""What only a model in Python has."""
_SYNTAX_KEYWORDS = {
    key for key, it in options_of(_core.Job("model")).items() if it.heading == "Model"
}
MODEL_KEYWORDS = {*ADDED_KEYWORDS, *_SYNTAX_KEYWORDS, "parameters"}
_MOST_PREDICATE_CALLS = 1_000_000


class Model:
    """Parameters, their values, and constraints on which rows are valid.

    `source` maps each name to its values, or is a model's file, its text, a shape such as
    "2^3 5", or another Model to add to. Each of `constraints` is a rule in PICT's syntax, a dict
    of values that may not occur together, or a predicate whose arguments are named after
    parameters. Where names are no identifiers, give a pair of the names and the predicate.
    `groups` maps tuples of names to a higher strength.
    """

    _built: _core.Model | None

    @documented("model", [*ADDED_KEYWORDS, "parameters"])
    def __init__(self, source: ModelSource, **options: Any) -> None:
        options = check_keywords(Model.__init__, options)
        self._build(source, options, Job("model", options))

    def __getstate__(self) -> dict[str, Any]:
        # Predicates are tables by now, so that lambdas travel between processes too.
        return {**vars(self), "_built": None}

    def __repr__(self) -> str:
        return f"<tway.Model of {len(self._names)} parameters>"

    @property
    def parameters(self) -> dict[Any, list[Any]]:
        """Each name with its values."""
        return {label: self._values(column) for column, label in enumerate(self._labels)}

    @property
    def _native(self) -> _core.Model:
        if self._built is None:
            job = Job("model", {"quiet": True})
            self._built = self._restrict(self._read(job), job)
        return self._built

    def _build(self, source: ModelSource, options: Mapping[str, Any], job: Job) -> None:
        self._syntax = {key: options[key] for key in options.keys() & _SYNTAX_KEYWORDS}
        self._source: Model | dict[str, list[str]] | FilePath
        self._vocabularies: list[Vocabulary]
        self._labels: list[Any]
        if isinstance(source, Model):
            self._source = source
            self._labels, self._vocabularies = source._labels, source._vocabularies
        elif isinstance(source, Mapping):
            self._labels, self._vocabularies = list(source), [Vocabulary() for _ in source]
            self._source = _spell(source, self._vocabularies)
        elif is_path(source):
            self._source = source
        else:
            raise InputError(f"model must be a dict, a path or text, not {type(source).__name__}")
        native = self._read(job)
        parameters = native.suite_parameters()
        self._names = [parameter.name for parameter in parameters]
        self._texts = [parameter.values for parameter in parameters]
        if is_path(source):
            self._labels, self._vocabularies = self._names, list(map(Vocabulary.of, parameters))
        self._adopt_constraints(options.get("constraints", ()))
        self._groups = [
            (
                sorted({self._column(label, "groups") for label in listed(labels)}),
                whole("a strength in groups", strength, 1, _core.MAX_STRENGTH),
            )
            for labels, strength in options.get("groups", {}).items()
        ]
        self._required = list(map(text_of, listed(options.get("parameters"))))
        self._built = self._restrict(native, job)

    def _read(self, job: Job) -> _core.Model:
        source = self._source
        if isinstance(source, Model):
            return source._native
        if isinstance(source, dict):
            return _core.make_model([_core.Parameter(*item) for item in source.items()])
        reader = Job("model", job.settings, job.notes)
        is_text = is_model_text(source)
        reader.set_all(self._syntax | {"data": source, "text": is_text})
        reader.run()
        model: _core.Model = reader.part("model")
        return model

    def _restrict(self, native: _core.Model, job: Job) -> _core.Model:
        if self._rules or self._forbidden or self._predicates:
            rules = _core.AddedRules()
            rules.text = "\n".join(self._rules)
            rules.set_syntax("acts" if self._syntax.get("model_format") == "acts" else "pict")
            for values in self._forbidden:
                rules.forbid([_core.NamedValue(*value) for value in values])
            for columns, allowed in self._predicates:
                rules.add_predicate(native, columns, allowed)
            native = job.call(lambda: _core.add_rules(native, rules, job.native.context))
        for columns, strength in self._groups:
            native = native.with_group(columns, strength)
        with naming("parameters"):
            return _core.require_only(native, self._required) if self._required else native

    def _find(self, name: str) -> int | None:
        """Whatever its letter case, though an exact spelling wins."""
        if name in self._names:
            return self._names.index(name)
        folded = [known.casefold() for known in self._names]
        return folded.index(name.casefold()) if name.casefold() in folded else None

    def _column(self, label: Any, keyword: str) -> int:
        column = self._find(text_of(label).strip())
        if column is None:
            advice = _core.did_you_mean(text_of(label), self._names)
            raise InputError(f"{keyword}: the model has no parameter {label!r}{advice}")
        return column

    def _values(self, column: int) -> list[Any]:
        return [self._vocabularies[column][text] for text in self._texts[column]]

    def _adopt_constraints(self, constraints: Any) -> None:
        self._rules: list[str] = []
        self._forbidden: list[list[tuple[str, str]]] = []
        self._predicates: list[tuple[list[int], bytes]] = []
        is_one = isinstance(constraints, Mapping) or _is_named_predicate(constraints)
        for constraint in [constraints] if is_one else listed(constraints):
            if isinstance(constraint, str):
                self._rules.append(constraint)
            elif isinstance(constraint, Mapping):
                self._forbid(constraint)
            elif _is_named_predicate(constraint):
                self._tabulate(list(constraint[0]), constraint[1])
            elif callable(constraint):
                self._tabulate(self._arguments_of(constraint), constraint)
            else:
                raise InputError(f"constraints: {constraint!r} is no text, dict or predicate")

    def _forbid(self, values: Mapping[Any, Any]) -> None:
        self._forbidden.append([])
        for label, value in values.items():
            column = self._column(label, "constraints")
            text = Vocabulary(self._vocabularies[column]).add(value)
            self._forbidden[-1].append((self._names[column], text))

    def _arguments_of(self, predicate: Callable[..., object]) -> list[str]:
        """One with a default value is left to that, as `lambda os, banned=banned:` needs."""
        return [
            name
            for name, argument in inspect.signature(predicate).parameters.items()
            if argument.default is argument.empty
        ]

    def _tabulate(self, labels: list[Any], predicate: Callable[..., object]) -> None:
        if not labels:
            raise InputError("constraints: a predicate's arguments must name some parameters")
        columns = [self._column(label, "constraints") for label in labels]
        values = list(map(self._values, columns))
        count = math.prod(map(len, values))
        if count > _MOST_PREDICATE_CALLS:
            raise ResourceError(
                f"constraints: a predicate of {', '.join(map(text_of, labels))} would be asked about "
                f"{count:,} combinations, and the limit is {_MOST_PREDICATE_CALLS:,}; split it"
            )
        allowed = bytes(map(bool, itertools.starmap(predicate, itertools.product(*values))))
        self._predicates.append((columns, allowed))


def model_of(source: ModelSource, options: Mapping[str, Any], job: Job) -> Model:
    """The same as Model(source, **options), within a job."""
    if isinstance(source, Model) and not MODEL_KEYWORDS & options.keys():
        return source
    model = Model.__new__(Model)
    model._build(source, options, job)
    return model


def is_model_text(source: object) -> bool:
    is_text = isinstance(source, str) and ("\n" in source or ":" in source)
    return is_text and not os.path.exists(str(source))


def _is_named_predicate(given: Any) -> bool:
    is_pair = isinstance(given, tuple) and len(given) == 2
    return (
        is_pair
        and isinstance(given[0], list | tuple)
        and callable(given[1])
        and not _is_named_predicate(given[0])
    )


def _spell(source: Mapping[Any, Any], vocabularies: list[Vocabulary]) -> dict[str, list[str]]:
    spelled: dict[str, list[str]] = {}
    for (label, values), vocabulary in zip(source.items(), vocabularies, strict=True):
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise InputError(f"model: the values of {label!r} must be a list, not {values!r}")
        if isinstance(values, set | frozenset):
            # Their order would change from one process to the next.
            values = sorted(values, key=text_of)
        name = text_of(label).strip()
        if name in spelled:
            raise InputError(f"model: two parameters are named {name!r}")
        # One more than the limit is enough for the library to refuse.
        texts = map(vocabulary.add, itertools.islice(values, _core.MAX_VALUES + 1))
        spelled[name] = list(dict.fromkeys(texts))
    return spelled
