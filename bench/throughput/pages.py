"""The text of results/throughput.md."""

from collections.abc import Iterable
from pathlib import Path

from bench.common import duration, number, table
from bench.throughput.figures import Figure, Record, along, of_kind

Rows = Iterable[list[str]]


def times(slower: Figure | None, faster: Figure) -> str:
    return f"{number(slower['seconds'] / faster['seconds'])}×" if slower else ""


def rate(figure: Figure) -> str:
    return number(figure["counters"]["combinations_per_second"] / 1e9)


def run_cells(run: Figure) -> list[str]:
    peak = f"{number(run['counters']['peak_bytes'] / 2**20)} MB"
    return [f"{run['counters']['rows']:,.0f}", duration(run["seconds"]), rate(run), peak]


RUN_HEADER = ["Rows", "Time", "Billion/s", "Peak memory"]


def job_table(figures: list[Figure], job: str, baselines: dict[str, str]) -> str:
    alone = of_kind(figures, job, one_thread=True)
    return table(
        ["Array", "Rows", "All cores", "Billion/s", "One thread", *baselines.values()],
        (
            [f"`{name}`", f"{run['counters']['rows']:,.0f}", duration(run["seconds"]), rate(run)]
            + [duration(alone[name]["seconds"])]
            + [times(of_kind(figures, kind).get(name), alone[name]) for kind in baselines]
            for name, run in of_kind(figures, job).items()
        ),
    )


def floor_rows(figures: list[Figure]) -> Rows:
    for name, run in of_kind(figures, "order", one_thread=True).items():
        if run["seconds"] < 0.02:
            continue
        memory, adders = of_kind(figures, "memory")[name], of_kind(figures, "adders")[name]
        moving, adding = (part["seconds"] * part["counters"]["needed"] for part in (memory, adders))
        yield [
            f"`{name}`",
            f"{number(memory['counters']['lines'] * 64 / 2**30)} GB",
            duration(moving),
            f"{number(adders['counters']['lines'] * 3 / 1e6)} million",
            duration(adding),
            f"{number(run['seconds'] / max(moving, adding))}×",
        ]


def sweep_rows(figures: list[Figure]) -> Rows:
    for axis in ("rows", "strength", "parameters", "values", "threads", "backend"):
        for value, run in along(figures, axis).items():
            yield [f"{axis} {value}", f"`{run['axes']['array'].split('x')[0]}`", *run_cells(run)]


def kernel_table(figures: list[Figure]) -> str:
    rates: dict[str, dict[str, str]] = {}
    for figure in figures:
        if figure["kind"] == "kernel":
            axes = figure["axes"]
            rates.setdefault(f"{axes['kernel']}, `{axes['array']}`", {})[axes["isa"]] = rate(figure)
    sets = list(next(iter(rates.values())))
    return table(["Kernel", *sets], ([name, *by_set.values()] for name, by_set in rates.items()))


def peer_table(figures: list[Figure]) -> str:
    theirs = of_kind(figures, "submodlib")
    if not theirs:
        return "Not measured: submodlib did not install."
    return table(
        ["Array", "Rows", "tway", "submodlib", "Ratio"],
        (
            [name, f"{run['counters']['rows']:,.0f}", duration(run["seconds"])]
            + [duration(theirs[name]["seconds"]), times(theirs[name], run)]
            for name, run in of_kind(figures, "process").items()
        ),
    )


def write_page(record: Record, file: Path) -> None:
    figures = record["figures"]
    picks = " and ".join(
        f"{duration(f['seconds'])} among {int(f['axes']['rows']):,} candidates"
        for f in figures
        if f["kind"] == "pick"
    )
    file.write_text(f"""# Throughput

Written by `./dev bench` on: {record["machine"]}.
The figures are also in [throughput.json](throughput.json), and
[docs/benchmarks.md](../docs/benchmarks.md) says what each one measures.

## Whole arrays

Each line is from `tway bench ARRAY --backend cpu`. A ratio says how many times as long a baseline takes
for the same result, with one thread on both sides. It is left out where that would take over some seconds.

Ordering:

{job_table(figures, "order", {"algorithm1": "Algorithm 1", "lazy-greedy": "Lazy greedy"})}

Coverage:

{job_table(figures, "coverage", {"plain-pass": "Plain pass"})}

![Time by method](time-by-method.svg)

## Distance from the floor

The floor is the longer of the two times, and the run is on one thread too.

{table(["Array", "Bytes", "Time", "Vector operations", "Time", "Run / floor"], floor_rows(figures))}

## One axis at a time

{table(["Axis", "Array", *RUN_HEADER], sweep_rows(figures))}

![Time by rows](time-by-rows.svg)
![Time by strength](time-by-strength.svg)
![Time by threads](time-by-threads.svg)

## Kernels

Billions of combinations a second on one thread.

{kernel_table(figures)}

A pick takes {picks}.

## Beside submodlib

tway is timed as a whole process. For submodlib only the call of its lazy greedy optimizer is timed.

{peer_table(figures)}
""")
