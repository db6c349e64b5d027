"""A law predicts the cells of a table, at any size. It is stated once, as a term of the IR."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from grundy.core.cells import UNKNOWN
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.period import Period
from grundy.core.values import Quantity
from grundy.ir.law_terms import ABSENT, LONGEST_SHOWN, Cases, Definition, Lookup, default_names
from grundy.ir.nodes import Number, Variable, walk

# How many heaps of an ascending range have a cell.
Counter = Callable[[int, range], int]
# A term, or what builds it.
Term = Number | Callable[[], Number]


def coordinates(count: int) -> tuple[Variable, ...]:
    """The variables that finders state their laws in."""
    return tuple(map(Variable, default_names(count)))


(N,) = coordinates(1)


class Evaluator:
    """A term as a function of some variables. The term and its code are built on first use."""

    def __init__(self, term: Term, variables: Sequence[Variable] = (N,)) -> None:
        self._term, self.variables = term, tuple(variables)

    @cached_property
    def statement(self) -> Definition:
        term = self._term
        return Definition(self.variables, term if isinstance(term, Number) else term())

    @cached_property
    def _function(self) -> Callable[..., int]:
        from grundy.ir.python import to_function

        return to_function(self.statement)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_function"}

    def __call__(self, *numbers: int) -> int:
        return self._function(*numbers)


class Law(Evaluator):
    """`statement` gives the cell of each position. `counter` is for ranges too long to list."""

    # The part of a table that the law was checked on, where that was not all of it.
    checked_shape: tuple[int, ...] | None = None

    def __init__(
        self,
        kind: str,
        of: Quantity,
        term: Term,
        variables: Sequence[Variable] = (N,),
        *,
        period: Period | None = None,
        counter: Counter | None = None,
    ) -> None:
        super().__init__(term, variables)
        self.kind = kind if period is None else "periodic"
        self.of: Quantity = of
        # Set where g(n + period) = g(n) + saltus is the whole law.
        self.period = period
        # What the words call the coordinates.
        self.names = tuple(variable.name for variable in variables)
        self._counter = counter

    @property
    def hidden_entries(self) -> int:
        """How many table entries the law depends on without stating them in its formula."""
        term = self.statement.body
        if isinstance(term, Cases) and all(cell == ABSENT for _, cell in term.cases):
            term = term.otherwise
        sizes = (len(node.entries) for node in walk(term) if isinstance(node, Lookup))
        return sum(size for size in sizes if size > LONGEST_SHOWN)

    def at(self, position: int | tuple[int, ...]) -> int | None:
        """The cell at a position, or None where the law is silent."""
        function = self._function
        cell = function(*position) if isinstance(position, tuple) else function(position)
        return None if cell == UNKNOWN else cell

    def detached(self) -> "Law":
        """The same cells and words from the statement alone, so that it can be pickled."""
        law = Law(self.kind, self.of, self.statement.body, self.variables)
        law.names = self.names
        return law

    def formula(self) -> str:
        from grundy.ir.words import to_words

        return to_words(self.statement, self.of == "outcomes", self.names)

    def latex(self) -> str:
        from grundy.ir.latex import to_latex

        return to_latex(self.statement, self.of == "outcomes", self.names)

    def count_with(self, cell: int, span: range) -> int:
        """How many heaps of an ascending range have a cell, without listing them."""
        if self._counter is None:
            raise Infeasible("this law can't be searched over a range")
        return self._counter(cell, span)

    def heaps_with(self, cell: int, span: range) -> Iterator[int]:
        """The heaps of an ascending range that have a cell, in order."""
        pending = [span]
        while pending:
            part = pending.pop()
            if self.count_with(cell, part):
                half = length(part) // 2
                if half:
                    pending += [part[half:], part[:half]]
                else:
                    yield part[0]
