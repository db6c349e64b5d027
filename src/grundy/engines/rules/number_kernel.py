"""Wrap a lifted rule in the loop that fills its table with the numbers of a compound."""

from array import array
from functools import cache

from grundy.core.convention import Convention, Flags, Foreclosure, Race
from grundy.engines.rules.kernel import RuleKernel
from grundy.engines.rules.machine import I32, I64, Bit, Word
from grundy.engines.rules.sweep import Reading, ReadingKernel
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted

_NO_PART = -1
# Above every number of a table.
_BEYOND = 1 << 32


class NumberKernel(RuleKernel):
    def __init__(self, lifted: Lifted, convention: Convention) -> None:
        ReadingKernel.__init__(self, _compiler(convention), lifted)
        self._marks = isinstance(convention.form, Foreclosure)
        self.reset(0)

    def reset(self, largest_value: int) -> None:
        self.size = max(64, 1 << largest_value.bit_length()) if self._marks else 1 << 31
        self._scratch = (array("i", bytes(4 * (2 * self.size + 8 if self._marks else 1))),)


@cache
def _compiler(convention: Convention) -> type[Reading]:
    """Compiled code is shared by the class of its compiler, so each convention has a class."""
    kinds: dict[type, type] = {Race: _Race, Flags: _Flags, Foreclosure: _Foreclosure}
    kind = kinds[type(convention.form)]
    return type(kind.__name__, (kind,), {"convention": convention, "form": convention.form})


class _Numbers(Reading):
    """Folds the options' numbers into one word, `state`, from which the cell follows."""

    item_types = I32, I64, I32, I64
    convention: Convention
    start = 0

    def plus(self, left: Word, right: Word) -> Word:
        raise NotImplementedError

    def folded(self, state: Word, number: Word) -> Word:
        raise NotImplementedError

    def finished(self, state: Word) -> Word:
        """The number of a position that has a move."""
        raise NotImplementedError

    def visit(self, position: list[Word]) -> None:
        machine, builder = self.machine, self.builder
        self.state = machine.slot(I64(self.start))
        self.run(self.program, position)
        state = builder.load(self.state)
        cell = builder.select(machine.test(state, "==", self.start), I64(0), self.finished(state))
        machine.leave_if(machine.test(cell, ">=", self.size), self.too_large, seldom=True)
        machine.write(self.cells, self.index, cell)

    def note(self, number: Word) -> None:
        self.builder.store(self.folded(self.builder.load(self.state), number), self.state)

    def known(self, *coordinates: Word) -> Word:
        self.machine.escape_if(self.machine.test(cell := self.cell(*coordinates), "<", 0))
        return cell

    def give(self, option: ir.Option) -> None:
        match option:
            case ir.Parts([ir.Position(coordinates)]):
                self.note(self.known(*map(self.number, coordinates)))
            case ir.Parts(parts) if not any(isinstance(part, ir.Copies) for part in parts):
                self.note(self.total(parts))
            case ir.AnyHeap(span):
                self.machine.count(
                    self.span(span), lambda heap: self.note(self.known(heap)), whole=True
                )
            case _:
                self.machine.jump(self.machine.escape)

    def total(self, parts: tuple[ir.Part, ...]) -> Word:
        machine, builder = self.machine, self.builder
        total = machine.slot(I64(_NO_PART))

        def add(coordinates: list[Word]) -> None:
            cell, earlier = self.known(*coordinates), builder.load(total)
            is_first = machine.test(earlier, "==", _NO_PART)
            joined = builder.select(is_first, cell, self.plus(earlier, cell))
            if self.convention.is_short and len(coordinates) == 1:
                is_empty = machine.test(builder.or_(coordinates[0], cell), "==", 0)
                joined = builder.select(is_empty, earlier, joined)
            builder.store(joined, total)

        for part in parts:
            if isinstance(part, ir.Position):
                add(list(map(self.number, part.coordinates)))
            else:
                self.each_cell(part, add)
        return machine.extreme(">", builder.load(total), I64(0))


class _Race(_Numbers):
    """The state is the best option so far, as a rank that is least for the one to be chosen."""

    form: Race
    start = 4 * _BEYOND

    def plus(self, left: Word, right: Word) -> Word:
        return self.machine.extreme("<" if self.form.hurries else ">", left, right)

    def flipped(self, wins: Bit, word: Word) -> Word:
        """A rank from a number, or back. Those of winning options are at most `_BEYOND`."""
        builder = self.builder
        if self.form.hurries:
            return builder.select(wins, word, builder.sub(I64(3 * _BEYOND), word))
        beyond = builder.xor(word, I64(2 * _BEYOND))
        return builder.select(wins, builder.sub(I64(_BEYOND), word), beyond)

    def folded(self, state: Word, number: Word) -> Word:
        wins = self.machine.test(self.builder.and_(number, I64(1)), "==", int(self.form.misere))
        return self.machine.extreme("<", state, self.flipped(wins, number))

    def finished(self, state: Word) -> Word:
        wins = self.machine.test(state, "<=", _BEYOND)
        return self.builder.add(self.flipped(wins, state), I64(1))


class _Flags(_Numbers):
    """The state has a bit for each number that some option has."""

    form: Flags

    def plus(self, left: Word, right: Word) -> Word:
        """The whole table of sums lies in three words, one for each bit of a sum."""
        builder, total = self.builder, I64(0)
        place = builder.and_(builder.or_(builder.shl(left, I64(3)), right), I64(63))
        sums = {8 * a + b: self.convention.plus(a, b) for a in range(7) for b in range(7)}
        for bit in range(3):
            word = I64(sum((number >> bit & 1) << pair for pair, number in sums.items()))
            found = builder.and_(builder.lshr(word, place), I64(1))
            total = builder.or_(total, builder.shl(found, I64(bit)))
        return total

    def folded(self, state: Word, number: Word) -> Word:
        return self.builder.or_(state, self.builder.shl(I64(1), number))

    def finished(self, state: Word) -> Word:
        machine, builder, cell = self.machine, self.builder, I64(1)
        for place, goal in enumerate(self.form.goals):
            met = machine.test(builder.and_(state, I64(sum(1 << n for n in goal))), "!=", 0)
            cell = builder.add(cell, builder.shl(machine.number(met), I64(place)))
        return cell


class _Foreclosure(_Numbers):
    """The state says only that there is a move. Each number is marked with the cell's stamp."""

    form: Foreclosure

    def plus(self, left: Word, right: Word) -> Word:
        builder, first = self.builder, I64(self.form.first)
        least = self.machine.extreme("<", left, right)
        total = builder.add(builder.xor(builder.sub(left, first), builder.sub(right, first)), first)
        return builder.select(self.machine.test(least, "<", first), least, total)

    def folded(self, state: Word, number: Word) -> Word:
        self.machine.write(self.arguments[2], number, self.stamp)
        return I64(1)

    def is_marked(self, number: Word) -> Bit:
        return self.machine.test(self.machine.read(self.arguments[2], number), "==", self.stamp)

    def finished(self, state: Word) -> Word:
        machine, builder = self.machine, self.builder
        candidate = machine.slot(I64(self.form.first))
        with machine.loop() as end:
            number = builder.load(candidate)
            machine.leave_if(builder.not_(self.is_marked(number)), end)
            builder.store(builder.add(number, I64(1)), candidate)
        machine.charge(builder.lshr(number, I64(1)))
        if self.form.misere:
            return number
        return builder.select(self.is_marked(I64(0)), I64(1), number)
