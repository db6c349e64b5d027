"""Run a rule whose parameter asks for more equal components than a list could hold."""

from collections.abc import Callable, Iterator

from grundy.core.errors import Infeasible
from grundy.core.options import Option, State
from grundy.engines.offers import Program

_MOST_COPIES = 1 << 20


def without_long_splits(program: Program) -> Callable[[State], Iterator[Option]] | None:
    """What to call in place of a rule with a move like `split(*[x] * k)`, where k is huge.

    It gives the options before such a move, without labels, and then raises `Infeasible`.
    """
    if not any(type(x) is int and x > _MOST_COPIES for x in program.keywords.values()):
        return None
    from grundy.ir.interpreter import Escaped, Interpreter, OutOfFuel
    from grundy.ir.lift import Opaque
    from grundy.ir.nodes import Constant, Copies, walk

    try:
        lifted = program.options()
    except Opaque:
        return None
    counts = (node.count for node in walk(lifted.program) if isinstance(node, Copies))
    if all(isinstance(count, Constant) for count in counts):
        return None

    def options(position: State) -> Iterator[Option]:
        interpreter = Interpreter(*lifted)
        try:
            yield from interpreter.options(
                position if program.coordinates > 1 else (position,), _MOST_COPIES
            )
        except (OutOfFuel, Escaped):
            yield from interpreter.found
            raise Infeasible("a move leaves too many components to list") from None

    return options
