import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.notes import note
from grundy.notation.positions import PositionReader


@click.command("quotient", context_settings=options.POSITIONS)
@click.argument("game")
@click.argument("positions", nargs=-1, metavar="[POSITION]...")
@click.option("--upto", type=options.SIZE, help="The last heap, unless a period is proved sooner.")
@options.checkpoint
@computing
def command(
    job: Job,
    game: str,
    positions: tuple[str, ...],
    upto: tuple[range, ...] | None,
    checkpoint: str | None,
) -> None:
    """The misère quotient, which says who wins every sum of a game's heaps.

    Given positions, it is the quotient of all that they can lead to.

    \b
      grundy quotient kayles
      grundy quotient 0.07 --upto 30
      grundy quotient cram 3x3
    """
    from grundy.questions.quotient import quotient
    from grundy.render.quotients import quotient_json, quotient_lines

    options.refuse_options((game, *positions))
    subject = PositionReader().read(game, positions) if positions else options.load_game(game)
    found = quotient(subject, upto, checkpoint=checkpoint, budget=job.budget)
    job.budget.time_limit = None  # it has ended the search, and what was found is still to be said
    if found.stopped is not None:
        note(f"this is the last quotient that was verified: {found.stopped}", warning=True)
    if job.as_json:
        job.send(quotient_json(found), None)
    else:
        job.say(quotient_lines(found))
