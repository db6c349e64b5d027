"""A game whose options come from a user's Python function."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial, update_wrapper
from itertools import islice
from typing import Any, overload

from grundy.core.errors import BadInput, LimitMet, user_error
from grundy.core.game import Game, checked_term
from grundy.core.offers import Interpreted, StoredAs, UserCode
from grundy.core.options import WIN, Labelled, Option, Parts, Split, State, parts_of, unlabel
from grundy.core.presentation import Presentation, show_plainly
from grundy.core.space import Space
from grundy.core.unlisted import Copies, Unlisted, terms_of
from grundy.engines.offers import Program, Searchable
from grundy.games.rule_positions import any_position, coordinate, is_beyond_floats
from grundy.games.rule_shortcuts import RuleShortcuts
from grundy.games.starred import without_listing

# A user's function, of whatever arguments.
Function = Callable[..., Any]
Keywords = dict[str, object]
_LINES_AN_OPTION = 60
_MOST_ITEMS = 1_000_000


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
    def __init__(
        self,
        function: Function,
        valid: Function | None,
        canonical: Function | None,
        keywords: Keywords,
    ) -> None:
        if not callable(function) or isinstance(function, Rule):
            raise BadInput(f"a rule must be a function, not {function!r:.60}")
        update_wrapper(self, function, updated=())
        self.given = function
        # A cache may hand out one iterator twice, and the tables remember values anyway.
        self.function = inspect.unwrap(function, stop=lambda f: not hasattr(f, "cache_info"))
        self.keywords = keywords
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
        text = not self.spreads and takes_text(positional[0])
        coordinates = None if self.any_length or text else len(positional)
        example = "text" if text else ",".join(["5"] * (coordinates or 2))
        self.presentation = Presentation("text" if text else "any", example)
        self.call = self.bound(self.function)
        chosen = canonical and self.guarded(canonical, "canonical")
        self.space = Space(
            coordinates,
            names=tuple(p.name for p in positional) if coordinates else None,
            valid=valid and self.guarded(valid, "valid"),
            canonical=chosen and (lambda position: self.check(chosen(position))),
            rows=self.any_length,
            sparse=True,
            may_cycle=True,
        )

    def using(self, **keywords: object) -> Rule:
        """The same rule with its keyword-only parameters set."""
        for key in keywords:
            if key not in self.own:
                known = f"it has {', '.join(self.own)}" if self.own else "those come after a *"
                raise self.mistake(f"it has no parameter {key!r} of its own ({known})")
        for key, value in keywords.items():
            if isinstance(value, Iterator):
                keywords[key] = items = tuple(islice(value, _MOST_ITEMS + 1))
                if len(items) > _MOST_ITEMS:
                    raise self.mistake(f"{key} is a very long iterator; give a range or a list")
        return Rule(self.given, *self.extras, self.keywords | keywords)

    def __call__(self, *position: State, **keywords: object) -> Option:
        return self.function(*position, **self.keywords | keywords)

    def keywords_of(self, function: Function) -> Keywords:
        """Those of the game's parameters that one of its functions names."""
        names: Iterable[str] = ()
        with suppress(TypeError, ValueError):
            names = inspect.signature(function).parameters
        defaults = {name: p.default for name, p in self.own.items() if p.default is not p.empty}
        settings = self.keywords if function is self.function else defaults | self.keywords
        return {key: value for key, value in settings.items() if key in names}

    def bound(self, function: Function) -> Callable[[State], Option]:
        """One of the game's functions, as a function of one position."""
        keywords = self.keywords_of(function)
        call = without_listing(function) if function is self.function else function
        call = partial(call, **keywords) if keywords else call
        return (lambda position: call(*position)) if self.spreads else call

    def guarded(self, function: Function, role: str) -> Callable[[State], State]:
        call = self.bound(function)

        def guarded_call(position: State) -> State:
            try:
                return call(position)
            except Exception as error:
                context = f"`{role}` of {self.title} at position {show_plainly(position)}"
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

    def check(self, part: State) -> State:
        kind = type(part)
        if self.spreads:
            if kind is not tuple or not (self.any_length or len(part) == self.coordinates):
                raise BadInput(
                    f"{part!r:.60} is not a tuple of {self.coordinates or 'some'} numbers"
                )
            for number in part:
                if type(number) is not int or number < 0:
                    part = tuple(map(coordinate, part))
                    break
        elif kind is int:
            if part < 0:
                raise BadInput(f"the heap {show_plainly(part)} is negative")
        elif kind is not str:
            part = any_position(part)
        if self.space.valid is not None and not self.space.valid(part):
            raise BadInput(f"{show_plainly(part)} is not a valid position")
        return part

    def admit(self, position: State) -> State:
        self.require_settings()
        try:
            return self.check(tuple(position) if type(position) is list else position)
        except BadInput as error:
            if error.__cause__ is not None:
                raise
            example = self.presentation.example
            if self.spreads and type(position) is int:
                example += f", or .at(({example})) in Python"
            raise self.mistake(f"{error}; a position is written like {example}") from None

    def unchecked_options(self, position: State) -> Iterable[Option]:
        if is_beyond_floats(position):
            return self.options(position)
        options = self.call(position)
        if type(options) is str:
            raise TypeError
        return (options,) if type(options) is range else options

    def options(self, position: State) -> Iterator[Option]:
        options, exact = None, is_beyond_floats(position)
        try:
            options = self.call(position)
            if not isinstance(options, Iterable) or isinstance(options, str):
                raise BadInput(f"it returned {options!r:.40}; yield the options, or return a list")
            for option in [options] if type(options) is range else options:
                yield self.checked(option, exact)
        except (LimitMet, MemoryError):
            raise
        except BadInput as error:
            if error.__cause__ is not None:
                raise
            line = getattr(getattr(options, "gi_frame", None), "f_lineno", None)
            raise self.mistake(str(error), show_plainly(position), line) from None
        except (Exception, SystemExit) as error:
            context = f"{self.title} at position {show_plainly(position)}"
            if type(position) is tuple and not self.spreads and isinstance(error, TypeError):
                context += " (a tuple is one position; grundy.split makes several)"
            raise user_error(error, self.function, context) from error

    def checked(self, labelled: Option, exact: bool) -> Option:
        """An option with its parts as positions. With `exact`, a float is a mistake."""
        label, option = unlabel(labelled)
        for term in terms_of(parts_of(option)) if exact else ():
            part = term.position if type(term) is Copies else term
            if float in map(type, part if type(part) is tuple else [part]):
                raise BadInput(f"{part!r:.60} is a float, rounded at this size; divide with //")
        if type(option) is Split and isinstance(option.parts, Unlisted):
            option = Split(*(checked_term(t, self.check, self.space) for t in option.parts.terms))
        elif type(option) is Split:
            option = Split(*map(self.check, option.parts))
        elif type(option) is range:
            for heap in (option[0], option[-1]) if option else ():
                self.check(heap)
        elif option is not WIN:
            option = self.check(option)
        return option if label is None else Labelled(label, option)

    def for_misere(self, positions: Parts) -> Parts:
        if self.offers_wins:
            raise self.mistake("a rule that uses WIN has no misère form")
        return positions

    @cached_property
    def offers_wins(self) -> bool:
        """Whether the code can reach WIN, which a search that stops early might never meet."""
        from grundy.core.fingerprint import can_reach

        return can_reach([self.function, self.keywords], WIN)

    @property
    def code(self) -> list[object]:
        """The functions and parameters, from which all else that the rule reads is reached."""
        return [self.function, self.extras, self.keywords]

    @cached_property
    def key(self) -> Hashable:
        from grundy.core.fingerprint import snapshot

        functions = [f if isinstance(f, Hashable) else id(f) for f in (self.function, *self.extras)]
        return *functions, snapshot(sorted(self.keywords.items()))

    def strategies(self) -> Iterator[object]:
        from grundy.core.fingerprint import fingerprint, snapshot
        from grundy.core.first_fingerprint import first_fingerprint
        from grundy.games.spent_iterators import SpentIterators

        self.require_settings()
        yield Interpreted(self.unchecked_options, self.check, _LINES_AN_OPTION)
        guard = SpentIterators(self, self.code, self.mistake)
        yield UserCode(lambda: snapshot(self.code), guard.before, guard.after)
        yield StoredAs(
            lambda: f"function {fingerprint(self.code)}",
            lambda: f"rule {self.title} {first_fingerprint([self.given, *self.code[1:]])}",
        )
        valid, canonical = (f and (f, self.keywords_of(f)) for f in self.extras)
        yield Searchable((self.function, self.keywords), valid, canonical, self.spreads)
        program = None
        if self.coordinates is not None:
            yield (program := Program(self.function, self.keywords, self.coordinates, valid))
        yield RuleShortcuts(self.call, self.check, self.checked, program)

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in self.keywords.items())
        return f"{self.title}.using({settings})" if settings else self.title


def takes_text(parameter: inspect.Parameter) -> bool:
    return parameter.annotation is str or parameter.annotation == "str"
