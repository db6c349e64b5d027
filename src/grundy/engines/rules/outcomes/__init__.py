"""Who wins at each cell of a box, without the values."""
