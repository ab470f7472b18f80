"""The one place where a verdict is made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from olsproof.language.derivation import Derivation, Display, Role, Step
from olsproof.language.doubts import (
    doubt_before,
    doubt_of_fault,
    doubt_of_refutation,
    is_probabilistic,
)
from olsproof.language.nodes import Node, Number, merged
from olsproof.language.phrases import condition_phrase, fault_phrase, impossible_phrase
from olsproof.language.relations import LOEWNER, ORDERS, Relation, Sign
from olsproof.prove.prover import (
    Proof,
    impossible_condition,
    normal_form,
    open_conditions,
    prove,
    start_afresh,
)
from olsproof.prove.work import OutOfWork
from olsproof.refute.evidence import Evidence
from olsproof.refute.search import hunt, screen, spot_check
from olsproof.verdicts import (
    BY_COUNTEREXAMPLE,
    FAULTS,
    Counterexample,
    FileReport,
    Result,
    Verdict,
)

Assumed = tuple[Relation, ...]

_WORST_FIRST = (Verdict.INVALID, Verdict.REFUTED, Verdict.UNCHECKED, Verdict.TESTED, Verdict.PROVED)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    conditions: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    rules: tuple[str, ...] = ()
    theorems: tuple[str, ...] = ()


_TOO_MUCH_WORK = Judgement(Verdict.UNCHECKED, "it is past the limit on work for one step")


def check_derivation(
    derivation: Derivation, on_step: Callable[[Result], None] | None = None
) -> FileReport:
    results: list[Result] = []
    unmet: list[Display] = []
    for display in derivation.displays:
        met = False
        for step in display.steps:
            result = check_step(step)
            if result.verdict == display.expect:
                result, met = replace(result, expected=True), True
            results.append(result)
            if on_step:
                on_step(result)
        if display.expect and not met:
            unmet.append(display)
    return FileReport(derivation, tuple(results), tuple(unmet))


def check_step(step: Step) -> Result:
    try:
        found = _judge_step(step)
    except (RecursionError, MemoryError):
        found = _TOO_MUCH_WORK
    except Exception as error:  # a fault of ours in one step must not hide the other steps
        found = Judgement(Verdict.UNCHECKED, f"olsproof failed here; please report it: `{error!r}`")
    if step.doubt and found.verdict in FAULTS:
        found = Judgement(Verdict.UNCHECKED, step.doubt)
    return Result(
        step,
        found.verdict,
        found.reason,
        found.conditions,
        found.counterexample,
        found.rules,
        found.theorems,
    )


def _judge_step(step: Step) -> Judgement:
    goal = step.relation
    if step.role is Role.SKIPPED:
        return Judgement(Verdict.SKIPPED, step.notes[0] if step.notes else "marked `skip`")
    if step.problem:
        return Judgement(Verdict.UNCHECKED, step.problem.message)
    if goal is None or (step.role in (Role.STATEMENT, Role.PREMISE) and not goal.fault):
        return Judgement(Verdict.GIVEN, "a premise" if step.role is Role.PREMISE else "a statement")
    if goal.fault:
        doubt = doubt_of_fault(goal, step.assumptions + step.premises + step.antecedents)
        return Judgement(Verdict.UNCHECKED, doubt) if doubt else judge(goal, ())
    if any(premise.fault for premise in step.premises + step.antecedents):
        return Judgement(Verdict.UNCHECKED, "it rests on a premise that has no meaning")
    if step.antecedents:
        return _judge_implication(step, goal)
    found = _implied(goal, step.assumptions, step.premises)
    if step.role is Role.ANTECEDENT and found.verdict not in (Verdict.PROVED, Verdict.INVALID):
        return Judgement(Verdict.GIVEN, "a premise of what follows the arrow")
    return found


def _judge_implication(step: Step, goal: Relation) -> Judgement:
    assumed, marked = step.assumptions, step.premises
    premises = tuple(premise for premise in step.antecedents if not proves(premise, assumed))
    forward = _implied(goal, assumed, marked + premises)
    if not step.reversible or not premises or any(other.fault for other in step.conjuncts):
        return forward
    both = [forward, *(_implied(p, assumed, (*marked, goal, *step.conjuncts)) for p in premises)]
    worst = min(both, key=lambda found: _WORST_FIRST.index(found.verdict))
    if worst is not forward:
        return replace(worst, reason=f"from right to left: {worst.reason}")
    conditions = merged(found.conditions for found in both)
    return replace(forward, conditions=conditions, theorems=merged(f.theorems for f in both))


def _implied(goal: Relation, assumed: Assumed, premises: Assumed) -> Judgement:
    """An equation is solved for one sample. Asked of all samples, it would contradict the laws."""
    if not premises:
        return judge(goal, assumed)
    if not any(p.random for p in premises) or any(map(is_probabilistic, (goal, *premises))):
        return judge(goal, assumed + premises)
    pointwise = tuple(relation for relation in assumed if not is_probabilistic(relation)) + premises
    if not proves(goal, pointwise):
        found = judge(goal, assumed + premises)
        if found.verdict is not Verdict.UNCHECKED:
            return found
    return judge(goal, pointwise)


def proves(goal: Relation, assumptions: Assumed) -> bool:
    """Whether `judge` would say `proved`, without its search for a counterexample."""
    found = _first_look(goal, assumptions)
    return found is not None and found.verdict is Verdict.PROVED


def simplified(node: Node, assumptions: Assumed) -> Node | None:
    """A short formula in the declared quantities that is proved equal to this one."""
    guess = None if node.fault else normal_form(node, assumptions)
    if guess is None or not proves(Relation(Sign.EQ, node, guess), assumptions):
        return None
    return guess


def forget() -> None:
    """Between documents, so that the wording of one's reasons owes nothing to another."""
    for cached in (judge, _first_look, _proof):
        cached.cache_clear()
    start_afresh()


