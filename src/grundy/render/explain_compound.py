"""The argument for a position of a compound other than the ordinary sum."""

from collections.abc import Iterator
from itertools import chain, islice

from grundy.core.convention import Flags, Form, Race
from grundy.core.integers import brief
from grundy.questions.solution import Solution
from grundy.render.answers import Listing, placed_text

_MOST_COMPONENTS = 12


def compound_paragraphs(solution: Solution) -> Iterator[str]:
    from grundy.questions.compounds.analysis import CompoundAnalysis

    found = solution._consult(lambda analysis: analysis)
    assert isinstance(found, CompoundAnalysis)
    compound, form = found.compound, found.form
    yield f"{compound.rules} Whoever is then to move {'wins' if form.misere else 'loses'}."
    parts = chain.from_iterable(zip(*group[1:4], strict=True) for group in found.groups)
    shown = list(islice(parts, _MOST_COMPONENTS))
    for position, valuation, number in shown:
        game, reason = valuation.game, valuation.reason(position)
        assert isinstance(number, int)
        yield (
            f"{game.name:.40} {game.presentation.show(position):.60} {_claim(form, number)}"
            f"{reason and ': ' + reason} ({valuation.evidence.source})."
        )
    if solution.position.size > len(shown):
        yield f"... and {brief(solution.position.size - len(shown))} more components."
    verdict = f"this is {'a P' if solution.outcome == 'P' else 'an N'}-position"
    if not found.total:
        yield f"\nPlay has ended, so {verdict}."
    else:
        law = compound.misere_law if form.misere else compound.law
        here = f"It is {brief(found.total)}" if isinstance(form, Race) else "That is so"
        here = here if isinstance(form, Race) or solution.outcome == "P" else "That is not so"
        yield f"\nThe player to move loses exactly when {law}. {here}, and {verdict}."
    for move in Listing(solution.winning_moves(), 1):
        yield f"The move {placed_text(move, solution.position.size > 1):.400} leaves a P-position."
    for argument in dict.fromkeys(tuple(valuation.argument()) for _, valuation, _ in shown):
        yield from ["\nWhy the law holds:"] * bool(argument)
        yield from (f"  {sentence}" for sentence in argument)


def _claim(form: Form, number: int) -> str:
    if not number:
        return "has ended"
    if isinstance(form, Race):
        return f"has {form.name} {brief(number)}"
    if isinstance(form, Flags):
        if not form.goals[1:]:
            return f"is {'PN'[number - 1]}"
        misere, normal = divmod(number - 1, 2)
        return f"is {'PN'[normal]} in normal play and {'PN'[misere]} in misère play"
    value = form.shown(number)
    return "can be ended at once" if value is None else f"has the foreclosed value {brief(value)}"
