"""One family of games a file: its moves, its theorem, how it prints."""
