"""Exact values of a rule of one heap, from its families, with no law for the whole game."""
