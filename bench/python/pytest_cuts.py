"""Compares `pytest --tway-cover` with cuts of the same size, on other projects' own test files.

It needs coverage, hypothesis, numpy, pandas and scikit-learn. Each file is collected once,
and each cut and each planted bug then runs in a fork of that process.
"""

import argparse
import ast
import functools
import gc
import importlib.util
import os
import pickle
import random
import signal
import time
import types
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import coverage
import pytest
from _pytest.runner import runtestprotocol

from bench.common import table

FILES = {
    "numpy/lib/tests/test_arraypad.py": "numpy/lib/_arraypad_impl.py",
    "numpy/lib/tests/test_nanfunctions.py": "numpy/lib/_nanfunctions_impl.py",
    "pandas/tests/test_nanops.py": "pandas/core/nanops.py",
    "pandas/tests/groupby/methods/test_rank.py": "pandas/core/groupby/ops.py",
    "sklearn/preprocessing/tests/test_polynomial.py": "sklearn/preprocessing/_polynomial.py",
    "sklearn/utils/tests/test_sparsefuncs.py": "sklearn/utils/sparsefuncs.py",
}
"""Each test file, and the module in which its bugs are planted."""
DRAWS = 10
SWAPS: dict[type, Any] = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.And: ast.Or}
SWAPS |= {ast.Or: ast.And, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
Cut = list[pytest.Item]


def in_fork(function: Callable[..., Any], *arguments: Any) -> Any:
    """None if the fork ends without an answer."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            with open(writing, "wb") as pipe:
                pickle.dump(function(*arguments), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def fails(item: pytest.Item, following: pytest.Item | None = None) -> bool:
    return any(report.failed for report in runtestprotocol(item, False, following))


def timed(cut: Cut) -> tuple[float, float]:
    began, used = time.perf_counter(), time.process_time()
    failed = list(map(fails, cut, [*cut[1:], None]))
    assert not any(failed)
    return time.perf_counter() - began, time.process_time() - used


@functools.cache
def headers(path: str) -> dict[int, int]:
    """For each line that heads an `if` or a loop, the line on which that statement begins."""
    lines: dict[int, int] = {}
    for node in ast.walk(ast.parse(Path(path).read_bytes())):
        if isinstance(node, ast.If | ast.While | ast.For):
            head = node.iter if isinstance(node, ast.For) else node.test
            lines |= dict.fromkeys(range(node.lineno, (head.end_lineno or 0) + 1), node.lineno)
    return lines


def traced(cut: Cut, package: Path, module: Path | None) -> tuple[Any, dict[int, list[str]]]:
    """The steps from line to line in each file, and the tests that reach each line of `module`."""
    tracer = coverage.Coverage(None, branch=True, include=f"{package}/*", omit="*/tests/*")
    tracer.start()
    for item, following in zip(cut, [*cut[1:], None], strict=True):
        if module:
            tracer.switch_context(item.nodeid)
        fails(item, following)
    tracer.stop()
    data = tracer.get_data()
    steps = {path: data.arcs(path) for path in data.measured_files() if os.path.exists(path)}
    return steps, data.contexts_by_lineno(str(module))


def branches(steps: dict[str, list[tuple[int, int]]]) -> set[tuple[str, int, int]]:
    return {
        (path, line, end)
        for path, arcs in steps.items()
        for start, end in arcs
        if (line := headers(path).get(start)) and headers(path).get(end) != line
    }


def changes(tree: ast.AST) -> Iterator[tuple[int, ast.AST, str, Any]]:
    """Each possible bug: its line, and the new value of a node's field."""
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp | ast.BoolOp) and type(node.op) in SWAPS:
            yield node.lineno, node, "op", SWAPS[type(node.op)]()
        elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
            yield node.lineno, node, "ops", [SWAPS[type(node.ops[0])](), *node.ops[1:]]
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            yield node.lineno, node, "value", node.value + 1
        elif isinstance(node, ast.If):
            yield node.lineno, node, "test", ast.Constant(False)
        elif isinstance(node, ast.Call):
            for dropped in node.keywords:
                yield node.lineno, node, "keywords", [k for k in node.keywords if k is not dropped]


