"""The pytest plugin never hides a failure, and never costs more than it saves."""

import collections
import json
import random
import re
import types

import pytest
from conftest import ROOT, combinations, product
from tway.pytest_plugin import session

PROJECT = """
import os, pytest

@pytest.fixture(params=["disk", "ram"])
def store(request):
    return request.param

@pytest.mark.parametrize("kind, code", [("zip", 1), ("tar", 2), ("xz", 3)])
@pytest.mark.parametrize("level", [0, 5, 9, None])
@pytest.mark.parametrize("shape", [[1], [2, 2], [3]])
def test_pack(store, kind, code, level, shape):
    assert not (os.path.exists("bug") and kind == "tar" and level == 9)

class TestSmall:
    @pytest.mark.parametrize("a", [pytest.param(0, marks=pytest.mark.skip), 1, 2])
    @pytest.mark.parametrize("b", [True, 1])
    def test_two(self, a, b): pass

def test_plain(): pass
"""
TABLE = """
@pytest.mark.parametrize("a, b, c", itertools.product(range(2), repeat=3))
def test_table(a, b, c): pass
"""
LOGIN = "@pytest.mark.dependency()\ndef test_login(): pass\n"
PLUGINS = {"randomly": "randomly", "rerunfailures": "--reruns", "repeat": "--count", "xdist": "-n2"}


def grid(body="pass", head="", fixtures="", size=3, x=None, name="test_grid"):
    lists = {"x": x or f"range({size})", "y": f"range({size})", "z": f"range({size})"}
    marks = "".join(f"@pytest.mark.parametrize('{key}', {it})\n" for key, it in lists.items())
    return f"{head}\n{marks}def {name}({fixtures}x, y, z):\n    {body}\n"


def fixture(scope, params=None, name="db"):
    return f"@pytest.fixture(scope='{scope}', params={params})\ndef {name}(): pass\n"


class Watcher:
    """A plugin of the inner run. `ran` has each case that passed or failed, with its values."""

    def __init__(self):
        self.ids, self.ran, self.setups = [], [], collections.Counter()

    def pytest_collection_finish(self, session):
        self.ids = [item.nodeid for item in session.items]
        self.chosen = list(map(self.case, session.items))

    def case(self, item):
        return item.originalname, getattr(getattr(item, "callspec", None), "params", {})

    def pytest_runtest_makereport(self, item, call):
        if call.when == "call" and not (call.excinfo and call.excinfo.typename == "Skipped"):
            self.ran.append(self.case(item))

    def pytest_fixture_setup(self, fixturedef):
        if fixturedef.scope != "function":
            self.setups[fixturedef.baseid, fixturedef.argname] += 1


@pytest.fixture
def write(pytester):
    head = "import itertools, os, time, pytest\n"
    return lambda **files: pytester.makepyfile(**{name: head + it for name, it in files.items()})


