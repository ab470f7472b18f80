"""What `define NAME = EXPRESSION` binds: a name, entries, a family or a function."""

from itertools import pairwise

from olsproof.language.algebra import Named, Root, Written
from olsproof.language.indexed import Entry, Table
from olsproof.language.nodes import Index, Node, Variable
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import Size
from olsproof.read.formulas import calls, densities
from olsproof.read.formulas.claims import new_context, require_plain
from olsproof.read.formulas.clauses import Qualifiers
from olsproof.read.formulas.context import Context, Slot
from olsproof.read.formulas.entries import HOLE, pieces, subscript_of, with_subscript
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import (
    as_name,
    declared,
    index_letter,
    letter,
    letters,
    mentions,
    square_root_of,
    subscript_letters,
)
from olsproof.read.formulas.powers import square_of
from olsproof.read.formulas.scope import Family, Function, Meaning, Scope, function_name
from olsproof.read.formulas.syntax import (
    EMPTY,
    Syntax,
    factors,
    is_bracket,
    replaced,
    scripted,
    scripts,
    spell,
    split,
    term,
    walk,
)

Bindings = dict[str, Meaning]


class IllShaped(Unreadable):
    def __init__(self, name: str, body: Node) -> None:
        assert body.fault
        part, rule = body.fault
        super().__init__(f"${name}$ has no meaning: in ${part._latex()}$, {rule}.")
        self.relation = Relation(Sign.EQ, Named(name, body), body)


def head_of(left: Syntax) -> tuple[Syntax, list[Syntax]] | None:
    """The name and the parameters, if a left side has the form of something to define."""
    items = factors(left)
    if len(items) > 1 and is_bracket(items[-1]):
        name = as_name(term(items[:-1]))
        arguments = split(items[-1].parts[0], ",", ";", r"\mid")
        return (name, arguments) if name and all(map(as_name, arguments)) else None
    name = as_name(left) if items else None
    return (name, []) if name else None


def inverted_name(left: Syntax) -> Syntax | None:
    """The `S` of `S^{-1}`: a variance is often defined by its inverse."""
    base, sub, sups = scripts(left)
    is_inverse = sups and spell(sups[-1]).replace(" ", "") == "-1"
    return as_name(scripted(base, sub, sups[:-1])) if is_inverse else None


def define(
    scope: Scope, left: Syntax, right: Syntax, qualifiers: Qualifiers, implicit: bool = False
) -> tuple[Bindings, tuple[Relation, ...]]:
    if inverted := inverted_name(left):
        left, right = (
            inverted,
            scripted(Syntax("group", "(", (right,)), EMPTY, scripts(left)[2][-1:]),
        )
    head = head_of(left)
    if head is None:
        raise Unreadable(f"${spell(left)}$ is no name. Use `assume` for an equation.")
    compared = [x for _, *sides in qualifiers.guards for side in sides for x in letters(side)]
    if qualifiers.conditions or any(mentions([left], x) for x in compared):
        raise Unreadable("A definition by cases is not read.")
    name, parameters = head
    context = new_context(scope, [left, right], qualifiers)
    if parameters:
        # `se(\hat b_1) = ...` says nothing of `se(\hat b_0)`.
        known = [calls.namesake(context, x) for x in parameters]
        general = all(x is None or calls.is_variable(x) for x in known)
        general &= not any(index_letter(context, x) for x in subscript_letters(parameters))
        labels = [x for x, node in zip(parameters, known, strict=True) if node is None]
        general &= not _labels_a_name(context, labels, right)
        general &= not densities.is_named(context, name, factors(left)[-1])
        if not implicit or (
            general and any(mentions([right], square_root_of(x) or x) for x in parameters)
        ):
            return _function(context, name, parameters, right, implicit)
        name = term([name, factors(left)[-1]])
    return _value(context, name, right, qualifiers)


def _labels_a_name(context: Context, labels: list[Syntax], body: Syntax) -> bool:
    """Whether one is part of a name in the body, as the model `m` is of `MLL(m)`."""
    pairs = (pair for part in walk(body) for pair in pairwise(factors(part)))
    written = ([head, scripts(bracket)[0]] for head, bracket in pairs)
    names = (call for call in written if any(mentions(call[1:], x) for x in labels))
    return any(declared(context, term(name)) is not None for name in names)


