"""Turn the statement of a law into plain functions, loops and arrays."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from grundy.ir import law_terms as terms
from grundy.ir import prime_terms
from grundy.ir.law_terms import K, all_of, any_of, binary, compare, default_names, plus
from grundy.ir.nodes import (
    And,
    Assign,
    Binary,
    Block,
    Call,
    Choice,
    Compare,
    Condition,
    Constant,
    Function,
    If,
    Input,
    Item,
    Not,
    Number,
    Or,
    Return,
    Statement,
    Unary,
    Variable,
    While,
    walk,
)

_ZERO, _ONE = Constant(0), Constant(1)
_TOTAL, _SCALE, _LAPS, _CELL, _STATE = map(Variable, ("total", "scale", "laps", "cell", "state"))
_INDEX, _LIMIT, _HIGH, _LOW = map(Variable, ("index", "limit", "high", "low"))
_REST, _PRIME = Variable("rest"), Variable("prime")


class Lowered(NamedTuple):
    """Each function calls only earlier ones, `least_prime` and `prime_count`. The last is `law`."""

    functions: tuple[Function, ...]
    arrays: Mapping[str, Sequence[int]]


def lower(definition: terms.Definition) -> Lowered:
    """No name in the result comes from the definition, so its names may be anything."""
    lowering = _Lowering(definition)
    law = Function("law", lowering.parameters, lowering.looped(definition.body))
    return Lowered((*lowering.functions, law), lowering.arrays)


def _bump(variable: Variable, *more: Number) -> Assign:
    return Assign(variable.name, plus(variable, *more))


class _Lowering:
    """`k`, wherever it is passed, is the plain expression that Bound stands for."""

    def __init__(self, definition: terms.Definition) -> None:
        inputs = [p.name for p in definition.parameters if isinstance(p, Input)]
        given = [p.name for p in definition.parameters if isinstance(p, Variable)]
        self.coordinates = tuple(map(Variable, default_names(len(given))))
        self.variables = dict(zip(given, self.coordinates, strict=True))
        self.inputs = {name: Variable(f"input{place}") for place, name in enumerate(inputs)}
        self.parameters = tuple(v.name for v in (*self.inputs.values(), *self.coordinates))
        self.functions: list[Function] = []
        self.arrays: dict[str, Sequence[int]] = {}

    def call(self, stem: str, body: Block, **arguments: Number) -> Number:
        """A call of a function with this body, which sees the law's parameters if it uses them."""
        used = {node.name for node in walk(body) if isinstance(node, Variable)}
        passed = {name: Variable(name) for name in self.parameters if name in used} | arguments
        name = next((f.name for f in self.functions if f.body == body), None)
        if name is None:
            name = f"{stem}{len(self.functions)}"
            self.functions.append(Function(name, tuple(passed), body))
        return Call(name, tuple(passed.values()))

    def array(self, stem: str, entries: Sequence[int]) -> str:
        name = f"{stem}{len(self.arrays) or ''}"
        self.arrays[name] = entries
        return name

    def looped(self, term: Number) -> Block:
        """A whole law, with any recursion as a loop."""
        if isinstance(term, terms.Shift):
            n = self.coordinates[0]
            before = If(compare(n, "<", term.first), (Return(terms.SILENT),), ())
            return (before, _bump(n, Constant(-term.first)), *self.looped(term.body))
        if not any(isinstance(node, terms.Recur) for node in walk(term)):
            primes = dict.fromkeys(
                n.prime for n in walk(term) if isinstance(n, prime_terms.PrimeIndex)
            )
            beyond = (compare(self.value(p, K), ">", prime_terms.PRIMES_COUNTED) for p in primes)
            silences = (If(each, (Return(terms.SILENT),), ()) for each in beyond)
            return (*silences, *self.block(term, K, False))
        loop = While(And(()), self.block(term, K, True))
        return Assign(_TOTAL.name, _ZERO), Assign(_SCALE.name, _ONE), loop

    def block(self, term: Number, k: Number, looping: bool) -> Block:
        """Statements that return a term, or in a loop perhaps move on to a smaller position."""
        match term:
            case terms.Cases(cases, otherwise):
                branches = [(self.test(c, k), self.block(v, k, looping)) for c, v in cases]
                return _chain(branches, self.block(otherwise, k, looping))
            case terms.Except(general, subject, pairs):
                value = self.value(subject, k)
                each = tuple(
                    If(compare(value, "==", at), self.block(Constant(cell), k, looping), ())
                    for at, cell in pairs
                )
                near = If(compare(value, "<=", max(pairs)[0]), each, ())
                return (*((near,) if each[1:] else each), *self.block(general, k, looping))
            case terms.Residues(subject, branches):
                return self.residues(self.value(subject, k), branches, looping)
            case terms.Shortcut(_, computed):
                return self.block(computed, k, looping)
            case terms.Recur(factor, argument, rest) if looping:
                steps = [
                    _bump(_TOTAL, binary(_SCALE, "*", self.value(rest, k))),
                    Assign(_SCALE.name, binary(factor, "*", _SCALE)),
                    Assign(self.coordinates[0].name, self.value(argument, k)),
                ]
                return tuple(step for step in steps if step.value != Variable(step.name))
        value = self.value(term, k)
        return (Return(plus(_TOTAL, binary(_SCALE, "*", value)) if looping else value),)

    def residues(
        self, subject: Number, branches: Sequence[tuple[int, int, Number]], looping: bool
    ) -> Block:
        modulus = min(branch[0] for branch in branches)
        if len(branches) == 1:
            return self.block(branches[0][2], binary(subject, "//", modulus), looping)
        ordered = sorted(branches, key=lambda branch: branch[1] % modulus)
        *tested, (_, last) = (
            (
                compare(binary(subject, "%", modulus), "==", residue),
                self.residues(subject, list(group), looping),
            )
            for residue, group in groupby(ordered, lambda branch: branch[1] % modulus)
        )
        return _chain(tested, last)

    def value(self, term: Number, k: Number) -> Number:
        match term:
            case Constant():
                return term
            case Variable(name):
                return self.variables[name]
            case Input(name):
                return self.inputs[name]
            case terms.Bound():
                return k
            case Unary(operator, operand):
                return Unary(operator, self.value(operand, k))
            case Binary(symbol, left, right):
                return Binary(symbol, self.value(left, k), self.value(right, k))
            case Choice(condition, then, otherwise):
                return Choice(
                    self.test(condition, k), *(self.value(t, k) for t in (then, otherwise))
                )
            case terms.Lookup(entries, index):
                return Item(self.array("CELLS", entries), self.value(index, k))
            case terms.Surd(whole, sign, square, divisor, factor):
                return _surd(whole, sign, square, divisor, self.value(factor, k))
            case terms.Trailing(bit, operand):
                x = self.value(operand, k)
                after = plus(x, bit)
                lowest = Unary("bit_length", Binary("&", after, Unary("-", after)))
                return plus(lowest, -1) if bit else binary(plus(lowest, -1), "max", 0)
            case terms.Automaton(operands=operands):
                read = {f"x{place}": self.value(x, k) for place, x in enumerate(operands)}
                return self.call("automaton", self.automaton(term, list(read)), **read)
            case prime_terms.Multiplicity(base, operand):
                body = (*_divide_out(Constant(base)), Return(_INDEX))
                return self.call("exponent", body, rest=self.value(operand, k))
            case prime_terms.PrimeFactor("least", operand):
                return Call("least_prime", (self.value(operand, k),))
            case prime_terms.PrimeFactor(_, operand):
                return self.call("greatest", _over_primes(1, _PRIME), rest=self.value(operand, k))
            case prime_terms.PrimeIndex(prime):
                return Call("prime_count", (self.value(prime, k),))
            case prime_terms.OverPrimes(symbol, each, operand):
                total = Binary(symbol, _TOTAL, self.value(each, _INDEX))
                body = _over_primes(int(symbol == "*"), total)
                return self.call("over_primes", body, rest=self.value(operand, k))
            case terms.Recurrent(index=index):
                start, step, first = _recurrence(term)
                loop = While(compare(_INDEX, ">", 0), (*step, _bump(_INDEX, Constant(-1))))
                return self.call("term", (*start, loop, Return(first)), index=self.value(index, k))
            case terms.Rank(listed, rising, limit):
                bound = self.value(limit, k)
                early = (Choice(compare(item, "<", bound), _ONE, _ZERO) for item in listed)
                return plus(*early, *(self.rank(each, bound) for each in rising))
            case terms.Symmetric(body):
                a, b = self.coordinates
                order = {a.name: Binary("min", a, b), b.name: Binary("max", a, b)}
                return self.call("ordered", self.block(body, K, False), **order)
            case terms.Repeats():
                return self.call("reduced", self.repeats(term))
            case terms.Cases() | terms.Except() | terms.Residues() | terms.Shortcut():
                if isinstance(k, terms.Bound):
                    return self.call("cases", self.block(term, K, False))
                return self.call("cases", self.block(term, _INDEX, False), index=k)
        raise TypeError(f"{type(term).__name__} can't stand here in a law")

    def test(self, condition: Condition, k: Number) -> Condition:
        match condition:
            case Compare(relation, left, right):
                return Compare(relation, self.value(left, k), self.value(right, k))
            case Not(operand):
                return Not(self.test(operand, k))
            case And(operands) | Or(operands):
                return type(condition)(tuple(self.test(operand, k) for operand in operands))
            case terms.Among(subjects, rows):
                values = [self.value(subject, k) for subject in subjects]
                return any_of(
                    all_of(compare(x, "==", item) for x, item in zip(values, row, strict=True))
                    for row in rows
                )
            case terms.Some((*_, last) as comparisons):
                least = self.rank(
                    last.right, plus(self.value(last.left, k), +(last.relation == "<"))
                )
                holds = Choice(self.test(all_of(comparisons), _INDEX), _ONE, _ZERO)
                return compare(self.call("holds", (Return(holds),), index=least), "==", 1)
        raise TypeError(f"{type(condition).__name__} can't stand in a law")

    def rank(self, term: Number, limit: Number) -> Number:
        """The least k at which a rising term reaches a limit. No term far beyond is computed."""
        onward = _bump(_LOW, _ONE)
        body: Block
        match term:
            case Binary("+" | "-" as sign, inner, Constant(value)):
                return self.rank(inner, plus(limit, -value if sign == "+" else value))
            case terms.Surd(whole, sign, square, divisor, factor) if factor in _LEADS:
                norm = whole * whole - square
                turn = 1 if norm > 0 else -1
                inverse = turn * divisor * whole, -turn * sign, square * divisor**2, abs(norm)
                below = plus(_surd(*inverse, _LIMIT), 1 - _LEADS.index(factor))
                body = (Return(Choice(compare(_LIMIT, ">", 0), binary(below, "max", 0), _ZERO)),)
                return self.call("rank", body, limit=limit)
            case terms.Recurrent(index=terms.Bound()):
                start, step, first = _recurrence(term)
                body = (*start, While(compare(first, "<", _LIMIT), (*step, onward)))
            case _ if any(map(_is_exponential, walk(term))):
                body = (While(compare(self.value(term, _LOW), "<", _LIMIT), (onward,)),)
            case _:
                short = compare(self.value(term, _INDEX), "<", _LIMIT)
                halve = If(
                    short, (Assign(_LOW.name, plus(_INDEX, 1)),), (Assign(_HIGH.name, _INDEX),)
                )
                middle = Assign(_INDEX.name, binary(plus(_LOW, _HIGH), "//", 2))
                body = (
                    Assign(_INDEX.name, _ONE),
                    While(short, (_bump(_INDEX, _INDEX),)),
                    Assign(_HIGH.name, _INDEX),
                    While(compare(_LOW, "<", _HIGH), (middle, halve)),
                )
        return self.call("rank", (Assign(_LOW.name, _ZERO), *body, Return(_LOW)), limit=limit)

    def automaton(self, term: terms.Automaton, names: Sequence[str]) -> Block:
        """Raise the weight of a place above all the numbers, then read them on the way down."""
        numbers = list(map(Variable, names))
        up: Block = (Assign(_HIGH.name, binary(term.radix, "*", _HIGH)),)
        down: Block = (Assign(_HIGH.name, binary(_HIGH, "//", term.radix)),)
        start: Block = (Assign(_HIGH.name, _ONE), Assign(_STATE.name, _ZERO))
        if term.base == terms.FIBONACCI:
            gap = Assign(_LOW.name, Binary("-", _HIGH, _LOW))
            up, down = (_bump(_HIGH, _LOW), gap), (gap, _bump(_HIGH, binary(-1, "*", _LOW)))
            start += (Assign(_LOW.name, _ONE),)
        place: Number = _STATE
        for x in numbers:
            place = plus(binary(term.radix, "*", place), binary(x, "//", _HIGH))
        moves = self.array("NEXT", [state for row in term.transitions for state in row])
        read = [Assign(x.name, binary(x, "%", _HIGH)) for x in numbers]
        return (
            *start,
            While(any_of(compare(_HIGH, "<=", x) for x in numbers), up),
            While(compare(_HIGH, ">", 1), (*down, Assign(_STATE.name, Item(moves, place)), *read)),
            Return(Item(self.array("OUTPUTS", term.outputs), _STATE)),
        )

    def repeats(self, term: terms.Repeats) -> Block:
        axes = [a for a in zip(self.coordinates, term.steps, term.starts, strict=True) if a[1]]
        laps, *others = (binary(plus(x, -start), "//", step) for x, step, start in axes)
        for other in others:
            laps = Binary("min", laps, other)
        back = (_bump(x, binary(-step, "*", _LAPS)) for x, step, _ in axes)
        reduced = (Assign(_LAPS.name, binary(laps, "max", 0)), *back)
        if not term.saltus:
            return (*reduced, *self.block(term.base, K, False))
        risen = plus(_CELL, binary(term.saltus, "*", _LAPS))
        cell = Assign(_CELL.name, self.value(term.base, K))
        return (*reduced, cell, Return(Choice(compare(_CELL, "<", 0), _CELL, risen)))


