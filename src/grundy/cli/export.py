from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.cli.pattern import vary
from grundy.core.files import require_writable
from grundy.core.notes import note


@click.command("export")
@click.argument("game")
@click.option("--lang", type=click.Choice(["python", "cpp"]), required=True)
@options.of
@options.misere
@options.upto
@options.output
@vary
@click.option("--sums", is_flag=True, help="Read a sum a line, and print P, or N and a move.")
@computing
def command(job: Job, game: str, lang: Any, output: str | None, **settings: Any) -> None:
    """Write a stand-alone solution from the game's law.

    Where there is no law, the program builds the table, to --upto or as far as its input needs.
    With --vary, it reads those parameters before each position.

    \b
      grundy export kayles --lang cpp -o kayles.cpp
      grundy export take:squares --sums --lang cpp
    """
    from grundy.render.export import JUDGES_LIMIT, export

    require_writable(output)
    source = export(options.load_game(game), lang, budget=job.budget, **settings)
    if len(source) > JUDGES_LIMIT:
        note(
            f"the program has {len(source) // 1024:,} KB, more than many judges take", warning=True
        )
    if output is not None or not job.as_json:
        job.send([source], output)
    if job.as_json:
        job.say_json({"lang": lang, "source": source})