@pytest.fixture
def run(pytester, monkeypatch):
    """Runs pytest in this process, with only the plugins that the options need."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    monkeypatch.setattr("gc.collect", lambda: 0)

    def run(line=""):
        needed = ["tway", "dependency", *(name for name, word in PLUGINS.items() if word in line)]
        options = ["-q", "--tb=no", "--assert=plain", *(f"-p{it}" for it in needed), *line.split()]
        watcher = Watcher()
        result = pytester.runpytest_inprocess(*options, plugins=[watcher])
        watcher.ret, watcher.said = result.ret, result.stdout.str() + result.stderr.str()
        return watcher

    return run


@pytest.fixture
def clock(monkeypatch):
    """Each case that runs takes a second."""
    calls = [None]
    monkeypatch.setattr(Watcher, "pytest_runtest_call", lambda _: calls.append(None), raising=False)
    seconds = types.SimpleNamespace(monotonic=calls.__len__)
    monkeypatch.setattr(session, "time", seconds)


def held(cases, strength=2):
    return {(name, it) for name, values in cases for it in combinations([values], strength)}


def names(cases):
    return collections.Counter(name for name, _ in cases)


def remembered(pytester):
    return json.loads((pytester.path / ".pytest_cache/v/tway/durations").read_text())


def test_without_options_nothing_changes(run, write, pytester):
    write(test_a=PROJECT)
    plain = run()
    assert plain.ids == run("--co -p no:tway").ids and "tway:" not in plain.said
    assert not (pytester.path / ".pytest_cache/v/tway").exists()


@pytest.mark.parametrize(
    "option",
    ["limit=0", "limit=101%", "budget=soon", "shard=3/2", "strength=0", "follow-up=-1"]
    + ["durations=absent.json", "durations=list.json"],
)
def test_a_bad_option_is_a_usage_error(run, pytester, option):
    pytester.makefile(".json", list='{"a": "slow"}')
    done = run(f"--tway-{option}")
    assert done.ret == pytest.ExitCode.USAGE_ERROR
    assert f"--tway-{option.partition('=')[0]}: " in done.said


def test_cover_keeps_every_example_and_pair_and_little_else(run, write):
    write(test_a=grid(size=4) + TABLE + "def test_plain(): pass")
    whole, cover = run("--co"), run("--co --tway-cover")
    assert names(cover.chosen) == {"test_grid": 16, "test_table": 8, "test_plain": 1}
    assert held(cover.chosen) == held(whole.chosen)
    assert "25 of 73 cases, from 3 of 3 test functions, with 100% of the 56 pairs" in cover.said
    assert cover.ids == [test for test in whole.ids if test in cover.ids]
    assert run("--co --tway-limit=25").ids == cover.ids
    assert set(run("--co --tway-cover --tway-limit=20").ids) < set(cover.ids)
    seeded = run("--co --tway-cover --tway-seed=abc")
    assert seeded.ids != cover.ids and held(seeded.chosen) == held(whole.chosen)


@pytest.mark.parametrize("strength", [1, 2, 3])
def test_cuts_of_random_grids_with_holes_and_marks_keep_what_a_plain_run_tries(
    run, write, strength
):
    chance, source = random.Random(strength), ""
    marks = ["()"] * 6 + [f"pytest.mark.skipif({it}, reason='')" for it in (True, False, "'1'")]
    for function in range(8):
        parameters = "abcd"[: chance.randint(1, 4)]
        for name in parameters:
            values = range(chance.randint(1, 3))
            entries = ", ".join(
                f"pytest.param({it}, marks={chance.choice(marks)})" for it in values
            )
            source += f"@pytest.mark.parametrize('{name}', [{entries}])\n"
        source += f"def test_{function}({', '.join(parameters)}): pass\n"
    write(test_a=source)
    holes = f"-k not(1-1-0) --tway-strength={strength}"
    whole = run(holes)
    for cut in ("--tway-cover", "--tway-cover --tway-shard=1/1"):
        cover = run(f"{holes} {cut}")
        assert held(cover.chosen, 1) == held(whole.chosen, 1)
        assert all(held(cover.ran, it) == held(whole.ran, it) for it in range(1, strength + 1))


def test_a_case_that_xfails_or_skips_itself_stands_in_for_no_other(run, write):
    write(
        test_a=grid(x="[pytest.param(0, marks=pytest.mark.xfail), 1, 2]", name="test_marked"),
        test_b=grid("if x == 0: pytest.skip()"),
    )
    whole = run("--tway").ran
    cover = run("--tway-cover").ran
    assert len(cover) < len(whole) * 0.6
    assert held(it for it in cover if it[1]["x"]) == held(it for it in whole if it[1]["x"])


def test_lists_that_cannot_be_told_apart_are_not_cut(run, write):
    write(test_a=grid(x="[pytest.param(0, id=pytest.HIDDEN_PARAM), 1]"))
    assert len(run("--co --tway-cover").ids) == 18


def test_a_limit_keeps_functions_then_examples_then_pairs(run, write):
    write(test_a=grid(size=4) + TABLE, test_b="def test_plain(): pass")
    whole, one_each = run("--co").chosen, run("--co --tway-limit=3")
    assert len(names(one_each.chosen)) == 3 and "NOT RUN" not in one_each.said
    assert "1 of the test functions will NOT RUN" in run("--co --tway-limit=2").said
    examples = run("--co --tway-limit=13").chosen
    assert names(examples)["test_table"] == 8 and held(examples, 1) == held(whole, 1)
    assert len(run("--co --tway-limit=50% -k table").ids) == 4


def test_a_cut_keeps_pytest_s_order(run, write):
    write(test_a=grid("made.append(x)", "made = []") + "def test_after(): assert len(made) > 1")
    for option in ("limit=50%", "shard=1/1", "budget=50%", "cover", "keep-order"):
        assert run(f"--tway-{option}").ret == 0


@pytest.mark.parametrize("option", ["--lf", "--ff", ""])
def test_what_failed_last_is_never_cut(run, write, option):
    write(test_a=grid("assert (x, y) != (2, 1)"))
    assert run().ret == 1
    for cut in ("limit=2", "budget=1%", "cover"):
        assert "3 failed" in run(f"test_a.py {option} --tway-{cut}").said


def test_a_failed_subtest_is_remembered_and_subtests_are_timed_once(run, write, pytester):
    body = (
        "for n in range(4):\n        with subtests.test(): time.sleep(0.01); assert x + y + z + n"
    )
    write(test_a=grid(body, fixtures="subtests, ", size=1) + "def test_b(): pass")
    pytester.makeconftest(
        """
        import pytest
        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_makereport():
            report = yield
            report.duration = 1
            return report
        """
    )
    assert run("--tway").ret == 1
    assert set(remembered(pytester).values()) == {3}
    run("--tway --setup-only")
    assert run("--tway-limit=1").ret == 1


def test_a_budget_goes_by_durations_and_a_skipped_test_costs_nothing(run, write, pytester):
    write(test_a=PROJECT + "@pytest.mark.skipif('True')\ndef test_soak(): pass")
    run("--tway")
    timed = {test: 50 if "disk" in test else 1 for test in remembered(pytester)}
    assert len(timed) == 77
    cache = pytester.path / ".pytest_cache/v/tway/durations"
    cache.write_text(json.dumps(timed | {"test_a.py::test_soak": 10}))
    assert re.search(r"time saved: about 1,5\d\d.00 of 1,841.00 s", run("--co --tway-cover").said)
    stores = collections.Counter(values.get("store") for _, values in run("--tway-budget=20s").ran)
    assert stores.total() == 20 and "disk" not in stores


def test_the_clock_leaves_time_for_later_functions_and_says_what_it_could_not(run, write, clock):
    write(test_a=grid(size=2), test_b="def test_b(): pass\ndef test_c(): pass")
    done = run("--tway-budget=8s -p no:cacheprovider")
    assert len(names(done.ran)) == 3 and len(done.ran) <= 9 and "budget ran out" in done.said
    assert (
        "2 of the test functions did NOT RUN" in run("--tway-budget=0.1s -p no:cacheprovider").said
    )


def test_a_budget_skips_no_rerun_and_no_last_failure(run, write, clock):
    write(test_a="def test_a(): assert False\ndef test_b(): assert False")
    assert "1 failed, 1 skipped" in run("--reruns=1 --tway-budget=0.1s").said
    run("--cache-clear")
    assert "2 failed" in run("--tway-budget=0.1s").said


def test_a_repeat_counter_is_no_parameter(run, write):
    body = "calls.append((x, y)); assert (x, y) != (1, 1) or calls.count((1, 1)) % 4 > 1"
    write(test_a=grid(body, "calls = []", size=2))
    assert len(run("--co --tway-cover --count=4").ids) == 4 * 4
    assert len(held(run("--co --tway-limit=8 --count=4").chosen, 3)) >= 8
    done = run("--tway --count=4")
    assert "4 of 32 cases failed" in done.said and "repeat_step" not in done.said


@pytest.mark.parametrize("cut", ["", "--tway-cover", "--tway-limit=20", "--tway-budget=50%"])
def test_shards_are_whole_however_tests_are_collected_and_whatever_is_cached(run, write, cut):
    skip = "pytest.param(0, marks=pytest.mark.skipif({}, reason=''))"
    write(test_a=grid("assert x + y + z", x="[0, 1, 2]"), test_b=TABLE)
    run("--tway -o cache_dir=1")
    shards = []
    for n, values in enumerate(["{}, 1, 2", "2, {}, 1", "1, 2, {}"], 1):
        write(test_a=grid(x=f"[{values.format(skip.format(n == 2))}]"))
        shuffle = f"--randomly-seed={n} -o cache_dir={n}"
        shards.append(run(f"--co {cut} {shuffle} --tway-shard={n}/3"))
    whole = run(f"--co {cut} --tway-shard=1/1").ids
    assert sorted(test for shard in shards for test in shard.ids) == sorted(whole)
    assert len({re.search(r"the plan (\w+)", shard.said)[1] for shard in shards}) == 1
    assert all(abs(len(shard.ids) - len(whole) / 3) <= 2 for shard in shards)


@pytest.mark.parametrize("cut", ["", "--tway-cover"])
def test_shards_lose_no_value_whose_id_is_a_position(run, write, cut):
    cases = []
    for n, values in enumerate(["[(1,), (2,), (3,)]", "[(3,), (1,), (2,)]"], 1):
        write(test_a=grid(x=values))
        cases += run(f"--co {cut} --tway-shard={n}/2").chosen
    assert len(held(cases, 2 if cut else 3)) == 27 and len(cases) == (9 if cut else 27)


def test_shards_keep_modules_together_and_balance_by_a_given_file(run, write, pytester):
    write(test_a=TABLE, test_b=grid(size=2) + TABLE, test_c=TABLE)
    files = [{it[:6] for it in run(f"--co --tway-shard={n}/2").ids} for n in (1, 2)]
    assert files == [{"test_b"}, {"test_a", "test_c"}]
    run("--tway")
    timed = {test: 3 if "test_a" in test else 1 for test in remembered(pytester)}
    pytester.makefile(".json", times=json.dumps(timed))
    shard = "--co --tway-shard=1/2 --tway-durations="
    assert {it[:6] for it in run(f"{shard}times.json").ids} == {"test_a"}
    assert "give them a copy" in run(f"{shard}.pytest_cache/v/tway/durations").said


def test_an_empty_shard_passes_but_no_tests_at_all_do_not(run, write):
    write(test_a="def test_a(): pass\ndef test_b(): pass")
    assert [run(f"--tway-shard={n}/3").ret for n in (1, 2, 3)] == [0, 0, 0]
    assert run("--tway-shard=1/3 -k typo").ret == pytest.ExitCode.NO_TESTS_COLLECTED


def test_a_shard_runs_its_own_last_failures_again(run, write):
    write(test_a=grid("assert x or y"), test_b=grid("assert x or y"))
    for n in (1, 2):
        shard = f"--tway-shard={n}/2 -o cache_dir={n}"
        assert "3 failed" in run(shard).said and "3 failed" in run(f"{shard} --lf").said
    assert run("--tway-shard=1/2 --sw").ret == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize(
    "first, second",
    [
        ("", grid(head=LOGIN + "@pytest.mark.dependency(depends=['test_login'])", size=2)),
        (
            grid(head="@pytest.mark.dependency()", size=2, name="test_first"),
            (
                "@pytest.mark.dependency(depends=['test_a.py::test_first[1-0-0]',"
                "'test_a.py::test_first[1-1-0]'], scope='session')\ndef test_grid(): pass"
            ),
        ),
        (
            "",
            "class TestB:\n  @pytest.mark.dependency(name='in')\n  def test_in(self): pass\n"
            + grid(head="@pytest.mark.dependency(depends=['in'])", size=2),
        ),
        (
            "",
            "from pytest_dependency import depends\n"
            + grid("depends(request, ['test_login'])", LOGIN, "request, ", size=2),
        ),
    ],
    ids=["function", "cases elsewhere", "alias", "at run time"],
)
def test_a_test_travels_with_what_it_depends_on(run, write, first, second):
    write(test_a=first, test_b=second)
    for option in ("-shard=1/2", "-shard=2/2", "-cover", "-limit=1", "-limit=3", "-seed=2"):
        done = run(f"--tway{option}")
        assert done.ret == 0 and "skipped" not in done.said, option


def test_reordering_leads_with_failures_and_entries_and_obeys_order_markers(run, write):
    write(test_a=grid(), test_b=grid("assert x + y + z < 6", name="test_last"))
    whole, ordered = run().chosen, run("--tway").chosen
    assert ordered[0] == ("test_last", {"x": 2, "y": 2, "z": 2})
    assert len(ordered) == len(whole) and held(ordered, 3) == held(whole, 3)
    assert len(held(ordered[:3], 1)) == 9
    write(test_a=grid() + "@pytest.mark.order('last')\ndef test_end(): pass\n" + TABLE)
    assert run("--co --tway").ids.index("test_a.py::test_end") == 27


@pytest.mark.parametrize(
    "head, shared",
    [
        (fixture("module"), ""),
        (fixture("module", [1, 2]), ""),
        (fixture("class", [1, 2]), ""),
        (fixture("module").replace("db()", "db(wide)"), fixture("session", [1, 2], "wide")),
        (fixture("module", name="x") + fixture("class"), ""),
    ],
    ids=["module", "module's values", "class's values", "session's values", "partly indirect"],
)
def test_no_fixture_is_set_up_more_often_than_in_a_plain_run(run, write, head, shared):
    marks = f"@pytest.mark.parametrize('x, y', [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)], indirect={['x'] * ('def x' in head)})\n"
    test = f"{marks}class Test{{}}:\n  def test_a(self, db, x, y): pass\n  def test_b(self, db, x, y): pass\n"
    module = head + test.format("A") + test.format("B")
    write(conftest=shared, test_a=module, test_b=module)
    plain = run()
    for option in ("--tway", "--tway --tway-seed=abc", "--tway-limit=25%"):
        done = run(option)
        assert done.ids != plain.ids and done.setups <= plain.setups, option


def test_failures_are_explained(run, write, pytester):
    write(test_a=PROJECT)
    (pytester.path / "bug").touch()
    said = run("--tway").said
    assert "test_a.py::test_pack: 6 of 72 cases failed" in said
    assert re.search(r"(?=.*\(kind code\)=\(tar 2\))(?=.*level=9).*\(6 failed, 0 passed\)", said)
    write(test_a=grid("assert x != {2: 2}", x="[{1: 1}, {2: 2}]"))
    assert "x=x1 " in run("--tway").said


def test_follow_ups_settle_what_a_cut_leaves_in_doubt_on_the_same_fixtures(run, write):
    head = fixture("module").replace("db()", "db(wide)")
    failing = grid("assert (x, y) != (2, 1)", head, "db, ", size=4)
    write(conftest=fixture("session", name="wide"), test_a=failing, test_b="def test_b(wide): pass")
    cover = run("--tway-cover -p no:cacheprovider")
    assert "    or " in cover.said and "--tway-follow-up 50" in cover.said
    done = run("--tway-cover -p no:cacheprovider --tway-follow-up=20")
    assert done.ret == 1 and done.setups == cover.setups
    assert 17 < len(done.ran) == len(set(map(repr, done.ran))) <= 37
    assert re.search(r"(?=.*x=2)(?=.*y=1).*0 passed\)", done.said) and "    or " not in done.said
    assert "1 failed" in run("--tway-cover -p no:cacheprovider --tway-follow-up=20 -x").said


def test_an_error_in_a_teardown_is_not_lost_among_follow_ups(run, write):
    head = "@pytest.fixture(scope='module')\ndef db():\n    yield\n    assert False\n"
    write(test_a=grid(head=head, fixtures="db, "))
    done = run("--tway-cover --tway-follow-up=5")
    assert done.ret == 1 and "9 passed, 18 deselected, 1 error" in done.said


def test_xdist_runs_the_same_cases_and_explains_them(run, write, pytester):
    write(test_a=PROJECT)
    chosen = run("--co --tway-limit=60").ids
    (pytester.path / "bug").touch()
    done = run("--tway-limit=60 -n2")
    assert set(remembered(pytester)) == set(chosen)
    assert "tway: chose 60 of 79" in done.said and re.search(r"level=9.*0 passed\)", done.said)
    assert "so add -n0" in run("--tway-cover --tway-follow-up=5 -n2").said


def test_the_marker_makes_a_covering_array(run, write):
    model = {"a": [1, 2, 3], "b": ["x", "y", None], "c": [True, False], "seed": [0, 1]}
    write(
        test_marked=f"@pytest.mark.tway({model}, constraints=lambda a, c: a < 3 or c)\n"
        "def test_model(a, b, c, seed): pass\n"
        "@pytest.mark.tway(x=[1, 2], y=[1, 2], z=[1, 2], strength=3)\n"
        "def test_keywords(x, y, z): pass",
        test_faulty="@pytest.mark.tway(a=[], b=[1])\ndef test_it(a, b): pass",
    )
    cases = run("test_marked.py --strict-markers").ran
    rows = [values for name, values in cases if name == "test_model"]
    valid = [row for row in product(model) if row["a"] < 3 or row["c"]]
    assert combinations(rows, 2) == combinations(valid, 2)
    assert len(rows) < 13 and len(cases) == len(rows) + 8
    assert re.search('tway marker: .*"a" has no values', run("test_faulty.py --tb=short").said)


def test_the_marker_takes_pytest_param(run, write):
    codec = "['zip', pytest.param('xz', marks=pytest.mark.skip)]"
    write(
        test_a=f"@pytest.mark.tway(codec={codec}, level=[1, pytest.param(9, id='max')], n=[9, 1])\n"
        "def test_a(codec, level, n): pass"
    )
    done = run()
    sure = product({"codec": ["zip"], "level": [1, 9], "n": [9, 1]})
    assert held(done.ran) == held(("test_a", row) for row in sure)
    assert "test_a.py::test_a[zip-max-9]" in done.ids and "4 passed, 2 skipped" in done.said


def test_the_manuals_example_runs(run, write):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/pytest.md").read_text(), re.DOTALL)
    write(test_a="\n".join(blocks))
    assert run().ret == 0
