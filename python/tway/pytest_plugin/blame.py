"""The combination of parameters that a function's failures share, in words."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

import pytest

import tway
from tway.pytest_plugin.cases import REPEAT_COUNTER, entries_of, params_of

Case = dict[str, str]

_RIVALS_SHOWN = 4
_LONGEST_LABEL = 60


def cases_in_words(items: list[pytest.Item]) -> list[Case]:
    """The parameters that vary among one function's items. Those that always go together are one."""
    params = list(map(params_of, items))
    tied: dict[tuple[int, ...], dict[str, list[str | None]]] = {}
    for name in dict.fromkeys(name for its in params for name in its if name != REPEAT_COUNTER):
        values = [its.get(name) for its in params]
        labels: dict[int, str | None] = dict.fromkeys(map(id, values))
        for key, value in {id(value): value for value in values}.items():
            with contextlib.suppress(Exception):  # Tests are given broken objects on purpose.
                labels[key] = _label(value)
        codes = _codes((type(it), labels[id(it)] or id(it)) for it in values)
        if any(codes):
            tied.setdefault(codes, {})[name] = [labels[id(it)] for it in values]

    entries = {_codes(column): column for column in zip(*map(entries_of, items), strict=False)}
    cases: list[Case] = [{} for _ in items]
    for codes, columns in tied.items():
        title, texts = _together(list(columns)), {}
        taken: set[str] = set()
        for code, at in {code: at for at, code in enumerate(codes)}.items():
            parts = [column[at] for column in columns.values()]
            text = _together([part or f"#{code}" for part in parts])
            if None in parts and codes in entries:
                text = entries[codes][at]
            texts[code] = f"{text} #{code}" if text.casefold() in taken else text
            taken.add(text.casefold())
        for case, code in zip(cases, codes, strict=True):
            case[title] = texts[code]
    return cases


def diagnose(
    cases: list[Case],
    outcomes: list[bool | None],
    run: Callable[[Case], bool | None] | None = None,
    max_runs: int = 0,
) -> tway.Diagnosis:
    """`run` may try those cases that have no outcome yet."""
    columns: list[Any] = list(cases[0])
    return tway.locate(
        cases,
        result=outcomes,
        columns=columns,
        no_unset=True,
        run=run,
        untried=run is not None,
        max_runs=max_runs,
        quiet=True,
    )


def describe(name: str, cases: list[Case], outcomes: list[bool | None]) -> tuple[list[str], bool]:
    """Lines for the summary, and whether more cases could tell more."""
    failed, passed = outcomes.count(False), outcomes.count(True)
    lines = [f"{name}: {failed} of {failed + passed} cases failed"]
    if passed == 0:
        failures = [case for case, it in zip(cases, outcomes, strict=True) if it is False]
        shared = {
            key: label
            for key, label in failures[0].items()
            if all(it[key] == label for it in failures)
        }
        return lines + [f"  all of them have {_words(shared)}"] * bool(shared), True
    diagnosis = diagnose(cases, outcomes)
    for cause in diagnosis.causes:
        lines.append(f"  {cause.text}  ({cause.failed} failed, {cause.passed} passed)")
        lines += [f"    or {rival.text}" for rival in cause.rivals[:_RIVALS_SHOWN]]
        if len(cause.rivals) > _RIVALS_SHOWN:
            lines.append(f"    or one of {len(cause.rivals) - _RIVALS_SHOWN} more")
    if diagnosis.flaky:
        lines.append(f"  flaky: {len(diagnosis.flaky)} both passed and failed with the same values")
    if diagnosis.unexplained:
        lines.append(f"  no combination explains {diagnosis.unexplained} of them")
    return lines, diagnosis.ambiguous or any(cause.rivals for cause in diagnosis.causes)


def _words(values: Case) -> str:
    return ", ".join(f"{name}={label}" for name, label in values.items())


def _codes(keys: Iterable[object]) -> tuple[int, ...]:
    codes: dict[object, int] = {}
    return tuple(codes.setdefault(key, len(codes)) for key in keys)


def _together(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({' '.join(parts)})"


def _label(value: Any, is_inner: bool = False) -> str | None:
    """None for an object that has no short name, or whose own may hold an address."""
    kind = type(value)
    label: str | None = None
    if issubclass(kind, Enum):
        label = value.name
    elif kind is str and value.isprintable() and value == value.strip() != "" and not is_inner:
        label = value
    elif kind in (str, bytes, int, float, complex, bool, type(None)):
        label = repr(value)
    elif kind in (tuple, list) and len(value) < _LONGEST_LABEL and not is_inner:
        parts = [_label(part, is_inner=True) for part in value]
        if None not in parts:
            inside = ", ".join(map(str, parts))
            label = f"[{inside}]" if kind is list else f"({inside})"
    elif kind.__module__.partition(".")[0] == "numpy" and not callable(value):
        label = str(value) if getattr(value, "shape", None) == () else None
    elif callable(value) or kind is type(pytest):
        label = getattr(value, "__name__", None)
    return label if isinstance(label, str) and len(label) <= _LONGEST_LABEL else None
