"""Find the turns of a rule: where, on the way out from a table, a comparison goes another way."""

import random
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from grundy.core.cells import Shape
from grundy.core.policy import SECOND

Point = tuple[int, ...]

_NEEDED_WORK, _SPARE_WORK, _SAMPLE_WORK = SECOND // 2, SECOND // 12, SECOND // 40
_TABLE_SAMPLE = 40
_STOPS, _RUN = 16, 8
_FREE_BRANCHES = 3
_STEEPEST, _MOST_KEPT = 16, 20_000


class Comparison:
    """A place in a rule where a number is compared or looked up.

    The result may change wherever the number passes from below one of `edges`, which ascend, to it.
    """

    def __init__(self, edges: Sequence[int], source: str, binding: bool = True) -> None:
        self.edges, self.source = edges, source
        # False where it only repeats what the table has seen, as a loop's test does.
        self.binding = binding
        # For a gauge of a test's result, the divisions whose remainders go into the test.
        self.moduli: Sequence[Comparison] = ()


# A comparison, the fixed number that it is made against if any, and the call and loops it is in.
Gauge = tuple[Comparison, int | None, Hashable]


class Reading:
    """The least and greatest number that each gauge showed at one position."""

    def __init__(self) -> None:
        self.spans: dict[Gauge, tuple[int, int]] = {}
        # False if part of the rule's run was left out, so that a gauge might have gone further.
        self.whole = True
        # The place in the rule that could not be followed at all, if there is one.
        self.lost: str | None = None
        # Some of the positions that the moves lead to.
        self.options: list[Point] = []
        self.work = 0

    def note(self, gauge: Gauge, number: int) -> None:
        span = self.spans.get(gauge)
        if span is None:
            self.spans[gauge] = number, number
        elif number < span[0]:
            self.spans[gauge] = number, span[1]
        elif number > span[1]:
            self.spans[gauge] = span[0], number

    def include(self, other: "Reading") -> None:
        self.lost = self.lost or other.lost
        for gauge, (least, greatest) in other.spans.items():
            self.note(gauge, least)
            self.note(gauge, greatest)


