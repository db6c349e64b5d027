"""Watch a rule that could not be lifted, by giving it integers that note what they meet."""

import operator
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from math import ceil, isfinite
from numbers import Integral, Real

from grundy.core.errors import LimitMet
from grundy.core.options import Split, unlabel
from grundy.core.reach import Walk
from grundy.core.stalling import within_lines
from grundy.engines.offers import Program
from grundy.planning.turns import Comparison, Point, Reading

_MOST_OPTIONS, _MOST_LINES = 60, 1500
_NOTE_WORK, _RUN_WORK = 3000, 150_000
# A place that meets more numbers than this in one run is taken to be counting.
_MOST_LIMITS = 8
_RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
_THRESHOLDS = ("sub", "floordiv", "mod", "and", "xor")
_OPERATIONS = (*_THRESHOLDS, "add", "mul", "or", "lshift", "rshift", "pow")


class Data:
    """The whole numbers that a function's code and data hold."""

    def __init__(self, subject: object) -> None:
        self.numbers: set[int] = set()
        # Those that are members of a set or keys of a dict, and the tuples of numbers.
        self.keys: set[int] = set()
        self.points: set[Point] = set()
        for item, _ in Walk(subject, installed=False):
            if getattr(type(item), "__module__", "") == "numpy" and hasattr(item, "ravel"):
                item = item.ravel().tolist()
            if isinstance(item, range):
                item = item.start, item.stop, item.step
            if isinstance(item, set | frozenset | Mapping):
                self.keys.update(self.within(item))
            if isinstance(item, Mapping):
                item = [*item, *item.values()]
            if isinstance(item, list | tuple | set | frozenset):
                self.numbers.update(map(abs, self.within(item)))
            if isinstance(item, list | tuple | bytearray):
                self.numbers.add(len(item))

    def within(self, items: Iterable[object]) -> Iterator[int]:
        for item in items:
            if type(item) is tuple:
                if all(type(number) is int and number >= 0 for number in item):
                    self.points.add(item)
                yield from (n for n in map(_whole, item) if n is not None)
            elif (number := _whole(item)) is not None:
                yield number


class PythonWatch:
    """Gives a reading for each point. `keys` are the numbers that a lookup might find."""

    def __init__(self, program: Program, keys: Iterable[int]) -> None:
        self.program = program
        self.lookup_edges = sorted({key + past for key in keys for past in (0, 1)})
        self.comparisons: dict[Hashable, Comparison] = {}
        self.notes: list[tuple[Comparison, int | None, int]] = []
        self.watched = self.watched_type()

    def __call__(self, point: Point) -> Reading:
        reading, self.notes, listed = Reading(), [], []

        def options() -> Iterator[object]:
            found = self.program.function(*map(self.watched, point), **self.program.keywords)
            yield from found if isinstance(found, Iterable) and type(found) is not range else ()

        reading.whole = False
        try:
            for option in islice(within_lines(options(), _MOST_LINES), _MOST_OPTIONS):
                listed.append(unlabel(option)[1])
            reading.whole = len(listed) < _MOST_OPTIONS
        except LimitMet:
            raise
        except Exception:  # it ran on too long, or was never meant for this position
            pass
        limits: dict[Comparison, set[int | None]] = {}
        for comparison, limit, _ in self.notes:
            limits.setdefault(comparison, set()).add(limit)
        for comparison, limit, number in self.notes:
            counts = len(limits[comparison]) > _MOST_LIMITS
            reading.note((comparison, None if counts else limit, ()), number)
        reading.work = _RUN_WORK + _NOTE_WORK * len(self.notes)
        for option in listed:
            for part in option.parts if isinstance(option, Split) else [option]:
                with suppress(TypeError):
                    if len(numbers := part if isinstance(part, tuple) else (part,)) == len(point):
                        reading.options.append(tuple(int(operator.index(n)) for n in numbers))
        return reading

    def note(self, edges: Sequence[int], limit: int | None, number: int) -> None:
        frame = sys._getframe(2)
        place = frame.f_code, frame.f_lasti, edges is self.lookup_edges
        if place not in self.comparisons:
            self.comparisons[place] = Comparison(edges, f"line {frame.f_lineno}")
        self.notes.append((self.comparisons[place], limit, number))

    def watched_type(watch) -> type[int]:
        class Watched(int):
            def __hash__(self) -> int:
                watch.note(watch.lookup_edges, None, int(self))
                return int.__hash__(self)

        def method(name: str, noted: bool) -> Callable[..., object]:
            plain = getattr(int, name)

            def watched(self: int, other: object, *more: object) -> object:
                if noted and isinstance(other, Real) and (limit := _ceiling(other)) is not None:
                    watch.note(
                        (0, 1), None if isinstance(other, Watched) else limit, int(self) - limit
                    )
                result = plain(self, other, *more)
                return Watched(result) if type(result) is int else result

            return watched

        for name in *_RELATIONS, *_OPERATIONS, *(f"r{name}" for name in _OPERATIONS):
            noted = name in _RELATIONS or name.removeprefix("r") in _THRESHOLDS
            setattr(Watched, f"__{name}__", method(f"__{name}__", noted))
        return Watched


def _ceiling(number: object) -> int | None:
    if isinstance(number, Integral):
        return int(number)
    return ceil(number) if isinstance(number, float) and isfinite(number) else None


def _whole(item: object) -> int | None:
    return item if type(item) is int else _ceiling(item)
