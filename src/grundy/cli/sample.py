from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing


@click.command("sample")
@click.argument("game")
@click.option("--heaps", type=options.INTEGER, required=True, help="Components in each position.")
@click.option(
    "--range", "within", type=options.SIZE, required=True, metavar="A..B", help="Each one's size."
)
@click.option("--count", type=options.INTEGER, required=True, help="How many positions.")
@click.option(
    "--seed", type=options.INTEGER, default="0", help="The same seed gives the same lines."
)
@computing
def command(job: Job, game: str, heaps: int, within: Any, count: int, seed: int) -> None:
    """Test positions, half of them P, as lines that solve --batch reads.

    \b
      grundy sample nim --heaps 5 --range 1..1e9 --count 10
    """
    from grundy.questions.sample import sample

    for position in sample(
        options.load_game(game), heaps, within, count, seed=seed, budget=job.budget
    ):
        if job.as_json:
            job.say_json(
                {"position": [rules.presentation.to_json(part) for rules, part in position]}
            )
        else:
            job.say([" ".join(rules.presentation.show(part) for rules, part in position)])
