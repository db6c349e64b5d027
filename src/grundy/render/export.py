"""A stand-alone solution that a judge would accept."""

import re
import textwrap
from collections.abc import Iterable
from typing import Literal

from grundy.core.budget import Budget
from grundy.core.cells import WINS_AT_ONCE
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.values import Quantity
from grundy.ir.cpp import to_cpp, wrapped
from grundy.ir.lowering import Lowered, lower
from grundy.ir.python import imports, to_python
from grundy.planning.sizes import Size
from grundy.questions.pattern import parameter_names
from grundy.questions.programs import law_program, varied_program

_IN_ASCII = str.maketrans(
    {
        "≠": "!=",
        "∞": "infinity",
        "≥": ">=",
        "≤": "<=",
        "·": "*",
        "⌊": "floor(",
        "⌋": ")",
        "φ": "phi*",
        "√": "sqrt ",
        "è": "e",
    }
)

_PYTHON = """import sys
{imports}
{constants}{functions}

def {entry}({names}):
    return law({names}){test}


def main():
    for line in sys.stdin:
        numbers = line.replace(",", " ").split()
        if numbers:
            cell = law(*map(int, numbers))
            print({answer})


if __name__ == "__main__":
    main()
"""

_CPP = r"""#include <cstdio>

__extension__ typedef __int128 num;

{body}
{result} {entry}({parameters}) {{
    return law({names}){test};
}}

static bool read_number(num &number) {{
    int c;
    while ((c = getchar()) != EOF && (c < '0' || c > '9')) {{}}
    if (c == EOF) return false;
    for (number = 0; c >= '0' && c <= '9'; c = getchar()) number = number * 10 + (c - '0');
    return true;
}}
{printer}
int main() {{
    num {names};
    while ({reads}) {{
        num cell = law({names});
        if (cell < 0) putchar(cell == {instant} ? 'N' : '?');
        else {answer};
        putchar('\n');
    }}
}}
"""

_CPP_PRINTER = """
static void print_number(num number) {
    if (number > 9) print_number(number / 10);
    putchar('0' + (int)(number % 10));
}
"""


def export(
    game: Game,
    lang: Literal["python", "cpp"],
    *,
    of: Quantity = "values",
    misere: bool = False,
    upto: Size | None = None,
    vary: str | Iterable[str] = (),
    budget: Budget | None = None,
) -> str:
    """The source of a program with `sg(...)`, or `wins(...)` for outcomes, and a main.

    Without a law, it holds the table up to `upto`; without that either, OutOfReach is raised.
    The parameters named in `vary` come before the position, in the functions and in the input.
    """
    if lang not in ("python", "cpp"):
        raise BadInput(f"the language must be 'python' or 'cpp', not {lang!r:.40}")
    budget = budget or Budget()
    if names := parameter_names(vary):
        found = varied_program(game, names, of, misere, upto, budget, wraps=lang == "cpp")
    else:
        found = law_program(game, of, misere, upto, budget)
    line = f"{', '.join(names)} and a position on each line" if names else "one position a line"
    outcomes = misere or of == "outcomes"
    notes = [
        f"Written by grundy. It reads {line}, with numbers up to 2^63 - 1, and prints "
        + ("N if the player to move wins, or P if not." if outcomes else "its Grundy value.")
        + " It prints ? for a position that it does not cover.",
        f"Game: {game.name}, misère" if misere else f"Game: {game.name}",
        f"Law: {found.formula}",
        f"Certainty: {found.certainty}",
    ]
    marker, write = ("#", _python) if lang == "python" else ("//", _cpp)
    comment = "".join(f"{marker} {line}\n" for note in notes for line in _comment_lines(note))
    return f"{comment}\n{write(lower(found.statement), outcomes)}"


def _comment_lines(text: str) -> list[str]:
    """Printable ASCII with nothing that could end a comment, or carry it over a line."""
    plain = text.replace("φ²", "phi^2*").translate(_IN_ASCII)
    plain = re.sub(r"\\|\?(?=\?)|[^ -~]", lambda odd: f"<U+{ord(odd[0]):04X}>", plain)
    return textwrap.wrap(plain[:4000], 96, subsequent_indent="  ")


def _python(program: Lowered, outcomes: bool) -> str:
    return _PYTHON.format(
        constants="".join(
            f"{name} = [{wrapped(items)}]\n" for name, items in program.arrays.items()
        ),
        imports=imports(program),
        functions=to_python(program),
        entry="wins" if outcomes else "sg",
        names=", ".join(program.functions[-1].parameters),
        test=" == 1" if outcomes else "",
        answer='"PND"[cell] if cell >= 0 else "?"'
        if outcomes
        else f'cell if cell >= 0 else "N" if cell == {WINS_AT_ONCE} else "?"',
    )


def _cpp(program: Lowered, outcomes: bool) -> str:
    names = program.functions[-1].parameters
    return _CPP.format(
        body=to_cpp(program),
        result="bool" if outcomes else "num",
        entry="wins" if outcomes else "sg",
        parameters=", ".join(f"num {name}" for name in names),
        names=", ".join(names),
        test=" == 1" if outcomes else "",
        reads=" && ".join(f"read_number({name})" for name in names),
        printer=_CPP_PRINTER * (not outcomes),
        instant=WINS_AT_ONCE,
        answer='putchar("PND"[(int)cell])' if outcomes else "print_number(cell)",
    )
