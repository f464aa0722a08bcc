"""Reruns the studies of results/simulate.md and prints its tables."""

import argparse
import csv
import json
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean

from bench import common

ROOT = Path(__file__).resolve().parents[2]
PLANS = ROOT / "examples" / "plans"
SIGNIFICANCE = 0.05
# The prioritization paper's Table 12, for PICT's suites of strength 2 to 4.
PUBLISHED_SECONDS = {
    "flex": {
        "icbp": (0.12, 1.50, 10.72),
        "inctpri": (0.12, 1.11, 6.55),
        "asps-equal": (0.12, 1.50, 10.81),
    },
    "grep": {
        "icbp": (0.37, 7.89, 54.85),
        "inctpri": (0.37, 5.25, 32.81),
        "asps-equal": (0.37, 7.89, 55.40),
    },
}
# The causes that `tway locate` finds among all builds, as results/locate.md lists them.
JHIPSTER_FAULTS = (
    "DataBaseProd=MariaDB BackEnd=Gradle",
    "Application=Gateway Authentication=Uaa",
    "Docker=TRUE Application=Monolithic DataBaseProd=MariaDB ElasticSearch=FALSE",
    "Application=Microservice Authentication=Uaa",
    "Docker=TRUE DataBaseType=Cassandra",
    "DataBaseType=MongoDB SocialLogin=TRUE",
    "Docker=TRUE Application=Uaa DataBaseProd=MariaDB ElasticSearch=FALSE",
)


def read(path: Path, separator: str = ",") -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=separator))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(common.table(header, rows), end="\n\n")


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

    def p_lower(self, metric: str, first: str, second: str) -> float:
        """One-sided, across subjects."""
        row = self.tests["(all)", metric, frozenset((first, second))]
        return float(row["wilcoxon_less_p" if row["strategy"] == first else "wilcoxon_greater_p"])

    def strategies(self) -> list[str]:
        return list(dict.fromkeys(strategy for _, strategy, _ in self.means))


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
        used = common.run(*command)
        wall, cpu = used.seconds, used.cpu_seconds
        if not self.resume:
            print(f"{wall:.1f} s, and {cpu:.1f} s of processor time, on {self.threads} threads.\n")
        return Study(folder)

    def write_and_run(
        self, name: str, subjects: Iterable[dict[str, object]], **keys: object
    ) -> Study:
        """Unless the keys say otherwise, an ordering study of 100 runs."""

        def toml(table: dict[str, object]) -> list[str]:
            return [f"{key} = {json.dumps(value, default=str)}" for key, value in table.items()]

        lines = toml({"version": 2, "kind": "ordering", "runs": 100, "seed": 1, **keys})
        for subject in subjects:
            lines += ["[[subject]]", *toml(subject)]
        plan = self.out / f"{name}.toml"
        plan.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return self.run(plan)


def apcc(setup: Setup) -> None:
    folder = setup.data / "apcc"
    study = setup.write_and_run(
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


def fault_subject(suite: Path) -> dict[str, object]:
    return {
        "name": f"{suite.parent.name} {suite.stem}",
        "suite": suite,
        "strength": int(suite.stem[-1]),
        "faults": suite.with_suffix(".faults.csv"),
    }


def print_across_subjects(study: Study, metrics: Sequence[str]) -> None:
    """Marks a difference from random with *, and one from the given order with +."""

    def cell(strategy: str, metric: str) -> str:
        marks = [
            mark
            for other, mark in (("random", "\\*"), ("original", "+"))
            if other != strategy
            and other in study.strategies()
            and study.p("(all)", metric, strategy, other) < SIGNIFICANCE
        ]
        return f"{study.mean_over(study.subjects, strategy, metric):.1f}{''.join(marks)}"

    print_table(
        ["Strategy"] + [f"`{metric}`" for metric in metrics],
        ([name] + [cell(name, metric) for metric in metrics] for name in study.strategies()),
    )


def faults(setup: Setup) -> None:
    def leave_out(suite: Path) -> str:
        names = read(suite.with_suffix(".faults.csv"))[0]
        return "version" if len({name.rpartition(".")[0] for name in names}) > 1 else "fault"

    study = setup.write_and_run(
        "faults",
        (
            fault_subject(suite) | {"leave_out": leave_out(suite)}
            for suite in sorted(setup.data.glob("faults/*/t?.csv"))
        ),
        strategies=["original", "random", "asps-equal", "asps-default", "asps-history"],
    )
    print_across_subjects(study, ["apcc_2", "napfd_5", "napfd_10", "napfd_25", "napfd_50"])
    for first, second in (
        ("asps-equal", "random"),
        ("asps-default", "original"),
        ("asps-default", "asps-equal"),
        ("asps-history", "asps-default"),
    ):
        gaps = [study.gap(subject, "napfd_10", first, second) for subject in study.subjects]
        print(
            f"At 10%, {first} less {second}: {mean(gaps):+.1f} ({min(gaps):+.1f} to "
            f"{max(gaps):+.1f}), ahead on {sum(gap > 0 for gap in gaps)} and behind on "
            f"{sum(gap < 0 for gap in gaps)}, p = {study.p('(all)', 'napfd_10', first, second):.2g}\n"
        )


def times(setup: Setup) -> None:
    suites = [(program, strength) for program in PUBLISHED_SECONDS for strength in (2, 3, 4)]
    study = setup.write_and_run(
        "times",
        (fault_subject(setup.data / f"faults/{name}/t{strength}.csv") for name, strength in suites),
        strategies=["random", *PUBLISHED_SECONDS["flex"]],
        runs=30,
        times=True,
        max_detection=78,
    )
    print_table(
        ["Suite", "Faults used", "NAPFD at 10%: random", "ASPS"]
        + [f"{name}, ms (paper, s)" for name in ("ICBP", "inCTPri", "ASPS")],
        (
            [subject, f"{study.facts[subject, 'used']} of {study.facts[subject, 'detectable']}"]
            + [f"{study.means[subject, name, 'napfd_10']:.1f}" for name in ("random", "asps-equal")]
            + [
                f"{1000 * study.means[subject, name, 'seconds']:.2f} ({seconds[strength - 2]:.2f})"
                for name, seconds in PUBLISHED_SECONDS[program].items()
            ]
            for subject, (program, strength) in zip(study.subjects, suites, strict=True)
        ),
    )


def jhipster(setup: Setup) -> None:
    builds = read(setup.data / "suites" / "jhipster.csv")
    causes = [dict(cell.split("=") for cell in cause.split()) for cause in JHIPSTER_FAULTS]

    def write(path: Path, rows: Iterable[Iterable[object]]) -> Path:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path

    def sample(size: int, seed: int) -> dict[str, object]:
        rows = random.Random(seed).sample(builds, size)
        name = f"jhipster-{size}-{seed}"
        detects = (
            [int(row["Test"] == "KO" and cause.items() <= row.items()) for cause in causes]
            for row in rows
        )
        return {
            "name": name,
            "suite": write(setup.out / f"{name}.csv", [rows[0], *(row.values() for row in rows)]),
            "faults": write(setup.out / f"{name}.faults.csv", [JHIPSTER_FAULTS, *detects]),
        }

    for size in (100, 1000):
        study = setup.write_and_run(
            f"jhipster-{size}",
            (sample(size, seed) for seed in range(20)),
            strategies=["random", "asps-equal", "asps-default"],
            runs=20,
            strength=2,
            ignore="Test",
            budgets=[1, 5, 10, 25],
        )
        print(f"{size} rows:\n")
        print_across_subjects(study, ["apcc_2", "napfd_1", "napfd_5", "napfd_10", "napfd_25"])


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
            for strategy in study.strategies()
        ),
    )


