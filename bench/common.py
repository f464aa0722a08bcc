"""The timer and the table writer of all benchmark scripts. Run a script from the repository's root,
as in `python3 -m bench.throughput.options`."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TWAY = Path(os.environ.get("TWAY", ROOT / "build/tway"))

Command = Sequence[object]


@dataclass(order=True)
class Usage:
    seconds: float
    """By the wall clock."""
    cpu_seconds: float
    megabytes: float
    out: str
    err: str
    exit_code: int


def run(*command: object, check: bool = True) -> Usage:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err)
        _, status, used = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = code = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        cpu = used.ru_utime + used.ru_stime
        usage = Usage(seconds, cpu, used.ru_maxrss / 1024, out.read(), err.read(), code)
    if check and code:
        raise SystemExit(f"{child.args!r} failed: {usage.err}")
    return usage


def in_turn(*commands: Command, rounds: int = 3, check: bool = True) -> list[Usage]:
    """The median run of each. Taking turns spreads the machine's moods over all of them."""
    runs = [[run(*command, check=check) for command in commands] for _ in range(rounds)]
    return [sorted(each)[rounds // 2] for each in zip(*runs, strict=True)]


def machine() -> str:
    info = json.loads(run(TWAY, "info", "--format", "json").out)
    return f"{info['processor']}, {info['threads']} cores, {info['backends'][-1]}"


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in [header, rule, *rows])


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    if seconds < 1e-4:
        return f"{number(seconds * 1e6)} µs"
    return f"{number(seconds * 1e3)} ms" if seconds < 1 else f"{number(seconds)} s"


def random_suite(file: Path, rows: int, value_counts: Sequence[int], seed: int = 0) -> Path:
    """Writes a CSV file of seeded random rows, with the columns p1, p2 and so on."""
    chance = random.Random(seed)
    columns = [chance.choices([f"v{n}" for n in range(count)], k=rows) for count in value_counts]
    names = [f"p{n + 1}" for n in range(len(value_counts))]
    file.write_text("".join(f"{','.join(row)}\n" for row in [names, *zip(*columns, strict=True)]))
    return file
