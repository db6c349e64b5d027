"""Why a proved law holds, in a few sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grundy.core.offers import Tame

if TYPE_CHECKING:
    from grundy.questions.pattern import Pattern

_MEX = "The value of a position is the least number that is not the value of one of its options."
# The argument of each theorem, by a part of its name. `{}` is the last heap that it needs.
_THEOREMS = {
    "Bouton's theorem": (
        _MEX,
        "A heap can move to every smaller heap, and to no other. So by induction its value is its "
        "size.",
    ),
    "subtraction window": (
        "No move takes more than a fixed amount, so each value follows from that many values "
        "before it, and always in the same way.",
        "In the table up to heap {}, such a run of values comes again one period later.",
        "So the value after the run repeats too, and then the next, for ever.",
    ),
    "the formula for a range of amounts": (
        _MEX,
        "Say that a to b tokens may be taken. Cut each lap of a + b heaps into blocks of a heaps, "
        "with a shorter last block if need be, and number the blocks from 0.",
        "A heap can move into each earlier block of its lap. It is too near to its own block, and "
        "too far from the same block a lap before. So its value is the number of its block.",
    ),
    "Guy-Smith theorem": (
        "No move takes more than a fixed amount, or leaves more than a fixed number of heaps. So "
        "every option of a large heap has a large part.",
        "Adding the period to that part pairs the options of heap n with those of the heap one "
        "period larger. If the period holds for all smaller heaps, paired options have equal "
        "values, and so the two heaps do.",
        "The table up to heap {} shows the period for long enough to start that induction.",
    ),
    "all-but periodicity theorem": (
        "Every heap that is far enough below is an option. So the next value follows from the "
        "values of the last few heaps, and from those that the others have used up.",
        "In the table up to heap {}, that state comes again one period later, with every value "
        "raised by the saltus. So it goes on doing so for ever.",
    ),
    "and the periodicity theorem": (
        "Each heap has a class in the misère quotient, and a sum is P exactly when the product of "
        "its classes is a losing one.",
        "A finite check of the quotient shows that no move leads from P to P, and that every other "
        "sum that has a move has one to P.",
        "The classes repeat up to heap {}. From there each heap's options have the same classes as "
        "those of the heap one period smaller, so they repeat for ever.",
    ),
}


def proof_in_words(law: Pattern, tame: Tame | None = None) -> list[str]:
    """No sentence where the law is not proved, or its theorem has only a name.

    `tame` is given where a law of misère outcomes was drawn from the values of normal play.
    """
    if law.certainty != "proved":
        return []
    if argument := law._argument():
        return argument
    sentences = next((said for name, said in _THEOREMS.items() if name in law.method), ())
    needs_a_table = any("{}" in sentence for sentence in sentences)
    if law.of not in ("values", "outcomes") or (needs_a_table and not law.checked_to):
        return []
    words = [sentence.format(law.checked_to) for sentence in sentences]
    if words and tame is not None:
        words.append(f"By {tame.theorem}, a lone heap is P in misère play when that value is 1.")
    return words
