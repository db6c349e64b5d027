"""How much work a question may take."""

from typing import NamedTuple

from grundy.core.thresholds import Thresholds

# Work is counted in nominal nanoseconds from operation counts, so that the same question stops at
# the same place on every machine.
SECOND = 10**9


class Policy(NamedTuple):
    engines: Thresholds = Thresholds()
