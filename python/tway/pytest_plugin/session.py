"""The hooks of a run with tway's options. Under xdist every worker makes the same plan, and the
controller, which collects nothing, learns each case's values from its reports."""

from __future__ import annotations

import bisect
import functools
import gc
import json
import math
import time
from collections import defaultdict
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tway import Error
from tway.pytest_plugin import blame, plan
from tway.pytest_plugin.cases import Function, function_name
from tway.pytest_plugin.choice import History, choose

_DURATIONS, _FAILED, _SKIPPED = "tway/durations", "tway/failed", "tway/skipped"
_OUT_OF_TIME = "--tway-budget leaves no time for it"
_FUNCTIONS_SHOWN = 20


def _read_durations(config: pytest.Config) -> dict[str, float]:
    durations: dict[str, float] = {}
    for name in config.option.tway_durations or ():
        path = Path(config.invocation_params.dir, name).resolve()
        cache = (config.rootpath / config.getini("cache_dir")).resolve() if _cache(config) else None
        if config.option.tway_shard and cache in path.parents:
            raise pytest.UsageError(f"tway: each shard rewrites {name}, so give them a copy of it")
        try:
            given = json.loads(path.read_bytes())
            if not isinstance(given, dict) or not all(0 <= it < math.inf for it in given.values()):
                raise TypeError
        except (OSError, ValueError) as error:
            raise pytest.UsageError(f"--tway-durations: {name}: {error}") from None
        except TypeError:
            raise pytest.UsageError(f"--tway-durations: {name} must map IDs to seconds") from None
        durations |= given
    return durations


def _cache(config: pytest.Config) -> pytest.Cache | None:
    return getattr(config, "cache", None)


class Clock:
    """Keeps a budget while no durations are known. Once half of it is spent, a case runs only if
    there is time, at the pace so far, for it and for the later cases of a better rank."""

    def __init__(self, seconds: float, workers: int, ranks: dict[str, int]) -> None:
        self._seconds, self._workers, self._ranks = seconds / workers, workers, ranks
        self._began, self._ran = 0.0, 0

    @functools.cached_property
    def _better_ahead(self) -> dict[str, int]:
        later: list[int] = []
        counts = {}
        for test, rank in reversed(self._ranks.items()):
            counts[test] = bisect.bisect(later, rank)
            later.insert(counts[test], rank)
        return counts

    def allows(self, test: str) -> bool:
        self._began = self._began or time.monotonic()
        spent = time.monotonic() - self._began
        if test in self._ranks and self._ran and spent > self._seconds / 2:
            cases = self._better_ahead[test] / self._workers
            if spent + cases * spent / self._ran > self._seconds:
                return False
        self._ran += 1
        return True


