"""Turnips: turn three equally spaced coins."""

from collections.abc import Iterable, Iterator, Sequence

from grundy.core.budget import Budget
from grundy.core.options import Option, Split, Step, parts_of
from grundy.core.unlisted import Each
from grundy.core.valuation import Theorem
from grundy.core.values import Value
from grundy.engines.offers import Program, direct
from grundy.games.coins import CoinGame, odious

# The borrow and the value so far of the nearer coin, then the same of the farther one.
Carry = tuple[int, int, int, int]
_MATCHED = -1


def _ternary(number: int) -> list[int]:
    found = []
    while number:
        number, digit = divmod(number, 3)
        found.append(digit)
    return found


def _xor_of_first(coins: int) -> int:
    """Each lap of 3^(k + 1) coins has 2^k whose lowest 2 is digit k, all in its last third."""
    ternary, total = _ternary(coins), 0
    free = 0  # how many numbers with no 2 are below the digits so far
    for place, digit in enumerate(ternary):
        laps = coins // 3 ** (place + 1)
        total ^= ((laps << place) + free * (digit == 2)) % 2 * odious(place)
        free = (digit << place) + free * (digit < 2)
    return total


class _TernaryDigits(Theorem):
    name = "the Turnips theorem"

    def value(self, position: int) -> int:
        ternary = _ternary(position - 1)
        return odious(ternary.index(2)) if 2 in ternary else 0

    def box_value(self, box: Each) -> Value:
        if abs(box.sides[0].step) > 1:
            return super().box_value(box)
        return _xor_of_first(box.least - 1) ^ _xor_of_first(box.greatest)

    def reason(self, position: int) -> str:
        return (
            "if the lowest 2 in the ternary digits of n - 1 is the kth, coin n has the kth number "
            "with an odd count of binary ones, and with no 2 it has 0"
        )

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        for space in _Spacings(position, target, self.budget).each():
            if space:
                yield Step((position - 2 * space, position - space))

    def count_moves_to(self, position: int, target: int) -> int:
        # A spacing of 0 is no move, and would leave two equal coins, of value 0.
        return _Spacings(position, target, self.budget).count() - (target == 0)


def _spaced_coins(n: int) -> Iterator[Option]:
    for space in range(1, (n + 1) // 2):
        yield Split(n - 2 * space, n - space)


class Turnips(CoinGame):
    name = "turnips"
    program = Program(_spaced_coins, {}, 1)

    def turns(self, head: int) -> Iterator[Sequence[int]]:
        return map(parts_of, _spaced_coins(head))

    def strategies(self) -> Iterable[object]:
        return [direct(self, _TernaryDigits)]


class _Spacings:
    """The spacings whose two coins XOR to a target, built one ternary digit at a time."""

    def __init__(self, head: int, target: int, budget: Budget) -> None:
        self.ternary, self.target = _ternary(head - 1), target
        layers = [{(0, 0, 0, 0)}]
        for place in range(len(self.ternary)):
            budget.check()
            layers.append({after for state in layers[-1] for _, after in self.steps(place, state)})
        # How many ways there are to finish from each state.
        self.ways: list[dict[Carry, int]] = [{} for _ in layers]
        for state in layers[-1]:
            near_borrow, near, far_borrow, far = state
            reached = near == _MATCHED or near ^ far == target
            self.ways[-1][state] = int(reached and not near_borrow and not far_borrow)
        for place in reversed(range(len(self.ternary))):
            budget.check()
            onward = self.ways[place + 1]
            self.ways[place] = {
                state: sum(onward[after] for _, after in self.steps(place, state))
                for state in layers[place]
            }

    def steps(self, place: int, state: Carry) -> Iterator[tuple[int, Carry]]:
        for digit in range(3):
            near_borrow, near, far_borrow, far = state
            near_borrow, near_digit = divmod(self.ternary[place] - digit + near_borrow, 3)
            far_borrow, far_digit = divmod(self.ternary[place] - 2 * digit + far_borrow, 3)
            near = near or odious(place) * (near_digit == 2)
            far = far or odious(place) * (far_digit == 2)
            if near > 0 and far > 0:
                if near ^ far != self.target:
                    continue
                near = far = _MATCHED
            yield digit, (near_borrow, near, far_borrow, far)

    def count(self) -> int:
        return self.ways[0][0, 0, 0, 0]

    def each(self) -> Iterator[int]:
        pending: list[tuple[int, Carry, int]] = [(0, (0, 0, 0, 0), 0)]
        while pending:
            place, state, space = pending.pop()
            if not self.ways[place][state]:
                continue
            if place == len(self.ternary):
                yield space
                continue
            steps = self.steps(place, state)
            pending += [(place + 1, after, space + digit * 3**place) for digit, after in steps]
