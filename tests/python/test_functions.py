"""The five functions, against the program and against plain counts."""

import csv
import datetime
import itertools
import json
import re

import pandas as pd
import pytest
import tway
from conftest import EXAMPLES, combinations, product, program, random_rows

SHOP = EXAMPLES / "checkout"
MODEL = {"os": ["linux", "mac", "win"], "py": [3.11, 3.12], "tls": [True, False], "n": [1, 2, 4]}


def flags(keywords):
    words = []
    for keyword, value in keywords.items():
        flag = "--" + keyword.replace("_", "-")
        if isinstance(value, dict):
            words += [word for item in value.items() for word in (flag, "=".join(map(str, item)))]
        else:
            value = ",".join(map(str, value)) if isinstance(value, list) else value
            words += [flag] if value is True else [flag, value]
    return words


@pytest.mark.parametrize(
    "keywords",
    [
        {"ignore": "Minutes", "strategy": "icbp", "strength": 3, "limit": "40%"},
        {"ignore": "Minutes", "weights": [0.5, 0, 10], "seed": 7},
        {"model": SHOP / "model.pict", "until": "90%", "effort": 1},
        {"model": SHOP / "model.pict", "parameters": ["Browser", "Region", "Device"]},
        {"cost": "Minutes", "budget": 30, "switch_cost": {"Browser": 1.5}},
        {"cost": "Minutes", "budget": "50%", "shard": "2/3"},
        {"priority": "Minutes", "favour": {"Region": "UK"}},
        {"ignore": "Minutes", "done": SHOP / "done.csv", "first": SHOP / "smoke.csv"},
        {"ignore": "Minutes", "strength": 3, "sample": 8},
    ],
)
def test_prioritize_agrees_with_the_program(keywords):
    numbers = program("prioritize", SHOP / "suite.csv", "--format", "index", *flags(keywords))
    for data in (SHOP / "suite.csv", pd.read_csv(SHOP / "suite.csv")):
        order = tway.prioritize(data, **keywords).order
        assert [at + 1 for at in order] == list(map(int, numbers.split()))


def test_what_stands_beside_a_suite_may_be_in_memory(tmp_path):
    frame = pd.read_csv(SHOP / "suite.csv")
    past = frame.assign(Result=["fail" if it == "UK" else "pass" for it in frame.Region])
    past.to_csv(tmp_path / "past.csv", index=False)
    files = {"done": SHOP / "done.csv", "first": SHOP / "smoke.csv", "cost": "Minutes"}
    expected = tway.prioritize(frame, history=tmp_path / "past.csv", budget=40, **files)
    result = tway.prioritize(
        frame.drop(columns="Minutes"),
        history=past,
        done=pd.read_csv(files["done"]),
        first=[0, 29],
        cost=[datetime.timedelta(minutes=it) for it in frame.Minutes],
        budget="40m",
    )
    assert result.order == expected.order != tway.prioritize(frame, budget=40, **files).order
    assert result.cost == 60 * expected.cost == 60 * frame.Minutes[result.order].sum()