def plant(tree: ast.Module, module: Path) -> None:
    """Gives the module's living functions the code of this tree."""
    codes, due = {}, [compile(ast.fix_missing_locations(tree), module, "exec", dont_inherit=True)]
    for code in due:
        codes[code.co_name, code.co_firstlineno] = code
        due += [it for it in code.co_consts if isinstance(it, types.CodeType)]
    for it in gc.get_objects():
        if type(it) is types.FunctionType and it.__code__.co_filename == str(module):
            it.__code__ = codes[it.__code__.co_name, it.__code__.co_firstlineno]


def even_cut(whole: Cut, size: int, chance: random.Random) -> Cut:
    """Test functions take turns to give a random case."""
    turns: dict[str, int] = defaultdict(int)
    keys = {}
    for item in chance.sample(whole, len(whole)):
        function = item.nodeid.partition("[")[0]
        keys[item] = turns[function] = turns[function] + 1
    return sorted(keys, key=keys.__getitem__)[:size]


class Study:
    def __init__(self, site: Path, tests: str, bugs: int) -> None:
        self.package, self.module = site / tests.partition("/")[0], site / FILES[tests]
        self.bugs = bugs
        self.figures: dict[str, Any] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: Cut) -> None:
        self.whole = list(items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        whole, size, chance = self.whole, len(session.items), random.Random(1)
        self.figures = {"cases": (len(whole), size)}
        drawn = [chance.sample(whole, size) for _ in range(DRAWS)]
        drawn += [even_cut(whole, size, chance) for _ in range(DRAWS)]
        drawn = [[item for item in whole if item in kept] for kept in map(set, drawn)]
        real = [whole, session.items, drawn[0], drawn[DRAWS]]
        self.figures["times"] = [in_fork(timed, cut) for cut in real]
        steps, reach = in_fork(traced, whole, self.package, self.module)
        reached = branches(steps)
        kept = [branches(in_fork(traced, cut, self.package, None)[0]) for cut in real[1:]]
        self.figures["branches"] = [len(reached & it) for it in [reached, *kept]]

        tree = ast.parse(self.module.read_bytes())
        possible = [change for change in changes(tree) if change[0] in reach]
        found = []
        for line, *change in chance.sample(possible, min(self.bugs, len(possible))):
            tests = set(reach[line])
            cuts = [[it for it in cut if it.nodeid in tests] for cut in real[:2] + drawn]
            found.append(in_fork(self.try_bug, tree, change, cuts))
        counts = [sum(column) for column in zip(*filter(None, found), strict=True)]
        means = [sum(counts[at : at + DRAWS]) / DRAWS for at in (2, 2 + DRAWS)]
        self.figures["bugs"] = counts[:2] + means
        return True

    def try_bug(self, tree: ast.Module, change: list[Any], cuts: list[Cut]) -> list[bool]:
        """Whether each cut finds it. A bug that hangs or crashes the process is left out."""
        signal.setitimer(signal.ITIMER_VIRTUAL, 5 + 3 * self.figures["times"][0][1])
        setattr(*change)
        plant(tree, self.module)
        known: dict[pytest.Item, bool] = {}
        return [
            any(map(known.get, cut))
            or any(it not in known and known.setdefault(it, fails(it)) for it in cut)
            for cut in cuts
        ]


def measure(tests: str, bugs: int) -> dict[str, Any]:
    spec = importlib.util.find_spec(tests.partition("/")[0])
    assert spec and spec.origin
    site = Path(spec.origin).parents[1]
    study = Study(site, tests, bugs)
    os.dup2(2, 1)
    options = ["-qq", "--tb=no", "--no-summary", "-pno:cacheprovider", "-pno:faulthandler"]
    pytest.main([str(site / tests), *options, "--tway-cover"], plugins=[study])
    return study.figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=list(FILES))
    parser.add_argument("--bugs", type=int, default=30, help="how many to plant for each file")
    given = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    rows = []
    for tests in given.files:
        figures = in_fork(measure, tests, given.bugs)
        for at, cut in enumerate(["None", "Cover", "Random", "Even"]):
            name = "" if at else f"`{tests}`"
            counts = figures["cases"][at > 0], figures["branches"][at], figures["bugs"][at]
            times = (f"{it:.2f}" for it in figures["times"][at])
            rows.append([name, cut, *(f"{it:,g}" for it in counts), *times])
    print(table(["File", "Cut", "Cases", "Branches", "Bugs", "Seconds", "CPU seconds"], rows))


if __name__ == "__main__":
    main()
