"""Where an answer came from. Its certainty, and the name of its method, follow from that."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from grundy.core.values import Certainty

Basis = Literal["computation", "theorem", "machine proof", "fitted law"]
_PROOFS = ("computation", "theorem", "machine proof")


class Evidence(NamedTuple):
    basis: Basis
    source: str
    # Of a fitted law: what could not be tested against the rule.
    untested: tuple[str, ...] = ()


def certainty_of(evidence: Iterable[Evidence]) -> Certainty:
    """An answer is only as certain as the least certain thing that it rests on."""
    return "proved" if all(item.basis in _PROOFS for item in evidence) else "conjectured"


def method_of(evidence: Iterable[Evidence]) -> str:
    """Every source once, in an order that does not depend on the order of a sum."""
    gaps: dict[str, set[str]] = {}
    for item in evidence:
        gaps.setdefault(item.source, set()).update(item.untested)
    return "; ".join(
        f"{source} (not tested: {'; '.join(sorted(untested)[:3])})" if untested else source
        for source, untested in sorted(gaps.items())
    )
