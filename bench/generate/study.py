#!/usr/bin/env python3
"""Measures `tway generate` on the public models and writes results/generate.md and .csv.

Each finished run is appended to a journal, so a study that is stopped goes on where it was.
"""

import argparse
import csv
import math
import os
import platform
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from pathlib import Path

CPU_LIMIT = 120
SPEED_ROUNDS = 9
COMPETITION_TOOLS = ("ACTS", "CAgen", "CAopt")
# From this heading on, the page is written by records.py.
RECORDS_HEADING = "## Small arrays"


@dataclass(frozen=True)
class Case:
    study: str
    model: Path
    strength: int
    effort: int = 0

    def key(self) -> tuple[str, str, int, int]:
        return self.study, self.model.stem, self.strength, self.effort


@dataclass(frozen=True)
class Run:
    study: str
    model: str
    strength: int
    effort: int
    rows: int  # 0 if it did not finish
    cpu_seconds: float

    def key(self) -> tuple[str, str, int, int]:
        return self.study, self.model, self.strength, self.effort


Runs = dict[tuple[str, str, int, int], Run]


def read_sizes(folder: Path) -> list[dict[str, str]]:
    with (folder / "sizes.tsv").open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", restval=""))


def competition_sizes(data: Path) -> list[dict[str, str]]:
    return [row for row in read_sizes(data / "models/competition") if int(row["strength"]) <= 4]


def list_cases(data: Path) -> Iterator[Case]:
    for row in competition_sizes(data):
        model = data / "models/competition" / f"{row['model']}.txt"
        yield Case("competition", model, int(row["strength"]))
        if row["strength"] == "2":
            yield Case("competition", model, 2, 5)
    for study, pattern, strengths in (
        ("completion", "*.ctw", (2, 3)),
        ("industrial", "*.ctw", (3,)),
        ("dimacs", "*.cnf", (2,)),
    ):
        for model in sorted((data / "models" / study).glob(pattern)):
            yield from (Case(study, model, strength) for strength in strengths)
    for effort in (0, 5, 9):
        for model in sorted((data / "variable-strength").glob("*.txt")):
            yield Case("variable-strength", model, 2, effort)


