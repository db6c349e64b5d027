"""Finding laws: each example as a whole process, and how the finders' cost grows."""

import json
import sys

import numpy as np

import grundy
from benchmarks import law_rules, linear_rules
from benchmarks.timing import GRUNDY, best, header, process, row, timed


def main():
    examples = [
        (name, "values")
        for name in ("take:powers(2)", "0.28", "allbut:2,3,7", "take:proper_divisors")
    ]
    examples += [(f"{law_rules.__file__}:{name}", of) for name, (_, of) in law_rules.RULES.items()]
    header("game", "kind", "seconds", "times `import numba`")
    for name, of in examples:
        rivals = (
            process(*GRUNDY, "pattern", name, "--of", of, "--json"),
            process(sys.executable, "-c", "import numba"),
        )
        (seconds, output), (yardstick, _) = best(*rivals)
        row(name.rpartition(".py:")[2], json.loads(output)["kind"], seconds, seconds / yardstick)
    print()
    header("linear law", "kind", "certainty", "seconds")
    for name, of in linear_rules.RULES.items():
        command = "pattern", f"{linear_rules.__file__}:{name}", "--of", of, "--json"
        ((seconds, output),) = best(process(*GRUNDY, *command))
        found = json.loads(output)
        row(name, found["kind"], found["certainty"] or "", seconds)
    print()
    header("random table", "all finders, s", "ns a cell")
    for shape in (2**16,), (2**19,), (2**22,), (256, 256), (724, 724), (2048, 2048), (64,) * 3:
        cells = np.random.default_rng(0).integers(4, size=shape)
        ((seconds, _),) = best(timed(lambda cells=cells: grundy.pattern(cells)))
        row(" by ".join(map(str, shape)), seconds, seconds / cells.size * 1e9)
