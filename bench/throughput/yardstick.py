"""Time whole tway processes beside the yardstick's, and write results/yardstick.md."""

import argparse
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, describe_machine
from pages import duration, number, table

TWAY = ROOT / "build/tway"
STANDARD = ["5.3^30", "5.4^30", "5.6^12", "4.6^30", "6.2^29"]
ROUNDS = 5

Command = list[str | Path]


@dataclass(order=True)
class Usage:
    seconds: float
    megabytes: float


def run_at_once(*commands: Command) -> Usage:
    start = time.perf_counter()
    children = [
        subprocess.Popen(c, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for c in commands
    ]
    peak = 0
    for child in children:
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"failed: {child.args!r}")
        peak = max(peak, usage.ru_maxrss)
    return Usage(time.perf_counter() - start, peak / 1024)


def in_turn(*jobs: list[Command], rounds: int = ROUNDS) -> list[Usage]:
    """The median of each job, whose commands run at once."""
    runs = [[run_at_once(*job) for job in jobs] for _ in range(rounds)]
    return [sorted(each)[rounds // 2] for each in zip(*runs, strict=True)]


def compared(name: str, slower: Usage, faster: Usage) -> list[str]:
    ratio = number(slower.seconds / faster.seconds)
    return [name, duration(slower.seconds), duration(faster.seconds), f"{ratio}×"]


def ordering(suite: Path, strength: int, *options: str) -> Command:
    return [TWAY, "prioritize", suite, "-t", str(strength), "--format", "index", *options]


class Study:
    def __init__(self, shared: Path, scratch: Path) -> None:
        self.shared, self.scratch = shared, scratch
        self.yardstick = scratch / "yardstick"
        flags = ["-std=c++20", "-O3", "-march=native", "-Wno-psabi", "-o", str(self.yardstick)]
        subprocess.run(["g++", *flags, shared / "tools/yardstick.cpp"], check=True)

    def array(self, name: str) -> Path:
        return self.shared / f"data/arrays/ca.{name}.txt"

    def as_tsv(self, source: Path) -> Path:
        """The yardstick reads nothing else, and knows no unset cells."""
        file = self.scratch / f"{source.stem}.tsv"
        options = ["--strategy", "original", "--format", "tsv", "-q"]
        subprocess.run([TWAY, "prioritize", source, *options, "-o", file], check=True)
        subprocess.run(["sed", "-i", "s/[*]/0/g", file], check=True)
        return file

    def race(self, *words: str | Path) -> list[list[str]]:
        out = subprocess.check_output([self.shared / "tools/race", TWAY, *words], text=True)
        lines = re.findall(r"(\S+)\.txt .*yardstick +(\S+) s +tway +(\S+) s +(\S+)x", out)
        mean = out.splitlines()[-1].split("x")[0]
        rows = [
            [f"`{name}`", duration(float(theirs)), duration(float(ours)), f"{ratio}×"]
            for name, theirs, ours, ratio in lines
        ]
        return rows + [["Geometric mean", "", "", f"**{mean}×**"]] * (len(rows) > 1)

    def races(self) -> str:
        rows = self.race()
        for row, narrow in zip(rows, self.race("--", "--backend", "cpu:avx2"), strict=True):
            row.append(narrow[-1])
        rows.append([*self.race(self.array("5.6^30"), "--rounds", "1")[0], ""])
        return table(["Array", "Yardstick", "tway", "Ratio", "Ratio with `cpu:avx2`"], rows)

    def largest(self) -> str:
        runs = {
            name: run_at_once(ordering(self.array(name), int(name[0])))
            for name in ("5.6^30", "6.2^91")
        }
        return table(
            ["Array", "Time", "Peak memory"],
            (
                [f"`ca.{name}`", duration(run.seconds), f"{number(run.megabytes)} MB"]
                for name, run in runs.items()
            ),
        )

    def coverage(self) -> str:
        rows, ratios = [], []
        for name in STANDARD:
            file, strength = self.as_tsv(self.array(name)), name[0]
            theirs, ours = in_turn(
                [[self.yardstick, "pass", file, strength]],
                [[TWAY, "coverage", file, "-t", strength]],
                rounds=3,
            )
            rows.append(compared(f"`ca.{name}`", theirs, ours))
            ratios.append(theirs.seconds / ours.seconds)
        rows.append(["Geometric mean", "", "", f"**{number(statistics.geometric_mean(ratios))}×**"])
        return table(["Array", "`yardstick pass`", "`tway coverage`", "Ratio"], rows)

    def tall(self) -> str:
        file = self.as_tsv(self.shared / "data/suites/ccm-203k.csv")
        header, *lines = file.read_text().splitlines()
        columns = list(zip(*(line.split("\t") for line in lines), strict=True))
        taller, chance = self.scratch / "taller.tsv", random.Random(0)
        with taller.open("w") as out:
            print(header, *lines, sep="\n", file=out)
            for _ in range(9 * len(lines)):
                print("\t".join(map(chance.choice, columns)), file=out)
        rows = []
        for strength in 2, 4:
            theirs, ours, more = in_turn(
                [[self.yardstick, "lazy", file, str(strength)]],
                [ordering(file, strength)],
                [ordering(taller, strength)],
                rounds=3,
            )
            rows.append(
                [*compared(str(strength), theirs, ours), f"{number(more.seconds / ours.seconds)}×"]
            )
        return table(
            ["Strength", "`yardstick lazy`", "tway", "Ratio", "Time for 10× the rows"], rows
        )

    def threads(self) -> str:
        whole = ordering(self.array("5.4^30"), 5)
        one, two, copies = in_turn(
            [[*whole, "--threads", "1"]], [[*whole, "--threads", "2"]], [whole, whole]
        )
        rows = [
            compared("One thread, and two", one, two),
            compared("Two copies at once, and one", copies, two),
        ]
        return table(["`ca.5.4^30`", "First", "Second", "Ratio"], rows)

    def small(self) -> str:
        file = self.scratch / "small.tsv"
        subprocess.run(
            [
                TWAY,
                "generate",
                "2 3^3 4^2 5 6 8",
                "-t",
                "5",
                "--rows",
                "436",
                "--method=ipog",
                "-q",
                "-o",
                file,
            ],
            check=True,
        )
        return duration(in_turn([ordering(file, 5)], rounds=101)[0].seconds)


def page(study: Study) -> str:
    return f"""# Beside the yardstick

Written by `build/venv/bin/python bench/throughput/yardstick.py ../shared` on: {describe_machine()}.

The yardstick is a one-thread program, built with `-O3 -march=native`, that orders by bit-sliced
incremental updates, orders by lazy greedy, or makes a plain coverage pass. tway uses all cores.
Times are wall-clock times of whole processes, taken in turn, and medians unless a run takes a minute.
Unset cells are filled first, because the yardstick knows none.

## Ordering

ASPS with equal weights beside `yardstick incremental`. Both print the same order.

{study.races()}

The two largest arrays as published, ordered in full, one run each:

{study.largest()}

A suite of 436 rows and 9 parameters, the shape of the paper's `grep`, takes {study.small()} at strength 5.

## Coverage

{study.coverage()}

## Many rows of few columns

`ccm-203k.csv`. The further rows draw each cell from its column.

{study.tall()}

## Threads

{study.threads()}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds tools/ and data/")
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(parser.parse_args().shared.resolve(), Path(scratch))
        (ROOT / "results/yardstick.md").write_text(page(study))


if __name__ == "__main__":
    main()
