"""Prove that a law holds for a rule. One prover a file."""
