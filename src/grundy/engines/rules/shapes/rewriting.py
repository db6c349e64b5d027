"""Put a faster method in the place of each loop of a rule whose moves have a shape.

A loop is read on its own, so the rest of the rule may be anything that compiles. Wherever the
loop would fail, the new code escapes.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import count, islice
from typing import NamedTuple

from grundy.engines.offers import Program
from grundy.engines.rules.shapes.choice import flickers, plan_for, together
from grundy.engines.rules.shapes.host import SetMethod
from grundy.engines.rules.shapes.nest import Plan, Site
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.cases import Case
from grundy.ir.facts import Facts
from grundy.ir.families import moves_of
from grundy.ir.lift import Lifted, Opaque
from grundy.ir.logic import Exists, Family, ForAll, Hazard
from grundy.ir.nodes import Compare, Number, Variable
from grundy.ir.terms import conjuncts, free_names, substitute

_LARGEST_KNOWN = 24  # nodes in the value of a variable
_MOST_SETS = 48
_MOST_LOOPS = 64


class Reshaped(NamedTuple):
    lifted: Lifted
    # What was chosen, with the line of each loop.
    methods: tuple[str, ...]


def fastest(program: Program) -> Reshaped:
    """The program that fills a rule's table. Raises Opaque."""
    try:
        return reshaped(program.options())
    except Opaque:
        # NumPy's arithmetic wraps, and only the literal loop is sure to meet the overflow.
        return Reshaped(program.options(numpy_arrays=True), ())


def reshaped(lifted: Lifted) -> Reshaped:
    """A program with the same options, which only the kernel of a table can run."""
    rewriter, program = _Rewriter(lifted), lifted.program
    body = rewriter.block(program.body, {}, set(), Site(once=True, steady=True, serials=count()))
    program = ir.Function(program.name, program.parameters, body)
    return Reshaped(lifted._replace(program=program), tuple(dict.fromkeys(rewriter.methods)))


def _assigned(root: object) -> set[str]:
    return {node.name for node in ir.walk(root) if isinstance(node, ir.Assign)}


def _read_first(block: ir.Block) -> set[str]:
    """The variables that a block may read before it has set them."""
    read: set[str] = set()
    for node in reversed(block):
        match node:
            case ir.Assign(name, value):
                read = read - {name} | free_names(value)
            case ir.If(test, then, otherwise):
                read |= free_names(test) | _read_first(then) | _read_first(otherwise)
            case ir.For(name, span, body):
                read |= free_names(span) | _read_first(body) - {name}
            case ir.While(test, body):
                read |= free_names(test) | _read_first(body)
            case ir.Scope(_, body):
                read |= _read_first(body)
            case _:
                read |= free_names(node)
    return read


def _exits(node: ir.Statement) -> set[str]:
    """The labels outside a statement that it may leave for."""
    inside = list(ir.walk(node))
    own = {each.label for each in inside if isinstance(each, ir.Scope)}
    return {each.label for each in inside if isinstance(each, ir.Exit)} - own


def _is_loop(node: ir.Statement) -> bool:
    """Whether it is a loop with all that its `break` skips, or a range with a step."""
    match node:
        case ir.Scope(label, body):
            loops = (each for each in ir.walk(body) if isinstance(each, ir.For | ir.While))
            return any(label in _exits(loop) for loop in loops)
        case ir.Yield(ir.AnyHeap(span)):
            return span.step != ONE
    return isinstance(node, ir.For | ir.While)