_LEADS = tuple(plus(K, lead) for lead in range(3))


def _chain(branches: Sequence[tuple[Condition, Block]], otherwise: Block) -> Block:
    """The first branch whose condition holds, nested only where a branch does not return."""
    for condition, block in reversed(branches):
        if isinstance(block[-1], Return):
            otherwise = (If(condition, block, ()), *otherwise)
        else:
            otherwise = (If(condition, block, otherwise),)
    return otherwise


def _divide_out(base: Number) -> Block:
    """Divide `rest` by a base as often as it goes, and count in `index`."""
    goes = all_of([compare(_REST, ">", 0), compare(binary(_REST, "%", base), "==", 0)])
    step = Assign(_REST.name, binary(_REST, "//", base)), _bump(_INDEX, _ONE)
    return Assign(_INDEX.name, _ZERO), While(goes, step)


def _over_primes(start: int, total: Number) -> Block:
    """Update `total` for each `prime` of `rest`, in ascending order, with its exponent `index`."""
    prime = Assign(_PRIME.name, Call("least_prime", (_REST,)))
    loop = While(compare(_REST, ">", 1), (prime, *_divide_out(_PRIME), Assign(_TOTAL.name, total)))
    return Assign(_TOTAL.name, Constant(start)), loop, Return(_TOTAL)


