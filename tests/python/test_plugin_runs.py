"""The plugin in runs of the installed pytest, beside the plugins that projects use with it."""

import re


def grid(body="pass", fixtures="", head="", size=4):
    marks = "".join(f"@pytest.mark.parametrize('{name}', range({size}))\n" for name in "xyz")
    return (
        f"import os, time, pytest\n{head}\n{marks}def test_grid({fixtures}x, y, z):\n    {body}\n"
    )


def counted(scope, params=""):
    return (
        f"@pytest.fixture(scope='{scope}'{params})\ndef db():\n    open('setups', 'a').write('.')\n"
    )


TABLE = "@pytest.mark.parametrize('text, size', [('a' * n, n if n < 7 else 0) for n in range(1, 8)])\ndef test_table(text, size):\n    assert len(text) == size\n"


def test_shards_are_whole_however_tests_are_collected(box):
    box.write("test_a.py", grid())
    shards = [
        box.collected(f"-p randomly --randomly-seed={n} --tway-shard {n}/3") for n in (1, 2, 3)
    ]
    assert len(set().union(*shards)) == sum(map(len, shards)) == 64


def test_shards_are_whole_whatever_each_machine_remembers(box):
    box.write("test_a.py", grid("time.sleep(0.004 * x * y)", size=3))
    box.pytest("--tway -o cache_dir=one")
    runs = [
        box.pytest(f"--co --tway-budget 100% --tway-shard {n}/2 -o cache_dir={cache}")
        for n, cache in ((1, "one"), (2, "two"))
    ]
    assert (
        all(run.returncode == 4 for run in runs)
        or len({line for run in runs for line in run.stdout.splitlines() if "::" in line}) == 27
    )


def test_an_empty_shard_passes(box):
    box.write("test_a.py", "def test_a(): pass\ndef test_b(): pass\n")
    assert [box.pytest(f"--tway-shard {n}/3").returncode for n in (1, 2, 3)] == [0, 0, 0]


def test_what_failed_last_is_never_cut(box):
    box.write("test_a.py", grid("assert (x, y, z) != (3, 3, 2)"))
    for option in ("--lf", "--ff", ""):
        box.pytest("--cache-clear")
        assert box.pytest(f"test_a.py {option} --tway-limit 3").returncode == 1, option


def test_a_budget_does_not_skip_a_rerun(box):
    box.write(
        "test_a.py", "import time\ndef test_broken():\n    time.sleep(0.3)\n    assert False\n"
    )
    assert box.pytest("--reruns 1 --tway-budget 0.2s").returncode == 1


def test_a_test_travels_with_what_it_depends_on(box):
    box.write(
        "test_a.py",
        grid(
            "assert (x, y, z) != (1, 1, 0)",
            size=2,
            head="@pytest.mark.dependency()\ndef test_login(): pass\n@pytest.mark.dependency(depends=['test_login'])",
        ),
    )
    assert not any("skipped" in box.pytest(f"--tway-shard {n}/2").stdout for n in (1, 2))


def test_a_cut_keeps_pytest_s_order(box):
    box.write(
        "test_a.py",
        grid("made.append(x)", head="made = []") + "def test_after():\n    assert len(made) > 1\n",
    )
    assert (
        box.pytest("--tway-limit 50%").returncode == box.pytest("--tway-shard 1/1").returncode == 0
    )


def test_no_fixture_is_set_up_more_often_than_in_a_plain_run(box):
    for module in "abc":
        box.write(f"test_{module}.py", grid(fixtures="db, ", head=counted("module")))
    for option in ("--tway", "--tway-limit 25%", "--tway --tway-seed abc"):
        box.write("setups", "")
        box.pytest(option)
        assert len(box.read("setups")) == 3, option


def test_follow_ups_share_the_session_s_fixtures(box):
    box.write("test_a.py", grid("assert (x, y) != (2, 1)", "db, ", counted("session")))
    assert box.pytest("--tway-limit 16 --tway-follow-up 20").returncode == 1
    assert box.read("setups") == "."


def test_a_limit_keeps_a_table_s_examples_before_a_grid_s_pairs(box):
    box.write("test_a.py", grid() + TABLE)
    assert box.pytest("--tway-limit 25%").returncode == 1


def test_cover_keeps_every_example_and_pair_and_little_else(box):
    box.write("test_a.py", grid() + TABLE)
    names = box.collected("--tway-cover")
    cases = [re.findall(r"\d", name.split("[")[1]) for name in names if "test_grid" in name]
    assert sum("test_table" in name for name in names) == 7
    assert (
        len({(a, b, case[a], case[b]) for case in cases for a, b in ((0, 1), (0, 2), (1, 2))}) == 48
    )
    assert len(cases) <= 18


def test_subtests_are_timed_once(box):
    box.write(
        "test_a.py",
        "import time\ndef test_a(subtests):\n    for n in range(4):\n        with subtests.test(n=n):\n            time.sleep(0.2)\n",
    )
    box.pytest("--tway")
    assert "1 passed" in box.pytest("--tway-budget 1.3s").stdout


def test_the_marker_takes_pytest_param(box):
    box.write(
        "test_a.py",
        "import pytest\n@pytest.mark.tway(codec=['zip', pytest.param('xz', marks=pytest.mark.skip)], level=[1, pytest.param(9, id='max')])\ndef test_a(codec, level):\n    assert codec == 'zip' and level in (1, 9)\n",
    )
    assert "2 passed, 2 skipped" in box.pytest("").stdout


def test_a_repeat_counter_is_no_parameter(box):
    box.write(
        "test_a.py",
        grid(
            "calls.append((x, y)); assert (x, y) != (1, 1) or calls.count((1, 1)) % 4 > 1",
            size=2,
            head="calls = []",
        ),
    )
    assert "repeat_step" not in box.pytest("--tway --count 4").stdout
