from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.cli.pattern import vary
from grundy.core.files import require_writable
from grundy.core.notes import note

_JUDGES_LIMIT = 64 << 10


@click.command("export")
@click.argument("game")
@click.option("--lang", type=click.Choice(["python", "cpp"]), required=True)
@options.of
@options.misere
@options.upto
@options.output
@vary
@computing
def command(job: Job, game: str, lang: Any, output: str | None, **settings: Any) -> None:
    """Write a stand-alone solution from the game's law.

    Where there is no law, --upto puts the table in its place. With --vary, the program reads those
    parameters before each position.

    \b
      grundy export kayles --lang cpp -o kayles.cpp
    """
    from grundy.render.export import export

    require_writable(output)
    source = export(options.load_game(game), lang, budget=job.budget, **settings)
    if len(source) > _JUDGES_LIMIT:
        note(
            f"the program has {len(source) // 1024:,} KB, more than many judges take", warning=True
        )
    if output is not None or not job.as_json:
        job.send([source], output)
    if job.as_json:
        job.say_json({"lang": lang, "source": source})
