"""Choose the numeration in which a claim's terms are regular."""

from __future__ import annotations

from collections.abc import Iterator

from grundy.engines.automata.numeration import Numeration, for_root
from grundy.ir import law_terms as terms
from grundy.ir import nodes as ir
from grundy.ir.prime_terms import Multiplicity
from grundy.ir.terms import linear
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
        if isinstance(node, Multiplicity) and node.base <= _LARGEST_BASE:
            return Numeration(node.base)
    bases = [*_recurrence_bases(claim.law), *(base for base, _ in powers_in(whole))]
    base = _root(next((base for base in bases if base > 1), 2))
    if base > _LARGEST_BASE:
        raise Irregular(f"base {base} has too many digits")
    return Numeration(base)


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


def _recurrence_bases(law: terms.Definition) -> list[int]:
    """The factors by which a recurrence shrinks a number, if they agree, and then its moduli."""
    if not any(isinstance(node, terms.Recur) for node in ir.walk(law)):
        return []
    branches = [
        b for node in ir.walk(law) if isinstance(node, terms.Residues) for b in node.branches
    ]
    strides = [
        (modulus, linear(term.argument).weights.get(terms.K, modulus))
        for modulus, _, term in branches
        if isinstance(term, terms.Recur)
    ]
    factors = [modulus // stride for modulus, stride in strides if 0 < 2 * stride <= modulus]
    agree = len(set(map(_root, factors))) == 1
    return factors * agree + [modulus for modulus, _, _ in branches]


def _root(number: int) -> int:
    """The least number of which this is a power."""
    exponents = range(number.bit_length())
    bases = range(2, _LARGEST_BASE + 1)
    return next((base for base in bases if any(base**e == number for e in exponents)), number)
