"""A guess that is another program: it reads a position a line, and prints a value, N or P."""

import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from grundy.core.budget import Budget
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.options import State
from grundy.questions.comparison import next_answer

_LONGEST_LINE = 4096


def run_program(
    command: str, game: Game, budget: Budget, positions: Iterator[State]
) -> Generator[object, None, None]:
    with (
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as errors,
        ExitStack() as stack,
    ):
        count = sum(
            1
            for position in positions
            if source.write(f"{game.presentation.show(position)}\n".encode())
        )
        source.seek(0)
        process = stack.enter_context(_running(command, source, errors))
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def read() -> None:
            assert process.stdout is not None
            with process.stdout as output:
                left = count
                while left and (line := output.readline(_LONGEST_LINE)):
                    if line.strip():
                        left -= 1
                        lines.put(line)
            lines.put(b"")

        threading.Thread(target=read, daemon=True).start()
        for done in range(count):
            word = next_answer(lines, budget, done).decode("utf-8-sig", "replace").strip()
            if not word:
                raise _stopped_early(process, errors, done, count)
            yield int(word) if word.removeprefix("-").isdecimal() else word


@contextmanager
def _running(
    command: str, source: IO[bytes], errors: IO[bytes]
) -> Iterator["subprocess.Popen[bytes]"]:
    """A shell that runs the command. It ends with the block, as does all that it has started."""
    process = subprocess.Popen(
        command,
        shell=True,
        stdin=source,
        stdout=subprocess.PIPE,
        stderr=errors,
        start_new_session=True,
    )
    with ExitStack() as ending:
        ending.callback(process.wait)
        ending.callback(process.kill)
        if sys.platform == "win32":
            ending.callback(_kill_tree, process)
        else:
            # The guard also acts when its pipe closes, and so however this process dies.
            guard = subprocess.Popen(
                f"read line; kill -s KILL -- -{process.pid}",
                shell=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            ending.callback(guard.communicate, b"\n")
        yield process


def _kill_tree(process: "subprocess.Popen[bytes]") -> None:
    import psutil

    with suppress(psutil.Error):
        shell = psutil.Process(process.pid)
        for member in shell, *shell.children(recursive=True):
            with suppress(psutil.Error):
                member.kill()


def _stopped_early(
    process: "subprocess.Popen[bytes]", errors: IO[bytes], done: int, count: int
) -> BadInput:
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)
    errors.seek(max(0, errors.seek(0, os.SEEK_END) - 400))
    said = errors.read().decode(errors="replace").strip()
    what = (
        f"crashed with status {process.returncode}" if process.returncode else "printed too little"
    )
    return BadInput(
        f"the program {what}: it answered {done:,} of {count:,} positions"
        + (said and f". It said: {said}")
    )
