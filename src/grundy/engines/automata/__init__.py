"""Decide first-order statements about natural numbers, by automata that read their digits."""
