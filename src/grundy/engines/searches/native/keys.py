"""Choose how positions become keys, from a sample of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grundy.core.options import State
from grundy.engines.searches.native import table, traversals
from grundy.engines.searches.native.table import KEY_BITS
from grundy.ir.objects.expansion import SIZE_BITS, Field, Form
from grundy.ir.objects.memory import SET_SIZE
from grundy.ir.objects.sequences import MOST_SEPARATE

_WORD, _WHOLE = 1 << 63, (int, bool)


class Keys(NamedTuple):
    """A short sequence has `bits` for each item. A letter's code is its place in `alphabet`."""

    form: Form
    bits: int = 0
    alphabet: str = ""

    @property
    def longs(self) -> bool:
        """Whether a position may be too long for a word."""
        return self.form.kind in ("tuple", "row", "text")

    @property
    def weighing(self) -> int:
        if self.form.kind == "tuple":
            return -self.form.fields[0].bits
        kinds = {"number": traversals.BY_SIZE, "frozenset": traversals.BY_MEMBERS}
        return kinds.get(self.form.kind, traversals.BY_LENGTH)

    def encode(self, position: State) -> int | Sequence[int] | None:
        """The key of a position, or the items of a sequence, or None if it has another form."""
        form = self.form
        if form.kind == "number":
            return position + 1 if type(position) is int and 0 <= position < _WORD - 1 else None
        if form.kind == "frozenset":
            return None if (mask := _mask(position)) is None else mask + 1
        if type(position) is not (str if form.kind == "text" else tuple):
            return None
        if len(position) >> SIZE_BITS:
            return None
        if form.kind != "tuple":
            items: Sequence[State] = [*map(ord, position)] if form.kind == "text" else position
            return items if all(map(_is_word, items)) else None
        if len(position) != len(form.fields):
            return None
        items = [_mask(n) if f.is_set else n for n, f in zip(position, form.fields, strict=True)]
        if not all(map(_is_word, items)):
            return None
        if any(n >> field.bits for n, field in zip(items, form.fields, strict=True)):
            return items
        return 1 + sum(n << shift for n, shift in zip(items, form.shifts, strict=True))


def _is_word(item: object) -> bool:
    return isinstance(item, int) and type(item) in _WHOLE and -_WORD <= item < _WORD


def _mask(members: State) -> int | None:
    if type(members) is frozenset and all(type(n) is int and 0 <= n < SET_SIZE for n in members):
        return sum(1 << member for member in members)
    return None


def keys_for(sample: Sequence[State]) -> Iterator[Keys]:
    """The ways that suit most of some positions, best first. Others are only slower with them."""
    kind = Counter(map(type, sample)).most_common(1)[0][0]
    sample = [position for position in sample if type(position) is kind]
    if kind is int:
        yield Keys(Form("number"))
    elif kind is frozenset and all(_mask(position) is not None for position in sample):
        yield Keys(Form("frozenset"))
    elif kind is str:
        letters = sorted({letter for text in sample for letter in text})
        common = [letter for letter in letters if ord(letter) < table.LETTERS - 1]
        bits = _bits(len(common) - 1, max(map(len, sample)), 8)
        # Spare codes go to the letters that the sample may merely have missed.
        spare = (c for c in map(chr, [*range(48, 127), *range(32, 48)]) if c not in common)
        yield Keys(Form("text"), bits, "".join([*common, *spare])[: 1 << bits])
    elif kind is tuple:
        lengths = set(map(len, sample))
        if len(lengths) == 1 and 0 < min(lengths) <= MOST_SEPARATE:
            yield from _fixed(list(zip(*sample, strict=True)))
        if all(type(item) in _WHOLE for row in sample for item in row):
            largest = max((item for row in sample for item in row), default=0)
            yield Keys(Form("row"), _bits(largest, max(lengths), KEY_BITS))


def _bits(largest: int, length: int, most: int) -> int:
    """Enough for an item, and more if the longest sequence has room."""
    return min(max(1, max(largest, 0).bit_length(), KEY_BITS // max(length, 1)), most)


def _fixed(columns: Sequence[Sequence[State]]) -> Iterator[Keys]:
    are_sets = [type(column[0]) is frozenset for column in columns]
    numbers = [
        [*map(_mask, column)] if is_set else column
        for is_set, column in zip(are_sets, columns, strict=True)
    ]
    if all(type(number) in _WHOLE for column in numbers for number in column):
        needed = [max(max(column), 1).bit_length() for column in numbers]  # type: ignore[type-var, union-attr]
        spare, share = (KEY_BITS - sum(needed)) // len(needed), KEY_BITS // len(needed)
        bits = [n + spare if spare >= 0 and max(needed) > share else share for n in needed]
        yield Keys(Form("tuple", tuple(map(Field, are_sets, bits))))
