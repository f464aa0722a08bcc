#!/usr/bin/env python3
"""Reruns the studies of results/simulate.md and prints its tables."""

import argparse
import csv
import json
import resource
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

ROOT = Path(__file__).resolve().parents[2]
PLANS = ROOT / "examples" / "plans"
SIGNIFICANCE = 0.05


def read(path: Path, separator: str = ",") -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=separator))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] + ["---:"] * (len(header) - 1), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print()


class Study:
    """The files that one simulation wrote."""

    def __init__(self, folder: Path) -> None:
        self.means = {
            (row["subject"], row["strategy"], row["metric"]): float(row["mean"])
            for name in ("summary.csv", "timing-summary.csv")
            if (folder / name).exists()
            for row in read(folder / name)
        }
        self.facts = {
            (row["subject"], row["fact"]): int(row["value"])
            for row in read(folder / "subjects.csv")
        }
        self.subjects = list(dict.fromkeys(subject for subject, _ in self.facts))
        self.tests = {
            (row["subject"], row["metric"], frozenset((row["strategy"], row["versus"]))): row
            for row in read(folder / "comparisons.csv")
        }

    def mean_over(self, subjects: Iterable[str], strategy: str, metric: str) -> float:
        return mean(self.means[subject, strategy, metric] for subject in subjects)

    def gap(self, subject: str, metric: str, first: str, second: str) -> float:
        return self.means[subject, first, metric] - self.means[subject, second, metric]

    def p(self, subject: str, metric: str, first: str, second: str) -> float:
        return float(self.tests[subject, metric, frozenset((first, second))]["wilcoxon_holm"])


@dataclass
class Setup:
    data: Path
    tway: Path
    out: Path
    threads: int
    resume: bool

    def run(self, plan: Path) -> Study:
        folder = self.out / plan.stem
        command = [str(self.tway), "simulate", str(plan), "-o", str(folder), "-q"]
        command += ["--threads", str(self.threads)] + ([] if self.resume else ["--restart"])
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        start = time.monotonic()
        subprocess.run(command, check=True)
        wall = time.monotonic() - start
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        if not self.resume:
            print(f"{wall:.1f} s, and {cpu:.1f} s of processor time, on {self.threads} threads.\n")
        return Study(folder)

    def order(self, name: str, subjects: Iterable[dict[str, object]]) -> Study:
        """An ordering study with the default strategies and budgets, and 100 runs."""
        lines = ['kind = "ordering"', "runs = 100", "seed = 1"]
        for subject in subjects:
            lines.append("[[subject]]")
            lines += [f"{key} = {json.dumps(value, default=str)}" for key, value in subject.items()]
        plan = self.out / f"{name}.toml"
        plan.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return self.run(plan)


def apcc(setup: Setup) -> None:
    folder = setup.data / "apcc"
    study = setup.order(
        "apcc",
        (
            {"name": path.stem, "suite": path, "strength": int(path.stem[-1])}
            for path in sorted(folder.glob("tp?-t?.tsv"))
        ),
    )
    gaps: dict[str, list[float]] = {}
    for row in read(folder / "expected.tsv", "\t"):
        ours = study.means[row["array"], row["strategy"], "apcc_" + row["strength"]]
        gaps.setdefault(row["strategy"], []).append(abs(ours - float(row["apcc"])))
    print_table(
        ["Strategy", "Entries", "Mean gap", "Largest gap"],
        ([name, len(each), f"{mean(each):.2f}", f"{max(each):.2f}"] for name, each in gaps.items()),
    )


