"""Strings, sets, and tuples and lists of any length, lowered to words in memory.

These programs write to arrays, so only a compiled search runs them. No prover reads them.
"""
