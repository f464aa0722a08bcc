"""Prints the sizes of generated suites beside published ones, for results/generate.md and
results/samples.md.

    python3 -m bench.generate.sizes STUDY FOLDER [OPTION...]

FOLDER has the study's models, and for most studies a `sizes.tsv` of published sizes. For `arrays`
it has `ca_frame.csv`. The options go to `tway generate`.
"""

import argparse
import csv
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.common import TWAY, machine, number, run, table

# As strength, values and parameters.
ARRAYS = [
    *[(4, 3, 50), (4, 4, 20), (4, 4, 40), (4, 4, 50), (4, 5, 20), (4, 5, 50)],
    *[(5, 3, 20), (5, 3, 25), (5, 3, 30), (5, 4, 24), (5, 4, 30), (6, 5, 15)],
]
# For each study with a `sizes.tsv`: its column of published sizes, and the ending of its models.
PUBLISHED = {
    "high-strength": ("rows", ""),
    "feature-models": ("best_published", ".cnf"),
    "variable-strength": ("SA", ".txt"),
    "competition": ("CAgen", ".txt"),
}


@dataclass(frozen=True)
class Job:
    model: Path | str
    strength: int
    published: int | None = None


def read_lines(path: Path, delimiter: str) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter, restval=""))


def list_arrays(folder: Path) -> Iterator[Job]:
    """The table has an entry only where its size changes."""
    with (folder / "ca_frame.csv").open(newline="") as file:
        records = [tuple(map(int, line[:4])) for line in list(csv.reader(file))[1:]]
    for strength, values, width in ARRAYS:
        sizes = (rows for t, v, k, rows in records if (t, v) == (strength, values) and k >= width)
        yield Job(f"{values}^{width}", strength, min(sizes))


def list_jobs(study: str, folder: Path) -> Iterator[Job]:
    if study == "arrays":
        yield from list_arrays(folder)
    elif study == "industrial":
        yield from (Job(model, t) for t in (2, 3) for model in sorted(folder.glob("*.ctw")))
    else:
        column, ending = PUBLISHED[study]
        for line in read_lines(folder / "sizes.tsv", "\t"):
            model = folder / (line["model"] + ending)
            if not model.exists():
                model = next(folder.parent.glob(f"*/{model.name}"))
            if line[column]:
                yield Job(model, int(line.get("strength", 2)), int(line[column]))


def measure(job: Job, options: list[str]) -> tuple[int, int, float, float]:
    """The rows, the lower bound, the seconds and the peak megabytes."""
    used = run(TWAY, "generate", job.model, "-t", job.strength, *options)
    found = re.search(r"([\d,]+) rows?, lower bound ([\d,]+)", used.err)
    if found is None:
        raise SystemExit(f"unexpected output: {used.err}")
    rows, bound = (int(digits.replace(",", "")) for digits in found.groups())
    return rows, bound, used.seconds, used.megabytes


def print_study(jobs: list[Job], options: list[str]) -> None:
    results = [measure(job, options) for job in jobs]
    lines = [
        [Path(job.model).stem, job.strength, job.published or "", rows, bound, number(seconds)]
        for job, (rows, bound, seconds, _) in zip(jobs, results, strict=True)
    ]
    print(table(["Model", "Strength", "Published", "Rows", "Bound", "Seconds"], lines))
    sizes, _, times, peaks = zip(*results, strict=True)
    mean = statistics.geometric_mean(sizes)
    print(f"\nMean rows: {mean:.1f}. Median seconds: {number(statistics.median(times))}.")
    print(f"Peak memory: {number(max(peaks))} MB.")
    if published := [job.published for job in jobs if job.published]:
        print(f"Mean ratio to the published: {mean / statistics.geometric_mean(published):.3f}.")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("study", choices=["arrays", "industrial", *PUBLISHED])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--strengths", type=int, nargs="+", default=[2, 3, 4, 5, 6])
    parser.add_argument("--models", nargs="+", help="only these, by name")
    arguments, options = parser.parse_known_args()
    jobs = list(list_jobs(arguments.study, arguments.folder))
    jobs = [job for job in jobs if not arguments.models or Path(job.model).stem in arguments.models]
    print(machine(), end="\n\n")
    for strength in arguments.strengths:
        if own := [job for job in jobs if job.strength == strength]:
            print_study(own, options)


if __name__ == "__main__":
    main()
