"""LLVM building blocks for kernels. Its vector types become SIMD on whichever CPU runs them."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeAlias, cast

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.errors import RequireLiteralValue, TypingError
from numba.core.typing import Signature

I1, I8, I16, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))
Type: TypeAlias = types.Type


class Site(NamedTuple):
    """A call of an intrinsic, at which its instructions are written."""

    context: BaseContext
    builder: ir.IRBuilder
    signature: Signature
    arguments: Sequence[ir.Value]

    def array(self, place: int) -> cgutils.Structure:
        """An argument that is an array, with its `data` and `nitems`."""
        structure = self.context.make_array(self.signature.args[place])
        return structure(self.context, self.builder, self.arguments[place])

    def item(self) -> ir.Value:
        """The address in the first argument, an array, at the index that is the second."""
        return self.builder.gep(self.array(0).data, [self.arguments[1]])

    def register_bits(self) -> int:
        """The width of the target's vector registers, taking anything short of 512 bits as 256."""
        return 512 if self.has_feature("avx512bw") else 256

    def has_feature(self, name: str) -> bool:
        _, _, features = self.context.codegen().magic_tuple()
        return f"+{name}" in features.split(",")

    def load(self, data: ir.Value, index: ir.Value, vector_type: ir.Type) -> ir.Value:
        address = self.builder.bitcast(self.builder.gep(data, [index]), vector_type.as_pointer())
        return self.builder.load(address, align=1, typ=vector_type)

    def store(self, vector: ir.Value, data: ir.Value, index: ir.Value) -> None:
        address = self.builder.bitcast(self.builder.gep(data, [index]), vector.type.as_pointer())
        self.builder.store(vector, address, align=1)

    def shuffle(self, vector: ir.Value, order: list[int]) -> ir.Value:
        indices = ir.Constant(ir.VectorType(I32, len(order)), order)
        return self.builder.shuffle_vector(vector, ir.Constant(vector.type, ir.Undefined), indices)

    def splat(self, scalar: ir.Value, lanes: int) -> ir.Value:
        empty = ir.Constant(ir.VectorType(scalar.type, lanes), ir.Undefined)
        return self.shuffle(self.builder.insert_element(empty, scalar, I32(0)), [0] * lanes)

    def call(self, name: str, result_type: ir.Type, *arguments: ir.Value) -> ir.Value:
        signature = ir.FunctionType(result_type, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, arguments)


Intrinsic: TypeAlias = tuple[Signature, Callable[[Site], ir.Value]]


def intrinsic(definition: Callable[..., Intrinsic]) -> Callable[..., Any]:
    """A function written as LLVM instructions. Kernels call it without its first argument."""

    @wraps(definition)
    def typed(*argument_types: Type) -> tuple[Signature, Callable[..., ir.Value]]:
        signature, generate = definition(*argument_types)
        return signature, lambda *site: generate(Site(*site))

    return cast(Callable[..., Any], extending.intrinsic(typed))


@intrinsic
def trailing_zeros(_: object, word: Type) -> Intrinsic:
    """The index of the lowest set bit of a 64-bit word, or 64."""
    return types.int64(word), lambda site: site.builder.cttz(*site.arguments, I1(0))


@intrinsic
def leading_zeros(_: object, word: Type) -> Intrinsic:
    return types.int64(word), lambda site: site.builder.ctlz(*site.arguments, I1(0))


@intrinsic
def bit_count(_: object, word: Type) -> Intrinsic:
    return types.int64(word), lambda site: site.builder.ctpop(*site.arguments)


@intrinsic
def shift_down(_: object, word: Type, places: Type) -> Intrinsic:
    """`word >> places` for a signed word taken as 64 plain bits. `places` is below 64."""
    return types.int64(types.int64, types.int64), lambda site: site.builder.lshr(*site.arguments)


@intrinsic
def peek(_: object, array: Type, index: Type) -> Intrinsic:
    """`array[index]` as an int64, without Numba's test for a negative index.

    The load is atomic, which costs nothing and stops LLVM from making slow gathers of such loops.
    """

    def generate(site: Site) -> ir.Value:
        context, builder = site.context, site.builder
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, site.arguments[1], site.array(0).nitems)
        item = builder.load_atomic(site.item(), "unordered", array.dtype.bitwidth // 8)
        return context.cast(builder, item, array.dtype, types.int64)

    return types.int64(array, types.int64), generate


@intrinsic
def stack_words(_: object, count: Type) -> Intrinsic:
    """An array of a constant number of int64s, not cleared, that lasts until its kernel returns."""
    if not isinstance(count, types.IntegerLiteral):
        raise RequireLiteralValue("the number of words must be a constant")

    def generate(site: Site) -> ir.Value:
        context, builder, size = site.context, site.builder, count.literal_value
        words = context.make_array(site.signature.return_type)(context, builder)
        data = cgutils.alloca_once(builder, I64, size)
        context.populate_array(
            words, data=data, shape=[I64(size)], strides=[I64(8)], itemsize=8, meminfo=None
        )
        return words._getvalue()

    return types.int64[::1](count), generate


@intrinsic
def clear(_: object, array: Type) -> Intrinsic:
    """`array[:] = 0` for a contiguous array, which compiles far sooner."""
    if array.layout != "C":
        raise TypingError("only a contiguous array can be cleared")

    def generate(site: Site) -> None:
        items = site.array(0)
        size = site.builder.mul(items.nitems, I64(array.dtype.bitwidth // 8))
        cgutils.memset(site.builder, items.data, size, 0)

    return types.void(array), generate


@intrinsic
def observe(_: object, array: Type, index: Type) -> Intrinsic:
    """Read an int64 that another thread `publish`es, and see all that it wrote before."""
    signature = types.int64(array, types.int64)
    return signature, lambda site: site.builder.load_atomic(site.item(), "acquire", 8)


@intrinsic
def publish(_: object, array: Type, index: Type, number: Type) -> Intrinsic:
    def generate(site: Site) -> None:
        site.builder.store_atomic(site.arguments[2], site.item(), "release", 8)

    return types.void(array, types.int64, types.int64), generate


@intrinsic
def prefetch(_: object, array: Type, index: Type) -> Intrinsic:
    """Start loading an item, by its flat index, that will be wanted soon."""

    def generate(site: Site) -> None:
        address = site.builder.bitcast(site.item(), I8.as_pointer())
        site.call("llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))

    return types.void(array, types.int64), generate


@intrinsic
def reverse_pair(_: object, pair: Type, places: Type) -> Intrinsic:
    """Two words, each with its bits reversed and then shifted down."""

    def generate(site: Site) -> ir.Value:
        builder, (given, shift), words = site.builder, site.arguments, ir.VectorType(I64, 2)
        both = words(None)
        for lane in range(2):
            both = builder.insert_element(both, builder.extract_value(given, lane), I32(lane))
        both = builder.lshr(site.call("llvm.bitreverse.v2i64", words, both), site.splat(shift, 2))
        lanes = [builder.extract_element(both, I32(lane)) for lane in range(2)]
        return site.context.make_tuple(builder, pair, lanes)

    return pair(pair, types.int64), generate


@intrinsic
def claim(_: object, array: Type, index: Type, expected: Type, number: Type) -> Intrinsic:
    """Atomically replace an int64 if it is as expected, and say whether it was."""

    def generate(site: Site) -> ir.Value:
        result = site.builder.cmpxchg(site.item(), *site.arguments[2:], "acq_rel", "monotonic")
        return site.builder.extract_value(result, 1)

    return types.boolean(array, types.int64, types.int64, types.int64), generate
