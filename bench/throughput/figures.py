"""The shape of results/throughput.json."""

from typing import TypedDict


class Figure(TypedDict):
    kind: str
    axes: dict[str, str]
    seconds: float
    counters: dict[str, float]


class Record(TypedDict):
    version: int
    machine: str
    command: str
    figures: list[Figure]


def of_kind(figures: list[Figure], kind: str) -> dict[str, Figure]:
    """The figures of one kind, by array."""
    return {figure["axes"]["array"]: figure for figure in figures if figure["kind"] == kind}


def along(figures: list[Figure], axis: str) -> dict[str, Figure]:
    """The sweep over one axis, by its values."""
    return {f["axes"][axis]: f for f in figures if f["kind"] == "sweep" and axis in f["axes"]}
