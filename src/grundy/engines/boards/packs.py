"""Vectors of unsigned integers that kernels compute with as they do with numbers.

An operator works lane by lane, and repeats a plain integer in every lane. `>>` brings in zeros, and
a comparison gives all ones where it holds.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from grundy.engines.kernels.vectors import I1, I64, Intrinsic, Site, Type, intrinsic

WORDS, SCORES = 8, 64  # the lanes of a pack of 64-bit integers, and of 32-bit ones
# Only Numba ever holds one.
Pack: TypeAlias = Any


class _PackType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        super().__init__(f"pack{bits}")
        self.vector = ir.VectorType(ir.IntType(bits), WORDS if bits == 64 else SCORES)
        self.suffix = f"v{self.vector.count}i{bits}"


extending.register_model(_PackType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, kind.vector)
)


def _spread(site: Site, place: int) -> ir.Value:
    """An argument as a pack of the result's type."""
    given, kind = site.arguments[place], site.signature.args[place]
    if isinstance(kind, _PackType):
        return given
    vector = site.signature.return_type.vector
    lane = types.Integer.from_bitwidth(vector.element.width)
    return site.splat(site.context.cast(site.builder, given, kind, lane), vector.count)


def _define(function: object, instruction: str) -> None:
    def result(*kinds: Type) -> Type | None:
        return next((kind for kind in kinds if isinstance(kind, _PackType)), None)

    def generate(site: Site) -> ir.Value:
        builder, left, right = site.builder, _spread(site, 0), _spread(site, 1)
        if instruction in ("shl", "lshr"):
            right = builder.and_(right, left.type(left.type.element.width - 1))
        if instruction.isidentifier():
            return getattr(builder, instruction)(left, right)
        return builder.sext(builder.icmp_signed(instruction, left, right), left.type)

    extending.type_callable(function)(lambda _: lambda left, right: result(left, right))
    for kinds in (_PackType, _PackType), (_PackType, types.Integer), (types.Integer, _PackType):
        extending.lower_builtin(function, *kinds)(lambda *site: generate(Site(*site)))


for _name, _instruction in {
    "and": "and_",
    "or": "or_",
    "xor": "xor",
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "lshift": "shl",
    "rshift": "lshr",
}.items():
    _define(getattr(operator, f"__{_name}__"), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)
_define(operator.eq, "==")
_define(operator.lt, "<")
extending.type_callable(operator.invert)(
    lambda _: lambda kind: kind if isinstance(kind, _PackType) else None
)
extending.lower_builtin(operator.invert, _PackType)(
    lambda _, builder, __, packs: builder.xor(packs[0], packs[0].type(-1))
)


def _address(site: Site, vector: ir.VectorType) -> ir.Value:
    """Of the pack at a flat index. Both its ends are checked, if Numba checks bounds."""
    if site.context.enable_boundscheck:
        for lane in 0, vector.count - 1:
            index = site.builder.add(site.arguments[1], I64(lane))
            cgutils.do_boundscheck(site.context, site.builder, index, site.array(0).nitems)
    return site.builder.bitcast(site.item(), vector.as_pointer())


@intrinsic
def load(_: object, array: Type, at: Type) -> Intrinsic:
    kind = _PackType(array.dtype.bitwidth)
    return kind(array, types.int64), lambda site: site.builder.load(
        _address(site, kind.vector), align=1, typ=kind.vector
    )


@intrinsic
def save(_: object, array: Type, at: Type, pack: Type) -> Intrinsic:
    def generate(site: Site) -> None:
        site.builder.store(site.arguments[2], _address(site, pack.vector), align=1)

    return types.void(array, types.int64, pack), generate


@intrinsic
def finish_reads(_: object) -> Intrinsic:
    """Keep the loads before this from being done after any that follows."""

    def generate(site: Site) -> None:
        site.builder.fence("acquire")

    return types.void(), generate


@intrinsic
def choose(_: object, condition: Type, where_true: Type, otherwise: Type) -> Intrinsic:
    def generate(site: Site) -> ir.Value:
        holds = site.builder.icmp_signed("<", site.arguments[0], condition.vector(None))
        return site.builder.select(holds, _spread(site, 1), _spread(site, 2))

    return condition(condition, where_true, otherwise), generate


@intrinsic
def occupied(_: object, pack: Type) -> Intrinsic:
    """The lanes that are not 0, as the bits of an integer."""

    def generate(site: Site) -> ir.Value:
        lanes = site.builder.icmp_unsigned("!=", site.arguments[0], pack.vector(None))
        return site.builder.zext(site.builder.bitcast(lanes, ir.IntType(pack.vector.count)), I64)

    return types.int64(pack), generate


@intrinsic
def least_lane(_: object, pack: Type) -> Intrinsic:
    def generate(site: Site) -> ir.Value:
        name = f"llvm.vector.reduce.umin.{pack.suffix}"
        return site.builder.zext(site.call(name, pack.vector.element, *site.arguments), I64)

    return types.int64(pack), generate


def _of_each_lane(name: str, *flags: ir.Value) -> Callable[[Pack], Pack]:
    def apply(_: object, pack: Type) -> Intrinsic:
        full_name = f"llvm.{name}.{pack.suffix}"
        return pack(pack), lambda site: site.call(full_name, pack.vector, *site.arguments, *flags)

    apply.__name__ = name
    return intrinsic(apply)


zeros_above = _of_each_lane("ctlz", I1(0))
zeros_below = _of_each_lane("cttz", I1(0))
reverse = _of_each_lane("bitreverse")
ones_in = _of_each_lane("ctpop")
