"""The tway marker, which parametrizes a test by a covering array."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any

import pytest

import tway
from tway.pytest_plugin.cases import SKIP_OR_XFAIL

_GENERATE_KEYWORDS = ("strength", "constraints", "groups", "method", "effort", "seed")
_PLAIN = pytest.param(None)


def parametrize(metafunc: pytest.Metafunc, marker: pytest.Mark) -> None:
    """With a model as the marker's argument, all its keywords are those of `generate`."""
    options = dict(marker.kwargs)
    if len(marker.args) > 1:
        raise TypeError("give one model, and the rest as keywords")
    if marker.args:
        model = marker.args[0]
    else:
        model = {key: options.pop(key) for key in marker.kwargs if key not in _GENERATE_KEYWORDS}
    params: dict[tuple[str, int], Any] = {}
    if isinstance(model, Mapping):
        model = {name: _unwrap(name, values, params) for name, values in model.items()}
        if len(model) == 1:
            options.setdefault("strength", 1)

    suite = tway.generate(model, **options)
    doubtful = [
        {name: param.values[0]}
        for (name, _), param in params.items()
        if any(mark.name in SKIP_OR_XFAIL for mark in param.marks)
    ]
    if doubtful:
        # A case that is skipped tries nothing, so the other values get all their pairs first.
        options = {key: it for key, it in options.items() if key not in ("constraints", "groups")}
        with contextlib.suppress(tway.InputError):  # Every valid row has such a value.
            sure = tway.generate(suite.model, **options | {"constraints": doubtful, "quiet": True})
            suite = tway.generate(suite.model, **options | {"extend": list(sure)})

    names = list(suite.model.parameters)
    cases, ids = [], []
    for row in suite:
        its = [params.get((name, id(row.get(name))), _PLAIN) for name in names]
        cases.append(pytest.param(*map(row.get, names), marks=[m for it in its for m in it.marks]))
        ids += [it.id for it in its]
    # pytest asks for the ID of each value in turn, and makes its own where it gets None.
    next_ids = iter(ids)
    metafunc.parametrize(names, cases, ids=lambda _: next(next_ids))


def _unwrap(name: str, values: Any, params: dict[tuple[str, int], Any]) -> Any:
    """Replaces each `pytest.param` by its value, and notes it under the name and that object."""
    if not isinstance(values, list | tuple):
        return values
    plain = []
    for value in values:
        if isinstance(value, type(_PLAIN)):
            if len(value.values) != 1:
                raise TypeError(f"a pytest.param of {name} must hold one value")
            params[name, id(value.values[0])] = value
            value = value.values[0]
        plain.append(value)
    return plain
