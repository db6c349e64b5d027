"""Arrays and bitwise operations, in terms of comparisons and sums."""

from collections.abc import Sequence
from itertools import groupby

from grundy.ir.arithmetic import BINARY
from grundy.proofs.smt.terms import Term, Terms, Unsupported

_LONGEST_ARRAY = 1 << 18
_WIDEST = 64
_FEW_VALUES = 64


def stepwise(t: Terms, steps: Sequence[tuple[int, int]], x: Term) -> Term:
    """The value of the last (start, value) with start ≤ x, or else of the first. Starts ascend."""
    if not (half := len(steps) // 2):
        return t.number(steps[0][1] if steps else 0)
    early = t.at_most(x, t.number(steps[half][0] - 1))
    if not early.args:
        return stepwise(t, steps[:half] if early is t.true else steps[half:], x)
    return t.choose(early, stepwise(t, steps[:half], x), stepwise(t, steps[half:], x))


def lookup(t: Terms, entries: Sequence[int], index: Term) -> Term:
    if len(entries) > _LONGEST_ARRAY:
        raise Unsupported(f"a table of {len(entries):,} entries")
    runs = groupby(enumerate(map(int, entries)), lambda pair: pair[1])
    return stepwise(t, [next(run) for _, run in runs], _plain(t, index))


def _plain(t: Terms, index: Term) -> Term:
    """An index with any lone choice on the outside, and remainders for multiples of quotients.

    Then each comparison with it is a bound on one number, which a solver settles at once.
    """
    weights, _ = index.linear
    match [x for x in weights if x.op == "ite"]:
        case [choice]:
            rest, weight = t.sum([(index, 1), (choice, -weights[choice])]), weights[choice]
            sides = (_plain(t, t.sum([(rest, 1), (x, weight)])) for x in choice.args[1:])
            return t.choose(choice.args[0], *sides)
    return t.by_remainders(index)


def member(t: Terms, ascending: Sequence[int], x: Term) -> Term:
    runs = [list(run) for _, run in groupby(enumerate(ascending), lambda pair: pair[1] - pair[0])]
    return t.any(
        t.all([t.at_most(t.number(run[0][1]), x), t.at_most(x, t.number(run[-1][1]))])
        for run in runs
    )


def bitwise(t: Terms, symbol: str, a: Term, b: Term) -> Term:
    """AND, OR or XOR, bit by bit as far as the narrower operand goes."""
    if a.constant is not None and b.constant is not None:
        return t.number(BINARY[symbol](a.constant, b.constant))
    if a is b:
        return t.zero if symbol == "^" else a
    wide, narrow = sorted((a, b), key=_width, reverse=True)
    if (width := _width(narrow)) > _WIDEST:
        raise Unsupported("a bitwise operation on unbounded numbers")
    if symbol == "&" and narrow.constant == (1 << width) - 1:
        return t.remainder(wide, t.number(1 << width))
    parts = []
    for place in range(width):
        x, y = (_bit(t, operand, place, {}) for operand in (a, b))
        both, either = t.all([x, y]), t.any([x, y])
        bit = {"&": both, "|": either, "^": t.all([either, t.negation(both)])}[symbol]
        parts.append((t.choose(bit, t.one, t.zero), 1 << place))
    # Above its width, the narrow operand is all ones or all zeros.
    high, ones = t.quotient(wide, t.number(1 << width)), t.number(-1)
    sides = {"&": (high, t.zero), "|": (ones, high), "^": (t.minus(ones, high), high)}[symbol]
    return t.sum([*parts, (t.choose(t.at_most(narrow, ones), *sides), 1 << width)])


def _width(x: Term) -> int:
    """The bits of a term besides its sign."""
    return max(max(end, ~end).bit_length() for end in x.range) if x.range else _WIDEST + 1


def _bit(t: Terms, x: Term, place: int, done: dict[Term, Term]) -> Term:
    if x not in done:
        if x.op == "ite":
            test, *sides = x.args
            then, otherwise = (_bit(t, side, place, done) for side in sides)
            done[x] = t.branch(test, then, otherwise)
        elif x.range and x.range[1] - x.range[0] < _FEW_VALUES:
            steps = [(value, value >> place & 1) for value in range(x.range[0], x.range[1] + 1)]
            runs = [next(run) for _, run in groupby(steps, lambda pair: pair[1])]
            done[x] = t.equal(stepwise(t, runs, x), t.one)
        else:
            done[x] = t.at_most(t.number(1 << place), t.remainder(x, t.number(2 << place)))
    return done[x]
