"""JUnit reports as real runners write them."""

from box import junit, refused

SUITE = "ID,Codec,Level\nzipFast,zip,fast\nzipBest,zip,best\nxzFast,xz,fast\nxzBest,xz,best\n"
CASES = [
    (f'classname="Pack" name="{name}" time="1"', name == "xzBest")
    for name in ("zipFast", "zipBest", "xzFast", "xzBest")
]
CULPRIT = {"Codec": "xz", "Level": "best"}


def test_pytest_writes_a_failed_attempt_as_an_empty_case(box):
    attempt = (CASES[-1][0], False)
    box.write("s.csv", SUITE)
    box.write(
        "r.xml",
        f"""<testsuites>{junit(*CASES[:3], attempt, attempt, CASES[3], suite='name="pytest"')}</testsuites>""",
    )
    assert box.culprit("s.csv r.xml --ignore ID") == CULPRIT


def test_a_report_of_other_tests_does_not_stop_a_history(box):
    box.write("s.csv", SUITE)
    box.write("a.xml", junit(*CASES))
    box.write("b.xml", junit(('classname="Util" name="trims" time="1"', False)))
    assert box.order("s.csv --ignore ID --history a.xml --history b.xml --limit 1") == [4]


def test_playwright_names_the_browser_only_in_the_host(box):
    tests, browsers = ("card", "invoice"), ("chromium", "firefox", "webkit")
    box.write(
        "s.csv",
        "Pay,Browser\n" + "".join(f"{test},{browser}\n" for browser in browsers for test in tests),
    )
    suites = (
        junit(
            *((f'classname="shop" name="{t}"', (t, b) == ("invoice", "webkit")) for t in tests),
            suite=f'name="shop" hostname="{b}"',
        )
        for b in browsers
    )
    box.write("r.xml", f"<testsuites>{''.join(suites)}</testsuites>")
    assert box.culprit("s.csv r.xml --columns Pay,Browser") == {
        "Pay": "invoice",
        "Browser": "webkit",
    }


def test_a_row_that_is_a_file_costs_all_its_tests(box):
    box.write(
        "s.csv",
        "File,Area,Db\nspec/cart.rb,shop,pg\nspec/pay.rb,shop,lite\nspec/mail.rb,office,pg\n",
    )
    times = [
        ("cart", "adds", 5),
        ("cart", "removes", 6),
        ("pay", "charges", 1),
        ("mail", "sends", 10),
    ]
    box.write(
        "r.xml",
        junit(
            *(
                (f'name="{name}" file="./spec/{file}.rb" time="{time}"', False)
                for file, name, time in times
            )
        ),
    )
    assert sorted(box.order("s.csv --ignore File --durations r.xml --budget 11s")) == [2, 3]


def test_a_nul_in_a_test_s_output(box):
    box.write("s.csv", SUITE)
    box.write(
        "r.xml",
        junit(*CASES).replace(
            "<failure/>", "<failure/><system-out><![CDATA[key \0 17]]></system-out>"
        ),
    )
    assert (
        refused(box.tway("locate s.csv r.xml --ignore ID"), "NUL")
        or box.culprit("s.csv r.xml --ignore ID") == CULPRIT
    )


def test_run_s_own_report_gives_durations_to_repeated_rows(box):
    box.write("s.csv", "a,b\n0,0\n1,1\n0,1\n0,0\n")
    box.tway("run s.csv --junit r.xml -- true {a} {b}")
    assert len(box.order("s.csv --durations r.xml")) == 4
