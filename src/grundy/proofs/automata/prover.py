"""Show that no position breaks an obligation, by finding that its automaton accepts nothing."""

from __future__ import annotations

from collections.abc import Sequence

from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.engines.automata.automaton import TooLarge
from grundy.engines.automata.decider import Decider
from grundy.engines.automata.formulas import Formula
from grundy.ir import nodes as ir
from grundy.ir.logic import Exists, Family, Hazard
from grundy.ir.phrases import listing
from grundy.ir.terms import conjuncts
from grundy.proofs.automata.certificate import certificate
from grundy.proofs.automata.numerations import choose_numeration
from grundy.proofs.automata.pieces import Irregular
from grundy.proofs.automata.statement import Statement
from grundy.proofs.automata.translation import Translation, scope_of
from grundy.proofs.claim import Claim, Proved, Refuted, Unproved, Verdict
from grundy.proofs.ending import Ending, find_ending
from grundy.proofs.obligations import Obligation, obligations


def prove(claim: Claim, allowance: Allowance) -> Verdict:
    stated = claim.law, claim.valid, claim.region, claim.moves.families, claim.moves.hazards
    if any(isinstance(node, ir.Input) for node in ir.walk(stated)):
        return Unproved("automata prove no law with parameters")
    proof = _Proof(claim)
    try:
        return proof.verdict(allowance)
    except Irregular as error:
        subject = "the law" if proof.source is None else "the rule"
        return Unproved(f"no automaton reads {subject}, because {error}", proof.source)
    except RecursionError:
        return Unproved("the terms are nested too deeply for automata", proof.source)
    except Infeasible as error:
        return Unproved(str(error), final=isinstance(error, TooLarge))


class _Proof:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.names = claim, claim.moves.coordinates
        self.source: ir.Source | None = None
        # The counterexamples to each obligation that has been put to the test.
        self.failures: dict[Obligation, Formula] = {}

    def verdict(self, allowance: Allowance) -> Verdict:
        self.decider = Decider(choose_numeration(self.claim), allowance)
        self.read_guards()
        self.statement = statement = Statement(self.claim, self.decider)
        defined = "the law gives each position one cell", statement.ill_defined()
        if (position := self.decider.least(defined[1], self.names)) is not None:
            return Unproved(f"the law gives no one cell at {self.shown(position)}")
        needed = obligations(self.claim)
        # Translate all before deciding any, so that a claim of another kind costs little.
        formulas = [self.failure(obligation) for obligation in needed]
        refutations: list[Refuted] = []
        for obligation, formula in zip(needed, formulas, strict=True):
            try:
                position = self.decider.least(formula, self.names)
            except Infeasible:
                if refutations:
                    break
                raise
            if position is None:
                continue
            if obligation.kind != "speaks" and not obligation.refutes:
                return Unproved(
                    f"{obligation.trouble}, at {self.shown(position)}", obligation.source
                )
            refutations.append(Refuted(position, obligation.trouble))
            if obligation.kind == "speaks":
                break
        if refutations:
            return min(refutations, key=lambda found: (max(found.position), found.position))
        ending = find_ending(self.claim, self.step_against)
        if isinstance(ending, Unproved):
            return ending
        shown = [(each.words, self.failures[each]) for each in (*needed, *ending.obligations)]
        steps = [*statement.definitions, defined, *shown]
        return Proved(
            f"machine proof by automata ({self.decider.numeration})",
            lambda: certificate(self.decider.numeration, self.names, steps),
            lambda: self.argument(needed, ending),
        )

    def read_guards(self) -> None:
        """Raise `Irregular` for most rules that no automaton reads, before any is built."""
        moves, decider = self.claim.moves, self.decider
        translation = Translation(decider.numeration, moves.arrays, decider.allowance)
        guarded: list[Hazard | Family] = [*moves.hazards, *moves.families]
        for each in guarded:
            self.source = each.source
            translation.formula(Exists(each.bound, each.guard), scope_of(self.names))
        self.source = None

    def failure(self, obligation: Obligation, free: Sequence[str] = ()) -> Formula:
        """Where an obligation fails. `free` are bound variables that are known to be natural."""
        self.source = obligation.source or self.source
        bound = [ir.Variable(name) for name in obligation.bound if name not in free]
        scope = scope_of([*self.names, *free])
        formula = self.statement.some(bound, conjuncts(obligation.counterexample), scope)
        self.failures[obligation] = formula
        return formula

    def step_against(self, descent: Obligation) -> dict[str, int] | None:
        """A move that does not lower a rank. Moves have been shown to lead to positions."""
        after = descent.bound[: len(self.names)]
        found = self.decider.least(self.failure(descent, after), names := (*self.names, *after))
        return None if found is None else dict(zip(names, found, strict=True))

    def shown(self, position: Sequence[int]) -> str:
        return ", ".join(f"{name} = {x}" for name, x in zip(self.names, position, strict=True))

    def argument(self, needed: Sequence[Obligation], ending: Ending) -> list[str]:
        statement, names = self.statement, ", ".join(self.names)
        law = statement.graph or next(iter(statement.cells.values()), statement.inside)
        states = len(law.automaton.table)
        sentences = [
            f"An automaton with {states} state{'s' * (states > 1)} checks the law, reading {names} "
            f"in {self.decider.numeration}. For each statement below, the automaton of its "
            "counterexamples accepts nothing.",
            ending.words(self.names),
        ]
        said = [each for each in needed if each.refutes]
        for words in dict.fromkeys(each.words for each in said):
            lines = sorted({e.source.line for e in said if e.words == words and e.source})
            place = f" (line{'s' * (len(lines) > 1)} {listing(lines)})" if lines else ""
            sentences.append(f"{words[0].upper()}{words[1:]}{place}.")
        return sentences
