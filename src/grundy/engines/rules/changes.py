"""Tally, by compiled code, how much each distinct move of a coin game changes the value by."""

from array import array

from grundy.engines.rules.machine import I32, I64, Bit, Word
from grundy.engines.rules.sweep import Reading, ReadingKernel
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted

# Coins and values are below 2^24, which leaves 39 bits of a word for a hash.
COIN_BITS = 24
_LOW = (1 << COIN_BITS) - 1
_SLOTS_AN_OPTION = 16
_MIXERS = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85


class ChangeKernel(ReadingKernel):
    """`fill` adds each head's moves to `counts`, from a table that is complete and checked.

    A head escapes, with nothing added, where two of its moves may turn the same coins.
    VALUE_TOO_LARGE says that it has more moves than `size`, the room for them.
    """

    size = 64

    def __init__(self, lifted: Lifted) -> None:
        super().__init__(_Changes, lifted)

    def start(self, counts: "array[int]", room: int) -> None:
        """`counts` has a place for every XOR of values. No head may come twice after one start."""
        self.size = room
        slots = array("q", [0]) * (room * _SLOTS_AN_OPTION)
        self._scratch = counts, array("q", [0]) * room, slots


class _Changes(Reading):
    """A coin reads as its value beneath a hash of its place, so equal sets give equal words."""

    item_types = I32, I64, I64, I64, I64, I64
    # Otherwise a loop gives its first and last moves twice.
    punctual = True

    def skips(self, cell: Word) -> Bit:
        return self.machine.test(cell, "<", 0)

    def word(self, coin: Word, cell: Word) -> Word:
        builder = self.builder
        mixed = builder.add(coin, I64(1))
        for mixer in _MIXERS:
            mixed = builder.mul(builder.xor(mixed, builder.lshr(mixed, I64(29))), I64(mixer))
        high = builder.shl(builder.lshr(mixed, I64(COIN_BITS + 1)), I64(COIN_BITS))
        return builder.or_(high, cell)

    def cell(self, *coordinates: Word) -> Word:
        return self.word(coordinates[0], super().cell(*coordinates))

    def extended(self, prefix: Word, heap: Word) -> Word:
        return self.builder.xor(prefix, self.word(heap, self.machine.read(self.cells, heap)))

    def between(self, low: Word, high: Word) -> Word:
        return self.builder.xor(low, high)

    def give(self, option: ir.Option) -> None:
        match option:
            case ir.Parts(parts):
                total = I64(0)
                for part in parts:
                    total = self.builder.xor(total, self.part(part))
                self.keep(total)
            case ir.AnyHeap(span):
                self.machine.count(self.span(span), lambda coin: self.keep(self.cell(coin)))
            case _:
                self.machine.jump(self.machine.escape)

    def keep(self, word: Word) -> None:
        machine, used = self.machine, self.builder.load(self.used)
        machine.escape_if(machine.test(word, "<", 0))
        machine.leave_if(machine.test(used, ">=", self.size), self.too_large, seldom=True)
        machine.write(self.words, used, word)
        self.builder.store(self.builder.add(used, I64(1)), self.used)

    def visit(self, position: list[Word]) -> None:
        machine, builder = self.machine, self.builder
        counts, self.words, self.slots = self.arguments[2:5]
        self.used, own = machine.slot(I64(0)), machine.read(self.cells, self.index)
        self.extend_prefixes()
        self.run(self.program, position)

        def tally(place: Word) -> None:
            change = builder.and_(builder.xor(machine.read(self.words, place), own), I64(_LOW))
            machine.write(counts, change, builder.add(machine.read(counts, change), I64(1)))

        machine.may_stop = False
        for body in self.require_new, tally:
            machine.count((I64(0), builder.load(self.used), I64(1)), body, whole=True)
        machine.may_stop = True

    def require_new(self, place: Word) -> None:
        """Put a move's hash in an open table, whose slots are stamped with their head."""
        machine, builder = self.machine, self.builder
        word = machine.read(self.words, place)
        entry = builder.or_(builder.and_(word, I64(~_LOW)), self.stamp)
        mask = builder.sub(builder.mul(self.size, I64(_SLOTS_AN_OPTION)), I64(1))
        cursor = machine.slot(builder.lshr(word, I64(COIN_BITS)))
        with machine.loop() as end:
            slot = builder.and_(builder.load(cursor), mask)
            held = machine.read(self.slots, slot)
            machine.leave_if(machine.test(builder.and_(held, I64(_LOW)), "!=", self.stamp), end)
            machine.escape_if(machine.test(held, "==", entry))
            builder.store(builder.add(slot, I64(1)), cursor)
        machine.write(self.slots, slot, entry)
