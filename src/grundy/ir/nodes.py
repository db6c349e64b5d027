"""The nodes of the language. Numbers are exact, and every operation has Python's meaning.

An operation that would raise in Python, such as a division by zero, fails as `Fail` does.
"""

from __future__ import annotations

from typing import ClassVar, Literal, dataclass_transform

Operator = Literal["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^", "min", "max", "gcd"]
UnaryOperator = Literal["-", "~", "abs", "isqrt", "bit_length", "bit_count"]
Relation = Literal["==", "!=", "<", "<=", ">", ">="]


@dataclass_transform(frozen_default=True)
class Node:
    """An immutable record. Dataclasses would add a sixth to the time of a small question."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        type.__setattr__(cls, "__match_args__", tuple(cls.__annotations__))

    def __init__(self, *fields: object) -> None:
        vars(self).update(zip(self.__match_args__, fields, strict=True))
        vars(self).update(_fields=fields, _hash=hash((type(self), fields)))

    @property
    def fields(self) -> tuple[object, ...]:
        return tuple(vars(self)["_fields"])

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node is immutable")

    def __hash__(self) -> int:
        return int(vars(self)["_hash"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.fields == other.fields

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.fields))})"


class Number(Node):
    """An expression whose value is an integer."""


class Condition(Node):
    """An expression that is true or false."""


class Statement(Node):
    """A step of a function."""


Block = tuple[Statement, ...]


class Constant(Number):
    value: int


class Variable(Number):
    """A parameter of a function, or a name that it assigns to."""

    name: str


class Input(Number):
    """A number from outside the program, such as a rule's keyword or a global that it reads."""

    name: str


class Unary(Number):
    operator: UnaryOperator
    operand: Number


class Binary(Number):
    operator: Operator
    left: Number
    right: Number


class Choice(Number):
    """Only the chosen side is evaluated."""

    condition: Condition
    then: Number
    otherwise: Number


class Item(Number):
    """An item of one of the program's arrays. It fails unless 0 <= index < its size."""

    array: str
    index: Number


class Size(Number):
    array: str


class Call(Number):
    """What one of the program's functions returns."""

    function: str
    arguments: tuple[Number, ...]


class Compare(Condition):
    relation: Relation
    left: Number
    right: Number


class Member(Condition):
    """Whether a number is in one of the program's arrays, which is in ascending order."""

    number: Number
    array: str


class Not(Condition):
    operand: Condition


class And(Condition):
    """Evaluated from the left, as far as needed. With no operands it is true."""

    operands: tuple[Condition, ...]


class Or(Condition):
    """Evaluated from the left, as far as needed. With no operands it is false."""

    operands: tuple[Condition, ...]


class Assign(Statement):
    name: str
    value: Number


class If(Statement):
    condition: Condition
    then: Block
    otherwise: Block


class While(Statement):
    condition: Condition
    body: Block


class Return(Statement):
    value: Number


class Function(Node):
    name: str
    parameters: tuple[str, ...]
    body: Block
