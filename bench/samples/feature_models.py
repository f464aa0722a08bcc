#!/usr/bin/env python3
"""Measures `tway generate --method smallest` and `coverage --model` on large feature models.

It prints the tables of results/samples.md.
"""

import argparse
import csv
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    output: str
    cpu_seconds: float
    wall_seconds: float
    megabytes: int

    def numbers(self, pattern: str) -> list[str]:
        found = re.search(pattern, self.output)
        if found is None:
            raise SystemExit(f"unexpected output: {self.output}")
        return list(found.groups())

    def costs(self) -> list[str]:
        return [f"{self.cpu_seconds:.1f}", f"{self.wall_seconds:.1f}", str(self.megabytes)]


def run(*command: object) -> Run:
    words = [str(word) for word in command]
    start = time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(words, stdout=log, stderr=log) as child:
            _, status, usage = os.wait4(child.pid, 0)
        log.seek(0)
        output = log.read()
    if status != 0:
        raise SystemExit(f"{' '.join(words)} failed: {output}")
    cpu = usage.ru_utime + usage.ru_stime
    return Run(output, cpu, time.monotonic() - start, usage.ru_maxrss // 1024)


def print_line(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print()
    print_line(*names, "CPU s", "Wall s", "MB")
    print_line("---", *["---:"] * (len(names) + 2))


def find_model(data: Path, name: str) -> Path:
    return next((data / "models").glob(f"*/{name}.cnf"))


def generate(tway: Path, model: Path, output: Path, *options: object) -> tuple[list[str], Run]:
    """The rows and the lower bound, and the run."""
    done = run(tway, "generate", model, "--threads", 2, "-o", output, *options)
    return done.numbers(r"([\d,]+) rows, lower bound ([\d,]+)"), done


def measure_sizes(tway: Path, data: Path, folder: Path) -> None:
    print_header("Model", "Strength", "Best published", "Its bound", "Rows", "Bound")
    with (data / "models/large/sizes.tsv").open(newline="") as file:
        for job in csv.DictReader(file, delimiter="\t"):
            name, strength = job["model"], job["strength"]
            model, output = find_model(data, name), folder / f"{name}.{strength}.tsv"
            sizes, done = generate(tway, model, output, "-t", strength, "--method", "smallest")
            published = job["best_published"], job["lower_bound"]
            print_line(name, strength, *published, *sizes, *done.costs())


def measure_quick_jobs(tway: Path, data: Path, folder: Path) -> None:
    print_header("eCos at strength 2", "Rows", "Bound")
    model, start, output = find_model(data, "ecos-icse11"), folder / "ipog.tsv", folder / "out.tsv"
    sizes, done = generate(tway, model, output, "--method", "smallest", "--effort", 1)
    print_line("`--method smallest --effort 1`", *sizes, *done.costs())
    sizes, done = generate(tway, model, start, "--method", "ipog")
    print_line("`--method ipog`", *sizes, *done.costs())
    sizes, done = generate(tway, model, output, "--shrink", start)
    print_line("`--shrink` of that suite", *sizes, *done.costs())


def measure_counting(tway: Path, data: Path, folder: Path) -> None:
    print_header("Suite", "Strength", "Valid combinations")
    linux, whole = find_model(data, "linux-2.6.28"), folder / "linux-2.6.28.2.tsv"
    head = folder / "head.tsv"
    head.write_text("".join(whole.read_text().splitlines(keepends=True)[:21]))
    jobs = [
        ("Linux, the sample above", whole, linux, 2),
        ("Linux, its first 20 rows", head, linux, 2),
        ("`wide/financial.csv`", data / "wide/financial.csv", data / "wide/financial.cnf", 3),
    ]
    for name, suite, model, strength in jobs:
        done = run(tway, "coverage", suite, "--model", model, "-t", strength, "--threads", 2)
        print_line(name, strength, *done.numbers(r"Required: \S+ of (\S+)"), *done.costs())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tway", type=Path, default=Path("build/tway"))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for measure in (measure_sizes, measure_quick_jobs, measure_counting):
            measure(arguments.tway, arguments.data, Path(folder))


if __name__ == "__main__":
    main()
