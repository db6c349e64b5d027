"""Prove a law with an SMT solver. Z3 is loaded only when a proof is asked for."""

from grundy.core.allowance import Allowance
from grundy.proofs.claim import Claim, Verdict


def prove(claim: Claim, allowance: Allowance) -> Verdict:
    """Serves laws that are linear, with remainders, cases and tables, and a few that are not."""
    from grundy.proofs.smt.proof import decide

    return decide(claim, allowance)
