import hashlib
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.budget import Budget, usable_cores
from grundy.core.errors import BadInput, GrundyError, excerpt
from grundy.core.integers import counted, natural
from grundy.notation.codes import looks_like_code
from grundy.notation.games import file_of
from grundy.notation.text import read_lines, tidy
from grundy.render.answers import pattern_json

MAX_WILD_DIGITS = 7


def survey_one(upto: int, limits: dict[str, Any], text: str) -> dict[str, Any]:
    """One game's line. Runs in a worker."""
    from grundy.questions.pattern import pattern

    try:
        game = options.load_game(text)
        size = (upto,) * (game.coordinates or 1)
        return pattern_json(pattern(game, upto=size, budget=Budget(**limits)))
    except (GrundyError, MemoryError) as error:
        return {"error": str(error) or "out of memory"}


def _source_digest(game: str) -> str | None:
    path = file_of(game)
    try:
        return path and hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]
    except (OSError, ValueError):
        return None  # its worker will say why


def _family(text: str) -> list[str]:
    if text.startswith("@"):
        names = (line.strip('"') for line in read_lines(text[1:]) if not line.startswith("#"))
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
    job.budget.time_limit = None
    games = {game: _source_digest(game) for game in _family(family)}
    upto = natural(upto, "--upto")
    limits = {name: job.limits[name] for name in ("time_limit", "memory_limit")}
    task = partial(survey_one, upto, limits | {"threads": job.limits["threads"] or 1})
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
