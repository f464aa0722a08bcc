"""pytest's items as one small suite for each test function. A case is an item's position."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pytest

from tway import _core

Row = tuple[int, ...]

SKIP_OR_XFAIL = ("skip", "skipif", "xfail")
REPEAT_COUNTER = "__pytest_repeat_step_number"


class Function(NamedTuple):
    """A row has a number for each `parametrize` list or parametrized fixture that varies, so a
    table of examples is one column. Rows are sorted, and only repeats of a case share one."""

    name: str
    cases: Sequence[int]
    rows: tuple[Row, ...]


def function_name(nodeid: str) -> str:
    bracket = nodeid.find("[", nodeid.find("::"))
    return nodeid if bracket < 0 else nodeid[:bracket]


def params_of(item: pytest.Item) -> dict[str, Any]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def entries_of(item: pytest.Item) -> Sequence[str]:
    """The ID of the case's entry in each list. pytest makes them unique within a list."""
    if not hasattr(item, "callspec"):
        return [item.nodeid]
    entries: Sequence[str] = item.callspec._idlist
    if REPEAT_COUNTER in item.callspec.params:
        counter = f"{item.callspec.params[REPEAT_COUNTER] + 1}-"
        last = max(at for at, entry in enumerate(entries) if entry.startswith(counter))
        return [*entries[:last], *entries[last + 1 :]]
    return entries


def functions_of(ids: list[str]) -> list[Function]:
    """Without rows, which only a cut or an order needs."""
    groups = defaultdict(list)
    for case, nodeid in enumerate(ids):
        groups[function_name(nodeid)].append(case)
    return [Function(name, cases, ()) for name, cases in groups.items()]


def with_rows(function: Function, items: list[pytest.Item], seed: str | None) -> Function:
    """The rows depend on the tests' IDs alone, and not on the order in which they were collected."""
    name, cases, _ = function
    if len(cases) == 1:
        return Function(name, cases, ((),))
    cases = sorted(cases, key=lambda case: items[case].nodeid)
    columns = _columns([entries_of(items[case]) for case in cases], seed and seed + name)
    rows = list(zip(*columns, strict=True)) or [()] * len(cases)
    order = sorted(range(len(cases)), key=rows.__getitem__)
    return Function(name, [cases[at] for at in order], tuple([rows[at] for at in order]))


def _columns(entries: list[Sequence[str]], seed: str | None) -> list[list[int]]:
    """Where the lists cannot be told apart, or one is too long, each case counts as an example."""
    if len(set(map(len, entries))) == 1:
        # In order of size, grids with the same sizes have the same rows.
        lists = [(sorted(set(column)), column) for column in zip(*entries, strict=True)]
        lists.sort(key=lambda it: -len(it[0]))
        if all(len(values) <= _core.MAX_VALUES for values, _ in lists):
            return [_numbered(values, column, seed) for values, column in lists if len(values) > 1]
    return [list(range(len(entries)))]


def _numbered(values: list[str], column: Iterable[str], seed: str | None) -> list[int]:
    if seed:
        random.Random(f"{seed}{values}").shuffle(values)
    numbers = {value: number for number, value in enumerate(values)}
    return list(map(numbers.__getitem__, column))
