import hashlib
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.advice import FLAGS, never_advising, spelled
from grundy.core.budget import Budget, usable_cores
from grundy.core.errors import BadInput, GrundyError, excerpt
from grundy.core.integers import counted, natural
from grundy.notation.codes import looks_like_code
from grundy.notation.games import files_of
from grundy.notation.text import read_lines, tidy
from grundy.render.answers import pattern_json
from grundy.runs.watchdog import Watchdog

MAX_WILD_DIGITS = 7


def survey_one(
    upto: int, time_limit: float | None, memory_limit: int | None, threads: int, text: str
) -> dict[str, object]:
    """One game's line, with the digest of its files as they are here. Runs in a worker."""
    from grundy.questions.pattern import pattern

    def work() -> dict[str, object]:
        game = options.load_game(text)
        return pattern_json(pattern(game, upto=(upto,) * (game.coordinates or 1), budget=budget))

    source = _source_digest(text)
    budget = Budget(time_limit=time_limit, memory_limit=memory_limit, threads=threads)
    budget.restart()
    try:
        with spelled(FLAGS), never_advising("of", "proved"):
            line = Watchdog(budget).run(work)
    except (GrundyError, MemoryError) as error:
        line = {"error": str(error) or "out of memory"}
    return line | {"source": source} if source else line


def _source_digest(game: str) -> str | None:
    try:
        return "".join(_file_digest(path)[:16] for path in files_of(game)) or None
    except (OSError, ValueError):
        return None  # its worker will say why the file can't be read


def _file_digest(path: str) -> str:
    if path.lower().endswith(".py"):
        from grundy.notation.rule_modules import source_digest

        return source_digest(path)
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _family(text: str) -> list[str]:
    if text.startswith("@"):
        names = (line.strip('"') for line in read_lines(text[1:]) if line and line[0] != "#")
        return list(dict.fromkeys(names))
    text = tidy(text)
    wild = text.count("?") if looks_like_code(text.replace("?", "0")) else 0
    if wild > MAX_WILD_DIGITS:
        raise BadInput(f"{excerpt(text)} has more than {MAX_WILD_DIGITS} ?s; survey it in parts")
    template = text.replace("{", "{{").replace("}", "}}").replace("?", "{}", wild)
    # A digit before the point must split, or do nothing.
    choices = ["04" if not place and text.startswith("?") else "01234567" for place in range(wild)]
    games = [template.format(*digits) for digits in product(*choices)]
    options.load_game(games[0])
    return games


@click.command("survey")
@click.argument("family", metavar="FAMILY|@FILE")
@click.option("--upto", type=options.INTEGER, required=True, help="The last heap of each table.")
@click.option("-o", "--output", metavar="FILE.jsonl", required=True, help="One line a game.")
@click.option("--workers", type=options.INTEGER, help="Local processes; the default is one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler instead.")
@computing
def command(
    job: Job, family: str, upto: int, output: str, workers: int | None, scheduler: str | None
) -> None:
    """Run pattern over a family of games, and go on where an earlier run stopped.

    In FAMILY, ? is any octal digit. @FILE has a game a line. Limits apply to each game.

    \b
      grundy survey '0.??' --upto 10000 -o survey.jsonl
    """
    from grundy.runs.survey import run_locally, run_on_cluster, survey

    if workers is not None and scheduler is not None:
        raise BadInput("give --workers for local processes or --scheduler for a cluster, not both")
    job.lift_limits()
    games = {game: _source_digest(game) for game in _family(family)}
    upto = natural(upto, "--upto")
    limits = {"time_limit": job.time_limit, "memory_limit": job.memory_limit}
    task = partial(survey_one, upto, job.time_limit, job.memory_limit, job.threads or 1)
    if scheduler is None:
        count = usable_cores() if workers is None else natural(workers, "--workers", 1)
        run = partial(run_locally, task, count, job.budget)
    else:
        run = partial(run_on_cluster, task, scheduler, job.budget)
    lines, skipped = survey(games, upto, Path(output), run, limits, job.budget)
    counts = Counter(
        "failed" if "error" in line else line.get("certainty") or "open" for line in lines
    )
    summary = {kind: counts[kind] for kind in ("proved", "conjectured", "open", "failed")}
    if job.as_json:
        job.say_json({"games": len(lines), **summary, "skipped": skipped})
    else:
        kinds = ", ".join(f"{number} {kind}" for kind, number in summary.items())
        earlier = f" ({skipped} were done already)" if skipped else ""
        job.say([f"{counted(len(lines), 'game')}: {kinds}{earlier}"])
