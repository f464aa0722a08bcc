"""Time each option beside the plain job, and print the table of results/options.md."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.common import TWAY, Command, duration, in_turn, number, random_suite, run, table

TALL = [3, 5, 2, 8, 4, 6, 10, 3, 7, 2]


def with_column(suite: Path, name: str, cells: list[str]) -> Path:
    chance = random.Random(1)
    header, *lines = suite.read_text().splitlines()
    file = suite.with_stem(f"{suite.stem}-{name}")
    body = "".join(f"{line},{chance.choice(cells)}\n" for line in lines)
    file.write_text(f"{header},{name}\n{body}")
    return file


def beside(name: str, plain: Command, options: dict[str, Command]) -> Iterator[list[str]]:
    first, *others = in_turn(plain, *([*plain, *words] for words in options.values()))
    yield [name, "", duration(first.seconds), ""]
    for option, usage in zip(options, others, strict=True):
        ratio = f"{number(usage.seconds / first.seconds)}×"
        yield ["", f"`{option}`", duration(usage.seconds), ratio]


def tall(folder: Path, rows: int) -> Iterator[list[str]]:
    suite = random_suite(folder / "tall.csv", rows, TALL)
    past = random_suite(folder / "past.csv", 2000, TALL, seed=1)
    history = with_column(past, "result", ["pass"] * 9 + ["fail"])
    weighted = with_column(suite, "weight", [str(n) for n in range(1, 100)])
    yield from beside(
        f"`prioritize -t 3`, {rows:,} rows",
        [TWAY, "prioritize", weighted, "-t", 3, "--ignore", "weight", "--format", "index"],
        {
            "--priority": ["--priority", "weight"],
            "--favour": ["--favour", "p2=v1:3"],
            "--history": ["--history", history],
            "--cost": ["--cost", "weight"],
            "--switch-cost": ["--switch-cost", "p2=5"],
            "--until": ["--until", "95%"],
            "--shard": ["--shard", "2/4"],
            "--report": ["--report", folder / "report.html"],
        },
    )


def gappy(folder: Path) -> Iterator[list[str]]:
    array, report = folder / "array.tsv", ["--report", folder / "report.html"]
    lines = run(TWAY, "generate", "4^30", "-t", 5, "--method", "ipog").out.splitlines(True)
    array.write_text("".join(lines[:-10]))
    yield from beside(
        "`coverage -t 5`, `4^30` less ten rows",
        [TWAY, "coverage", array, "-t", 5],
        {"--missing": ["--missing"], "--report": report},
    )
    yield from beside(
        "`prioritize -t 5`, the same",
        [TWAY, "prioritize", array, "-t", 5],
        {"--annotate": ["--annotate"], "--limit 100 --effort 1": ["--limit", 100, "--effort", 1]},
    )
    wide = random_suite(folder / "wide.csv", 30, [2] * 3000)
    yield from beside(
        "`prioritize -t 2`, 3,000 columns",
        [TWAY, "prioritize", wide, "-t", 2],
        {"--report": report},
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        place = Path(scratch)
        figures = [*tall(place, 100_000), *tall(place, 1_000_000), *gappy(place)]
    print(table(["Job", "Option", "Time", "Times the plain job"], figures))
