"""The combination of parameters that a function's failures share, in words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import tway

Case = dict[str, str]

_RIVALS_SHOWN = 4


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
    if diagnosis.unexplained:
        lines.append(f"  no combination explains {diagnosis.unexplained} of them")
    return lines, diagnosis.ambiguous or any(cause.rivals for cause in diagnosis.causes)


def _words(values: Case) -> str:
    return ", ".join(f"{name}={label}" for name, label in values.items())
