"""A lifted rule in the few forms that the writers of Python and C++ know.

No name in the result is the user's. An operation that would raise, or leave 128 bits, calls `fail`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ZERO
from grundy.ir.law_terms import all_of, compare, plus
from grundy.ir.lift import Lifted
from grundy.ir.routines import do, routines
from grundy.ir.terms import free_names, rebuilt

_CHECKS = f"""
def within(number, least, most):
    if number < least or number > most:
        fail()
    return number

def small(number):
    return within(number, {-(1 << 119)}, {1 << 119})

def natural(number):
    return within(number, 0, {1 << 119})

def divisor(number):
    if number == 0:
        fail()
    return number

def times(a, b):
    if max(abs(a), abs(b)) > {1 << 59} and a != 0:
        within(abs(b), 0, {1 << 119} // abs(a))
    return a * b

def raised(base, exponent):
    result = 1
    natural(exponent)
    while exponent:
        if exponent & 1:
            result = times(result, base)
        exponent >>= 1
        if exponent:
            base = times(base, base)
    return result

def spend():
    STEPS -= 1
    if STEPS < 0:
        fail()

def span_length(start, stop, step):
    return max(0, (stop - start + step - (1 if step > 0 else -1)) // step)

def nth_prime(k):
    while PRIMES_FOUND < k:
        candidate = max(PRIMES[PRIMES_FOUND], 1) + 1
        while least_prime(candidate) < candidate:
            candidate += 1
        PRIMES_FOUND += 1
        PRIMES[PRIMES_FOUND] = candidate
    return PRIMES[k]
"""

_PLACE = """
def place_in_{name}(number):
    low = 0
    high = {size}
    while low < high:
        middle = (low + high) // 2
        if {array}[middle] < number:
            low = middle + 1
        else:
            high = middle
    return low if low < {size} and {array}[low] == number else -1
"""


def checked(node: ir.Node) -> ir.Node:
    """A term or a statement whose arithmetic calls `fail` where it can't be exact."""
    return _check(rebuilt(node, checked))


def _check(node: ir.Node) -> ir.Node:
    match node:
        case ir.Binary("*", left, right):
            return ir.Call("times", (left, right))
        case ir.Binary("**", left, right):
            return ir.Call("raised", (left, right))
        case ir.Binary("<<", left, right):
            return ir.Call("times", (left, ir.Call("raised", (ir.Constant(2), right))))
        case ir.Binary(">>", left, right):
            return ir.Binary(">>", left, ir.Call("natural", (right,)))
        case ir.Binary("//" | "%" as sign, left, right):
            if right == ZERO or not isinstance(right, ir.Constant):
                return ir.Binary(sign, left, ir.Call("divisor", (right,)))
        case ir.Unary("isqrt", operand):
            return ir.Unary("isqrt", ir.Call("natural", (operand,)))
        case ir.Assign(name, value):
            reads = sum(isinstance(part, ir.Variable) for part in ir.walk(value))
            if reads > 1 and not isinstance(value, ir.Call):
                return ir.Assign(name, ir.Call("small", (value,)))
    return node


class PlainRules:
    """Renames programs, and gathers the arrays and routines that they need."""

    def __init__(self, varied: Sequence[str], coordinates: Sequence[str]) -> None:
        self.varied = {name: ir.Variable(f"input{place}") for place, name in enumerate(varied)}
        self.coordinates = tuple(coordinates)
        self.parameters = (*(v.name for v in self.varied.values()), *coordinates)
        self.arrays: dict[str, Sequence[int]] = {}
        self.functions = routines(_CHECKS)
        self._numbers = count()

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self._numbers)}"

    def renamed(self, lifted: Lifted) -> ir.Block:
        """The body in `parameters`, with no `AnyHeap`. Its arithmetic is not yet `checked`."""
        names = dict(zip(lifted.program.parameters, self.coordinates, strict=True))

        def local(name: str) -> str:
            return names.get(name) or names.setdefault(name, self.fresh("v"))

        def change(node: ir.Node) -> ir.Node:
            if isinstance(node, ir.Yield):
                node = ir.Yield(node.option, None)
            match node := rebuilt(node, change):
                case ir.Input(name) if name in self.varied:
                    return self.varied[name]
                case ir.Input(name):
                    return ir.Constant(int(lifted.inputs[name]))
                case ir.Variable(name):
                    return ir.Variable(local(name))
                case ir.Assign(name, value):
                    return ir.Assign(local(name), value)
                case ir.For(name, span, body):
                    return ir.For(local(name), span, body)
                case ir.Fail() | ir.Escape():
                    return do("fail")
                case ir.Yield(ir.AnyHeap(span)):
                    heap = ir.Variable(self.fresh("heap"))
                    move = ir.Yield(ir.Parts((ir.Position((heap,)),)), None)
                    return ir.For(heap.name, span, (move,))
            return self._read(node, lifted.arrays)

        body = rebuilt(lifted.program, change).body
        unset = sorted(exposed(body) - set(self.parameters))
        return (*(ir.Assign(name, ZERO) for name in unset), *body)

    def _read(self, node: ir.Node, arrays: Mapping[str, Sequence[int]]) -> ir.Node:
        if not isinstance(node, ir.Size | ir.Item | ir.Member | ir.Index):
            return node
        items = arrays[node.array]
        if isinstance(node, ir.Size):
            return ir.Constant(len(items))
        name = next((n for n, known in self.arrays.items() if known == items), None)
        if name is None:
            self.arrays[name := self.fresh("LIST")] = items or (0,)
        if isinstance(node, ir.Item):
            return ir.Item(name, ir.Call("within", (node.index, ZERO, ir.Constant(len(items) - 1))))
        self.functions += routines(_PLACE.format(name=name.lower(), array=name, size=len(items)))
        place = ir.Call(f"place_in_{name.lower()}", (node.number,))
        return (
            ir.Call("natural", (place,)) if isinstance(node, ir.Index) else compare(place, ">=", 0)
        )

    def over_cells(
        self, part: ir.Each, visit: Callable[[ir.Position], ir.Statement]
    ) -> ir.Statement:
        cell = [ir.Variable(self.fresh("cell")) for _ in part.spans]
        statement = visit(ir.Position(tuple(cell)))
        for variable, span in zip(cell, part.spans, strict=True):
            statement = ir.For(variable.name, span, (statement,))
        return statement

    def finished(self, block: ir.Block) -> ir.Block:
        """With checked arithmetic, no exits, and `For` only where its step is a constant."""
        labels: dict[str, int] = {}
        leaving = ir.Variable(self.fresh("leaving"))
        staying = compare(leaving, "==", 0)

        def flat(block: ir.Block) -> ir.Block:
            done: ir.Block = ()
            for statement in reversed(block):
                if done and exits(statement):
                    done = (ir.If(staying, done, ()),)
                done = (*each(statement), *done)
            return done

        def each(statement: ir.Statement) -> ir.Block:
            unless_left = [staying] * bool(exits(statement))
            match statement:
                case ir.Exit(label):
                    number = labels.setdefault(label, len(labels) + 1)
                    return (ir.Assign(leaving.name, ir.Constant(number)),)
                case ir.Scope(label, body) if label not in exits(body):
                    return flat(body)
                case ir.Scope(label, body):
                    body, stay = flat(body), (ir.Assign(leaving.name, ZERO),)
                    arrived = compare(leaving, "==", labels[label])
                    return *body, ir.If(arrived, stay, ())
                case ir.If(condition, then, otherwise):
                    return (ir.If(condition, flat(then), flat(otherwise)),)
                case ir.While(condition, body):
                    return (ir.While(all_of([*unless_left, condition]), flat(body)),)
                case ir.For(name, ir.Span(step=ir.Constant()) as span, body) if not unless_left:
                    return (ir.For(name, span, flat(body)),)
                case ir.For(name, ir.Span(start, stop, step), body):
                    x, left, stride = ir.Variable(name), *map(ir.Variable, map(self.fresh, "ls"))
                    onward = ir.Assign(name, plus(x, stride)), ir.Assign(left.name, plus(left, -1))
                    return (
                        ir.Assign(left.name, ir.Call("span_length", (start, stop, step))),
                        ir.Assign(stride.name, step),
                        ir.Assign(name, start),
                        ir.While(
                            all_of([*unless_left, compare(left, ">", 0)]), flat(body) + onward
                        ),
                    )
            return (statement,)

        body = flat(rebuilt(ir.Scope("", block), checked).body)
        return (ir.Assign(leaving.name, ZERO),) * bool(labels) + body


