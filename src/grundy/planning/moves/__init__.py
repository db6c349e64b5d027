"""Winning moves from a law, where the options are too many to list."""
