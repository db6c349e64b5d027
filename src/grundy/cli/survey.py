import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, product
from math import prod
from pathlib import Path

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.advice import FLAGS, never_advising, spelled
from grundy.core.budget import Budget, usable_cores
from grundy.core.errors import BadInput, GrundyError, excerpt
from grundy.core.files import require_writable
from grundy.core.integers import counted, natural
from grundy.notation.catalogue import CATALOGUE
from grundy.notation.codes import looks_like_code
from grundy.notation.games import files_of, read_game
from grundy.notation.numbers import read_integer
from grundy.notation.positions import PositionReader, words_of
from grundy.notation.text import read_lines, tidy
from grundy.render.answers import pattern_json, solution_json
from grundy.runs.watchdog import Watchdog

MAX_WILD_DIGITS = 7
_MOST_GAMES = 8**MAX_WILD_DIGITS
_SPAN = re.compile(r"\{([^{}.,]+)\.\.([^{}.,]+)\}")


def survey_one(
    upto: int | None, time_limit: float | None, memory_limit: int | None, threads: int, text: str
) -> dict[str, object]:
    """The line of a game or a search, with the digest of its files here. Runs in a worker."""
    from grundy.questions.pattern import pattern
    from grundy.questions.solve import solve

    def work() -> dict[str, object]:
        if upto is None or _is_search(text):
            name, *words = words_of(text)
            answer = solution_json(solve(PositionReader().read(name, words), budget=budget), 0)
            return {key: answer[key] for key in ("outcome", "value", "certainty", "method")}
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


def _form_of(name: str) -> str | None:
    """How a built-in game's positions are written."""
    with suppress(GrundyError):
        if CATALOGUE.get(name.lower()):
            return read_game(name).presentation.form
    return None


def _is_search(line: str) -> bool:
    """Whether a line is a board or a graph after its game. A game's own name may hold spaces."""
    words = words_of(line)
    return len(words) > 1 and _form_of(words[0]) in ("board", "graph")


def _files(line: str) -> list[str]:
    if not _is_search(line):
        return files_of(line)
    terms = ([*term] for is_plus, term in groupby(words_of(line), "+".__eq__) if not is_plus)
    return [
        path
        for name, *words in terms
        for path in (words if _form_of(name) == "graph" else files_of(name))
    ]


def _source_digest(game: str) -> str | None:
    try:
        return "".join(_file_digest(path)[:16] for path in _files(game)) or None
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
        lines = (line for line in read_lines(text[1:]) if line and line[0] != "#")
        return list(dict.fromkeys(line if _is_search(line) else line.strip('"') for line in lines))
    return list(dict.fromkeys(_named(text)))


def _named(family: str) -> Iterator[str]:
    """The games of a family, in which {A..B} is each number from A to B."""
    pieces = _SPAN.split(family)
    choices: list[Sequence[object]] = [[pieces[0]]]
    for first, last, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if not (span := range(read_integer(first), read_integer(last) + 1)):
            raise BadInput(f"{{{first}..{last}}} has no numbers; write the smaller end first")
        choices += [span[: _MOST_GAMES + 1], [after]]
    wild = family.count("?") if len(pieces) > 1 else 0
    if prod(map(len, choices)) * 8**wild > _MOST_GAMES:
        raise BadInput(f"{excerpt(family)} has more than {_MOST_GAMES:,} games; survey it in parts")
    for number, parts in enumerate(product(*choices)):
        text = "".join(map(str, parts))
        if _is_search(text):
            yield text.strip()
            continue
        games = _with_digits(tidy(text))
        if not number:
            options.load_game(games[0])
        yield from games


def _with_digits(text: str) -> list[str]:
    wild = text.count("?") if looks_like_code(text.replace("?", "0")) else 0
    if wild > MAX_WILD_DIGITS:
        raise BadInput(f"{excerpt(text)} has more than {MAX_WILD_DIGITS} ?s; survey it in parts")
    template = text.replace("{", "{{").replace("}", "}}").replace("?", "{}", wild)
    # A digit before the point must split, or do nothing.
    choices = ["04" if not place and text.startswith("?") else "01234567" for place in range(wild)]
    return [template.format(*digits) for digits in product(*choices)]


@click.command("survey")
@click.argument("family", metavar="FAMILY|@FILE")
@click.option("--upto", type=options.INTEGER, help="The last heap of each game's table.")
@click.option("-o", "--output", metavar="FILE.jsonl", required=True, help="One line a game.")
@click.option("--workers", type=options.INTEGER, help="Local processes; the default is one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler instead.")
@computing
def command(
    job: Job, family: str, upto: int | None, output: str, workers: int | None, scheduler: str | None
) -> None:
    """Run pattern over a family of games, or solve many boards, and resume an earlier run.

    In FAMILY, ? is any octal digit, and {A..B} any number from A to B. @FILE has on each line a
    game, or a board or a graph to solve, such as cram 4x9. Limits apply to each line.

    \b
      grundy survey '0.??' --upto 10000 -o survey.jsonl
      grundy survey 'take:2,5,{6..40}' --upto 10000 -o takes.jsonl
      grundy survey @boards.txt -o boards.jsonl
    """
    from grundy.runs.survey import run_locally, run_on_cluster, survey

    if workers is not None and scheduler is not None:
        raise BadInput("give --workers for local processes or --scheduler for a cluster, not both")
    require_writable(output)
    job.lift_limits()
    games = {game: _source_digest(game) for game in _family(family)}
    searches = set(filter(_is_search, games))
    if upto is not None:
        upto = natural(upto, "--upto")
    elif table := next((game for game in games if game not in searches), None):
        raise BadInput(f"give --upto, the last heap of the table of {excerpt(table)}")
    limits = {"time_limit": job.time_limit, "memory_limit": job.memory_limit}
    task = partial(survey_one, upto, job.time_limit, job.memory_limit, job.threads or 1)
    if scheduler is None:
        count = usable_cores() if workers is None else natural(workers, "--workers", 1)
        run = partial(run_locally, task, count, job.budget)
    else:
        run = partial(run_on_cluster, task, scheduler, job.budget)
    lines, skipped = survey(games, searches, upto, Path(output), run, limits, job.budget)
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
