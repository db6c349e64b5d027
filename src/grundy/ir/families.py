"""From a lifted function to terms with no control flow, by exact symbolic execution."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import NamedTuple, TypeVar

from grundy.ir import nodes as ir
from grundy.ir.arithmetic import FALSE, TRUE, ZERO
from grundy.ir.facts import Facts
from grundy.ir.folding import SHORT_ARRAY, every, fold, negated
from grundy.ir.laps import Laps, after_laps, laps_of, length
from grundy.ir.lift import Lifted
from grundy.ir.logic import Exists, Family, Hazard, Moves
from grundy.ir.nodes import Binary, Compare, Condition, Constant, Node, Number, Variable
from grundy.ir.source import Opaque
from grundy.ir.terms import N, conjuncts, difference, free_names, fresh_name, substitute

__all__ = ["Opaque", "condition_of", "fold", "moves_of", "substitute", "term_of"]

T = TypeVar("T", Family, Hazard)
_MOST_NODES = 4000  # in one term
_MOST_WORK = 200_000  # nodes folded in all
_MOST_UNROLLED = 64
# A label and a variable that no program has.
_RETURN, _RESULT = "<return>", "the result"


def moves_of(lifted: Lifted, symbolic: Collection[str] = ()) -> Moves:
    """A rule's families and hazards. Inputs not in `symbolic` become constants. Raises `Opaque`."""
    coordinates = lifted.program.parameters
    run = _Execution(lifted, symbolic)
    run.function(Facts().given(Compare(">=", Variable(name), ZERO) for name in coordinates))
    families, hazards = run.results(Family), run.results(Hazard)
    read = (
        n for n in ir.walk((families, hazards)) if isinstance(n, ir.Item | ir.Member | ir.Index)
    )
    return Moves(coordinates, families, hazards, {n.array: lifted.arrays[n.array] for n in read})


def term_of(lifted: Lifted, symbolic: Collection[str] = ()) -> tuple[Number, tuple[Hazard, ...]]:
    """What a function returns wherever none of the hazards applies. Raises `Opaque`.

    The term is in the program's parameters, which may be negative, and may read `lifted.arrays`.
    """
    run = _Execution(lifted, symbolic)
    ends = run.function(Facts())
    if None in ends:
        run.hazard(ends[None], "it returns nothing")
    term = run.folded(Variable(_RESULT), ends[_RETURN]) if _RETURN in ends else ZERO
    return term, run.results(Hazard)


def condition_of(
    lifted: Lifted, symbolic: Collection[str] = ()
) -> tuple[Condition, tuple[Hazard, ...]]:
    """Where a function returns other than 0, wherever no hazard applies. Raises `Opaque`."""
    term, hazards = term_of(lifted, symbolic)
    return fold(Compare("!=", term, ZERO)), hazards


class _State(NamedTuple):
    """The conditions under which a point is reached, and the variables that are known there."""

    path: tuple[Condition, ...]
    facts: Facts
    values: Mapping[str, Number]

    def given(self, condition: Condition) -> _State:
        parts = conjuncts(condition)
        return _State(self.path + parts, self.facts.given(parts), self.values)

    def setting(self, values: Mapping[str, Number]) -> _State:
        return self._replace(values={**self.values, **values})

    def without(self, names: Collection[str]) -> _State:
        return self._replace(values={k: v for k, v in self.values.items() if k not in names})


# The states in which a block is left, by the label of the exit. None is its end.
_Ends = dict[str | None, _State]


