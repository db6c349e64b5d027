"""Kept for `questions.programs`, until it uses `known.table_law`."""

COORDINATES = "abcdefgh"
listing = ", ".join
