"""Colours that stay apart for colour-blind readers, and text that Matplotlib takes as text."""

from grundy.render.printable import printable

LOSING = "#c8501e"
WINNING = "#2166ac"
DRAWN = "#6b6b6b"
PERIOD = "#3f9b6d"


def plain(text: str) -> str:
    return printable(text).replace("$", r"\$")
