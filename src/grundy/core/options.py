"""What a rule may yield, and the one form that the rest of the program sees it in."""

from collections.abc import Hashable, Iterable, Iterator
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from grundy.core.errors import BadInput

# The position of one component, as whatever hashable value its ruleset chose.
State: TypeAlias = Any
# A state, a Split, a range of heaps, a Labelled option, or WIN.
Option: TypeAlias = Any
Parts = tuple[State, ...]

MOST_PARTS = 1_000_000


class Split:
    """An option that leaves the sum of `parts`. With no parts it leaves nothing."""

    __slots__ = ("parts",)

    def __init__(self, *parts: Hashable) -> None:
        self.parts = parts

    def __repr__(self) -> str:
        return f"split({', '.join(map(repr, self.parts))})"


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


def unordered(parts: Iterable[Hashable]) -> frozenset[tuple[Hashable, int]]:
    """A multiset as a dictionary key, for parts that may not be comparable."""
    counts: dict[Hashable, int] = {}
    for part in parts:
        counts[part] = counts.get(part, 0) + 1
    return frozenset(counts.items())
