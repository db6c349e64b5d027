"""LLVM building blocks for kernels. Its vector types become SIMD on whichever CPU runs them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from grundy.engines.kernels.jit import intrinsic

I8, I16, I32, I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))


def register_bits(context: Any) -> int:
    """The width of the target's vector registers, taking anything short of 512 bits as 256."""
    _, _, features = context.codegen().magic_tuple()
    return 512 if "+avx512bw" in features else 256


def data(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return context.make_array(array_type)(context, builder, array).data


def load(builder: Any, pointer: Any, index: Any, vector_type: Any) -> Any:
    address = builder.bitcast(builder.gep(pointer, [index]), vector_type.as_pointer())
    return builder.load(address, align=1, typ=vector_type)


def store(builder: Any, vector: Any, pointer: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(pointer, [index]), vector.type.as_pointer())
    builder.store(vector, address, align=1)


def shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    indices = ir.Constant(ir.VectorType(I32, len(order)), order)
    return builder.shuffle_vector(vector, ir.Constant(vector.type, ir.Undefined), indices)


def splat(builder: Any, scalar: Any, lanes: int) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, lanes), ir.Undefined)
    return shuffle(builder, builder.insert_element(empty, scalar, I32(0)), [0] * lanes)


def call(builder: Any, name: str, result_type: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result_type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


@intrinsic
def trailing_zeros(typing: Any, word: Any) -> Any:
    """The index of the lowest set bit of a 64-bit word, or 64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(word), generate


@intrinsic
def leading_zeros(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], ir.IntType(1)(0))

    return types.int64(word), generate


@intrinsic
def bit_count(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(word), generate


@intrinsic
def shift_down(typing: Any, word: Any, places: Any) -> Any:
    """`word >> places` for a signed word taken as 64 plain bits. `places` is below 64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.lshr(*arguments)

    return types.int64(types.int64, types.int64), generate


@intrinsic
def peek(typing: Any, array: Any, index: Any) -> Any:
    """`array[index]` as an int64, without Numba's test for a negative index.

    The load is atomic, which costs nothing and stops LLVM from making slow gathers of such loops.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if context.enable_boundscheck:
            size = context.make_array(array)(context, builder, arguments[0]).nitems
            cgutils.do_boundscheck(context, builder, arguments[1], size)
        pointer = builder.gep(data(context, builder, array, arguments[0]), [arguments[1]])
        item = builder.load_atomic(pointer, "unordered", array.dtype.bitwidth // 8)
        return context.cast(builder, item, array.dtype, types.int64)

    return types.int64(array, types.int64), generate


@intrinsic
def observe(typing: Any, array: Any, index: Any) -> Any:
    """Read an int64 that another thread `publish`es, and see all that it wrote before."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.gep(data(context, builder, array, arguments[0]), [arguments[1]])
        return builder.load_atomic(pointer, "acquire", 8)

    return types.int64(array, types.int64), generate


@intrinsic
def publish(typing: Any, array: Any, index: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.gep(data(context, builder, array, arguments[0]), [arguments[1]])
        builder.store_atomic(arguments[2], pointer, "release", 8)

    return types.void(array, types.int64, types.int64), generate


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading an item, by its flat index, that will be wanted soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.gep(data(context, builder, array, arguments[0]), [arguments[1]])
        address = builder.bitcast(pointer, I8.as_pointer())
        call(builder, "llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))

    return types.void(array, types.int64), generate


@intrinsic
def reverse_pair(typing: Any, pair: Any, places: Any) -> Any:
    """Two words, each with its bits reversed and then shifted down."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(I64, 2)
        both = words(None)
        for lane in range(2):
            both = builder.insert_element(
                both, builder.extract_value(arguments[0], lane), I32(lane)
            )
        both = call(builder, "llvm.bitreverse.v2i64", words, both)
        both = builder.lshr(both, splat(builder, arguments[1], 2))
        return context.make_tuple(
            builder, pair, [builder.extract_element(both, I32(n)) for n in (0, 1)]
        )

    return pair(pair, types.int64), generate


@intrinsic
def claim(typing: Any, array: Any, index: Any, expected: Any, number: Any) -> Any:
    """Atomically replace an int64 if it is as expected, and say whether it was."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.gep(data(context, builder, array, arguments[0]), [arguments[1]])
        result = builder.cmpxchg(pointer, arguments[2], arguments[3], "acq_rel", "monotonic")
        return builder.extract_value(result, 1)

    return types.boolean(array, types.int64, types.int64, types.int64), generate