def faults(setup: Setup) -> None:
    study = setup.order(
        "faults",
        (
            {
                "name": f"{path.parent.name} {path.stem}",
                "suite": path,
                "strength": int(path.stem[-1]),
                "faults": path.with_suffix(".faults.csv"),
            }
            for path in sorted(setup.data.glob("faults/*/t?.csv"))
        ),
    )

    def gap(subject: str, metric: str, other: str) -> str:
        mark = "*" if study.p(subject, metric, "asps-equal", other) < SIGNIFICANCE else ""
        return f"{study.gap(subject, metric, 'asps-equal', other):+.1f}{mark}"

    columns = ["ASPS", "less random", "less given"]
    print_table(
        ["Suite", "Rows", "Faults"] + [f"{at}%: {name}" for at in (10, 50) for name in columns],
        (
            [subject, study.facts[subject, "rows"], study.facts[subject, "detectable"]]
            + [
                cell
                for metric in ("napfd_10", "napfd_50")
                for cell in (
                    f"{study.means[subject, 'asps-equal', metric]:.1f}",
                    gap(subject, metric, "random"),
                    gap(subject, metric, "original"),
                )
            ]
            for subject in study.subjects
        ),
    )
    budgets = (5, 10, 25, 50, 75, 100)

    def overall(strategy: str, metric: str) -> str:
        differs = strategy != "random" and (
            study.p("(all)", metric, strategy, "random") < SIGNIFICANCE
        )
        return f"{study.mean_over(study.subjects, strategy, metric):.1f}{'*' if differs else ''}"

    print_table(
        ["Strategy"] + [f"{budget}%" for budget in budgets],
        (
            [strategy] + [overall(strategy, f"napfd_{budget}") for budget in budgets]
            for strategy in dict.fromkeys(strategy for _, strategy, _ in study.means)
        ),
    )


def boolean(setup: Setup) -> None:
    study = setup.run(PLANS / "adaptive-random.toml")
    sets = {name: [s for s in study.subjects if s.startswith(name)] for name in ("TCAS", "DCS")}
    operators = ["asf", "ccf", "cdf", "enf", "lnf", "lrf", "mlf", "orf", "sa0", "sa1"]
    print_table(
        ["Mutants", *map(str.upper, operators), "All"],
        (
            [f"{name}, {label}"]
            + [
                f"{sum(study.facts[subject, each] for subject in subjects):,}"
                for each in [f"{fact}_{operator}" for operator in operators] + [fact]
            ]
            for name, subjects in sets.items()
            for fact, label in (("mutants", "made"), ("faulty", "faulty"))
        ),
    )
    metrics = [f"{what}_{at}" for what in ("detected", "f_measure") for at in (2, 3, 4)]

    def cells(subjects: list[str], metric: str) -> list[str]:
        sign = 1 if metric.startswith(("detected", "rapfd")) else -1
        gaps = [sign * study.gap(subject, metric, "dda", "art") for subject in subjects]
        means = [study.mean_over(subjects, each, metric) for each in ("art", "dda", "hybrid")]
        wins = f"{sum(gap > 0 for gap in gaps)} : {sum(gap < 0 for gap in gaps)}"
        return [f"{value:.1f}" for value in means] + [wins]

    print_table(
        ["Metric"]
        + [f"{name} {column}" for name in sets for column in ("ART", "DDA", "hybrid", "wins")]
        + ["p"],
        (
            [f"`{metric}`"]
            + [cell for subjects in sets.values() for cell in cells(subjects, metric)]
            + [f"{study.p('(all)', metric, 'art', 'dda'):.2g}"]
            for metric in [*metrics, "tests_all", "f_measure_all", "rapfd_all"]
        ),
    )


def print_means(study: Study, metrics: Sequence[str]) -> None:
    print_table(
        ["Strategy"] + [f"`{metric}`" for metric in metrics],
        (
            [strategy] + [f"{study.mean_over(study.subjects, strategy, m):.3g}" for m in metrics]
            for strategy in dict.fromkeys(strategy for _, strategy, _ in study.means)
        ),
    )


def completion(setup: Setup) -> None:
    metrics = [f"{scenario}_rows_{at}" for scenario in ("tscp", "tccp") for at in (20, 80)]
    metrics += ["tscp_rows_100", "sinc_rows", "sinc_seconds"]
    print_means(setup.run(PLANS / "completion.toml"), metrics)


def localization(setup: Setup) -> None:
    metrics = [f"{what}_{at}" for what in ("found", "extra_runs") for at in (0, 10, 30)]
    print_means(setup.run(PLANS / "failure-modes.toml"), metrics)


def main() -> None:
    studies: dict[str, Callable[[Setup], None]] = {
        study.__name__: study for study in (apcc, faults, boolean, completion, localization)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds apcc/ and faults/")
    parser.add_argument("--only", action="append", choices=list(studies))
    parser.add_argument("--tway", type=Path, default=ROOT / "build" / "tway")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "studies")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--resume", action="store_true", help="keep finished runs; time nothing")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    setup = Setup(given.data.resolve(), given.tway, given.out, given.threads, given.resume)
    for name in given.only or studies:
        print(f"## {name}\n", flush=True)
        studies[name](setup)


if __name__ == "__main__":
    main()
