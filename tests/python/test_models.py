"""A model means what its author meant, or is refused. `--lenient` keeps PICT's reading."""

import json

import pytest
from box import refused, rows_of


def values(done, name):
    return {row[name] for row in rows_of(done)}


def workflow(matrix):
    return "on: push\njobs:\n  build:\n    strategy:\n      matrix:\n" + "".join(
        f"        {line}\n" for line in matrix.splitlines()
    )


def jobs(box, line):
    return json.loads(box.tway(f"{line} --format matrix").stdout)["include"]


@pytest.mark.parametrize(
    ("listed", "bound", "meant"),
    [
        ("3.8, 3.9, 3.10, 3.11", "3.9", {"3.9", "3.10", "3.11"}),
        ("512MB, 4GB, 16GB", '"4GB"', {"4GB", "16GB"}),
        ("low, medium, high", '"medium"', {"medium", "high"}),
    ],
)
def test_an_order_that_nobody_meant(box, listed, bound, meant):
    box.write("m.pict", f'X: {listed}\nOn: y, n\nIF [On] = "y" THEN [X] >= {bound};\n')
    done = box.tway("generate m.pict")
    assert refused(done, "IN {") or {row["X"] for row in rows_of(done) if row["On"] == "y"} == meant
    assert box.tway("generate m.pict --lenient").returncode == 0


def test_plain_decimals_still_compare_as_decimals(box):
    box.write("m.pict", 'X: 0.5, 0.25, 0.125, 0.1\nOn: y, n\nIF [On] = "y" THEN [X] > 0.2;\n')
    assert {row["X"] for row in rows_of(box.tway("generate m.pict")) if row["On"] == "y"} == {
        "0.5",
        "0.25",
    }


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("linux, mac # no windows yet, sorry", {"linux", "mac"}),
        ("500, 1,000, 10,000", {"500", "1,000", "10,000"}),
        ('"Paris, TX", Rome', {"Paris, TX", "Rome"}),
        ("linux; mac; win", {"linux", "mac", "win"}),
        ("Windows (10), Windows (11), Linux", {"Windows (10)", "Windows (11)", "Linux"}),
    ],
)
def test_a_list_that_pict_would_split_otherwise(box, line, meant):
    box.write("m.pict", f"X: {line}\nDB: pg, my\nUI: web, cli\n")
    done = box.tway("generate m.pict")
    assert refused(done, ":1") or values(done, "X") == meant


def test_a_sharp_and_an_empty_value_stay_legal(box):
    box.write("m.pict", "Language: C#, F#, Go\nFlag: , -g\n")
    done = box.tway("generate m.pict")
    assert values(done, "Language") == {"C#", "F#", "Go"}
    assert "empty" not in done.stderr


def test_a_table_is_not_read_as_a_model(box):
    box.write("m.txt", "OS,DB,UI\nlinux,pg,web\nmac,my,cli\n")
    assert refused(box.tway("generate m.txt"), "--model-format")


@pytest.mark.parametrize(
    "text",
    [
        'OS: linux, windows\nDB: pg, my\nIF [OS] LIKE "wnd*" THEN [DB] = "pg";\n',
        '[System]\nName: x\nA = "a" => C = "a"\n[Parameter]\nA (enum) : a, b\nC (enum) : a, b\n',
    ],
)
def test_a_rule_that_would_do_nothing_is_refused(box, text):
    box.write("m.txt", text)
    assert refused(box.tway("generate m.txt"), ":3")


def test_a_quoted_true_stays_text(box):
    box.write("m.yml", 'os: [linux, mac]\ncache: ["true", "false"]\n')
    assert {job["cache"] for job in jobs(box, "generate m.yml")} == {"true", "false"}


def test_included_values_keep_their_spelling(box):
    box.write(
        "m.yml",
        workflow(
            "os: [linux, mac]\npy: [1, 2]\ninclude:\n  - {os: linux, target: Debug}\n  - {os: mac, target: debug}"
        ),
    )
    assert {(job["os"], job["target"]) for job in jobs(box, "generate m.yml")} == {
        ("linux", "Debug"),
        ("mac", "debug"),
    }


def test_a_matrix_of_nothing_but_include_is_a_suite(box):
    box.write(
        "ci.yml",
        workflow(
            "include:\n  - {os: linux, cc: gcc}\n  - {os: linux, cc: clang}\n  - {os: mac, cc: clang}"
        ),
    )
    assert box.pairs("ci.yml") == (3, 4)


def test_gitlab_s_matrix_is_not_one_value(box):
    box.write("m.yml", 'matrix:\n  - DB: [pg, mysql, sqlite]\n    TLS: ["on", "off"]\n')
    done = box.tway("generate m.yml")
    assert refused(done, "GitLab") or len(rows_of(done)) == 6
