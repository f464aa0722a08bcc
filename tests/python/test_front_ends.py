"""One job has one answer, whichever command or language asks for it."""

import tway
from box import refused


def test_locate_merges_causes_as_run_does(box):
    box.write("m.pict", "A: a, b, c\nB: x, y\nC: p, q\n")
    box.write("t", '#!/bin/sh\n[ "$2" = y ] || [ "$1" = c ]\n')
    ran = box.json("run m.pict -t 3 --save runs.csv -- ./t {A} {B} {C}")
    assert [cause["values"] for cause in box.json("locate runs.csv")["causes"]] == [
        cause["values"] for cause in ran["causes"]
    ]


def test_every_command_sets_the_same_columns_aside(box):
    box.write("s.csv", "ID,OS,DB\nT1,linux,pg\nT2,linux,my\nT3,mac,pg\nT4,mac,my\n")
    assert box.json("coverage s.csv")["parameters"] == 2


def test_run_reads_what_generate_reads(box):
    box.write("m.txt", "os:linux\npy:a,b\ncc:gcc\n")
    assert (
        box.tway("generate m.txt").returncode
        == box.tway("run m.txt -- true {os} {py} {cc}").returncode
        == 0
    )


def test_json_is_not_taken_for_pict(box):
    box.write("m.json", '{"env": [{"a":1},{"a":2}], "pkg": ["node@18", "node@20"]}')
    assert len(box.json("generate m.json")) == 4


def test_python_takes_the_program_s_spellings(box):
    box.write("s.txt", "A|B\n1|x\n2|y\n")
    assert tway.coverage(box.folder / "s.txt", separator="pipe", strength=2).required.total == 4


def test_a_budget_without_costs_counts_rows(box):
    box.write("s.csv", "A,B\n1,x\n2,y\n1,y\n2,x\n")
    assert len(box.order("s.csv --budget 3")) == 3


def test_a_plan_may_be_a_dict_of_data_in_memory():
    rows = [[a, b, (a + b) % 3] for a in range(3) for b in range(3)]
    plan = {
        "kind": "ordering",
        "runs": 3,
        "strategies": ["random", "asps-equal"],
        "subject": [{"name": "mine", "suite": rows}],
    }
    assert set(tway.simulate(plan).summary["strategy"]) == {"random", "asps-equal"}


def test_a_report_of_another_sort_is_named(box):
    box.write("s.csv", "ID,A,B\nt1,1,x\nt2,2,y\n")
    box.write(
        "r.xml",
        '<test-run><test-suite><test-case name="t1" result="Failed"/></test-suite></test-run>',
    )
    assert refused(box.tway("locate s.csv r.xml"), "JUnit")
