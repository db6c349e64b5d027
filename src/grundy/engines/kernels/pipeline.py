"""Numba's compiler, without the work that kernels have no use for.

Left to itself, Numba optimises each helper and makes machine code of it, only to do both again
inside every caller. Here LLVM optimises a kernel once, with its helpers in it.
"""

import gc
from collections.abc import Callable, Sequence

from llvmlite import binding, ir
from numba import types
from numba.core import codegen, compiler, registry, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager

from grundy.core.compiling import building_kernel
from grundy.engines.kernels.shortcuts import DirectLowering, InlineBuiltins, remembering

# So kernels have no `with`, inner functions or `literal_unroll`, and fuse no array expressions.
_UNUSED_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
)


class _KernelCode(codegen.JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: ir.Module) -> None:
        if module.name == "wrapper":  # it only unpacks Python's arguments
            for function in filter(lambda function: function.blocks, module.functions):
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)


class _LeanCode(_KernelCode):
    """Numba's first two rounds of optimising serve to remove reference counts. This has none."""

    def _optimize_functions(self, module: binding.ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _HelperCode(_LeanCode):
    """Instructions that wait to be linked into a kernel."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _age_all_objects() -> None:
    """Leave the compiler's objects, most of which stay in use, to the next full collection."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()


class KernelCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def code_class(self) -> type[_KernelCode]:
        return _KernelCode if self.state.flags.nrt else _LeanCode

    def define_pipelines(self) -> list[PassManager]:
        state, manager = self.state, PassManager("kernel")
        state.typingctx = remembering(state.typingctx)
        state.library = self.code_class()(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        # The last of these marks where references are dropped.
        unused = _UNUSED_PASSES + (() if state.flags.nrt else (typed_passes.IRLegalization,))
        for step, purpose in compiler.DefaultPassBuilder.define_nopython_pipeline(state).passes:
            if step is typed_passes.NopythonTypeInference:
                manager.add_pass(InlineBuiltins)
            if step not in unused:
                manager.add_pass(
                    DirectLowering if step is typed_passes.NativeLowering else step, purpose
                )
        manager.finalize()
        return [manager]

    def compile_extra(self, function: Callable[..., object]) -> compiler.CompileResult:
        # The collector would go through the compiler's many objects again and again.
        collecting, nested = gc.isenabled(), building_kernel.is_set()
        gc.disable()
        building_kernel.set()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                _age_all_objects()
                gc.enable()
            if not nested:
                building_kernel.clear()


class _HelperCompiler(KernelCompiler):
    def code_class(self) -> type[_KernelCode]:
        return _HelperCode

    def compile_extra(self, function: Callable[..., object]) -> compiler.CompileResult:
        self.state.flags.no_compile = True
        result = super().compile_extra(function)
        # Callers look it up by its entry point. It has none, so its description stands in.
        result.target_context.insert_user_function(result.fndesc, result.fndesc, [result.library])
        return result._replace(entry_point=result.fndesc)


class Helper(registry.CPUDispatcher):  # type: ignore[misc]
    """A function that has no machine code of its own, and so can't be called from Python."""

    def __init__(self, function: Callable[..., object], *, inline: bool = True) -> None:
        options = {"nopython": True, "_nrt": False, "error_model": "numpy", "forceinline": inline}
        options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_HelperCompiler)

    def get_call_template(self, arguments: Sequence[types.Type], keywords: object) -> object:
        """One version serves every constant argument. LLVM folds those once it has inlined it."""
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)

    def add_overload(self, result: compiler.CompileResult) -> None:
        self.overloads[tuple(result.signature.args)] = result
