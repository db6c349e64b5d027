"""A misère sum whose components have their classes in a quotient."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import gcd
from typing import cast

from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.core.integers import brief, length
from grundy.core.moves import ascending
from grundy.core.options import State
from grundy.core.position import Position
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import MOST_PARTS, Copies, Each, Term, Unlisted, terms_of
from grundy.core.values import Value
from grundy.planning import by_quotient
from grundy.planning.queries import GaveUp
from grundy.planning.quotients.codes import own_code
from grundy.planning.quotients.valuation import Classes, QuotientOutcomes
from grundy.planning.workspace import Workspace
from grundy.questions.analysis import Analysis, Verdict
from grundy.questions.groups import Group


class ByClasses(Analysis):
    """`verdict.rest` gives the class of the sum without one component of a given class."""

    whole: QuotientOutcomes
    # The class of the whole sum.
    product: int


def quotient_of_runs(space: Workspace, position: Position) -> QuotientOutcomes:
    """The quotient for a sum of too many components to list."""
    return quotient_of(space, position.by_game(), f"a sum of {brief(position.size)} components")


def quotient_of(
    space: Workspace, groups: Iterable[tuple[Ruleset, Sequence[Term]]], what: str
) -> QuotientOutcomes:
    """The quotient of some terms, for `what` no search could do. Raises Infeasible."""
    needs: dict[Ruleset, dict[State, None]] = {}
    for game, parts in groups:
        for term in parts.terms if isinstance(parts, Unlisted) else parts:
            needs.setdefault(game, {}).update(dict.fromkeys(_needed(game, term)))
    budget = space.budget
    work = budget.policy.question_work if budget.time_limit is None else space.long_search
    found = by_quotient.covering(space, needs, Allowance(budget, work))
    if isinstance(found, GaveUp):
        raise Infeasible(
            f"in misère play {what} is too long to search, and "
            f"{found.reason or 'its game has no quotient'}"
        )
    return found


def _needed(game: Ruleset, term: Term) -> Iterator[State]:
    if type(term) is not Each:
        yield term.position if type(term) is Copies else term
    elif term.size:
        # Where the game has no code, the cells that this leaves out are found to have no class.
        whole = term.size <= MOST_PARTS and own_code(game) is None
        yield from term.listed() if whole else [term.greatest]


def by_classes(position: Position, whole: QuotientOutcomes) -> Analysis:
    quotient, census, groups = whole.verified.quotient, Counter[int](), []
    classes_of = cache(whole.classes_of)
    for game, parts in position.by_game():
        classes, terms = classes_of(game), terms_of(parts)
        values: list[Value] = []
        for number, term in enumerate(terms):
            if not number % 256:
                whole.budget.check()
            if type(term) is Each:
                census.update(census_of_classes(term, classes))
                values.append(0)  # each cell is asked for its own
            else:
                part, count = (term.position, term.size) if type(term) is Copies else (term, 1)
                values.append(element := classes.value(part))
                census[element] += count
        starts = parts.starts if isinstance(parts, Unlisted) else None
        groups.append(Group(game, terms, [classes] * len(terms), values, starts))

    @cache
    def rest(value: Value | None) -> int:
        return quotient.product(
            quotient.power(x, max(0, n - (x == value))) for x, n in census.items()
        )

    verdict = Verdict("P" if quotient.losing[rest(None)] else "N", None, rest, whole=True)
    evidence = whole.evidence._replace(source=f"misère play; {whole.evidence.source}")
    analysis = ByClasses(position, groups, verdict, frozenset({evidence}))
    analysis.whole, analysis.product = whole, rest(None)
    return analysis


def census_of_classes(box: Each, classes: Classes) -> Counter[int]:
    """How many cells of a box have each class."""
    period = classes.period
    if period is None or not box.size:
        if box.size > MOST_PARTS:
            raise Infeasible(f"{box!r:.80} has too many components to give each its class")
        return Counter(cast(list[int], classes.values(list(box.listed()))))
    span = ascending(box.sides[0])
    early = span[: length(range(span.start, period.preperiod, span.step))]
    late, lap = span[len(early) :], period.length // gcd(period.length, span.step)
    found = Counter(period.run(early))
    for place, heap in enumerate(late[:lap]):
        found[period.at(heap)] += length(late[place::lap])
    return found
