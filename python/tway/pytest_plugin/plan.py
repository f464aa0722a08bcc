"""Which cases run. The library covers and orders each function's rows, and the orders are merged
by what each case adds. Many functions have the same rows, so the library's answers are cached."""

from __future__ import annotations

import functools
import itertools
import math
import operator
import statistics
import sys
import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tway
from tway.pytest_plugin.cases import Function, Row

SKIPPED = sys.maxsize
"""The doubt of a case that will not run."""

# Differences below this many seconds are noise.
_LEAST_COST = 0.001
# Between these stages, a case's stage is the size of the smallest combination that it adds.
_FAILED, _FIRST, _REPEAT, _LAST = -1, 0, 100, 101
_SMALL_JOB: dict[str, Any] = {"backend": "cpu", "threads": 1, "quiet": True}
_cached = functools.lru_cache(maxsize=1024)


@dataclass
class Suite:
    functions: list[Function]
    strength: int
    doubts: list[int]
    """Above 0 for a case that may be skipped or may xfail, and so cannot stand in for others."""
    failed: set[int]
    needs: Mapping[int, list[int]]
    """The cases without which a case is skipped."""
    costs: list[float] | None
    """In seconds, if any duration is known."""


def estimate_costs(functions: list[Function], known: list[float | None]) -> list[float] | None:
    """A new case takes its function's median, or else that of all."""
    timed = [seconds for seconds in known if seconds is not None]
    if not timed:
        return None
    costs, usual = [0.0] * len(known), statistics.median(timed)
    for function in functions:
        timed = [seconds for case in function.cases if (seconds := known[case]) is not None]
        guess = statistics.median(timed) if timed else usual
        for case in function.cases:
            seconds = known[case]
            costs[case] = max(guess if seconds is None else seconds, _LEAST_COST)
    return costs


def cover(suite: Suite) -> set[int]:
    """Few cases that hold each function's combinations, and those that failed last."""
    kept = set(suite.failed)
    for _, cases, rows in suite.functions:
        if len(rows[0]) <= suite.strength:
            kept.update(cases)
        else:
            held = _cover_rows(rows, tuple([suite.doubts[case] for case in cases]), suite.strength)
            kept.update(itertools.compress(cases, map(held.__contains__, rows)))
    return with_needs(suite, kept, ()) if suite.needs else kept


def narrowed(function: Function, kept: set[int]) -> Function:
    stays = [case in kept for case in function.cases]
    cases = list(itertools.compress(function.cases, stays))
    return Function(function.name, cases, tuple(itertools.compress(function.rows, stays)))


def rank(suite: Suite, by_cost: bool, spread: str | None) -> list[int]:
    """Last failures, a case of each function, each entry, pairs, and so on. Ties between functions
    go to the one that has had fewer cases, and then by a hash with `spread`, or by position."""
    keys = []
    for place, (name, cases, rows) in enumerate(suite.functions):
        tie = place if spread is None else zlib.crc32(f"{spread}{name}".encode())
        first = tuple(at for at, case in enumerate(cases) if case in suite.failed)
        doubts = tuple(suite.doubts[case] for case in cases)
        costs = tuple(suite.costs[case] for case in cases) if by_cost and suite.costs else None
        steps = _order_rows(rows, doubts, first, costs, suite.strength)
        for turn, (at, stage, gain) in enumerate(steps):
            if turn < len(first):
                stage = _FAILED
            elif doubts[at] == SKIPPED:
                stage = _LAST
            elif turn == 0:
                stage, gain = _FIRST, 1
            keys.append((stage, -gain / (costs[at] if costs else 1), turn, tie, name, cases[at]))
    return [key[-1] for key in sorted(keys)]


def take(suite: Suite, ranked: list[int], limit: float, budget: float) -> list[int]:
    """The cases that fit, each with what it needs. Last failures always do, and so does one case."""
    kept: dict[int, None] = {}
    for case in ranked:
        is_due = case in suite.failed or not kept
        if len(kept) >= limit and not is_due:
            break
        cases = with_needs(suite, [case], kept)
        cost = cost_of(suite, cases)
        if is_due or (len(kept) + len(cases) <= limit and cost <= budget + 1e-6):
            kept |= dict.fromkeys(sorted(cases))
            budget -= cost
    return list(kept)


def with_needs(suite: Suite, cases: Iterable[int], kept: Container[int]) -> set[int]:
    """These cases and all that they need, less those that are kept already."""
    found, due = set(), list(cases)
    while due:
        if (case := due.pop()) not in found and case not in kept:
            found.add(case)
            due += suite.needs.get(case, ())
    return found


def cost_of(suite: Suite, cases: Iterable[int]) -> float:
    """Seconds if they are known, or else a count. A skipped case is free."""
    costs = suite.costs
    return math.fsum(costs[case] if costs else 1 for case in cases if suite.doubts[case] != SKIPPED)


