"""A compiled rule becomes machine code for Windows and macOS, and needs only their C runtime."""

import math
import re

import llvmlite.binding as llvm
import pytest

from grundy.engines.rules import compiler
from grundy.engines.rules.kernel import RuleKernel
from grundy.engines.searches.native import code, traversals
from grundy.ir.lift import lift

# What every process there has loaded. A routine of 128-bit division, for one, is not.
RUNTIME = {"memcmp", "memcpy", "memmove", "memset", "bzero", "chkstk"}
# A name that is called or whose address is taken, other than a label of the module's own.
CALLED = re.compile(r"\t(?:bl\t|callq\t|movabsq\t\$|adrp\tx\d+, )_*(?!l[A-Z_])([a-z]\w+)")


def arithmetic(n):
    for k in range(1, math.isqrt(n) + 1):
        yield (k**3 * n // (k + 1) + math.gcd(n, k) + n.bit_count() + k.bit_length()) % n


@pytest.fixture(scope="module")
def modules():
    texts, parse = [], llvm.parse_assembly
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(llvm, "parse_assembly", lambda text: texts.append(text) or parse(text))
        patch.setattr(compiler, "_native", compiler._native.__wrapped__)
        RuleKernel(lift(arithmetic, {}, 1))
        code.compile_traversal.__wrapped__(traversals.values, longs=True, text=True, splits=True)
    return texts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("triple", "processor"),
    [
        ("x86_64-pc-windows-msvc-elf", "x86-64"),
        ("x86_64-apple-darwin", "skylake"),
        ("arm64-apple-darwin", "apple-m1"),
    ],
)
def test_compiled_rules_call_only_the_c_runtime(modules, triple, processor):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        target = llvm.Target.from_triple(triple)
    except RuntimeError:
        pytest.skip(f"this LLVM was built without {triple}")
    machine, called = target.create_target_machine(processor), set()
    for text in modules:
        module = llvm.parse_assembly(text)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
        passes.getModulePassManager().run(module, passes)
        called.update(CALLED.findall(machine.emit_assembly(module)))
    assert "memcmp" in called and called <= RUNTIME
