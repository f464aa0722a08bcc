"""Time bounded memory and ranks on a very large job, and print a table of results/large-jobs.md."""

import tempfile
from pathlib import Path

from bench.common import TWAY, Usage, duration, in_turn, number, random_suite, table


def side_by_side(name: str, first: Usage, second: Usage) -> list[str]:
    if first.out != second.out:
        raise SystemExit(f"{name}: the results differ")
    shown = [f"{duration(each.seconds)}, {each.megabytes:,.0f} MB" for each in (first, second)]
    return [name, *shown, f"{number(second.seconds / first.seconds)}×"]


def main(folder: Path) -> None:
    array = random_suite(folder / "array.csv", 700, [2] * 72)
    coverage = [TWAY, "coverage", array, "-t", 6]
    order = ["prioritize", array, "-t", 6, "--format", "index", "--threads"]
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", 2]
    rows = [
        side_by_side(
            "`coverage`: all memory, and `--max-memory 50M`",
            *in_turn(coverage, [*coverage, "--max-memory", "50M"]),
        ),
        side_by_side(
            "`prioritize`: two threads, and two ranks of one",
            *in_turn([TWAY, *order, 2], [*mpirun, f"{TWAY}-mpi", *order, 1], rounds=1),
        ),
    ]
    print(table(["Job", "First", "Second", "Time, second / first"], rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
