"""Put a game and a law to the provers, and keep what they find."""

from collections.abc import Iterable
from functools import cached_property

from grundy.core.allowance import Allowance
from grundy.core.cells import UNKNOWN
from grundy.core.convention import Convention
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.values import Quantity
from grundy.engines.offers import Families, Program
from grundy.ir.families import condition_of, moves_of
from grundy.ir.law_terms import SILENT, Cases, Definition, all_of, any_of, compare
from grundy.ir.lift import Lifted
from grundy.ir.logic import Exists, Hazard, Moves
from grundy.ir.nodes import Choice, Condition, Not, Number, Or, Variable, walk
from grundy.ir.source import Opaque
from grundy.ir.terms import substitute
from grundy.laws.law import Law
from grundy.proofs.claim import ALWAYS, Claim, Proved, Refuted, Unproved, Verdict
from grundy.proofs.provers import prove


def claim_about(game: Ruleset, law: Definition, of: Quantity, ended: int) -> Claim | Unproved:
    """That a law holds at every position of a game; or why the game can't be put to a prover."""
    rules = rules_of(game)
    if isinstance(rules, Unproved):
        return rules
    if game.space.canonical is not None:
        return Unproved("a prover can't check `canonical`")
    return Claim(*rules, law, of, ended, convention=game.offer(Convention))


def rules_of(game: Ruleset) -> tuple[Moves, Condition] | Unproved:
    """A game's moves, and which of its positions exist; or why they can't be stated."""
    program, families = game.offer(Program), game.offer(Families)
    try:
        if families is not None:
            moves = families.moves()
        elif program is not None:
            moves = moves_of(program.options())
        else:
            return Unproved("no prover can read this game's rules")
        variables = list(map(Variable, moves.coordinates))
        valid: Condition = all_of(
            compare(game.space.first, "<=", x) for x in variables if game.space.first
        )
        if program is not None and (predicate := program.validity()) is not None:
            condition, hazards = condition_of(predicate)
            names = predicate.program.parameters
            valid = renamed(condition, names, moves.coordinates)
            moves = _with_arrays(moves, predicate)
            if hazards:
                return Unproved(f"`valid` {hazards[0].reason}", hazards[0].source)
    except Opaque as error:
        line = f" (line {error.line})" if error.line else ""
        return Unproved(f"the rule can't be read by a prover, because {error}{line}")
    return moves, valid


def _with_arrays(moves: Moves, other: Lifted) -> Moves:
    if any(moves.arrays.get(name, items) != items for name, items in other.arrays.items()):
        raise Opaque("two of its collections have one name")
    return moves._replace(arrays={**moves.arrays, **other.arrays})


def renamed(condition: Condition, old: Iterable[str], new: Iterable[str]) -> Condition:
    return substitute(condition, {Variable(a): Variable(b) for a, b in zip(old, new, strict=True)})


def prove_formula(
    game: Ruleset,
    formula: Definition,
    hazards: Iterable[Hazard],
    lifted: Lifted,
    of: Quantity,
    ended: int,
    allowance: Allowance,
    corollary: Condition = ALWAYS,
) -> Verdict:
    """Prove a formula and a corollary in its variables, and that none of the hazards applies."""
    claim = claim_about(game, formula, of, ended)
    if isinstance(claim, Unproved):
        return claim
    names = [variable.name for variable in formula.parameters]
    claim = claim._replace(corollary=renamed(corollary, names, claim.moves.coordinates))
    return prove_safely(claim, hazards, lifted, allowance)


def prove_safely(
    claim: Claim, hazards: Iterable[Hazard], lifted: Lifted, allowance: Allowance
) -> Verdict:
    """Prove a claim whose law was lifted from a function, and that the function never fails."""
    try:
        moves = _with_arrays(claim.moves, lifted)
    except Opaque as error:
        return Unproved(str(error))
    own = []
    for bound, guard, reason, source in hazards:
        closed = Exists(bound, guard) if bound else guard
        guard = renamed(closed, lifted.program.parameters, moves.coordinates)
        own.append(Hazard((), guard, reason, source))
    return prove(claim._replace(moves=moves._replace(hazards=(*moves.hazards, *own))), allowance)


class LawProofs:
    def __init__(self, game: Ruleset, law: Law, ended: int) -> None:
        self.law, self.claim = law, claim_about(game, law.statement, law.of, ended)
        self.verdicts: dict[Condition, Verdict] = {}
        # Positions from which all play, and all play from smaller ones, is within a proof.
        self.corners: list[tuple[tuple[int, ...], Proved]] = []

    def within(self, region: Condition, allowance: Allowance) -> Verdict:
        if isinstance(self.claim, Unproved):
            return self.claim
        if region not in self.verdicts:
            self.verdicts[region] = prove(self.claim._replace(region=region), allowance)
        return self.verdicts[region]

    def everywhere(self, allowance: Allowance) -> Verdict:
        verdict = self.within(ALWAYS, allowance)
        if isinstance(verdict, Refuted) and self.law.at(verdict.position) is None:
            return Unproved("the law does not cover every position")
        return verdict

    @property
    def is_general(self) -> bool:
        """Whether the law has been proved for every position."""
        verdict = self.verdicts.get(ALWAYS)
        return isinstance(verdict, Proved) and verdict.below is None

    def from_position(self, position: State, allowance: Allowance) -> Verdict:
        """Prove the law on some region that holds the position, and that play can't leave."""
        if isinstance(self.claim, Unproved):
            return self.claim
        place = position if type(position) is tuple else (position,)
        for corner, proof in self.corners:
            if _is_below(place, corner):
                return proof
        verdict = self.within(self.spoken_region, allowance)
        if isinstance(verdict, Refuted) and not _is_below(verdict.position, place):
            # The law may still hold as far as the position.
            pairs = zip(self.claim.moves.coordinates, place, strict=True)
            box = (compare(Variable(name), "<=", last) for name, last in pairs)
            verdict = self.within(all_of([self.spoken_region, *box]), allowance)
            if isinstance(verdict, Proved) and verdict.below is None:
                self.corners.append((place, verdict))
        if (
            isinstance(verdict, Proved)
            and verdict.below is not None
            and max(place) >= verdict.below
        ):
            return Unproved(f"it is proved only below {verdict.below}")
        return verdict

    @cached_property
    def spoken_region(self) -> Condition:
        """Where the law is not silent, in the rule's coordinates."""
        assert isinstance(self.claim, Claim)
        law = self.law.statement
        names = (variable.name for variable in law.parameters)
        return renamed(_speaks(law.body), names, self.claim.moves.coordinates)


def _is_below(place: tuple[int, ...], corner: tuple[int, ...]) -> bool:
    return all(map(int.__le__, place, corner))


def _speaks(term: Number) -> Condition:
    if SILENT not in walk(term):
        return ALWAYS
    match term:
        case Cases(((guard, then), *others), otherwise):
            rest = Cases(tuple(others), otherwise) if others else otherwise
        case Choice(guard, then, rest):
            pass
        case _:
            return Or(()) if term == SILENT else compare(term, "!=", UNKNOWN)
    sides = (guard, _speaks(then)), (Not(guard), _speaks(rest))
    return any_of(all_of(side) for side in sides if side[1] != Or(()))
