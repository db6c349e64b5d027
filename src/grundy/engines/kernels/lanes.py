"""A vector of 64-bit words as a value of its own in kernels, which stays in registers."""

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from grundy.engines.kernels.vectors import I32, I64, Intrinsic, Site, Type, intrinsic

LANES = 32
_VECTOR = ir.VectorType(I64, LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lanes")


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_LANES = _Lanes()


@intrinsic
def no_lanes(_: object) -> Intrinsic:
    return _LANES(), lambda site: _VECTOR(None)


@intrinsic
def joined(_: object, lanes: Type, array: Type, at: Type) -> Intrinsic:
    """The OR of the lanes with the words of an array from a flat index."""

    def generate(site: Site) -> ir.Value:
        words = site.load(site.array(1).data, site.arguments[2], _VECTOR)
        return site.builder.or_(site.arguments[0], words)

    return _LANES(lanes, array, types.int64), generate


@intrinsic
def put(_: object, lanes: Type, array: Type, at: Type) -> Intrinsic:
    def generate(site: Site) -> None:
        site.store(site.arguments[0], site.array(1).data, site.arguments[2])

    return types.void(lanes, array, types.int64), generate


@intrinsic
def first_lane(_: object, lanes: Type) -> Intrinsic:
    return types.int64(lanes), lambda site: site.builder.extract_element(*site.arguments, I32(0))


@intrinsic
def later_lanes(_: object, lanes: Type) -> Intrinsic:
    """Each lane moved down by one, with 0 in the last."""

    def generate(site: Site) -> ir.Value:
        order = ir.VectorType(I32, LANES)(list(range(1, LANES + 1)))
        return site.builder.shuffle_vector(*site.arguments, _VECTOR(None), order)

    return _LANES(lanes), generate
