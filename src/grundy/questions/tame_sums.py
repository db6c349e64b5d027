"""A misère sum of tame components, whose kinds add as the heaps of misère Nim do."""

from functools import reduce
from operator import xor
from typing import cast

from grundy.core.evidence import Evidence
from grundy.core.position import Position
from grundy.core.values import Value
from grundy.engines.misere.genus import misere_value
from grundy.planning.by_genus import Kinds, TameSums
from grundy.questions.analysis import Analysis, Verdict
from grundy.questions.groups import Group


class ByGenus(Analysis):
    """The values of its groups are kinds, and `kind` is that of the whole sum."""

    kind: int


def by_genus(position: Position, whole: TameSums, evidence: Evidence) -> Analysis:
    groups = []
    for game, parts in position.by_game():
        valuation, listed = Kinds(game, whole), tuple(parts)
        groups.append(Group(game, listed, [valuation] * len(listed), valuation.values(listed)))
    kinds = [cast(int, kind) for group in groups for kind in group.values]
    total, firm = reduce(xor, kinds, 0) & ~1, sum(kind & 1 for kind in kinds)

    def rest(kind: Value) -> int:
        assert isinstance(kind, int)
        return total ^ kind & ~1 | (firm > kind & 1)

    verdict = Verdict("N" if misere_value(rest(0)) else "P", None, rest, whole=True)
    analysis = ByGenus(position, groups, verdict, frozenset({evidence}))
    analysis.kind = rest(0)
    return analysis