def _function(
    context: Context, name: Syntax, parameters: list[Syntax], body: Syntax, implicit: bool
) -> tuple[Bindings, tuple[Relation, ...]]:
    if len(set(parameters)) < len(parameters):
        raise Unreadable(f"The arguments of ${spell(name)}$ need different names.")
    defined = Function(spell(name), tuple(parameters), body, context.time)
    bindings: Bindings = {function_name(defined.name): defined}
    arguments = [node for x in parameters if (node := calls.namesake(context, x)) is not None]
    if len(arguments) < len(parameters):
        return bindings, ()  # only a call can give the shapes
    try:
        node = context.settled(lambda: calls.call(context, defined, arguments))
        require_plain(context, node)
    except Unreadable as error:
        if error.undeclared:
            raise
        return bindings, ()
    if node.fault and implicit:
        raise IllShaped(defined.name, node.args[0])
    return bindings, () if node.fault else (Relation(Sign.EQ, node, node.args[0]),)


def _value(
    context: Context, name: Syntax, right: Syntax, qualifiers: Qualifiers
) -> tuple[Bindings, tuple[Relation, ...]]:
    sub = subscript_of(name)
    written = [letter(x) for x in dict.fromkeys(letters(sub))]
    used = [letter(x) for x in subscript_letters([right])]
    unknown = [x for x in written if x in context.free or context.find(x) is None]
    for index in unknown:
        if index in used and len(pieces(sub)) <= 2:
            context.free.setdefault(index, Slot(index))

    def attempt() -> Node:
        body = context.read(right)
        for index in unknown:
            slot = context.free.get(index)
            if len(unknown) == len(pieces(sub)) and index in "ij" and not (slot and slot.size):
                context.slot(index).size = _usual_range(context, name)
        return body

    body = context.settled(attempt)
    require_plain(context, body)
    if body.fault:
        raise IllShaped(spell(name), body)
    slots = [context.free[x] for x in unknown if x in context.free and context.free[x].size]
    indices = [slot.index for slot in slots]
    if stray := [index.name for index in body.indices if index not in indices]:
        raise Unreadable(f"The index ${stray[0]}$ is free on the right, but not on the left.")
    if any(first.text != "1" for index, first, _ in qualifiers.ranges if index in unknown):
        raise Unreadable("An indexed definition must cover its whole range, from 1.")
    bindings, node = _indexed(context, name, body, indices) if indices else _plain(name, body)
    bindings = with_root(context, name, bindings)
    if not indices and body.shape.is_scalar:
        bindings |= _kept_entries(context, name)
    return bindings, (Relation(Sign.EQ, node, body),)


def _kept_entries(context: Context, name: Syntax) -> Bindings:
    """The `n_i` that were defined before stay, when `n` comes to mean their total."""
    known = context.scope.exact(spell(name))
    table = known.body if isinstance(known, Named) else None
    if not isinstance(table, Table) or len(table.bound) > 1:
        return {}
    return {spell(with_subscript(name, HOLE)): Family(table.bound[0], table.body)}


def _usual_range(context: Context, name: Syntax) -> Size:
    context.defaults.add(id(name))
    return context.default_size(name)


def _plain(name: Syntax, body: Node) -> tuple[Bindings, Node]:
    node = Named(spell(name), body)
    return {node.name: node}, node


def _indexed(
    context: Context, name: Syntax, body: Node, indices: list[Index]
) -> tuple[Bindings, Node]:
    sub = scripts(name)[1]
    is_entry = [letter(x) for x in pieces(sub)] == [index.name for index in indices]
    whole = with_subscript(name, EMPTY)
    known = context.scope.exact(spell(whole))
    # Beside the `n_i` and the means `\bar{y}_i`, the bare `n` and `\bar{y}` stay scalars.
    is_taken = whole.text == r"\bar" or (isinstance(known, Node) and known.shape.is_scalar)
    if body.shape.is_scalar and is_entry and len(indices) in ((2,) if is_taken else (1, 2)):
        table = Named(spell(whole), Table(body, *indices))
        return {table.name: table}, Entry(table, *indices)
    if len(indices) > 1:
        raise Unreadable("Only scalars can be defined with two indices, and none with more.")
    pattern = replaced(name, Syntax("sym", indices[0].name), HOLE)
    return {spell(pattern): Family(indices[0], body)}, Written(spell(name), body)


def with_root(context: Context, name: Syntax, bindings: Bindings) -> Bindings:
    """With `s^2` comes `s`, its root, unless that letter means something already."""
    (square,) = bindings.values()
    if square_root_of(name) is None or not isinstance(square, Named | Variable):
        return bindings
    table = square.body if isinstance(square, Named) else None
    if not square.shape.is_scalar and not isinstance(table, Table):
        return bindings
    root = square.name.removesuffix("^2")
    known = context.scope.find(root)
    if known is not None and not (isinstance(known, Node) and square_of(known) is not None):
        return bindings
    if isinstance(table, Table):
        return bindings | {root: Named(root, Table(Root(table.body), *table.bound))}
    return bindings | {root: Named(root, Root(square))}
