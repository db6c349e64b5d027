"""Tell the user why a rule is slow."""

from grundy.core.notes import note
from grundy.core.policy import SECOND

# Less work than this in Python is not worth a warning.
_NOTICEABLE = SECOND


class Slowness:
    """Warns once, when a rule has cost a noticeable time that compiled code would have saved."""

    def __init__(self, name: str) -> None:
        self.name, self.cause = name, ""
        self.work, self.warned = 0, False

    def not_compiled(self, reason: str, line: int | None) -> None:
        self.cause = reason + (f" (line {line})" if line else "")
        note(f"{self.name} runs in Python, because {self.cause}")

    def compiled(self) -> None:
        self.work = 0
        self.cause = (
            "at many positions it overflows 64 bits, needs a later position, or does something "
            "else that its compiled code can't"
        )
        note(f"{self.name} runs as native code")

    def interpreted(self, work: int) -> None:
        self.work += work
        if self.work > _NOTICEABLE and self.cause and not self.warned:
            self.warned = True
            note(f"{self.name} runs slowly, in Python, because {self.cause}", warning=True)
