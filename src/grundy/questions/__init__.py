"""The questions users ask. They choose a method and combine sums, and know no one game."""
