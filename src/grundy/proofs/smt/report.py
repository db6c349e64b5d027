"""A finished proof, as a script for another solver and as an argument in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from grundy.ir import nodes as ir
from grundy.ir.law_terms import Definition, binary, compare, plus
from grundy.ir.phrases import Phrases, point
from grundy.proofs.claim import Claim
from grundy.proofs.ending import Ending
from grundy.proofs.obligations import VALUE, coordinates
from grundy.proofs.smt.goal import Goal, Witness
from grundy.proofs.smt.script import Script, comment
from grundy.proofs.smt.terms import Term, Terms

_MOST_SHOWN = 8
_SYMBOLS: Mapping[str, ir.Operator] = {"div": "//", "mod": "%", "mul": "*"}


def certificate(claim: Claim, ending: Ending, goals: Sequence[Goal]) -> str:
    names = claim.moves.coordinates
    lines = [
        comment(f"A proof of a law of {claim.of}, at the positions {point(names)}."),
        comment("Each query asks for a counterexample, and each must be answered unsat."),
        comment("The law and the rule are written into the queries, with constants folded."),
        comment(ending.words(names)),
        "(set-logic ALL)",
    ]
    for goal in goals:
        obligation, script = goal.obligation, Script(goal.t)
        for formula in goal.formulas:
            script.add(formula)
        lines += ["", comment(f"To show: {obligation.words}.")]
        lines += [comment(str(obligation.source))] if obligation.source else []
        if goal.witnesses:
            lines.append(comment("It is asserted of each of some chosen moves that it won't do."))
        lines += ["(push 1)", *script.lines, "(check-sat)", "(pop 1)"]
    return "\n".join(lines) + "\n"


def argument(claim: Claim, ending: Ending, goals: Sequence[Goal]) -> list[str]:
    names = claim.moves.coordinates
    if claim.convention is not None:
        shown = dict.fromkeys(goal.obligation.words for goal in goals if goal.obligation.refutes)
        return [ending.words(names), f"At each position that it applies to: {'; '.join(shown)}."]
    phrases = Phrases(Definition(coordinates(claim), ir.Constant(0)), names)
    value = phrases.fresh("vuw")
    reaching = [goal for goal in goals if goal.obligation.kind == "reaches"][-1]
    if claim.of == "outcomes":
        wins, keeps = "From every N-position, {} leads to P", "No move leads from P to P"
    else:
        wins = f"For each {value} below a position's value, {{}} has the value {value}"
        keeps = "No move keeps the value"
    if claim.ended:
        wins = wins.replace("N-position", "N-position with a move")
    witnesses = (_move(reaching, w, phrases, value) for w in reaching.witnesses)
    moves = list(dict.fromkeys(witnesses))
    if not moves:
        found = wins.format("some move") + "."
    else:
        more = f"; and {len(moves) - _MOST_SHOWN} more" if moves[_MOST_SHOWN:] else ""
        which = "one of these moves" if moves[1:] else "this move"
        found = f"{wins.format(which)}: {'; '.join(moves[:_MOST_SHOWN])}{more}."
    sources = (goal.obligation.source for goal in goals if goal.obligation.kind == "avoids")
    lines = [str(line) for line in sorted({source.line for source in sources if source})]
    where = f" of line{'s' * (len(lines) > 1)} {', '.join(lines)}" if lines else ""
    return [
        "The rule raises nothing, and every option is a position.",
        ending.words(names),
        found,
        f"{keeps}: for each move{where}, the conditions for that contradict each other.",
    ]


def _move(goal: Goal, witness: Witness, phrases: Phrases, value: str) -> str:
    def say(number: ir.Number) -> str:
        return phrases.number(_number(goal.t, goal.reader.number(number, witness.scope), value))

    def parts(option: ir.Parts) -> Iterator[str]:
        for part in option.parts:
            if isinstance(part, ir.Copies):
                yield f"{say(part.count)} copies of {point(map(say, part.position.coordinates))}"
            elif isinstance(part, ir.Position):
                yield point(map(say, part.coordinates))

    option = witness.family.option
    if not isinstance(option, ir.Parts):
        return "WIN"
    return f"to {' and '.join(parts(option)) or 'nothing'}"


def _number(t: Terms, term: Term, value: str) -> ir.Number:
    """A term as an expression whose variables are all inputs, which keep their names in words."""
    if term.op == "sum":
        weights, constant = term.linear
        for x, weight in weights.items():
            if x.op == "div" and (divisor := x.args[1].constant) and weight % divisor == 0:
                # A multiple of a quotient reads better by way of the remainder.
                laps = weight // divisor
                rest = _number(t, t.sum([(term, 1), (x, -weight), (x.args[0], laps)]), value)
                remainder = binary(_number(t, x.args[0], value), "%", divisor)
                return plus(rest, binary(-laps, "*", remainder))
        return plus(*(binary(w, "*", _number(t, x, value)) for x, w in weights.items()), constant)
    if term.op == "var":
        return ir.Input(value if t.names[term] == VALUE.name else t.names[term])
    if term.op == "ite":
        test, then, otherwise = term.args
        if t.at_most(then, otherwise) is test or t.at_most(otherwise, then) is test:
            sides = _number(t, then, value), _number(t, otherwise, value)
            return ir.Binary("min" if t.at_most(then, otherwise) is test else "max", *sides)
        return ir.Choice(_test(t, test, value), *(_number(t, x, value) for x in term.args[1:]))
    args = [_number(t, x, value) for x in term.args]
    if term.op == "root":
        return ir.Unary("isqrt", *args)
    if term.op == "pow":
        return ir.Binary("**", ir.Constant(term.numbers[0]), *args)
    return ir.Binary(_SYMBOLS[term.op], *args)


def _test(t: Terms, term: Term, value: str) -> ir.Condition:
    if term.op in ("le", "eq"):
        weights, constant = term.args[0].linear
        left = t.sum((x, weight) for x, weight in weights.items() if weight > 0)
        right = t.sum(((x, -weight) for x, weight in weights.items() if weight < 0), -constant)
        sides = _number(t, left, value), _number(t, right, value)
        return compare(sides[0], "<=" if term.op == "le" else "==", sides[1])
    if term.op == "exists":
        return compare(ir.Input("the rule's test"), "==", ir.Input("true"))
    parts = tuple(_test(t, x, value) for x in term.args)
    return ir.Not(*parts) if term.op == "not" else (ir.And if term.op == "and" else ir.Or)(parts)