class _Execution:
    def __init__(self, lifted: Lifted, symbolic: Collection[str]) -> None:
        self.program, self.arrays = lifted.program, lifted.arrays
        self.constants: dict[Node, Node] = {
            ir.Input(name): Constant(int(value))
            for name, value in lifted.inputs.items()
            if name not in symbolic
        }
        self.names = [*lifted.program.parameters, *symbolic]  # those now in use
        self.found: list[Family | Hazard] = []  # with an `And` of the whole path as each guard
        self.source: ir.Source | None = None
        self.assumed = Facts()
        self.work = 0

    def function(self, assumed: Facts) -> _Ends:
        self.assumed = assumed
        values = {name: Variable(name) for name in self.program.parameters}
        try:
            ends = self.block(self.program.body, _State((), assumed, values))
            self.found = [
                item._replace(guard=self.small(item.guard, assumed)) for item in self.found
            ]
        except RecursionError:
            raise self.opaque("its terms are nested too deeply") from None
        return ends

    def results(self, kind: type[T]) -> tuple[T, ...]:
        return tuple(
            dict.fromkeys(f for f in self.found if isinstance(f, kind) and f.guard != FALSE)
        )

    def opaque(self, reason: str) -> Opaque:
        return Opaque(reason, self.source and self.source.line)

    def small(self, node: N, facts: Facts) -> N:
        size = sum(1 for _ in islice(ir.walk(node), _MOST_NODES))
        self.work += size
        if size == _MOST_NODES or self.work > _MOST_WORK:
            raise self.opaque("its terms are too large")
        return fold(node, facts, self.arrays)

    def folded(self, node: N, state: _State) -> N:
        """An expression of the program, in terms of the coordinates and the bound variables."""
        names = free_names(node)
        if unknown := names - state.values.keys():
            raise self.opaque(
                f"{min(unknown).partition('.')[0]} has no formula after a loop changes it"
            )
        mapping = self.constants | {Variable(name): state.values[name] for name in names}
        return self.small(substitute(node, mapping), state.facts)

    def value(self, node: N, state: _State) -> N:
        self.check(node, state)
        return self.folded(node, state)

    def hazard(self, state: _State, reason: str, condition: Condition = TRUE) -> None:
        if (condition := self.folded(condition, state)) != FALSE:
            self.found.append(Hazard((), ir.And(state.given(condition).path), reason, self.source))

    def check(self, node: Node, state: _State) -> None:
        """Note every way in which an expression can fail."""
        match node:
            case ir.And(operands) | ir.Or(operands):
                for operand in operands:
                    test = self.value(operand, state)
                    if (test := test if isinstance(node, ir.And) else negated(test)) == FALSE:
                        break
                    state = state.given(test)
                return
            case ir.Choice(condition, then, otherwise):
                test = self.value(condition, state)
                for side, taken in (then, test), (otherwise, negated(test)):
                    if taken != FALSE:
                        self.check(side, state.given(taken))
                return
            case ir.Call():
                raise self.opaque("it calls a function that is not inlined")
        for field in node.fields:
            for child in field if type(field) is tuple else [field]:
                if isinstance(child, Node):
                    self.check(child, state)
        match node:
            case Binary("//" | "%", _, divisor):
                self.hazard(state, "it may divide by zero", Compare("==", divisor, ZERO))
            case Binary("**" | "<<" | ">>" as operator, _, count):
                what = "power" if operator == "**" else "shift"
                self.hazard(state, f"a {what} may be negative", Compare("<", count, ZERO))
            case ir.Unary("isqrt", square):
                self.hazard(state, "it may take a negative's root", Compare("<", square, ZERO))
            case ir.Item(array, index):
                place = self.folded(index, state)
                if isinstance(place, ir.Index) and len(self.arrays[place.array]) <= len(
                    self.arrays[array]
                ):
                    return
                outside = Compare("<", index, ZERO), Compare(">=", index, ir.Size(array))
                self.hazard(state, "an index may be out of range", ir.Or(outside))
            case ir.Index(number, array):
                self.hazard(state, "a key may be missing", ir.Not(ir.Member(number, array)))

    def merge(self, ends: _Ends, more: _Ends) -> None:
        """Add to `ends` the states of paths that exclude theirs."""
        for label, second in more.items():
            first = ends.setdefault(label, second)
            if first is second:
                continue
            pairs = enumerate(zip(first.path, second.path, strict=False))
            shared = next(
                (i for i, (a, b) in pairs if a != b), min(len(first.path), len(second.path))
            )
            path, one, other = (
                first.path[:shared],
                every(first.path[shared:]),
                every(second.path[shared:]),
            )
            values = {
                name: mine if mine == theirs else ir.Choice(one, mine, theirs)
                for name, mine in first.values.items()
                if (theirs := second.values.get(name)) is not None
            }
            state = _State(path, self.assumed.given(path), values)
            if negated(one) != other:
                state = state.given(self.small(ir.Or((one, other)), state.facts))
            ends[label] = state

    def block(self, block: Iterable[ir.Statement], state: _State) -> _Ends:
        ends: _Ends = {None: state}
        for statement in block:
            if None not in ends:
                break
            self.source = statement.source or self.source
            self.merge(ends, self.statement(statement, ends.pop(None)))
        return ends

    def statement(self, node: ir.Statement, state: _State) -> _Ends:
        match node:
            case ir.Assign(name, value):
                return {None: state.setting({name: self.value(value, state)})}
            case ir.Return(value):
                return {_RETURN: state.setting({_RESULT: self.value(value, state)})}
            case ir.Exit(label):
                return {label: state}
            case ir.Fail(reason) | ir.Escape(reason):
                self.hazard(state, reason)
                return {}
            case ir.If(condition, then, otherwise):
                test = self.value(condition, state)
                ends: _Ends = {}
                for side, taken in (then, test), (otherwise, negated(test)):
                    if taken != FALSE:
                        self.merge(ends, self.block(side, state.given(taken)))
                return ends
            case ir.Scope(label, body):
                ends = self.block(body, state)
                if label in ends:
                    self.merge(ends, {None: ends.pop(label)})
                return ends
            case ir.Yield():
                self.give(node, state)
                return {None: state}
            case ir.For():
                return self.for_loop(node, state)
            case ir.While():
                return self.while_loop(node, state)
        raise self.opaque("it writes to an array")

    def give(self, node: ir.Yield, state: _State) -> None:
        option, bound = self.value(node.option, state), tuple[str, ...]()
        label = None if node.label is None else tuple(self.folded(n, state) for n in node.label)
        if isinstance(option, ir.AnyHeap):
            bound = (fresh_name("heap", self.names),)
            laps, heap = laps_of(option.span, Variable(*bound))
            option, state = ir.Parts((ir.Position((fold(heap),)),)), state.given(laps.guard)
        self.found.append(Family(bound, ir.And(state.path), option, label, self.source))

    def for_loop(self, node: ir.For, state: _State) -> _Ends:
        span = self.value(node.span, state)
        inside = list(ir.walk(node.body))
        scopes = {n.label for n in inside if isinstance(n, ir.Scope)}
        unroll = any(
            isinstance(n, ir.Return)
            or (isinstance(n, ir.Exit) and n.label not in scopes)
            or (isinstance(n, ir.Assign) and n.name in state.values)
            or (isinstance(n, ir.Item) and len(self.arrays[n.array]) <= 2 * SHORT_ARRAY)
            for n in inside
        )
        match span, fold(length(span)):
            case ir.Span(Constant(start), Constant(stop), Constant(step)), Constant(count):
                if count <= (_MOST_UNROLLED if unroll else 1):
                    starts = (ir.Assign(node.name, Constant(i)) for i in range(start, stop, step))
                    return self.block([s for first in starts for s in (first, *node.body)], state)
        laps, number = laps_of(span, Variable(fresh_name(node.name, self.names)))
        self.names.append(laps.variable.name)
        inner = state.given(fold(laps.guard, state.facts)).setting({node.name: number})
        changes = self.changes(node.body, inner)
        rest = self.carried(changes, state, length(span), laps.variable)
        exits = self.lap(node.body, laps, state, inner, changes)[0]
        return self.left(exits, state, rest)

    def while_loop(self, node: ir.While, state: _State) -> _Ends:
        source, end = self.source, f"<end {len(self.names)}>"
        body = (ir.If(node.condition, (), (ir.Exit(end),)), *node.body)
        changes = self.changes(body, state)
        name, start, step = "lap", Number(), 0
        for carried, (old, new) in changes.items():
            if new is not None and not (gain := difference(new, old)).weights and not step:
                name, start, step = carried, state.values[carried], gain.constant
        name, start, step = (name, start, step) if step else ("lap", ZERO, 1)
        laps = Laps(Variable(fresh_name(name, self.names)), start, step)
        self.names.append(laps.variable.name)
        inner = state.given(fold(laps.guard, state.facts))
        exits, stays = self.lap(body, laps, state, inner, changes)
        if not laps.must_end(stays, inner.facts):
            stops = Exists((laps.variable.name,), ir.And((laps.guard, negated(stays))))
            guard = ir.And((*state.path, negated(stops)))
            self.found.append(Hazard((), guard, "a loop may never end", source))
        if not exits:
            return {}
        exits = {None if label == end else label: way_out for label, way_out in exits.items()}
        # The loop ends, so it takes the last exit if it takes no other.
        last, (_, values) = exits.popitem()
        return self.left(exits, state, values, last)

    def changes(self, body: ir.Block, state: _State) -> dict[str, tuple[Variable, Number | None]]:
        """A stand-in for each variable that a lap may change, and its next value in those."""
        assigned = dict.fromkeys(n.name for n in ir.walk(body) if isinstance(n, ir.Assign))
        names, found = len(self.names), len(self.found)
        olds = {
            n: Variable(fresh_name(f"<{n}>", self.names)) for n in assigned if n in state.values
        }
        if not olds:
            return {}
        self.names += [old.name for old in olds.values()]
        end = self.block(body, state.setting(olds)).get(None)
        del self.names[names:], self.found[found:]
        return {name: (old, end.values.get(name) if end else old) for name, old in olds.items()}

    def carried(
        self,
        changes: Mapping[str, tuple[Variable, Number | None]],
        state: _State,
        laps: Number,
        variable: Variable,
    ) -> Mapping[str, Number]:
        """The variables that have a formula after some laps."""
        changing = {variable.name, *(old.name for old, _ in changes.values())}
        values = dict(state.without(changes).values)
        for name, (old, new) in changes.items():
            if new and (term := after_laps(old, new, state.values[name], laps, changing)):
                values[name] = term
        return values

    def lap(
        self,
        body: ir.Block,
        laps: Laps,
        outer: _State,
        inner: _State,
        changes: Mapping[str, tuple[Variable, Number | None]],
    ) -> tuple[dict[str | None, tuple[Condition, Mapping[str, Number]]], Condition]:
        """Run a lap that stands for all. Gives when each exit is taken, and when a lap goes on."""
        name, found, depth = laps.variable.name, len(self.found), len(inner.path)
        values = self.carried(changes, outer, laps.done, laps.variable)
        in_step = Binary("+", laps.start, Binary("*", Constant(laps.step), laps.done))
        values = {k: laps.variable if v == in_step else v for k, v in values.items()}
        ends = self.block(body, inner.without(changes).setting(values))
        stays = every(ends.pop(None).path[depth:]) if None in ends else FALSE
        self.names.pop()

        def guard(path: tuple[Condition, ...]) -> tuple[Condition, ...]:
            # With no exit, only a hazard cuts a loop short.
            reached = laps.reached(stays, path[depth:], inner.facts) if ends else TRUE
            return *path, *conjuncts(reached)

        for place, item in enumerate(self.found[found:], found):
            path = guard(conjuncts(item.guard))
            self.found[place] = item._replace(bound=(name, *item.bound), guard=ir.And(path))
        exits: dict[str | None, tuple[Condition, Mapping[str, Number]]] = {}
        for label, end in ends.items():
            # If a sole exit could be taken at some lap, it is taken at the first such.
            path = end.path if len(ends) == 1 else guard(end.path)
            taken = Exists((name,), ir.And(path[len(outer.path) :]))
            exits[label] = taken, {k: v for k, v in end.values.items() if name not in free_names(v)}
        return exits, stays

    def left(
        self,
        exits: Mapping[str | None, tuple[Condition, Mapping[str, Number]]],
        state: _State,
        values: Mapping[str, Number],
        last: str | None = None,
    ) -> _Ends:
        """The states after a loop, which ends at `last` with `values` if it takes no other exit."""
        ends: _Ends = {}
        for label, (condition, known) in exits.items():
            if (taken := self.small(condition, state.facts)) != FALSE:
                ends[label] = state.given(taken)._replace(values=known)
            if taken == TRUE:
                return ends
            state = state.given(negated(taken))
        return ends | {last: state._replace(values=values)}
