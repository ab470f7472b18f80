"""`\\min`, `\\max`, `\\arg\\min` and `\\arg\\max`, with their variables and constraints."""

from contextlib import suppress

from olsproof.language.algebra import Power, column
from olsproof.language.calculus import Extremum, Optimum
from olsproof.language.nodes import Domain, Node, Number, Variable
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import SCALAR
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.fitting import alike
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import as_name, declared, square_root_of, undeclared
from olsproof.read.formulas.spaces import Space, space
from olsproof.read.formulas.sums import COMPARISONS
from olsproof.read.formulas.syntax import EMPTY, Syntax, scripts, spell, split, unbracketed

_KINDS = {kind.value: kind for kind in Extremum}


def is_optimum(item: Syntax) -> bool:
    base = scripts(item)[0]
    return base.kind == "word" and base.text in _KINDS


def searched(head: Syntax) -> list[Syntax]:
    """The names below the sign."""
    clauses = split(split(scripts(head)[1], ":", r"\mid")[0], ",")
    firsts = (unbracketed(x.parts[0] if x.kind == "list" else x) for x in clauses)
    return list(dict.fromkeys(x for first in firsts for x in split(first, ",") if as_name(x)))


def optimum(context: Context, head: Syntax, body: Syntax) -> Node:
    base, sub, sups = scripts(head)
    names = searched(head)
    if sub == EMPTY or sups or not names:
        raise Unreadable(rf"Write the variable below `{base.text}`, as in `\min_b S(b)`.")
    clauses = [x for x in split(sub, ",", ":", r"\mid") if x.kind == "list"]
    spaces: dict[Syntax, Space] = {}
    for clause in [x for x in clauses if x.parts[1].text == r"\in"]:
        clauses.remove(clause)
        last = names.index(clause.parts[0]) if clause.parts[0] in names else len(names) - 1
        found = space(context, clause.parts[2])
        shared = [name for name in names[: last + 1] if name not in spaces]
        is_tuple = clause.parts[0] not in names
        spaces |= dict.fromkeys(shared, found._replace(shape=SCALAR) if is_tuple else found)
    positive = [x.parts[0] for x in clauses if [y.text for y in x.parts[1:]] == [">", "0"]]
    (first, *others), local = names, dict[str, Node]()
    if (
        not (others or clauses or spaces or square_root_of(first))
        and declared(context, first) is None
    ):
        spaces[first] = _only_fit(context, first, body)
    over = [_variable(context, x, spaces.get(x), x in positive, local) for x in names]
    with context.binding(names=local):
        node = context.alone(body)
        constraints = [found for clause in clauses for found in _constraints(context, clause)]
        for name, found in spaces.items():
            constraints += found.bounds(context, context.alone(name))
    constraints = [found for found in constraints if not _is_domain(found)]
    context.doubt_if_wide(node, "Only a scalar has an optimum.")
    return Optimum(_KINDS[base.text], node, over, constraints)


def _only_fit(context: Context, name: Syntax, body: Syntax) -> Space:
    """A bound variable needs no declaration if just one shape makes the objective a scalar."""
    fitting = []
    for shape in (SCALAR, *map(column, context.facts.sides)):
        with (
            context.binding(names={spell(name): context.new_variable(spell(name), shape)}),
            suppress(Unreadable),
        ):
            node = context.alone(body)
            fitting += [shape] * (not node.fault and node.shape.is_scalar)
    if len(fitting) != 1:
        raise undeclared(name)
    return Space(fitting[0])


def _variable(
    context: Context, name: Syntax, given: Space | None, positive: bool, local: dict[str, Node]
) -> Node:
    known, root = declared(context, name), square_root_of(name)
    if known is None and root is not None:
        deviation = _variable(context, root, None, True, local)
        if isinstance(deviation, Variable) and deviation.domain is Domain.POSITIVE:
            return Power(deviation, Number(2))
        raise Unreadable(f"An optimum in a square needs `let {spell(root)} > 0`.")
    if isinstance(known, Variable) and not known.random:
        if known.domain is Domain.NATURAL:
            raise Unreadable("An optimum over integers is not checked.")
        if given is None or (given.shape, given.domain) == (known.shape, known.domain):
            return known
    if given is not None:
        variable = context.new_variable(spell(name), given.shape, given.domain)
    elif known is not None:
        variable = context.new_variable(spell(name), known.shape)
    elif positive:
        variable = context.new_variable(spell(name), SCALAR, Domain.POSITIVE)
    else:
        raise undeclared(name)
    local[spell(name)] = variable
    return variable


def _constraints(context: Context, clause: Syntax) -> list[Relation]:
    parts, found = clause.parts, []
    for k in range(1, len(parts), 2):
        if parts[k].text not in COMPARISONS:
            raise Unreadable(f"The constraint ${spell(clause)}$ cannot be read.")
        sides = alike([context.part(parts[k - 1]), context.part(parts[k + 1])])
        found.append(Relation(COMPARISONS[parts[k].text], *sides))
    return found


def _is_domain(constraint: Relation) -> bool:
    left = constraint.lhs
    left = left.base if isinstance(left, Power) and left.exponent is Number(2) else left
    is_positive = isinstance(left, Variable) and left.domain is Domain.POSITIVE
    return is_positive and constraint.sign is Sign.GT and constraint.rhs is Number(0)
