"""What proved results rest on: their rules and theorems, and the assumptions that they need."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from olsproof.checker import check_step
from olsproof.explain.chains import chains
from olsproof.explain.premises import Weakening, weakenings
from olsproof.explanations import Explanation, Grounds, Need, Source, Status
from olsproof.language.derivation import Derivation, InputError, Position, Problem, Step
from olsproof.prove.citations import Rule, Theorem
from olsproof.verdicts import NO_CLAIM, Result, Verdict

_STATEMENTS = {citation.title: citation.statement for citation in (*Rule, *Theorem)}


def explanation(derivation: Derivation, line: int | None = None) -> Explanation:
    """Of the conclusion of every chain, mistakes shown on purpose aside; or of one line."""
    if line is None:
        mistakes = {step for d in derivation.displays if d.expect for step in d.steps}
        kept = (pair for pair in chains(derivation) if pair[1][0] not in mistakes)
        steps = [step for pair in kept for step in _results_of(*pair)]
    else:
        steps = steps_at(derivation, line)
    results = (result for result in map(check_step, steps) if result.verdict not in NO_CLAIM)
    return Explanation(derivation, tuple(map(_grounds, results)))


def _results_of(conclusion: Step, chain: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps speak for themselves where one is not proved, or the leap over them is not."""
    proved = (check_step(step).verdict is Verdict.PROVED for step in (*chain, conclusion))
    return (conclusion,) if all(proved) else chain


def steps_at(derivation: Derivation, line: int) -> list[Step]:
    """The claims on a line, and then the conclusion of a chain that ends there."""
    every = {
        step: None
        for last, chain in chains(derivation)
        for step in (*chain, *(_results_of(last, chain) if last.position.line == line else ()))
    }
    own = [step for step in every if step.position.path == derivation.path] or list(every)
    if found := [step for step in own if step.position.line == line]:
        return found
    at = Position(derivation.path, line)
    for step in derivation.steps:
        if step.problem and (step.position.path, step.position.line) == (at.path, line):
            raise InputError(step.problem)
    nearest = min((step.position.line for step in own), key=lambda k: abs(k - line), default=None)
    advice = f"; the nearest is on line {nearest}" if nearest else ""
    raise InputError(Problem(at, f"no claim has its relation sign on this line{advice}"))


def _grounds(result: Result) -> Grounds:
    step = result.step
    if result.verdict is not Verdict.PROVED or step.relation is None:
        return Grounds(result)
    needs = (_need(result, weaker) for weaker in weakenings(step.assumptions, step.relation))
    return Grounds(result, _sources(result.rules), _sources(result.theorems), tuple(needs))


def _sources(titles: Iterable[str]) -> tuple[Source, ...]:
    return tuple(Source(title, _STATEMENTS[title]) for title in titles)


def _need(proved: Result, weaker: Weakening) -> Need:
    without = check_step(replace(proved.step, assumptions=weaker.assumptions))
    instead = tuple(a for a in weaker.assumptions if a not in proved.step.assumptions)
    conditions = tuple(c for c in without.conditions if c not in proved.conditions)
    if without.verdict is Verdict.PROVED:
        status = Status.TO_EXIST if conditions else Status.NOT_NEEDED
        return Need(weaker.premise, status, instead, conditions=conditions)
    status = Status.NEEDED if without.counterexample else Status.NOT_SETTLED
    return Need(weaker.premise, status, instead, without.counterexample)
