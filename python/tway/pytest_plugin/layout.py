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
_WIDTHS = {"class": 1, "module": 2, "package": 3, "session": 3}


def bundle_names(
    items: list[pytest.Item], ids: list[str], groups: list[list[int]], is_cut: bool
) -> list[str]:
    """Cases of one name must share a shard. Besides the groups, those are cases whose IDs differ
    only in a position, as path0 and path1 do: from a set or a folder, the same position may hold
    another value on the next machine. A cut of such cases has its pairs only as a whole."""
    names = []
    for item, nodeid in zip(items, ids, strict=True):
        params, name = params_of(item), nodeid
        if _positions(tuple(params)).search(nodeid):
            unnamed = (
                k for k, it in params.items() if type(it) is not str or len(it) > _LONGEST_ID
            )
            name = _positions(tuple(unnamed)).sub("#", nodeid)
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
    above = {it: it.listchain() if it else [] for it in {item.parent for item in items}}
    chains = [above[item.parent] for item in items]
    shared = _shared_params(items)

    def within(cases: list[int], depth: int) -> list[int]:
        if len(cases) == 1:
            return cases
        node = chains[cases[0]][depth - 1]
        width = 1 if isinstance(node, pytest.Class) else 2 if isinstance(node, pytest.File) else 3
        if any(
            case in pinned or (shared[case] and max(shared[case])[0] >= width) for case in cases
        ):
            runs = _runs(cases, lambda it: (it in pinned and [it], items[it].parent, shared[it]))
            return [case for run in runs for case in sorted(run, key=ranks.__getitem__)]
        runs = _runs(cases, lambda it: chains[it][depth : depth + 1] or it)
        runs.sort(key=lambda run: min(map(ranks.__getitem__, run)))
        return [case for run in runs for case in within(run, depth + 1)]

    return within(list(range(len(items))), 1)


def _shared_params(items: list[pytest.Item]) -> list[list[tuple[int, str, int]]]:
    """Those whose fixtures outlive a case: the scope's width, the name and the value's identity."""
    shared, info, wide = [], None, []
    for item in items:
        params = params_of(item)
        if params and vars(item)["_fixtureinfo"] is not info:
            info = vars(item)["_fixtureinfo"]
            fixtures = (it for its in info.name2fixturedefs.values() for it in its)
            wide = [(_WIDTHS[it.scope], it.argname) for it in fixtures if it.scope != "function"]
        shared.append([(width, name, id(params[name])) for width, name in wide if name in params])
    return shared


def _runs(cases: list[int], key: Callable[[int], object]) -> list[list[int]]:
    return [list(run) for _, run in itertools.groupby(cases, key)]
