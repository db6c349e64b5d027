"""The forms in which people keep a table of values."""
