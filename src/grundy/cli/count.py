from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing


@click.command("count")
@click.argument("game")
@click.option("--heaps", type=options.INTEGER, required=True, help="Components in each position.")
@click.option(
    "--range", "within", type=options.SIZE, required=True, metavar="A..B", help="Each one's size."
)
@click.option("--unordered", is_flag=True, help="The order of the heaps does not matter.")
@click.option("--mod", "modulus", type=options.INTEGER, help="Count modulo this number.")
@computing
def command(job: Job, game: str, heaps: int, within: Any, **settings: Any) -> None:
    """Count the P and N positions of some heaps from a range.

    \b
      grundy count take:squares --heaps 3 --range 0..29 --unordered
    """
    from grundy.questions.count import count

    found = count(options.load_game(game), heaps, within, budget=job.budget, **settings)
    if job.as_json:
        job.say_json({"P": found.P, "N": found.N, "certainty": found.certainty})
    else:
        job.say([f"P: {found.P}", f"N: {found.N}", found.certainty])
