"""What markers say about cases: which may not run, and which belong together."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from tway.pytest_plugin.cases import SKIP_OR_XFAIL, function_name
from tway.pytest_plugin.plan import SKIPPED

Marks = dict[int, list[pytest.Mark]]

# The markers of pytest-dependency, pytest-depends, pytest-order and pytest-ordering.
_NEEDING = {"dependency": ["depends"], "depends": ["on"]}
_LINKING = _NEEDING | {"order": ["after", "before"], "run": ["after", "before"]}
_KNOWN = {*SKIP_OR_XFAIL, *_LINKING}


def marks_of(items: list[pytest.Item]) -> Marks:
    """Of the cases that have any that matter here. This is far quicker than `iter_markers`."""
    marks, parent, inherited = {}, None, []
    for case, item in enumerate(items):
        if item.parent is not parent and (parent := item.parent):
            inherited = [mark for mark in parent.iter_markers() if mark.name in _KNOWN]
        if its := [mark for mark in item.own_markers if mark.name in _KNOWN] + inherited:
            marks[case] = its
    return marks


def doubts_of(items: list[pytest.Item], marks: Marks) -> list[int]:
    """SKIPPED for a case that will be skipped, and 1 for one that may xfail."""
    doubts, known = [0] * len(items), {}
    for case, its in marks.items():
        item, key = items[case], (id(items[case].parent), *map(id, its))
        if key not in known:
            try:
                is_skipped = evaluate_skip_marks(item)
                known[key] = SKIPPED if is_skipped else int(bool(evaluate_xfail_marks(item)))
            except (Exception, pytest.fail.Exception):  # noqa: BLE001 (the test will report it)
                known[key] = 0
        doubts[case] = known[key]
    return doubts


def doubts_in_shards(items: list[pytest.Item], ids: list[str], marks: Marks) -> list[int]:
    """A condition may differ between machines, so each set of entries' marks gets a number."""
    doubts = [0] * len(items)
    numbers: dict[tuple[int, ...], int] = {(): 0}
    for case in sorted(marks, key=ids.__getitem__):
        own = getattr(getattr(items[case], "callspec", None), "marks", ())
        key = tuple(id(mark) for mark in own if mark.name in SKIP_OR_XFAIL)
        doubts[case] = numbers.setdefault(key, len(numbers))
    return doubts


def links_of(
    items: list[pytest.Item], ids: list[str], marks: Marks
) -> tuple[dict[int, list[int]], list[list[int]]]:
    """What each case needs, and groups of cases that must stay in one shard and in their places."""
    linked = [(case, mark) for case, its in marks.items() for mark in its if mark.name in _LINKING]
    needs: dict[int, list[int]] = defaultdict(list)
    if not linked:
        return needs, []
    files = [nodeid.partition("::")[0] for nodeid in ids]
    named: dict[tuple[str, str], list[int]] = defaultdict(list)
    aliases = [(case, mark.kwargs["name"]) for case, mark in linked if mark.kwargs.get("name")]
    for case, name in [*aliases, *_names(ids)]:
        named[files[case], name].append(case)
        named["", name].append(case)

    groups: dict[object, list[int]] = defaultdict(list)
    for case, mark in linked:
        groups[case if mark.name in _NEEDING else files[case]].append(case)
        file = "" if mark.kwargs.get("scope") in ("session", "package") else files[case]
        for names in (mark.kwargs.get(keyword) or () for keyword in _LINKING[mark.name]):
            for name in [names] if isinstance(names, str) else names:
                others = named[file, name] or named["", name] or named["", _without_folders(name)]
                groups[case] += [case, *others]
                needs[case] += others if mark.name in _NEEDING else []

    # A module that imports `depends` may ask at run time for any of its marked cases.
    marked = defaultdict(list)
    for case in sorted(
        {case for case, mark in linked if mark.name in _NEEDING}, key=ids.__getitem__
    ):
        if hasattr(getattr(items[case], "module", None), "depends"):
            marked[files[case]].append(case)
    for case, file in enumerate(files):
        if cases := marked.get(file):
            needs[case] += cases if case == cases[0] else cases[:1]
            groups[file].append(case)
    return needs, list(groups.values())


def _names(ids: list[str]) -> Iterator[tuple[int, str]]:
    """Any run of an ID's parts may name a case, such as its class, or its function in its file."""
    for case, nodeid in enumerate(map(_without_folders, ids)):
        function = function_name(nodeid)
        parts = function.split("::")
        for start in range(len(parts)):
            for end in range(start, len(parts)):
                yield case, "::".join(parts[start : end + 1])
            yield case, "::".join(parts[start:]) + nodeid[len(function) :]


def _without_folders(name: str) -> str:
    return re.sub(r"^[^:]*/", "", name)
