"""The functions of an exported program that seek a move to a value, by running the rule.

A loop whose rounds do not depend on each other need not be run in order. A long one is tried at its
ends, where inverting the law points, and by bisection. Whatever is found, the rule has offered.
"""

from collections.abc import Iterator
from itertools import islice

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.law_terms import Definition, compare, plus
from grundy.ir.lift import Lifted
from grundy.ir.lowering import Lowered
from grundy.ir.plain_rule import PlainRules, assigned, blocks, exits, exposed
from grundy.ir.routines import Attempt, do, function, routines
from grundy.ir.terms import free_names, substitute
from grundy.render.inversion import Inversion, is_plain, recursions

_MOST_GUESSES = 16
_GOAL, _START, _STEP, _COUNT = map(ir.Variable, ("GOAL", "start", "step", "count"))

_SEARCH = """
def leave({all}, copies):
    if copies:
        spend()
        {records}
        LEFT[PARTS * {width} + {last}] = copies
        PARTS += 1
        LAST = {valued}({all})
        TOTAL = -1 if LAST < 0 or TOTAL < 0 else TOTAL ^ LAST * (copies & 1)

def offered(kind):
    if kind == WATCHED and TOTAL >= 0:
        OBSERVED = 1
        EXCESS = LAST - (LAST ^ TOTAL ^ GOAL)
    FOUND = TOTAL == GOAL
    return FOUND

def attempt({all}, reach):
    REACH = reach
    CUT = 0
    try:
        moves({all})
    except ArithmeticError:
        CUT = 1

def seek({all}, goal, steps):
    GOAL = goal
    FOUND = 0
    STEPS = steps
    reach = 2
    CUT = 1
    while CUT and not FOUND and STEPS > 0 and reach < {most}:
        attempt({all}, reach)
        reach *= 4
    if CUT and not FOUND:
        STEPS = steps
        attempt({all}, {most})
    return FOUND
"""

_LOOP = """
def probe{id}({given}, index):
    if 0 <= index < count:
        try:
            spend()
            return round{id}({live}start + index * step)
        except ArithmeticError:
            CUT = 1
    return STEPS < 0

def around{id}({given}, index):
    for near in range(max(0, index - REACH), min(count, index + REACH + 1)):
        if probe{id}({given}, near):
            return 1

def bisect{id}({given}, kind, direction):
    low = 0
    high = count
    while low < high:
        middle = (low + high) // 2
        WATCHED = kind
        OBSERVED = 0
        for near in range(middle, middle + 4):
            if not OBSERVED and probe{id}({given}, near):
                return 1
        if OBSERVED and EXCESS * direction < 0:
            low = middle + 1
        else:
            high = middle
    return around{id}({given}, low)

def loop{id}({live}start, stop, step):
    count = span_length(start, stop, step)
    if count <= 2 * REACH + 64:
        for index in range(count):
            if probe{id}({given}, index):
                return 1
        return 0
    CUT = 1
    if around{id}({given}, 0) or around{id}({given}, count - 1) or guess{id}({given}):
        return 1
    for kind in range({first}, {stop}):
        if bisect{id}({given}, kind, 1) or bisect{id}({given}, kind, -1):
            return 1
"""

# Under a recurrence a value is handed up from heap to heap. These follow it until it reaches `low`.
# A source that rounds rises in jumps, so the approach may pass the heir, and then steps back.
_CLIMB = """
def heir{id}({inputs}heap, high):
    later = heap + 1
    gap = heap - source{id}({inputs}later)
    while gap > 0 and later <= high:
        spend()
        later += gap
        gap = heap - source{id}({inputs}later)
    while later > heap + 1 and source{id}({inputs}later - 1) >= heap:
        spend()
        later -= 1
    return {heir}
"""
_CLIMBING = """
def holder({inputs}first):
    for heap in range(max(first, 0), first + 8):
        if heap < {limit} and law({inputs}heap) == GOAL:
            return heap
    return -1

def climb({inputs}seed, low, high):
    heap = holder({inputs}seed)
    while 0 <= heap < low:
        spend()
        heir = -1
        {heirs}
        heap = heir
    return natural(heap)
"""
_HEIR = (
    "other = heir{id}({inputs}heap, high); heir = other if heir < 0 or 0 <= other < heir else heir"
)


