"""A game whose options come from a user's Python function."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial, update_wrapper
from operator import index
from typing import TYPE_CHECKING, Any, overload

from grundy.core.errors import BadInput, LimitMet, user_error
from grundy.core.game import Form, Game
from grundy.core.options import WIN, Labelled, Option, Parts, Split, unlabel
from grundy.engines.searches.stalling import within_lines

if TYPE_CHECKING:
    from grundy.core.budget import Budget
    from grundy.engines.tables.table import Table

Function = Callable[..., Any]

_LINES_AN_OPTION = 40


@overload
def rule(
    function: Function, /, *, valid: Function | None = None, canonical: Function | None = None
) -> Rule: ...
@overload
def rule(
    *, valid: Function | None = None, canonical: Function | None = None
) -> Callable[[Function], Rule]: ...


def rule(
    function: Function | None = None,
    /,
    *,
    valid: Function | None = None,
    canonical: Function | None = None,
) -> Rule | Callable[[Function], Rule]:
    """Make a game of a function that yields the options of a position.

    Its positional parameters are the position, and its keyword-only ones belong to the game.
    `valid` says which positions exist. `canonical` maps equivalent positions, such as mirror
    images, to one of them. Both take the position as the rule does.
    """
    if function is None:
        return lambda function: Rule(function, valid, canonical, {})
    return Rule(function, valid, canonical, {})


class Rule(Game):
    form: Form = "any"
    sparse = True

    def __init__(
        self,
        function: Function,
        valid: Function | None,
        canonical: Function | None,
        keywords: dict[str, Any],
    ) -> None:
        if not callable(function) or isinstance(function, Rule):
            raise BadInput(f"a rule must be a function, not {function!r:.60}")
        update_wrapper(self, function, updated=())
        self.function, self.keywords = function, keywords
        self.extras = valid, canonical
        self.title = getattr(function, "__name__", "rule")
        settings = ",".join(f"{key}={value!r:.40}" for key, value in keywords.items())
        self.name = f"{self.title}:{settings}" if settings else self.title
        parameters = inspect.signature(function).parameters.values()
        self.own = {p.name: p for p in parameters if p.kind == p.KEYWORD_ONLY}
        positional = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        self.any_length = any(p.kind == p.VAR_POSITIONAL for p in parameters)
        if not positional and not self.any_length:
            raise self.mistake("it needs a parameter for the position, as in def take(n)")
        self.spreads = len(positional) > 1 or self.any_length
        self.coordinates = None if self.any_length else len(positional)
        self.example = ",".join(["5"] * (self.coordinates or 2))
        if not self.spreads and takes_text(positional[0]):
            self.form, self.coordinates, self.example = "text", None, "text"
        self.call = self.bound(function)
        self.valid = valid and self.guarded(valid, "valid")
        if canonical is not None:
            chosen = self.guarded(canonical, "canonical")
            self.canonical = lambda position: self.vet(chosen(position))

    def using(self, **keywords: Any) -> Rule:
        """The same rule with its keyword-only parameters set."""
        for key in keywords:
            if key not in self.own:
                known = f"it has {', '.join(self.own)}" if self.own else "those come after a *"
                raise self.mistake(f"it has no parameter {key!r} of its own ({known})")
        return Rule(self.function, *self.extras, self.keywords | keywords)

    def __call__(self, *position: Any, **keywords: Any) -> Any:
        return self.function(*position, **self.keywords | keywords)

    def bound(self, function: Function) -> Callable[[Any], Any]:
        """A function of one position, given those of the game's parameters that it names."""
        try:
            names = inspect.signature(function).parameters
        except (TypeError, ValueError):
            names = {}  # type: ignore[assignment]
        defaults = {name: p.default for name, p in self.own.items() if p.default is not p.empty}
        settings = self.keywords if function is self.function else defaults | self.keywords
        keywords = {key: value for key, value in settings.items() if key in names}
        call = partial(function, **keywords) if keywords else function
        return (lambda position: call(*position)) if self.spreads else call

    def guarded(self, function: Function, role: str) -> Callable[[Any], Any]:
        call = self.bound(function)

        def guarded_call(position: Any) -> Any:
            try:
                return call(position)
            except Exception as error:
                context = f"`{role}` of {self.title} at position {self.show(position)}"
                raise user_error(error, function, context) from error

        return guarded_call

    def mistake(self, cause: str, position: str = "", line: int | None = None) -> BadInput:
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        place = f"{code.co_filename}, line {line or code.co_firstlineno}: " if code else ""
        return BadInput(f"{place}{self.title}{position and ' at position ' + position}: {cause}")

    def require_settings(self) -> None:
        for name, parameter in self.own.items():
            if parameter.default is parameter.empty and name not in self.keywords:
                raise self.mistake(
                    f"its parameter {name} has no value; write {self.title}.using({name}=2) "
                    f"in Python, or FILE.py:{self.title}:{name}=2"
                )

    def vet(self, part: Any) -> Any:
        kind = type(part)
        if self.spreads:
            if kind is not tuple or not (self.any_length or len(part) == self.coordinates):
                raise BadInput(
                    f"{part!r:.60} is not a tuple of {self.coordinates or 'some'} numbers"
                )
            for number in part:
                if type(number) is not int or number < 0:
                    part = tuple(map(_coordinate, part))
                    break
        elif kind is int:
            if part < 0:
                raise BadInput(f"the heap {self.show(part)} is negative")
        elif kind is not str:
            part = _any_position(part)
        if self.valid is not None and not self.valid(part):
            raise BadInput(f"{self.show(part)} is not a valid position")
        return part

    def admit(self, position: Any) -> Hashable:
        self.require_settings()
        try:
            vetted: Hashable = self.vet(tuple(position) if type(position) is list else position)
        except BadInput as error:
            if error.__cause__ is not None:
                raise
            raise self.mistake(f"{error}; a position is written like {self.example}") from None
        return vetted

    @property
    def has_gaps(self) -> bool:
        return self.valid is not None

    def exists(self, cell: Any) -> bool:
        return self.valid is None or bool(self.valid(cell))

    def unchecked_options(self, position: Any) -> Iterable[Option]:
        options = self.call(position)
        if type(options) is str:
            raise TypeError
        return (options,) if type(options) is range else options

    def options(self, position: Any) -> Iterator[Option]:
        options = None
        try:
            options = self.call(position)
            if not isinstance(options, Iterable) or isinstance(options, str):
                raise BadInput(f"it returned {options!r:.40}; yield the options, or return a list")
            for option in [options] if type(options) is range else options:
                yield self.checked(option)
        except (LimitMet, MemoryError):
            raise
        except BadInput as error:
            if error.__cause__ is not None:
                raise
            line = getattr(getattr(options, "gi_frame", None), "f_lineno", None)
            raise self.mistake(str(error), self.show(position), line) from None
        except (Exception, SystemExit) as error:
            context = f"{self.title} at position {self.show(position)}"
            if type(position) is tuple and not self.spreads and isinstance(error, TypeError):
                context += " (a tuple is one position; grundy.split makes several)"
            raise user_error(error, self.function, context) from error

    def options_within(self, position: Any, patience: int | None) -> Iterator[Option]:
        options = self.options(position)
        return options if patience is None else within_lines(options, _LINES_AN_OPTION * patience)

    def checked(self, labelled: Option) -> Option:
        label, option = unlabel(labelled)
        if type(option) is Split:
            option = Split(*map(self.vet, option.parts))
        elif type(option) is range:
            for heap in (option[0], option[-1]) if option else ():
                self.vet(heap)
        elif option is not WIN:
            option = self.vet(option)
        return option if label is None else Labelled(label, option)

    def for_misere(self, positions: Parts) -> Parts:
        # A search that stops early might never meet the WIN, so look in the code as well.
        if "WIN" in getattr(getattr(self.function, "__code__", None), "co_names", ()):
            raise self.mistake("a rule that uses WIN has no misère form")
        return positions

    def tabulator(self, budget: Budget) -> Table:
        from grundy.engines.tables.grid_table import GridTable, Source

        self.require_settings()
        return GridTable(self, budget, Source(self.function, self.keywords))

    def landmarks(self) -> Iterable[int]:
        from grundy.core.fingerprint import numbers_in

        return numbers_in(self.identity())

    def fingerprint(self) -> str:
        from grundy.core.fingerprint import fingerprint

        return f"rule {self.title} {fingerprint([self.function, self.extras, self.keywords])}"

    def identity(self) -> object:
        return self.function, self.extras, self.keywords

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in self.keywords.items())
        return f"{self.title}.using({settings})" if settings else self.title


def takes_text(parameter: inspect.Parameter) -> bool:
    return parameter.annotation is str or parameter.annotation == "str"


def _coordinate(number: Any) -> int:
    try:
        whole = int(number) if isinstance(number, float) and number.is_integer() else index(number)
    except TypeError:
        raise BadInput(f"the coordinate {number!r:.40} is not a whole number") from None
    if whole < 0:
        raise BadInput(f"the coordinate {whole} is negative")
    return int(whole)


def _any_position(part: Any) -> Hashable:
    if isinstance(part, Split | Labelled | range) or part is WIN:
        raise BadInput(f"{part!r:.60} is an option, and can't be part of a split")
    if hasattr(part, "__index__") or (isinstance(part, float) and part.is_integer()):
        return _coordinate(part)
    if isinstance(part, float):
        raise BadInput(f"{part!r} is not a whole number; divide with //, or use a Fraction")
    try:
        hash(part)
    except TypeError:
        raise BadInput(
            f"{part!r:.60} is not hashable, so it can't be a position; use a tuple or a "
            "frozenset for one position, and grundy.split for several"
        ) from None
    return part  # type: ignore[no-any-return]
