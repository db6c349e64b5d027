"""The moves of subtraction games and codes, as programs that can be exported."""

from collections.abc import Iterator

from grundy.core.ruleset import Ruleset
from grundy.engines.codes.code import Code, Modifier
from grundy.engines.takes.amounts import Amounts, Family
from grundy.games.amount_families import FAMILIES, Sequence
from grundy.games.subtraction import AllBut, Take
from grundy.games.take_and_break import TakeAndBreak
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.expression import Expression
from grundy.ir.law_terms import all_of, binary, compare, plus
from grundy.ir.lift import Lifted
from grundy.ir.source import Opaque

N, _K, _TAKE, _REST = map(ir.Variable, ("n", "k", "take", "rest"))
_LONGEST_SPELLED = 8
# The kth amount, from k = 1.
_TERMS: dict[Family, ir.Number] = {
    FAMILIES["squares"]: binary(_K, "*", _K),
    FAMILIES["cubes"]: binary(binary(_K, "*", _K), "*", _K),
    FAMILIES["triangular"]: binary(binary(_K, "*", plus(_K, 1)), "//", 2),
    FAMILIES["factorials"]: binary(_TAKE, "*", _K),
    FAMILIES["primes"]: ir.Call("nth_prime", (_K,)),
}


def built_in_program(game: Ruleset) -> Lifted | None:
    """None for a game of another kind. Raises `Opaque` for moves that have no fixed form."""
    arrays = {}
    if isinstance(game, TakeAndBreak):
        body = tuple(_code(game.code))
    elif isinstance(game, Take | AllBut):
        amounts = game.amounts if isinstance(game, Take) else _allowed(game)
        body, arrays = tuple(_subtraction(amounts)), {"amounts": amounts.constants}
    else:
        return None
    return Lifted(ir.Function("options", (N.name,), body), {}, arrays)


def _allowed(game: AllBut) -> Amounts:
    if (largest := game.excluded.amounts.largest) is None:
        raise Opaque("endlessly many amounts are excluded")
    return game.allowed(largest)


def _leave(*heaps: ir.Number) -> ir.Yield:
    return ir.Yield(ir.Parts(tuple(ir.Position((heap,)) for heap in heaps)), None)


def _take(amount: ir.Number) -> ir.Yield:
    return _leave(ir.Binary("-", N, amount))


def _when(condition: ir.Condition, *body: ir.Statement) -> ir.If:
    return ir.If(condition, body, ())


def _term(expression: Expression) -> ir.Number:
    return ir.Constant(expression()) if expression.constant else expression.tree


def _subtraction(amounts: Amounts) -> Iterator[ir.Statement]:
    if len(amounts.constants) <= _LONGEST_SPELLED:
        yield from (_when(compare(a, "<=", N), _take(ir.Constant(a))) for a in amounts.constants)
    else:
        listed = ir.Assign(_TAKE.name, ir.Item("amounts", _K))
        span = ir.Span(ZERO, ir.Size("amounts"), ONE)
        yield ir.For(_K.name, span, (listed, _when(compare(_TAKE, "<=", N), _take(_TAKE))))
    for least, most in (map(_term, ends) for ends in amounts.spans):
        start = binary(ir.Binary("-", N, most), "max", 0)
        stop = plus(ir.Binary("-", N, binary(least, "max", 1)), 1)
        yield _when(compare(N, ">", 0), ir.Yield(ir.AnyHeap(ir.Span(start, stop, ONE)), None))
    for family in amounts.families:
        yield from _family(family)
    if amounts.divisors:
        yield from _divisors(amounts.whole_heap)


def _family(family: Family) -> ir.Block:
    count = ir.Assign(_K.name, plus(_K, 1))
    start = ir.Assign(_K.name, ONE), ir.Assign(_TAKE.name, ir.Constant(next(iter(family(9)))))
    if family == FAMILIES["fibonacci"]:
        onward = ir.Assign(_TAKE.name, plus(_TAKE, _K)), ir.Assign(_K.name, binary(_TAKE, "-", _K))
    elif family in _TERMS:
        onward = count, ir.Assign(_TAKE.name, _TERMS[family])
    elif isinstance(family, Sequence) and family.term is not None:
        onward = ir.Assign(_TAKE.name, family.term), count
    else:
        raise Opaque("its amounts have no formula")
    return *start, ir.While(compare(_TAKE, "<=", N), (_take(_TAKE), *onward))


def _divisors(whole_heap: bool) -> ir.Block:
    def dividing(divisor: ir.Number, *amounts: ir.Number) -> ir.If:
        takes = (_when(compare(a, "<=" if whole_heap else "<", N), _take(a)) for a in amounts)
        return _when(compare(binary(N, "%", divisor), "==", 0), *takes)

    power, root = binary(2, "**", _K), ir.Unary("isqrt", N)
    return (
        # Powers of two come first, as they may be too far into the other loop to be reached.
        ir.For(_K.name, ir.Span(ZERO, ir.Unary("bit_length", N), ONE), (dividing(power, power),)),
        ir.For(_K.name, ir.Span(ONE, plus(root, 1), ONE), (dividing(_K, _K, binary(N, "//", _K)),)),
    )


def _code(code: Code) -> Iterator[ir.Statement]:
    if code.most_parts > _LONGEST_SPELLED:
        raise Opaque("a move may leave too many heaps")
    digits = code.digits + code.cycle
    for take, digit in enumerate(digits):
        repeats = take >= len(code.digits)
        rest = _REST if repeats else plus(N, -take)
        for count in sorted(digit.counts):
            leaving = _partitions(rest, count, digit.modifier_for(count))
            span = ir.Span(plus(N, -take), ir.Constant(-1), ir.Constant(-len(code.cycle)))
            yield ir.For(_REST.name, span, (leaving,)) if repeats else leaving


def _partitions(total: ir.Number, count: int, modifier: Modifier) -> ir.Statement:
    """The moves to `count` ascending heaps that add up to `total`."""
    if count < 2:
        return _when(compare(total, ">" if count else "==", 0), _leave(*[total] * count))
    if modifier == "=":
        even = all_of([compare(total, ">", 0), compare(binary(total, "%", count), "==", 0)])
        return _when(even, _leave(*[binary(total, "//", count)] * count))
    gap = int(modifier == "!")

    def choose(chosen: list[ir.Number], rest: ir.Number) -> ir.Statement:
        left, part = count - len(chosen), ir.Variable(f"part{len(chosen)}")
        if left == 1:
            move = _leave(*chosen, rest)
            return _when(compare(chosen[0], "!=", rest), move) if modifier == "?" else move
        most = binary(plus(rest, -gap * left * (left - 1) // 2), "//", left)
        span = ir.Span(plus(chosen[-1], gap) if chosen else ONE, plus(most, 1), ONE)
        return ir.For(part.name, span, (choose([*chosen, part], ir.Binary("-", rest, part)),))

    return choose([], total)
