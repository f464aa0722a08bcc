"""The plots of results/throughput.md."""

from pathlib import Path

from matplotlib import pyplot, ticker
from matplotlib.axes import Axes

from bench.throughput.figures import Figure, along, of_kind

SWEEPS = {
    "rows": "8 parameters of 10 values, strength 4",
    "strength": "24 parameters of 3 values",
    "threads": "30 parameters of 4 values, strength 5",
}
METHODS = {"algorithm1": "Algorithm 1", "lazy-greedy": "lazy greedy", "order": "tway"}


def start(title: str, across: str) -> Axes:
    _, axes = pyplot.subplots(figsize=(6, 3.4), layout="constrained")
    axes.set(title=title, xlabel=across, ylabel="seconds", yscale="log")
    axes.grid(alpha=0.3)
    return axes


def finish(file: Path) -> None:
    pyplot.savefig(file, metadata={"Date": None})
    pyplot.close()


def draw_sweep(figures: list[Figure], axis: str, file: Path) -> None:
    sweep = along(figures, axis)
    axes = start(SWEEPS[axis], axis)
    axes.plot([int(value) for value in sweep], [f["seconds"] for f in sweep.values()], marker="o")
    if axis == "rows":
        axes.set_xscale("log")
    else:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    if axis == "threads":
        axes.set(yscale="linear", ylim=(0, None))
    finish(file)


def draw_methods(figures: list[Figure], file: Path) -> None:
    axes = start("Time to order a whole array on one thread", "combinations that its rows hold")
    axes.set_xscale("log")
    for kind, label in METHODS.items():
        runs = of_kind(figures, kind, one_thread=True).values()
        held = [run["counters"]["combinations_per_second"] * run["seconds"] for run in runs]
        axes.scatter(held, [run["seconds"] for run in runs], label=label)
    axes.legend()
    finish(file)


def draw_plots(figures: list[Figure], folder: Path) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tway"})
    for axis in SWEEPS:
        draw_sweep(figures, axis, folder / f"time-by-{axis}.svg")
    draw_methods(figures, folder / "time-by-method.svg")
