"""pytest's items as one small suite for each test function. A case is an item's position."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pytest

Row = tuple[int, ...]

SKIP_OR_XFAIL = ("skip", "skipif", "xfail")
REPEAT_COUNTER = "__pytest_repeat_step_number"
_MOST_VALUES = 65_535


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


def functions_of(items: list[pytest.Item], ids: list[str], seed: str | None) -> list[Function]:
    """The rows depend on the tests' IDs alone, and not on the order in which they were collected."""
    groups = defaultdict(list)
    for case, nodeid in enumerate(ids):
        groups[function_name(nodeid)].append(case)
    functions = []
    for name, cases in groups.items():
        columns = []
        if len(cases) > 1:
            cases.sort(key=ids.__getitem__)
            columns = _columns([entries_of(items[case]) for case in cases], seed and seed + name)
        rows = list(zip(*columns, strict=True)) or [()] * len(cases)
        order = sorted(range(len(cases)), key=rows.__getitem__)
        functions.append(Function(name, [cases[at] for at in order], tuple(sorted(rows))))
    return functions


def _columns(entries: list[Sequence[str]], seed: str | None) -> list[list[int]]:
    """Where the lists cannot be told apart, or one is too long, each case counts as an example."""
    if len(set(map(len, entries))) == 1:
        columns = [_numbered(column, seed) for column in zip(*entries, strict=True)]
        if all(max(column) < _MOST_VALUES for column in columns):
            return [column for column in columns if any(column)]
    return [list(range(len(entries)))]


def _numbered(column: Iterable[str], seed: str | None) -> list[int]:
    entries = sorted(set(column))
    if seed:
        random.Random(f"{seed}{entries}").shuffle(entries)
    numbers = {entry: number for number, entry in enumerate(entries)}
    return [numbers[entry] for entry in column]
