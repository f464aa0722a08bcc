"""Cuts, shards and orders pytest's tests by their parameters, if one of its options is given."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from typing import Any

import pytest

from tway import Error, _core
from tway.pytest_plugin.marker import parametrize


def _whole(given: str, least: int = 1) -> int:
    if not given.isdecimal() or int(given) < least:
        raise argparse.ArgumentTypeError(f"{given!r} is not a whole number from {least}")
    return int(given)


def _amount(parse: Callable[[str], float], example: str) -> Callable[[str], tuple[float, bool]]:
    def amount(given: str) -> tuple[float, bool]:
        """The number, and whether it is a percentage. xdist can send only plain types."""
        try:
            if not given.endswith("%"):
                return parse(given), False
            if 0 < float(given[:-1]) <= 100:
                return float(given[:-1]), True
        except (Error, ValueError):
            pass
        raise argparse.ArgumentTypeError(f"{given!r} is not {example}, or a percentage up to 100%")

    return amount


def _shard(given: str) -> tuple[int, int]:
    parts = re.fullmatch(r"(\d+)/(\d+)", given)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise argparse.ArgumentTypeError(f"{given!r} is not I/N with I from 1 to N, such as 2/3")
    return int(parts[1]), int(parts[2])


_OPTIONS: dict[str, dict[str, Any]] = {
    "--tway-cover": {
        "action": "store_true",
        "help": "Keep every test function, parametrize entry and pair of entries, and cut the rest",
    },
    "--tway-limit": {
        "metavar": "N|P%",
        "type": _amount(_whole, "a number of cases"),
        "help": "Run that many cases: last failures, then each function, each entry, and pairs",
    },
    "--tway-budget": {
        "metavar": "TIME|P%",
        "type": _amount(_core.parse_duration, "a time such as 90s, 5m or 1:30"),
        "help": "Run what fits a time such as 90s or 5m, by the durations of earlier runs",
    },
    "--tway-shard": {"metavar": "I/N", "type": _shard, "help": "Run only part I of N of the cases"},
    "--tway-durations": {
        "metavar": "FILE",
        "action": "append",
        "help": "JSON with each test's seconds, for a budget and to balance shards. May be repeated",
    },
    "--tway-strength": {
        "metavar": "N",
        "type": int,
        "choices": range(1, 17),
        "help": "How many entries a combination has (default 2, for pairs)",
    },
    "--tway-seed": {
        "metavar": "TEXT",
        "help": "Choose other cases for each text, such as a commit's hash",
    },
    "--tway-follow-up": {
        "metavar": "N",
        "type": lambda given: _whole(given, least=0),
        "help": "After failures, run up to N of the cases that were cut to tell the suspects apart",
    },
    "--tway": {"action": "store_true", "help": "Run everything, the cases that add the most first"},
    "--tway-keep-order": {
        "action": "store_true",
        "help": "Only record durations and explain failures, in pytest's order",
    },
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tway", "cutting, sharding and ordering tests by their parameters")
    for flag, declaration in _OPTIONS.items():
        group.addoption(flag, default=None, **declaration)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "tway(name=values, ..., strength=2, constraints=()): parametrize by a covering array",
    )
    if any(config.getoption(flag) is not None for flag in _OPTIONS):
        # This needs some of pytest's private parts, which must not break a run without options.
        from tway.pytest_plugin.session import Session

        config.pluginmanager.register(Session(config), "tway-session")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    for marker in metafunc.definition.iter_markers("tway"):
        try:
            parametrize(metafunc, marker)
        except (Error, TypeError) as error:
            problem = f"{metafunc.definition.nodeid}: the tway marker: {error}"
            raise pytest.fail.Exception(problem, pytrace=False) from None
