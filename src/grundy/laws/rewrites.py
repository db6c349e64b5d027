"""Laws under which each residue of a heap rewrites to a smaller heap."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.moves import intersect
from grundy.ir.law_terms import Except, K, Recur, Residues, line
from grundy.ir.nodes import Number
from grundy.laws.law import N

_MOST_RANGES = 5000


class Rewrite(NamedTuple):
    """g(modulus k + residue) = factor g(stride k + offset) + slope k + constant."""

    modulus: int
    residue: int
    factor: int
    stride: int
    offset: int
    slope: int
    constant: int

    def term(self) -> Number:
        rest = line(self.slope, K, self.constant)
        return Recur(self.factor, line(self.stride, K, self.offset), rest) if self.factor else rest


class Rewriting(NamedTuple):
    """`first` holds the cells of the first heaps, and the rules hold at all but the `odd` ones."""

    rules: Sequence[Rewrite]
    first: Sequence[int] = ()
    odd: Sequence[int] = ()

    def term(self) -> Number:
        general = Residues(N, tuple((r.modulus, r.residue, r.term()) for r in self.rules))
        pairs = tuple((heap, self.first[heap]) for heap in self.odd)
        return Except(general, N, pairs) if pairs else general

    def count_with(self, cell: int, span: range) -> int:
        """Rewrite whole progressions, largest first, so that equal ones are merged."""
        ways: Counter[tuple[int, int, int, int]] = Counter()
        pending: list[tuple[int, int, int, int]] = []

        def push(heaps: range, wanted: int, times: int) -> None:
            key = (-heaps[-1], heaps[0], heaps.step if heaps[1:] else 1, wanted)
            if key not in ways:
                heapq.heappush(pending, key)
            ways[key] += times

        count = steps = 0
        if span:
            push(span, cell, 1)
        while pending:
            steps += 1
            if steps > _MOST_RANGES + 20 * span.stop.bit_length():
                raise Infeasible("this recurrence can't be searched over so long a range")
            last, start, step, wanted = key = heapq.heappop(pending)
            times, heaps = ways.pop(key), range(start, 1 - last, step)
            count += times * sum(c == wanted for heap, c in enumerate(self.first) if heap in heaps)
            heaps = intersect(heaps, range(len(self.first), heaps.stop))
            for rule in self.rules:
                found = intersect(heaps, range(rule.residue, heaps.stop, rule.modulus))
                if not found:
                    continue
                ks = range(
                    *(n // rule.modulus for n in (found[0], found[-1] + rule.modulus, found.step))
                )
                rest = wanted - rule.constant
                if rule.factor and rule.slope:
                    raise Infeasible("this recurrence can't be searched over a range")
                if rule.slope:
                    count += times * (rest % rule.slope == 0 and rest // rule.slope in ks)
                elif not rule.factor:
                    count += times * length(ks) * (rest == 0)
                elif rest % rule.factor == 0:
                    low, high = (rule.stride * k + rule.offset for k in (ks[0], ks[-1]))
                    push(range(low, high + 1, rule.stride * ks.step), rest // rule.factor, times)
        return count
