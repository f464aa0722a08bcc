"""What comes in, and that the same comes back."""

import collections
import csv
import dataclasses
import enum
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
import tway
from conftest import combinations, program, random_rows

Case = collections.namedtuple("Case", "c0 c1 c2 c3 c4")
Record = dataclasses.make_dataclass("Record", Case._fields)

FORMS = {
    "dicts": lambda rows: rows,
    "tuple": tuple,
    "lists": lambda rows: [list(row.values()) for row in rows],
    "named tuples": lambda rows: [Case(**row) for row in rows],
    "dataclasses": lambda rows: [Record(**row) for row in rows],
    "columns": lambda rows: {name: [row[name] for row in rows] for name in rows[0]},
    "pandas": pd.DataFrame,
    "categories": lambda rows: pd.DataFrame(rows).astype("category"),
    "polars": pl.DataFrame,
    "numpy": lambda rows: np.array([list(row.values()) for row in rows]),
    "records": lambda rows: pd.DataFrame(rows).to_records(index=False),
}


def plainly(data):
    if isinstance(data, pd.DataFrame | pl.DataFrame):
        data = data.to_numpy()
    return data.tolist() if isinstance(data, np.ndarray) else data


@pytest.fixture(scope="module")
def programs_order(tmp_path_factory):
    path = tmp_path_factory.mktemp("suite") / "suite.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([Case._fields, *(row.values() for row in random_rows(1))])
    numbers = program("prioritize", path, "-t", 3, "--seed", "abc", "--format", "index")
    return [int(number) - 1 for number in numbers.split()]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gets_the_programs_order_and_comes_back(form, programs_order):
    rows = random_rows(1)
    data = FORMS[form](rows)
    result = tway.prioritize(data, strength=3, seed="abc")
    assert result.order == programs_order
    assert type(result.rows) is type(data)
    assert plainly(result.rows) == plainly(FORMS[form]([rows[at] for at in result.order]))
    assert tway.coverage(data, strength=2).required.covered == len(combinations(rows, 2))
    assert type(tway.prioritize(data, done=range(len(rows))).rows) is type(data)


def test_rows_are_the_callers_own_and_a_frame_keeps_its_index():
    rows = random_rows(2)
    result = tway.prioritize(rows)
    assert all(row is rows[at] for at, row in zip(result.order, result.rows, strict=True))
    frame = pd.DataFrame(rows, index=range(100, 130))
    assert tway.prioritize(frame).rows.index.tolist() == [100 + at for at in result.order]


def test_values_that_look_alike_stay_apart():
    Colour = enum.Enum("Colour", "RED")
    odd = [1, "1", 1.0, True, "True", None, " 1", "a\nb", "a\\nb", "\0", "\udc80", "", "*", "é"]
    odd += [[1], (1,), (True,), {"a": 1}, Colour.RED, "RED", math.nan, np.zeros(2), len]
    odd += [lambda: 1, lambda: 2, lambda: 3, "<lambda> #2"]
    suite = tway.generate({"x": odd, "y": [0, 1]})
    assert sorted(id(row["x"]) for row in suite) == sorted(map(id, odd * 2))
    assert tway.coverage(suite).required.covered == 2 * len(odd)
    assert tway.coverage(list(suite), model=suite.model).required.percent == 100


@pytest.mark.parametrize(
    "data",
    [
        [{"a": 1, "b": 1}, {"a": 2}, {"a": 1, "b": 2}],
        [{"a": 1, "b": 1}, {"a": 2, "b": math.nan}, {"a": 1, "b": 2}],
        [[1, 1], [2, "*"], [1, 2]],
        pd.DataFrame({"a": [1, 2, 1], "b": [1, None, 2]}),
        pd.DataFrame({"a": [1, 2, 1], "b": pd.array([1, None, 2], "Int64")}),
        pl.DataFrame({"a": [1, 2, 1], "b": [1, None, 2]}),
        np.ma.masked_equal([[1, 1], [2, 0], [1, 2]], 0),
    ],
)
def test_missing_cells_cover_nothing(data):
    measured = tway.coverage(data, strength=2, model={"a": [1, 2], "b": [1, 2]})
    assert (measured.required.covered, measured.required.total) == (2, 4)
    assert [list(values.values()) for values in measured.missing] == [[2, 1], [2, 2]]


def test_none_is_a_value_in_a_list_unless_it_is_unset():
    rows = [{"a": 1, "b": None}, {"a": 1, "b": 5}, {"a": 2, "b": 5}, {"a": 2, "b": None}]
    assert tway.coverage(rows, strength=2).required.covered == 4
    assert tway.coverage(rows, strength=2, unset=None).required.covered == 2


def test_columns_are_chosen_by_label_or_position():
    rows = random_rows(3)
    expected = len(combinations([{"c0": row["c0"], "c3": row["c3"]} for row in rows], 2))
    for data, choice in [
        (rows, {"columns": ["c0", "C3"]}),
        (rows, {"parameters": ["c3", "c0"]}),
        (rows, {"ignore": ["c1", 2, "c4"]}),
        (FORMS["numpy"](rows), {"columns": [0, 3]}),
        (pd.DataFrame(rows).set_axis([4, 3, 2, 1, 0], axis=1), {"columns": [4, 1]}),
    ]:
        assert tway.coverage(data, strength=2, **choice).required.covered == expected


def test_an_identifier_is_set_aside_with_a_note():
    rows = [{"id": at, **row} for at, row in enumerate(random_rows(4))]
    measured = tway.coverage(rows)
    assert measured.parameters == 5
    assert "identifier" in repr(measured)
    assert tway.coverage(rows[:9]).parameters == 5


def test_a_warning_points_at_the_caller():
    with pytest.warns(tway.TwayWarning, match="does nothing") as caught:
        tway.coverage(random_rows(4), lenient=True)
    assert caught[0].filename == __file__
    tway.coverage(random_rows(4), lenient=True, quiet=True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "data is empty"),
        (5, "not int"),
        ([1, 2], "all dicts, or all lists"),
        ([[1, 2], [1]], "row 1 of data has 1 cells"),
        (np.zeros(3), r"shape is \(3,\)"),
        (pd.DataFrame(columns=["a"]), "no rows"),
        ({"a": [1], "b": [1, 2]}, "tway.generate"),
        ({"a": 1}, "single row in a list"),
        ("no such file.csv", "no such file.csv"),
    ],
)
def test_bad_data_is_refused(data, message):
    with pytest.raises(tway.InputError, match=message):
        tway.prioritize(data)
