"""From the options and the collected items to the cases that run, with lines that say so."""

from __future__ import annotations

import dataclasses
import math
import zlib
from argparse import Namespace
from typing import NamedTuple

import pytest

from tway.pytest_plugin import layout, marks, plan
from tway.pytest_plugin.cases import functions_of, with_rows

_COMBINATIONS = {1: "values", 2: "pairs", 3: "triples"}


class History(NamedTuple):
    """By the tests' IDs."""

    durations: dict[str, float]
    failed: set[str]
    skipped: set[str]
    """Tests that skipped or xfailed themselves, which no marker foretells."""


class Choice(NamedTuple):
    suite: plan.Suite
    order: list[int]
    ranked: list[int]
    """The same cases, the most valuable first."""
    cut: set[int]
    """The cases that no shard runs."""
    summary: list[str]


def choose(items: list[pytest.Item], option: Namespace, history: History) -> Choice:
    ids = [item.nodeid for item in items]
    is_cut = bool(option.tway_cover or option.tway_limit or option.tway_budget)
    is_ordered = not (is_cut or option.tway_shard or option.tway_keep_order)
    functions = functions_of(ids)
    if is_cut or is_ordered:
        functions = [with_rows(function, items, option.tway_seed) for function in functions]
    marked = marks.marks_of(items)
    if option.tway_shard:
        doubts = marks.doubts_in_shards(items, ids, marked)
    else:
        doubts = marks.doubts_of(items, marked)
    needs, groups = marks.links_of(items, ids, marked)
    suite = plan.Suite(
        functions,
        strength=option.tway_strength or 2,
        doubts=[it or test in history.skipped for test, it in zip(ids, doubts, strict=True)],
        failed={case for case, test in enumerate(ids) if test in history.failed},
        needs=needs,
        costs=plan.estimate_costs(functions, list(map(history.durations.get, ids))),
    )
    ranked = _cut(suite, option) if is_cut else list(range(len(ids)))
    cut = set(range(len(ids))).difference(ranked)
    summary = _describe(suite, set(ranked)) if is_cut else []
    if option.tway_shard:
        number, count = option.tway_shard
        names = layout.bundle_names(items, ids, groups, is_cut)
        costs = [round(it * 1e6) for it in suite.costs] if suite.costs else [1] * len(ids)
        shards = layout.deal(ranked, names, costs, count)
        dealt = "\n\n".join("\n".join(sorted(ids[case] for case in shard)) for shard in shards)
        mine = set(shards[number - 1])
        summary.append(
            f"shard {number}/{count} has {len(mine):,} of {len(ranked):,} cases; "
            f"every shard must show the plan {zlib.crc32(dealt.encode()):08x}"
        )
        ranked = [case for case in ranked if case in mine]
    if not is_ordered:
        return Choice(suite, sorted(ranked), ranked, cut, summary)
    ranked = plan.rank(suite, by_cost=False, spread=option.tway_seed)
    order = layout.arrange(items, ranked, {case for group in groups for case in group})
    return Choice(suite, order, ranked, cut, summary)


def _cut(suite: plan.Suite, option: Namespace) -> list[int]:
    """A limit or a budget is a number, and whether that is a percentage."""
    count, limit, budget = len(suite.doubts), math.inf, math.inf
    if option.tway_limit:
        number, is_percent = option.tway_limit
        limit = max(count * number // 100, 1) if is_percent else number
    if option.tway_budget:
        number, is_percent = option.tway_budget
        if is_percent:
            budget = plan.cost_of(suite, range(count)) * number / 100
        elif suite.costs:
            budget = number
    cover = plan.cover(suite)
    if option.tway_cover:
        if not option.tway_limit and not option.tway_budget:
            return list(cover)
        narrowed = [plan.narrowed(function, cover) for function in suite.functions]
        suite = dataclasses.replace(suite, functions=narrowed)
    ranked = plan.rank(suite, by_cost=bool(option.tway_budget), spread=option.tway_seed or "")
    # A greedy order needs more cases for all pairs than the cover does, so that leads if it fits.
    cover = {case for case in cover if suite.doubts[case] != plan.SKIPPED or case in suite.failed}
    if len(cover) <= limit and plan.cost_of(suite, cover) <= budget:
        ranked.sort(key=lambda case: case not in cover)
    return plan.take(suite, ranked, limit, budget)


def _describe(suite: plan.Suite, kept: set[int]) -> list[str]:
    everything, functions = range(len(suite.doubts)), len(suite.functions)
    absent = [function for function in suite.functions if kept.isdisjoint(function.cases)]
    line = f"chose {len(kept):,} of {len(everything):,} cases"
    line += f", from {functions - len(absent):,} of {functions:,} test functions"
    held, total = plan.count_combinations(suite, kept)
    if total:
        name = _COMBINATIONS.get(suite.strength, f"{suite.strength}-way combinations")
        percent = held * 1000 // total / 10
        line += f", with {percent:g}% of the {total:,} {name} within them"
    lines = [line]
    if suite.failed:
        lines.append(f"kept the cases that failed last time: {len(suite.failed):,}")
    if lost := sum(plan.cost_of(suite, function.cases) > 0 for function in absent):
        lines.append(f"{lost:,} of the test functions will NOT RUN; --tway-cover alone keeps all")
    if suite.costs:
        whole, spent = plan.cost_of(suite, everything), plan.cost_of(suite, kept)
        lines.append(f"time saved: about {whole - spent:,.2f} of {whole:,.2f} seconds")
    return lines
