"""The labels of a family of moves. Lifting keeps only their numbers, so the source is read."""

from __future__ import annotations

import ast
import re
from collections.abc import Hashable, Iterator
from typing import TypeAlias

from grundy.ir.logic import Family
from grundy.ir.nodes import Constant, Number

# A label with a slot for each natural number in it: text, a bare slot, or a tuple of forms.
Form: TypeAlias = "str | type[int] | tuple[Form, ...]"

_SLOT = "\0"
_NUMERAL = re.compile("[0-9]+")


def labelled(family: Family) -> tuple[Form, tuple[Number, ...]] | None:
    """The form of a family's labels, and what fills it. None where its line does not show them.

    Numerals in the text get slots too, so that labels are equal only if their forms are.
    """
    given, filling = list(family.label or ()), list[Number]()

    def slot() -> str:
        filling.append(given.pop(0))
        return _SLOT

    def numeral(found: re.Match[str]) -> str:
        if str(int(found[0])) != found[0]:
            raise ValueError
        filling.append(Constant(int(found[0])))
        return _SLOT

    def text(node: ast.expr) -> str:
        match node:
            case ast.Constant(str(words)) if _SLOT not in words:
                return _NUMERAL.sub(numeral, words)
            case ast.FormattedValue(_, -1, None):
                return slot()
            case ast.JoinedStr(pieces) if 2 * _SLOT not in (whole := "".join(map(text, pieces))):
                return whole
        raise ValueError

    def form(node: ast.expr) -> Form:
        match node:
            case ast.Tuple(items):
                return tuple(map(form, items))
            case ast.Constant(str()) | ast.JoinedStr():
                return text(node)
        slot()
        return int

    line = family.source.text if family.source else ""
    try:
        (call,) = (
            node
            for node in ast.walk(ast.parse(line.strip()))
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("move", "grundy.move")
        )
        found = form(call.args[0])
    except (SyntaxError, ValueError, IndexError):
        return None
    return None if given else (found, tuple(filling))


def form_of(label: Hashable) -> Form | None:
    """The form of a label that a rule gave."""
    if type(label) is tuple:
        forms = tuple(form for item in label if (form := form_of(item)) is not None)
        return forms if len(forms) == len(label) else None
    if type(label) is str:
        return _NUMERAL.sub(_SLOT, label)
    return int if type(label) is int else None


def filled(form: Form, numbers: Iterator[int]) -> Hashable:
    if isinstance(form, tuple):
        return tuple(filled(item, numbers) for item in form)
    if isinstance(form, str):
        return re.sub(_SLOT, lambda _: str(next(numbers)), form)
    return next(numbers)
