"""Conway's compounds: the ways to play several games at once. A new one is an entry of the list."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from grundy.core.convention import Convention, Flags, Foreclosure, Race
from grundy.core.errors import BadInput
from grundy.core.values import least_missing

DISJUNCTIVE = "disjunctive"


def _after_race(race: Race, seen: set[int]) -> int:
    winning = [number for number in seen if number % 2 == race.misere]
    winner, loser = (min, max) if race.hurries else (max, min)
    return 1 + (winner(winning) if winning else loser(seen, default=-1))


def _race(name: str, *, hurries: bool, misere: bool) -> Convention:
    race = Race(name, misere, hurries)
    return Convention(0, min if hurries else max, partial(_after_race, race), race)


def _foreclosed_sum(first: int, left: int, right: int) -> int:
    return min(left, right) if min(left, right) < first else (left - first ^ right - first) + first


def _foreclosed_mex(first: int, seen: set[int]) -> int:
    if not seen or (first == 2 and 0 in seen):
        return len(seen) and 1
    return first + least_missing({number - first for number in seen})


def _foreclosure(*, misere: bool) -> Convention:
    form = Foreclosure("foreclosed values", misere)
    plus, mex = partial(_foreclosed_sum, form.first), partial(_foreclosed_mex, form.first)
    return Convention(0, plus, mex, form)


def _after_flags(flags: Flags, seen: set[int]) -> int:
    met = (not seen.isdisjoint(goal) for goal in flags.goals)
    return 1 + sum(flag << place for place, flag in enumerate(met)) if seen else 0


def _flags(
    name: str, plus: Callable[[int, int], int], *goals: set[int], misere: bool
) -> Convention:
    flags = Flags(name, misere, tuple(map(frozenset, goals)))
    return Convention(0, plus, partial(_after_flags, flags), flags)


def _shortened_sum(left: int, right: int) -> int:
    """0 has ended, 1 is P and 2 is N."""
    return left and right and max(left, right)


def _selective_misere_sum(left: int, right: int) -> int:
    """One live component is 1, plus 1 if it is N in normal play and 2 if it is in misère play.

    Several are 5 if all are P in normal play, and otherwise 6. So the even numbers are normal N.
    """
    return 6 - left * right % 2 if left and right else left or right


class Compound(NamedTuple):
    """Each component has a number, and `plus` of the numbers says who wins."""

    name: str
    moves_in: Literal["one", "some", "all"]
    normal: Convention
    misere: Convention
    # When the player to move loses, in words; and what differs in misère play.
    law: str
    misere_law: str

    @property
    def rules(self) -> str:
        where = {"one": "one component", "some": "any of the components, at least one"}
        return (
            f"In the {self.name} compound a move is made in "
            f"{where.get(self.moves_in, 'every component that has one')}, and play ends when "
            f"{'any has' if self.normal.is_short else 'all have'} ended."
        )

    def convention(self, misere: bool) -> Convention:
        return self.misere if misere else self.normal


COMPOUNDS = [
    Compound(
        "diminished",
        "one",
        _foreclosure(misere=False),
        _foreclosure(misere=True),
        "no move ends a component, and the nim-sum of the foreclosed values is 0",
        "the nim-sum of the foreclosed values is 0",
    ),
    Compound(
        "continued",
        "all",
        _race("suspense", hurries=False, misere=False),
        _race("suspense", hurries=False, misere=True),
        "the greatest suspense is even",
        "the greatest misère suspense is odd",
    ),
    Compound(
        "conjunctive",
        "all",
        _race("remoteness", hurries=True, misere=False),
        _race("remoteness", hurries=True, misere=True),
        "the least remoteness is even",
        "the least misère remoteness is odd",
    ),
    Compound(
        "selective",
        "some",
        _flags("selective outcomes", max, {0, 1}, misere=False),
        _flags("selective outcomes", _selective_misere_sum, {0, 1, 3, 5}, {1, 2, 5}, misere=True),
        "every component is P",
        "the only live component is P in misère play, or several are all P in normal play",
    ),
    Compound(
        "shortened",
        "some",
        _flags("shortened outcomes", _shortened_sum, {0, 1}, misere=False),
        _flags("shortened outcomes", _shortened_sum, {1}, misere=True),
        "every component is P",
        "every component is P in misère play",
    ),
]
_NAMED = {compound.name: compound for compound in COMPOUNDS}
_NAMED["every-sg"] = _NAMED["continued"]
NAMES = (DISJUNCTIVE, *_NAMED)
# The numbers that `table` and `pattern` give, with the compound that each decides.
MEASURES = {"remoteness": _NAMED["conjunctive"], "suspense": _NAMED["continued"]}


def compound_named(name: str) -> Compound | None:
    """None for the ordinary sum, which needs none of this."""
    if name not in NAMES:
        raise BadInput(f"compound must be one of {', '.join(NAMES)}, not {name!r:.60}")
    return _NAMED.get(name)
