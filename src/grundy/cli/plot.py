from pathlib import Path
from typing import Any

import click

from grundy.cli import options
from grundy.cli.job import Job, computing
from grundy.core.errors import BadInput
from grundy.core.files import require_writable
from grundy.notation.positions import PositionReader


@click.command("plot", context_settings=options.POSITIONS)
@click.argument("game")
@click.argument("arguments", nargs=-1, metavar="[SIZE | POSITION...]")
@click.option("-o", "--output", metavar="FILE.png|.svg", required=True)
@click.option("--graph", is_flag=True, help="Draw the move graph of a small position.")
@options.of
@options.misere
@computing
def command(
    job: Job, game: str, arguments: tuple[str, ...], output: str, graph: bool, **settings: Any
) -> None:
    """Draw the values up to SIZE, or a move graph.

    A game without a table, and any sum, is drawn as a move graph.

    \b
      grundy plot kayles 200 -o kayles.png
      grundy plot wythoff 20,20 -o wythoff.svg
      grundy plot nim 1 2 --graph -o nim.png
    """
    from grundy.render.plot import picture_bytes, plot

    options.refuse_options((game, *arguments))
    form = Path(output).suffix[1:].lower()
    if form not in ("png", "svg"):
        raise BadInput(f"the name {output} must end in .png or .svg")
    require_writable(output)
    reader = PositionReader()
    rules = reader.game(game)
    if arguments and (graph or len(arguments) > 1 or rules.coordinates is None):
        figure = plot(reader.read(game, arguments), budget=job.budget, **settings)
    else:
        size = options.SIZE.reader(arguments[0]) if arguments else None
        figure = plot(rules, size, budget=job.budget, **settings)
    job.send([picture_bytes(figure, form)], output)
    if job.as_json:
        job.say_json({"file": output})
