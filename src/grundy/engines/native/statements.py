"""Compile the statements of a function into its caller."""

import ast
import inspect
from types import FunctionType
from typing import Any

from grundy.core.options import Split
from grundy.engines.native.affine import is_affine
from grundy.engines.native.expressions import Consumer, Expressions, Variable
from grundy.engines.native.machine import I64, Machine
from grundy.engines.native.source import Unsupported, appends_as_yields, body_of
from grundy.engines.native.values import Buffer, Compound, Static, as_number, lift

_DEEPEST_CALLS = 8
_MOST_BLOCKS = 20_000


def _names(node: ast.AST) -> list[ast.Name]:
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]


def _own_names(comprehension: ast.ListComp) -> set[str]:
    return {name.id for clause in comprehension.generators for name in _names(clause.target)}


class Statements(Expressions):
    """One call of a function. With `consume`, it produces items, and each is passed to that."""

    def __init__(
        self,
        machine: Machine,
        function: FunctionType,
        keep: list[Any],
        consume: Consumer | None = None,
        depth: int = 0,
    ) -> None:
        super().__init__(machine, function, keep)
        self.consume = consume
        self.depth = depth
        self.generator = inspect.isgeneratorfunction(function)
        self.loops: list[tuple[Any, Any]] = []  # where `continue` and `break` go
        # A rule's items are options: their order and repeats don't matter, and a range is one.
        self.is_rule = False

    def run(self, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        body, machine = body_of(self.function), self.machine
        if self.depth > _DEEPEST_CALLS:
            raise Unsupported(f"{self.function.__name__} is recursive")
        if self.generator and self.consume is None:
            raise Unsupported(f"it keeps the generator {self.function.__name__} in a variable")
        if self.is_rule and not self.generator:
            rewritten = appends_as_yields(body)
            body, self.generator = rewritten or body, rewritten is not None
        code = self.function.__code__
        self.variables = {name: Variable(machine) for name in code.co_varnames + code.co_cellvars}
        signature = inspect.signature(self.function, follow_wrapped=False)
        try:
            bound = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise Unsupported(f"{self.function.__name__} is called wrongly: {error}") from None
        for name, parameter in signature.parameters.items():
            self.variables[name].set(bound[name] if name in bound else lift(parameter.default))
        self.result, self.end = Variable(machine), machine.block()
        self.block(body)
        machine.jump(self.end if self.generator else machine.escape, self.end)
        return None if self.consume else self.result.get()

    def inline(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        callee = Statements(self.machine, function, self.keep, None, self.depth + 1)
        return callee.run(arguments, keywords)

    def block(self, body: list[ast.stmt]) -> None:
        if len(self.machine.function.blocks) > _MOST_BLOCKS:
            raise Unsupported("it is too long")
        for statement in body:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        machine = self.machine
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Yield(item)) if item is not None:
                self.produce(item)
            case ast.Expr(ast.YieldFrom(items)):
                self.produce_all(items)
            case ast.Assign(targets, source):
                value = self.value(source)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(target, _, source) if source is not None:
                self.assign(target, self.value(source))
            case ast.AugAssign(target, operator, source):
                self.assign(
                    target, self.arithmetic(self.number(target), operator, self.number(source))
                )
            case ast.If(test, body, otherwise):
                with self.builder.if_else(self.truth(test)) as branches:
                    for branch, side in zip(branches, (body, otherwise), strict=True):
                        with branch:
                            self.block(side)
            case ast.For():
                self.for_loop(node)
            case ast.While():
                self.while_loop(node)
            case ast.Continue() | ast.Break():
                machine.jump(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(value):
                self.leave(value)
            case ast.Assert(test):
                machine.escape_if(self.builder.not_(self.truth(test)))
            case ast.Raise():
                machine.jump(machine.escape)
            case _:
                raise Unsupported(f"it uses `{ast.unparse(node).splitlines()[0]:.50}`")

    def leave(self, value: ast.expr | None) -> None:
        if value is None:
            self.machine.jump(self.end if self.generator else self.machine.escape)
            return
        if self.generator:
            self.value(value)
        elif self.consume is None:
            self.result.set(self.value(value))
        else:
            self.produce_all(value)
        self.machine.jump(self.end)

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name) if name in self.variables:
                self.variables[name].set(value)
                return
            case ast.Tuple(targets) | ast.List(targets) if len(targets) == len(
                self.items_of(value)
            ):
                for part, item in zip(targets, self.items_of(value), strict=True):
                    self.assign(part, item)
                return
            case ast.Subscript(owner, index) if isinstance(buffer := self.value(owner), Buffer):
                place = self.number(index)
                self.machine.write(buffer.pointer, place, as_number(value), buffer.item_type)
                return
        raise Unsupported(f"it assigns to `{ast.unparse(target):.50}`")

    def produce(self, node: ast.expr) -> None:
        assert self.consume is not None
        self.pass_on(node, self.consume)

    def pass_on(self, node: ast.expr, consume: Consumer) -> None:
        """Consume one item, which may be of a different kind on each side of a condition."""
        if isinstance(node, ast.IfExp):
            self.either(node, lambda side: self.pass_on(side, consume))
        else:
            consume(self.value(node))

    def produce_all(self, node: ast.expr) -> None:
        assert self.consume is not None
        match node:
            case ast.IfExp():
                self.either(node, self.produce_all)
            case ast.BinOp(ast.List() | ast.ListComp() | ast.BinOp() as left, ast.Add(), right):
                self.produce_all(left)
                self.produce_all(right)
            case ast.Call(ast.Name("range")) if self.is_rule and not self.generator:
                self.produce(node)
            case _:
                self.each(node, self.consume, whole=True)

    def while_loop(self, node: ast.While) -> None:
        machine = self.machine
        head, finished, end = machine.block(), machine.block(), machine.block()
        count_lap = machine.lap_counter()
        machine.jump(head, head)
        count_lap()
        machine.leave_if(self.builder.not_(self.truth(node.test)), finished)
        self.loops.append((head, end))
        self.block(node.body)
        self.loops.pop()
        machine.jump(head, finished)
        self.block(node.orelse)
        machine.jump(end, end)

    def for_loop(self, node: ast.For) -> None:
        machine, end = self.machine, self.machine.block()

        def lap(item: Any) -> None:
            self.assign(node.target, item)
            self.loops.append((onward := machine.block(), end))
            self.block(node.body)
            self.loops.pop()
            machine.jump(onward, onward)

        assigned = {name.id for name in _names(node) if isinstance(name.ctx, ast.Store)}
        if isinstance(node.iter, ast.ListComp) and any(
            name.id in assigned - _own_names(node.iter) for name in _names(node.iter)
        ):
            raise Unsupported("a loop changes what its own list is made from")
        leaves_early = any(isinstance(inner, ast.Break | ast.Return) for inner in ast.walk(node))
        options = [
            line.value.value
            for line in node.body
            if isinstance(line, ast.Expr) and isinstance(line.value, ast.Yield)
        ]
        if len(options) == len(node.body) and self.are_affine(options, node.target, node.iter):
            machine.count_from_its_ends(self.value(node.iter).items, lap)
        else:
            self.each(node.iter, lap, whole=not leaves_early)
        self.block(node.orelse)
        machine.jump(end, end)

    def are_affine(self, options: list[Any], target: ast.expr, items: ast.expr) -> bool:
        """Whether a loop over a range gives only options of the rule that move in a line."""
        return (
            self.is_rule
            and isinstance(target, ast.Name)
            and isinstance(items, ast.Call)
            and self.stands_for(items.func, range)
            and all(
                is_affine(option, target.id, lambda callee: self.stands_for(callee, Split))
                for option in options
            )
        )

    def stands_for(self, node: ast.expr, wanted: object) -> bool:
        """Whether a global name, or a member of a module, is a given object."""
        owner = node.value if isinstance(node, ast.Attribute) else node
        if not isinstance(owner, ast.Name) or owner.id in self.variables:
            return False
        found = self.value(node)
        return isinstance(found, Static) and found.item is wanted

    def each(self, node: ast.expr, consume: Consumer, *, whole: bool = False) -> None:
        """Consume each item of an iterable. `whole` says that `consume` never leaves the loop."""
        match node:
            case ast.GeneratorExp(item, clauses) | ast.ListComp(item, clauses):
                self.comprehend(item, clauses, consume, whole, self.variables)
                return
            case ast.Call(ast.Name() as name, arguments, keywords):
                callee = self.value(name)
                if isinstance(callee, Static) and isinstance(callee.item, FunctionType):
                    Statements(self.machine, callee.item, self.keep, consume, self.depth + 1).run(
                        [self.value(argument) for argument in arguments],
                        {str(keyword.arg): self.value(keyword.value) for keyword in keywords},
                    )
                    return
        items = self.value(node)
        if isinstance(items, Static):
            count, row = self.rows_of(items)
            span = (I64(0), I64(count), I64(1))
            self.machine.count(span, lambda index: consume(row(index)), whole=whole)
        elif isinstance(items, Compound) and items.kind == "range":
            start, stop, step = items.items
            self.machine.count((start, stop, step), consume, whole=whole)
        else:
            for item in self.items_of(items):
                self.machine.burn(I64(1))
                consume(item)

    def comprehend(
        self,
        item: ast.expr,
        clauses: list[ast.comprehension],
        consume: Consumer,
        whole: bool,
        outside: dict[str, Variable],
    ) -> None:
        """A comprehension's names are its own: the consumer sees the variables `outside` it."""
        machine, before = self.machine, self.variables

        def hand_over(value: Any) -> None:
            inside, self.variables = self.variables, outside
            consume(value)
            self.variables = inside

        def lap(value: Any) -> None:
            self.variables = before | {n.id: Variable(machine) for n in _names(clauses[0].target)}
            self.assign(clauses[0].target, value)
            onward = machine.block()
            for condition in clauses[0].ifs:
                machine.leave_if(self.builder.not_(self.truth(condition)), onward)
            if clauses[1:]:
                self.comprehend(item, clauses[1:], consume, whole, outside)
            else:
                self.pass_on(item, hand_over)
            machine.jump(onward, onward)
            self.variables = before

        target, items = clauses[0].target, clauses[0].iter
        plain = consume is self.consume and len(clauses) == 1 and not clauses[0].ifs
        if plain and self.are_affine([item], target, items):
            machine.count_from_its_ends(self.value(items).items, lap)
        else:
            self.each(items, lap, whole=whole)