def timed(command: list[str]) -> tuple[bool, float]:
    """Whether the command succeeded, and its user and system time."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (CPU_LIMIT, CPU_LIMIT))
        _, status, usage = os.wait4(child.pid, 0)
    return status == 0, usage.ru_utime + usage.ru_stime


def measure(tway: Path, case: Case, output: Path) -> Run:
    options = ["-t", str(case.strength), "--effort", str(case.effort), "--threads", "1"]
    options += ["--method", "ipog"]
    done, seconds = timed([str(tway), "generate", str(case.model), *options, "-o", str(output)])
    rows = output.read_bytes().count(b"\n") - 1 if done else 0
    return Run(*case.key(), rows, round(seconds, 3))


def measure_speed(tway: Path, yardstick: Path, output: Path) -> Iterator[Run]:
    ours, theirs = [], []
    for _ in range(SPEED_ROUNDS):
        ours.append(measure(tway, Case("speed", Path("4^20"), 5), output))
        done, seconds = timed([str(yardstick), "pass", str(output), "5", "0,0,0,0,1"])
        if not done:
            raise SystemExit(f"{yardstick} failed")
        theirs.append(round(seconds, 3))
    yield sorted(ours, key=lambda run: run.cpu_seconds)[SPEED_ROUNDS // 2]
    yield Run("speed", "yardstick", 5, 0, ours[0].rows, sorted(theirs)[SPEED_ROUNDS // 2])


def read_journal(journal: Path) -> Runs:
    if not journal.exists():
        return {}
    with journal.open(newline="") as file:
        runs = [
            Run(study, model, int(strength), int(effort), int(rows), float(seconds))
            for study, model, strength, effort, rows, seconds in csv.reader(file)
        ]
    return {run.key(): run for run in runs}


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def finished(runs: list[Run]) -> list[str]:
    slowest = max(runs, key=lambda run: run.cpu_seconds)
    return [
        f"{sum(run.rows > 0 for run in runs)} of {len(runs)}",
        f"{slowest.cpu_seconds:.2f} ({slowest.model})",
    ]


def mean_sizes(pairs: list[tuple[Run, str]]) -> list[str]:
    """Geometric means, ours and the published, over the models where both have a size."""
    both = [(run.rows, int(size)) for run, size in pairs if run.rows and size]
    ours, theirs = (
        math.exp(sum(map(math.log, side)) / len(both)) for side in zip(*both, strict=True)
    )
    return [str(len(both)), f"{ours:,.1f}", f"{theirs:,.1f}", f"{ours / theirs:.3f}"]


def compare(name: str, pairs: list[tuple[Run, str]]) -> list[str]:
    return [name, *finished([run for run, _ in pairs]), *mean_sizes(pairs)]


def comparison_header(tool: str) -> list[str]:
    sizes = ["Compared", "Mean rows", f"{tool} (published)", "Ratio"]
    return ["Strength", "Finished", "Slowest, s", *sizes]


def speed_section(runs: Runs) -> str:
    ours, theirs = runs["speed", "4^20", 5, 0], runs["speed", "yardstick", 5, 0]
    return (
        "## Speed\n\nThe whole command, its final check and output included, beside one plain "
        "coverage pass over\nthat output (`yardstick pass` with weights `0,0,0,0,1`, built with "
        f"`-O3 -march=native`).\nMedians of {SPEED_ROUNDS} runs taken in turn.\n\n"
    ) + table(
        ["Job", "Rows", "Seconds", "Plain pass, s", "Ratio"],
        [
            [
                "`tway generate 4^20 -t 5`",
                f"{ours.rows:,}",
                ours.cpu_seconds,
                theirs.cpu_seconds,
                f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}",
            ]
        ],
    )


def competition_section(data: Path, runs: Runs) -> str:
    sizes = competition_sizes(data)

    def is_quick(row: dict[str, str]) -> bool:
        return bool(row["CAgen"]) and float(row["CAgen_seconds"]) <= 10

    def line(name: str, keep: Callable[[dict[str, str]], bool]) -> list[str]:
        pairs = [
            (runs["competition", row["model"], int(row["strength"]), 0], row["CAgen"])
            for row in sizes
            if keep(row)
        ]
        return compare(name, pairs)

    def at(strength: str) -> Callable[[dict[str, str]], bool]:
        return lambda row: is_quick(row) and row["strength"] == strength

    lines = [line(strength, at(strength)) for strength in "234"]
    lines += [line("2 to 4", is_quick), line("The rest", lambda row: not is_quick(row))]
    searched = [
        (runs["competition", row["model"], 2, 5], min(map(int, published)))
        for row in sizes
        if row["strength"] == "2" and (published := [row[t] for t in COMPETITION_TOOLS if row[t]])
    ]
    larger = [
        f"{run.model} ({run.rows}, published {best})"
        for run, best in searched
        if not 0 < run.rows <= best
    ]
    return (
        "## CT-Competition 2023\n\nThe default method and effort. The first four lines hold the "
        "jobs that CAgen finished within\n10 s on the organisers' machine; the last holds the "
        "others of strengths 2 to 4.\n\n"
        + table(comparison_header("CAgen"), lines)
        + f"\nWith `--effort 5` at strength 2, {len(searched) - len(larger)} of {len(searched)} "
        "suites are no larger than the best published size of\nACTS, CAgen and CAopt, and "
        f"{sum(0 < run.rows < best for run, best in searched)} are smaller. "
        f"The slowest takes {max(run.cpu_seconds for run, _ in searched):.2f} s.\n"
        f"Larger: {', '.join(larger) or 'none'}.\n"
    )


def completion_section(data: Path, runs: Runs) -> str:
    acts = {
        (row["model"], int(row["strength"])): row["ACTS"]
        for row in read_sizes(data / "models/completion")
    }
    pairs = [
        (run, acts.get((run.model, run.strength), ""))
        for run in runs.values()
        if run.study == "completion"
    ]
    lines = [compare(str(t), [pair for pair in pairs if pair[0].strength == t]) for t in (2, 3)]
    return "## The completion paper's models\n\n" + table(
        comparison_header("ACTS"), [*lines, compare("2 and 3", pairs)]
    )


def real_section(runs: Runs) -> str:
    industrial = [run for run in runs.values() if run.study == "industrial"]
    count, slowest = finished(industrial)
    shown = [run for run in industrial if run.model.startswith("benchmark_")]
    shown += [run for run in runs.values() if run.study == "dimacs"]
    return (
        f"## Real systems\n\nOf the industrial models, {count} finish at strength 3; the longest "
        f"time in seconds is\n{slowest}. Five of them, and the feature models:\n\n"
    ) + table(
        ["Model", "Strength", "Rows", "Seconds"],
        [[run.model, run.strength, run.rows or "none", f"{run.cpu_seconds:.2f}"] for run in shown],
    )


def variable_section(data: Path, runs: Runs) -> str:
    lines = []
    within_tsg = five_within_annealing = nine_within_annealing = 0
    for row in read_sizes(data / "variable-strength"):
        plain, five, nine = (runs["variable-strength", row["model"], 2, e] for e in (0, 5, 9))
        within_tsg += 0 < five.rows <= int(row["TSG"])
        five_within_annealing += 0 < five.rows <= int(row["SA"])
        nine_within_annealing += 0 < nine.rows <= int(row["SA"])
        sizes = [plain.rows, five.rows, nine.rows, row["TSG"], row["SA"]]
        times = [f"{five.cpu_seconds:.2f}", f"{nine.cpu_seconds:.1f}"]
        lines.append([row["model"], *sizes, *times])
    header = ["Model", "Default", "Effort 5", "Effort 9", "TSG (published)", "SA (published)"]
    return (
        f"## Variable strength\n\nEffort 5 is no larger than TSG on {within_tsg} of {len(lines)} "
        f"configurations, and no larger than simulated\nannealing (SA) on {five_within_annealing}. "
        f"Effort 9 is no larger than SA on {nine_within_annealing}.\n"
        "A higher effort continues the same "
        "search, which ends early where it meets the lower bound.\n\n"
    ) + table([*header, "Effort 5, s", "Effort 9, s"], lines)


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def write_results(folder: Path, data: Path, runs: Runs) -> None:
    folder.mkdir(exist_ok=True)
    with (folder / "generate.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(Run))
        writer.writerows(astuple(runs[key]) for key in sorted(runs))
    introduction = (
        "# Generation: sizes and times\n\n"
        "```text\nbench/generate/study.py ../shared/data --yardstick YARDSTICK\n```\n\n"
        "`YARDSTICK` is the program built from `../shared/tools/yardstick.cpp`. Every run is in\n"
        "[generate.csv](generate.csv). Sizes are for seed 0 and are the same on every machine; "
        "means are\ngeometric. Sizes marked as published are other authors', and none of their "
        "times is shown.\nTimes are user plus system seconds of the whole command on one thread "
        f"of an {processor()}.\nA run is stopped after {CPU_LIMIT} s.\n"
    )
    sections = [
        introduction,
        speed_section(runs),
        competition_section(data, runs),
        completion_section(data, runs),
        real_section(runs),
        variable_section(data, runs),
    ]
    page = folder / "generate.md"
    _, heading, records = (page.read_text() if page.exists() else "").partition(RECORDS_HEADING)
    page.write_text("\n".join([*sections, heading + records]).rstrip() + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--yardstick", type=Path, required=True)
    parser.add_argument("--tway", type=Path, default=Path("build/tway"))
    parser.add_argument("--results", type=Path, default=Path("results"))
    parser.add_argument("--journal", type=Path, default=Path("build/generate-study.csv"))
    arguments = parser.parse_args()

    runs = read_journal(arguments.journal)
    with tempfile.TemporaryDirectory() as scratch, arguments.journal.open("a", 1) as journal:
        output = Path(scratch) / "suite.tsv"
        for case in list_cases(arguments.data):
            if case.key() not in runs:
                run = runs[case.key()] = measure(arguments.tway, case, output)
                print(*astuple(run), sep=",", file=journal)
        for run in measure_speed(arguments.tway, arguments.yardstick, output):
            runs[run.key()] = run
    write_results(arguments.results, arguments.data, runs)
    arguments.journal.unlink()


if __name__ == "__main__":
    main()
