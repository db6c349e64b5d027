"""A loop that tries each number as a divisor takes the divisors from a sieve."""

from __future__ import annotations

from array import array
from collections.abc import Hashable
from math import isqrt
from typing import Any

from grundy.core.cells import Shape
from grundy.engines.rules.machine import I64, Word
from grundy.engines.rules.routines import call
from grundy.engines.rules.shapes.host import Host, Method
from grundy.engines.rules.shapes.nest import Nest, Plan, guarded
from grundy.engines.rules.shapes.store import Store
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.cases import mentions, remainder_test
from grundy.ir.folding import fold
from grundy.ir.heap_moves import isolated
from grundy.ir.nodes import Compare, Number
from grundy.ir.terms import Linear, linear, substitute

# The first words of a store: the size of the sieve, the number last divided, and its divisors.
_SIEVED, _NUMBER, _COUNT, _DIVISORS = range(4)
_MOST_DIVISORS = 1600  # of any number below 2^31


def divisors(nest: Nest) -> Plan | None:
    loop = nest.loops[0]
    variable = loop.variable
    for test in loop.tests:
        match test, remainder_test(test):
            case Compare("=="), (number, divisor, 0) if not mentions(number, variable):
                sign, rest = isolated(linear(divisor), variable) or (0, Linear({}, 0))
            case _:
                continue
        if abs(sign) != 1:
            continue
        inner, others = nest.inside(), tuple(other for other in loop.tests if other != test)
        within = Compare(">=", variable, loop.low), Compare("<=", variable, loop.high)
        found = ir.Variable(f"<divisor {len(nest.loops)}>")
        named = ir.Assign(variable.name, linear(found).plus(rest, -1).times(sign).term())
        body = (named, *guarded((*within, *others), inner.block))
        least = fold(substitute(divisor, {variable: loop.low if sign > 0 else loop.high}))
        wanted = fold(ir.Choice(Compare(">=", least, ONE), number, ZERO), loop.facts)
        method = Divisors(found.name, wanted, body, loop.around(inner.block))
        block = guarded((Compare("<=", loop.low, loop.high),), (method,))
        return Plan(block, inner.degree + 0.1, ("a sieve for divisors", *inner.methods))
    return None


class Divisors(Method):
    """Runs `body` for each positive divisor, or else `literal` if the number is not sieved."""

    name: str
    number: Number
    body: ir.Block
    literal: ir.For

    @property
    def key(self) -> Hashable:
        return self.name

    def store(self) -> Store:
        return _Sieve()

    def build(self, host: Host) -> None:
        machine, builder, arrays = host.machine, host.builder, host.stored(self)
        count = call(host, _divide, arrays, host.number(self.number))

        def lap(place: Word) -> None:
            builder.store(machine.read(arrays["words"], place), host.variable(self.name))
            host.block(self.body)

        with builder.if_else(machine.test(count, ">", 0)) as (sieved, by_trial):
            with sieved:
                stop = builder.add(count, I64(_DIVISORS))
                machine.count((I64(_DIVISORS), stop, I64(1)), lap, 3, whole=True)
            with by_trial:
                host.statement(self.literal)


class _Sieve(Store):
    """`numbers` has the least prime factor of each composite number, and otherwise 0."""

    def prepare(self, shape: Shape, size: int, memory: float) -> None:
        # A divisor of the sum of the coordinates is as likely as one of a single heap.
        end = int(min(sum(shape) + 64, memory // 4, 2**31 - 1))
        if end > len(self.numbers):
            self.numbers = array("i", [0]) * end
            roots = range(isqrt(end - 1), 1, -1)
            for p in (p for p in roots if all(p % d for d in range(2, isqrt(p) + 1))):
                self.numbers[p * p :: p] = array("i", [p]) * len(range(p * p, end, p))
        self.words = array("q", [len(self.numbers), 0, 0]) + array("q", [0]) * _MOST_DIVISORS


def _divide(words: Any, numbers: Any, number: int) -> int:
    """List the divisors of a number. Gives how many, or 0 if it is outside the sieve."""
    if number < 1 or number >= words[_SIEVED]:
        return 0
    if number != words[_NUMBER]:
        words[_NUMBER], words[_DIVISORS] = number, 1
        count, coprime, previous = 1, 1, 0
        while number > 1:
            prime = numbers[number] or number
            if prime != previous:
                coprime = count
            for place in range(_DIVISORS + count, _DIVISORS + count + coprime):
                words[place] = words[place - coprime] * prime
            number, count, previous = number // prime, count + coprime, prime
        words[_COUNT] = count
    found: int = words[_COUNT]
    return found
