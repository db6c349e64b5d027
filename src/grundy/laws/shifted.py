"""Kept for `questions.pattern`, until it uses `known.shifted`."""

from grundy.laws.known import shifted

Shifted = shifted