class Session:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._option = config, config.option
        self._worker: dict[str, Any] | None = getattr(config, "workerinput", None)
        self._given_durations = _read_durations(config)
        self._items: list[pytest.Item] = []
        self._functions: dict[str, Function] = {}
        self._spare: set[int] = set()
        """The cases that were cut and could run as follow-ups."""
        self._marked_skip: set[str] = set()
        self._summary: list[str] = []
        self._clock: Clock | None = None
        self._started: set[str] = set()
        self._words: dict[str, blame.Case] = {}
        self._outcomes: dict[str, bool | None] = {}
        self._phases: dict[str, dict[str, float]] = defaultdict(dict)
        self._skipped: set[str] = set()
        self._out_of_time: set[str] = set()

    def pytest_sessionstart(self) -> None:
        if self._option.tway_follow_up and self._config.pluginmanager.has_plugin("dsession"):
            raise pytest.UsageError("tway: --tway-follow-up needs one process, so add -n0")
        if not self._option.tway_shard:
            return
        if self._config.getoption("stepwise", False):
            raise pytest.UsageError("tway: shards would disagree with --stepwise; use --lf instead")
        # --lf would leave out whole files before they are dealt. It still filters the shard.
        if collector := self._config.pluginmanager.get_plugin("lfplugin-collwrapper"):
            self._config.pluginmanager.unregister(collector)

    # As a wrapper, this comes after -k, -m and other plugins' orders, but before --lf and --ff.
    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        yield
        if not items:
            return
        # Choosing makes no cycles, and each of the collector's passes would visit every item.
        is_collecting = gc.isenabled()
        gc.disable()
        try:
            choice = choose(items, self._option, self._history())
        except Error as error:
            raise pytest.UsageError(f"tway: {error}; try a lower --tway-strength") from None
        finally:
            if is_collecting:
                gc.enable()
        suite, self._summary = choice.suite, choice.summary
        # In a list that is older than they are, the garbage collector finds the items at once.
        self._items[:] = items
        skipped = {case for case, doubt in enumerate(suite.doubts) if doubt == plan.SKIPPED}
        self._functions = {function.name: function for function in suite.functions}
        self._marked_skip = {items[case].nodeid for case in skipped}
        self._spare = choice.cut - skipped
        seconds, is_percent = self._option.tway_budget or (0, True)
        if not is_percent and not suite.costs:
            due = plan.with_needs(suite, suite.failed, ())
            ranks = sorted((case, rank) for rank, case in enumerate(choice.ranked))
            self._clock = Clock(
                seconds / (self._option.tway_shard or (1, 1))[1],
                self._worker["workercount"] if self._worker else 1,
                {items[case].nodeid: rank for case, rank in ranks if case not in due},
            )
        if others := sorted(set(range(len(items))).difference(choice.order)):
            self._config.hook.pytest_deselected(items=[items[case] for case in others])
        items[:] = [items[case] for case in choice.order]

    def _history(self) -> History:
        cache = _cache(self._config)
        # Shards must agree, and each machine has a cache of its own.
        if cache is None or self._option.tway_shard:
            return History(self._given_durations, set(), set())
        return History(
            self._given_durations or cache.get(_DURATIONS, {}),
            {*cache.get(_FAILED, []), *cache.get("cache/lastfailed", [])},
            set(cache.get(_SKIPPED, [])),
        )

    def _case_in_words(self, test: str) -> blame.Case:
        function = self._functions.get(function_name(test))
        if test not in self._words and function:
            items = [self._items[case] for case in sorted(function.cases)]
            for item, case in zip(items, blame.cases_in_words(items), strict=True):
                self._words[item.nodeid] = case
        return self._words.get(test, {})

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        # A rerun is never skipped: that would turn a failure into a skip.
        if self._clock and item.nodeid not in self._started and not self._clock.allows(item.nodeid):
            pytest.skip(_OUT_OF_TIME)
        self._started.add(item.nodeid)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if report.when == "setup":
            report.tway_case = self._case_in_words(item.nodeid)
            report.tway_marked_skip = item.nodeid in self._marked_skip
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test = report.nodeid
        if report.when == "setup":
            self._words[test] = getattr(report, "tway_case", {})
            if getattr(report, "tway_marked_skip", False):
                self._marked_skip.add(test)
            if report.skipped and _OUT_OF_TIME in str(report.longrepr):
                self._out_of_time.add(test)
        # A subtest's report is followed by its test's, and an attempt's by the next one's.
        self._phases[test][str(report.when)] = report.duration
        if report.skipped:
            self._skipped.add(test)
        if report.failed:
            self._outcomes[test] = False
        elif test not in self._outcomes or str(report.outcome) == "rerun":
            self._outcomes[test] = None
        if report.when == "call" and report.passed and self._outcomes[test] is None:
            self._outcomes[test] = True

    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        """pytest's loop, with follow-ups after a function's last case, while its fixtures live."""
        left = self._option.tway_follow_up
        if not left or not self._spare or self._option.collectonly:
            return None
        if session.testsfailed and not self._option.continue_on_collection_errors:
            return None
        last = {function_name(item.nodeid): item for item in session.items}
        for item, following in zip(session.items, [*session.items[1:], None], strict=False):
            function = self._functions.get(function_name(item.nodeid))
            if left and function and len(function.cases) > 1 and last[function.name] is item:
                self._run_among(function, item)
                left -= self._follow_up(session, function, left)
                _tear_down(item, following)
            else:
                self._config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            if session.shouldfail:
                raise session.Failed(session.shouldfail)
            if session.shouldstop:
                raise session.Interrupted(session.shouldstop)
        return True

    def _run_among(self, function: Function, item: pytest.Item) -> None:
        """Runs it as if another case of its function came next."""
        sibling = next(self._items[it] for it in function.cases if self._items[it] is not item)
        self._config.hook.pytest_runtest_protocol(item=item, nextitem=sibling)

    def _follow_up(self, session: pytest.Session, function: Function, most: int) -> int:
        """Says how many cases it ran."""
        items = [self._items[case] for case in function.cases]
        ran = [item for item in items if self._outcomes.get(item.nodeid) is not None]
        spare = [self._items[case] for case in function.cases if case in self._spare]
        if not spare or all(self._outcomes[item.nodeid] for item in ran):
            return 0
        cases = [self._case_in_words(item.nodeid) for item in ran + spare]
        outcomes = [self._outcomes.get(item.nodeid) for item in ran + spare]
        offered = len(spare)

        def run(case: blame.Case) -> bool | None:
            item = next((item for item in spare if self._words[item.nodeid] == case), None)
            if item is None or session.shouldfail or session.shouldstop:
                return None
            spare.remove(item)
            session.testscollected += 1
            self._run_among(function, item)
            return self._outcomes.get(item.nodeid)

        if cases[0]:
            blame.diagnose(cases, outcomes, run, most)
        return offered - len(spare)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._summary = getattr(node, "workeroutput", {}).get("tway", self._summary)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._worker is not None:
            vars(self._config)["workeroutput"]["tway"] = self._summary
            return
        is_empty_shard = self._option.tway_shard and self._summary
        if is_empty_shard and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK
        if (cache := _cache(self._config)) is None or not self._outcomes:
            return
        durations = cache.get(_DURATIONS, {})
        failed, skipped = set(cache.get(_FAILED, [])), set(cache.get(_SKIPPED, []))
        for test in self._outcomes.keys() - self._out_of_time - self._marked_skip:
            passed = self._outcomes[test]
            # Otherwise it was interrupted, or only set up.
            if passed is not None or test in self._skipped:
                durations[test] = round(sum(self._phases[test].values()), 6)
                (failed.add if passed is False else failed.discard)(test)
                (skipped.add if passed is None else skipped.discard)(test)
        cache.set(_DURATIONS, durations)
        cache.set(_FAILED, sorted(failed))
        cache.set(_SKIPPED, sorted(skipped))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._worker is not None:
            return
        ran: dict[str, list[str]] = defaultdict(list)
        for test in sorted(self._outcomes.keys() - self._out_of_time):
            ran[function_name(test)].append(test)
        lines = list(self._summary)
        if self._out_of_time:
            lines.append(
                f"the budget ran out, and skipped {len(self._out_of_time):,} of those cases"
            )
        if lost := set(map(function_name, self._out_of_time)) - ran.keys():
            lines.append(f"{len(lost):,} of the test functions did NOT RUN")
        for line in lines:
            terminalreporter.line(f"tway: {line}")
        if lines := self._explain(ran):
            terminalreporter.section("tway: what the failures share")
            terminalreporter.line("\n".join(lines))

    def _explain(self, ran: dict[str, list[str]]) -> list[str]:
        failing = [
            name
            for name, tests in ran.items()
            if any(self._outcomes[test] is False and self._words.get(test) for test in tests)
        ]
        lines, in_doubt = [], False
        for name in failing[:_FUNCTIONS_SHOWN]:
            tests = [test for test in ran[name] if self._words.get(test)]
            cases, outcomes = (
                [self._words[it] for it in tests],
                [self._outcomes[it] for it in tests],
            )
            try:
                its_lines, doubt = blame.describe(name, cases, outcomes)
            except Error as error:
                its_lines, doubt = [f"{name}: {error}"], False
            lines += its_lines
            in_doubt |= doubt
        if len(failing) > _FUNCTIONS_SHOWN:
            lines.append(f"and {len(failing) - _FUNCTIONS_SHOWN} more test functions")
        if in_doubt and self._spare and not self._option.tway_follow_up:
            lines.append("--tway-follow-up 50 runs further cases to tell the suspects apart")
        return lines


def _tear_down(item: pytest.Item, following: pytest.Item | None) -> None:
    """What pytest would have torn down between the two. An error there counts against `item`."""
    state = item.session._setupstate
    call = pytest.CallInfo.from_call(
        lambda: state.teardown_exact(following),
        "teardown",
        (pytest.exit.Exception, KeyboardInterrupt),
    )
    if call.excinfo:
        item.ihook.pytest_runtest_logreport(report=pytest.TestReport.from_item_and_call(item, call))
