from typing import Any

import click

from grundy.cli import options
from grundy.cli.app import status_of
from grundy.cli.job import Job, computing
from grundy.core.errors import BadInput, GrundyError, LimitMet
from grundy.notation.positions import PositionReader, words_of
from grundy.notation.text import read_lines
from grundy.questions.solution import Solution
from grundy.questions.solve import Solver
from grundy.render import answers


@click.command("solve", context_settings=options.POSITIONS)
@click.argument("game")
@click.argument("positions", nargs=-1, metavar="[POSITION]...")
@options.of
@options.misere
@click.option("--proved", is_flag=True, help="Refuse a conjectured answer.")
@options.upto
@click.option("--moves", type=options.MOVES, default="10", help="How many winning moves to list.")
@click.option("--explain", is_flag=True, help="Give the argument for the answer.")
@click.option("--batch", metavar="FILE|-", help="Answer each line of a file, or of stdin.")
@computing
def command(
    job: Job,
    game: str,
    positions: tuple[str, ...],
    moves: int | None,
    explain: bool,
    batch: str | None,
    **settings: Any,
) -> int:
    """Who wins, the Grundy value, and the winning moves.

    Each POSITION is one component of a sum, and a lone + starts another game.

    \b
      grundy solve nim 3 4 5
      grundy solve kayles 1e18 + nim 7 + wythoff 3,5
    """
    options.refuse_options((game, *positions))
    reader, solver = PositionReader(), Solver(budget=job.budget, **settings)
    if batch is None:
        solution = solver.solve(reader.read(game, positions))
        if job.as_json:
            job.say_json(_json(solution, moves, explain))
        else:
            job.say(answers.solution_lines(solution, moves, settings["of"] == "values"))
            job.say(["", _explanation(solution)] if explain else [])
        return 0
    if positions:
        raise BadInput("with --batch the positions come from the file, so give none here")
    reader.game(game)
    status, job.waiting = 0, True
    for line in read_lines(batch):
        job.budget.restart()
        job.waiting = False
        try:
            solution = solver.solve(reader.read(game, words_of(line)))
            if job.as_json:
                job.say_json(_json(solution, moves, explain))
            else:
                why = "\t" + " ".join(_explanation(solution).split()) if explain else ""
                job.say([answers.batch_line(solution, moves) + why])
        except GrundyError as error:
            status = min(status or 3, status_of(error))
            if job.as_json:
                job.say_json({"error": str(error)})
            else:
                job.say([f"error: {' '.join(str(error).split())}"])
            if isinstance(error, LimitMet):
                solver = Solver(budget=job.budget, **settings)
        job.waiting = True
    return status


def _explanation(solution: Solution) -> str:
    from grundy.render.explain import explain

    return explain(solution)


def _json(solution: Solution, moves: int | None, explain: bool) -> dict[str, Any]:
    answer = answers.solution_json(solution, moves)
    return answer | {"explanation": _explanation(solution)} if explain else answer
