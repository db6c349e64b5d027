"""Treblecross on an empty strip. A mark within two cells of another loses, so none is made."""

from collections.abc import Iterable, Iterator

from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.options import Labelled, Option, Parts, Split
from grundy.engines.codes.code import Code
from grundy.engines.codes.code_table import CodeTable
from grundy.engines.offers import (
    Tabulator,
)
from grundy.engines.tables.shifted_table import ShiftedTable


class Treblecross(Game):
    name = "treblecross"

    def options(self, position: int) -> Iterator[Option]:
        for cell in range(1, position + 1):
            strips = (strip for strip in (cell - 3, position - cell - 2) if strip > 0)
            yield Labelled(f"mark cell {cell}", Split(*strips))

    def strategies(self) -> Iterable[object]:
        code = Code.from_bits([0, 0, 0, 7])
        return [Tabulator(lambda budget: ShiftedTable(CodeTable(code, budget), 2))]

    def for_misere(self, positions: Parts) -> Parts:
        raise BadInput(
            "treblecross has no misère form: keeping the marks 3 apart is itself a reduction "
            "that holds in normal play only; for the heap game, use 0.007"
        )
