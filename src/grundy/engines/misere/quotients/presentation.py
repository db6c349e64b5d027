"""A quotient in words: generators, the relations among them, and a name for each element."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase

from grundy.engines.misere.quotients.candidates import Candidate

# The exponent of each generator.
Word = tuple[int, ...]


class Presentation:
    """Each element is named by its least word, where later generators count for more."""

    def __init__(self, monoid: Candidate) -> None:
        self.monoid = monoid
        self.generators = [monoid.classes[c] for c in dict.fromkeys(monoid.last[1:])]
        # A later component may have made an earlier one's class redundant.
        for generator in self.generators[:-1]:
            others = [other for other in self.generators if other != generator]
            if generator in self._generated(others):
                self.generators = others
        self.words: dict[int, Word] = {}
        for x, (parent, place) in self._generated(self.generators).items():
            self.words[x] = (
                _raised(self.words[parent], place, 1) if x else (0,) * len(self.generators)
            )

    def _generated(self, generators: Sequence[int]) -> dict[int, tuple[int, int]]:
        """Each element reached, with the element and the generator that it was reached from."""
        order, table = self.monoid.order, self.monoid.table
        found, listed = {0: (0, 0)}, [0]
        for place, generator in enumerate(generators):
            row = table[generator * order : (generator + 1) * order]
            for x in listed:
                if row[x] not in found:
                    found[row[x]] = x, place
                    listed.append(row[x])
        return found

    def name(self, element: int) -> str:
        return _spelled(self.words[element])

    def relations(self) -> Iterator[tuple[Word, Word]]:
        """Rules that rewrite any word to a name: one for each shortest word that is not a name."""
        names = set(self.words.values())
        for place, generator in enumerate(self.generators):
            for x, word in self.words.items():
                if any(word[place + 1 :]):
                    break
                longer = _raised(word, place, 1)
                shorter = (_raised(longer, other, -1) for other in range(place) if word[other])
                if longer not in names and names.issuperset(shorter):
                    yield longer, self.words[self.monoid.times(x, generator)]

    @cached_property
    def text(self) -> str:
        letters = ", ".join(map(_letter, range(len(self.generators))))
        rules = ", ".join(
            f"{_spelled(left)} = {_spelled(right)}" for left, right in self.relations()
        )
        return f"<{letters} | {rules}>"


def _raised(word: Word, place: int, by: int) -> Word:
    return (*word[:place], word[place] + by, *word[place + 1 :])


def _letter(place: int) -> str:
    lap, letter = divmod(place, len(ascii_lowercase))
    return f"{ascii_lowercase[letter]}{lap or ''}"


def _spelled(word: Word) -> str:
    powers = (_letter(place) + f"^{n}" * (n > 1) for place, n in enumerate(word) if n)
    return "".join(powers) or "1"
