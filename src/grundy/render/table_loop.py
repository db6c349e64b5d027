"""The functions of an exported program that build a game's table from its rule."""

from grundy.core.cells import NO_POSITION, UNKNOWN, WINS_AT_ONCE
from grundy.core.errors import Infeasible
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ZERO
from grundy.ir.law_terms import binary, compare
from grundy.ir.plain_rule import PlainRules
from grundy.ir.routines import do, function, routines
from grundy.ir.terms import rebuilt
from grundy.questions.programs import TableLoop
from grundy.render.subtraction_loop import subtraction_functions

MOST_CELLS = 20_000_000
_MOST_WAITING = 2_000_000

# A stored cell is 0 if it has not been met, 1 while it waits for its options, and then 8 more than
# its value. The loop of `entry` meets options in good time, unless moves raise a coordinate.
_ROUTINES = """
def part({all}):
    known = stored({all})
    if known >= 8:
        return known - 8
    if known == 0:
        wait({all})
    elif known != {win} + 8:
        fail()
    return -1

def wait({all}):
    within(DEPTH, 0, {most_waiting})
    {pushes}
    DEPTH += 1

def joined(total, value):
    return -1 if total < 0 or value < 0 else total ^ value

def see(value):
    if value >= 0:
        SEEN[value] = STAMP

def mex({all}):
    if {negative} or not exists({all}):
        return {absent}
    STAMP += 1
    if options({all}):
        return {win}
    value = 0
    while SEEN[value] == STAMP:
        value += 1
    return {mex}

def settle({all}):
    DEPTH = 0
    wait({all})
    failed = 0
    while DEPTH:
        top = DEPTH - 1
        {tops}
        if failed:
            if stored({all}) == 1:
                store({all}, {unknown} + 8)
            DEPTH = top
        elif stored({all}) > 1:
            DEPTH = top
        else:
            store({all}, 1)
            try:
                value = mex({all})
                if DEPTH == top + 1 or value == {win}:
                    store({all}, value + 8)
                    DEPTH = top
            except ArithmeticError:
                failed = 1

def entry({all}):
    {subtract}
    if stored({all}) == 0:
        cells = 1
        {sizes}
        if cells <= {most_cells}:
{loops}
        else:
            settle({all})
    return stored({all}) - 8

def value_of({all}):
    {reduce}

def law({all}):
    if {outside}:
        return {unknown}
    cell = value_of({all})
    return {cell}
"""

_PERIOD = """laps = max(0, (n - {start}) // {length})
    cell = entry(n - laps * {length})
    return cell + laps * {saltus} if cell >= 0 else cell"""


def table_functions(plain: PlainRules, loop: TableLoop) -> list[ir.Function]:
    """They need `stored` and `store`. `law` keeps to the loop's box, and `value_of` need not."""
    names, coordinates, period = plain.parameters, plain.coordinates, loop.period
    everything, width = ", ".join(names), len(names)
    sides = zip(coordinates, loop.box or (), strict=False)
    outcome = f"cell != {loop.losing} if cell >= {WINS_AT_ONCE} and cell != {NO_POSITION} else cell"
    text = _ROUTINES.format(
        all=everything,
        subtract=f"subtract({everything})" * loop.subtracts,
        win=WINS_AT_ONCE,
        absent=NO_POSITION,
        unknown=UNKNOWN,
        most_waiting=_MOST_WAITING,
        most_cells=MOST_CELLS,
        pushes="; ".join(f"STACK[DEPTH * {width} + {i}] = {x}" for i, x in enumerate(names)),
        tops="; ".join(f"{x} = STACK[top * {width} + {i}]" for i, x in enumerate(names)),
        negative=" or ".join(f"{x} < {loop.first}" for x in coordinates),
        mex="value if MOVED == STAMP else 1" if loop.misere else "value",
        sizes="; ".join(f"cells = min(cells, {MOST_CELLS + 1}) * ({x} + 1)" for x in coordinates),
        loops="\n".join(_loops(list(names), width - len(coordinates), " " * 12)),
        reduce=f"return entry({everything})"
        if period is None
        else _PERIOD.format(start=period.preperiod, length=period.length, saltus=period.saltus),
        outside=" or ".join(f"not {side.start} <= {x} < {side.stop}" for x, side in sides)
        or " or ".join(f"{x} < 0" for x in coordinates),
        cell="cell" if loop.losing is None else outcome,
    )
    valid = loop.programs.valid
    exists = plain.finished(plain.renamed(valid)) if valid else (ir.Return(ir.Constant(1)),)
    options = plain.finished(_marking(plain, plain.renamed(loop.programs.options), loop.misere))
    found = [function("exists", names, exists), function("options", names, options)]
    if loop.subtracts:
        found += subtraction_functions(plain, plain.renamed(loop.programs.options))
    return [*routines(text), *found]


def _loops(place: list[str], axis: int, indent: str) -> list[str]:
    """Fill the box below a position, going on in each direction from the last known cell."""
    if axis == len(place):
        return [f"{indent}settle({', '.join(place)})"]
    last, first, x = place[axis], f"first{axis}", f"at{axis}"
    before, inner = ([*place[:axis], at, *place[axis + 1 :]] for at in (f"{first} - 1", x))
    return [
        f"{indent}{first} = {last}",
        f"{indent}while {first} > 0 and stored({', '.join(before)}) == 0:",
        f"{indent}    {first} -= 1",
        f"{indent}for {x} in range({first}, {last} + 1):",
        *_loops(inner, axis + 1, indent + "    "),
    ]


def _marking(plain: PlainRules, body: ir.Block, misere: bool) -> ir.Block:
    """A rule that marks the value of each option, and returns 1 if it can win at once."""
    inputs, total = tuple(plain.varied.values()), ir.Variable("total")

    def value(position: ir.Position) -> ir.Number:
        return ir.Call("part", (*inputs, *position.coordinates))

    def add(part: ir.Part) -> ir.Statement:
        match part:
            case ir.Position():
                return ir.Assign(total.name, ir.Call("joined", (total, value(part))))
            case ir.Copies(position, count):
                again = ir.If(compare(binary(count, "&", 1), "==", 0), (add(position),), ())
                return ir.If(compare(count, ">", 0), (add(position), again), ())
            case ir.Each():
                return plain.over_cells(part, add)
        raise Infeasible(f"a table loop can't add up {type(part).__name__}")

    def change(node: ir.Node) -> ir.Node:
        moved = (ir.Assign("MOVED", ir.Variable("STAMP")),) * misere
        match node:
            case ir.Yield(ir.Parts((ir.Position() as position,))):
                return ir.Scope("", (do("see", value(position)), *moved))
            case ir.Yield(ir.Parts(parts)):
                return ir.Scope(
                    "", (ir.Assign(total.name, ZERO), *map(add, parts), do("see", total))
                )
            case ir.Yield():
                return ir.Return(ir.Constant(1))
        return rebuilt(node, change)

    return rebuilt(ir.Scope("", body), change).body