def blocks(statement: ir.Statement) -> Iterator[ir.Block]:
    if isinstance(statement, ir.If):
        yield from (statement.then, statement.otherwise)
    elif isinstance(statement, ir.While | ir.For | ir.Scope):
        yield statement.body


def exits(root: ir.Statement | ir.Block) -> set[str]:
    """The labels of the scopes around some code that it may leave."""
    if isinstance(root, tuple):
        return {label for statement in root for label in exits(statement)}
    if isinstance(root, ir.Exit):
        return {root.label}
    inner = {label for block in blocks(root) for label in exits(block)}
    return inner - {root.label} if isinstance(root, ir.Scope) else inner


def assigned(root: object) -> set[str]:
    return {node.name for node in ir.walk(root) if isinstance(node, ir.Assign | ir.For)}


def exposed(block: ir.Block) -> set[str]:
    """The variables that a block may read before it assigns to them."""
    read: set[str] = set()
    for statement in reversed(block):
        match statement:
            case ir.Assign(name, value):
                read = read - {name} | free_names(value)
            case ir.For(name, span, body):
                read |= free_names(span) | exposed(body) - {name}
            case ir.If(condition=head) | ir.While(condition=head):
                read |= free_names(head).union(*map(exposed, blocks(statement)))
            case ir.Scope(_, body):
                read |= exposed(body)
            case _:
                read |= free_names(statement)
    return read
