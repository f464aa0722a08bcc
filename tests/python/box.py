"""A scratch folder in which a case writes files and runs tway."""

import csv
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

TWAY = Path(sys.executable).with_name("tway")
DATA = Path(__file__).resolve().parents[3] / "shared/data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are absent")
PAIRS = "OS,DB\nlinux,pg\nlinux,my\nmac,pg\nmac,my\n"


def refused(done: subprocess.CompletedProcess, *words: str) -> bool:
    return done.returncode == 2 and all(word in done.stderr for word in words)


def rows_of(done: subprocess.CompletedProcess, separator: str = "\t") -> list[dict[str, str]]:
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout), delimiter=separator))


def junit(*cases: tuple, suite: str = 'name="all"') -> str:
    """Each case is the attributes of a <testcase>, and whether it failed."""
    lines = (
        f"<testcase {attributes}>{'<failure/>' * failed}</testcase>\n"
        for attributes, failed in cases
    )
    return f"<testsuite {suite}>\n{''.join(lines)}</testsuite>\n"


class Box:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def start(self, *words: object) -> subprocess.CompletedProcess:
        return subprocess.run(
            words, cwd=self.folder, check=False, capture_output=True, text=True, timeout=120
        )

    def tway(self, line: str) -> subprocess.CompletedProcess:
        return self.start(TWAY, *shlex.split(line))

    def json(self, line: str) -> dict:
        command, _, rest = line.partition(" ")
        done = self.tway(f"{command} --format json {rest}")
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def order(self, line: str) -> list[int]:
        done = self.tway(f"prioritize {line} --format index")
        assert done.returncode == 0, done.stderr
        return [int(row) for row in done.stdout.split()]

    def pairs(self, line: str) -> tuple[int, int]:
        required = self.json(f"coverage {line} -t 2")["required"]
        return required["covered"], required["total"]

    def culprit(self, line: str) -> dict:
        return self.json(f"locate {line}")["candidates"][0]["values"]

    def pytest(self, line: str) -> subprocess.CompletedProcess:
        options = ["-q", "--tb=no", *([] if "randomly" in line else ["-pno:randomly"])]
        return self.start(sys.executable, "-m", "pytest", *options, *shlex.split(line))

    def collected(self, line: str) -> list[str]:
        return [name for name in self.pytest(f"--co {line}").stdout.splitlines() if "::" in name]