class _Rewriter:
    def __init__(self, lifted: Lifted) -> None:
        self.lifted, program = lifted, lifted.program
        changed = _assigned(program.body)
        self.fixed = tuple(name for name in program.parameters if name not in changed)
        self.facts = Facts().given(Compare(">=", Variable(name), ZERO) for name in self.fixed)
        self.methods: list[str] = []
        self.sets = self.loops = 0

    def block(
        self, block: ir.Block, known: Mapping[str, Number], later: set[str], site: Site
    ) -> ir.Block:
        """`known` has variables in terms of the position. `later` may be read after the block."""
        result: list[ir.Statement] = []
        for place, node in enumerate(block):
            live = later | _read_first(block[place + 1 :])
            result += self.statement(node, known, live, site)
            value = substitute(node.value, known) if isinstance(node, ir.Assign) else None
            changed = _assigned(node)
            known = {name: term for name, term in known.items() if name not in changed}
            small = not any(islice(ir.walk(value), _LARGEST_KNOWN, None))
            if value and small and free_names(value).issubset(self.fixed):
                known = {**known, changed.pop(): value}
        return tuple(result)

    def statement(
        self, node: ir.Statement, known: Mapping[str, Number], live: set[str], site: Site
    ) -> ir.Block:
        changed = _assigned(node)
        stands_alone = _is_loop(node) and live.isdisjoint(changed) and not _exits(node)
        if stands_alone and (plan := self.plan(node, known, site)):
            source = next((n.source for n in ir.walk(node) if n.source), None)
            self.methods += [f"{m} at line {source.line}" if source else m for m in plan.methods]
            return plan.block
        match node:
            case ir.If(test, then, otherwise):
                site = site._replace(steady=site.steady and not flickers(substitute(test, known)))
                sides = (self.block(side, known, live, site) for side in (then, otherwise))
                return (ir.If(test, *sides).at(node.source),)
            case ir.Scope(label, body):
                return (ir.Scope(label, self.block(body, known, live, site)).at(node.source),)
            case ir.For(body=body) | ir.While(body=body):
                known = {name: term for name, term in known.items() if name not in changed}
                body = self.block(
                    body, known, live | _read_first((node,)), site._replace(once=False)
                )
                if isinstance(node, ir.For):
                    return (ir.For(node.name, node.span, body).at(node.source),)
                return (ir.While(node.condition, body).at(node.source),)
        return (node,)

    def plan(self, loop: ir.Statement, known: Mapping[str, Number], site: Site) -> Plan | None:
        """Parameters stay inputs, so that other values compile nothing, unless a shape is lost."""
        self.loops += 1
        if self.loops > _MOST_LOOPS or not any(isinstance(n, ir.Yield) for n in ir.walk(loop)):
            return None
        plan = self.plan_with(loop, known, site, list(self.lifted.inputs))
        if self.lifted.inputs and (plan is None or plan.degree):
            special = self.plan_with(loop, known, site, [])
            # A loop that is only made shorter does not repay compiling for each value.
            if special and (plan is None or special.degree < plan.degree):
                plan = special
        if plan is None:
            return None
        sets = self.sets + sum(isinstance(node, SetMethod) for node in ir.walk(plan.block))
        if sets > _MOST_SETS:
            return None
        self.sets = sets
        return plan

    def plan_with(
        self, loop: ir.Statement, known: Mapping[str, Number], site: Site, symbolic: list[str]
    ) -> Plan | None:
        plans, literal = [], []
        for case in self.cases(loop, known, symbolic):
            if (plan := plan_for(case, site)) is None or (case.option is None and plan.degree >= 1):
                return None
            plans.append(plan)
            if plan.degree and not plan.methods:
                literal.append(plan)
        # Loops of their own would each repeat the tests that the rule's one loop shares.
        if len(literal) > 1 and any(flickers(plan.block) for plan in literal):
            return None
        return whole if (whole := together(plans)).methods else None

    def cases(
        self, loop: ir.Statement, known: Mapping[str, Number], symbolic: list[str]
    ) -> list[Case]:
        """The loop's faults, its moves and last its wins. There are none if it can't be read."""
        needed = sorted(_read_first((loop,)).difference(self.fixed))
        stand_ins = {ir.Input(f"<{name}>"): Variable(name) for name in needed if name not in known}
        entry = (ir.Assign(name, known.get(name, ir.Input(f"<{name}>"))) for name in needed)
        alone = self.lifted._replace(program=ir.Function("loop", self.fixed, (*entry, loop)))
        with suppress(Opaque):
            moves = moves_of(alone, symbolic)
            families = sorted(moves.families, key=lambda family: isinstance(family.option, ir.Win))
            items: list[Hazard | Family] = [*moves.hazards, *families]
            cases = []
            for item in items:
                if any(isinstance(node, Exists | ForAll) for node in ir.walk(item.guard)):
                    return []
                bound = {Variable(name): Variable(f"<lap {name}>") for name in item.bound}
                names = dict[Number, Variable]([*stand_ins.items(), *bound.items()])
                option = substitute(item.option, names) if isinstance(item, Family) else None
                tests = conjuncts(substitute(item.guard, names))
                cases.append(Case(tuple(bound.values()), tests, option, self.facts))
            return cases
        return []
