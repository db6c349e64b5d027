"""Moore's Nim: take from 1 to k of the heaps."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import reduce
from itertools import combinations
from math import comb, prod
from operator import xor

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.offers import SearchLimit
from grundy.core.options import Option, Parts, State, Step
from grundy.core.presentation import Presentation
from grundy.core.ruleset import admit_numbers
from grundy.core.space import Space
from grundy.core.valuation import Theorem
from grundy.core.values import POSITIVE, Value
from grundy.engines.counting.offers import Columns
from grundy.engines.offers import direct

Row = tuple[int, ...]
Chosen = tuple[int, ...]

_MOST_COUNTING_STEPS = 1_000_000


def _is_small(position: Row) -> bool:
    return sum(map(int.bit_length, position)) < 40 and prod(h + 1 for h in position) < 200_000


def _canonical(position: Row) -> Row:
    return tuple(sorted(filter(None, position)))


def _describe(position: Row, parts: Parts) -> str:
    takes = enumerate(map(int.__sub__, position, parts[0]), 1)
    return "take " + ", ".join(f"{digits(take)} from heap {n}" for n, take in takes if take)


class _Columns(Theorem):
    name = "Moore's theorem"

    def __init__(self, game: "Moore", budget: Budget) -> None:
        super().__init__(game, budget)
        self.most = game.most
        self.knows_values = self.total = game.most == 1

    def value(self, position: Row) -> Value:
        if self.most == 1:
            return reduce(xor, position, 0)
        return POSITIVE if any(len(ones) % (self.most + 1) for ones in _columns(position)) else 0

    def reason(self, position: Row) -> str:
        return (
            "the player to move loses exactly when, with the heaps in binary, each column adds up "
            f"to a multiple of {digits(self.most + 1)}"
        )

    def choices(self, ones: list[int], lowered: Chosen) -> Iterator[tuple[Chosen, int]]:
        """Ways to balance a column: heaps to lower here, and how many lowered before get a 1."""
        whole = [place for place in ones if place not in lowered]
        for count in range(min(self.most - len(lowered), len(whole)) + 1):
            raised = (count - len(whole)) % (self.most + 1)
            if raised <= len(lowered):
                yield from ((fresh, raised) for fresh in combinations(whole, count))

    def moves_to(self, position: Row, target: int) -> Iterator[Step]:
        if self.most == 1:
            change = reduce(xor, position, target)
            for place, heap in enumerate(position):
                if heap ^ change < heap:
                    yield Step(((*position[:place], heap ^ change, *position[place + 1 :]),))
        elif target:
            yield from super().moves_to(position, target)
        else:
            yield from self.zeros(position)

    def zeros(self, position: Row) -> Iterator[Step]:
        """Moore's construction from the top column down. No choice leads to a dead end."""
        columns = _columns(position)

        def below(bit: int, heaps: dict[int, int]) -> Iterator[dict[int, int]]:
            for fresh, raised in self.choices(columns[bit], tuple(heaps)):
                cut = {place: position[place] >> bit + 1 << bit + 1 for place in fresh}
                for ones in combinations(heaps, raised):
                    yield heaps | {place: heaps[place] | 1 << bit for place in ones} | cut

        stack: list[Iterator[dict[int, int]]] = [iter([{}])]
        while stack:
            heaps = next(stack[-1], None)
            if heaps is None:
                stack.pop()
            elif len(stack) <= len(columns):
                stack.append(below(len(columns) - len(stack), heaps))
            elif heaps:
                yield Step((tuple(heaps.get(place, heap) for place, heap in enumerate(position)),))

    def count_moves_to(self, position: Row, target: int) -> int | None:
        if target or self.most == 1:
            return super().count_moves_to(position, target)
        ways: dict[Chosen, int] = {(): 1}
        steps = 0
        for ones in reversed(_columns(position)):
            following: Counter[Chosen] = Counter()
            for lowered, count in ways.items():
                steps += len(ones) // 4
                for fresh, raised in self.choices(ones, lowered):
                    following[tuple(sorted(lowered + fresh))] += count * comb(len(lowered), raised)
                    steps += 1 + len(lowered) // 8
                    if steps > _MOST_COUNTING_STEPS:
                        raise Infeasible("there are too many sets of heaps to count the moves")
            ways = following
        return sum(count for lowered, count in ways.items() if lowered)


class Moore(Game):
    space = Space(None, canonical=_canonical, rows=True, sparse=True)
    presentation = Presentation("whole row", "1,2,3", _describe)

    def __init__(self, most: int) -> None:
        self.most = most
        self.name = f"moore:{digits(most)}"

    def admit(self, position: State) -> Hashable:
        return admit_numbers(self, position)

    def options(self, position: Row) -> Iterator[Option]:
        occupied = [place for place, heap in enumerate(position) if heap]
        for count in range(1, min(self.most, len(occupied)) + 1):
            for places in combinations(occupied, count):
                heaps = list(position)
                for place in places:
                    heaps[place] = 0
                while True:
                    yield tuple(heaps)
                    for place in places:
                        heaps[place] = (heaps[place] + 1) % position[place]
                        if heaps[place]:
                            break
                    else:
                        break

    def strategies(self) -> Iterable[object]:
        return [direct(self, _Columns), SearchLimit(_is_small), Columns(self.most + 1)]


def _columns(position: Row) -> list[list[int]]:
    """For each bit, the heaps that have it."""
    bits = range(max(position, default=0).bit_length())
    return [[place for place, heap in enumerate(position) if heap >> bit & 1] for bit in bits]
