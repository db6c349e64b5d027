"""Games, positions, moves, budgets and errors, in plain Python."""
