"""Small changes to a true step or to what it assumes. Most of them make it false."""

import random
from typing import NamedTuple

import olsproof
from olsproof.language import algebra as al
from olsproof.language.derivation import Role
from olsproof.language.indexed import Entry, Mean
from olsproof.language.nodes import Domain, Index, Number, Variable
from olsproof.language.probability import Conditional, Law, Normal, TwoMoments, Variance
from olsproof.language.relations import Relation, Sign
from olsproof.language.substitution import substitute
from olsproof.prove.relevance import bearing_on
from olsproof.read import library
from tests.soundness.labelled import claims, premises

STRONGER = {
    Sign.GE: Sign.GT,
    Sign.LE: Sign.LT,
    Sign.SUCCEQ: Sign.SUCC,
    Sign.PRECEQ: Sign.PREC,
    Sign.SIM: Sign.IID,
    Sign.IN: Sign.EQ,
}
WEAKER = {strong: weak for weak, strong in STRONGER.items() if weak is not Sign.IN}
ORDERS = (Sign.GE, Sign.LE, Sign.GT, Sign.LT, Sign.SUCCEQ, Sign.PRECEQ, Sign.SUCC, Sign.PREC)


class Statement(NamedTuple):
    name: str
    goal: Relation
    assumptions: tuple[Relation, ...]
    change: str = ""


def library_steps(name):
    displays = (display for display in olsproof.load(name).displays if not display.expect)
    steps = (step for display in displays for step in display.steps)
    return [
        Statement(f"{name}:{step.position.line}", step.relation, premises(step))
        for step in steps
        if step.role is Role.CLAIM and step.relation is not None
    ]


def true_steps():
    found = [step for name in library.names() for step in library_steps(name)]
    for claim in claims():
        steps = claim.read().steps if claim.label == "true" else ()
        found += (Statement(claim.name, step.relation, premises(step)) for step in steps)
    return found


def slips(node):
    """Each kind of slip that fits this node, with what the node becomes."""
    args = node.args
    if isinstance(node, al.Plus):
        for k, term in enumerate(args):
            other = term.operand if isinstance(term, al.Negative) else al.Negative(term)
            yield "sign", al.Plus(*args[:k], other, *args[k + 1 :])
            yield "dropped term", al.Plus(*args[:k], *args[k + 1 :])
    elif isinstance(node, al.Times):
        for k in range(len(args)):
            yield "dropped factor", al.Times(*args[:k], *args[k + 1 :])
            if k and not (args[k].shape.is_scalar or args[k - 1].shape.is_scalar):
                yield "order", al.Times(*args[: k - 1], args[k], args[k - 1], *args[k + 1 :])
    elif isinstance(node, al.Transpose):
        yield "transpose", node.operand
    elif isinstance(node, al.Power | al.Root | al.Abs):
        yield "power", args[0]
    elif isinstance(node, al.Quotient) and node.shape.is_scalar:
        yield "fraction", al.Quotient(*reversed(args))
    elif isinstance(node, Number):
        yield "number", Number(node.value + 1)
    elif isinstance(node, Variance) and node.shape.is_scalar:
        yield "power", al.Root(node)
    elif isinstance(node, Variable) and node.domain is Domain.NATURAL:
        yield "size", al.Plus(node, al.Negative(Number(1)))
    elif isinstance(node, Variable | al.Named) and not node.shape.is_scalar:
        yield "transpose", al.Transpose(node)
    if isinstance(node, Entry) and node.base.shape.is_column:
        yield "mean", Mean(node.base)


def _changed(node):
    """The node with one slip anywhere in what is written; definitions stay as they are."""
    yield from slips(node)
    if isinstance(node, al.Named | Index):
        return
    for k, arg in enumerate(node.args):
        # Subscripts, guards, and the variables of derivatives and optima, are not formulas.
        if k == 0 or type(node).__module__ == al.__name__ or isinstance(node, Law):
            for kind, new in _changed(arg):
                yield kind, node.func(*node.args[:k], new, *node.args[k + 1 :])


def _changed_goals(goal):
    sign, lhs, rhs, guards = goal.sign, goal.lhs, goal.rhs, goal.guards
    yield from ((kind, Relation(sign, new, rhs, *guards)) for kind, new in _changed(lhs))
    yield from ((kind, Relation(sign, lhs, new, *guards)) for kind, new in _changed(rhs))
    if not isinstance(lhs, Conditional):
        yield "sign", Relation(sign, al.Negative(lhs), rhs, *guards)
    if sign in STRONGER and (sign is not Sign.SIM or goal.indices):
        yield "stronger relation", Relation(STRONGER[sign], *goal.args)
    if sign in ORDERS:
        yield "reversed order", Relation(sign, rhs, lhs, *guards)
    if guards:
        yield "dropped guard", Relation(sign, lhs, rhs)


def _weaker(assumption):
    sign, lhs, rhs, guards = assumption.sign, assumption.lhs, assumption.rhs, assumption.guards
    if sign in WEAKER:
        yield Relation(WEAKER[sign], *assumption.args)
    if sign is Sign.EQ and lhs.shape.is_scalar:
        yield Relation(Sign.GE, *assumption.args)
    if isinstance(rhs, Normal):
        yield Relation(sign, lhs, TwoMoments(*rhs.args), *guards)
    if isinstance(lhs, Conditional) and not rhs.random:
        yield Relation(sign, lhs.operand, rhs, *guards)


def _changed_assumptions(step):
    goal, assumed = step.goal, step.assumptions
    for assumption in bearing_on(goal, assumed):
        k = assumed.index(assumption)
        yield "dropped assumption", goal, assumed[:k] + assumed[k + 1 :]
        for weaker in _weaker(assumption):
            yield "weaker assumption", goal, (*assumed[:k], weaker, *assumed[k + 1 :])
    for variable in goal.variables:
        if variable.domain is Domain.POSITIVE:
            name, shape, _, is_random, serial = variable.data
            wider = {variable: Variable(name, shape, Domain.REAL, is_random, serial)}
            moved = tuple(substitute(assumption, wider) for assumption in assumed)
            yield "weaker assumption", substitute(goal, wider), moved


def mutants(step, count, kinds=None):
    """Up to `count` distinct mutants, spread over the kinds of change, the same on every run."""
    changes = [(kind, goal, step.assumptions) for kind, goal in _changed_goals(step.goal)]
    changes += _changed_assumptions(step)
    distinct = {(goal, assumed): kind for kind, goal, assumed in changes}
    distinct.pop((step.goal, step.assumptions), None)
    found = [Statement(step.name, *key, kind) for key, kind in distinct.items()]
    found = [mutant for mutant in found if kinds is None or mutant.change in kinds]
    random.Random(step.name).shuffle(found)
    # A mutant whose shapes clash never reaches the prover, so those come last.
    turns = {}
    ranked = []
    for mutant in found:
        turn = turns[mutant.change] = turns.get(mutant.change, 0) + 1
        ranked.append(((mutant.goal.fault is not None, turn), mutant))
    return [mutant for _, mutant in sorted(ranked, key=lambda pair: pair[0])[:count]]
