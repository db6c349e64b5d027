from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.integers import digits
from grundy.notation.sizes import read_sizes, read_span
from grundy.notation.text import tidy


@click.command("count")
@click.argument("game")
@click.option(
    "--heaps",
    type=options.Read("K|A..B", read_span),
    default=1,
    help="Components in each position. The default is 1.",
)
@click.option("--range", "within", type=options.SIZE, metavar="A..B", help="Each one's size.")
@click.option("--sizes", type=options.Read("LIST|@FILE", read_sizes), help="The heaps allowed.")
@click.option("--total", type=options.INTEGER, help="The sum of all the heaps.")
@click.option(
    "--where", type=options.Read("CONDITION", tidy), help="Count only those that meet it."
)
@click.option("--sum", type=options.Read("EXPRESSION", tidy), help="Add it over the P-positions.")
@click.option("--unordered", is_flag=True, help="The order of the heaps does not matter.")
@click.option("--mod", "modulus", type=options.INTEGER, help="Count modulo this number.")
@options.misere
@computing
def command(job: Job, game: str, **settings: Any) -> None:
    """Count the P and N positions of some heaps from a range or a list.

    \b
      grundy count take:squares --heaps 3 --range 0..29 --unordered
      grundy count wythoff --range 10^18,10^18 --where "a < b" --sum "a + b"
      grundy count nim --heaps 1..100 --sizes 3,5,7 --mod 998244353
    """
    from grundy.questions.count import count

    if all(settings[name] is None for name in ("within", "sizes", "total")):
        raise click.UsageError(
            "give --range, as in --range 1..100, or --sizes, as in --sizes 3,5,7"
        )
    found = count(options.load_game(game), budget=job.budget, **settings)
    numbers = {"P": found.P, "N": found.N} | ({} if found.sum is None else {"sum": found.sum})
    if job.as_json:
        job.say_json({**numbers, "certainty": found.certainty})
    else:
        job.say(
            [*(f"{name}: {digits(number)}" for name, number in numbers.items()), found.certainty]
        )
