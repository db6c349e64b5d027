"""Arguments and options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from grundy.core.compounds import DISJUNCTIVE, MEASURES, NAMES
from grundy.core.errors import BadInput
from grundy.notation.games import read_game
from grundy.notation.numbers import read_bytes, read_integer, read_size


class Read(click.ParamType):  # type: ignore[type-arg]
    """An option read by one of the notation's readers, whose error names the option."""

    def __init__(self, name: str, reader: Callable[[str], Any]) -> None:
        self.name, self.reader = name, reader

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.reader(value) if isinstance(value, str) else value
        except BadInput as error:
            flag = param.opts[-1] if isinstance(param, click.Option) else None
            raise BadInput(f"{flag}: {error}" if flag else str(error)) from None


def _seconds(text: str) -> float:
    try:
        return float(text.removesuffix("s"))
    except ValueError:
        raise BadInput(f"{text!r:.40} is not a number of seconds, such as 30 or 0.5") from None


def _move_limit(text: str) -> int | None:
    if text.lower() == "all":
        return None
    limit = read_integer(text)
    if limit < 0:
        raise BadInput("the number of moves to list can't be negative; write 10, 0 or all")
    return min(limit, 2**62)


def load_game(text: str) -> Any:
    return read_game(text, python=True)


INTEGER, SIZE = Read("N", read_integer), Read("SIZE", read_size)
SECONDS, BYTES, MOVES = (
    Read("SECONDS", _seconds),
    Read("BYTES", read_bytes),
    Read("N|all", _move_limit),
)

of = click.option(
    "--of",
    type=click.Choice(["values", "outcomes"]),
    default="values",
    help="With outcomes, no value is needed, so less work may do.",
)
pattern_of, table_of = (
    click.option(
        "--of",
        type=click.Choice(["values", "outcomes", *MEASURES, *more]),
        default="values",
        help="With outcomes, less work may do. Remoteness and suspense decide two compounds.",
    )
    for more in ([], ["genus"])
)
compound = click.option(
    "--compound",
    type=click.Choice(NAMES),
    default=DISJUNCTIVE,
    help="In which components a move is made, and when play ends.",
)
misere = click.option("--misere", is_flag=True, help="Whoever can't move wins.")
upto = click.option("--upto", type=SIZE, help="Tabulate this far, in place of the default budget.")
checkpoint = click.option("--checkpoint", metavar="DIR", help="Save as the work goes, and resume.")
certificate = click.option(
    "--certificate", metavar="FILE", help="Write the proof for another tool: SMT-LIB, or JSON."
)
output = click.option("-o", "--output", metavar="FILE", help="Write to a file, not to stdout.")

# Lets a negative heap through to a message of its own, where Click would call it an option.
POSITIONS = {"ignore_unknown_options": True}


def refuse_options(arguments: tuple[str, ...]) -> None:
    for argument in arguments:
        if argument[:1] == "-" and argument.lstrip("-")[:1].isalpha():
            from grundy.notation.spelling import suggestion

            known = (flag for p in click.get_current_context().command.params for flag in p.opts)
            hint = suggestion(argument, (flag for flag in known if flag[0] == "-"))
            raise click.UsageError(f"there is no option {argument!r:.60}{hint}")
