"""Choose the numeration in which a claim's terms are regular."""

from __future__ import annotations

from collections.abc import Iterator

from grundy.engines.automata.numeration import Numeration, for_root
from grundy.ir import law_terms as terms
from grundy.ir import nodes as ir
from grundy.proofs.automata.pieces import Irregular
from grundy.proofs.claim import Claim

_LARGEST_BASE = 128


def choose_numeration(claim: Claim) -> Numeration:
    """What the law asks for, or else the rule, or else base 2."""
    whole = claim.law, claim.valid, claim.region, claim.moves.families, claim.moves.hazards
    for node in ir.walk(whole):
        if isinstance(node, terms.Automaton):
            return numeration_of(node)
        if isinstance(node, terms.Surd):
            if (found := for_root(node.square)) is None:
                raise Irregular(f"the numeration for √{node.square} has too many digits")
            return found
    law = list(ir.walk(claim.law))
    bases = [base for base, _ in powers_in(whole)]
    if any(isinstance(node, terms.Recur) for node in law):
        bases[:0] = [b[0] for n in law if isinstance(n, terms.Residues) for b in n.branches]
    return Numeration(_root(next((base for base in bases if base > 1), 2)))


def numeration_of(term: terms.Automaton) -> Numeration:
    return Numeration(1, 1) if term.base == terms.FIBONACCI else Numeration(term.radix)


def powers_in(root: object) -> Iterator[tuple[int, ir.Number]]:
    """Each constant above 1 that is raised to a varying power, with the exponent."""
    for node in ir.walk(root):
        match node:
            case ir.Binary(_, _, ir.Constant()):
                pass
            case ir.Binary("**", ir.Constant(base), exponent) if base > 1:
                yield base, exponent
            case ir.Binary("<<", _, exponent):
                yield 2, exponent


def _root(number: int) -> int:
    """The least number of which this is a power."""
    for base in range(2, _LARGEST_BASE + 1):
        if any(base**exponent == number for exponent in range(number.bit_length())):
            return base
    raise Irregular(f"base {number} has too many digits")
