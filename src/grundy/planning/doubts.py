"""The places between a table and a position where a game's rules give reason to doubt a law."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import refuse_hoarding
from grundy.engines.offers import Program
from grundy.engines.takes.amounts import Amounts
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.expression import N
from grundy.ir.lift import Lifted, Opaque
from grundy.planning.program_watch import ProgramWatch
from grundy.planning.python_watch import Data, PythonWatch
from grundy.planning.turns import Path, Point, Reading, TurnFinder, along

# A table that holds fewer members of a family than this says little about the next ones.
_FEW_MEMBERS = 4


class Doubt(NamedTuple):
    """A step of a path at which the rules may start to act otherwise."""

    # Doubts of one cause stand for each other.
    cause: object
    source: str
    path: Path
    step: int
    # Whether a law must be seen to hold there, and not merely be seen not to fail.
    binding: bool


class Search(NamedTuple):
    paths: list[Path]
    doubts: list[Doubt]
    # A test that may go another way at places that could not be found.
    rare_test: str | None
    untested: tuple[str, ...]


class Doubts:
    """Watches a game whose table has some shape. `lifted` is its program, if it has one."""

    def __init__(self, game: Ruleset, shape: Shape, budget: Budget) -> None:
        self.game, self.shape, self.budget = game, shape, budget
        self.lifted: Lifted | None = None
        self.numbers: dict[int, str] = {}
        self.points: set[Point] = set()
        self.untested: tuple[str, ...] = ()
        self.watch = self.make_watch()
        self.finder = TurnFinder(self.read, shape)

    def make_watch(self) -> Callable[[Point], Reading]:
        if (program := self.game.offer(Program)) is not None:
            try:
                self.lifted = program.options(numpy_arrays=True)
                return ProgramWatch(self.lifted, max(self.shape))
            except Opaque as reason:
                self.untested = (f"all that the rule compares, because {reason}",)
                data = Data([program.function, program.keywords])
                self.numbers, self.points = dict.fromkeys(data.numbers, "its numbers"), data.points
                return PythonWatch(program, data.keys)
        inner = getattr(self.game, "game", self.game)  # of misère sums
        if (amounts := inner.offer(Amounts)) is not None:
            with suppress(RecursionError):
                return ProgramWatch(_program_of(amounts, self.shape[0]), self.shape[0])
            self.untested = ("all that its amounts compare",)
        return lambda point: Reading()

    def read(self, point: Point) -> Reading:
        self.budget.check()
        if not exists(self.game, point):
            return Reading()
        if isinstance(self.watch, PythonWatch):
            try:
                refuse_hoarding(self.game, state(point))
            except Infeasible:
                unread = Reading()
                unread.whole = False
                return unread
        return self.watch(point)

    def search(self, position: Point, corner: Point) -> Search:
        """Look between the table and the corner of a box. Raises `TooManyTurns`."""
        finder = self.finder
        paths = finder.paths(position, corner)
        doubts = [
            Doubt(
                turn.cause,
                turn.cause[0][0].source,
                turn.path,
                turn.step,
                finder.is_new(*turn.cause),
            )
            for turn in finder.turns(paths, corner)
        ]
        seen = finder.seen()
        doubts += self.at_numbers(self.numbers | finder.limits_not_met(seen), paths, corner)
        limits = self.watch.limits if isinstance(self.watch, ProgramWatch) else {}
        rare, untested = finder.rare_test(seen), [*self.untested]
        for comparison in finder.unwatched(seen, limits):
            if limits[comparison] <= max(corner):
                rare = rare or comparison
            else:
                untested.append(comparison.source)
        if seen.lost is not None:
            untested.append(f"what the rule compares after {seen.lost}")
        return Search(paths, doubts, rare.source if rare else None, tuple(untested))

    def at_numbers(
        self, numbers: Mapping[int, str], paths: list[Path], corner: Point
    ) -> Iterator[Doubt]:
        """Where a coordinate is one of the rule's own numbers, or a position is in its data."""
        for axis, extent in enumerate(self.shape):
            rising = [path for path in paths if path.end[axis] - path.start[axis] == path.length]
            for number in sorted(n for n in numbers if extent - 2 <= n <= corner[axis]):
                for path in rising:
                    if 0 <= (step := number - path.start[axis]) <= path.length:
                        yield Doubt((axis, number), numbers[number], path, step, True)
        for point in sorted(self.points) if len(corner) > 1 else ():
            if len(point) == len(corner) and all(map(int.__le__, point, corner)):
                for axis, step in enumerate(point):
                    yield Doubt(point, "its numbers", along(point, axis, corner), step, True)


def state(point: Point) -> State:
    return point if len(point) > 1 else point[0]


def exists(game: Ruleset, point: Point) -> bool:
    try:
        return game.space.exists(state(point))
    except BadInput:  # `valid` was never meant for it
        return False


def _program_of(amounts: Amounts, extent: int) -> Lifted:
    """What the amounts of a subtraction game compare. It leaves out their regular families."""
    listed = set(amounts.constants)
    for family in amounts.families:
        if len([*islice(family(max(extent, 30)), _FEW_MEMBERS)]) < _FEW_MEMBERS:
            listed.update(islice(family(1 << 4096), _FEW_MEMBERS))
    source = ir.Source("", 0, "its amounts")
    body: list[ir.Statement] = [ir.If(ir.Member(N, "amounts"), (), ()).at(source)]
    for least, most in amounts.spans:
        start = ir.Binary("max", ZERO, ir.Binary("-", N, most.tree))
        last = ir.Binary("-", N, ir.Binary("max", ONE, least.tree))
        heaps = ir.AnyHeap(ir.Span(start, ir.Binary("+", last, ONE), ONE))
        body.append(ir.Yield(heaps, None).at(source))
    return Lifted(ir.Function("take", (N.name,), tuple(body)), {}, {"amounts": (*sorted(listed),)})
