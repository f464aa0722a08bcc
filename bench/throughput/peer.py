"""Time tway beside submodlib's lazy greedy for weighted set cover."""

import importlib.util
import itertools
import math
import tempfile
import time
from pathlib import Path

from bench.common import run
from bench.throughput.figures import Figure

SHAPES = [("5^6", 4), ("4^12", 3), ("3^12", 4), ("3^20", 4)]


def time_submodlib(rows: list[list[str]], strength: int) -> float:
    """Seconds in its optimizer. Listing the rows' combinations for it is not counted."""
    from submodlib import SetCoverFunction

    width = len(rows[0])
    numbers: dict[tuple[tuple[int, str], ...], int] = {}
    holds = [
        {
            numbers.setdefault(combination, len(numbers))
            for size in range(1, strength + 1)
            for combination in itertools.combinations(enumerate(row), size)
        }
        for row in rows
    ]
    weights = [1 / math.comb(width, len(combination)) for combination in numbers]
    function = SetCoverFunction(len(rows), holds, len(numbers), weights)
    start = time.perf_counter()
    # It refuses a budget of all rows; the last row is no choice anyway.
    function.maximize(len(rows) - 1, optimizer="LazyGreedy", show_progress=False)
    return time.perf_counter() - start


def race_submodlib(tway: Path) -> list[Figure]:
    if importlib.util.find_spec("submodlib") is None:
        return []
    figures = []
    for shape, strength in SHAPES:
        table = run(tway, "generate", shape, "-t", strength, "--method", "ipog").out
        with tempfile.NamedTemporaryFile("w") as file:
            print(table, end="", file=file, flush=True)
            ours = run(tway, "prioritize", file.name, "-t", strength).seconds
        rows = [line.split("\t") for line in table.splitlines()[1:]]
        for kind, seconds in ("process", ours), ("submodlib", time_submodlib(rows, strength)):
            figures.append(
                Figure(
                    kind=kind,
                    axes={"array": f"{shape}, strength {strength}"},
                    seconds=float(f"{seconds:.4g}"),
                    counters={"rows": len(rows)},
                )
            )
    return figures