def count_combinations(suite: Suite, kept: set[int]) -> tuple[int, int]:
    """Those that are kept, and all. They are within functions, and skipped cases hold none."""
    held = total = 0
    for _, cases, rows in suite.functions:
        if rows[0]:
            runs = [suite.doubts[case] != SKIPPED for case in cases]
            rows = tuple(itertools.compress(rows, runs))
            stays = map(kept.__contains__, itertools.compress(cases, runs))
            held += _count_in_rows(tuple(itertools.compress(rows, stays)), suite.strength)
            total += _count_in_rows(rows, suite.strength)
    return held, total


@_cached
def _count_in_rows(rows: tuple[Row, ...], strength: int) -> int:
    strength = min(strength, len(rows[0])) if rows else 1
    if sizes := _sizes_of_grid(rows):
        return sum(map(math.prod, itertools.combinations(sizes, strength)))
    sets = itertools.combinations(zip(*rows, strict=True), strength)
    return sum(len(set(zip(*its, strict=True))) for its in sets)


@_cached
def _sizes_of_grid(rows: tuple[Row, ...]) -> list[int] | None:
    """None unless every possible row is there."""
    sizes = [last + 1 for last in rows[-1]] if rows else []
    is_whole = math.prod(sizes) == len(rows) and all(
        map(operator.eq, rows, itertools.product(*map(range, sizes)))
    )
    return sizes if is_whole else None


@_cached
def _cover_rows(rows: tuple[Row, ...], doubts: tuple[int, ...], strength: int) -> set[Row]:
    if len(set(doubts)) == 1 and (sizes := _sizes_of_grid(tuple(dict.fromkeys(rows)))):
        # A whole grid holds any array, and generating one is quicker and gives fewer rows.
        model = {f"p{at}": list(range(size)) for at, size in enumerate(sizes)}
        made = tway.generate(model, strength=strength, **_SMALL_JOB)
        return {tuple(row[name] for name in model) for row in made}
    # A doubtful row stands in only for those with the same doubt.
    sure: list[int] = []
    held: set[Row] = set()
    for doubt, offered in _by_doubt(doubts):
        picks, _ = _extend(rows, sure, offered, None, strength=strength, effort=1)
        held.update(rows[at] for at in picks)
        sure = sure if doubt else picks
    return held


@_cached
def _order_rows(
    rows: tuple[Row, ...],
    doubts: tuple[int, ...],
    first: tuple[int, ...],
    costs: tuple[float, ...] | None,
    strength: int,
) -> list[tuple[int, int, int]]:
    """Every row's position, with its stage and how many combinations of that size it adds."""
    # Whole rows are all different, so there is no need to count combinations of their size.
    top = max(min(strength + 1, len(rows[0]) - 1), 0)
    picks, steps = list(first), [(at, 1, 1) for at in first]
    if top:
        # New entries outweigh all else, and the next strength only breaks ties.
        weights = [10**6, *[10**3] * (strength - 1), 1][:top]
        for _, offered in _by_doubt(doubts):
            picks, ordering = _extend(rows, picks, offered, costs, weights=weights)
        added = zip(*(ordering.steps[f"uvcd_{size + 1}"] for size in range(top)), strict=True)
        steps = [
            next(((at, size + 1, gain) for size, gain in enumerate(gains) if gain), (at, top, 0))
            for at, gains in zip(picks, added, strict=True)
        ]
    # Neighbouring rows are alike, so the rest are scattered by the golden ratio.
    rest = sorted(set(range(len(rows))).difference(picks), key=lambda at: at * 0.618034 % 1)
    rest.sort(key=lambda at: (doubts[at], costs and costs[at]))
    seen = {rows[at] for at in picks}
    for at in rest:
        steps.append((at, _REPEAT if rows[at] in seen else top + 1, 1))
        seen.add(rows[at])
    return steps


def _by_doubt(doubts: tuple[int, ...]) -> list[tuple[int, list[int]]]:
    """The rows' positions, the surest first."""
    order = sorted(range(len(doubts)), key=doubts.__getitem__)
    return [(doubt, list(its)) for doubt, its in itertools.groupby(order, doubts.__getitem__)]


def _extend(
    rows: tuple[Row, ...],
    picks: list[int],
    offered: list[int],
    costs: Sequence[float] | None,
    **options: Any,
) -> tuple[list[int], tway.Ordering]:
    """The picks, and then offered rows until all of their combinations are held."""
    places = list(dict.fromkeys(picks + offered))
    cells = zip(*(rows[at] for at in places), strict=True)
    columns = {f"p{at}": list(column) for at, column in enumerate(cells)}
    ordering = tway.prioritize(
        columns,
        columns=list(columns),
        first=list(range(len(picks))) or None,
        cost=costs and [round(costs[at] / _LEAST_COST) for at in places],
        until="100%",
        **options | _SMALL_JOB,
    )
    return [places[at] for at in ordering.order], ordering
