"""Tables as people keep them give the figures of clean ones."""

from itertools import pairwise, product

import pytest
from box import DATA, PAIRS, needs_data, refused, rows_of

FULL = "CC,Opt,Std,LTO,PIC\n" + "".join(
    ",".join(row) + "\n" for row in product(["gcc", "clang", "icx"], "0123", "abcd", "yn", "yn")
)


def test_a_blank_cell_is_a_value(box):
    box.write("s.csv", "Search,Login,Mail\nX,X,\nX,,X\n,X,X\nX,X,X\n")
    assert box.pairs("s.csv") == (9, 12)


def test_a_blank_cell_can_be_blamed(box):
    box.write("r.csv", "Opt,CC,Result\n,gcc,fail\n,clang,fail\n-O2,clang,pass\n-O2,gcc,pass\n")
    assert box.culprit("r.csv") == {"Opt": ""}


@pytest.mark.parametrize("form", ["csv", "tsv"])
def test_a_generated_row_of_empty_values_reads_back(box, form):
    box.write("m.pict", "Opt: , -O2\nLink: , -static\n")
    box.tway(f"generate m.pict --format {form} -o s.{form}")
    assert box.pairs(f"s.{form}") == (4, 4)


def test_a_spreadsheet_s_empty_rows_are_still_no_tests(box):
    box.write("s.csv", PAIRS + ",\n,\n")
    assert box.pairs("s.csv") == (4, 4)


def test_an_id_that_repeats_once_is_still_an_id(box):
    rows = product(["linux", "mac"], ["pg", "my", "lite"], ["web", "cli"])
    box.write(
        "s.csv",
        "ID,OS,DB,UI\n" + "".join(f"T{min(n, 10)},{','.join(row)}\n" for n, row in enumerate(rows)),
    )
    assert box.pairs("s.csv") == (16, 16)


def test_durations_are_no_parameter(box):
    box.write("s.csv", "OS,DB,Minutes\nlinux,pg,4\nlinux,my,2.5\nmac,pg,4\nmac,my,7\n")
    assert box.pairs("s.csv") == (4, 4)


def test_effects_are_not_blamed(box):
    rows = product(["linux", "mac"], ["pg", "my"], ["web", "cli"])
    lines = (
        f"{','.join(row)},{'0,boom,fail' if row[:2] == ('mac', 'my') else '3,,pass'}\n"
        for row in rows
    )
    box.write("r.csv", "OS,DB,UI,Seconds,Log,Result\n" + "".join(lines))
    assert box.culprit("r.csv") == {"OS": "mac", "DB": "my"}


def test_a_parameter_of_outcome_words_does_not_vanish_from_a_gate(box):
    box.write("s.csv", "Backend,Client\nok,web\nerror,web\ntimeout,web\nok,app\n")
    done = box.tway("coverage s.csv -t 1 --format json")
    assert refused(done, "Backend") or box.pairs("s.csv") == (4, 6)


def test_a_total_is_no_test(box):
    box.write("s.csv", "OS,DB,Minutes\nlinux,pg,5\nlinux,my,5\nmac,pg,5\nmac,my,5\nTotal,,20\n")
    assert len(box.order("s.csv --cost Minutes --budget 50%")) == 2


def test_a_line_of_units_is_no_test(box):
    box.write(
        "s.csv",
        "OS,RAM,DB\n(name),(GB),(engine)\nlinux,4,pg\nlinux,8,my\nmac,4,my\nmac,8,pg\nlinux,4,my\nmac,8,my\n",
    )
    assert refused(box.tway("coverage s.csv"), ":2") or box.pairs("s.csv") == (12, 12)


def test_letter_case_makes_no_second_value(box):
    box.write("s.csv", "OS,TLS\nlinux,on\nLinux,off\nmac,on\nmac,off\n")
    assert box.pairs("s.csv") == (4, 4)
    assert "Linux,off" in box.tway("prioritize s.csv").stdout


def test_flags_that_differ_in_case_are_not_merged(box):
    box.write("s.csv", "Flag,TLS\n-o,on\n-O,off\n-x,on\n-x,off\n")
    assert refused(box.tway("coverage s.csv"), "-O") or box.pairs("s.csv") == (4, 6)


