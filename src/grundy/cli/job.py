"""Runs a command's work on a thread, so that Ctrl-C, limits and progress never wait for it."""

from __future__ import annotations

import functools
import sys
import threading
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from grundy.cli.options import BYTES, INTEGER, SECONDS
from grundy.core import notes
from grundy.core.budget import Budget
from grundy.core.compiling import building_kernel
from grundy.core.errors import Infeasible, LimitMet
from grundy.render.printable import printable
from grundy.runs.watchdog import Watchdog

if TYPE_CHECKING:
    from grundy.cli.progress import Bar

Work = Callable[[], int | None]  # returns the exit status

_REDRAW = 0.1
_QUIET_START = 0.7  # seconds without a progress bar
_COMPILING = "compiling a kernel, which happens only once", 0, None

_LIMITS = [
    click.option("--json", "as_json", is_flag=True, help="Answer in JSON."),
    click.option("--time-limit", type=SECONDS, help="Stop after this long."),
    click.option("--memory-limit", type=BYTES, help="Such as 2G. The default is 4G at most."),
    click.option("--threads", type=INTEGER, help="The default is all the cores that may be used."),
    click.option("-v", "--verbose", is_flag=True, help="Say how the work is done, and why."),
]


def json_text(answer: object) -> str:
    import json  # slow enough to matter to a small question

    return json.dumps(answer)


class Job:
    def __init__(
        self, as_json: bool, time_limit: float | None, memory_limit: int | None, threads: int | None
    ) -> None:
        self.as_json = as_json
        self.time_limit, self.memory_limit, self.threads = time_limit, memory_limit, threads
        self.budget = Budget(
            time_limit=time_limit, memory_limit=memory_limit, threads=threads, progress=self.note
        )
        self.progress: tuple[str, int, int | None] = ("working", 0, None)
        self.last_output = time.monotonic()
        self.last_drawn = 0.0
        self.watchdog = Watchdog(self.budget)
        # What to do next if the work has to be stopped from outside. By default the command ends.
        self.recover: Callable[[LimitMet], int | None] | None = None
        self.bar: Bar | None = None
        self.screen = threading.Lock()

    def lift_limits(self) -> None:
        """For a command that passes its limits on to workers."""
        self.budget.time_limit, self.budget.memory_limit = None, Budget().memory_limit

    def note(self, task: str, done: int, total: int | None) -> None:
        self.progress = task, done, total

    def write(self, text: str | bytes, *, to_stderr: bool = False) -> None:
        with self.screen:
            self.hide_bar()
            self.last_output = time.monotonic()
            if isinstance(text, bytes):
                sys.stdout.buffer.write(text)
            else:
                (sys.stderr if to_stderr else sys.stdout).write(text)

    def say(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(printable(line) + "\n")
            sys.stdout.flush()

    def say_json(self, answer: object) -> None:
        self.say([json_text(answer)])

    def send(self, pieces: Iterable[str | bytes], path: str | None) -> None:
        """Stream a result to stdout, or to a file that is replaced only by a whole one."""
        if path is None or path == "-":
            for piece in pieces:
                self.budget.check()
                self.write(piece)
            return
        from pathlib import Path

        from grundy.core.files import replacing

        with replacing(Path(path)) as file:
            for piece in pieces:
                self.budget.report("writing", file.tell() if file.seekable() else 0)
                file.write(
                    piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace")
                )

    def certify(self, certificate: Callable[[], str] | None, path: str | None) -> None:
        """Write a proof's certificate, if one was asked for."""
        if path is not None:
            if certificate is None:
                raise Infeasible(f"nothing was proved by machine, so {path} is not written")
            self.send([text := certificate()], path)
            form, wrong = ("JSON", (".smt", ".smt2")) if text[0] == "{" else ("SMT-LIB", ".json")
            if path.lower().endswith(wrong):
                notes.note(f"{path} holds {form}, the form of this proof", warning=True)

    def hide_bar(self) -> None:
        if self.bar is not None:
            self.bar.close()
            self.bar = None

    def show_bar(self) -> None:
        now = time.monotonic()
        due = max(self.last_output + _QUIET_START, self.last_drawn + _REDRAW)
        if self.watchdog.waiting or now < due or not sys.stderr.isatty():
            return
        self.last_drawn = now
        if self.screen.acquire(blocking=False):
            try:
                from grundy.cli.progress import Bar

                self.bar = self.bar or Bar()
                self.bar.show(*(_COMPILING if building_kernel.is_set() else self.progress))
            finally:
                self.screen.release()

    def run(self, work: Work) -> int | None:
        context = click.get_current_context()

        def in_context() -> int | None:
            with context.scope(cleanup=False):
                return work()

        try:
            while True:
                try:
                    return self.watchdog.run(in_context, self.show_bar)
                except LimitMet as error:
                    if self.recover is None:
                        raise
                    work = functools.partial(self.recover, error.with_traceback(None))
                    self.recover = None
                    self.watchdog.set_waiting(True)
        finally:
            self.hide_bar()

    def show_note(self, text: str) -> None:
        was_waiting, began = self.watchdog.waiting, time.monotonic()
        self.watchdog.set_waiting(True)
        self.write(f"grundy: {printable(text)}\n", to_stderr=True)
        self.budget.excuse(time.monotonic() - began)
        self.watchdog.set_waiting(was_waiting)


def computing(work: Callable[..., int | None]) -> Callable[..., int | None]:
    """Give a command the options for limits and JSON, and run it as a `Job`, its first argument."""

    @functools.wraps(work)
    def command(
        as_json: bool,
        time_limit: float | None,
        memory_limit: int | None,
        threads: int | None,
        verbose: bool,
        **arguments: object,
    ) -> int | None:
        job = Job(as_json, time_limit, memory_limit, threads)
        job.budget.policy = click.get_current_context().obj or job.budget.policy
        with notes.shown(job.show_note, verbose):
            return job.run(lambda: work(job, **arguments))

    for option in reversed(_LIMITS):
        command = option(command)
    return command
