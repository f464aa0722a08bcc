"""The library's jobs, with keywords for their options. They obey Ctrl-C and report progress."""

from __future__ import annotations

import inspect
import json
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, ParamSpec, TypeVar

from tway import _core
from tway._options import is_path, listed, naming
from tway._values import amount_text
from tway.errors import Error, TwayWarning

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

POLL_SECONDS = 0.1
SETTINGS = ("backend", "threads", "max_memory", "progress", "quiet")
"""The keywords of every function that change no result."""


class Progress(NamedTuple):
    task: str
    done: int
    total: int


def options_of(native: _core.Job) -> dict[str, _core.Option]:
    return {"pass_" if it.keyword == "pass" else it.keyword: it for it in native.options()}


def documented(
    kind: str, further: Iterable[str] = ()
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Adds the job's options, and `further` keywords, to a function's signature and its help."""

    def document(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        options = {key: it for key, it in options_of(_core.Job(kind)).items() if key != "data"}
        own += [
            inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=None)
            for keyword in dict.fromkeys([*options, *further, "progress"])
            if keyword not in signature.parameters
        ]
        vars(function)["__signature__"] = signature.replace(parameters=own)
        lines = "".join(f"\n{keyword}: {it.help}" for keyword, it in options.items() if it.help)
        lines = re.sub(r"--([a-z-]+)", lambda flag: flag[1].replace("-", "_") + "=", lines)
        function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n{lines}"
        return function

    return document


def check_keywords(function: Callable[..., object], given: Mapping[str, Any]) -> dict[str, Any]:
    """Does for `**options` what Python does for named arguments, with a suggestion. It leaves out
    those that are None, which stands for the default."""
    known = list(inspect.signature(function).parameters)
    for keyword in given:
        if keyword not in known:
            name = function.__qualname__.removesuffix(".__init__")
            raise TypeError(
                f"{name}() has no keyword {keyword!r}{_core.did_you_mean(keyword, known)}"
            )
    return {key: value for key, value in given.items() if value is not None or key == "unset"}


class Job:
    """The library works on a thread of its own, without the GIL. The caller's thread waits where
    signals reach it, and runs all of the caller's functions."""

    def __init__(self, kind: str, options: Mapping[str, Any], notes: list[str] | None = None):
        """Takes the SETTINGS from `options`. It adds its notes to `notes`, if that is given."""
        self.native = _core.Job(kind)
        self.options = options_of(self.native)
        self.notes = [] if notes is None else notes
        self.settings = {key: options[key] for key in SETTINGS if options.get(key)}
        self._shown = ""
        self._errands: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._functions: list[Callable[..., Any]] = []
        self._lock = threading.Lock()
        for keyword in self.settings.keys() & self.options.keys():
            self.set(keyword, self.settings[keyword])

    def set(self, keyword: str, given: Any) -> None:
        """Spells a value as it would be typed, unless it is one of the library's own objects."""
        option = self.options[keyword]
        with naming(keyword):
            if option.is_flag:
                if given or keyword == "header":
                    (option if given else self.options["no_header"]).set("")
            elif isinstance(given, _core.Table | _core.Model):
                option.set(given)
            else:
                items = [_typed(item) for item in listed(given)]
                for text in items if option.repeats else [",".join(items)]:
                    option.set(text)

    def set_all(self, options: Mapping[str, Any]) -> None:
        for keyword, given in options.items():
            if keyword not in SETTINGS:
                self.set(keyword, given)

    def run(self) -> None:
        try:
            self.call(self.native.run)
        finally:
            # The library holds on to them, where Python could not collect a cycle.
            self._functions.clear()

    def part(self, name: str, quietly: bool = False) -> Any:
        """A part of the finished job. A further pass would only repeat the notes."""
        if quietly:
            self.notes, self.settings = [], self.settings | {"quiet": True}
        part = self.call(self.native.part, name)
        return json.loads(part) if isinstance(part, str) else part

    def call(
        self, function: Callable[Arguments, Result], *args: Arguments.args, **kw: Arguments.kwargs
    ) -> Result:
        with self._lock:
            self.native.prepare()
            return self._wait_for(lambda: function(*args, **kw))

    def _wait_for(self, function: Callable[[], Result]) -> Result:
        results: list[Result] = []
        errors: list[Exception] = []

        def work() -> None:
            try:
                result = function()
                self._errands.put(lambda: results.append(result))
            except Exception as error:  # noqa: BLE001 (raised again below)
                failure = error
                self._errands.put(lambda: errors.append(failure))

        worker = threading.Thread(target=work, name="tway", daemon=True)
        try:
            worker.start()
            while not results and not errors:
                try:
                    errand = self._errands.get(timeout=POLL_SECONDS)
                except Empty:
                    pass
                else:
                    errand()
                self._pass_news_on()
        except BaseException:
            self._functions.clear()
            self.native.request_stop()
            raise
        finally:
            if worker.is_alive():
                worker.join()
            # What an interrupted call left undone must not reach the next.
            while not self._errands.empty():
                self._errands.get()
            self._show("")
        if errors:
            raise errors[0].with_traceback(None)
        return results[0]

    def on_callers_thread(
        self, function: Callable[Arguments, Result]
    ) -> Callable[Arguments, Result]:
        """For the library to call during `run`. What `function` raises ends the job."""

        errands, functions, place = self._errands, self._functions, len(self._functions)
        functions.append(function)

        def ask(*args: Arguments.args, **kw: Arguments.kwargs) -> Result:
            reply: SimpleQueue[Result] = SimpleQueue()
            errands.put(lambda: reply.put(functions[place](*args, **kw)))
            while functions:
                with suppress(Empty):
                    return reply.get(timeout=POLL_SECONDS)
            raise Error("interrupted")

        return ask

    def note(self, text: str) -> None:
        if text in self.notes:
            return
        self.notes.append(text)
        if self.settings.get("quiet"):
            return
        if text.startswith("warning: "):
            warnings.warn(text.removeprefix("warning: "), TwayWarning, _depth_of_caller())
        elif self.settings.get("progress") is True:
            self._show("")
            print(text, file=sys.stderr)

    def _pass_news_on(self) -> None:
        for text in self.native.take_notes():
            self.note(text)
        step = self.native.take_progress()
        if step is None:
            return
        now, progress = Progress(*step), self.settings.get("progress")
        if callable(progress):
            progress(now)
        elif progress:
            self._show(f"{now.task}: {100 * now.done // max(now.total, 1)}%")

    def _show(self, line: str) -> None:
        if line != self._shown:
            print("\r" + line.ljust(len(self._shown)), end="\r", file=sys.stderr, flush=True)
            self._shown = line


def _typed(item: Any) -> str:
    return os.fspath(item) if is_path(item) else amount_text(item)


def _depth_of_caller() -> int:
    """The stack level of the first frame outside this package."""
    package = os.path.dirname(__file__) + os.sep
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, depth = frame.f_back, depth + 1
    return depth
