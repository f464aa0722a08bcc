"""These tests run on the installed wheel: ./dev python."""

import itertools
import random
import subprocess
import sys
from pathlib import Path

import pytest
from box import Box

pytest_plugins = ["pytester"]

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"


@pytest.fixture
def box(tmp_path):
    return Box(tmp_path)


def program(*words, **how):
    """The output of the `tway` command that came with the wheel."""
    command = [Path(sys.executable).with_name("tway"), *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **how).stdout


def combinations(rows, strength):
    """Counted plainly, on the reprs of the values."""
    cells = [sorted((str(name), repr(value)) for name, value in row.items()) for row in rows]
    return {held for row in cells for held in itertools.combinations(row, strength)}


def product(model):
    return [dict(zip(model, row, strict=True)) for row in itertools.product(*model.values())]


def random_rows(seed, count=30):
    chance = random.Random(seed)
    values = [[1, 2, 3], ["x", "y"], [True, False], [0.5, 1.5, 2.5], ["a b", "c,d", 'e"']]
    return [{f"c{at}": chance.choice(its) for at, its in enumerate(values)} for _ in range(count)]