@pytest.mark.parametrize(
    "spell", [str.title, lambda text: text.replace("1", "1.0").replace("2", "2.0")]
)
def test_history_in_another_spelling_counts(box, spell):
    box.write("s.csv", "OS,Workers\nlinux,1\nlinux,2\nwin,1\nwin,2\n")
    box.write(
        "h.csv", spell("OS,Workers,Result\nlinux,1,pass\nlinux,2,pass\nwin,1,pass\nwin,2,fail\n")
    )
    assert box.order("s.csv --history h.csv --limit 1") == [4]


def test_a_row_that_did_not_run_is_not_done(box):
    box.write("s.csv", PAIRS)
    box.write(
        "log.csv",
        "OS,DB,Result\nlinux,pg,pass\nlinux,my,not run\nmac,pg,cancelled\nmac,my,pending\n",
    )
    assert sorted(box.order("s.csv --done log.csv")) == [2, 3, 4]


def test_faults_are_matched_by_the_columns_that_they_share(box):
    box.write("s.csv", "OS,DB\nmac,my\nmac,pg\nlinux,my\nlinux,pg\n")
    box.write("f.csv", "OS,DB,f1\nlinux,pg,0\nlinux,my,0\nmac,pg,0\nmac,my,1\n")
    assert box.json("coverage s.csv --faults f.csv")["faults"]["napfd"] == 87.5


def test_an_array_that_was_cut_short_is_refused(box):
    box.write("a.txt", "4 3 2^3 2\n0 0 0\n0 1 1\n1 0 1\n")
    assert refused(box.tway("prioritize a.txt"))


@needs_data
def test_an_acts_file_is_measured_under_its_own_rules(box):
    system = DATA / "models/acts-xml/Spin_Simulator.xml"
    assert box.pairs(f"{system}") == box.pairs(f"{system} --model {system}")


def test_coverage_shows_the_first_strength_that_is_not_whole(box):
    box.write("s.csv", "A,B,C\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    assert [(each["covered"], each["total"]) for each in box.json("coverage s.csv")["strengths"]][
        -1
    ] == (4, 8)


def test_a_goal_on_a_full_matrix_is_for_pairs(box):
    box.write("s.csv", FULL)
    assert len(box.order("s.csv --until 95%")) <= 16


def test_switching_costs_on_a_full_matrix_leave_no_value_out(box):
    box.write("s.csv", FULL)
    assert (
        len(
            {
                row["CC"]
                for row in rows_of(box.tway("prioritize s.csv --switch-cost CC=5 --budget 40"), ",")
            }
        )
        == 3
    )


def test_shards_are_as_even_as_dealing_the_dearest_first(box):
    minutes = [3] * 5 + [30] + [3] * 6
    box.write(
        "s.csv",
        "A,B,Minutes\n" + "".join(f"{n % 3},{n % 4},{cost}\n" for n, cost in enumerate(minutes)),
    )
    assert (
        max(
            sum(minutes[row - 1] for row in box.order(f"s.csv --cost Minutes --shard {n}/2"))
            for n in (1, 2)
        )
        == 33
    )


def test_shards_keep_the_budget_with_their_switches(box):
    box.write("s.csv", FULL)
    shards = [
        rows_of(
            box.tway(f"prioritize s.csv -t 2 --switch-cost CC=5 --budget 30 --shard {n}/4"), ","
        )
        for n in (1, 2, 3, 4)
    ]
    assert (
        0
        < sum(len(rows) + 5 * sum(a["CC"] != b["CC"] for a, b in pairwise(rows)) for rows in shards)
        <= 30
    )


def test_titles_that_repeat_are_no_parameter(box):
    rows = product("abc", "wxyz", "pq", "01")
    lines = "".join(f"User {a} pays by {b},{a},{b},{c},{d}\n" for a, b, c, d in rows)
    box.write("s.csv", "Title,Role,Payment,OS,TLS\n" + lines)
    assert box.json("coverage s.csv")["parameters"] == 4


def test_an_outcome_that_meets_every_value_is_no_parameter(box):
    rows = product("ab", repeat=4)
    lines = "".join(f"{','.join(row)},{'OK' if row.count('a') % 2 else 'KO'}\n" for row in rows)
    box.write("s.csv", "A,B,C,D,Test\n" + lines)
    assert box.json("coverage s.csv")["parameters"] == 4
