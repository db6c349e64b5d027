"""What a rule may yield, and the one form that the rest of the program sees it in."""

from collections.abc import Hashable, Iterable, Iterator
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, cast

from grundy.core.errors import BadInput
from grundy.core.unlisted import FEW_PARTS, RUNS, Multiset, Unlisted, gathered, size_of, terms_of
from grundy.core.unlisted import MOST_PARTS as MOST_PARTS

# The position of one component, as whatever hashable value its ruleset chose.
State: TypeAlias = Any
# A state, a Split, a range of heaps, a Labelled option, or WIN.
Option: TypeAlias = Any
# A tuple, or else `Unlisted`, which reads like one.
Parts = tuple[State, ...]


class Split:
    """An option that leaves the sum of `parts`. With no parts it leaves nothing."""

    __slots__ = ("parts",)

    def __init__(self, *parts: Hashable) -> None:
        self.parts: Parts = parts
        for part in parts:
            if type(part) in RUNS:
                self.parts = as_parts(parts)
                break

    def __repr__(self) -> str:
        return f"split({', '.join(map(repr, terms_of(self.parts)))})"


def as_parts(terms: tuple[Hashable, ...]) -> Parts:
    """The parts that some states and runs stand for."""
    return cast(Parts, gathered(terms))


class Labelled:
    """An option with a name for people. Moves with different names count separately."""

    __slots__ = ("label", "option")

    def __init__(self, label: Hashable, option: Option) -> None:
        self.label = label
        self.option = option

    def __repr__(self) -> str:
        return f"move({self.label!r}, {self.option!r})"


# The names that rules use.
split = Split
move = Labelled


class _Win(Enum):
    WIN = "WIN"

    def __repr__(self) -> str:
        return "WIN"


WIN = _Win.WIN


class Step(NamedTuple):
    """A move within one component: the parts that replace it."""

    parts: Parts
    label: Hashable = None
    wins: bool = False


def unlabel(option: Option) -> tuple[Hashable, Option]:
    """The label of an option, or None, and the bare option."""
    if type(option) is not Labelled:
        return None, option
    label = option.label
    while type(option) is Labelled:
        option = option.option
    return label, option


def parts_of(option: Option) -> Parts:
    """The parts that a bare option other than a range leaves."""
    if type(option) is Split:
        return option.parts
    return () if option is WIN else (option,)


def expand(options: Iterable[Option]) -> Iterator[Step]:
    """Every step, with ranges written out and repeats kept."""
    for labelled in options:
        label, option = unlabel(labelled)
        if type(option) is range:
            for heap in option:
                yield Step((heap,), label)
        else:
            yield Step(parts_of(option), label, option is WIN)


def distinct(steps: Iterable[Step]) -> Iterator[Step]:
    """Drop each step that leaves the same parts, in any order, under the same label."""
    seen = set()
    for step in steps:
        try:
            key = (unordered(step.parts), step.label, step.wins)
            repeated = key in seen
        except TypeError:
            raise BadInput(f"a move's label must be hashable, not {step.label!r:.60}") from None
        if not repeated:
            seen.add(key)
            yield step


def unordered(parts: Iterable[Hashable]) -> Hashable:
    """A multiset as a dictionary key, for parts that may not be comparable."""
    row = parts if isinstance(parts, (tuple, range, Unlisted)) else tuple(parts)
    if (size := size_of(row)) < 2:
        return tuple(row)
    if size > FEW_PARTS:
        return Multiset(row)
    counts: dict[Hashable, int] = {}
    for part in row:
        counts[part] = counts.get(part, 0) + 1
    return frozenset(counts.items())
