"""How much work a question may take."""

from typing import NamedTuple

from grundy.core.thresholds import Thresholds

# Work is counted in nominal nanoseconds from operation counts, so that the same question stops at
# the same place on every machine.
SECOND = 10**9


class Policy(NamedTuple):
    # What each strategy is first allowed. Each later round doubles it.
    first_work: float = SECOND / 4
    # A table that is grown to find a period or a law.
    table_work: float = 10 * SECOND
    # All the strategies of a question together, where a table is among them.
    question_work: float = 13 * SECOND
    # A search, where there is nothing else to try and no time limit is given.
    search_work: float = 60 * SECOND
    # A value, where a theorem has already told who wins; and the moves after a mere outcome.
    optional_work: float = 3 * SECOND
    # The provers, for one law that would otherwise be given as a conjecture.
    proof_work: float = 5 * SECOND
    # A search for a value, before it turns to pruning where it has met splits.
    plain_search_work: float = 2 * SECOND
    # How long a guess may give `check` no answer, unless a time limit is given.
    silent_seconds: float = 10
    engines: Thresholds = Thresholds()
