"""Frames, arrays and lists as columns. None of their libraries is imported here."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from tway._options import Row, is_path, listed, whole
from tway._values import MISSING, is_truth
from tway.errors import InputError

if TYPE_CHECKING:
    from tway._model import Model


class ModelRows(list[Row]):
    """A list of rows that knows its model, which functions use where they are given none."""

    def __init__(self, rows: Iterable[Row], model: Model) -> None:
        super().__init__(rows)
        self.model = model


@dataclasses.dataclass
class Columns:
    labels: list[Any] | None
    """None if the columns have only positions."""
    cells: list[list[Any]]
    take: Callable[[list[int]], Any]
    """The rows at those positions, in the type that came in."""
    index: Any = None
    """A pandas frame's labels of its rows."""


def _library_of(data: object) -> str:
    libraries = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    return next(iter(libraries & {"pandas", "polars", "numpy"}), "")


def is_frame(data: object) -> bool:
    return bool(_library_of(data)) and hasattr(type(data), "columns")


def by_row(given: Any, keyword: str, columns: Columns | None) -> Any:
    """What has labels for its rows, as a Series does, is put in the order of the data's rows."""
    if isinstance(given, Mapping) and not any(isinstance(it, list) for it in given.values()):
        labels, items = list(given), list(given.values())
    elif _library_of(given) == "pandas" and hasattr(given, "iloc"):
        labels, items = given.index.tolist(), None
    else:
        return given
    index = columns.index.tolist() if columns and columns.index is not None else None
    if index is None and set(labels) != set(range(len(labels))):
        return given if items is None else _refuse_labels(keyword, "the data's rows have none")
    places = {label: place for place, label in enumerate(labels)}
    wanted = range(len(labels)) if index is None else index
    if labels == list(wanted):
        return given if items is None else items
    if len(places) < len(labels):
        _refuse_labels(keyword, "they repeat, and differ from the data's")
    if absent := [label for label in wanted if label not in places]:
        _refuse_labels(keyword, f"it lacks the data's {absent[0]!r}")
    order = [places[label] for label in wanted]
    return given.iloc[order] if items is None else [items[place] for place in order]


def _refuse_labels(keyword: str, why: str) -> NoReturn:
    raise InputError(
        f"{keyword} is matched by its labels, but {why}; a list or an array goes by position"
    )


def positions(given: Any, keyword: str, columns: Columns | None) -> list[int] | None:
    """The rows that `given` names: by position, as a mask, or by a pandas Index of their labels.
    None if it is a table."""
    if is_path(given) or is_frame(given) or isinstance(given, Mapping):
        return None
    is_pandas = _library_of(given) == "pandas"
    if is_pandas and not hasattr(given, "iloc") and columns and columns.index is not None:
        if not columns.index.is_unique or not given.isin(columns.index).all():
            _refuse_labels(keyword, "not each is that of exactly one row")
        return list(columns.index.get_indexer(given).tolist())
    items = listed(given)
    if items and all(map(is_truth, items)):
        if columns and len(items) != len(columns.cells[0]):
            raise InputError(
                f"{keyword} has {len(items):,} items for {len(columns.cells[0]):,} rows"
            )
        mask = by_row(given, keyword, columns) if is_pandas else items
        return [position for position, is_named in enumerate(mask) if is_named]
    if not all(hasattr(item, "__index__") and not hasattr(item, "__len__") for item in items):
        return None
    return [whole(f"a position in {keyword}", item, 0, 2**32 - 1) for item in items]


def read_columns(data: Any, keyword: str) -> Columns:
    library = _library_of(data)
    if is_frame(data):
        return _of_pandas(data) if library == "pandas" else _of_polars(data)
    if library == "numpy":
        return _of_numpy(data, keyword)
    if isinstance(data, Mapping):
        return _of_mapping(data, keyword)
    if isinstance(data, Iterable):
        return _of_rows(data if isinstance(data, list | tuple) else list(data), keyword)
    raise InputError(
        f"{keyword} must be a frame, a 2-D array, a list of rows or a path, not {type(data).__name__}"
    )


def _of_pandas(frame: Any) -> Columns:
    def cells_of(series: Any) -> list[Any]:
        if not series.hasnans:
            return list(series.tolist())
        # A missing cell has turned whole numbers into floats.
        restore = series.dtype.kind == "f" and (series.dropna() % 1 == 0).all()
        cells = zip(series.tolist(), series.isna().tolist(), strict=True)
        return [None if gap else int(cell) if restore else cell for cell, gap in cells]

    cells = [cells_of(series) for _, series in frame.items()]
    return Columns(frame.columns.tolist(), cells, lambda order: frame.iloc[order], frame.index)


def _of_polars(frame: Any) -> Columns:
    if hasattr(frame, "collect"):
        frame = frame.collect()
    cells = [series.to_list() for series in frame.get_columns()]
    return Columns(frame.columns, cells, lambda order: frame[order] if order else frame.clear())


def _of_numpy(array: Any, keyword: str) -> Columns:
    names = array.dtype.names
    if array.ndim != (1 if names else 2):
        raise InputError(f"{keyword} must have a row for each test, but its shape is {array.shape}")
    cells = [array[name].tolist() for name in names] if names else array.T.tolist()
    return Columns(list(names) if names else None, cells, lambda order: array[order])


def _of_mapping(data: Mapping[Any, Any], keyword: str) -> Columns:
    if any(isinstance(cells, str) or not isinstance(cells, Iterable) for cells in data.values()):
        raise InputError(f"{keyword} must map each name to a column; put a single row in a list")
    columns = {label: list(cells) for label, cells in data.items()}
    if len(set(map(len, columns.values()))) > 1:
        raise InputError(
            f"the columns of {keyword} differ in length; if they list each parameter's values, "
            "make a suite of them with tway.generate"
        )
    return Columns(
        list(columns),
        list(columns.values()),
        lambda order: {label: [cells[row] for row in order] for label, cells in columns.items()},
    )


def _named_cells(row: Any) -> Mapping[Any, Any] | None:
    if isinstance(row, Mapping):
        return row
    if dataclasses.is_dataclass(row):
        return {field.name: getattr(row, field.name) for field in dataclasses.fields(row)}
    return dict(zip(row._fields, row, strict=True)) if hasattr(row, "_fields") else None


def _of_rows(rows: list[Any] | tuple[Any, ...], keyword: str) -> Columns:
    def take(order: list[int]) -> Any:
        chosen = [rows[row] for row in order]
        if isinstance(rows, ModelRows):
            return ModelRows(chosen, rows.model)
        return tuple(chosen) if isinstance(rows, tuple) else chosen

    named = [cells for cells in map(_named_cells, rows) if cells is not None]
    if len(named) == len(rows):
        labels = list(dict.fromkeys(label for row in named for label in row))
        return Columns(
            labels, [[row.get(label, MISSING) for row in named] for label in labels], take
        )
    if named or any(isinstance(row, str | bytes) or not hasattr(row, "__len__") for row in rows):
        raise InputError(f"the rows of {keyword} must be all dicts, or all lists of cells")
    for position, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {position} of {keyword} has {len(row)} cells, but row 0 has {len(rows[0])}"
            )
    return Columns(None, [list(column) for column in zip(*rows, strict=True)], take)
