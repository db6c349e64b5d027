"""Run one task for each game of a family, and keep one line a game in a JSON Lines file."""

import json
import multiprocessing
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from pathlib import Path
from typing import Any

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, OutOfReach, needs_extra
from grundy.core.files import lock, replacing
from grundy.core.notes import note
from grundy.runs.workers import prepare_worker

Line = dict[str, Any]
# From a game's name to its line. It runs in another process, so it must pickle.
Task = Callable[[str], Line]
Results = Generator[tuple[str, Line], None, None]


class SurveyFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[str, Line] = {}
        try:
            self.file = path.open("a+b", buffering=0)
        except (OSError, ValueError) as error:
            raise BadInput(f"can't write {path}: {getattr(error, 'strerror', error)}") from None
        try:
            lock(self.file, str(path))
            self.load()
        except BaseException:
            self.file.close()
            raise

    def load(self) -> None:
        self.file.seek(0)
        data = self.file.read()
        texts = data.decode(json.detect_encoding(data), "replace").replace("\r", "\n").split("\n")
        for number, text in enumerate(texts, 1):
            try:
                if text.strip():
                    line = json.loads(text)
                    self.lines[line["game"].strip()] = line
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                if number < len(texts) or not '{"game":'.startswith(text[:8]):
                    raise BadInput(
                        f"{self.path}, line {number}: this is not a survey's line, so the file "
                        "is left alone; mend it, or name another with -o"
                    ) from None
                note(
                    f"the last line of {self.path} was cut short, so its game is done again",
                    warning=True,
                )
        if data != self.encoded():
            self.rewrite()

    def encoded(self) -> bytes:
        return "".join(json.dumps(line) + "\n" for line in self.lines.values()).encode()

    def rewrite(self) -> None:
        with replacing(self.path) as draft:
            draft.write(self.encoded())
        replaced, self.file = self.file, self.path.open("a+b", buffering=0)
        replaced.close()
        lock(self.file, str(self.path))

    def record(self, line: Line) -> None:
        again = line["game"] in self.lines
        self.lines[line["game"]] = line
        if again:
            self.rewrite()
            return
        rest = (json.dumps(line) + "\n").encode()
        try:
            while rest:
                rest = rest[self.file.write(rest) :]
        except OSError as error:
            raise OutOfReach(
                f"can't add to {self.path}: {error.strerror}; a rerun goes on"
            ) from None

    def close(self) -> None:
        self.file.close()


def survey(
    games: dict[str, str | None],
    upto: int,
    path: Path,
    run: Callable[[list[str]], Results],
    limits: dict[str, Any],
    budget: Budget,
) -> tuple[list[Line], int]:
    """The line of each game, and how many were there already.

    `games` gives each name the digest of the file that holds its rules, if one does.
    """

    def current(game: str) -> Line:
        line = file.lines.get(game, {})
        return line if line.get("source") == games[game] else {}

    def is_done(line: Line) -> bool:
        if not isinstance(line.get("upto"), int):
            return False
        if "error" in line:
            return bool(line["upto"] == upto and line.get("limits") == limits)
        return bool(line["upto"] >= upto)

    with closing(SurveyFile(path)) as file:
        waiting = [game for game in games if not is_done(current(game))]
        with closing(run(waiting)) as results:
            for done, (game, result) in enumerate(results if waiting else (), 1):
                line, earlier = {"game": game, **result, "upto": upto}, current(game)
                if games[game] is not None:
                    line["source"] = games[game]
                if "error" in line:
                    line["limits"] = limits
                    # A failure does not take away what a shorter run found.
                    line = {**earlier, **line} if "kind" in earlier else line
                file.record(line)
                budget.report("surveying", done, len(waiting))
        return [file.lines[game] for game in games], len(games) - len(waiting)


def run_locally(task: Task, workers: int, budget: Budget, games: list[str]) -> Results:
    waiting = games[::-1]
    while waiting:
        suspects: list[str] = []
        yield from _until_a_crash(task, min(workers, len(waiting)), waiting, suspects, budget)
        # One of these killed its process. Alone, each shows whether it was the one.
        for game in suspects:
            guilty: list[str] = []
            yield from _until_a_crash(task, 1, [game], guilty, budget)
            if guilty:
                yield game, {"error": "its worker process died"}


def _until_a_crash(
    task: Task, workers: int, waiting: list[str], suspects: list[str], budget: Budget
) -> Iterator[tuple[str, Line]]:
    before = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), prepare_worker)
    running: dict[Future[Line], str] = {}
    try:
        while waiting or running:
            while waiting and len(running) < 2 * workers:
                running[pool.submit(task, waiting[-1])] = waiting[-1]
                waiting.pop()
            budget.check()
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                yield running[future], future.result()
                del running[future]
    except BrokenProcessPool:
        suspects += running.values()
    finally:
        for process in set(multiprocessing.active_children()) - before if running else ():
            process.kill()
        pool.shutdown(cancel_futures=True)


def run_on_cluster(task: Task, address: str, budget: Budget, games: list[str]) -> Results:
    with needs_extra("cluster", "a survey on a scheduler"):
        import distributed
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(
            f"no Dask scheduler answers at {address} ({error!s:.80}); start one with `dask "
            f"scheduler`"
        ) from None
    with client:
        if not client.nthreads():
            note(
                f"the scheduler has no workers yet; start one with `dask worker {address}`",
                warning=True,
            )
        running = dict(zip(client.map(task, games, pure=False), games, strict=True))
        finished = distributed.as_completed(running, loop=client.loop)
        while running:
            budget.check()
            if client.status != "running":
                raise OutOfReach(f"the scheduler at {address} went away; a rerun goes on from here")
            batch = finished.next_batch(block=False)
            if not batch:
                time.sleep(0.05)
            for future in batch:
                try:
                    # Where its worker has just died, this waits for the task to be run again.
                    line = future.result()
                except CancelledError:
                    raise OutOfReach("the scheduler dropped the tasks; a rerun goes on") from None
                except Exception as error:
                    line = {"error": f"its worker failed: {type(error).__name__}: {error!s:.200}"}
                yield running.pop(future), line
