"""Base-k recurrences and automata: each residue of n rewrites to a smaller heap."""

import heapq
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from grundy.core.errors import Infeasible
from grundy.core.finding import intersect
from grundy.core.integers import length
from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.words import affine, listing, say

_BASES = (2, 3, 5, 6, 7, 10)
_LONGEST_FIT = 1 << 15
_LEAST_SAMPLES = 12
_SIGNATURE = 40
_MOST_RESIDUES = 160
_EXCEPTIONS_BELOW = 64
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

    def misses(self, cells: Any) -> Any:
        """The heaps of a table at which this does not hold, or does not lead to a smaller one."""
        heaps = np.arange(self.residue, len(cells), self.modulus)
        k = np.arange(len(heaps))
        sources = self.stride * k + self.offset
        usable = (sources >= 0) & (sources < heaps) | (self.factor == 0)
        expected = (
            self.factor * cells[np.where(usable, sources, 0)] + self.slope * k + self.constant
        )
        return heaps[(cells[heaps] != expected) | ~usable]


def find_recurrence(cells: Any, of: Quantity) -> Law | None:
    fit = cells[: min(len(cells) // 4, _LONGEST_FIT)]
    for base in _BASES:
        rules = _fit_rules(fit, base, plain=of == "outcomes")
        if rules is None or not any(rule.factor for rule in rules):
            continue
        misses = np.concatenate([rule.misses(cells) for rule in rules])
        start = int(misses.max(initial=0)) + 1
        if start <= len(fit) // 4:
            return Recurrence(cells[:start].tolist(), rules, sorted(misses.tolist()))
    return None


def _fit_rules(fit: Any, base: int, plain: bool) -> list[Rewrite] | None:
    """Split each residue that has no rule into `base` finer ones, coarsest first."""
    rules, levels, visited = [], {}, 0
    pending = deque((base, residue) for residue in range(base))
    while pending:
        modulus, residue = pending.popleft()
        visited += 1
        if len(fit) // modulus < _LEAST_SAMPLES + 2 or visited > _MOST_RESIDUES:
            return None
        if modulus not in levels:
            levels[modulus] = _Level(fit, base, modulus)
        limit = max(_EXCEPTIONS_BELOW, 2 * modulus)
        for rule in levels[modulus].proposals(residue):
            if plain and (rule.slope or abs(rule.factor) > 1):
                continue
            if rule.misses(fit).max(initial=0) < min(limit, len(fit) // 4):
                rules.append(rule)
                break
        else:
            pending += [(modulus * base, residue + modulus * digit) for digit in range(base)]
    return rules


class _Level:
    """Subsequences g(stride k + offset), indexed by their second differences up to scale."""

    def __init__(self, fit: Any, base: int, modulus: int) -> None:
        self.fit, self.modulus = fit, modulus
        last = len(fit) // modulus - 1
        self.k = np.arange(max(2, last - _SIGNATURE), last)
        strides = {base**power for power in range(modulus.bit_length())} | set(range(1, 11))
        self.sources: dict[bytes, list[tuple[int, int, int]]] = {}
        for stride in sorted(stride for stride in strides if stride <= modulus):
            for offset in [*range(stride), stride, -1] if stride < modulus else range(stride):
                shape, scale = self.signature(stride, offset)
                self.sources.setdefault(shape, []).append((stride, offset, scale))

    def signature(self, stride: int, offset: int) -> tuple[bytes, int]:
        values = self.fit[stride * self.k + offset]
        bends = values[2:] - 2 * values[1:-1] + values[:-2]
        if not bends.any():
            return b"", 0
        scale = int(np.gcd.reduce(bends) * np.sign(bends[bends != 0][0]))
        return (bends // scale).tobytes(), scale

    def proposals(self, residue: int) -> Iterator[Rewrite]:
        shape, scale = self.signature(self.modulus, residue)
        choices = [(0, 0, 0)] if not scale else []
        for stride, offset, other in self.sources[shape][:12]:
            factor = scale // other if scale else 1
            smaller = stride < self.modulus or offset < residue
            if smaller and factor * other == scale and abs(factor) * stride <= self.modulus:
                choices.append((factor, stride, offset))
        k, rules = self.k[-2:], []
        for factor, stride, offset in choices:
            left = self.fit[self.modulus * k + residue] - factor * self.fit[stride * k + offset]
            slope = int(left[1] - left[0])
            constant = int(left[0] - slope * k[0])
            rules.append(Rewrite(self.modulus, residue, factor, stride, offset, slope, constant))
        return iter(sorted(rules, key=lambda rule: bool(rule.factor and rule.slope)))


class Recurrence(Law):
    """`first` holds the heaps below which the rules do not apply, and `odd` says which matter."""

    kind = "recurrence"

    def __init__(
        self, first: list[int], rules: list[Rewrite], odd: list[int] | None = None
    ) -> None:
        self.first, self.rules, self.odd = first, rules, odd or []
        self.modulus = max(rule.modulus for rule in rules)
        self.rule_for = [0] * self.modulus
        for number, rule in enumerate(rules):
            self.rule_for[rule.residue :: rule.modulus] = [number] * (self.modulus // rule.modulus)

    def at(self, position: int) -> int:
        heap, scale, total = position, 1, 0
        while scale and heap >= len(self.first):
            rule = self.rules[self.rule_for[heap % self.modulus]]
            k = heap // rule.modulus
            total += scale * (rule.slope * k + rule.constant)
            scale *= rule.factor
            heap = rule.stride * k + rule.offset
        return total + (scale and scale * self.first[heap])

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

    def formula(self, of: Quantity) -> str:
        def right_side(rule: Rewrite) -> str:
            source = f"g({affine((rule.stride, 'k'), (rule.offset, ''))})"
            if of == "values":
                return affine((rule.factor, source), (rule.slope, "k"), (rule.constant, ""))
            if not rule.factor:
                return say(rule.constant, of)
            return source if rule.factor > 0 else f"not {source}"

        rules = listing(
            f"g({affine((rule.modulus, 'k'), (rule.residue, ''))}) = {right_side(rule)}"
            for rule in self.rules
        )
        odd = [heap for heap in self.odd if self.first[heap] >= 0]
        given = listing(f"g({heap}) = {say(self.first[heap], of)}" for heap in odd)
        return f"{rules}; but {given}" if odd else rules

    def program(self) -> Program:
        source = f"""
def law(n):
    scale = 1
    total = 0
    while n >= {len(self.first)}:
        rule = RULE_FOR[n % {self.modulus}]
        k = n // MODULUS[rule]
        total += scale * (SLOPE[rule] * k + CONSTANT[rule])
        scale *= FACTOR[rule]
        n = STRIDE[rule] * k + OFFSET[rule]
    return total + scale * FIRST[n]
"""
        constants = {
            field.upper(): [getattr(rule, field) for rule in self.rules]
            for field in Rewrite._fields
            if field != "residue"
        }
        return Program(source, {"FIRST": self.first, "RULE_FOR": self.rule_for, **constants})
