"""picture.py TWAY: draws the README's picture, results/coverage-curves.svg."""

import csv
import subprocess
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[2]


def curve(tway: str, strategy: str) -> list[float]:
    """The share of the suite's pairs that its first rows hold, from none of them."""
    command = [tway, "prioritize", str(ROOT / "examples/checkout/suite.csv")]
    command += ["-t", "2", "--strategy", strategy, "--annotate", "--quiet"]
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    shares = [float(row["tway_coverage"]) for row in csv.DictReader(table.splitlines())]
    return [0, *(100 * share / shares[-1] for share in shares)]


def main(tway: str) -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tway"})
    figure = Figure(figsize=(6.4, 2.8), layout="constrained")
    axes = figure.subplots()
    axes.plot(curve(tway, "asps"), label="tway's order", linewidth=2.5)
    axes.plot(curve(tway, "original"), label="the file's order", color="grey")
    axes.set(xlabel="Checkout tests run", ylabel="Pairs of values tried, %")
    axes.set(xlim=(0, None), ylim=(0, 103))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(ROOT / "results/coverage-curves.svg", metadata={"Date": None})


if __name__ == "__main__":
    main(sys.argv[1])
