"""Python's integer arithmetic and loops as LLVM instructions. Anything inexact escapes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any, NamedTuple, TypeAlias

from llvmlite import ir

# llvmlite has no annotations. A word is a 64-bit value, and a bit is the result of a test.
Word: TypeAlias = Any
Bit: TypeAlias = Word
Pointer: TypeAlias = Word
Label: TypeAlias = Word
Span = tuple[Word, Word, Word]

I1, I8, I32, I64, I128 = map(ir.IntType, (1, 8, 32, 64, 128))
LEAST, MOST = -(1 << 63), (1 << 63) - 1
_DOUBLE = ir.DoubleType()
_LOOP_LIMIT = 1 << 62
_MOST_OVERRUN = 1 << 25
# The fuel for a lap of each of the loops in here. A unit is about a nanosecond.
_POWER_LAP, _GCD_LAP, _SEARCH_LAP = 2, 3, 2


class Buffer(NamedTuple):
    """An array in memory. One without a size is grundy's own, and is used unchecked."""

    pointer: Pointer
    size: Word = None


class Machine:
    """Builds one function of arrays. Every number is a signed 64-bit integer."""

    def __init__(self, module: ir.Module, *item_types: ir.IntType) -> None:
        signature = ir.FunctionType(I64, [item.as_pointer() for item in item_types])
        self.function = ir.Function(module, signature, "run")
        for argument in self.function.args:
            argument.add_attribute("noalias")
        entry, start = self.block(), self.block()
        self._entry = ir.IRBuilder(entry)
        self._entry.position_before(self._entry.branch(start))
        self.builder = ir.IRBuilder(start)
        self.escape, self.out_of_fuel = self.block(), self.block()
        self.fuel = self.slot()
        # Off inside our own routines, which may not be left half done.
        self.may_stop = True
        # On inside a loop whose arithmetic and options were tested at its two ends.
        self.trusting = False

    def block(self) -> Label:
        return self.function.append_basic_block()

    def slot(self, value: Word = None) -> Pointer:
        pointer = self._entry.alloca(I64)
        if value is not None:
            self.builder.store(value, pointer)
        return pointer

    def jump(self, target: Label, resume: Label = None) -> None:
        """Go to `target`, and build on in `resume`, or else in a block that is never reached."""
        self.builder.branch(target)
        self.builder.position_at_end(resume or self.block())

    def leave_if(self, condition: Bit, target: Label, *, seldom: bool = False) -> None:
        onward = self.block()
        branch = self.builder.cbranch(condition, target, onward)
        if seldom:
            branch.set_weights([1, 10_000])
        self.builder.position_at_end(onward)

    def escape_if(self, condition: Bit) -> None:
        self.leave_if(condition, self.escape, seldom=True)

    def test(self, left: Word, symbol: str, right: Word) -> Bit:
        return self.builder.icmp_signed(symbol, left, I64(right) if type(right) is int else right)

    def require_below(self, number: Word, limit: Word) -> None:
        """Escape unless 0 <= number < limit."""
        if not self.trusting:
            self.escape_if(self.builder.icmp_unsigned(">=", number, limit))

    def _is_large(self, number: Word, limit: int) -> Bit:
        shifted = self.builder.add(number, I64(limit // 2))
        return self.builder.icmp_unsigned(">=", shifted, I64(limit))

    def number(self, condition: Bit) -> Word:
        return self.builder.zext(condition, I64)

    def charge(self, amount: Word) -> None:
        """Use fuel. The next `burn` notices if it has run out."""
        self.builder.store(self.builder.sub(self.builder.load(self.fuel), amount), self.fuel)

    def burn(self, amount: Word) -> None:
        self.charge(amount)
        if self.may_stop:
            empty = self.test(self.builder.load(self.fuel), "<", 0)
            self.leave_if(empty, self.out_of_fuel, seldom=True)

    def read(self, array: Pointer, index: Word) -> Word:
        return self.builder.sext(self.builder.load(self.builder.gep(array, [index])), I64)

    def write(self, array: Pointer, index: Word, number: Word) -> None:
        item = self.builder.trunc(number, array.type.pointee)
        self.builder.store(item, self.builder.gep(array, [index]))

    # Arithmetic

    def checked(self, operation: str, left: Word, right: Word) -> Word:
        builder = self.builder
        if self.trusting:
            return getattr(builder, operation)(left, right, flags=["nsw"])
        if operation != "mul":
            return self._flagged(operation, left, right)
        # LLVM can show that a loop's counter is small, but not that its square has no overflow.
        product, large, onward = self.slot(), self.block(), self.block()
        for factor in left, right:
            self.leave_if(self._is_large(factor, 1 << 32), large, seldom=True)
        builder.store(builder.mul(left, right, flags=["nsw"]), product)
        self.jump(onward, large)
        builder.store(self._flagged(operation, left, right), product)
        self.jump(onward, onward)
        return builder.load(product)

    def _flagged(self, operation: str, left: Word, right: Word) -> Word:
        pair = getattr(self.builder, f"s{operation}_with_overflow")(left, right)
        self.escape_if(self.builder.extract_value(pair, 1))
        return self.builder.extract_value(pair, 0)

    def divmod(self, left: Word, right: Word) -> tuple[Word, Word]:
        builder = self.builder
        self.escape_if(builder.or_(self.test(right, "==", 0), self.test(left, "==", LEAST)))
        quotient, remainder = builder.sdiv(left, right), builder.srem(left, right)
        opposite = self.test(builder.xor(remainder, right), "<", 0)
        round_down = builder.and_(self.test(remainder, "!=", 0), opposite)
        return (
            builder.sub(quotient, self.number(round_down)),
            builder.add(remainder, builder.select(round_down, right, I64(0))),
        )

    def divmod_by_fixed(self, left: Word, right: Word) -> tuple[Word, Word]:
        """Divide by multiplying with a reciprocal, which LLVM computes outside the loops."""
        builder, results = self.builder, (self.slot(), self.slot())
        divisor = builder.select(builder.icmp_unsigned(">", right, I64(2)), right, I64(2))
        reciprocal = builder.add(builder.udiv(I64(-1), divisor), I64(1))
        fits = builder.icmp_unsigned("<", builder.sub(right, I64(2)), I64(1 << 31))
        quick = builder.icmp_unsigned("<", left, builder.select(fits, I64(1 << 32), I64(0)))
        with builder.if_else(quick, likely=True) as (by_product, by_division):
            with by_product:
                product = builder.mul(builder.zext(left, I128), builder.zext(reciprocal, I128))
                quotient = builder.trunc(builder.lshr(product, I128(64)), I64)
                builder.store(quotient, results[0])
                builder.store(builder.sub(left, builder.mul(quotient, right)), results[1])
            with by_division:
                for word, result in zip(self.divmod(left, right), results, strict=True):
                    builder.store(word, result)
        return builder.load(results[0]), builder.load(results[1])

    def shift_left(self, left: Word, right: Word) -> Word:
        if isinstance(right, ir.Constant) and 0 <= right.constant < 63:
            shifted = self.builder.shl(left, right)
            if not self.trusting:
                self.escape_if(self.test(self.builder.ashr(shifted, right), "!=", left))
            return shifted
        self.require_below(right, I64(63))
        if isinstance(left, ir.Constant) and left.constant == 1:
            return self.builder.shl(left, right)
        return self.checked("mul", left, self.builder.shl(I64(1), right))

    def shift_right(self, left: Word, right: Word) -> Word:
        self.escape_if(self.test(right, "<", 0))
        return self.builder.ashr(left, self.extreme("<", right, I64(63)))

    def power(self, base: Word, exponent: Word) -> Word:
        builder = self.builder
        if isinstance(exponent, ir.Constant) and 1 <= exponent.constant <= 8:
            return reduce(partial(self.checked, "mul"), [base] * exponent.constant)
        self.escape_if(self.test(exponent, "<", 0))
        result, square, bits = self.slot(I64(1)), self.slot(base), self.slot(exponent)
        with self.loop() as end:
            self.charge(I64(_POWER_LAP))
            odd = builder.trunc(builder.load(bits), I1)
            factor = builder.select(odd, builder.load(square), I64(1))
            builder.store(self.checked("mul", builder.load(result), factor), result)
            builder.store(rest := builder.lshr(builder.load(bits), I64(1)), bits)
            self.leave_if(self.test(rest, "==", 0), end)
            builder.store(self.checked("mul", builder.load(square), builder.load(square)), square)
        return builder.load(result)

    def gcd(self, left: Word, right: Word) -> Word:
        """One division, and then Stein's method, whose laps cost far less."""
        builder, left, right = self.builder, self.absolute(left), self.absolute(right)
        smaller, result = self.extreme("<", left, right), self.slot(self.extreme(">", left, right))
        with builder.if_then(self.test(smaller, "!=", 0)):
            rest = self.slot(builder.urem(builder.load(result), smaller))
            twos = builder.cttz(builder.or_(smaller, builder.load(rest)), I1(1))
            builder.store(builder.lshr(smaller, builder.cttz(smaller, I1(1))), result)
            with self.loop() as end:
                self.leave_if(self.test(even := builder.load(rest), "==", 0), end)
                self.charge(I64(_GCD_LAP))
                odd, other = builder.lshr(even, builder.cttz(even, I1(1))), builder.load(result)
                builder.store(low := self.extreme("<", odd, other), result)
                builder.store(builder.sub(self.extreme(">", odd, other), low), rest)
            builder.store(builder.shl(builder.load(result), twos), result)
        return builder.load(result)

    def search(self, ascending: Buffer, number: Word) -> tuple[Bit, Word]:
        """Whether a number is in an array, and its place. An empty array has a spare word."""
        builder, low, width = self.builder, self.slot(I64(0)), self.slot(ascending.size)
        with self.loop() as end:
            self.leave_if(self.test(count := builder.load(width), "<=", 1), end)
            self.charge(I64(_SEARCH_LAP))
            half = builder.lshr(count, I64(1))
            middle = builder.add(builder.load(low), half)
            beyond = self.test(self.read(ascending.pointer, middle), ">", number)
            builder.store(builder.select(beyond, builder.load(low), middle), low)
            builder.store(builder.sub(count, half), width)
        found = self.test(self.read(ascending.pointer, place := builder.load(low)), "==", number)
        return builder.and_(found, self.test(ascending.size, ">", 0)), place

    def extreme(self, symbol: str, left: Word, right: Word) -> Word:
        return self.builder.select(self.test(left, symbol, right), left, right)

    def absolute(self, number: Word) -> Word:
        return self.extreme(">", number, self.checked("sub", I64(0), number))

    def isqrt(self, number: Word) -> Word:
        builder = self.builder
        self.escape_if(self.test(number, "<", 0))
        sqrt = self.function.module.declare_intrinsic("llvm.sqrt", [_DOUBLE])
        root = builder.fptosi(builder.call(sqrt, [builder.sitofp(number, _DOUBLE)]), I64)
        # Floating point may be one too high, but as it rounds correctly it is never too low.
        too_high = builder.icmp_unsigned(">", builder.mul(root, root), number)
        return builder.sub(root, self.number(too_high))

    def bit_length(self, number: Word) -> Word:
        return self.builder.sub(I64(64), self.builder.ctlz(self.absolute(number), I1(0)))

    # Loops

    @contextmanager
    def loop(self) -> Iterator[Label]:
        """Repeat what is built inside, until it jumps to the label."""
        head, end = self.block(), self.block()
        self.jump(head, head)
        yield end
        self.jump(head, end)

    @contextmanager
    def long_loop(self, cost: int) -> Iterator[Label]:
        """A loop that tests its laps and not the fuel, which it may overrun by a fixed amount.

        That limit shows LLVM that a counter of the loop can't overflow, so it drops those tests.
        """
        builder, laps = self.builder, self.slot(I64(0))
        self.burn(I64(1))
        with self.loop() as end:
            builder.store(done := builder.add(builder.load(laps), I64(1)), laps)
            self.charge(I64(cost))
            if self.may_stop:
                too_many = self.test(done, "==", max(2, _MOST_OVERRUN // cost))
                self.leave_if(too_many, self.out_of_fuel, seldom=True)
            yield end

    def count(
        self, span: Span, body: Callable[[Word], None], cost: int = 1, *, whole: bool = False
    ) -> None:
        """Run `body` for each number of a range. `whole` says that it never leaves early."""
        builder, (start, stop, step) = self.builder, span
        by_one = isinstance(step, ir.Constant) and step.constant == 1
        if prepaid := whole and by_one:
            laps = self.extreme(">", self.checked("sub", stop, start), I64(0))
            self.burn(builder.mul(self.extreme("<", laps, I64(1 << 44)), I64(cost)))
        cursor = self.slot(start)
        with self.loop() as end:
            item, rising = builder.load(cursor), self.test(step, ">", 0)
            past = builder.select(rising, self.test(item, ">=", stop), self.test(item, "<=", stop))
            self.leave_if(past, end)
            if not prepaid:
                self.burn(I64(cost))
            body(item)
            if not (by_one or self.trusting):
                self.leave_if(builder.extract_value(builder.sadd_with_overflow(item, step), 1), end)
            builder.store(builder.add(item, step, flags=["nsw"]), cursor)

    def count_from_its_ends(self, span: Span, body: Callable[[Word], None], cost: int) -> None:
        """Count with a body that may be repeated, and that is safe wherever its ends are."""
        builder, (start, stop, step) = self.builder, span
        for bound in span:
            self.escape_if(self._is_large(bound, _LOOP_LIMIT))
        before = builder.sub(stop, builder.select(self.test(step, ">", 0), I64(1), I64(-1)))
        laps, end = self.divmod(builder.sub(before, start), step)[0], self.block()
        self.leave_if(self.test(laps, "<", 0), end)
        self.charge(I64(2 * cost))
        body(start)
        self.leave_if(self.test(laps, "==", 0), end)
        body(last := builder.add(start, builder.mul(laps, step)))
        self.trusting = True
        self.count((builder.add(start, step), last, step), body, cost, whole=True)
        self.trusting = False
        self.jump(end, end)
