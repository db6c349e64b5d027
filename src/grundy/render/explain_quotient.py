"""The argument for a misère answer that a quotient gave."""

from collections.abc import Iterator
from itertools import islice

from grundy.core.integers import brief
from grundy.core.position import Move
from grundy.core.unlisted import Copies, Each, show_terms
from grundy.engines.misere.quotients.presentation import Presentation
from grundy.questions.analysis import Part
from grundy.questions.quotient_sums import ByClasses
from grundy.questions.solution import Solution
from grundy.questions.workings import replies
from grundy.render.answers import move_text

_MOST_COMPONENTS = 12
_LARGEST_SHOWN = 60


def quotient_paragraphs(solution: Solution, move: Move | None) -> list[str]:
    """Nothing, unless the answer came from a quotient."""
    lines = solution._consult(
        lambda found: [*_argument(found, move)] if isinstance(found, ByClasses) else []
    )
    answered = replies(solution) if lines else []
    return lines + [f"  {move_text(one)} is answered by {move_text(two)}" for one, two in answered]


def _argument(analysis: ByClasses, move: Move | None) -> Iterator[str]:
    verified = analysis.whole.verified
    quotient, names = verified.quotient, Presentation(verified.quotient)
    yield (
        "In misère play whoever can't move wins. Grundy values do not add under that rule, but "
        "each component has a class in the misère quotient, and the classes multiply."
    )
    losing = [x for x in range(quotient.order) if quotient.losing[x]]
    if quotient.order <= _LARGEST_SHOWN:
        yield f"The quotient has order {quotient.order}: {names.text}."
        yield f"Its losing classes are P = {{{', '.join(map(names.name, losing))}}}."
    else:
        yield f"The quotient has order {quotient.order:,}, with {len(losing):,} losing classes P."
    yield "A finite check shows that no move leads from P to P, and that all others can reach P."
    for game, (period, checked_to) in verified.periods.items():
        yield (
            f"From heap {period.preperiod} the classes of {game.name:.40} repeat every "
            f"{period.length}, by the periodicity theorem, checked to heap {checked_to}."
        )
    terms = list(islice(analysis.terms(), _MOST_COMPONENTS + 1))
    yield from (f"  {_term(term, names)}" for term in terms[:_MOST_COMPONENTS])
    yield from ["  ... and so on."] * (len(terms) > _MOST_COMPONENTS)
    product = names.name(analysis.product)
    if quotient.losing[analysis.product]:
        yield f"The sum has class {product}, which is in P, so this is a P-position."
        yield "Every move leaves an N-position."
        return
    yield f"The sum has class {product}, which is not in P, so this is an N-position."
    if move is not None:
        part = analysis.part(move.component)
        factors = analysis.verdict.rest(part.value), part.valuation.sum_value(move.step.parts)
        after = quotient.product(x for x in factors if isinstance(x, int))
        yield f"The move {move_text(move)} leaves class {names.name(after)}, which is in P."
    elif not analysis.product and next(analysis.position.moves(), None) is None:
        yield "There is no move, so the player to move has won."


def _term(term: Part, names: Presentation) -> str:
    (shown,) = show_terms([term.position], term.game.presentation.show)
    subject = f"{term.game.name:.40} {shown:.60}"
    if type(term.position) is Each:
        return f"{subject} has {brief(term.position.size)} components, each with its own class."
    assert isinstance(term.value, int)
    each = " in each copy" * (type(term.position) is Copies)
    return f"{subject} has class {names.name(term.value)}{each}."
