"""The sizes at which an engine changes its method. No answer depends on them."""

from typing import NamedTuple


class Thresholds(NamedTuple):
    # Interpreting a rule for this much work costs about as much as compiling it.
    compiled_rule_work: float = 125e6
    # Options of Chomp that a search in Python gets through before Numba could have loaded.
    compiled_chomp_options: int = 300_000
