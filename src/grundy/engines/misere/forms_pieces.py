"""Every position below some components, reduced to sums of few distinct pieces for the search.

A small position is replaced by its canonical form, which is kept as a sum where it is known to be
one (Lemoine and Viennot, "Analysis of misère Sprouts game with reduced canonical trees"). A larger
one is a piece of its own, shared with every position that has the same options.
"""

from array import array
from collections.abc import Callable, Collection
from random import Random

from grundy.core.convention import Convention
from grundy.core.values import least_missing
from grundy.engines.misere.forms import ONE, STEP_WORK, ZERO, Forms
from grundy.engines.misere.genus import WILD, kind_with_options

# A row of `sums`: where its pieces are in `members` and how many, and whether it has a Nim heap of
# 1 besides. Then what adds up over its pieces.
START, LENGTH, ODD, HASH, VALUE, WILDS, FIRMS, WEIGHT = range(COLUMNS := 8)
# A row of `pieces`: the sum that is this piece alone, and where its options are in `options`.
ALONE, FIRST, LAST = range(3)
# The empty sum and the Nim heap of 1, as sums. That heap is piece 0, and two of them cancel.
NOTHING, STAR = 0, 1
# The steps that a position's form may take.
_FORM_STEPS = 2000


class _TooLarge(Exception):
    pass


def _give_up(steps: int) -> float:
    raise _TooLarge


class Pieces:
    """The values of `convention` are sums, which are numbered. The arrays are the kernel's."""

    def __init__(self, spend: Callable[[float], None]) -> None:
        self.spend = spend
        self.forms, self.chance = Forms(_give_up), Random(0)
        self.sums = array("q", [0] * COLUMNS + [0, 0, 1, 0, 1, 0, 0, 1])
        self.pieces, self.options = array("q", [STAR, 0, 1]), array("i", [NOTHING])
        self.members = array("i", [0])
        # The most options of any piece, and the most pieces of any sum.
        self.widest = self.longest = 1
        self.contents: list[tuple[int, ...]] = [(), (0,)]
        self.numbers = {(): NOTHING, (0,): STAR}
        self.kinds, self.values = [0, 2], [0, 1]
        self.added: dict[tuple[int, int], int] = {}
        self.by_options = {frozenset[int](): NOTHING}
        self.by_form = {ZERO: NOTHING, ONE: STAR}
        # The form of each piece that has one, and of each sum that has been asked for its own.
        self.piece_forms: list[int | None] = [ONE]
        self.sum_forms = {NOTHING: ZERO, STAR: ONE}

    @property
    def convention(self) -> Convention:
        return Convention(NOTHING, self.plus, self.with_options)

    def plus(self, left: int, right: int) -> int:
        if not left or not right:
            return left or right
        if (found := self.added.get((left, right))) is None:
            contents = sorted(self.contents[left] + self.contents[right])
            key = tuple(contents[2:] if not contents[1] else contents)
            if (found := self.numbers.get(key)) is None:
                a, b = (self.sums[COLUMNS * n + HASH : COLUMNS * (n + 1)] for n in (left, right))
                value, stars = a[1] ^ b[1], len(contents) - len(key)
                hashed = (a[0] + b[0]) % (1 << 61)
                found = self.new_sum(
                    key, hashed, value, a[2] + b[2], a[3] + b[3], a[4] + b[4] - stars
                )
            self.added[left, right] = found
        return found

    def option_count(self, number: int) -> int:
        """At least that of a sum."""
        rows = (3 * piece for piece in self.contents[number])
        return sum(self.pieces[row + LAST] - self.pieces[row + FIRST] for row in rows)

    def new_sum(
        self, key: tuple[int, ...], hashed: int, value: int, wilds: int, firms: int, weight: int
    ) -> int:
        odd = not key[0]
        self.sums.extend(
            [len(self.members), len(key) - odd, odd, hashed, value, wilds, firms, weight]
        )
        self.members.extend(key[odd:])
        self.longest = max(self.longest, len(key))
        self.numbers[key] = len(self.contents)
        self.contents.append(key)
        self.kinds.append(WILD if wilds else 2 * value + (firms > 0))
        self.values.append(value)
        return self.numbers[key]

    def new_piece(self, options: Collection[int], form: int | None) -> int:
        """The sum that is a new piece alone."""
        kind = kind_with_options(set(map(self.kinds.__getitem__, options)))
        value = least_missing(set(map(self.values.__getitem__, options)))
        # The search tries first the moves that leave the fewest wild options.
        weight = 1 + (kind == WILD) * (1 + len(options))
        firm, key = kind != WILD and kind & 1, (len(self.piece_forms),)
        alone = self.new_sum(key, self.chance.getrandbits(61), value, kind == WILD, firm, weight)
        self.pieces.extend([alone, len(self.options), len(self.options) + len(options)])
        self.options.extend(options)
        self.widest = max(self.widest, len(options))
        self.piece_forms.append(form)
        if form is not None:
            self.sum_forms[alone] = form
        return alone

    def with_options(self, options: set[int]) -> int:
        if (found := self.by_options.get(key := frozenset(options))) is None:
            before = self.forms.steps
            self.forms.next_look = before + _FORM_STEPS
            try:
                found = self.sum_for(
                    self.forms.with_options(set(map(self.form_of, sorted(key)[::-1])))
                )
            except _TooLarge:
                found = self.new_piece(key, None)
            self.by_options[key] = found
            self.spend(STEP_WORK * (self.forms.steps - before))
        return found

    def form_of(self, number: int) -> int:
        if (form := self.sum_forms.get(number)) is None:
            own = [self.piece_forms[piece] for piece in self.contents[number]]
            if None in own:
                raise _TooLarge
            form, birthday = ZERO, 0
            for part in filter(None, own):
                form, birthday = self.forms.plus(form, part), birthday + self.forms.birthdays[part]
            self.sum_forms[number] = form
            # A sum that lasts longer than its form would not be the simpler of the two.
            if birthday == self.forms.birthdays[form]:
                self.by_form.setdefault(form, number)
        return form

    def sum_for(self, form: int) -> int:
        if (found := self.by_form.get(form)) is None:
            forms, birthday = self.forms, self.forms.birthdays[form]
            forms.spend(_FORM_STEPS // 100)  # which also bounds the depth of this recursion
            latest = (x for x in forms.options[form] if forms.birthdays[x] == birthday - 1)
            mate = next((x for x in latest if forms.plus(x, ONE) == form), None)
            if mate is not None:
                found = self.plus(self.sum_for(mate), STAR)
            else:
                found = self.new_piece(set(map(self.sum_for, forms.options[form])), form)
            self.by_form[form] = found
        return found