class MoveSearch:
    """`seek` looks for a move to the value `goal`, and leaves its parts in LEFT.

    `law` is `statement` lowered, or where that is None, the functions of a table loop.
    """

    def __init__(self, plain: PlainRules, statement: Definition | None, law: Lowered) -> None:
        self.plain, self.inputs = plain, tuple(plain.varied.values())
        self.laws = {each.name: each for each in law.functions} if statement else {}
        self.kinds, self.innermost, size = 0, "", len(plain.coordinates)
        records = (
            f"LEFT[PARTS * {size + 1} + {axis}] = within({x}, 0, {(1 << 63) - 1})"
            for axis, x in enumerate(plain.coordinates)
        )
        self.functions = routines(
            _SEARCH.format(
                all=", ".join(plain.parameters), records="; ".join(records), width=size + 1,
                last=size, valued="law" if statement else "value_of", most=1 << 62,
            )
        )  # fmt: skip
        self.climbs = statement is not None and size == 1 and self._add_climb(statement)

    def of(self, rule: Lifted) -> list[ir.Function]:
        body = self.plain.finished(self._block(self.plain.renamed(rule), set()))
        return [*self.functions, function("moves", self.plain.parameters, body)]

    def _add_climb(self, statement: Definition) -> bool:
        names = dict(
            zip(statement.parameters, map(ir.Variable, self.plain.parameters), strict=True)
        )
        sources = [substitute(x, names) for x in recursions(statement.body) if is_plain(x)][:4]
        inputs = "".join(f"{x.name}, " for x in self.inputs)
        for place, source in enumerate(sources):
            body = self.plain.finished((ir.Return(source),))
            self.functions.append(function(f"source{place}", self.plain.parameters, body))
            heir = f"holder({inputs}later)" if sources[1:] else "later"
            self.functions += routines(_CLIMB.format(id=place, inputs=inputs, heir=heir))
        heirs = "; ".join(_HEIR.format(id=place, inputs=inputs) for place in range(len(sources)))
        self.functions += routines(_CLIMBING.format(inputs=inputs, heirs=heirs, limit=1 << 63))
        return bool(sources)

    def _block(self, block: ir.Block, later: set[str]) -> ir.Block:
        """`later` has the variables that may be read after the block."""
        return tuple(
            self._statement(statement, later | exposed(block[place + 1 :]))
            for place, statement in enumerate(block)
        )

    def _statement(self, statement: ir.Statement, later: set[str]) -> ir.Statement:
        match statement:
            case ir.Yield(ir.Parts(parts)):
                self.kinds += 1
                # Bisection watches the last part, so that should be one that the loop changes.
                ordered = sorted(parts, key=lambda part: self.innermost in free_names(part))
                start = ir.Assign("PARTS", ZERO), ir.Assign("TOTAL", ZERO)
                offer = _stop_if(ir.Call("offered", (ir.Constant(self.kinds),)))
                return ir.Scope("", (*start, *map(self._leave, ordered), offer))
            case ir.Yield():
                return ir.Scope("", ())
            case ir.If(condition, then, otherwise):
                return ir.If(condition, self._block(then, later), self._block(otherwise, later))
            case ir.Scope(label, body):
                return ir.Scope(label, self._block(body, later))
            case ir.For(name, _, body) if not (
                exits(body) or assigned(body) & (later | exposed(body) - {name})
            ):
                return self._jumping(statement)
            case ir.For(name, span, body):
                return ir.For(name, span, (do("spend"), *self._block(body, later | exposed(body))))
            case ir.While(condition, body):
                later = later | exposed((statement,))
                return ir.While(condition, (do("spend"), *self._block(body, later)))
        return statement

    def _leave(self, part: ir.Part) -> ir.Statement:
        if isinstance(part, ir.Each):
            return self.plain.over_cells(part, self._leave)
        position, copies = (
            (part.position, part.count) if isinstance(part, ir.Copies) else (part, ONE)
        )
        assert isinstance(position, ir.Position)
        return do("leave", *self.inputs, *position.coordinates, copies)

    def _jumping(self, loop: ir.For) -> ir.Statement:
        outer, self.innermost = self.innermost, loop.name
        first, body = self.kinds + 1, self._block(loop.body, set())
        self.innermost = outer
        read = exposed(loop.body) - {loop.name} | {x.name for x in self.inputs}
        live, suffix = sorted(read), self.plain.fresh("")
        given = [*live, _START.name, _STEP.name, _COUNT.name]
        nested = any(isinstance(node, ir.For) for node in ir.walk(loop.body))
        self.functions += routines(
            _LOOP.format(
                id=suffix, live="".join(f"{name}, " for name in live), given=", ".join(given),
                first=first, stop=first if nested else self.kinds + 1,
            )
        )  # fmt: skip
        known = (x for x in self._guesses(loop) if free_names(x) <= {*given, _GOAL.name})
        tries = []
        for guess in islice(dict.fromkeys(known), _MOST_GUESSES):
            index = ir.Binary("//", ir.Binary("-", guess, _START), _STEP)
            call = ir.Call(f"around{suffix}", (*map(ir.Variable, given), index))
            tries.append(Attempt((_stop_if(call),), ()))
        self.functions += [
            function(f"round{suffix}", [*live, loop.name], self.plain.finished(body)),
            function(f"guess{suffix}", given, self.plain.finished(tuple(tries))),
        ]
        ends = loop.span.start, loop.span.stop, loop.span.step
        return _stop_if(ir.Call(f"loop{suffix}", (*map(ir.Variable, live), *ends)))

    def _guesses(self, loop: ir.For) -> Iterator[ir.Number]:
        """Values of the loop's variable at which one of its options may have the wanted value."""
        x = ir.Variable(loop.name)
        inversion = Inversion(self.laws, x, _START)
        last = plus(_START, ir.Binary("*", plus(_COUNT, -1), _STEP))
        for option in _options(loop.body):
            moving = [part for part in option.parts if x.name in free_names(part)]
            if not self.laws or len(moving) != 1 or not isinstance(moving[0], ir.Position):
                continue
            coordinates = moving[0].coordinates
            if self.climbs and option.parts == (moving[0],):
                ends = inversion.fixed(coordinates[0]), substitute(coordinates[0], {x: last})
                bounds = ir.Binary("min", *ends), ir.Binary("max", *ends)
                for seed in self._seeds():
                    heap = ir.Call("climb", (*self.inputs, seed, *bounds))
                    yield from inversion.solutions(coordinates[0], heap)
            value = ir.Call("law", (*self.inputs, *coordinates))
            yield from filter(is_plain, inversion.solutions(value, _GOAL))

    def _seeds(self) -> list[ir.Number]:
        heap = ir.Variable("heap")
        value = ir.Call("law", (*self.inputs, heap))
        found = filter(is_plain, Inversion(self.laws, heap, ZERO).solutions(value, _GOAL))
        return [*islice((x for x in found if _GOAL.name in free_names(x)), 3), ZERO]


def _stop_if(call: ir.Call) -> ir.If:
    return ir.If(compare(call, "!=", 0), (ir.Return(ONE),), ())


def _options(block: ir.Block) -> Iterator[ir.Parts]:
    """The options of a block, outside its loops, with its plain assignments spelled out."""
    values: dict[str, ir.Node] = {}
    for statement in block:
        match statement:
            case ir.Assign(name, value) if (
                len(list(ir.walk(value := substitute(value, values)))) < 99
            ):
                values[name] = value
            case ir.Yield(ir.Parts() as option):
                yield substitute(option, values)
            case ir.If() | ir.Scope():
                inner = (option for each in blocks(statement) for option in _options(each))
                yield from (substitute(option, values) for option in inner)
