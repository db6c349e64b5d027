from functools import partial
from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.errors import BadInput
from grundy.render import answers


@click.command("check")
@click.argument("game")
@click.option("--against", metavar="FILE.py:FUNCTION", help="Returns a value, or a bool for N.")
@click.option("--run", metavar="COMMAND", help="Reads a position a line; prints a value, N or P.")
@click.option("--upto", type=options.SIZE, help="The positions to check. A graph needs none.")
@options.misere
@computing
def command(
    job: Job, game: str, against: str | None, run: str | None, upto: Any, misere: bool
) -> int:
    """Find the least position where a guess differs from literal play.

    \b
      grundy check take:1,2 --against guess.py:sg --upto 1000
      grundy check kayles --run ./solution --upto 1000
    """
    from grundy.notation.python_files import load_function
    from grundy.questions.check import check, compare
    from grundy.questions.program_guess import run_program

    if (against is None) == (run is None):
        raise BadInput("give one guess: either --against FILE.py:FUNCTION or --run COMMAND")
    rules = options.load_game(game)
    if upto is None and rules.coordinates is not None:
        raise BadInput(
            f"say how far to check, as in --upto {','.join(['100'] * rules.coordinates)}"
        )
    if against is not None:
        path, colon, name = against.rpartition(".py:")
        guess = load_function(*((path + ".py", name) if colon else (against, "")))
        result = check(rules, guess, upto, misere=misere, budget=job.budget)
    else:
        result = compare(
            rules, partial(run_program, str(run), rules, job.budget), upto, misere, job.budget
        )
    if job.as_json:
        job.say_json(answers.check_json(result, rules))
    else:
        job.say([answers.check_line(result, rules)])
    return 0 if result.agrees else 1
