"""Run the throughput benchmarks and rewrite their figures, table and plots in results/."""

import argparse
import json
import subprocess
import tempfile

from bench.common import ROOT, TWAY, machine, run
from bench.throughput.figures import Figure, Record
from bench.throughput.pages import write_page
from bench.throughput.peer import race_submodlib
from bench.throughput.plots import draw_plots

ARRAYS = [("3^14", 4), ("6^12", 5), ("2^29", 6), ("6^30", 4), ("4^30", 5), ("6^30", 5)]
COUNTERS = ("combinations_per_second", "peak_bytes", "rows", "lines", "needed")


def run_tway_bench() -> list[Figure]:
    figures = []
    for shape, strength in ARRAYS:
        words = ["bench", shape, "-t", strength, "--backend", "cpu", "--format", "json"]
        timed = json.loads(run(TWAY, *words).out)
        figures += [
            Figure(
                kind=each["job"] if each in timed["runs"] else each["backend"],
                axes={"array": f"{shape} -t {strength}", "threads": str(each["threads"])},
                seconds=float(f"{each['seconds']:.4g}"),
                counters={name: float(f"{each[name]:.7g}") for name in COUNTERS if name in each},
            )
            for each in timed["runs"] + timed["baselines"]
        ]
    return figures


def run_google_benchmarks() -> list[Figure]:
    with tempfile.NamedTemporaryFile() as output:
        command = [
            str(TWAY.with_name("tway_bench")),
            f"--benchmark_out={output.name}",
            "--benchmark_min_time=0.3",
            "--benchmark_filter=^(sweep|kernel|pick|memory|adders)",
        ]
        subprocess.run(command, check=True)
        runs = json.load(output)["benchmarks"]
    figures = []
    for each in runs:
        kind, *axes = each["name"].removesuffix("/real_time").split("/")
        figures.append(
            Figure(
                kind=kind,
                axes=dict(axis.split("=") for axis in axes),
                seconds=float(f"{each['real_time'] / 1000:.4g}"),
                counters={name: float(f"{each[name]:.7g}") for name in COUNTERS if each.get(name)},
            )
        )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--redraw", action="store_true", help="only redo the table and the plots")
    options = parser.parse_args()

    stored = ROOT / "results/throughput.json"
    if not options.redraw:
        figures = run_tway_bench() + run_google_benchmarks() + race_submodlib(TWAY)
        head = json.dumps({"version": 2, "machine": machine()})
        lines = ",\n".join(map(json.dumps, figures))
        stored.write_text(f'{head[:-1]}, "figures": [\n{lines}\n]}}\n')
    record: Record = json.loads(stored.read_text())
    write_page(record, stored.with_suffix(".md"))
    draw_plots(record["figures"], stored.parent)


if __name__ == "__main__":
    main()
