"""The law of a rule for all values of some of its parameters, proved where the provers can."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.convention import MISERE, NORMAL
from grundy.core.errors import BadInput
from grundy.core.evidence import Evidence
from grundy.core.ruleset import Ruleset
from grundy.core.values import Quantity
from grundy.games.rule import Rule
from grundy.ir.families import condition_of, moves_of
from grundy.ir.law_terms import Definition, all_of, compare
from grundy.ir.source import Opaque
from grundy.laws.constants import Point
from grundy.laws.parametric import ParametricLaw
from grundy.laws.valuation import LawValuation
from grundy.planning import costs
from grundy.planning.extrapolation import far_out
from grundy.planning.instances import Instances, integer_settings
from grundy.planning.law_trial import LawTrial
from grundy.planning.parameter_fit import MOST_PARAMETERS, Fitted, Fitter
from grundy.planning.proving import renamed
from grundy.proofs.claim import ALWAYS, Claim, Proved, Refuted, Unproved, Verdict
from grundy.proofs.provers import prove


class Varied(NamedTuple):
    law: ParametricLaw
    evidence: Evidence
    # The least table that every tested instance has.
    shape: Shape
    proof: Proved | Unproved


class NoLaw(NamedTuple):
    reason: str
    shape: Shape


def varied_law(
    game: Ruleset, names: Sequence[str], of: Quantity, misere: bool, budget: Budget
) -> Varied | NoLaw:
    rule = with_parameters(game, names)
    work = budget.policy.table_work / 2 if budget.time_limit is None else math.inf
    allowance = Allowance(budget, work, costs.question_seconds(work))
    instances = Instances(rule, names, MISERE if misere else NORMAL, allowance)
    if misere:
        rule.for_misere(())
    shape = (instances.extent((1,) * len(names)),) * instances.coordinates
    if (fitted := Fitter(instances, of).everywhere()) is None:
        instances.require_a_table()
        return NoLaw(f"small values of {' and '.join(names)} show no law in common", shape)
    for law in _narrowings(instances, fitted):
        if isinstance(verdict := _prove(instances, law), Proved) and verdict.below is None:
            return Varied(law, Evidence("machine proof", verdict.method), shape, verdict)
    objection, untested = None, set[str]()
    for samples in fitted.samples:
        if (instance := law.instance(samples[0])) and objection is None:
            game, source = instances.game(samples[0]), Evidence("fitted law", "")
            table = (instances.extent(samples[0]),) * instances.coordinates
            valuation = LawValuation(game, budget, instance, source)
            objection, gaps = far_out(LawTrial(valuation, table, instances.convention), instance)
            untested.update(gaps)
    if isinstance(verdict, Refuted) or objection:
        objection = objection or f"it fails at {_where(verdict)}"
        return NoLaw(f"a law fits small values of the parameters, but {objection}", shape)
    source = Evidence("fitted law", f"fitted and tested on {fitted.tested}", tuple(untested))
    return Varied(law, source, shape, verdict)


def _where(verdict: Verdict) -> str:
    assert isinstance(verdict, Refuted)
    settings = "".join(f", {name} = {value}" for name, value in verdict.inputs)
    return f"{','.join(map(str, verdict.position))}{settings}, where {verdict.reason}"


def with_parameters(game: Ruleset, names: Sequence[str]) -> Rule:
    if not isinstance(game, Rule):
        raise BadInput(
            f"{game.name} is a built-in game, which has no parameter to vary; write its rule "
            "as a function with a keyword-only parameter, as in def take(n, *, k)"
        )
    for name in names:
        game.using(**{name: 1})
        given = name in game.keywords or game.own[name].default is not game.own[name].empty
        if given and name not in integer_settings(game):
            value = game.keywords.get(name, game.own[name].default)
            raise game.mistake(f"only an integer can be varied, and {name} is {value!r:.40}")
        if names.count(name) > 1:
            raise BadInput(f"{name} is varied twice")
    if len(names) > MOST_PARAMETERS:
        raise BadInput(f"at most {MOST_PARAMETERS} parameters can be varied, not {len(names)}")
    if game.coordinates is None:
        raise game.mistake("only a rule with a fixed number of coordinates can be varied")
    return game


def _narrowings(instances: Instances, fitted: Fitted) -> Iterator[ParametricLaw]:
    """The law for ever fewer values, down to those that it may be conjectured for."""
    yield (law := fitted.law)
    probes = sorted(set(_probes(instances, fitted)), key=max)
    if fitted.doubt(instances, probes) is not None:
        top = max(max(map(max, samples)) for samples in fitted.samples)
        first = min(map(max, fitted.surprises(instances, probes)), default=top + 1)
        for most in dict.fromkeys([first - 1, min(first - 1, top)]):
            yield law.within(all_of(compare(x, "<=", most) for x in law.inputs))


def _probes(instances: Instances, fitted: Fitted) -> Iterator[Point]:
    count, marks = len(instances.inputs), sorted(set(instances.terms.landmarks()))
    for mark in marks:
        values = range(mark, mark + 12) if count == 1 else (3, 5, mark, mark + 1)
        yield from product(values, repeat=count)


def _prove(instances: Instances, law: ParametricLaw) -> Verdict:
    """Each term is a claim of its own, for the values that it is stated for."""
    if isinstance(claim := open_claim(instances, law.statement, law.of), Unproved):
        return claim
    budget = instances.allowance.budget
    work = budget.policy.proof_work
    allowance = Allowance(budget, work, costs.question_seconds(work))
    proofs: list[Proved] = []
    for term, guard in law.by_term().items():
        verdict = prove(claim._replace(law=law.stating(term), assuming=guard), allowance)
        if not isinstance(verdict, Proved):
            return verdict
        proofs.append(verdict)
    return Proved(
        "; ".join(dict.fromkeys(proof.method for proof in proofs)),
        lambda: "\n(reset)\n".join(proof.certificate() for proof in proofs),
        lambda: [sentence for proof in proofs for sentence in proof.argument()],
        min((proof.below for proof in proofs if proof.below is not None), default=None),
    )


def open_claim(instances: Instances, law: Definition, of: Quantity) -> Claim | Unproved:
    """That a law holds whatever the parameters are."""
    if not instances.is_readable:
        return Unproved("the rule can't be read by a prover")
    if instances.rule.space.canonical is not None:
        return Unproved("a prover can't check `canonical`")
    names, (options, *tests) = [x.name for x in instances.inputs], instances.programs
    try:
        moves, valid = moves_of(options, names), all_of([ALWAYS])
        for test in tests:
            condition, hazards = condition_of(test, names)
            if hazards or test.arrays:
                return Unproved("a prover can't read `valid` with its parameters left open")
            valid = renamed(condition, test.program.parameters, moves.coordinates)
    except Opaque as error:
        return Unproved(f"the rule can't be read by a prover, because {error}")
    return Claim(moves, valid, law, of, instances.convention.ended)
