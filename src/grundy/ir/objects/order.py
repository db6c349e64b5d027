"""Make sure that no result depends on the order of a loop over a set, which is Python's secret."""

from collections.abc import Collection

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO, nonzero
from grundy.ir.lifting.builder import reads
from grundy.ir.source import Opaque

_COMMUTING = ("+", "*", "&", "|", "^", "min", "max", "gcd")


def in_any_order(
    body: ir.Block, masks: Collection[str], orderless: Collection[str], win: ir.Exit
) -> ir.Block:
    """The same program, or Opaque. `masks` are the variables that such loops count down.

    A loop that stops at the first member with some property, or at `win`, is run to its end, so
    that it meets any mistake that another order would.
    """
    return _Liveness(masks, orderless, win).block(body, frozenset())[0] if masks else body


class _Liveness:
    """Goes backwards, with the variables whose present values may yet be read."""

    def __init__(self, masks: Collection[str], orderless: Collection[str], win: ir.Exit) -> None:
        self.masks, self.orderless, self.win = masks, orderless, win
        self.at_exit: dict[str, frozenset[str]] = {}

    def block(self, body: ir.Block, live: frozenset[str]) -> tuple[ir.Block, frozenset[str]]:
        done: ir.Block = ()
        for node in reversed(body):
            nodes, live = self.statement(node, live)
            done = nodes + done
        return done, live

    def statement(
        self, node: ir.Statement, live: frozenset[str]
    ) -> tuple[ir.Block, frozenset[str]]:
        match node:
            case ir.Assign(name, value):
                return (node,), live - {name} | reads(value)
            case ir.Exit(label):
                return (node,), self.at_exit[label]
            case ir.Fail() | ir.Escape() | ir.Return():
                return (node,), frozenset(reads(node))
            case ir.If(condition, then, otherwise):
                (then, one), (otherwise, other) = (self.block(b, live) for b in (then, otherwise))
                return (ir.If(condition, then, otherwise),), one | other | reads(condition)
            case ir.Scope(label, body):
                self.at_exit[label] = live
                body, live = self.block(body, live)
                return (ir.Scope(label, body),), live
            case ir.For(name, span, body):
                head = live | self.block(body, frozenset())[1] - {name}
                return (ir.For(name, span, self.block(body, head)[0]),), head | reads(span)
            case ir.While(condition, body):
                head = live | self.block(body, frozenset())[1] | reads(condition)
                loop = ir.While(condition, self.block(body, head)[0])
                own = reads(condition).intersection(self.masks)
                return self.checked(loop, head - own, node.source) if own else (loop,), head
        return (node,), live | reads(node)

    def checked(self, loop: ir.While, live: frozenset[str], source: ir.Source | None) -> ir.Block:
        inside = list(ir.walk(loop.body))
        scopes = {node.label for node in inside if isinstance(node, ir.Scope)}
        exits = [node for node in inside if isinstance(node, ir.Exit) and node.label not in scopes]
        live = live.union(*(self.at_exit[node.label] for node in exits)).difference(self.orderless)
        changes = [node for node in inside if isinstance(node, ir.Assign) and node.name in live]
        sound = all(_accumulates(name, changes, inside) for name in {n.name for n in changes})
        if set(exits) - {self.win}:
            sound &= len(exits) == 1 and _only_finds(exits[0], changes, inside, self.orderless)
        if not sound:
            raise Opaque("what it does depends on the order of a set", source and source.line)
        if not exits:
            return (loop,)
        found, lap = (f"{reads(loop.condition).pop()} {word}" for word in ("found", "lap"))
        body = _replaced(loop.body, exits[0], (ir.Assign(found, ONE), ir.Exit(lap)))
        whole = ir.While(loop.condition, (ir.Scope(lap, body),))
        return ir.Assign(found, ZERO), whole, ir.If(nonzero(ir.Variable(found)), (exits[0],), ())


def _accumulates(name: str, changes: list[ir.Assign], inside: list[ir.Node]) -> bool:
    """Whether a loop only sets a variable to one constant, or only combines it with others."""
    variable, values = ir.Variable(name), [node.value for node in changes if node.name == name]
    if all(isinstance(value, ir.Constant) for value in values):
        return len(set(values)) == 1 and variable not in inside
    operators = {
        v.operator if isinstance(v, ir.Binary) and v.left == variable else "" for v in values
    }
    return (
        len(operators) == 1
        and operators.pop() in (*_COMMUTING, "-")
        and inside.count(variable) == len(values)
    )


def _only_finds(
    leave: ir.Exit, changes: list[ir.Assign], inside: list[ir.Node], orderless: Collection[str]
) -> bool:
    """Whether all that a loop does is to set some constants on its way out."""
    blocks = (f for node in inside for f in node.fields if isinstance(f, tuple))
    last = next((block for block in blocks if block and block[-1] is leave), ())
    steps = [n for n in last if any(n is change for change in changes)]
    straight = (
        all(isinstance(n, ir.Assign) for n in last[last.index(steps[0]) : -1]) if steps else 1
    )
    gives = any(
        (isinstance(n, ir.Store) and n.array == "stack")
        or (isinstance(n, ir.Assign) and n.name in orderless)
        for n in inside
    )
    constant = all(isinstance(node.value, ir.Constant) for node in changes)
    return bool(straight) and constant and not gives and len(steps) == len(changes)


def _replaced(body: ir.Block, old: ir.Statement, new: ir.Block) -> ir.Block:
    done: list[ir.Statement] = []
    for node in body:
        if isinstance(node, ir.If | ir.For | ir.While | ir.Scope):
            fields = (_replaced(f, old, new) if isinstance(f, tuple) else f for f in node.fields)
            done.append(type(node)(*fields))  # type: ignore[arg-type]
        else:
            done += new if node == old else [node]
    return tuple(done)
