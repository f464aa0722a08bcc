"""Where the chosen cases run: in which shard, and in which order."""

from __future__ import annotations

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import pytest

from tway.pytest_plugin.cases import function_name, params_of

# A module stays whole if its shard then has at most this many times an even share.
_SLACK = 1.1
# pytest names a longer text by its position.
_LONGEST_ID = 100
_WIDTHS = {"function": 0, "class": 1, "module": 2, "package": 3, "session": 3}


def bundle_names(
    items: list[pytest.Item], ids: list[str], groups: list[list[int]], is_cut: bool
) -> list[str]:
    """Cases of one name must share a shard. Besides the groups, those are cases whose IDs differ
    only in a position, as path0 and path1 do: from a set or a folder, the same position may hold
    another value on the next machine. A cut of such cases has its pairs only as a whole."""
    names = []
    for item, nodeid in zip(items, ids, strict=True):
        params = params_of(item).items()
        unnamed = tuple(key for key, it in params if type(it) is not str or len(it) > _LONGEST_ID)
        name = _positions(unnamed).sub("#", nodeid) if unnamed else nodeid
        names.append(function_name(nodeid) if is_cut and name != nodeid else name)
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while name in leaders:
            leaders[name] = leaders.get(leaders[name], leaders[name])
            name = leaders[name]
        return name

    for group in groups:
        first, *others = sorted({leader(names[case]) for case in group})
        leaders |= dict.fromkeys(others, first)
    return list(map(leader, names)) if leaders else names


@functools.lru_cache
def _positions(parameters: tuple[str, ...]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, [*parameters, "<lambda>"]))
    return re.compile(rf"[\[-](?:{names})\d+(?=[\]-])")


def deal(
    cases: Iterable[int], names: list[str], costs: Sequence[int], count: int
) -> list[list[int]]:
    """Modules go to the lightest shard, heaviest first. One that does not fit is split."""
    modules: dict[str, list[int]] = defaultdict(list)
    for case in sorted(cases, key=names.__getitem__):
        modules[names[case].partition("::")[0]].append(case)

    def cost_of(cases: list[int]) -> int:
        return sum(costs[case] for case in cases)

    share = sum(map(cost_of, modules.values())) / count
    shards: list[list[int]] = [[] for _ in range(count)]
    loads = [0] * count
    for module in sorted(modules.values(), key=cost_of, reverse=True):
        shard = loads.index(min(loads))
        fits = loads[shard] + cost_of(module) <= share * _SLACK
        for bundle in [module] if fits else _runs(module, names.__getitem__):
            cost = cost_of(bundle)
            if loads[shard] + cost / 2 > share:
                shard = loads.index(min(loads))
            shards[shard] += bundle
            loads[shard] += cost
    return shards


def arrange(items: list[pytest.Item], ranked: list[int], pinned: set[int]) -> list[int]:
    """Sorts by rank, as far as no fixture is set up once more and no pinned case is passed.

    Folders, modules and classes move as wholes. Where a parametrized fixture outlives those moves,
    pytest's order is kept, and only neighbours with the same parent and fixtures change places.
    """
    ranks = {case: rank for rank, case in enumerate(ranked)}
    chains = [item.listchain() for item in items]
    shared = [_shared_params(item) for item in items]

    def within(cases: list[int], depth: int) -> list[int]:
        if len(cases) == 1 or depth == len(chains[cases[0]]):
            return cases
        node = chains[cases[0]][depth - 1]
        width = 1 if isinstance(node, pytest.Class) else 2 if isinstance(node, pytest.File) else 3
        if any(
            case in pinned or (shared[case] and max(shared[case])[0] >= width) for case in cases
        ):
            runs = _runs(cases, lambda it: (it in pinned and [it], items[it].parent, shared[it]))
            return [case for run in runs for case in sorted(run, key=ranks.__getitem__)]
        runs = _runs(cases, lambda case: chains[case][depth])
        runs.sort(key=lambda run: min(map(ranks.__getitem__, run)))
        return [case for run in runs for case in within(run, depth + 1)]

    return within(list(range(len(items))), 1)


def _shared_params(item: pytest.Item) -> list[tuple[int, str, int]]:
    """Those whose fixtures outlive the case: the scope's width, the name and the value's identity."""
    return [
        (_WIDTHS[fixture.scope], name, id(value))
        for name, value in params_of(item).items()
        for fixture in vars(item)["_fixtureinfo"].name2fixturedefs.get(name, ())
        if fixture.scope != "function"
    ]


def _runs(cases: list[int], key: Callable[[int], object]) -> list[list[int]]:
    return [list(run) for _, run in itertools.groupby(cases, key)]
