"""Each request runs in a process of its own, which can be stopped whatever it is doing."""

import asyncio
import math
import multiprocessing
import sys
import time
from collections.abc import Mapping
from functools import partial
from multiprocessing.connection import Connection
from typing import NamedTuple

from grundy.core.advice import spelled
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, GrundyError, LimitMet
from grundy.core.game import Game
from grundy.core.notes import shown
from grundy.runs.watchdog import Watchdog
from grundy.runs.workers import prepare_worker
from grundy.web.library import Library, Source
from grundy.web.views import ROUTES

_GRACE = 3.0
_SPAWN = multiprocessing.get_context("spawn")
_AT_THE_MEMORY_LIMIT = "the work stopped, probably at the page's memory limit"


class Settings(NamedTuple):
    games: tuple[str, ...]
    time_limit: float
    memory_limit: int


class Question(NamedTuple):
    route: str
    query: tuple[tuple[str, str], ...]
    own: tuple[tuple[str, Source], ...] = ()


class Reply(NamedTuple):
    status: int
    body: Mapping[str, object]
    # Whether the work ended in good order, so that its process may be used again.
    orderly: bool = True


def _too_slow(limit: float) -> Reply:
    return Reply(422, {"error": f"this takes more than {limit:g} s, the page's limit"}, False)


def _work(pipe: Connection, settings: Settings) -> None:
    prepare_worker()
    sys.set_int_max_str_digits(0)
    loaded: dict[Source, Game] = {}
    while True:
        try:
            question = pipe.recv()
        except EOFError:
            return
        pipe.send(_answer(question, settings, loaded, pipe))


def _answer(
    question: Question, settings: Settings, loaded: dict[Source, Game], pipe: Connection
) -> Reply:
    """Sending None starts the server's clock afresh: starting and compiling are not charged."""
    budget = Budget(time_limit=settings.time_limit, memory_limit=settings.memory_limit, threads=1)
    budget.restart()
    pipe.send(None)

    def excuse_compiling() -> None:
        if budget.overtime() == -math.inf:
            pipe.send(None)

    library, notes = Library(dict(question.own), loaded), list[str]()
    work = partial(ROUTES[question.route], library, dict(question.query), budget)
    try:
        with spelled({}), shown(notes.append, verbose=False):
            body = Watchdog(budget).run(work, excuse_compiling)
    except MemoryError:
        return Reply(422, {"error": _AT_THE_MEMORY_LIMIT}, False)
    except GrundyError as error:
        if budget.overtime() > 0:
            return _too_slow(settings.time_limit)
        status = 400 if isinstance(error, BadInput) else 422
        return Reply(status, {"error": str(error)}, not isinstance(error, LimitMet))
    except Exception as error:
        return Reply(500, {"error": f"grundy itself failed: {error!r:.300}"}, False)
    return Reply(200, {**body, "notes": [*dict.fromkeys(notes)]})


class Worker:
    def __init__(self, settings: Settings) -> None:
        self.limit = settings.time_limit
        self.pipe, theirs = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_work, args=(theirs, settings), daemon=True)
        self.process.start()
        theirs.close()

    async def ask(self, question: Question) -> Reply:
        deadline = math.inf
        try:
            # On a thread, since a long question fills the pipe of a process that is still starting.
            await asyncio.to_thread(self.pipe.send, question)
            while time.monotonic() < deadline or self.pipe.poll():
                if not self.pipe.poll():
                    await asyncio.sleep(0.005)
                elif isinstance(reply := self.pipe.recv(), Reply):
                    return reply
                else:
                    deadline = time.monotonic() + self.limit + _GRACE
        except (EOFError, OSError):
            return Reply(422, {"error": _AT_THE_MEMORY_LIMIT}, False)
        return _too_slow(self.limit)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
