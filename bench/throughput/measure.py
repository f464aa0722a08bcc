"""Run the throughput benchmarks and rewrite their figures, table and plots in results/."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from figures import Figure, Record
from pages import write_page
from peer import race_submodlib
from plots import draw_plots

ROOT = Path(__file__).resolve().parents[2]
COUNTERS = ("combinations_per_second", "peak_bytes", "rows", "lines", "needed")


def run_benchmarks(arguments: list[str]) -> list[Figure]:
    with tempfile.NamedTemporaryFile() as output:
        command = [str(ROOT / "build/tway_bench"), f"--benchmark_out={output.name}", *arguments]
        subprocess.run(command, check=True)
        runs = json.load(output)["benchmarks"]
    figures = []
    for run in runs:
        if run.get("error_occurred"):
            raise SystemExit(f"{run['name']}: {run['error_message']}")
        kind, *axes = run["name"].removesuffix("/real_time").split("/")
        figures.append(
            Figure(
                kind=kind,
                axes=dict(axis.split("=") for axis in axes),
                seconds=float(f"{run['real_time'] / 1000:.4g}"),
                counters={name: float(f"{run[name]:.7g}") for name in COUNTERS if run.get(name)},
            )
        )
    return figures


def describe_machine() -> str:
    info = subprocess.check_output([ROOT / "build/tway", "info", "--format", "json"])
    model = re.search(r"Model name:\s*(.*)", subprocess.check_output(["lscpu"], text=True))
    backends = ", ".join(json.loads(info)["backends"])
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else 'unknown processor'}, {cores} cores ({backends})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arrays", type=Path, help="a folder of ca.STRENGTH.*.txt files")
    parser.add_argument("--redraw", action="store_true", help="only redo the table and the plots")
    options = parser.parse_args()

    stored = ROOT / "results/throughput.json"
    if not options.redraw:
        folder = [str(options.arrays)] if options.arrays else []
        figures = run_benchmarks(["--benchmark_min_time=0.3", *folder])
        figures += race_submodlib(ROOT / "build/tway")
        command = "./dev bench" + (" FOLDER" if folder else "")
        head = json.dumps({"version": 1, "machine": describe_machine(), "command": command})
        lines = ",\n".join(map(json.dumps, figures))
        stored.write_text(f'{head[:-1]}, "figures": [\n{lines}\n]}}\n')
    record: Record = json.loads(stored.read_text())
    write_page(record, stored.with_suffix(".md"))
    draw_plots(record["figures"], stored.parent)


if __name__ == "__main__":
    main()
