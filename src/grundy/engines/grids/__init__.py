"""Tables of any game in a few coordinates, filled by its search or by its compiled rule."""
