"""Join the pieces of a law into the shortest statement."""

from collections.abc import Iterable
from itertools import product

from grundy.core.cells import N_CELL, P_CELL
from grundy.core.values import Quantity
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import ABSENT, Among, all_of, any_of
from grundy.ir.nodes import And, Choice, Compare, Condition, Constant, Number, Or, walk

_MOST_CONJUNCTIONS = 2


def by_guard(
    pairs: Iterable[tuple[Condition, Number]], otherwise: Number | None, of: Quantity
) -> Number:
    """Cases, with equal terms together. Where two guards hold, their terms must agree.

    With no `otherwise`, the guards cover every position that exists.
    """
    groups: dict[Number, list[Condition]] = {}
    for guard, term in pairs:
        groups.setdefault(term, []).append(guard)
    cases = [(union(guards), term) for term, guards in groups.items()]
    if of == "outcomes" and (losing := _losing(cases, otherwise)) is not None:
        return terms.losing_if(losing)
    if otherwise is None:
        # A case that goes on for ever is the one to leave to "otherwise".
        endless = [term for guard, term in cases if len(cases) == 1 or _is_endless(guard)]
        otherwise = endless[-1] if endless else ABSENT
        cases = [case for case in cases if case[1] != otherwise]
    match cases, otherwise:
        case [(guard, term)], terms.Cases([(other, same)], rest) if term == same:
            return terms.cases([(union([guard, other]), term)], rest)
    return terms.cases(cases, otherwise)


def _is_endless(guard: Condition) -> bool:
    return any(isinstance(part, Compare) and part.relation == ">=" for part in walk(guard))


def losing_where(term: Number) -> Condition | None:
    """The condition for P, if a term of outcomes has one."""
    match term:
        case Constant(cell) if cell in (P_CELL, N_CELL):
            return And(()) if cell == P_CELL else Or(())
        case Choice(condition, Constant(0), Constant(1)):
            return condition
    return None


def _losing(cases: list[tuple[Condition, Number]], otherwise: Number | None) -> Condition | None:
    """All the cases as one short condition for P."""
    rest = Or(()) if otherwise is None else losing_where(otherwise)
    if rest is None or (rest != Or(()) and any(term != Constant(P_CELL) for _, term in cases)):
        return None
    parts = [rest]
    for guard, term in reversed(cases):
        if (losing := losing_where(term)) is None:
            return None
        if losing != Or(()):
            parts.insert(0, all_of([guard, losing]))
    if otherwise is None and len(cases) == 1:
        return losing
    joined = union(parts)
    conjunctions = sum(isinstance(part, And) for part in walk(joined))
    return joined if conjunctions <= _MOST_CONJUNCTIONS else None


def union(conditions: Iterable[Condition]) -> Condition:
    """Any of the conditions, with those that fix the same numbers as one list."""
    rows: dict[tuple[Number, ...], set[tuple[int, ...]]] = {}
    others = []
    whole = any_of(conditions)
    for condition in whole.operands if isinstance(whole, Or) else [whole]:
        if condition == And(()):
            return condition
        if points := _points(condition):
            subjects = tuple(sorted(points[0], key=repr))
            rows.setdefault(subjects, set()).update(
                tuple(map(p.__getitem__, subjects)) for p in points
            )
        else:
            others.append(condition)
    lists = (
        all_of(terms.compare(x, "==", v) for x, v in zip(subjects, min(each), strict=True))
        if len(each) == 1
        else Among(subjects, tuple(sorted(each)))
        if subjects[1:]
        else terms.one_of(subjects[0], sorted(value for (value,) in each))
        for subjects, each in rows.items()
    )
    return any_of([*lists, *others])


def _points(condition: Condition) -> list[dict[Number, int]]:
    """The values that a condition allows, if all it does is to list them."""
    match condition:
        case Compare("==", subject, Constant(value)):
            return [{subject: value}]
        case Among(subjects, rows):
            return [dict(zip(subjects, row, strict=True)) for row in rows]
        case And(operands):
            choices = list(product(*map(_points, operands)))
            merged = [{x: v for point in choice for x, v in point.items()} for choice in choices]
            # A number that is fixed twice would lose one of its values.
            once = merged and len(merged[0]) == sum(map(len, choices[0]))
            return merged if once and len(set(map(type, merged[0]))) == 1 else []
    return []