def test_a_cost_with_three_decimals_is_no_thousand():
    rows = [
        {"a": at % 2, "b": at // 2, "t": cost} for at, cost in enumerate([1.234, 1.234, None, 1])
    ]
    assert tway.prioritize(rows, cost="t", default_cost=2.001).cost == pytest.approx(5.469)


def test_junit_reports_give_durations_and_outcomes():
    files = [EXAMPLES / "locate/tests.csv", EXAMPLES / "locate/junit.xml"]
    keywords = {"durations": files[1], "history": files[1], "default_cost": "median"}
    numbers = program("prioritize", files[0], "--format", "index", *flags(keywords)).split()
    assert [at + 1 for at in tway.prioritize(files[0], **keywords).order] == list(map(int, numbers))
    printed = program("locate", *files)
    assert tway.locate(files).text == printed.replace("--suggest FILE", "suggest=True")


def test_bench_times_data_in_memory():
    timed = tway.bench(ROWS, strength=2, backend="cpu", threads=[1, 2])
    assert [(run["job"], run["threads"], run["rows"], run["same"]) for run in timed.runs] == [
        (job, threads, len(ROWS), True)
        for job in ("order", "coverage", "batch")
        for threads in (1, 2)
    ]
    assert "lazy-greedy" in repr(timed)


def test_steps_and_curves_are_the_plain_counts():
    rows = random_rows(5)
    result = tway.prioritize(rows, strength=2, limit=8)
    held = [len(combinations(result.rows[:count], 2)) for count in range(1, 9)]
    steps, curves = pd.DataFrame(result.steps), pd.DataFrame(result.curves)
    assert steps.row.tolist() == result.order
    assert steps.uvcd_2.cumsum().tolist() == curves[curves.strength == 2].covered.tolist() == held
    assert tway.coverage(rows, strength=2, order=result.order).curves == result.curves
    assert "The new order" in result.summary
    sampled = pd.DataFrame(tway.prioritize(rows, strength=3, sample=6, annotate=True).steps)
    assert (sampled.uvcd_3_low <= sampled.uvcd_3).all()


def test_files_are_the_programs_bytes(tmp_path):
    out, page = tmp_path / "out", tmp_path / "page.html"
    result = tway.prioritize(SHOP / "suite.csv", ignore="Minutes", limit=5, output=out, report=page)
    assert out.read_text() == program(
        "prioritize", SHOP / "suite.csv", "--ignore=Minutes", "--limit=5"
    )
    assert result.rows == list(csv.DictReader(out.read_text().splitlines()))
    assert page.read_text() == result.report
    with pytest.raises(tway.InputError, match="which is an input"):
        tway.coverage(out, report=out)


def test_coverage_agrees_with_the_program():
    keywords = {"model": SHOP / "model.pict", "faults": SHOP / "faults.csv", "strength": 3}
    keywords |= {"limit": 12, "missing": True}
    said = json.loads(program("coverage", SHOP / "suite.csv", "--format=json", *flags(keywords)))
    measured = tway.coverage(pd.read_csv(SHOP / "suite.csv"), min=99, **keywords)
    assert measured.missing == said["missing"] != []
    assert not measured.meets_min
    for ours, theirs in [
        *zip(measured.strengths, said["strengths"], strict=True),
        (measured.required, said["required"]),
        (measured.faults, said["faults"]),
    ]:
        assert {key: getattr(ours, key) for key in theirs} == pytest.approx(theirs)


def test_a_sampled_figure_has_an_interval():
    rows = [[(row * column + row // 3) % 3 for column in range(30)] for row in range(40)]
    exact = tway.coverage(rows, strength=3, quiet=True).required
    estimate = tway.coverage(rows, strength=3, sample=500, quiet=True).required
    assert estimate.sampled and not exact.sampled
    assert estimate.low < exact.percent < estimate.high


def test_faults_may_be_a_bare_matrix():
    faults = tway.coverage(
        product(MODEL)[:18], faults=[[at == 4, False] for at in range(18)]
    ).faults
    assert (faults.total, faults.detected, faults.first_detections) == (2, 1, {"f1": 5})


@pytest.mark.parametrize(
    ("model", "keywords"),
    [
        (EXAMPLES / "volumes.pict", {"method": "dda", "seed": 3}),
        ("2^3 3^2", {"strength": "max"}),
        ("3^5", {"method": "medici", "parameter_order": "random", "keep_unset": True}),
        ("3^5", {"method": "smallest", "effort": 0}),
        ("3^5", {"method": "cphf", "effort": 1}),
        ("3^5", {"strength": 3, "incremental": True, "rows": 20}),
        (EXAMPLES / "matrix.yml", {}),
        (EXAMPLES / "generate/router.acts.txt", {}),
        (
            EXAMPLES / "generate/player.pict",
            {"extend": EXAMPLES / "generate/old-suite.csv", "repair": True},
        ),
        (EXAMPLES / "generate/player.pict", {"require": EXAMPLES / "generate/must-run.csv"}),
    ],
)
def test_generate_agrees_with_the_program(model, keywords, tmp_path):
    said = program("generate", model, "--format", "matrix", *flags(keywords))
    suite = tway.generate(model, output=tmp_path / "out", format="matrix", quiet=True, **keywords)
    assert (tmp_path / "out").read_text() == said
    assert len(suite) == len(json.loads(said)["include"])
    if model == EXAMPLES / "matrix.yml":
        assert suite == json.loads(said)["include"]


@pytest.mark.parametrize(
    "constraints",
    [
        lambda os, tls: os != "win" or tls,
        [(["os", "tls"], lambda system, secure: system != "win" or secure)],
        (["os", "tls"], lambda system, secure: system != "win" or secure),
        {"os": "win", "tls": False},
        'IF [os] = "win" THEN [tls] = "True";',
        ["[n] >= 1;", lambda tls, os, bad="win": tls or os != bad],
    ],
)
def test_constraints_leave_the_valid_combinations(constraints):
    valid = [row for row in product(MODEL) if row["os"] != "win" or row["tls"]]
    suite = tway.generate(MODEL, constraints=constraints)
    assert all(row in valid for row in suite)
    assert combinations(suite, 2) == combinations(valid, 2)
    assert suite.covered == suite.required == tway.coverage(suite, strength=2).required.total
    measured = tway.coverage(product(MODEL), model=MODEL, constraints=constraints)
    assert measured.invalid_rows == [at for at, it in enumerate(product(MODEL)) if it not in valid]


def test_a_model_can_be_text_and_be_added_to():
    base = tway.Model(
        "os: linux, mac\ncc: gcc, clang\nO: 0, 2", constraints={"os": "mac", "cc": "gcc"}
    )
    assert base.parameters["O"] == ["0", "2"]
    assert len(tway.generate(base, strength="max", constraints=lambda O: O == "2")) == 3
    assert len(tway.generate(base, strength="max")) == 6
    assert len(tway.generate(MODEL, groups={("os", "py", "n"): 3})) >= 18


def test_given_rows_lead_and_a_suite_shrinks():
    given = [{"id": "smoke", "os": "mac", "n": 4}, {"id": "old", "py": 3.12}]
    suite = tway.generate(MODEL, extend=given, require=[{"os": "win", "tls": False, "n": 2}])
    assert all(row.items() >= lead.items() for row, lead in zip(suite, given, strict=False))
    assert any((row["os"], row["tls"], row["n"]) == ("win", False, 2) for row in suite)
    shrunk = tway.generate(MODEL, shrink=product(MODEL), effort=1)
    assert len(shrunk) == 9
    assert combinations(shrunk, 2) == combinations(product(MODEL), 2)


def passes(row):
    return not (row["os"] == "mac" and row["n"] == 2)


@pytest.mark.parametrize("known", ["nothing", "a column", "a list", "own words"])
def test_locate_runs_rows_until_it_has_the_culprit(known):
    rows = list(tway.generate(MODEL))
    outcomes = list(map(passes, rows))
    frame = pd.DataFrame(rows)
    data, keywords = {
        "nothing": (rows, {}),
        "a column": (frame.assign(result=["pass" if it else "fail" for it in outcomes]), {}),
        "a list": (rows, {"result": outcomes}),
        "own words": (frame.assign(ok=outcomes), {"result": "ok", "pass_": True, "fail": False}),
    }[known]
    found = tway.locate(data, run=passes, **keywords)
    assert [candidate.values for candidate in found.candidates] == [{"os": "mac", "n": 2}]
    assert found.causes[0].values == {"os": ["mac"], "n": [2]}
    assert len(found.runs) == found.extra_runs + (len(rows) if known == "nothing" else 0)
    assert all(answer == passes(row) for row, answer in found.runs)


def test_none_is_no_outcome_and_the_default_of_a_keyword():
    words = ["pass", "fail", None, "pass"]
    rows = [row | {"result": it} for row, it in zip(product(MODEL)[::10], words, strict=True)]
    found = tway.locate(rows, columns=None, threads=None)
    assert (found.passed, found.failed) == (2, 1)


def test_follow_ups_obey_the_model_that_made_the_rows():
    suite = tway.generate(MODEL, constraints={"os": "mac", "tls": False})
    found = tway.locate(tway.prioritize(suite).rows, run=passes, thorough=True)
    assert found.extra_runs > 0
    assert all(row["tls"] for row, _ in found.runs if row["os"] == "mac")


def test_locate_suggests_rows_and_keeps_to_real_tests():
    rows = [{"id": f"t{at}", **row} for at, row in enumerate(product(MODEL))]
    tried = set(tway.prioritize(rows, strength=2, until="100%").order)
    outcomes = [passes(row) if at in tried else None for at, row in enumerate(rows)]
    assert tway.locate(rows, result=outcomes, suggest=True).suggested[0].keys() == MODEL.keys()
    assert tway.locate(rows, result=outcomes, suggest=True, untried=True).suggested[0] in rows
    found = tway.locate(rows, result=outcomes, run=passes, untried=True)
    # A test that has run is run again only to see whether its failure repeats.
    again = [passed for row, passed in found.runs if rows.index(row) in tried]
    assert len(again) < len(found.runs) and not any(again)
    assert found.candidates[0].values == {"os": "mac", "n": 2}


@pytest.mark.parametrize("has_outcomes", [False, True])
def test_a_saved_search_goes_on_after_an_exception(has_outcomes, tmp_path):
    suite, calls = tway.generate(MODEL), itertools.count()
    keywords = {"result": list(map(passes, suite))} if has_outcomes else {}
    whole = tway.locate(suite, run=passes, **keywords)
    with pytest.raises(ZeroDivisionError):
        tway.locate(
            suite,
            run=lambda row: 1 / (2 - next(calls)) and passes(row),
            save=tmp_path / "runs.csv",
            **keywords,
        )
    resumed = tway.locate(suite, run=passes, save=tmp_path / "runs.csv", **keywords)
    assert resumed.candidates[0].values == whole.candidates[0].values
    assert all(run not in whole.runs[:2] for run in resumed.runs)


def test_a_number_can_be_the_outcome(tmp_path):
    def error(row):
        return 1e-12 if passes(row) else 3e-10

    suite, save = tway.generate(MODEL), tmp_path / "runs.csv"
    (cause,) = tway.locate(suite, run=error, fail_above=1e-11, save=save).causes
    assert cause.values == {"os": ["mac"], "n": [2]}
    assert cause.typical == {"inside": 3e-10, "outside": 1e-12}
    relaxed = tway.locate(suite, run=error, fail_above=1e-9, save=save)
    assert not relaxed.causes and not relaxed.runs
    rows = product(MODEL)
    (listed,) = tway.locate(rows, result=list(map(error, rows)), fail_above=1e-11).causes
    assert (listed.values, listed.typical) == (cause.values, cause.typical)
    with pytest.raises(tway.InputError, match="fail_above="):
        tway.locate(suite, run=error)


@pytest.mark.parametrize("words", [["ok", "error"], ["success", "timeout"]])
def test_a_parameter_is_not_taken_for_the_outcome(words):
    rows = list(tway.generate(MODEL | {"upstream": words}))
    assert tway.locate(rows, run=passes).causes[0].values == {"os": ["mac"], "n": [2]}


def greedy(scorer):
    while (row := scorer.best()) is not None:
        scorer.take(row)


def test_the_scorer_keeps_the_plain_scores():
    rows = random_rows(6)
    scorer = tway.Scorer(rows, strength=2, weights=[0, 1])
    assert scorer.rows == rows
    for row in [7, 3, 29, 0]:
        held = combinations([rows[at] for at in scorer.order], 2)
        new = [len(combinations([it], 2) - held) for it in rows]
        assert scorer.scores() == pytest.approx([count / 10 for count in new])
        assert scorer.take(row)[1] == new[row]
    assert len(scorer.remaining) == 26
    with pytest.raises(tway.InputError, match="already taken"):
        scorer.take(7)


def test_a_strategy_function_can_be_asps():
    rows = random_rows(7)
    given = {"strength": 3, "done": [1, 2], "first": [9], "limit": 20}
    assert (
        tway.prioritize(rows, strategy=greedy, **given).order
        == tway.prioritize(rows, **given).order
    )
    assert tway.prioritize(rows, strategy=lambda scorer: [5, 2], limit=4).order == [5, 2, 0, 1]


def test_a_study_takes_strategy_functions(tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text(
        'kind = "ordering"\nruns = 3\nstrength = 2\n'
        'strategies = ["reverse", "random"]\n[[subject]]\nname = "7"\nmodel = "3^5"\n'
    )
    mine = {"back": lambda scorer: reversed(scorer.remaining), "greedy": greedy}
    study = tway.simulate(plan, strategies=mine, raw=True)
    means = pd.DataFrame(study.summary).pivot(index="metric", columns="strategy", values="mean")
    assert means.back.tolist() == means.reverse.tolist() != means.greedy.tolist()
    assert set(study.runs["subject"]) == {"7"}
    assert study.tables["curves"]["covered"][0] == 5
    program("simulate", plan, "-o", tmp_path / "study")
    assert tway.simulate(plan, output=tmp_path / "study").reused == 3


def test_a_plan_may_be_a_dict_with_data_in_memory(tmp_path):
    suite = pd.DataFrame(
        [(a, b, (a + b) % 3) for a in range(3) for b in range(3)], columns=[*"abc"]
    )
    faults = pd.DataFrame({"f": suite.a == 2, "g": suite.c == 1}).astype(int)
    suite.to_csv(tmp_path / "s.csv", index=False)
    faults.to_csv(tmp_path / "f.csv", index=False)

    def study(subject, **options):
        plan = {"kind": "ordering", "runs": 3, "budgets": (50, 100.0), "times": False}
        return tway.simulate(plan | {"subject": [{"name": 'é "s"'} | subject]}, **options)

    on_disk = study({"suite": tmp_path / "s.csv", "faults": tmp_path / "f.csv"})
    assert study({"suite": suite, "faults": faults[::-1]}).runs == on_disk.runs
    assert "napfd_50" in on_disk.runs["metric"]

    model = {"a": [1, 2], "b": [1, 2, 3]}
    ruled = tway.Model(model, constraints=lambda a, b: a != b)
    reused = [study({"model": it}, output=tmp_path / "out").reused for it in (model, model, ruled)]
    assert reused == [0, 3, 0]
    with pytest.raises(tway.InputError, match='the plan: strenght: .*"strength"'):
        study({"model": "2^3", "strenght": 2})


ROWS = product(MODEL)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: tway.prioritize(ROWS, strenght=2), TypeError, 'did you mean "strength"'),
        (
            lambda: tway.prioritize(ROWS, strength=0),
            ValueError,
            'strength: "0" is not a whole number',
        ),
        (lambda: tway.prioritize(ROWS, limit=0.1), ValueError, "limit=: "),
        (lambda: tway.prioritize(ROWS, until=0.9), ValueError, "such as 95%"),
        (lambda: tway.prioritize(ROWS, budget="3min"), ValueError, "budget= counts rows"),
        (lambda: tway.prioritize(ROWS, cost=[1]), ValueError, "1 item for 36 rows"),
        (lambda: tway.prioritize(ROWS, cost=[None, 1] * 18), ValueError, "default_cost="),
        (lambda: tway.prioritize(ROWS, done=[36]), ValueError, "from 0 to 35"),
        (lambda: tway.prioritize(ROWS, first=[{"os": "bsd"}]), ValueError, "skip_unknown=True"),
        (lambda: tway.prioritize(ROWS, ignore="tsl"), ValueError, 'did you mean "tls"'),
        (lambda: tway.prioritize(ROWS, backend="abacus"), ValueError, "abacus"),
        (lambda: tway.prioritize(ROWS, max_memory=1), tway.ResourceError, "memory"),
        (lambda: tway.prioritize(ROWS, strategy=lambda _: [1, 1]), ValueError, "row 1 twice"),
        (lambda: tway.prioritize(ROWS, strategy=greedy, until="9%"), ValueError, "function"),
        (lambda: tway.coverage(ROWS, constraints="[n] > 1;"), ValueError, "needs model="),
        (lambda: tway.coverage(ROWS, min=90), ValueError, "min= needs strength="),
        (lambda: tway.generate(MODEL, method="best"), ValueError, '"ipog", "dda"'),
        (lambda: tway.generate({"os": "linux"}), ValueError, "must be a list"),
        (lambda: tway.generate({"os": []}), ValueError, "no values"),
        (lambda: tway.generate({"n": itertools.count()}), tway.ResourceError, "65,535"),
        (lambda: tway.generate(MODEL, constraints=lambda oss: 1), ValueError, 'mean "os"'),
        (lambda: tway.generate(MODEL, constraints=lambda os: 0), ValueError, "no row is valid"),
        (lambda: tway.generate(MODEL, constraints=lambda n: n / 0), ZeroDivisionError, "zero"),
        (
            lambda: tway.generate({"a": range(2000), "b": range(2000)}, constraints=lambda a, b: 1),
            tway.ResourceError,
            "4,000,000 combinations",
        ),
        (lambda: tway.locate(ROWS), ValueError, "name it with result="),
        (lambda: tway.locate(ROWS, run=lambda row: 0), ValueError, "True, False or None"),
    ],
)
def test_errors_name_keywords_and_no_flags(call, error, message):
    with pytest.raises(error, match=re.escape(message)) as caught:
        call()
    assert " --" not in str(caught.value)
