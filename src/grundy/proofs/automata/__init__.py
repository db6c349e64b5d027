"""Prove a law by automata that read the digits of a position, in base k or Ostrowski numeration."""

from grundy.proofs.automata.prover import prove

__all__ = ["prove"]
