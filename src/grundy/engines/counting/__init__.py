"""Counts and sums over sets that are too large to list."""
