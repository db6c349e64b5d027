"""Run a task for each game or board of a family, and keep its line in a JSON Lines file."""

import json
import multiprocessing
import re
import sys
import time
from collections.abc import Callable, Container, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from pathlib import Path
from typing import Any

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, OutOfReach, needs_extra
from grundy.core.files import cause_of, lock, replacing
from grundy.core.integers import counted
from grundy.core.notes import note
from grundy.runs.workers import prepare_worker

Line = dict[str, Any]  # a JSON object
# From a game's name to its line. It runs in another process, so it must pickle.
Task = Callable[[str], Line]
# Each game's line, or the reason why its worker gave none.
Results = Generator[tuple[str, Line | str], None, None]

# Errors that may be a worker's and not the game's. The first release stored the first kind.
_NOT_FINAL = re.compile("^its worker failed: |raised ModuleNotFoundError")
_DIED = "its worker process died"
_DESERTED = 30  # seconds to wait for a worker once all have gone
_MOST_ON_WINDOWS = 61  # a pool of processes refuses more


class SurveyFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[str, Line] = {}
        try:
            self.file = path.open("a+b", buffering=0)
        except (OSError, ValueError) as error:
            raise BadInput(f"can't write {path}: {cause_of(error)}") from None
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
            # Elsewhere the lock must stay, or another survey could write to the replaced file.
            if sys.platform == "win32":
                self.file.close()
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


def _fell_short(line: Line) -> bool:
    """Whether other limits might do better: it failed, or it tells who wins but not the value."""
    return "error" in line or ("outcome" in line and line.get("value") is None)


def survey(
    games: dict[str, str | None],
    searches: Container[str],
    upto: int | None,
    path: Path,
    run: Callable[[list[str]], Results],
    limits: dict[str, float | None],
    budget: Budget,
) -> tuple[list[Line], int]:
    """The line of each game, and how many were there already.

    `games` gives each name the digest of the files that hold its rules, if any do. Those
    among `searches` are positions, whose lines have no `upto`. Raises OutOfReach, once the others
    are done, if the workers could not do some games.
    """

    def current(game: str) -> Line:
        line = file.lines.get(game, {})
        return line if line.get("source") == games[game] else {}

    def is_done(game: str) -> bool:
        line, size = current(game), None if game in searches else upto
        if _fell_short(line):
            same_run = line.get("upto") == size and line.get("limits") == limits
            return same_run and not _NOT_FINAL.search(str(line.get("error")))
        if size is None:
            return "outcome" in line
        return isinstance(line.get("upto"), int) and line["upto"] >= size

    with closing(SurveyFile(path)) as file:
        waiting = [game for game in games if not is_done(game)]
        undone: dict[str, str] = {}
        with closing(run(waiting)) as results:
            for done, (game, result) in enumerate(results if waiting else (), 1):
                if isinstance(result, str):
                    undone[game] = result
                    continue
                if result.pop("source", None) != games[game] and result != {"error": _DIED}:
                    undone[game] = "its files are missing or different where the worker runs"
                    continue
                line, earlier = {"game": game, **result}, current(game)
                if game not in searches:
                    line["upto"] = upto
                if games[game] is not None:
                    line["source"] = games[game]
                if _fell_short(line):
                    line["limits"] = limits
                if "error" in line and earlier.keys() & {"kind", "outcome"}:
                    # A failure does not take away what a shorter run found.
                    line = earlier | line
                file.record(line)
                budget.report("surveying", done, len(waiting))
        for game, cause in undone.items():
            raise OutOfReach(
                f"{counted(len(undone), 'game')} could not be done, and a rerun tries again; "
                f"for {game}, {cause}"
            )
        return [file.lines[game] for game in games], len(games) - len(waiting)


def run_locally(task: Task, workers: int, budget: Budget, games: list[str]) -> Results:
    waiting = games[::-1]
    if sys.platform == "win32" and min(workers, len(games)) > _MOST_ON_WINDOWS:
        workers = _MOST_ON_WINDOWS
        note(f"Windows allows {workers} workers, so no more are used", warning=True)
    while waiting:
        suspects: list[str] = []
        yield from _until_a_crash(task, min(workers, len(waiting)), waiting, suspects, budget)
        # One of these killed its process. Alone, each shows whether it was the one.
        for game in suspects:
            guilty: list[str] = []
            yield from _until_a_crash(task, 1, [game], guilty, budget)
            if guilty:
                yield game, {"error": _DIED}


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

    def attempt(games: list[str]) -> Results:
        running = dict(zip(client.map(task, games, pure=False), games, strict=True))
        finished = distributed.as_completed(running, loop=client.loop)
        staffed_at = time.monotonic()
        while running:
            budget.check()
            if client.status != "running":
                raise OutOfReach(f"the scheduler at {address} went away; a rerun goes on from here")
            if not (batch := finished.next_batch(block=False)):
                time.sleep(0.05)
                if staff := client.nthreads():
                    staffed_at = time.monotonic()
                    threads.update(staff.values())
                elif threads and time.monotonic() - staffed_at > _DESERTED:
                    raise OutOfReach(f"all the workers of {address} have gone; a rerun goes on")
            for future in batch:
                try:
                    # Where its worker has just died, this waits for the task to be run again.
                    result = future.result()
                except CancelledError:
                    raise OutOfReach("the scheduler dropped the tasks; a rerun goes on") from None
                except distributed.KilledWorker:
                    result = {"error": _DIED}
                except Exception as error:
                    cause = error.__cause__ or error
                    result = (
                        f"the cluster raised {type(cause).__name__}: {cause!s:.200} "
                        "(the scheduler and every worker need this version of grundy)"
                    )
                yield running.pop(future), result

    with client:
        if not (threads := set(client.nthreads().values())):
            note(
                f"the scheduler has no workers yet; start one with `dask worker {address}`",
                warning=True,
            )
        suspects = []
        for game, result in attempt(games):
            problem = "" if isinstance(result, str) else result.get("error", "")
            if problem == _DIED or ("memory limit" in problem and threads != {1}):
                suspects.append(game)
            else:
                yield game, result
        # Games that share a worker share its death and its memory. Alone, each shows its own.
        for game in suspects:
            yield from attempt([game])