def _is_exponential(node: object) -> bool:
    match node:
        case Binary("**" | "<<", _, exponent):
            return not isinstance(exponent, Constant)
    return isinstance(node, terms.Recurrent)


def _surd(whole: int, sign: int, square: int, divisor: int, factor: Number) -> Number:
    root = Unary("isqrt", Binary("*", Constant(square), Binary("**", factor, Constant(2))))
    rounding = binary(factor, "min", 1)
    signed = [root] if sign > 0 else [binary(-1, "*", root), binary(-1, "*", rounding)]
    return binary(plus(binary(whole, "*", factor), *signed), "//", divisor)


def _recurrence(term: terms.Recurrent) -> tuple[list[Statement], list[Statement], Variable]:
    """Statements that start a window of terms, those that slide it, and its first variable."""
    window = [Variable(f"x{place}") for place in range(len(term.seeds) + 1)]
    weighted = (binary(w, "*", x) for w, x in zip(term.weights, window[-2::-1], strict=True))
    step: list[Statement] = [Assign(window[-1].name, plus(*weighted, term.constant))]
    step += [Assign(x.name, after) for x, after in pairwise(window)]
    seeds = zip(window, term.seeds, strict=False)
    return [Assign(x.name, Constant(seed)) for x, seed in seeds], step, window[0]
