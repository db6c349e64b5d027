"""Sums that are played as one of Conway's other compounds."""
