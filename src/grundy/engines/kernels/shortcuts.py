"""Quick ways through Numba's compiler for what kernels are made of: integers and items of arrays.

Each means just what Numba's own general way does.
"""

import copy
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, ir_utils, lowering, typed_passes, typing
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir import Expr, Global, Var
from numba.cpython import slicing
from numba.np import arrayobj

from grundy.engines.kernels.vectors import Intrinsic, Site, Type, intrinsic

_BUILTIN = type, type(min)
_OPERATORS = frozenset(
    getattr(operator, f"__{in_place}{name}__")
    for name in ("add", "sub", "mul", "floordiv", "mod", "lshift", "rshift", "and", "or", "xor")
    for in_place in ("", "i")
) | {operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne}


@cache
def remembering(context: typing.Context) -> typing.Context:
    """A twin of a typing context, which works out each operation on given types only once."""
    twin, signatures = copy.copy(context), {}

    def resolve(
        function: object, arguments: Sequence[Type], keywords: Mapping[str, Type]
    ) -> object:
        # A name stands for an operation on a constant, which may not be hashable.
        if keywords or isinstance(function, str | types.Dispatcher):
            return context.resolve_function_type(function, arguments, keywords)
        if (key := (function, *arguments)) not in signatures:
            signatures[key] = context.resolve_function_type(function, arguments, keywords)
        return signatures[key]

    twin.resolve_function_type = resolve
    return twin


def _extreme(beats: Callable[[int, int], bool]) -> Callable[..., object]:
    @intrinsic
    def extreme(context: typing.Context, first: Type, second: Type) -> Intrinsic:
        common = context.unify_types(first, second)

        def generate(site: Site) -> ir.Value:
            test = site.context.get_function(beats, types.boolean(common, common))
            pair = site.arguments[::-1]
            return site.builder.select(test(site.builder, pair), *pair)

        return common(common, common), generate

    return extreme


@intrinsic
def _integer(_: object, number: Type) -> Intrinsic:
    kind = number if isinstance(number, types.Integer) else types.int64
    return kind(number), lambda site: site.context.cast(site.builder, *site.arguments, number, kind)


_INLINE = {
    ("min", 2): _extreme(operator.lt),
    ("max", 2): _extreme(operator.gt),
    ("int", 1): _integer,
}


@register_pass(mutates_CFG=False, analysis_only=False)
class InlineBuiltins(FunctionPass):  # type: ignore[misc]
    """Numba would compile `min`, `max` and `int` as functions, anew for each type."""

    _name = "grundy_builtins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: compiler.StateDict) -> bool:
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                callee = ir_utils.guard(ir_utils.get_definition, state.func_ir, call.func)
                if (
                    isinstance(callee, Global)
                    and isinstance(callee.value, _BUILTIN)
                    and not call.kws
                ):
                    callee.value = _INLINE.get((callee.name, len(call.args)), callee.value)
        return True


def _are_integers(kinds: Sequence[Type]) -> bool:
    return all(type(kind) is types.Integer for kind in kinds)


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_binop(self, result: Type, expression: Expr, operation: object) -> ir.Value:
        signature = self.fndesc.calltypes[expression]
        if operation not in _OPERATORS or not _are_integers(signature.args):
            return super().lower_binop(result, expression, operation)
        operands = list(map(self._cast_var, (expression.lhs, expression.rhs), signature.args))
        value = self.context.get_function(operation, signature)(self.builder, operands)
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_getitem(
        self, result: Type, expression: Expr, array: Var, index: Var, signature: typing.Signature
    ) -> ir.Value:
        if (address := self.item_address(array, index, signature)) is None:
            return super().lower_getitem(result, expression, array, index, signature)
        item = arrayobj.load_item(self.context, self.builder, signature.args[0], address)
        return self.context.cast(self.builder, item, signature.return_type, result)

    def lower_setitem(
        self, array: Var, index: Var, value: Var, signature: typing.Signature
    ) -> None:
        if (address := self.item_address(array, index, signature)) is None:
            super().lower_setitem(array, index, value, signature)
        else:
            kind = signature.args[0]
            item = self._cast_var(value, kind.dtype)
            arrayobj.store_item(self.context, self.builder, kind, item, address)

    def item_address(self, array: Var, index: Var, signature: typing.Signature) -> ir.Value | None:
        """Where one item of an array is, or None for any other kind of indexing."""
        context, builder, (kind, index_kind, *_) = self.context, self.builder, signature.args
        is_tuple = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if is_tuple else [index_kind]
        is_item = isinstance(kind, types.Array) and len(kinds) == kind.ndim and _are_integers(kinds)
        if not is_item or context.enable_boundscheck:
            return None
        given, whole = self._cast_var(index, index_kind), self._cast_var(array, kind)
        model = context.data_model_manager[kind]
        data, *parts = (model.get(builder, whole, name) for name in ("data", "shape", "strides"))
        shape, strides = (cgutils.unpack_tuple(builder, part) for part in parts)
        places = cgutils.unpack_tuple(builder, given) if is_tuple else [given]
        for axis, integer in enumerate(kinds):
            place = context.cast(builder, places[axis], integer, types.intp)
            places[axis] = (
                slicing.fix_index(builder, place, shape[axis]) if integer.signed else place
            )
        return cgutils.get_item_pointer2(
            context, builder, data, shape, strides, kind.layout, places
        )


@register_pass(mutates_CFG=True, analysis_only=False)
class DirectLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "grundy_lowering"
    lowering_class = _Lower
