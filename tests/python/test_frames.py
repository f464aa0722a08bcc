"""Data in memory means what it means in pandas."""

import sys

import pandas
import pytest
import tway

FRAME = pandas.DataFrame({"threads": [1, 2, None, 1], "os": ["a", "b", "b", "b"]})


def test_a_slice_matches_its_frame():
    assert sorted(tway.prioritize(FRAME, done=FRAME.iloc[:2]).order) == [2, 3]


def test_a_whole_float_matches_the_model_s_integer():
    assert (
        tway.coverage(
            FRAME.dropna(), model={"threads": [1, 2], "os": ["a", "b"]}, strength=2
        ).required.covered
        == 3
    )


def test_a_frame_and_its_records_have_one_coverage():
    rows = [
        {"proxy": None, "os": "linux"},
        {"proxy": "http", "os": "linux"},
        {"proxy": "http", "os": "mac"},
    ]
    required = tway.coverage(pandas.DataFrame(rows), strength=2).required
    assert (required.covered, required.total) == (3, 4)


def test_a_series_goes_by_its_labels():
    frame = pandas.DataFrame(
        {"db": ["pg", "pg", "lite", "lite"], "tls": [0, 1, 0, 1]}, index=list("abcd")
    )
    minutes = pandas.Series({"d": 60, "a": 1, "b": 2, "c": 3})
    assert sorted(tway.prioritize(frame, cost=minutes, budget=10).rows.index) == ["a", "b", "c"]


@pytest.mark.parametrize("name", ["upstream", "result"])
def test_a_parameter_is_not_taken_for_the_outcome_of_a_run(name):
    suite = tway.generate({name: ["ok", "error"], "os": ["a", "b"], "tls": [True, False]})
    found = tway.locate(
        list(suite) if name == "upstream" else suite,
        run=lambda row: not (row["os"] == "a" and row["tls"]),
    )
    assert found.candidates[0].values == {"os": "a", "tls": True}


def test_a_scorer_survives_two_threads(box):
    box.write(
        "two.py",
        """
import random, threading, tway
chance = random.Random(1)
rows = [[chance.randrange(3) for _ in range(30)] for _ in range(2000)]
for _ in range(12):
    scorer = tway.Scorer(rows, strength=3, threads=1)
    def work(start):
        for row in range(start, len(rows), 2):
            scorer.take(row), scorer.best()
    threads = [threading.Thread(target=work, args=(start,)) for start in (0, 1)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    assert len(scorer.order) == len(rows)
""",
    )
    assert box.start(sys.executable, "two.py").returncode == 0