@lru_cache(maxsize=1 << 12)
def judge(goal: Relation, assumptions: Assumed) -> Judgement:
    return _first_look(goal, assumptions) or _second_look(goal, assumptions)


@lru_cache(maxsize=1 << 12)
def _first_look(goal: Relation, assumptions: Assumed) -> Judgement | None:
    """The verdict, unless it takes a long search to find one."""
    if goal.fault:
        return Judgement(Verdict.INVALID, fault_phrase(goal.fault))
    if doubt := doubt_before(goal, assumptions):
        return Judgement(Verdict.UNCHECKED, doubt)
    evidence = spot_check(goal, assumptions)
    # A false inequality holds on many instances, and failing to prove it takes long.
    if evidence.agreed and goal.sign in ORDERS + LOEWNER and not screen(goal, assumptions, True):
        evidence = hunt(goal, assumptions)
    if evidence.counterexample:
        return _refuted(goal, assumptions, evidence)
    impossible = None if evidence.agreed else impossible_condition(goal, assumptions)
    # Contradictory statements make everything zero; that is no fault of this step.
    if impossible and spot_check(Relation(Sign.EQ, Number(0), Number(0)), assumptions).agreed:
        return Judgement(Verdict.INVALID, impossible_phrase(impossible))
    proof = _proof(goal, assumptions)
    if not isinstance(proof, Proof):
        return None
    if not evidence.agreed or evidence.forced:
        evidence = hunt(goal, assumptions)
    if evidence.counterexample:
        return Judgement(
            Verdict.UNCHECKED, "prover and spot-check disagree; please report this step"
        )
    if evidence.forced or not evidence.agreed:
        return _without_instance(evidence)
    reason = "by " + ", ".join(proof.rules + proof.theorems)
    conditions = tuple(dict.fromkeys(map(condition_phrase, open_conditions(goal, assumptions))))
    return Judgement(Verdict.PROVED, reason, conditions, None, proof.rules, proof.theorems)


def _second_look(goal: Relation, assumptions: Assumed) -> Judgement:
    evidence = hunt(goal, assumptions)
    if evidence.counterexample:
        return _refuted(goal, assumptions, evidence)
    if isinstance(_proof(goal, assumptions), OutOfWork):
        return _TOO_MUCH_WORK
    if evidence.forced or not evidence.agreed:
        return _without_instance(evidence)
    count = f"{evidence.agreed} instance{'s' * (evidence.agreed > 1)}"
    return Judgement(Verdict.TESTED, f"no proof was found; it held on {count}")


@lru_cache(maxsize=16)
def _proof(goal: Relation, assumptions: Assumed) -> Proof | OutOfWork | None:
    try:
        return prove(goal, assumptions)
    except OutOfWork:
        return OutOfWork()


def _refuted(goal: Relation, assumptions: Assumed, evidence: Evidence) -> Judgement:
    if doubt := doubt_of_refutation(goal, assumptions, proves):
        return Judgement(Verdict.UNCHECKED, doubt)
    return Judgement(Verdict.REFUTED, BY_COUNTEREXAMPLE, (), evidence.counterexample)


def _without_instance(evidence: Evidence) -> Judgement:
    if evidence.forced:
        return Judgement(Verdict.UNCHECKED, f"it exists only when ${evidence.forced}$")
    return Judgement(Verdict.UNCHECKED, evidence.obstacle or "no instance satisfies the statements")
