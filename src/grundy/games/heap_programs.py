"""Built-in heap games as programs that compile, for tables of numbers other than Grundy values."""

from collections.abc import Iterator

from grundy.core.options import Option, split
from grundy.core.ruleset import Ruleset
from grundy.engines.offers import Program
from grundy.engines.takes.amounts import Amounts
from grundy.games.subtraction import AllBut, Take
from grundy.games.take_and_break import TakeAndBreak

Takes = tuple[int, ...]


def _subtraction(
    n: int, *, takes: Takes, least: Takes, most: Takes, open_from: int
) -> Iterator[Option]:
    for take in takes:
        if take > n:
            break
        yield n - take
    for k in range(len(least)):
        yield range(max(0, n - most[k]), n - least[k] + 1)
    if open_from:
        yield range(n - open_from + 1)


def _octal(n: int, *, none: Takes, one: Takes, two: Takes, gaps: Takes) -> Iterator[Option]:
    if n in none:
        yield split()
    for take in one:
        if take >= n:
            break
        yield n - take
    for k in range(len(two)):
        rest = n - two[k]
        for part in range(1, (rest - gaps[k]) // 2 + 1):
            yield split(part, rest - part)


def _amounts(game: Ruleset) -> Amounts | None:
    if isinstance(game, AllBut) and (largest := game.excluded.amounts.largest) is not None:
        return game.allowed(largest)
    return game.amounts if isinstance(game, Take) and game.amounts.is_fixed else None


def heap_program(game: Ruleset, size: int | None) -> Program | None:
    """A program with the game's options at the heaps below `size`, or at every heap for None."""
    if (amounts := _amounts(game)) is not None and (size is not None or not amounts.families):
        closed = [(max(1, a()), b()) for a, b in amounts.spans if b.constant]
        keywords = {
            "takes": tuple(amounts.listed(size or max(amounts.constants, default=0))),
            "least": tuple(least for least, _ in closed),
            "most": tuple(most for _, most in closed),
            "open_from": min((max(1, a()) for a, b in amounts.spans if not b.constant), default=0),
        }
        return Program(_subtraction, keywords, 1)
    if isinstance(game, TakeAndBreak) and (size is not None or not game.code.cycle):
        code = game.code
        digits = list(map(code.digit, range(size) if code.cycle and size else range(len(code[0]))))
        if code.most_parts > 2 or any(digit.modifier == "=" for digit in digits):
            return None
        none, one, two = (tuple(t for t, d in enumerate(digits) if d.allows(k)) for k in range(3))
        gaps = tuple(int(bool(digits[take].modifier)) for take in two)
        return Program(_octal, {"none": none, "one": one, "two": two, "gaps": gaps}, 1)
    return None


def two_part_totals(game: Ruleset, heap: int) -> list[int]:
    """Amounts that a move of a finite code may leave as any two unequal heaps."""
    if not isinstance(game, TakeAndBreak) or game.code.cycle:
        return []
    splitting = game.code.splitting_takes(heap)
    return [heap - take for take, digit in splitting if digit.allows(2) and digit.modifier != "="]


def window_of(game: Ruleset) -> tuple[int, int] | None:
    """The most parts that a move leaves and the most that it takes, where each is bounded."""
    if isinstance(game, Take) and game.amounts.largest is not None:
        return 1, game.amounts.largest
    if isinstance(game, TakeAndBreak):
        code = game.code
        if not code.cycle and not code.has_modifiers and code.most_parts < float("inf"):
            return max(1, int(code.most_parts)), len(code.digits) - 1
    return None