class Path(NamedTuple):
    """The whole points along a straight line, numbered from 0 to `length`."""

    start: Point
    end: Point

    @property
    def length(self) -> int:
        return max(abs(b - a) for a, b in zip(self.start, self.end, strict=True))

    def at(self, step: int) -> Point:
        length = self.length or 1
        return tuple(a + (b - a) * step // length for a, b in zip(*self, strict=True))

    def stops(self, first: int, count: int) -> list[int]:
        """Steps from `first` to the end, at evenly growing sizes and with no pattern in them."""
        chance, low, high = random.Random(count), first.bit_length(), self.length.bit_length()
        sizes = [low + (high - low) * stop // (count - 1) for stop in range(count)]
        steps = {chance.randint(1 << size >> 1, 1 << size) for size in sizes}
        return sorted(step for step in steps if first <= step <= self.length)


class Turn(NamedTuple):
    cause: tuple[Gauge, int]  # with the edge that it passes
    path: Path
    step: int


class TooManyTurns(Exception):
    """The work ran out before every turn was found."""


class TurnFinder:
    """Watches a rule in a table of some shape, and along paths from there."""

    def __init__(self, watch: Callable[[Point], Reading], shape: Shape) -> None:
        self.watch, self.shape = watch, shape
        self.readings: dict[Point, Reading] = {}
        self.visited: dict[Point, Reading] = {}  # by the latest search
        self.work, self.most_work = 0, float("inf")
        self.table = Reading()
        for point in self.table_sample():
            self.read(point)

    def table_sample(self) -> Iterator[Point]:
        """Its far corner, then cells that favour its edges, while they come cheap."""
        chance = random.Random(0)
        yield tuple(extent - 1 for extent in self.shape)
        for drawn in range(_TABLE_SAMPLE * len(self.shape) ** 2):
            if drawn > _TABLE_SAMPLE and self.work > _SAMPLE_WORK:
                return
            sides = [(0, 1, 2, e - 1, *chance.choices(range(e), k=3)) for e in self.shape]
            cell = [*map(chance.choice, sides)]
            if drawn % 3:  # many games keep their coordinates in order
                cell.sort(reverse=drawn % 3 == 1)
            yield tuple(n % extent for n, extent in zip(cell, self.shape, strict=True))

    def read(self, point: Point) -> Reading:
        if point not in self.readings:
            if self.work > self.most_work:
                raise TooManyTurns
            self.readings[point] = self.watch(point)
            self.work += self.readings[point].work
            if self.in_table(point):
                self.table.include(self.readings[point])
        self.visited[point] = self.readings[point]
        return self.readings[point]

    def in_table(self, point: Point) -> bool:
        return all(map(int.__lt__, point, self.shape))

    def is_new(self, gauge: Gauge, edge: int) -> bool:
        """Whether the table has not been seen to pass an edge."""
        known = self.table.spans.get(gauge)
        return gauge[0].binding and not (known and known[0] < edge <= known[1])

    def read_in_miniature(self, point: Point) -> None:
        """Read the cell that is like a point, with its large coordinates in the same order."""
        large = {n for n, extent in zip(point, self.shape, strict=True) if n >= extent}
        top = min((e for n, e in zip(point, self.shape, strict=True) if n >= e), default=0)
        small = dict(zip(sorted(large, reverse=True), range(top - 1, -1, -1), strict=False))
        self.read(tuple(small.get(n, n) for n in point))

    def corner(self, position: Point) -> Point:
        """Roughly the largest of each coordinate that play from a position can come to."""
        if len(self.readings) > _MOST_KEPT:
            self.readings, self.visited = {}, {}
        self.most_work, axes = float("inf"), range(len(position))
        leaders, corners = [position for _ in axes], []
        for _ in range(len(position) + 1):
            reached = [
                point for leader in leaders for point in (leader, *self.read(leader).options)
            ]
            leaders = [max(reached, key=itemgetter(axis)) for axis in axes]
            corners.append([leaders[axis][axis] for axis in axes])
        # One that is still rising may go on for as many moves as the position has stones.
        return tuple(
            last + min(last - earlier, _STEEPEST) * sum(position)
            for earlier, last in zip(*corners[-2:], strict=True)
        )

    def paths(self, position: Point, corner: Point) -> list[Path]:
        """Along each axis from a few places, along the diagonal, and straight to the position."""
        axes, low = range(len(corner)), tuple(0 for _ in corner)
        if len(axes) == 1:
            return [Path(low, corner)]
        middle = tuple(min(n, extent // 2) for n, extent in zip(position, self.shape, strict=True))
        near = tuple(min(n, 1) for n in position)
        paths = [along(through, axis, corner) for through in (middle, near, low) for axis in axes]
        paths += [Path(low, (min(corner),) * len(axes)), Path(middle, position)]
        paths += [along(position, axis, corner) for axis in axes]
        return [path for path in dict.fromkeys(paths) if not self.in_table(path.end)]

    def turns(self, paths: Sequence[Path], corner: Point) -> list[Turn]:
        """Each binding turn once, then others while there is work to spare."""
        self.most_work, self.visited = self.work + _NEEDED_WORK, {}
        found: dict[tuple[Gauge, int], Turn] = {}
        routes = [_Route(self, path) for path in paths]
        for route in routes:
            for turn in route.turns(lambda cause, binding: binding and cause not in found):
                found[turn.cause] = turn
                lines = set(self.branches(turn, corner, len(found) <= _FREE_BRANCHES))
                lines -= {other.path for other in routes}
                routes += [_Route(self, line) for line in sorted(lines)]
        turns, self.most_work = [*found.values()], self.work + _SPARE_WORK
        with suppress(TooManyTurns):
            for route in routes:
                turns.extend(route.turns(lambda cause, binding: True))
        return turns

    def branches(self, turn: Turn, corner: Point, every: bool) -> Iterator[Path]:
        """Lines through a turn, along the coordinates that are compared only behind it."""
        point = turn.path.at(turn.step)
        here, own = self.read(point).spans, turn.cause[0]
        for axis in range(len(corner)) if len(corner) > 1 else ():
            beside = self.read((*point[:axis], point[axis] + 1, *point[axis + 1 :])).spans
            behind = (gauge for gauge in beside if gauge not in self.table.spans)
            if beside.get(own) == here.get(own) and (
                every or any(here.get(gauge) != beside[gauge] for gauge in behind)
            ):
                yield along(point, axis, corner)

    def seen(self) -> Reading:
        """All that the table and the latest search have shown."""
        seen = Reading()
        for reading in self.table, *self.visited.values():
            seen.include(reading)
        return seen

    def limits_not_met(self, seen: Reading) -> dict[int, str]:
        """The fixed numbers, with their places, that only the runs cut short might have reached."""
        return {
            abs(gauge[1]): gauge[0].source
            for reading in self.visited.values()
            if not reading.whole
            for gauge in reading.spans
            if gauge[1] and gauge[0].binding and not _between(gauge, *seen.spans[gauge])
        }

    def unwatched(self, seen: Reading, limits: Mapping[Comparison, int]) -> list[Comparison]:
        """Those that were never passed, nor made at any position as large as their limit."""
        passed = {gauge[0] for gauge, span in seen.spans.items() if _between(gauge, *span)}
        waiting = {c: limit for c, limit in limits.items() if c not in passed}
        far = max(map(max, self.visited), default=0) // 4
        for point, reading in self.visited.items() if waiting else ():
            for comparison, _, _ in reading.spans:
                if comparison in waiting and max(point) >= min(waiting[comparison], far):
                    del waiting[comparison]
        return [*waiting]

    def rare_test(self, seen: Reading) -> Comparison | None:
        """A test on a remainder that has only gone one way, by a modulus that the table lacks."""
        wrapped = {
            comparison
            for (comparison, limit, _), (_, greatest) in seen.spans.items()
            if limit is not None and limit >= max(self.shape) and greatest >= 0
        }
        results: dict[Comparison, set[int]] = {}
        for (comparison, _, _), span in seen.spans.items():
            if not wrapped.isdisjoint(comparison.moduli):
                results.setdefault(comparison, set()).update(span)
        return next((test for test, ways in results.items() if len(ways) == 1), None)


class _Route:
    """What the gauges show along one path."""

    def __init__(self, finder: TurnFinder, path: Path) -> None:
        self.finder, self.path = finder, path
        self.spans: dict[int, dict[Gauge, tuple[int, int]]] = {}
        self.tracks: dict[Gauge, list[int]] = {}
        self.pending: dict[Gauge, None] = {}
        self.done: set[tuple[Gauge, int]] = set()
        self.first = first_outside(path, finder.shape)

    def probe(self, step: int) -> dict[Gauge, tuple[int, int]]:
        if step not in self.spans and 0 <= step <= self.path.length:
            self.spans[step] = self.finder.read(self.path.at(step)).spans
            for gauge in self.spans[step]:
                self.tracks.setdefault(gauge, []).append(step)
                self.pending[gauge] = None
        return self.spans.get(step, {})

    def turns(self, wanted: Callable[[tuple[Gauge, int], bool], bool]) -> Iterator[Turn]:
        end, first = self.path.length, self.first
        for step in 0, *range(first - _RUN, first), *range(end - _RUN, end + 1):
            self.probe(step)
        power = 1 << end.bit_length() >> 1  # its bits, and those of the last, are far from random
        for step in *self.path.stops(first, _STOPS), power - 1, power:
            self.probe(step)
        self.pending = dict.fromkeys(self.tracks)
        while self.pending:
            gauges, self.pending = self.pending, {}
            for gauge, sign in product(gauges, (1, -1)):
                yield from self.crossings(gauge, sign, wanted)

    def crossings(
        self, gauge: Gauge, sign: int, wanted: Callable[[tuple[Gauge, int], bool], bool]
    ) -> Iterator[Turn]:
        """Where a gauge first rises (sign 1) or falls (sign -1) past each edge."""
        side, track = sign > 0, sorted(self.tracks[gauge])
        known = self.finder.table.spans.get(gauge)
        early = [self.spans[step][gauge][side] * sign for step in track if step < self.first]
        best = max(early) if early else (known or self.spans[track[0]][gauge])[side] * sign
        before = None
        for step in track:
            level = self.spans[step][gauge][side] * sign
            passed = _between(gauge, *sorted((best * sign, level * sign))) if level > best else ()
            for edge in passed[::sign]:
                binding = self.finder.is_new(gauge, edge)
                if (gauge, edge) not in self.done and wanted((gauge, edge), binding):
                    self.done.add((gauge, edge))
                    goal = edge if side else 1 - edge
                    before, turn = self.locate(gauge, sign, goal, before, step)
                    # What lies behind a turn may be reached only by some residues.
                    reach = _RUN if binding and len(self.done) <= _STOPS else 0
                    for near in range(turn - reach, turn + reach + 2):
                        self.probe(near)
                    for near in (before or 0, turn) if binding and self.path.end[1:] else ():
                        self.finder.read_in_miniature(self.path.at(near))
                    yield Turn((gauge, edge), self.path, turn)
            best, before = max(best, level), step

    def locate(
        self, gauge: Gauge, sign: int, goal: int, low: int | None, high: int
    ) -> tuple[int | None, int]:
        """Close in on the two steps between which a gauge, times `sign`, comes up to `goal`."""

        def level(step: int) -> int:
            return self.spans[step][gauge][sign > 0] * sign

        tries = 0
        while low is not None and high - low > 1:
            # Most gauges are linear, and the first two tries then settle it.
            tries += 1
            guess = (low + high) // 2
            if tries <= 2 or tries % 4 == 0:
                guess = low - (level(low) - goal) * (high - low) // (level(high) - level(low))
            guess = min(guess, high - 1)
            near = (guess + k * way for k in range(2 * _RUN) for way in (1, -1))
            step = next((s for s in near if low < s < high and gauge in self.probe(s)), None)
            if step is None:
                break
            low, high = (low, step) if level(step) >= goal else (step, high)
        return low, high


def along(through: Point, axis: int, corner: Point) -> Path:
    """The line through a point on which one coordinate goes from 0 to the corner's."""
    head, tail = through[:axis], through[axis + 1 :]
    return Path((*head, 0, *tail), (*head, corner[axis], *tail))


def first_outside(path: Path, shape: Shape) -> int:
    """The first step of a rising path that is not in a table."""
    steps = [
        0 if a >= extent else -((a - extent) * path.length // (b - a))
        for a, b, extent in zip(*path, shape, strict=True)
        if b >= extent
    ]
    return min(steps, default=path.length + 1)


def _between(gauge: Gauge, least: int, greatest: int) -> Sequence[int]:
    edges = gauge[0].edges
    return edges[bisect_right(edges, least) : bisect_right(edges, greatest)]
