"""Methods that beat the literal loop, one for each shape of a family of moves."""
