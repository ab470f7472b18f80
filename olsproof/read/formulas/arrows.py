"""Which steps of a display are premises of which."""

from dataclasses import replace

from olsproof.language.algebra import Named
from olsproof.language.calculus import Derivative
from olsproof.language.derivation import Role, Step
from olsproof.language.nodes import Node, Number, Zeros
from olsproof.language.relations import Relation, Sign
from olsproof.read.formulas.chains import Chain

Row = list[tuple[Chain, list[Step]]]  # the chains between two row breaks or arrows


def connected(read: list[tuple[Chain, list[Step]]], before: list[Step]) -> list[Step]:
    """A display that starts with an arrow or a sign keeps the premises of the one `before`."""
    rows: list[Row] = []
    for chain, steps in read:
        if not rows or chain.arrow or chain.row != rows[-1][-1][0].row:
            rows.append([])
        rows[-1].append((chain, steps))
    arrows = [arrow.text if (arrow := row[0][0].arrow) else "" for row in rows]
    done: list[list[Step]] = []
    reasons: list[Step] = []
    slopes = [side for chain in (before, *(steps for _, steps in read)) for side in _slopes(chain)]
    for k, row in enumerate(rows):
        steps = [step for _, steps in row for step in steps]
        following = arrows[k + 1] if k + 1 < len(rows) else ""
        if arrows[k] == r"\Leftarrow":
            steps = steps if following == r"\Leftarrow" else _as_antecedents(steps)
            if done:
                done[-1] = _following(done[-1], steps, reversible=False)
            reasons = []
        elif arrows[k] and k:
            marked = [step for step in done[-1] if step.role in (Role.ANTECEDENT, Role.PREMISE)]
            reasons = marked or done[-1]
            steps = _following(steps, reasons, arrows[k] == r"\Leftrightarrow")
        elif following in (r"\Rightarrow", r"\Leftrightarrow"):
            steps, reasons = _as_antecedents(steps), []
        elif zeros := [step for step in steps if _sets_to_zero(step, slopes)]:
            steps = [replace(x, role=Role.ANTECEDENT) if x in zeros else x for x in steps]
            reasons = [x for x in (*reasons, *steps) if x.role is Role.ANTECEDENT]
        elif reasons:
            steps = _following(steps, reasons, reversible=False)
        done.append(steps)
    steps = _under_premises([step for steps in done for step in steps])
    if before and (arrows[0] or not read[0][0].sides[0]):
        last = before[-1]
        marked = [last] if last.role is Role.PREMISE else []
        kept = (*last.premises, *last.antecedents, *_relations(marked))
        steps = [replace(step, premises=(*kept, *step.premises)) for step in steps]
    return steps


def _slopes(chain: list[Step]) -> list[Node]:
    """All sides, if the chain works out a first derivative that is taken at no estimate."""
    sides = [side for step in chain if step.relation for side in (step.lhs, step.rhs) if side]
    bodies = [side.body for side in sides[:2] if isinstance(side, Derivative)]
    if not bodies or isinstance(bodies[0], Derivative):
        return []
    is_bare = len(chain) == 1 and not isinstance(bodies[0], Named) and any(map(_is_zero, sides))
    return [] if is_bare else [side for side in sides if not _is_zero(side)]


def _is_zero(side: Node) -> bool:
    return side is Number(0) or isinstance(side, Zeros)


def _sets_to_zero(step: Step, slopes: list[Node]) -> bool:
    """A derivative is equated with 0 in order to be solved."""
    relation = step.relation
    if step.role is not Role.CLAIM or relation is None or relation.sign is not Sign.EQ:
        return False
    sides = relation.lhs, relation.rhs
    return any(map(_is_zero, sides)) and any(side in slopes for side in sides)


def _as_antecedents(steps: list[Step]) -> list[Step]:
    """In a long calculation only its end, or an equation with 0, can be meant as a premise."""
    is_long = len({step.position.line for step in steps}) > 1 and steps[-1].continues

    def may_be_premise(step: Step) -> bool:
        return not is_long or step is steps[-1] or "0" in [x.text for x in step.sides or ()]

    return [
        replace(step, role=Role.ANTECEDENT)
        if step.role is Role.CLAIM and may_be_premise(step)
        else step
        for step in steps
    ]


def _relations(steps: list[Step]) -> tuple[Relation, ...]:
    stated = (step.relation for step in steps if step.role is not Role.STATEMENT)
    return tuple(x for x in stated if x is not None and not x.fault)


def _unread(steps: list[Step]) -> bool:
    return any(
        step.problem or step.doubt or (step.relation is not None and step.relation.fault)
        for step in steps
    )


def _without_premise(step: Step) -> Step:
    if step.relation and step.relation.fault:
        return step
    return replace(step, doubt="It follows from a relation that could not be read.")


def _following(steps: list[Step], reasons: list[Step], reversible: bool) -> list[Step]:
    if _unread(reasons):
        return [_without_premise(step) for step in steps]
    antecedents, side = _relations(reasons), _relations(steps)
    reversible = reversible and bool(antecedents) and not _unread(steps)
    return [
        replace(
            step,
            antecedents=antecedents,
            reversible=reversible,
            conjuncts=tuple(x for x in side if x is not step.relation) if reversible else (),
        )
        if step.role is Role.CLAIM
        else step
        for step in steps
    ]


def _under_premises(steps: list[Step]) -> list[Step]:
    premises: list[Step] = []
    found = []
    for step in steps:
        if step.role is Role.PREMISE:
            premises.append(step)
            found.append(step)
        elif _unread(premises):
            found.append(_without_premise(step))
        elif premises and step.role is not Role.STATEMENT:
            found.append(replace(step, premises=(*_relations(premises), *step.premises)))
        else:
            found.append(step)
    return found
