"""Base-k recurrences and automata: each residue of n rewrites to a smaller heap."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from grundy.core.cells import NO_POSITION
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir.law_terms import Lookup, Shortcut, Trailing
from grundy.ir.nodes import Number, walk
from grundy.laws.law import Law, N
from grundy.laws.measures import through
from grundy.laws.rewrites import Rewrite, Rewriting

_BASES = (2, 3, 5, 6, 7, 10)
_LONGEST_FIT = 1 << 15
_LEAST_SAMPLES = 12
_SIGNATURE = 40
_MOST_RESIDUES = 160
_EXCEPTIONS_BELOW = 64


def find_recurrence(cells: Array, of: Quantity) -> Law | None:
    fit = cells[: min(len(cells) // 4, _LONGEST_FIT)]
    for base in _BASES:
        rules = _fit_rules(fit, base, plain=of == "outcomes")
        if rules is None or not any(rule.factor for rule in rules):
            continue
        misses = np.concatenate([_misses(rule, cells) for rule in rules])
        if misses.max(initial=0) < len(fit) // 4:
            gaps = misses[cells[misses] == NO_POSITION].tolist()
            odd = sorted(heap for rule in rules for heap in _misses(rule, fit, gaps).tolist())
            law = Rewriting(rules, cells[: max(odd, default=0) + 1].tolist(), odd)
            closed = _closed_form(cells, of) if base == 2 else None
            term = law.term() if closed is None else Shortcut(closed, law.term())
            return Law("recurrence", of, term, counter=law.count_with)
    return None


def _closed_form(cells: Array, of: Quantity) -> Number | None:
    """The same law in terms of the trailing zeros or ones, if that needs no list of cells."""
    found = (through(Trailing(bit, N), cells, of) for bit in range(2))
    return next((x for x in found if x and not any(isinstance(n, Lookup) for n in walk(x))), None)


def _misses(rule: Rewrite, cells: Array, gaps: Sequence[int] = ()) -> Array:
    """The heaps at which a rule does not hold, or leads to a gap or to no smaller heap."""
    heaps = np.arange(rule.residue, len(cells), rule.modulus)
    k = np.arange(len(heaps))
    sources = rule.stride * k + rule.offset
    usable = (sources >= 0) & (sources < heaps)
    if gaps:
        usable &= ~np.isin(sources, gaps)
    expected = rule.factor * cells[np.where(usable, sources, 0)] + rule.slope * k + rule.constant
    missed: Array = heaps[(cells[heaps] != expected) | ~usable & (rule.factor != 0)]
    return missed


def _fit_rules(fit: Array, base: int, plain: bool) -> list[Rewrite] | None:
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
            if _misses(rule, fit).max(initial=0) < min(limit, len(fit) // 4):
                rules.append(rule)
                break
        else:
            pending += [(modulus * base, residue + modulus * digit) for digit in range(base)]
    return rules


class _Level:
    """Subsequences g(stride k + offset), indexed by their second differences up to scale."""

    def __init__(self, fit: Array, base: int, modulus: int) -> None:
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
