import re
from functools import partial

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.compounds import compound_named
from grundy.core.errors import BadInput
from grundy.core.files import require_writable
from grundy.planning.sizes import Box
from grundy.render import answers


@click.command("check")
@click.argument("game")
@click.option("--against", metavar="FILE.py:FUNCTION", help="Returns a value, or a bool for N.")
@click.option("--run", metavar="COMMAND", help="Reads a position a line; prints a value, N or P.")
@click.option("--upto", type=options.SIZE, help="The positions to check. Without it: all.")
@options.certificate
@options.misere
@options.compound
@click.option(
    "--vary",
    metavar="NAME",
    multiple=True,
    help="Prove it for every value of this parameter of a rule, from 1 up. It may be given again.",
)
@computing
def command(
    job: Job,
    game: str,
    against: str | None,
    run: str | None,
    upto: Box | None,
    misere: bool,
    compound: str,
    certificate: str | None,
    vary: tuple[str, ...],
) -> int:
    """Prove a guess for every position, or find where it differs from literal play.

    \b
      grundy check take:1,2 --against guess.py:sg
      grundy check rules.py:take --against guess.py:sg --vary k
      grundy check kayles --run ./solution --upto 1000
    """
    from grundy.notation.python_files import load_function
    from grundy.questions.check import check
    from grundy.questions.comparison import compare
    from grundy.questions.program_guess import run_program

    if (against is None) == (run is None):
        raise BadInput("give one guess: either --against FILE.py:FUNCTION or --run COMMAND")
    if vary and run is not None:
        raise BadInput("a program can't be proved, so --vary needs --against FILE.py:FUNCTION")
    rules = options.load_game(game)
    require_writable(certificate)
    if upto is None and run is not None and rules.coordinates is not None:
        raise BadInput(
            f"a program can't be proved, so say how far to check it, as in "
            f"--upto {','.join(['100'] * rules.coordinates)}"
        )
    if against is not None:
        named = re.fullmatch(r"(.*\.py):(.*)", against, re.IGNORECASE | re.DOTALL)
        guess = load_function(*(named.groups() if named else (against, "")))
        result = check(
            rules, guess, upto, misere=misere, compound=compound, vary=vary, budget=job.budget
        )
    else:
        program = partial(run_program, str(run), rules, job.budget)
        result = compare(rules, program, upto, misere, job.budget, compound_named(compound))
    if job.as_json:
        job.say_json(answers.check_json(result, rules))
    else:
        job.say([answers.check_line(result, rules)])
    job.certify(result._certificate, certificate if result.agrees else None)
    return 0 if result.agrees else 1
