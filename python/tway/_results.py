"""What the results share: figures that are worked out when asked for, and display."""

from __future__ import annotations

import html
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from tway._options import Table
from tway.errors import Error

Value = TypeVar("Value")

_ROWS_SHOWN = 30


class Later(Generic[Value]):
    """A part of a result that costs further passes, and is worked out once it is read. Another
    process gets it only if it was read before, or if it is `always_sent`."""

    def __init__(self, compute: Callable[[], Value], always_sent: bool = False) -> None:
        self._compute: Callable[[], Value] | None = compute
        self._always_sent = always_sent
        self._value: list[Value] = []

    def __getstate__(self) -> dict[str, Any]:
        if self._always_sent:
            self.get()
        return {**vars(self), "_compute": None}

    def get(self) -> Value:
        if compute := self._compute:
            self._value, self._compute = [compute()], None
        if not self._value:
            raise Error("this result was copied or pickled; read that part of it beforehand")
        return self._value[0]


def curves_of(steps: Table) -> Table:
    curves: Table = {"strength": [], "position": [], "covered": []}
    strength = 1
    while (uvcds := steps.get(f"uvcd_{strength}")) is not None:
        curves["strength"] += [strength] * len(uvcds)
        curves["position"] += steps["rank"]
        curves["covered"] += itertools.accumulate(uvcds)
        strength += 1
    return curves


def page_as_html(page: Later[str] | str) -> str | None:
    """In a frame, which keeps its scripts and styles apart from the notebook's."""
    try:
        text = page if isinstance(page, str) else page.get()
    except Error:
        return None
    style = "width: 100%; height: 48em; border: 0"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(text)}"></iframe>'


def rows_as_html(rows: list[Mapping[Any, Any]] | list[dict[Any, Any]], caption: str) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    shown = rows[:_ROWS_SHOWN]
    labels = list(dict.fromkeys(label for row in shown for label in row))
    lines = [line("td", (row.get(label, "*") for label in labels)) for row in shown]
    if len(rows) > len(shown):
        lines.append(line("td", "…" * len(labels)))
    return f"<p>{html.escape(caption)}</p><table>{line('th', labels)}{''.join(lines)}</table>"
