"""Python's integer arithmetic and loops as LLVM instructions. Anything inexact escapes."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_DOUBLE = ir.DoubleType()
_LOOP_LIMIT = 1 << 62
_MOST_LAPS = 1 << 25


class Machine:
    """Builds one function. Every number is a signed 64-bit integer, with booleans as 0 and 1."""

    def __init__(self, function: Any) -> None:
        self.function = function
        entry, start = (function.append_basic_block() for _ in range(2))
        self._entry = ir.IRBuilder(entry)
        self._entry.position_before(self._entry.branch(start))
        self.builder = ir.IRBuilder(start)
        self.escape, self.out_of_fuel = self.block(), self.block()
        self.fuel = self.slot()
        # Off inside our own routines, which may not be left half done.
        self.may_stop = True
        # On inside a loop whose arithmetic and options were tested at its two ends.
        self.trusting = False

    def block(self) -> Any:
        return self.function.append_basic_block()

    def slot(self, value: Any = None) -> Any:
        pointer = self._entry.alloca(I64)
        if value is not None:
            self.builder.store(value, pointer)
        return pointer

    def jump(self, target: Any, resume: Any = None) -> None:
        """Go to `target`, and build on in `resume`, or else in a block that is never reached."""
        self.builder.branch(target)
        self.builder.position_at_end(resume or self.block())

    def leave_if(self, condition: Any, target: Any, *, seldom: bool = False) -> None:
        onward = self.block()
        branch = self.builder.cbranch(condition, target, onward)
        if seldom:
            branch.set_weights([1, 10_000])
        self.builder.position_at_end(onward)

    def escape_if(self, condition: Any) -> None:
        self.leave_if(condition, self.escape, seldom=True)

    def test(self, left: Any, symbol: str, right: Any) -> Any:
        return self.builder.icmp_signed(symbol, left, I64(right) if type(right) is int else right)

    def require_below(self, number: Any, limit: Any) -> None:
        """Escape unless 0 <= number < limit."""
        if not self.trusting:
            self.escape_if(self.builder.icmp_unsigned(">=", number, limit))

    def require_small(self, number: Any, limit: int) -> None:
        self.escape_if(self._is_large(number, limit))

    def _is_large(self, number: Any, limit: int) -> Any:
        shifted = self.builder.add(number, I64(limit // 2))
        return self.builder.icmp_unsigned(">=", shifted, I64(limit))

    def number(self, condition: Any) -> Any:
        return self.builder.zext(condition, I64)

    def burn(self, amount: Any) -> None:
        left = self.builder.sub(self.builder.load(self.fuel), amount)
        self.builder.store(left, self.fuel)
        if self.may_stop:
            self.leave_if(self.test(left, "<", 0), self.out_of_fuel, seldom=True)

    def lap_counter(self) -> Callable[[], None]:
        """Enter a loop of unknown length. The result is to be called at the top of each lap.

        Only the laps are tested there. Their fixed limit also shows LLVM that a counter of the
        loop can't overflow, so it drops those tests.
        """
        builder, laps = self.builder, self.slot(I64(0))
        self.burn(I64(1))

        def lap() -> None:
            done = builder.add(builder.load(laps), I64(1))
            builder.store(done, laps)
            builder.store(builder.sub(builder.load(self.fuel), I64(1)), self.fuel)
            if self.may_stop:
                self.leave_if(self.test(done, "==", _MOST_LAPS), self.out_of_fuel, seldom=True)

        return lap

    def read(self, array: Any, index: Any) -> Any:
        item = self.builder.load(self.builder.gep(array, [index]))
        return item if item.type == I64 else self.builder.sext(item, I64)

    def write(self, array: Any, index: Any, number: Any, item_type: Any) -> None:
        item = number if item_type == I64 else self.builder.trunc(number, item_type)
        self.builder.store(item, self.builder.gep(array, [index]))

    # Arithmetic

    def checked(self, operation: str, left: Any, right: Any) -> Any:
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

    def _flagged(self, operation: str, left: Any, right: Any) -> Any:
        pair = getattr(self.builder, f"s{operation}_with_overflow")(left, right)
        self.escape_if(self.builder.extract_value(pair, 1))
        return self.builder.extract_value(pair, 0)

    def divmod(self, left: Any, right: Any) -> tuple[Any, Any]:
        builder = self.builder
        self.escape_if(builder.or_(self.test(right, "==", 0), self.test(left, "==", -(1 << 63))))
        quotient, remainder = builder.sdiv(left, right), builder.srem(left, right)
        opposite = self.test(builder.xor(remainder, right), "<", 0)
        round_down = builder.and_(self.test(remainder, "!=", 0), opposite)
        return (
            builder.sub(quotient, self.number(round_down)),
            builder.add(remainder, builder.select(round_down, right, I64(0))),
        )

    def shift_left(self, left: Any, right: Any) -> Any:
        self.require_below(right, I64(63))
        return self.checked("mul", left, self.builder.shl(I64(1), right))

    def shift_right(self, left: Any, right: Any) -> Any:
        self.require_below(right, I64(64))
        return self.builder.ashr(left, right)

    def extreme(self, symbol: str, left: Any, right: Any) -> Any:
        return self.builder.select(self.test(left, symbol, right), left, right)

    def absolute(self, number: Any) -> Any:
        return self.extreme(">", number, self.checked("sub", I64(0), number))

    def isqrt(self, number: Any) -> Any:
        """Below 2^50, rounding a square root down in floating point is exact."""
        self.require_below(number, I64(1 << 50))
        sqrt = self.function.module.declare_intrinsic("llvm.sqrt", [_DOUBLE])
        root = self.builder.call(sqrt, [self.builder.sitofp(number, _DOUBLE)])
        return self.builder.fptosi(root, I64)

    def bit_length(self, number: Any) -> Any:
        return self.builder.sub(I64(64), self.builder.ctlz(self.absolute(number), ir.IntType(1)(0)))

    # Loops

    def count(
        self, span: tuple[Any, Any, Any], body: Callable[[Any], None], *, whole: bool = False
    ) -> None:
        """Run `body` for each number of a range. `whole` says that it never leaves early."""
        builder, (start, stop, step) = self.builder, span
        for bound in span:
            self.require_small(bound, _LOOP_LIMIT)
        self.escape_if(self.test(step, "==", 0))
        prepaid = whole and isinstance(step, ir.Constant) and step.constant == 1
        if prepaid:
            self.burn(self.extreme(">", builder.sub(stop, start), I64(0)))
        cursor, head, end = self.slot(start), self.block(), self.block()
        self.jump(head, head)
        item = builder.load(cursor)
        rising = self.test(step, ">", 0)
        past = builder.select(rising, self.test(item, ">=", stop), self.test(item, "<=", stop))
        self.leave_if(past, end)
        if not prepaid:
            self.burn(I64(1))
        body(item)
        builder.store(builder.add(item, step, flags=["nsw"]), cursor)
        self.jump(head, end)

    def count_from_its_ends(self, span: tuple[Any, Any, Any], body: Callable[[Any], None]) -> None:
        """The same for a body that may be repeated, and that is safe wherever its ends are."""
        builder, (start, stop, step) = self.builder, span
        for bound in span:
            self.require_small(bound, _LOOP_LIMIT)
        before = builder.sub(stop, builder.select(self.test(step, ">", 0), I64(1), I64(-1)))
        laps, end = self.divmod(builder.sub(before, start), step)[0], self.block()
        self.leave_if(self.test(laps, "<", 0), end)
        for item in start, builder.add(start, builder.mul(laps, step)):
            body(item)

        def trusted(item: Any) -> None:
            self.trusting = True
            body(item)
            self.trusting = False

        self.count(span, trusted, whole=True)
        self.jump(end, end)
