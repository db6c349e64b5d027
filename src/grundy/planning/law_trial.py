"""Test a law against the rules, far beyond the table that it was fitted to."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from grundy.core.cells import Shape
from grundy.core.convention import Convention
from grundy.core.integers import brief
from grundy.core.options import State
from grundy.core.policy import SECOND
from grundy.laws.valuation import LawValuation
from grundy.planning.doubts import Doubt, Doubts, exists, state
from grundy.planning.law_check import LawCheck
from grundy.planning.number_check import NumberCheck
from grundy.planning.turns import Path, Point, TooManyTurns, first_outside

# How many options a check may go through.
_AT_A_DOUBT, _AT_A_STOP, _IN_A_BATCH, _AT_A_GLANCE = 1 << 20, 1 << 16, 3000, 300
_DOUBTS_WORK, _STOPS_WORK, _SPARE_WORK = SECOND // 2, SECOND // 8, SECOND // 16
_STOPS, _LAST_STOPS = 24, 4
# From its second position on, a trial looks this many times further out, to serve those to come.
_LOOK_AHEAD = 256


class Finding(NamedTuple):
    # Why the law may not answer for the position, if it may not.
    objection: str | None
    # What could not be tested.
    untested: tuple[str, ...] = ()


class _Objection(Exception):
    """It stands against every position from which play may come to `place`."""

    def __init__(self, reason: str, place: Point) -> None:
        super().__init__(reason)
        self.reason, self.place = reason, place


class _Cleared(NamedTuple):
    """A box in which no objection was found."""

    corner: Point
    untested: tuple[str, ...]
    # The size of the first stop at which the check was undecided.
    undecided: int | None


class LawTrial:
    """Tests one law, which was fitted to a table of `shape`, and keeps what it learns.

    The law must not be seen to fail at the position, or at stops on the way to it. Wherever a
    comparison in the rules goes as it never did in the table, the law must be seen to hold.
    """

    def __init__(self, valuation: LawValuation, shape: Shape, convention: Convention) -> None:
        self.game, self.shape = valuation.game, shape
        self.doubts = Doubts(self.game, shape, valuation.budget)
        self.check = (
            LawCheck(valuation, convention.ended, self.doubts.lifted)
            if convention.form is None
            else NumberCheck(valuation, convention)
        )
        # Each verdict, with the number of options that it was allowed.
        self.verdicts: dict[Point, tuple[bool | None, int]] = {}
        self.cleared: list[_Cleared] = []
        self.objections: list[_Objection] = []

    def examine(self, position: State) -> Finding:
        point = position if len(self.shape) > 1 else (position,)
        try:
            holds = self.verdict(point, _IN_A_BATCH if self.cleared else _AT_A_STOP)
            box = self.box_holding(point)
        except _Objection as objection:
            return Finding(objection.reason)
        untested = box.untested
        if box.undecided is not None and box.undecided <= max(point):
            untested += (f"some positions from {brief(box.undecided)} on",)
        elif holds is None:
            untested += ("the position itself",)
        return Finding(None, untested)

    def box_holding(self, point: Point) -> _Cleared:
        corner = self.doubts.finder.corner(point)
        for objection in self.objections:
            if _within(objection.place, corner):
                raise objection.with_traceback(None)
        if (box := next((b for b in self.cleared if _within(corner, b.corner)), None)) is not None:
            return box
        for far in [self.ahead(corner), corner] if self.cleared else [corner]:
            try:
                self.cleared.append(self.survey(point, far))
                return self.cleared[-1]
            except _Objection as objection:
                self.objections.append(objection)
                if far == corner or _within(objection.place, corner):
                    break
        raise self.objections[-1]

    def ahead(self, corner: Point) -> Point:
        """A corner beyond this one and the last, but short of any objection."""
        far = []
        for axis, (n, extent) in enumerate(zip(corner, self.shape, strict=True)):
            stops = [(n + o.place[axis]) // 2 for o in self.objections if o.place[axis] > n]
            wanted = max(n * _LOOK_AHEAD if n >= extent else n, self.cleared[-1].corner[axis])
            far.append(min([wanted, *stops]))
        return tuple(far)

    def survey(self, point: Point, corner: Point) -> _Cleared:
        try:
            search = self.doubts.search(point, corner)
        except TooManyTurns:
            raise _Objection("the rules change too often further out to test it", corner) from None
        doubts = sorted(search.doubts, key=lambda doubt: sum(doubt.path.at(doubt.step)))
        self.settle([doubt for doubt in doubts if doubt.binding], corner)
        if search.rare_test is not None:
            reason = f"{search.rare_test} may go another way further out, at places unknown"
            raise _Objection(reason, corner)
        undecided = self.walk(search.paths)
        end = self.check.work + _SPARE_WORK
        for point in (p for doubt in doubts for p in _near(doubt)):
            if self.check.work < end:
                self.verdict(point, _AT_A_GLANCE)
        return _Cleared(corner, search.untested, undecided)

    def settle(self, doubts: list[Doubt], corner: Point) -> None:
        """Object unless the law is seen to hold at, and after, one doubt of each cause."""
        end, settled = self.check.work + _DOUBTS_WORK, set()
        open_: dict[object, tuple[Doubt, Point]] = {}
        last = {doubt.cause: doubt for doubt in doubts}
        for doubt in doubts:
            near, after = (
                [p for p in points if exists(self.game, p) and not self.doubts.finder.in_table(p)]
                for points in (_near(doubt), _after(doubt))
            )
            if doubt.cause in settled or not near:
                continue
            if self.check.work > end:
                open_.setdefault(doubt.cause, (doubt, near[0]))
                break
            holds = partial(self.verdict, most=_AT_A_DOUBT)
            if all(map(holds, near)) and (not after or True in [*map(holds, after)]):
                settled.add(doubt.cause)
            else:
                open_.setdefault(doubt.cause, (doubt, near[0]))
                if doubt is last[doubt.cause]:
                    break
        for cause, (doubt, place) in open_.items():
            if cause not in settled:
                where = f"{self.show(place)}, where {doubt.source} may change the game"
                raise _Objection(f"it can't be confirmed further out, at {where}", place)

    def walk(self, paths: list[Path]) -> int | None:
        """Check stops along the paths, and return the size of the first that is undecided."""
        undecided = []
        for path in paths:
            end, misses = self.check.work + _STOPS_WORK // len(paths), 0
            last = range(max(0, path.length - _LAST_STOPS), path.length + 1)
            for step in *path.stops(first_outside(path, self.shape), _STOPS), *last:
                point = path.at(step)
                if misses < 4 and exists(self.game, point):
                    deep = misses < 2 and self.check.work < end
                    if (
                        self.verdict(point, _AT_A_STOP // len(paths) if deep else _AT_A_GLANCE)
                        is None
                    ):
                        misses += 1
                        undecided.append(max(point))
        return min(undecided, default=None)

    def verdict(self, point: Point, most: int) -> bool | None:
        """Whether the law holds at a point, or None if that is undecided. Objects if it fails."""
        holds, allowed = self.verdicts.get(point, (None, 0))
        if holds is None and allowed < most and exists(self.game, point):
            holds = self.check.holds_at(state(point), most)
            if len(self.verdicts) < 100_000:
                self.verdicts[point] = holds, most
        if holds is False:
            reason = f"it can't be confirmed further out: it fails at {self.show(point)}"
            raise _Objection(reason, point)
        return holds

    def show(self, point: Point) -> str:
        return ",".join(map(brief, point))


def _near(doubt: Doubt) -> Iterator[Point]:
    return map(doubt.path.at, range(doubt.step, min(doubt.step + 2, doubt.path.length) + 1))


def _after(doubt: Doubt) -> Iterator[Point]:
    steps = doubt.step * 3 // 2 + 4, doubt.step * 2 + 7
    return (doubt.path.at(min(step, doubt.path.length)) for step in steps)


def _within(point: Point, corner: Point) -> bool:
    return all(map(int.__le__, point, corner))
