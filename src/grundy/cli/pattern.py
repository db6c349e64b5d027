import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.compounds import MEASURES
from grundy.core.errors import BadInput
from grundy.core.files import require_writable
from grundy.core.values import Quantity
from grundy.planning.sizes import Box
from grundy.render import answers

vary = click.option(
    "--vary",
    metavar="NAME",
    multiple=True,
    help="Keep this integer parameter of a rule in the law. It may be given again.",
)


@click.command("pattern")
@click.argument("game", metavar="GAME|@FILE")
@options.pattern_of
@options.misere
@options.upto
@options.checkpoint
@options.certificate
@vary
@computing
def command(
    job: Job,
    game: str,
    of: Quantity,
    misere: bool,
    upto: Box | None,
    checkpoint: str | None,
    certificate: str | None,
    vary: tuple[str, ...],
) -> None:
    """The law behind a game's table, and whether it is proved.

    @FILE is a file of numbers, a table as CSV, JSON or npy, or a b-file or entry of the OEIS.

    \b
      grundy pattern 0.77
      grundy pattern wythoff --of outcomes
      grundy pattern rules.py:take --vary k
    """
    from grundy.questions.pattern import pattern, table_pattern

    require_writable(certificate)
    if not game.startswith("@"):
        found = pattern(
            options.load_game(game),
            of=of,
            misere=misere,
            upto=upto,
            checkpoint=checkpoint,
            vary=vary,
            budget=job.budget,
        )
    elif misere or checkpoint:
        raise BadInput(
            "a file of numbers has no rules, so it takes neither --misere nor --checkpoint"
        )
    elif vary:
        raise BadInput("a file of numbers has no rules, so it has no parameter to vary")
    elif of in MEASURES:
        raise BadInput(f"a file of numbers has no rules, so it has no {of}; leave out --of")
    else:
        from grundy.notation.sequence_files import read_sequence

        cells, offset, are_outcomes = read_sequence(game[1:])
        found = table_pattern(cells, offset, "outcomes" if are_outcomes else of, upto, job.budget)
    if job.as_json:
        job.say_json(answers.pattern_json(found))
    elif vary and found.kind == "none":
        outcomes = ["", *answers.pattern_lines(found.outcomes)] if found.outcomes else []
        job.say([f"{found.of}: {found.formula}", found.method, *outcomes])
    else:
        job.say(answers.pattern_lines(found))
    job.certify(found._certificate, certificate)
