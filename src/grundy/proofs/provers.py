"""The provers, cheapest first. A new prover is one file and one line here."""

from collections.abc import Callable
from importlib import import_module

from grundy.core.allowance import Allowance
from grundy.proofs.claim import Claim, Proved, Unproved, Verdict

# Modules of this package that have a `prove`. Each is loaded only when its turn comes.
PROVERS: list[str] = ["smt", "automata"]

Prover = Callable[[Claim, Allowance], Verdict]


def prove(claim: Claim, allowance: Allowance) -> Verdict:
    """Let the provers take turns, with ever larger shares of an allowance."""
    waiting, share = list(PROVERS), 4 * allowance.budget.policy.first_work
    obstacles: dict[str, Unproved] = {}
    bounded: Proved | None = None
    while waiting and allowance.left > 0:
        for name in list(waiting):
            prover: Prover = import_module(f"{__package__}.{name}").prove
            verdict = prover(claim, allowance.part(share) if waiting[1:] else allowance)
            if isinstance(verdict, Unproved):
                obstacles[name] = verdict
            elif isinstance(verdict, Proved) and verdict.below is not None:
                bounded = verdict
            else:
                return verdict
            if not isinstance(verdict, Unproved) or verdict.final or not waiting[1:]:
                waiting.remove(name)
        share *= 4
    # A prover that names a line, or that ran out of work, came nearer than one that declined.
    nearest = sorted(obstacles.values(), key=lambda found: (found.source is None, found.final))
    return bounded or next(iter(nearest), Unproved("no work was left for a proof", final=False))
