"""Misère canonical forms (Conway, On Numbers and Games, chapter 12).

Games that no sum tells apart have the same form. A form is a number, which stands for the set of
its options' forms.
"""

import math
from collections.abc import Callable, Collection

from grundy.core.convention import Convention

ZERO, ONE = 0, 1
# The work of a step, in nominal nanoseconds.
STEP_WORK = 400
_LONGEST_TEXT = 2000


class Forms:
    """Options are numbered before the forms that have them. `steps` counts the options handled.

    `look` is called once `steps` passes `next_look`, and returns the next such count or raises.
    """

    def __init__(self, look: Callable[[int], float] = lambda _: math.inf) -> None:
        self.options: list[frozenset[int]] = [frozenset()]
        self.birthdays, self.loses = [0], [False]
        self.numbers: dict[frozenset[int], int] = {frozenset(): ZERO}
        self.sums: dict[tuple[int, int], int] = {}
        self.look, self.steps, self.next_look = look, 0, math.inf
        self.with_options({ZERO})
        self.next_look = 0

    @property
    def convention(self) -> Convention:
        return Convention(ZERO, self.plus, self.with_options)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.next_look:
            self.next_look = self.look(self.steps)

    def with_options(self, options: Collection[int]) -> int:
        """The form of the game whose options have these forms."""
        self.spend(4 + len(options))
        found = self.numbers.get(key := frozenset(options))
        if found is None:
            latest = max(key, key=self.birthdays.__getitem__)
            wins = any(map(self.loses.__getitem__, key))
            found = self.simpler(key, latest, wins)
            if found is None:
                found = len(self.options)
                self.options.append(key)
                self.birthdays.append(self.birthdays[latest] + 1)
                self.loses.append(not wins)
            self.numbers[key] = found
        return found

    def simpler(self, options: frozenset[int], latest: int, wins: bool) -> int | None:
        """The game with fewer of these options, to which each of the others can be reversed.

        The others are born after it, so the latest option is one of them.
        """
        known = self.options
        for game in known[latest] - options:
            own = known[game]
            if own <= options and (own or wins) and all(game in known[x] for x in options - own):
                return game
        return None

    def plus(self, left: int, right: int) -> int:
        if not left or not right:
            return left or right
        sums, options = self.sums, self.options
        root = (left, right) if left < right else (right, left)
        pending = [root]
        while root not in sums:
            a, b = pair = pending[-1]
            if pair in sums:
                pending.pop()
                continue
            depth, found = len(pending), set()
            for moved, kept in (a, b), (b, a):
                for option in options[moved]:
                    below = (option, kept) if option < kept else (kept, option)
                    if (known := sums.get(below) if option else kept) is None:
                        pending.append(below)
                    else:
                        found.add(known)
            if len(pending) == depth:
                sums[pair] = self.with_options(found)
                self.steps += len(options[a]) + len(options[b])
        return sums[root]

    def text(self, form: int) -> str | None:
        """Nim heaps as *n, and any other form as its options in braces. None if that is long."""
        below, texts = {form}, dict[int, str]()
        for game in range(form, -1, -1):
            below |= self.options[game] if game in below else set()
        for game in sorted(below):
            inner = sorted((texts[x] for x in self.options[game]), key=lambda x: (len(x), x))
            is_heap = inner == [f"*{size}" for size in range(len(inner))]
            texts[game] = f"*{len(inner)}" if is_heap else "{" + ", ".join(inner) + "}"
            if len(texts[game]) > _LONGEST_TEXT:
                return None
        return texts[form]
