"""Measures how much longer pytest takes to collect 100,000 cases with the plugin."""

import argparse
import math
import random
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench.common import number, run, table

CASES = 100_000


def mixed_grids() -> list[list[int]]:
    """Functions with one to four lists, of two to six entries each."""
    chance, grids, cases = random.Random(1), [], 0
    while cases < CASES:
        grids.append([chance.randint(2, 6) for _ in range(chance.randint(1, 4))])
        cases += math.prod(grids[-1])
    return grids


def write_tests(folder: Path, grids: list[list[int]]) -> None:
    for at, sizes in enumerate(grids):
        names = "abcde"[: len(sizes)]
        with open(folder / f"test_{at // 20}.py", "a") as file:
            print("import pytest", file=file)
            for name, size in zip(names, sizes, strict=True):
                print(f"@pytest.mark.parametrize('{name}', range({size}))", file=file)
            print(f"def test_{at}({', '.join(names)}): pass", file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--option", default="--tway-cover", help="as in --option=--tway-limit=10%%")
    given = parser.parse_args()
    rows = []
    for grids in ([[10] * 5], mixed_grids()):
        with tempfile.TemporaryDirectory() as folder:
            write_tests(Path(folder), grids)
            command = [sys.executable, "-m", "pytest", folder, "--co", "-qq", "-pno:cacheprovider"]
            sides = ["-pno:tway", given.option]
            rounds = [[run(*command, side) for side in sides] for _ in range(given.rounds)]
        for side, runs in zip(sides, zip(*rounds, strict=True), strict=True):
            times = median(it.seconds for it in runs), median(it.cpu_seconds for it in runs)
            rows.append([f"{len(grids):,}", f"`{side}`", *map(number, times)])
    print(table(["Functions", "Option", "Seconds", "CPU seconds"], rows))


if __name__ == "__main__":
    main()
