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
    figures: list[Figure]


def of_kind(figures: list[Figure], kind: str, one_thread: bool = False) -> dict[str, Figure]:
    """The figures of one kind, by array. Those of the most threads, unless one is asked for."""
    chosen = sorted(
        (figure for figure in figures if figure["kind"] == kind),
        key=lambda figure: int(figure["axes"].get("threads", 1)) * (-1 if one_thread else 1),
    )
    return {figure["axes"]["array"]: figure for figure in chosen}


def along(figures: list[Figure], axis: str) -> dict[str, Figure]:
    """The sweep over one axis, by its values."""
    return {f["axes"][axis]: f for f in figures if f["kind"] == "sweep" and axis in f["axes"]}
