"""Derivatives and gradients, at a variable's own value or at a point."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from olsproof.language.algebra import Named, Power, Transpose, as_size
from olsproof.language.calculus import At, Derivative
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Domain, Node, Number, Variable
from olsproof.language.substitution import fresh_variable, substitute
from olsproof.read.formulas import calls
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import declared, is_label, mentions
from olsproof.read.formulas.powers import is_flip
from olsproof.read.formulas.scope import Function
from olsproof.read.formulas.syntax import (
    EMPTY,
    PRIME,
    TWO,
    Syntax,
    factors,
    is_bracket,
    replaced,
    scripted,
    scripts,
    separated,
    spell,
    split,
    term,
    unbracketed,
    walk,
)


def is_differential(context: Context, item: Syntax) -> bool:
    base, sub, _ = scripts(item)
    if base.text == "d" and base.kind == "sym":
        known = declared(context, base)
        return sub == EMPTY and (known is None or as_size(known) is not None)
    return base.text in (r"\partial", r"\mathrm{d}") and sub == EMPTY


def is_derivative(context: Context, item: Syntax) -> bool:
    if item.kind != "frac":
        return False
    top, bottom = map(factors, item.parts)
    if top == bottom[:1] == (Syntax("sym", "d"),) and bottom[1:]:
        return True  # nobody writes d / (d t) for a quotient
    return bool(top and bottom[1:]) and all(is_differential(context, x[0]) for x in (top, bottom))


def variables_below(context: Context, top: Syntax, bottom: Sequence[Syntax]) -> list[Syntax]:
    """What to differentiate in, in order. `top` is the sign above the bar, with its power."""
    order = scripts(top)[2]
    groups: list[list[Syntax]] = []
    for item in bottom:
        if scripts(item)[0] == scripts(bottom[0])[0]:
            groups.append([])
        else:
            groups[-1].append(item)
    below = [unbracketed(term(group)) for group in groups]
    if order == (TWO,) and len(below) == 1:
        base, sub, sups = scripts(below[0])
        if sups[-1:] == (TWO,) or scripts(bottom[0])[2] == (TWO,):
            below = [unbracketed(scripted(base, sub, sups[:-1]))] * 2
    if [spell(x) for x in order] != [str(len(below))] * (len(below) > 1):
        raise Unreadable("The order of this derivative differs above and below the bar.")
    return below


def derivative(context: Context, body: Syntax, below: Sequence[Syntax]) -> Node:
    names: dict[str, Node] = {}
    points: dict[Variable, Node] = {}
    places: dict[str, Node] = {}
    for tree in dict.fromkeys(below):
        for name, point, marked in _points(context, body, tree):
            if spell(name) not in names:
                value = context.alone(point)
                variable = fresh_variable(context.new_variable(spell(name), value.shape), value)
                names[spell(name)] = places[_mark(name).text] = variable
                points[variable], body = value, marked
            break
    with context.binding(names=places):
        node = context.alone(body)
    with context.binding(names=names):
        respects = [context.alone(tree) for tree in below]
    if len(respects) == 2 and respects[0] is respects[1] and not respects[0].shape.is_scalar:
        respects[1] = Transpose(respects[1])  # the Hessian
    if node.fault:
        return node
    for k, respect in enumerate(respects):
        moving = _moving(respect)
        if isinstance(moving, Named) and not moving.arguments:
            variable = fresh_variable(context.new_variable(moving.name, moving.shape), node, moving)
            points[variable] = moving
            node = _held_free(node, moving, variable)
            respects[k:] = [_held_free(later, moving, variable) for later in respects[k:]]
    for respect in respects:
        _require_variable(respect)
        if isinstance(node, Named) and _moving(respect) not in node.variables:
            raise Unreadable(
                f"By its definition ${node.name}$ does not depend on ${respect._latex()}$. "
                "Define it with that argument."
            )
        node = Derivative(node, respect)
        if node.fault:
            raise Unreadable(
                "The layout of this derivative depends on a convention. "
                r"The Jacobian of a column is written `\partial f / \partial b^\top`."
            )
    for variable, point in points.items():
        node = At(node, variable, point)
    return node


def _moving(respect: Node) -> Node:
    return respect.args[0] if isinstance(respect, Transpose | Entry | Power) else respect


def _require_variable(respect: Node) -> None:
    variable = _moving(respect)
    if not isinstance(variable, Variable) or variable.domain is Domain.NATURAL:
        raise Unreadable(f"A derivative needs a declared real variable, not ${respect._latex()}$.")
    if isinstance(respect, Power):
        is_variance = respect.exponent is Number(2) and variable.shape.is_scalar
        if not is_variance or variable.domain is not Domain.POSITIVE:
            name = variable.name
            raise Unreadable(f"A derivative in a power needs a square, and `let {name} > 0`.")


def _held_free(node: Node, name: Named, variable: Variable) -> Node:
    """A derivative in a defined name treats it as a variable, where it is written."""
    if node is name:
        return variable
    if name not in node.walk():
        return node
    if isinstance(node, Named) and not node.arguments and node.shape == name.shape:
        raise Unreadable(f"${node.name}$ may or may not move with ${name.name}$. Write it out.")
    return node.func(*(_held_free(arg, name, variable) for arg in node.args))


def _mark(name: Syntax) -> Syntax:
    return Syntax("sym", "#" + spell(name))


def _points(context: Context, body: Syntax, respect: Syntax) -> Iterator[tuple[Syntax, ...]]:
    """For `S(\\hat b)` in `b`: the name, the point, and the body with a mark in its place."""
    base, sub, sups = scripts(respect)
    whole = scripted(base, sub, [sup for sup in sups if not is_flip(sup)])
    for head, bracket in (pair for part in walk(body) for pair in pairwise(factors(part))):
        defined, group = calls.function(context, head), scripts(bracket)[0]
        if defined is None or not is_bracket(group):
            continue
        trees = calls.arguments_of(defined, group.parts[0])
        for name in dict.fromkeys([whole, base]):
            if name in trees and calls.is_variable(context.alone(name)):
                return
            at = _place(defined, trees, name)
            if at is not None:
                content = separated([*trees[:at], _mark(name), *trees[at + 1 :]], ",")
                yield name, trees[at], replaced(body, group, group._replace(parts=(content,)))
            if mentions(trees, name):
                break


def _place(defined: Function, trees: list[Syntax], name: Syntax) -> int | None:
    """The argument that is `name`, perhaps with a hat or a star, or that stands in its place."""
    for at, tree in enumerate(trees):
        base, sub, sups = scripts(tree)
        plain = base.parts[0] if base.kind == "accent" else base
        if name in (tree, scripted(plain, sub, [sup for sup in sups if not is_label(sup)])):
            return at
    if name in defined.parameters and not _holds(trees, name):
        return defined.parameters.index(name)
    hats = [at for at, tree in enumerate(trees) if scripts(tree)[0].parts == (name,)]
    return hats[0] if len(hats) == len(trees) == 1 and name.kind == "sym" else None


def _holds(trees: Sequence[Syntax], name: Syntax) -> bool:
    """Whether the name itself occurs, and not only under an accent or with a subscript."""
    return any(
        tree == name
        or (tree.kind != "accent" and scripts(tree)[1] == EMPTY and _holds(tree.parts, name))
        for tree in trees
    )


def gradient(context: Context, head: Syntax, body: Syntax) -> Node:
    _, sub, sups = scripts(head)
    if sub == EMPTY:
        parts = factors(body)
        defined = calls.function(context, parts[0]) if parts else None
        if defined is None or len(defined.parameters) != 1:
            raise Unreadable(r"Name the variable of this gradient, as in `\nabla_b`.")
        if len(parts) == 2 and parts[1].kind == "group":
            return primed(context, defined, parts[1].parts[0], 1 + (sups == (TWO,)))
        sub = defined.parameters[0]
    if sups not in ((), (TWO,)):
        raise Unreadable(f"${spell(head)}$ is no gradient and no Hessian.")
    return derivative(context, body, [sub] * (1 + len(sups)))


def primed(context: Context, defined: Function, content: Syntax, order: int) -> Node:
    """`f'(a)`, for a function of one argument."""
    trees = calls.arguments_of(defined, content)
    if len(trees) != 1:
        raise Unreadable(f"A prime on ${defined.name}$ does not say which argument moves.")
    (point,) = calls.read_arguments(context, defined, trees)
    variable = fresh_variable(
        context.new_variable(spell(defined.parameters[0]), point.shape), point
    )
    node = calls.call(context, defined, [variable])
    if not node.shape.is_scalar:
        raise Unreadable(f"A prime on ${defined.name}$ may be a transpose or a derivative.")
    for k in range(order):
        node = Derivative(
            node, Transpose(variable) if k and not point.shape.is_scalar else variable
        )
    return At(node, variable, point)


def count_primes(sups: Sequence[Syntax]) -> int:
    return len(sups) if all(sup == PRIME for sup in sups) else 0


def _equation(tree: Syntax) -> list[Syntax]:
    """A lone estimate stands for the value of its parameter."""
    base, sub, sups = scripts(tree)
    return [scripted(base.parts[0], sub, sups), tree] if base.text == r"\hat" else split(tree, "=")


def evaluated(context: Context, body: Syntax, where: Syntax) -> Node:
    """`\\left. body \\right|_{b = \\hat b}`."""
    equations = [_equation(tree) for tree in split(where, ",")]
    if any(len(equation) != 2 for equation in equations):
        raise Unreadable(r"Write the point after the bar as `b = \hat{b}`.")
    node = context.alone(body)
    values: dict[Node, Node] = {}
    for name, point in equations:
        variable = context.alone(name)
        if not isinstance(variable, Variable):
            raise Unreadable(f"${spell(name)}$ is no declared variable.")
        values[variable] = context.alone(point, variable.shape)
        if values[variable].shape != variable.shape:
            return At(node, variable, values[variable])
    if any(isinstance(x, Named) and x.random and not x.arguments and set(x.variables) & set(values)
           for x in node.walk()):  # fmt: skip
        raise Unreadable("A defined random name would move with this point. Declare it `random`.")
    return substitute(node, values)
