"""Time the installed wheel on a NumPy array, beside the program on the same rows in a file."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import tway

from bench.common import TWAY, duration, number, run, table


def main(file: Path) -> None:
    run(TWAY, "generate", "4^30", "-t", 5, "--method", "ipog", "-o", file)
    array = np.loadtxt(file, dtype=int, skiprows=1)
    programs, wheels = [], []
    for _ in range(5):
        program = run(TWAY, "prioritize", file, "-t", 5, "--format", "index")
        start = time.perf_counter()
        order = tway.prioritize(array, strength=5).order
        wheels.append(time.perf_counter() - start)
        programs.append(program.seconds)
        if [row + 1 for row in order] != list(map(int, program.out.split())):
            raise SystemExit("the orders differ")
    theirs, ours = statistics.median(programs), statistics.median(wheels)
    row = [duration(theirs), duration(ours), number(ours / theirs)]
    print(table(["Program", "Wheel", "Ratio"], [row]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "array.tsv"))
