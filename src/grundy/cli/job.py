"""Runs a command's work on a thread, so that Ctrl-C, limits and progress never wait for it."""

from __future__ import annotations

import functools
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from grundy.cli.options import BYTES, INTEGER, SECONDS
from grundy.core import notes
from grundy.core.budget import Budget, held_bytes, resident_bytes
from grundy.render.printable import printable

if TYPE_CHECKING:
    from grundy.cli.progress import Bar

_TICK = 0.1
_QUIET_START = 0.7  # seconds without a progress bar
_GRACE = 0.6  # seconds that the work gets to stop by itself

_LIMITS = [
    click.option("--json", "as_json", is_flag=True, help="Answer in JSON."),
    click.option("--time-limit", type=SECONDS, help="Stop after this long."),
    click.option("--memory-limit", type=BYTES, help="Such as 2G. The default is 4G at most."),
    click.option("--threads", type=INTEGER, help="The default is all the cores that may be used."),
    click.option("-v", "--verbose", is_flag=True, help="Say how the work is done, and why."),
]


class Job:
    def __init__(
        self, as_json: bool, time_limit: float | None, memory_limit: int | None, threads: int | None
    ) -> None:
        self.as_json = as_json
        self.limits = {"time_limit": time_limit, "memory_limit": memory_limit, "threads": threads}
        self.budget = Budget(
            time_limit=time_limit, memory_limit=memory_limit, threads=threads, progress=self.note
        )
        self.progress: tuple[str, int, int | None] = ("working", 0, None)
        self.last_output = time.monotonic()
        self.waiting = False  # for input, which is neither work nor timed
        self.bar: Bar | None = None
        self.screen = threading.Lock()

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
        import json

        self.say([json.dumps(answer)])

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

    def hide_bar(self) -> None:
        if self.bar is not None:
            self.bar.close()
            self.bar = None

    def show_bar(self) -> None:
        if (
            self.waiting
            or time.monotonic() - self.last_output < _QUIET_START
            or not sys.stderr.isatty()
        ):
            return
        if self.screen.acquire(blocking=False):
            try:
                from grundy.cli.progress import Bar

                self.bar = self.bar or Bar()
                self.bar.show(*self.progress)
            finally:
                self.screen.release()

    def run(self, work: Callable[[], int | None]) -> int | None:
        outcome: list[Any] = []
        finished = threading.Event()

        def attempt() -> None:
            try:
                outcome.append(work())
            except BaseException as error:
                outcome.append(error)
            finished.set()

        started_with = resident_bytes()
        threading.Thread(target=attempt, daemon=True).start()
        try:
            while not finished.wait(_TICK):
                self.show_bar()
                # Only a user's own code, or a compiler, can overrun without noticing.
                if self.budget.overtime() > 2 * _GRACE and not self.waiting:
                    self.budget.check()
                if not self.waiting:
                    self.budget.require(held_bytes(started_with), "the work")
        except BaseException:
            self.budget.cancel()
            with suppress(KeyboardInterrupt):
                finished.wait(_GRACE)
            raise
        finally:
            self.hide_bar()
        if isinstance(outcome[0], BaseException):
            raise outcome[0]
        return outcome[0]  # type: ignore[no-any-return]


def computing(work: Callable[..., int | None]) -> Callable[..., int | None]:
    """Give a command the options for limits and JSON, and run it as a `Job`, its first argument."""

    @functools.wraps(work)
    def command(
        as_json: bool,
        time_limit: Any,
        memory_limit: Any,
        threads: Any,
        verbose: bool,
        **arguments: Any,
    ) -> int | None:
        job = Job(as_json, time_limit, memory_limit, threads)
        with notes.shown(
            lambda note: job.write(f"grundy: {printable(note)}\n", to_stderr=True), verbose
        ):
            context = click.get_current_context()
            job.budget.policy = context.obj or job.budget.policy

            def in_context() -> int | None:
                with context.scope(cleanup=False):
                    return work(job, **arguments)

            return job.run(in_context)

    for option in reversed(_LIMITS):
        command = option(command)
    return command
