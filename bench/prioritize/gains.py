"""Prints the tables of results/prioritize.md: history, shards, switching costs and effort."""

import argparse
import csv
import random
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from pathlib import Path
from statistics import mean

from bench import common

Row = list[str]


def read(path: Path) -> tuple[Row, list[Row]]:
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    return header, rows


def write(path: Path, header: Row, rows: Iterable[Row]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    shown = ([f"{it:.1f}" if isinstance(it, float) else it for it in row] for row in rows)
    print(common.table(header, shown), end="\n\n", flush=True)


def pairs(rows: Iterable[Row]) -> int:
    return len({pair for row in rows for pair in combinations(enumerate(row), 2)})


def napfd(order: Sequence[int], detectors: Sequence[set[int]]) -> float:
    """Each fault is the set of rows that detect it."""
    firsts = [next((at for at, row in enumerate(order, 1) if row in rows), 0) for rows in detectors]
    share = sum(first > 0 for first in firsts) / len(firsts)
    return 100 * (share - mean(firsts) / len(order) + share / (2 * len(order)))


def means(table: Iterable[Sequence[float]]) -> list[float]:
    return [mean(column) for column in zip(*table, strict=True)]


def read_versions(path: Path) -> tuple[int, list[list[set[int]]]]:
    """The number of rows, and the detectable faults of each version in turn."""
    names, matrix = read(path)
    faults = {
        name: rows
        for at, name in enumerate(names)
        if (rows := {row for row, cells in enumerate(matrix) if cells[at] == "1"})
    }
    # Faults are named f.VERSION.NUMBER or f.NUMBER. Without two versions, each stands alone.
    versions: dict[int, list[set[int]]] = {}
    for name, rows in faults.items():
        versions.setdefault(int(name.split(".")[1]), []).append(rows)
    if len(versions) == 1:
        return len(matrix), [[rows] for rows in faults.values()]
    return len(matrix), [versions[number] for number in sorted(versions)]


@dataclass
class Bench:
    data: Path
    scratch: Path

    def order(self, suite: Path, *options: object) -> list[int]:
        words = ["prioritize", suite, "-q", "--format", "index", *options]
        output = common.run(common.TWAY, *words).out
        return [int(number) - 1 for number in output.split()]

    def order_after(self, suite: Path, failures: Sequence[int]) -> list[int]:
        """A tenth of the suite, with a history in which each row failed so often."""
        header, *rows = suite.read_text(encoding="utf-8").splitlines()
        runs = (
            f"{row},pass\n" + f"{row},fail\n" * count
            for row, count in zip(rows, failures, strict=True)
        )
        history = self.scratch / "history.csv"
        history.write_text(f"{header},Result\n" + "".join(runs), encoding="utf-8")
        return self.order(suite, "--limit", "10%", "--history", history)

    def scores_of(self, suite: Path, shuffles: int) -> list[float]:
        """NAPFD for each kind of history. Each fault meets the order made without its version."""
        size, versions = read_versions(suite.with_suffix(".faults.csv"))
        counts = [
            [sum(row in rows for rows in faults) for row in range(size)] for faults in versions
        ]
        total = [sum(column) for column in zip(*counts, strict=True)]
        earlier = [0] * size
        default = self.order(suite, "--limit", "10%")
        chance = random.Random(0)
        scores = []
        for faults, own in zip(versions, counts, strict=True):
            others = [all_ - mine for all_, mine in zip(total, own, strict=True)]
            shuffled = (chance.sample(others, size) for _ in range(shuffles))
            score = [
                napfd(default, faults),
                napfd(self.order_after(suite, others), faults),
                mean(napfd(self.order_after(suite, each), faults) for each in shuffled),
                napfd(self.order_after(suite, earlier), faults),
            ]
            scores += [score] * len(faults)
            earlier = [past + mine for past, mine in zip(earlier, own, strict=True)]
        return means(scores)

    def history(self, shuffles: int) -> None:
        scores = {
            folder.name: [
                self.scores_of(suite, shuffles) for suite in sorted(folder.glob("t?.csv"))
            ]
            for folder in sorted((self.data / "faults").iterdir())
        }
        table = {name: means(suites) for name, suites in scores.items()}
        table["Mean of the programs"] = means(table.values())
        table["Mean of the suites"] = means(each for suites in scores.values() for each in suites)
        print_table(
            ["Program", "No history", "Other versions", "Shuffled", "Earlier versions"],
            ([name, *figures] for name, figures in table.items()),
        )

    def shards(self) -> None:
        header, rows = read(self.data / "faults" / "sed" / "t4.csv")
        chance = random.Random(0)
        costs = [1 + int(chance.lognormvariate(3, 1)) for _ in rows]
        priced = ([*row, str(cost)] for row, cost in zip(rows, costs, strict=True))
        suite = write(self.scratch / "priced.csv", [*header, "Cost"], priced)
        table = []
        for count in (2, 5, 16):
            parts = [
                self.order(suite, "--cost", "Cost", "--shard", f"{number}/{count}")
                for number in range(1, count + 1)
            ]
            loads = [sum(costs[row] for row in part) for part in parts]
            table.append([count, min(loads), max(loads), max(loads) - min(loads), max(costs)])
        print_table(["Shards", "Lightest", "Heaviest", "Difference", "Dearest row"], table)

    def switches(self, name: str, suite: Path, column: int, cost: int, budget: int) -> list[object]:
        header, rows = read(suite)

        def count(order: Sequence[int]) -> int:
            return sum(rows[a][column] != rows[b][column] for a, b in pairwise(order))

        plain = self.order(suite, "-t", 2)
        affordable = max(n for n in range(budget + 1) if n + cost * count(plain[:n]) <= budget)
        priced = ("-t", 2, "--switch-cost", f"{header[column]}={cost}")
        within = self.order(suite, *priced, "--budget", budget)
        return [
            name,
            cost,
            count(plain),
            count(self.order(suite, *priced)),
            budget,
            pairs(rows[row] for row in plain[:affordable]),
            pairs(rows[row] for row in within),
        ]

    def switching(self) -> None:
        flags = product(
            ["gcc", "clang", "icx"], "0123s", ["11", "17", "20"], ["on", "off"], ["on", "off"]
        )
        matrix = write(self.scratch / "cc.csv", ["CC", "O", "Std", "Lto", "Pic"], map(list, flags))
        faults = self.data / "faults"
        cases = [
            ("Compilers, 180 rows", matrix, 0, 30),
            ("flex, 61 rows", faults / "flex" / "t3.csv", 2, 30),
            ("grep, 149 rows", faults / "grep" / "t3.csv", 0, 60),
        ]
        print_table(
            ["Suite", "Switch", "Switches, plain", "With it", "Budget", "Pairs, plain", "With it"],
            (
                self.switches(name, suite, column, cost, budget)
                for name, suite, column, budget in cases
                for cost in (3, 10)
            ),
        )

    def effort(self, efforts: Sequence[int]) -> None:
        suite = self.data / "suites" / "jhipster.csv"
        rows = [row[:-1] for row in read(suite)[1]]
        total = pairs(rows)
        table = []
        for effort in efforts:
            options = ("-t", 2, "--effort", effort)
            held = pairs(rows[row] for row in self.order(suite, *options, "--limit", 10))
            fewest = len(self.order(suite, *options, "--until", "100%"))
            table.append([effort, held, f"{100 * held / total:.2f}", fewest])
        print_table(["Effort", "Pairs in 10 rows", f"% of {total}", "Rows for all"], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with faults/ and suites/jhipster.csv")
    parser.add_argument("--shuffles", type=int, default=1)
    parser.add_argument("--efforts", type=int, nargs="+", default=[0, 1, 3, 5])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data, Path(scratch))
        bench.history(arguments.shuffles)
        bench.shards()
        bench.switching()
        bench.effort(arguments.efforts)


if __name__ == "__main__":
    main()
