"""Misère play, in which Grundy values do not add."""
