"""Nothing is lost, and no run is green that should not be."""

import json

import pytest
from box import PAIRS, refused, rows_of

MODEL = "OS: linux, mac\nDB: pg, my\n"
RULE = 'IF [OS] = "mac" THEN [DB] = "pg";\n'
PLAN = 'kind = "ordering"\nruns = 30\nstrategies = ["original", "asps-default"]\n[[subject]]\nmodel = "3^5"\n'


@pytest.mark.parametrize("option", ["--limit 2", "--shard 1/2", "--format json"])
def test_a_suite_is_replaced_only_by_all_of_itself(box, option):
    box.write("s.csv", PAIRS)
    assert refused(box.tway(f"prioritize s.csv {option} -o s.csv"))
    assert box.read("s.csv") == PAIRS


def test_the_name_of_an_output_chooses_its_format(box):
    box.write("m.pict", MODEL)
    box.tway("generate m.pict -o s.csv")
    box.tway("prioritize s.csv -o s.json")
    assert box.read("s.csv").startswith("OS,DB\n")
    assert len(json.loads(box.read("s.json"))) == 4


def test_extending_keeps_the_file_and_appends(box):
    old = "# reviewed\nID;OS;DB\nT1;linux;pg\n"
    box.write("m.pict", MODEL)
    box.write("s.csv", old)
    box.tway("generate m.pict --extend s.csv -o s.csv")
    assert box.read("s.csv").startswith(old)
    assert box.pairs("s.csv --model m.pict") == (4, 4)


def test_a_study_spares_files_that_are_not_its_own(box):
    box.write("p.toml", PLAN)
    box.write("out/summary.csv", "mine\n")
    assert refused(box.tway("simulate p.toml -o out"), "summary.csv")
    assert box.read("out/summary.csv") == "mine\n"


def test_no_plan_gets_a_p_value_for_two_fixed_orders(box):
    box.write("p.toml", PLAN)
    box.tway("simulate p.toml -o out")
    assert not any(
        row["wilcoxon_p"]
        for row in rows_of(box.start("cat", "out/comparisons.csv"), ",")
        if row["subject"] != "(all)"
    )


def test_an_ignored_column_stays_out_of_the_report(box):
    box.write(
        "s.csv", "OS,DB,Token\nlinux,pg,s3cr3t\nlinux,my,s3cr3t\nmac,pg,other\nmac,my,other\n"
    )
    box.tway("prioritize s.csv --ignore Token --report r.html")
    assert "s3cr3t" not in box.read("r.html")


def test_a_matrix_holds_no_forbidden_job(box):
    box.write("m.pict", MODEL + RULE)
    box.write("s.csv", PAIRS)
    assert (
        len(
            json.loads(box.tway("prioritize s.csv --model m.pict --format matrix").stdout)[
                "include"
            ]
        )
        == 3
    )


def test_a_budget_that_no_row_fits_is_an_error(box):
    box.write("s.csv", "OS,DB,Minutes\nlinux,pg,5\nmac,my,7\n")
    assert refused(box.tway("prioritize s.csv --cost Minutes --budget 1"))


def test_a_finished_save_is_not_replayed_as_a_pass(box):
    box.write("m.pict", MODEL)
    box.write("t", "#!/bin/sh\nexit 0\n")
    assert box.tway("run m.pict --save runs.csv -- ./t {OS} {DB}").returncode == 0
    box.write("t", "#!/bin/sh\nexit 1\n")
    assert box.tway("run m.pict --save runs.csv -- ./t {OS} {DB}").returncode in (1, 2)


def test_a_misspelled_placeholder_is_no_pass(box):
    box.write("m.pict", MODEL)
    assert refused(box.tway("run m.pict -- test {OS}{Database} != macmy"), "Database")


def test_running_nothing_is_no_pass(box):
    box.write("m.pict", MODEL + RULE)
    box.write("s.csv", "OS,DB\nmac,my\n")
    assert box.tway("run s.csv --model m.pict -- false {OS} {DB}").returncode in (1, 2)


def test_a_negative_value_reaches_the_command_without_its_prefix(box):
    box.write("m.pict", "N: ~-1, 0, 1\nM: a, b\n")
    assert box.tway("run m.pict -- sh -c '[ \"$1\" != -1 ]' sh {N} {M}").returncode == 1


def test_a_star_that_may_be_a_value_is_not_replaced(box):
    box.write("s.csv", "Origin,Method\n*,GET\nexample.org,GET\nexample.org,POST\n")
    assert box.tway('run s.csv -- sh -c \'[ "$1" != "*" ]\' sh {Origin} {Method}').returncode in (
        1,
        2,
    )


def test_a_placeholder_that_the_shell_split_is_no_pass(box):
    box.write("m.pict", "OS: linux, mac\nFile size: 0, 9\n")
    assert refused(box.tway("run m.pict -- true {OS} {File size}"), "'{File size}'")
