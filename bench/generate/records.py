#!/usr/bin/env python3
"""Compares `tway generate --method smallest` with Colbourn's table of covering arrays.

It writes results/records.csv, and its own sections of results/generate.md.
"""

import argparse
import csv
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from bench.generate.study import RECORDS_HEADING, processor, table

# Chosen before the methods were written: each value count with each strength and width.
VALUES = (2, 3, 4, 5, 7)
WIDTHS = {3: (30, 100), 4: (20, 50), 5: (10, 20), 6: (15,)}
CELLS = [(t, v, k) for t, widths in WIDTHS.items() for k in widths for v in VALUES]
# Chosen afterwards, as likely to be below the table. They count in no mean.
FURTHER_CELLS = [(4, 4, 40), (5, 3, 25), (5, 3, 30), (5, 4, 24), (5, 4, 30), (6, 3, 20), (6, 4, 16)]
THREADS = 2

Cell = tuple[int, int, int]


@dataclass(frozen=True)
class Result:
    strength: int
    values: int
    parameters: int
    ipog_rows: int
    rows: int
    cpu_seconds: float
    wall_seconds: float
    megabytes: int

    def cell(self) -> Cell:
        return self.strength, self.values, self.parameters

    def shape(self) -> str:
        return f"{self.values}^{self.parameters}"


def read_table(data: Path, cell: Cell) -> tuple[int, int]:
    """The fewest rows in the table for at least so many parameters, and that entry's parameters."""
    with (data / "records/colbourn.csv").open(newline="") as file:
        return min(
            (int(float(entry["N"])), int(entry["k"]))
            for entry in csv.DictReader(file)
            if (int(entry["t"]), int(entry["v"])) == cell[:2] and int(entry["k"]) >= cell[2]
        )


def generate(build: Path, cell: Cell, method: str, output: Path) -> tuple[int, float, float, int]:
    """The rows, CPU seconds, wall seconds and peak megabytes of one run."""
    strength, values, parameters = cell
    command = [str(build / "tway"), "generate", f"{values}^{parameters}", "-t", str(strength)]
    command += ["--method", method, "--threads", str(THREADS), "-q", "-o", str(output)]
    start = time.monotonic()
    with subprocess.Popen(command) as child:
        _, status, usage = os.wait4(child.pid, 0)
    wall = time.monotonic() - start
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    rows = output.read_bytes().count(b"\n") - 1
    return rows, round(usage.ru_utime + usage.ru_stime, 1), round(wall, 1), usage.ru_maxrss // 1024


def read_ipog_rows(earlier: Path) -> dict[Cell, int]:
    """`ipog` keeps its bytes and takes minutes on one cell, so its sizes are measured once."""
    if not earlier.exists():
        return {}
    with earlier.open(newline="") as file:
        lines = list(csv.reader(file))[1:]
    return {(int(t), int(v), int(k)): int(rows) for t, v, k, rows, *_ in lines}


def measure(build: Path, cell: Cell, record: int, ipog_rows: int, output: Path) -> Result:
    strength, values, parameters = cell
    run = generate(build, cell, "smallest", output)
    result = Result(strength, values, parameters, ipog_rows, *run)
    if result.rows < record:
        command = [str(build / "confirm_array"), *map(str, cell)]
        with output.open() as suite:
            said = subprocess.run(command, stdin=suite, capture_output=True, text=True, check=True)
        if said.stdout.split() != [str(result.rows), "0"]:
            raise SystemExit(f"the plain reference rejects {cell}: {said.stdout}")
    return result


def sections(data: Path, results: list[Result]) -> str:
    records = {result.cell(): read_table(data, result.cell()) for result in results}
    chosen = [result for result in results if result.cell() in CELLS]
    below = sorted((r for r in results if r.rows < records[r.cell()][0]), key=Result.cell)

    def ratio(result: Result) -> float:
        return result.rows / records[result.cell()][0]

    ours = statistics.geometric_mean(map(ratio, chosen))
    ipog = statistics.geometric_mean(r.ipog_rows / records[r.cell()][0] for r in chosen)
    cpu = [result.cpu_seconds for result in chosen]
    return (
        f"{RECORDS_HEADING}\n\n```text\nbench/generate/records.py ../shared/data\n```\n\n"
        "`--method smallest` at its default effort, beside Colbourn's table of November 2024. "
        f"The {len(chosen)} cells\nwere chosen before the method was written. Each run had "
        f"{THREADS} threads of an {processor()};\nall are in [records.csv](records.csv), with "
        "wall times. Constrained models are in [samples.md](samples.md).\n\n"
        + table(
            ["Over all cells", "Measured", "Target"],
            [
                ["Mean ratio to the table", f"{ours:.3f}", "1.05"],
                ["The same for `ipog`", f"{ipog:.3f}", ""],
                ["Larger than `ipog`", sum(r.rows > r.ipog_rows for r in chosen), 0],
                ["Median CPU seconds", f"{statistics.median(cpu):.1f}", "About 10"],
                ["Most CPU seconds", f"{max(cpu):.1f}", "About 10"],
                ["Most memory, MB", f"{max(r.megabytes for r in chosen):,}", "4,096"],
            ],
        )
        + "\n"
        + table(
            ["Shape", "Strength", "`ipog`", "`smallest`", "Table", "Ratio", "CPU seconds"],
            (
                [
                    r.shape(),
                    r.strength,
                    *(f"{rows:,}" for rows in (r.ipog_rows, r.rows, records[r.cell()][0])),
                    f"{ratio(r):.3f}",
                    r.cpu_seconds,
                ]
                for r in chosen
            ),
        )
        + f"\n## Below the table of November 2024\n\nThese {len(below)} arrays are smaller than "
        "the table's; later records are not known to us. Of them, "
        f"{sum(r in chosen for r in below)}\nare cells from above, and the others are among "
        f"{len(FURTHER_CELLS)} that were tried afterwards. The plain reference in\n"
        "`tests/generate/plain_cover.hpp` confirmed each. The table has an entry only where its "
        "size\nchanges, so the last column says for how many parameters that size holds.\n\n"
        + table(
            ["Command", "Rows", "Table", "Up to"],
            (
                [
                    f"`tway generate {r.shape()} -t {r.strength} --method smallest`",
                    *(f"{number:,}" for number in (r.rows, *records[r.cell()])),
                ]
                for r in below
            ),
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--results", type=Path, default=Path("results"))
    arguments = parser.parse_args()

    results = []
    known = read_ipog_rows(arguments.results / "records.csv")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "suite.tsv"
        for cell in CELLS + FURTHER_CELLS:
            record = read_table(arguments.data, cell)[0]
            ipog_rows = known.get(cell) or generate(arguments.build, cell, "ipog", output)[0]
            results.append(measure(arguments.build, cell, record, ipog_rows, output))
            print(*astuple(results[-1]), record, flush=True)
    with (arguments.results / "records.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(Result))
        writer.writerows(map(astuple, results))
    page = arguments.results / "generate.md"
    others = page.read_text().partition(RECORDS_HEADING)[0].rstrip()
    page.write_text(f"{others}\n\n{sections(arguments.data, results)}")


if __name__ == "__main__":
    main()
