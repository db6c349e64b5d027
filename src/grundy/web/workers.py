"""Each request runs in a process of its own, which can be stopped whatever it is doing."""

import asyncio
import multiprocessing
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import NamedTuple

from grundy.core.advice import spelled
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, GrundyError
from grundy.notation.games import read_game
from grundy.runs.watchdog import Watchdog
from grundy.runs.workers import prepare_worker
from grundy.web.views import ROUTES, Views

Reply = tuple[int, object]

_MOST_WORKERS = 12
_KEPT_IDLE = 3
_GRACE = 3.0
_SPAWN = multiprocessing.get_context("spawn")


class Settings(NamedTuple):
    games: tuple[str, ...]
    time_limit: float
    memory_limit: int


def _too_slow(limit: float) -> Reply:
    return 422, {"error": f"this takes more than {limit:g} s; use the command line"}


def _work(pipe: Connection, settings: Settings) -> None:
    prepare_worker()
    sys.set_int_max_str_digits(0)
    own = {game.name: game for game in (read_game(text, python=True) for text in settings.games)}
    while True:
        try:
            route, query = pipe.recv()
        except EOFError:
            return
        budget = Budget(
            time_limit=settings.time_limit, memory_limit=settings.memory_limit, threads=1
        )
        try:
            work = partial(ROUTES[route], Views(own, budget), query)
            with spelled({}):
                pipe.send((200, Watchdog(budget).run(work)))
        except GrundyError as error:
            failure = 400 if isinstance(error, BadInput) else 422, {"error": str(error)}
            pipe.send(_too_slow(settings.time_limit) if budget.overtime() > 0 else failure)


def _compile_kernels() -> None:
    """A first use compiles for longer than a request may take, so have that done beforehand."""
    prepare_worker()
    from grundy.questions.solve import solve

    for name, position in (
        ("chomp", "9x9"),
        ("cram", "4x5"),
        ("0.6", 30_000),
        ("take:squares", 50_000),
    ):
        solve(read_game(name).at(position))


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self.pipe, theirs = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_work, args=(theirs, settings), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.idle = [_Worker(settings) for _ in range(_KEPT_IDLE)]
        self.busy: set[_Worker] = set()
        self.compiler = _SPAWN.Process(target=_compile_kernels, daemon=True)
        self.compiler.start()

    async def ask(
        self, route: str, query: dict[str, str], abandoned: Callable[[], Awaitable[bool]]
    ) -> Reply:
        if len(self.busy) >= _MOST_WORKERS:
            return 503, {"error": "too many questions are being worked on; try again in a moment"}
        worker = self.idle.pop() if self.idle else _Worker(self.settings)
        self.busy.add(worker)
        limit, reusable = self.settings.time_limit, False
        deadline = time.monotonic() + limit + _GRACE
        try:
            worker.pipe.send((route, query))
            while not worker.pipe.poll():
                if time.monotonic() > deadline or await abandoned():
                    return _too_slow(limit)
                await asyncio.sleep(0.01)
            reply: Reply = worker.pipe.recv()
            reusable = reply[0] != 422 and len(self.idle) < _KEPT_IDLE
            return reply
        except (EOFError, OSError):
            return 422, {
                "error": "the work stopped, probably at the memory limit; use the command line"
            }
        finally:
            self.busy.discard(worker)
            if reusable:
                self.idle.append(worker)
            else:
                worker.stop()

    def close(self) -> None:
        self.compiler.kill()
        for worker in [*self.idle, *self.busy]:
            worker.stop()
