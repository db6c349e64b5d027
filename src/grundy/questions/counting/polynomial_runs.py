"""Counts where runs end, or P-positions lie, at the values of polynomials in k.

They are too many to visit. But the heaps from one k to the next make a block, and on each residue
class of k the sum over a block is itself a polynomial.
"""

from collections import Counter
from itertools import pairwise
from math import lcm

from grundy.core.budget import Budget
from grundy.core.cells import D_CELL, UNKNOWN, WINS_AT_ONCE
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.moves import intersect
from grundy.engines.counting.progressions import form_of, newton_sum
from grundy.ir import law_terms as terms
from grundy.ir.arithmetic import ONE
from grundy.ir.evaluation import function_of
from grundy.ir.heap_moves import first_with
from grundy.ir.law_terms import K, all_of, compare, plus
from grundy.ir.nodes import Binary, Condition, Constant, Number, walk
from grundy.ir.terms import substitute
from grundy.laws.law import Law, N
from grundy.planning.sizes import Box
from grundy.questions.counting.periods import Searched
from grundy.questions.counting.selection import Selection, Tally

# The finders' cells repeat from an earlier run than this.
_SETTLED = 24


class PolynomialRuns(Searched):
    def __init__(self, law: Law, valid: Condition, budget: Budget) -> None:
        super().__init__(law, valid, budget)
        body = law.statement.body
        stated = _ends(body) if law.kind in ("runs", "sparse") else []
        if not stated:
            raise Infeasible("")
        self.ends = [substitute(end, {K: N}) for end in stated]
        self.first = function_of(self.ends[0], [N], {})
        degrees, steps = zip(*map(form_of, self.ends), strict=True)
        self.degree, self.step = max(degrees), lcm(*steps)
        self.period = lcm(*_moduli(body))
        early = range(self.first(_SETTLED + 2 * self.period))
        odd = [*range(UNKNOWN, WINS_AT_ONCE), *[D_CELL] * (law.of == "outcomes")]
        if any(law.count_with(cell, early) for cell in odd):
            raise Infeasible("")

    def tally(self, selection: Selection) -> Tally:
        box, where, addend = selection
        spans = self.spans(box, where)
        losing = sum(self.over_losing(ONE, span) for span in spans)
        total = sum(self.over_losing(addend, span) for span in spans) if addend else 0
        return Tally(losing, sum(map(length, spans)) - losing, total)

    def counts(self, box: Box) -> Counter[int]:
        raise Infeasible("")

    def over_losing(self, addend: Number, span: range) -> int:
        parts = self.progressions.polynomials(addend, [span])
        return sum(self._over_blocks(addend, degree, part) for part, _, degree in parts)

    def _over_blocks(self, addend: Number, degree: int, span: range) -> int:
        def between(start: int, stop: int) -> int:
            part = intersect(span, range(start, stop))
            return Searched.over_losing(self, addend, part) if part else 0

        def block(k: int) -> int:
            return between(self.first(k), self.first(k + 1))

        start = first_with(lambda k: self.first(k) >= span.start, _SETTLED, span.stop)
        blocks = range(start, first_with(lambda k: self.first(k + 1) > span.stop, start, span.stop))
        if not blocks:
            return between(span.start, span.stop)
        ends = pairwise([*self.ends, substitute(self.ends[0], {N: plus(N, 1)})])
        in_turn = all_of(compare(before, "<=", after) for before, after in ends)
        if self.progressions.split(in_turn, [blocks])[1]:
            raise Infeasible("the ends of its runs do not come in turn")
        step, degree = self.step * lcm(self.period, span.step), (degree + 1) * self.degree
        inner = sum(
            newton_sum(blocks[r::step], block, degree) for r in range(length(blocks[:step]))
        )
        return between(0, self.first(start)) + inner + between(self.first(blocks.stop), span.stop)


def _ends(body: Number) -> list[Number]:
    """The terms in k at which a law's cell may change, in the order that it states them."""
    found: list[Number] = []
    for node in walk(body):
        if isinstance(node, terms.Rank):
            found += node.terms
        elif isinstance(node, terms.Some):
            found += (x for c in node.comparisons for x in (c.left, c.right) if K in walk(x))
    return list(dict.fromkeys(found))


def _moduli(body: Number) -> list[int]:
    """What a law divides the number of a run by."""
    found: list[int] = []
    for node in walk(body):
        match node:
            case terms.Residues(_, branches):
                found += (modulus for modulus, _, _ in branches)
            case Binary("%" | "//", left, Constant(divisor)) if K not in walk(left) or _ends(left):
                found.append(divisor)
    return found
