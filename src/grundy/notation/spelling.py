"""Hints for a name that is nearly right."""

from collections.abc import Iterable


def suggestion(word: str, known: Iterable[str]) -> str:
    """Text such as " (did you mean kayles?)", or none."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:100], list(known), 1)
    return f" (did you mean {nearest[0]}?)" if nearest else ""
