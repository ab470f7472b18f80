"""Displayed equations for a name of a built-in model that are no claims about that model."""

from olsproof.language.algebra import Named, Plus
from olsproof.language.calculus import Optimum
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Domain, Node, Variable
from olsproof.language.relations import Relation
from olsproof.read import library
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.statements import Statements
from olsproof.read.formulas.syntax import Syntax, walk


def is_own_definition(statements: Statements, equation: Relation) -> bool:
    """Whether the document gives a name that its model defines a meaning of its own."""
    name, body = _whole(equation.lhs), equation.rhs
    if body.fault or not isinstance(name, Named) or isinstance(name.body, Variable):
        return False
    if not _is_built_in(statements, name) or name in body.walk():
        return False
    if any(isinstance(part, Optimum) for part in body.walk()):
        return False
    # Texts differ on what a capital stands for, but not on an estimate from the model's symbols.
    if name.name[0].isupper() and not any(_is_abbreviation(part) for part in body.walk()):
        is_shortcut = body.shape.is_scalar and isinstance(body, Plus)
        is_value = all(variable.domain is Domain.NATURAL for variable in body.variables)
        return body.shape.is_square and not (is_shortcut or is_value or name is not equation.lhs)
    return not equation.fault and any(_is_foreign(statements, v) for v in body.variables)


def require_general(statements: Statements, equation: Relation, right: Syntax) -> None:
    r"""Notes report `\hat\beta_1 = 3.93` and `n = 50` of their data, and not of all data."""
    name = _whole(equation.lhs)
    is_rounded = any(part.kind == "num" and "." in part.text for part in walk(right))
    is_value = isinstance(name, Variable) and right.kind == "num"
    if (is_rounded or is_value) and _is_built_in(statements, name):
        raise Unreadable(
            "This gives the value in one example or under one hypothesis. "
            "Mark the display with `skip`, or with `assume`."
        )


def _whole(node: Node) -> Node:
    return node.args[0] if isinstance(node, Entry) else node


def _is_abbreviation(node: Node) -> bool:
    return isinstance(node, Named) and not isinstance(node.body, Variable)


def _is_built_in(statements: Statements, node: Node) -> bool:
    if not isinstance(node, Named | Variable):
        return False
    origin = statements.origin(node)
    return origin is not None and library.holds(origin.path)


def _is_foreign(statements: Statements, variable: Variable) -> bool:
    """Whether nothing ties it to the model, as with a penalty or with weights."""
    assumptions = statements.scope.facts.assumptions
    related = [variable, *(v for a in assumptions if variable in a.variables for v in a.variables)]
    return variable.domain is not Domain.NATURAL and not any(
        other.domain is not Domain.NATURAL and _is_built_in(statements, other) for other in related
    )
