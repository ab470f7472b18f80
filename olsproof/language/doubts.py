"""Steps whose literal meaning is probably not the author's, so that no verdict would be fair."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from olsproof.language.algebra import Named, as_size
from olsproof.language.calculus import Derivative, Optimum
from olsproof.language.latex import latex
from olsproof.language.nodes import Node, Variable, merged
from olsproof.language.probability import Law, Moment
from olsproof.language.relations import Relation, Sign

Assumed = tuple[Relation, ...]


@lru_cache(maxsize=1 << 15)
def _varied(node: Node) -> tuple[tuple[Node, Variable], ...]:
    """Each formula that is differentiated or optimised, with the variable."""
    inner = merged(map(_varied, node.args)) if node.args else ()
    if isinstance(node, Derivative):
        return (*inner, (node.body, node.variable))
    if isinstance(node, Optimum):
        return (*inner, *((node.body, variable) for variable in node.bound))
    return inner


def is_probabilistic(relation: Relation) -> bool:
    independence = relation.sign is Sign.PERP and relation.random
    return independence or any(isinstance(part, Moment | Law) for part in relation.walk())


def doubt_before(goal: Relation, assumptions: Assumed) -> str | None:
    """A moment is held fixed in a derivative even if an assumption ties it to the variable."""
    for body, variable in _varied(goal):
        moments = [part for part in body.walk() if isinstance(part, Moment)]
        averaged = {v for moment in moments for v in moment.variables if v.random}
        linked = (a for a in assumptions if a.random and averaged.intersection(a.variables))
        averaged |= {v for assumption in list(linked) for v in assumption.sources}
        for assumption in assumptions if averaged else ():
            if variable in assumption.variables and averaged.intersection(assumption.variables):
                return (
                    f"a moment in it depends on ${variable.name}$ only through the assumption "
                    f"${latex(assumption)}$, and assumptions apply after differentiating; "
                    "write the moment out first"
                )
    return None


def doubt_of_fault(goal: Relation, assumptions: Assumed) -> str | None:
    """Shapes are compared as declared, so an assumption can't make two sizes one."""
    parts = goal.fault.node.args if goal.fault else ()
    sizes = {v for part in parts for side in part.shape for v in side.variables}
    for assumption in assumptions:
        is_of_sizes = assumption.sign is Sign.EQ and all(map(as_size, assumption.args[:2]))
        if is_of_sizes and sizes.intersection(assumption.variables):
            return (
                f"its shapes do not conform as declared, but may where ${latex(assumption)}$; "
                "declare them again with the same sizes"
            )
    return None


def _moving_names(body: Node, variable: Variable) -> Iterator[Named]:
    """Defined random names that move with the variable, innermost first."""
    for part in reversed(list(body.walk())):
        if (
            type(part) is Named
            and not part.arguments
            and part.random
            and variable in part.variables
        ):
            yield part


def doubt_of_refutation(
    goal: Relation, assumptions: Assumed, proves: Callable[[Relation, Assumed], bool]
) -> str | None:
    """Authors hold the data fixed, even where they are defined in terms of the parameter."""
    for body, variable in _varied(goal):
        for name in _moving_names(body, variable):
            data = Variable(name.name, name.shape, random=True, serial=-1)
            held = _replaced(goal, name, data)
            equation = Relation(Sign.EQ, data, name.body)
            if isinstance(held, Relation) and proves(held, (*assumptions, equation)):
                size = "" if name.shape.is_scalar else f"^{{{name.shape.rows}}}"
                if not name.shape.is_column:
                    size = f"^{{{name.shape}}}"
                return (
                    f"${name.name}$ is defined in terms of ${variable.name}$ and moves with it; "
                    f"to hold it fixed, write `random {name.name} \\in \\mathbb{{R}}{size}` and "
                    f"`assume {name.name} = {latex(name.body)}` in place of its definition"
                )
    return None


def _replaced(node: Node, old: Node, new: Node) -> Node:
    done = {old: new}

    def visit(part: Node) -> Node:
        if part not in done:
            done[part] = part.func(*map(visit, part.args)) if part.args else part
        return done[part]

    return visit(node)