def completion(setup: Setup) -> None:
    folder = setup.data / "models" / "completion"
    published = {
        (row["model"], int(row["strength"])): int(row["pMEDICI"])
        for row in read(folder / "sizes.tsv", "\t")
        if row["pMEDICI"]
    }
    models = sorted(folder.glob("*.ctw"))
    ratios = {}
    for order in ("largest", "smallest", "declared", "random"):
        sizes = setup.write_and_run(
            f"medici-{order}",
            ({"name": path.stem, "model": path} for path in models if (path.stem, 2) in published),
            kind="generation",
            strategies="medici",
            parameter_order=order,
            runs=1,
        )
        ratios[order] = geometric_mean(
            sizes.means[name, "medici", "rows"] / published[name, 2] for name in sizes.subjects
        )
    print_table(
        ["Models", *ratios], [[len(sizes.subjects), *(f"{each:.2f}" for each in ratios.values())]]
    )

    def scenarios(path: Path) -> list[str]:
        small = published.get((path.stem, 3), 1001) <= 1000
        return ["tscp", "tccp", "sinc"] if small else ["tscp", "tccp"]

    strategies = ["ipog-scratch", "ipog-extend", "medici-scratch", "medici-extend"]
    study = setup.write_and_run(
        "completion",
        ({"name": path.stem, "model": path, "scenarios": scenarios(path)} for path in models),
        kind="completion",
        strategies=strategies,
        percentages=50,
        runs=1,
    )
    pairs = (("medici-extend", "medici-scratch"), ("ipog-extend", "medici-extend"))

    def line(metric: str) -> list[object]:
        own = [name for name in study.subjects if (name, strategies[0], metric) in study.means]
        means = [f"{study.mean_over(own, strategy, metric):.1f}" for strategy in strategies]
        tests = [f"{study.p_lower(metric, *pair):.2g}" for pair in pairs]
        return [f"`{metric}`", len(own), *means, *tests]

    print_table(
        ["Metric", "Models", *strategies, *(f"p, {a} < {b}" for a, b in pairs)],
        map(line, ("tscp_rows_50", "tccp_rows_50", "sinc_rows")),
    )


def localization(setup: Setup) -> None:
    metrics = [f"{what}_{at}" for what in ("found", "extra_runs") for at in (0, 10, 30)]
    study = setup.run(PLANS / "failure-modes.toml")
    print_means(study, metrics)
    print_table(
        ["Follow-up tests", *study.subjects],
        (
            [strategy] + [f"{study.means[s, strategy, 'extra_runs_0']:.1f}" for s in study.subjects]
            for strategy in study.strategies()
        ),
    )


def variable(setup: Setup) -> None:
    study = setup.run(PLANS / "variable-strength.toml")
    published = read(setup.data / "variable-strength" / "sizes.tsv", "\t")

    def line(strategy: str) -> list[object]:
        ratios = [
            study.means[row["model"], strategy, "rows"] / int(row["TSG"]) for row in published
        ]
        return [strategy, *(f"{f(ratios):.2f}" for f in (geometric_mean, min, max))]

    print_table(["Method", "Mean", "Least", "Greatest"], map(line, study.strategies()))


def main() -> None:
    studies: dict[str, Callable[[Setup], None]] = {
        study.__name__: study
        for study in (apcc, faults, times, jhipster, boolean, completion, localization, variable)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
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
