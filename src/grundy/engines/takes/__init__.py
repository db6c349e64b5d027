"""The tables of subtraction games."""
