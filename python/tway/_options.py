"""The shapes in which keywords come."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeGuard

from tway.errors import InputError

FilePath: TypeAlias = "str | os.PathLike[str]"
Row: TypeAlias = dict[Any, Any]
Table: TypeAlias = dict[str, list[Any]]
"""Columns by name, as the constructors of pandas' and polars' frames take them."""


@contextmanager
def naming(keyword: str) -> Iterator[None]:
    """For the library's readers of one value, which do not know whose it is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{keyword}: {error}") from None


def is_path(given: object) -> TypeGuard[FilePath]:
    return isinstance(given, str | os.PathLike)


def listed(given: Any) -> list[Any]:
    """One item stands for a list of it, and None for an empty one."""
    if given is None:
        return []
    return [given] if is_path(given) or not isinstance(given, Iterable) else list(given)


def whole(keyword: str, given: Any, low: int, high: int) -> int:
    try:
        number = operator.index(given)
    except TypeError:
        number = low - 1
    if isinstance(given, bool) or not low <= number <= high:
        raise InputError(f"{keyword} must be a whole number from {low} to {high:,}, not {given!r}")
    return number
