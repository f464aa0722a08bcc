"""The caller's objects as the text that the library knows values by, and back."""

from __future__ import annotations

import json
import math
import re
from array import array
from collections.abc import Iterable
from datetime import timedelta
from enum import Enum
from typing import Any

from tway import _core

Key = tuple[type, Any]


class Missing(Enum):
    CELL = 0


MISSING = Missing.CELL
_MISSING_TYPES = {"Missing", "NAType", "NaTType", "MaskedConstant"}
# Among the types of one of these, equal objects are the same value. True equals 1.
_PLAIN_TYPES = [{str, int, type(None), Missing}, {str, bool, type(None), Missing}]


def _native(value: Any) -> Any:
    """A NumPy number as Python's own."""
    is_scalar = type(value).__module__ == "numpy" and not hasattr(value, "__len__")
    return value.item() if is_scalar and hasattr(value, "dtype") else value


def key_of(value: Any) -> Key:
    """Equal for what a tester would call the same value: 1, 1.0 and True are three."""
    value = _native(value)
    if isinstance(value, float | list | dict | set | bytearray):
        return type(value), repr(value)
    if type(value) is tuple:
        return tuple, tuple(map(key_of, value))
    try:
        hash(value)
    except TypeError:
        is_record = hasattr(value, "__dataclass_fields__")
        return type(value), repr(value) if is_record else id(value)
    return str if isinstance(value, str) else type(value), value


def text_of(value: Any) -> str:
    value = _native(value)
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, Enum):
        return value.name
    text = str(getattr(value, "__name__", value) if callable(value) else value)
    return text if text.isprintable() else repr(text)[1:-1]


def amount_text(value: Any) -> str:
    """A number is spelled so that it has one reading: 1.234 is no thousand, and 1e-07 no text."""
    if not isinstance(value := _native(value), float):
        return text_of(value)
    text = f"{value:.9f}".rstrip("0").rstrip(".")
    return text + "0" if re.search(r"\.\d{3}$", text) else text


def is_truth(value: object) -> bool:
    """Python's or NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def is_missing(value: Any) -> bool:
    value = _native(value)
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in _MISSING_TYPES


class Vocabulary:
    """The values of one parameter. Different objects get different texts, unless there is a
    `parent`: then they stand for its values, as "3.11" from a file may for the number."""

    def __init__(self, parent: Vocabulary | None = None) -> None:
        self._parent = parent
        self._texts: dict[Key, str] = {}
        self._objects: dict[str, Any] = {}

    @classmethod
    def of(cls, parameter: _core.Parameter) -> Vocabulary:
        """For a parameter from a file, whose values are text unless JSON or YAML gave a type."""
        vocabulary = cls()
        for text, is_json in zip(parameter.values, parameter.json, strict=False):
            if is_json:
                vocabulary._remember(json.loads(text or "null"), text)
        return vocabulary

    def __getstate__(self) -> tuple[Vocabulary | None, dict[str, Any]]:
        return self._parent, self._objects

    def __setstate__(self, state: tuple[Vocabulary | None, dict[str, Any]]) -> None:
        self._parent, self._objects = state
        self._texts = {key_of(value): text for text, value in self._objects.items()}

    def __getitem__(self, text: str) -> Any:
        for vocabulary in (self._parent, self):
            if vocabulary is not None and text in vocabulary._objects:
                return vocabulary._objects[text]
        # A model file may say "true" where the caller has True.
        word = text.capitalize()
        return self._objects.get(word, text) if word in ("True", "False", "None") else text

    def _remember(self, value: Any, text: str) -> str:
        self._texts[key_of(value)] = text
        self._objects.setdefault(text, value)
        return text

    def _known(self, key: Key) -> str | None:
        if key in self._texts or self._parent is None:
            return self._texts.get(key)
        return self._parent._known(key)

    def add(self, value: Any) -> str:
        known = self._known(key_of(value))
        if known is None and self._parent is not None:
            # A frame's whole numbers turn into floats when one of them is missing.
            number = _native(value)
            if type(number) is float and number.is_integer():
                known = self._parent._known(key_of(int(number)))
            elif type(number) is int and abs(number) < 2**53:
                known = self._parent._known(key_of(float(number)))
        if known is not None:
            return known
        text = plain = text_of(value)
        count = 1
        while self._parent is None and text and text in self._objects:
            count = 2 if count == 1 else max(count, len(self._objects)) + 1
            text = f"{plain} #{count}"
        return self._remember(value, text)

    def spell(self, cells: list[Any], gap: str) -> list[str]:
        """A missing cell is the model's None or NaN if it lists one, and otherwise `gap`. So is a
        key that a row lacks."""

        def spell_one(value: Any) -> str:
            if not is_missing(value):
                return self.add(value)
            for null in () if value is MISSING else (value, None, math.nan):
                if (known := self._known(key_of(null))) is not None:
                    return known
            self._objects.setdefault(gap, value)
            return gap

        keys, types = cells, set(map(type, cells))
        if types == {float}:
            # Their bits tell 0.0 from -0.0, and make every NaN one value.
            keys = array("q", array("d", cells).tobytes()).tolist()
        elif not any(types <= plain for plain in _PLAIN_TYPES):
            return list(map(spell_one, cells))
        distinct = dict(zip(keys, cells, strict=True))
        texts = {key: spell_one(value) for key, value in distinct.items()}
        return list(map(texts.__getitem__, keys))


def decode_rows(
    suite: _core.Suite, columns: Iterable[tuple[Any, Vocabulary]]
) -> list[dict[Any, Any]]:
    """As dicts of the caller's objects, from each column's label and values. Unset cells are left
    out."""
    meanings = [
        (label, {code: vocabulary[text] for code, text in enumerate(parameter.values)})
        for (label, vocabulary), parameter in zip(columns, suite.parameters, strict=True)
    ]
    cells, width = suite.cells, len(meanings)
    return [
        {
            label: value
            for (label, values), code in zip(meanings, cells[start : start + width], strict=True)
            if (value := values.get(code, MISSING)) is not MISSING
        }
        for start in range(0, len(cells), width)
    ]
