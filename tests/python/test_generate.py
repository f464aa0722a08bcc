"""With no option, `generate` gives a small suite, best rows first."""

import pytest
from box import DATA, needs_data, rows_of


@pytest.mark.parametrize(("job", "most"), [("3^13", 15), ("4^30 -t 3", 152)])
def test_the_default_is_small(box, job, most):
    assert len(rows_of(box.tway(f"generate {job}"))) <= most


@needs_data
@pytest.mark.parametrize(
    ("model", "most"),
    [
        ("industrial/benchmark_gcc.ctw", 16),
        ("dimacs/ecos-icse11.cnf", 42),
        ("large/linux-2.6.28.cnf", 560),
    ],
)
def test_the_default_is_small_on_real_models(box, model, most):
    assert len(rows_of(box.tway(f"generate {DATA}/models/{model}"))) <= most


def test_the_first_rows_are_the_best(box):
    box.tway("generate '5^2 4^3 3 2^2' -t 4 -o s.tsv")
    covered, total = box.pairs("s.tsv --limit 50")
    assert covered == total


def test_a_wide_group_with_bounds(box):
    box.write("m.uvl", "features\n R\n  [2..3]\n" + "".join(f"   F{n}\n" for n in range(120)))
    assert rows_of(box.tway("generate m.uvl"))


def test_shrinking_for_some_parameters_does_not_crash(box):
    rules = [(3, 0, 2, 0), (1, 1, 4, 1), (3, 1, 4, 0), (0, 0, 4, 0)]
    box.write(
        "m.pict",
        "".join(f"P{n}: v0, v1\n" for n in range(5))
        + "".join(f'NOT ([P{a}] = "v{x}" AND [P{b}] = "v{y}");\n' for a, x, b, y in rules),
    )
    box.write("s.tsv", "P0\tP1\tP2\tP3\tP4\nv0\tv0\tv1\tv1\tv1\n")
    done = box.tway("generate m.pict --shrink s.tsv --parameters P1,P2,P4")
    assert rows_of(done)
