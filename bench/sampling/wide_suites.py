"""Time --sample on wide suites, judge its orders by exact coverage, and print Markdown tables."""

import argparse
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

from bench import common

SEEDS = range(5)


def run(*words: object) -> common.Usage:
    return common.run(common.TWAY, *words, "--quiet", "--backend", "cpu")


def cost(usage: common.Usage) -> str:
    return f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB"


def measure(order: str, *arguments: object) -> Any:
    """The figures of the highest strength, with the rows in that order."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(order)
        file.flush()
        done = run("coverage", *arguments, "--order", file.name, "--format", "json")
    return json.loads(done.out)["strengths"][-1]


def print_gain(suite: Path) -> None:
    job = (suite, "-t", 3)
    ordering = ("prioritize", *job, "--format", "index", "--threads", 1)
    runs = {
        "Random": [run(*ordering, "--strategy", "random", "--seed", seed) for seed in SEEDS],
        "`--sample auto`": [run(*ordering, "--sample", "auto", "--seed", seed) for seed in SEEDS],
        "Exact": [run(*ordering)],
    }
    apccs = {
        name: [measure(each.out, *job)["apcc"] for each in done] for name, done in runs.items()
    }
    random = statistics.mean(apccs["Random"])
    rows = []
    for name, done in runs.items():
        gain = (statistics.mean(apccs[name]) - random) / (apccs["Exact"][0] - random)
        seconds = common.duration(statistics.median(each.seconds for each in done))
        rows.append([name, f"{statistics.mean(apccs[name]):.2f}", f"{abs(gain):.0%}", seconds])
    print(common.table(["Order", "APCC", "Share of the gain", "Time"], rows))


def print_sizes(folder: Path) -> None:
    jobs: dict[str, tuple[object, ...]] = {
        f"`{suite.name}`": (suite,) for suite in sorted(folder.glob("*.csv"))
    }
    for model in sorted(folder.glob("*.cnf")):
        jobs[f"`{model.stem}.csv` with its model"] = (model.with_suffix(".csv"), "--model", model)
    rows = []
    for name, files in jobs.items():
        for strength in (3, 6):
            job = (*files, "-t", strength, "--sample", "auto")
            ordered = run("prioritize", *job, "--format", "index")
            measured = run("coverage", *job, "--format", "json")
            given = json.loads(measured.out)["strengths"][-1]
            new = measure(ordered.out, *job)
            covered = f"{given['percent']:.2f} ± {(given['high'] - given['low']) / 2:.3f}"
            apccs = [f"{each['apcc']:.2f}" for each in (given, new)]
            rows.append([name, strength, cost(ordered), cost(measured), covered, *apccs])
    header = ["Suite", "Strength", "`prioritize`", "`coverage`", "Covered, %"]
    print(common.table([*header, "APCC, given", "APCC, new"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["gain", "sizes"])
    parser.add_argument("input", type=Path, help="a suite for gain, a folder of them for sizes")
    options = parser.parse_args()
    (print_gain if options.table == "gain" else print_sizes)(options.input)


if __name__ == "__main__":
    main()
