"""Sums and products over an index: how far they reach, their ranges and their guards."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from olsproof.language.algebra import Negative, Plus, as_size
from olsproof.language.indexed import Product, Sum
from olsproof.language.nodes import Index, Node, Number
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import ONE as UNIT
from olsproof.language.shapes import Size
from olsproof.read.formulas.context import Context, Slot
from olsproof.read.formulas.fitting import Hint, Open
from olsproof.read.formulas.limits import Unreadable, two_readings
from olsproof.read.formulas.names import index_letter, letter, letters, subscript_letters
from olsproof.read.formulas.symbols import size
from olsproof.read.formulas.syntax import EMPTY, ONE, Syntax, factors, scripts, spell, term

COMPARISONS = {sign.value: sign for sign in (Sign.EQ, Sign.NE, Sign.LT, Sign.LE, Sign.GT, Sign.GE)}
Guard = tuple[Sign, Syntax, Syntax]


@dataclass
class Limits:
    names: list[str] = field(default_factory=list)
    lower: Syntax = ONE
    upper: Syntax = EMPTY
    guards: list[Guard] = field(default_factory=list)


def is_iterated(item: Syntax) -> bool:
    base, sub, _ = scripts(item)
    # A capital sigma with a range below it can only be a sum.
    return base.text in (r"\sum", r"\prod") or (base.text == r"\Sigma" and sub.kind == "list")


def _limits(context: Context, head: Syntax, body: Sequence[Syntax]) -> Limits:
    _, sub, sups = scripts(head)
    limits = Limits(upper=sups[0] if sups else EMPTY)
    if sub == EMPTY:
        limits.names = _implied(context, body)
    elif sub.kind == "num":
        limits.names, limits.lower = _implied(context, body), sub
    else:
        _written(context, sub, limits)
        _leave_free(context, limits, body)
    if len(sups) > 1 or (sub != EMPTY and not limits.names):
        raise Unreadable(f"The range of ${spell(head)}$ cannot be read.")
    return limits


def _implied(context: Context, body: Sequence[Syntax]) -> list[str]:
    """The index of a bare sum: the one letter in the subscripts of what follows it."""
    own = body[: next((k for k, item in enumerate(body) if is_iterated(item)), len(body))]
    names = [index_letter(context, found) for found in subscript_letters(own or body)]
    names = [name for name in names if name and _is_free(context, name, own or body)]
    fresh = [name for name in names if name not in context.bound] or names
    if own and len(fresh) > 1:
        raise Unreadable(f"This sum may run over ${fresh[0]}$ or ${fresh[1]}$. Write its index.")
    return fresh[:1]


def _written(context: Context, sub: Syntax, limits: Limits) -> None:
    parts = sub.parts if sub.kind == "list" else (sub,)
    if not all(x.text in (",", ":", *COMPARISONS) for x in parts[1::2]):
        return
    items, signs = list(parts[::2]), [sep.text for sep in parts[1::2]]
    if signs[:2] == ["=", ","] and len(items) > 3 and items[-2].text == r"\dots":
        limits.upper = items[-1]  # i = 1, ..., n
        items, signs = items[:2], signs[:1]
    if signs and signs[0] == r"\leq" and items[0] == ONE:  # 1 <= i < j <= n
        items, signs = items[1:], signs[1:]
        if signs[-1:] == [r"\leq"] and not index_letter(context, items[-1]):
            limits.upper = items.pop()
            signs.pop()
    start = next((k for k, sign in enumerate(signs) if sign != ","), len(signs))
    heads = [x for item in items[: start + 1] for x in factors(item)]
    if not all(map(letter, heads)):
        return
    limits.names = [letter(head) for head in heads]
    closed = signs[start : start + 1] in (["="], [":"])
    if signs[start : start + 1] == ["="]:
        limits.lower = items[start + 1]
        start += 1
    for k in range(start, len(signs)):
        if signs[k] in COMPARISONS:
            limits.guards.append((COMPARISONS[signs[k]], items[k], items[k + 1]))
    if not closed:
        compared = (x for _, *sides in limits.guards for side in sides for x in letters(side))
        names = dict.fromkeys([*limits.names, *(index_letter(context, x) for x in compared)])
        fresh = [x for x in names if x and x not in context.bound and not context.is_free(x)]
        limits.names = (fresh or limits.names) if limits.guards else limits.names


def _leave_free(context: Context, limits: Limits, body: Sequence[Syntax]) -> None:
    r"""Pairs are written `i \neq j`. In `\sum_{j \neq i}` the `i` tends to stand still."""
    if len(limits.names) != 2 or len(limits.guards) != 1 or limits.names[0] < limits.names[1]:
        return
    first, second = limits.names
    if _is_free(context, first, body) and not _is_free(context, second, body):
        limits.names = [first]
    elif limits.guards[0][0] is Sign.NE:
        context.hedge(f"The sum was read over both ${first}$ and ${second}$. Write its range.")


def _is_free(context: Context, name: str, items: Sequence[Syntax]) -> bool:
    """Whether an index occurs in the factors outside every sum that binds it again."""
    for k, item in enumerate(items):
        if is_iterated(item):
            sub = scripts(item)[1]
            rebinds = [letter(x) for x in letters(sub)][:1] == [name]
            if rebinds or (sub == EMPTY and _only_letter(context, name, items[k + 1 :])):
                return False
        if letter(item) == name:
            return True
        if not letter(item) and any(_is_free(context, name, factors(x)) for x in item.parts):
            return True
    return False


def _only_letter(context: Context, name: str, body: Sequence[Syntax]) -> bool:
    return {index_letter(context, found) for found in subscript_letters(body)} - {""} == {name}


def reach(context: Context, items: Sequence[Syntax], start: int) -> int:
    """Where a sum ends: at a slash or another sum, if its index does not occur from there on."""
    rest = items[start + 1 :]
    cuts = [k for k, item in enumerate(rest) if k and (item.text == "/" or is_iterated(item))]
    names = _limits(context, items[start], rest).names if cuts else []
    for cut in cuts:
        is_operand = is_iterated(rest[cut - 1]) or rest[cut - 1].text == "/"
        if is_operand or any(_is_free(context, name, rest[cut:]) for name in names):
            continue
        if rest[cut].text == "/" and scripts(items[start])[0].text == r"\prod":
            head, tail = spell(term(items[start : start + 1 + cut])), spell(term(rest[cut:]))
            raise two_readings(f"({head}) {tail}", f"{spell(items[start])} ({spell(term(rest))})")
        return start + 1 + cut - (rest[cut - 1].text in (r"\cdot", r"\times"))
    return len(items)


def iterated(context: Context, head: Syntax, body: Sequence[Syntax], hint: Hint) -> Node:
    limits = _limits(context, head, body)
    kind = Product if scripts(head)[0].text == r"\prod" else Sum
    slots = [_slot(context, name, limits) for name in limits.names or ["i"]]
    node = _body(context, scripts(head)[0], slots, term(body), hint, entrywise=not limits.names)
    partial = [slot for slot in slots if limits.upper != EMPTY and _widen(slot)]
    if partial:
        node = _body(context, scripts(head)[0], slots, term(body), hint, not limits.names)
    if not limits.names:
        context.doubt("A sum without an index was read as running over the entries of its vectors.")
    if kind is Product:
        context.doubt_if_wide(node, "A product over an index takes scalars.")
    ends = {slot.name: _ends(context, slot, limits) for slot in slots}
    with context.binding(*slots):
        guards = comparisons(context, limits.guards, scripts(head)[0])
    for slot in reversed(slots):
        if limits.upper == EMPTY:
            slot.require_one_range()
        node = kind(node, slot.index, *ends[slot.name], *guards)
        guards = []
    return node


def _slot(context: Context, name: str, limits: Limits) -> Slot:
    from_zero = limits.lower.text == "0"
    if limits.upper == EMPTY:
        return context.new_slot(name, None, from_zero)
    if limits.upper.text == r"\infty":
        raise Unreadable("Infinite sums are not checked.")
    upper = context.scalar(limits.upper)
    if upper.indices:
        index, offset = _shifted(upper)
        if index is None or offset > 0 or from_zero:
            raise Unreadable(f"The limit ${spell(limits.upper)}$ cannot be read.")
        return context.new_slot(name, index.size)
    end = size(context, limits.upper)
    return context.new_slot(name, end + UNIT if from_zero else end, from_zero)


def _shifted(node: Node) -> tuple[Index | None, int]:
    """`i` and `c`, if the node is `i + c`."""
    if isinstance(node, Plus) and len(node.args) == 2 and isinstance(node.args[0], Index):
        step = as_size(node.args[1])
        if step is not None and step.literal is not None:
            return node.args[0], step.literal
    return (node if isinstance(node, Index) else None), 0


def _widen(slot: Slot) -> bool:
    """A sum up to `n - 1` over the entries of an n-vector runs over all of them, with a guard."""
    assert slot.size is not None
    longer = [side for side in slot.sides if ((side - slot.size).literal or 0) > 0]
    if longer and slot.size not in slot.sides:
        slot.size = longer[0]
        return True
    return False


def _body(
    context: Context, leaf: Syntax, slots: list[Slot], body: Syntax, hint: Hint, entrywise: bool
) -> Node:
    while True:
        unranged = [slot for slot in slots if slot.size is None]
        try:
            with context.binding(*slots), context.entrywise_in(slots[0] if entrywise else None):
                node = context.read(body, hint)
        except Open:
            if all(slot.size is None for slot in unranged) and not _range(context, leaf, slots):
                raise
            continue
        if all(slot.size for slot in slots) or _range(context, leaf, slots, needed=True):
            return node


def _range(context: Context, leaf: Syntax, slots: list[Slot], needed: bool = False) -> bool:
    """Give a range to the indices that subscript nothing. False if there is none to give."""
    unranged = [slot for slot in slots if slot.size is None]
    if not unranged:
        return False
    found: Size | None = next((slot.size for slot in slots if slot.size), None)
    if found is None and not needed and id(leaf) not in context.defaults:
        raise Open(leaf)
    for slot in unranged:
        slot.size = found or context.default_size(leaf)
        if leaf != EMPTY and (found or context.bound) and len(context.facts.sides) > 1:
            context.hedge(f"The index ${slot.name}$ may not end at ${slot.size}$. Write its range.")
    return True


def _ends(context: Context, slot: Slot, limits: Limits) -> list[Relation]:
    guards = []
    if limits.lower != ONE and not slot.from_zero:
        lower = context.scalar(limits.lower)
        index, offset = _shifted(lower)
        first = as_size(lower)
        counts = [count for _, count in first.terms] if first else []
        positive = first is not None and min(counts, default=0) >= 0 < sum(counts) + first.constant
        if not positive and (index is None or offset < 0):
            raise Unreadable(f"The limit ${spell(limits.lower)}$ may lie below 1.")
        guards.append(Relation(Sign.GE, slot.index, lower))
    if limits.upper != EMPTY and not slot.from_zero:
        upper = context.scalar(limits.upper)
        if as_size(upper) != slot.size:
            guards.append(Relation(Sign.LE, slot.index, upper))
    return guards


def comparisons(context: Context, guards: Sequence[Guard], leaf: Syntax) -> list[Relation]:
    """Relations between indices. One that has no range yet takes that of its partner."""
    found = []
    for sign, *sides in guards:
        names = (index_letter(context, x) for side in sides for x in letters(side))
        slots = [context.slot(name) for name in names if name]
        _range(context, leaf, slots, needed=True)
        left, right = map(context.scalar, sides)
        if not all(_is_integer(side) for side in (left, right)):
            raise Unreadable("A condition on an index may compare only indices and sizes.")
        found.append(Relation(sign, left, right))
    return found


def _is_integer(node: Node) -> bool:
    if isinstance(node, Plus | Negative):
        return all(map(_is_integer, node.args))
    return isinstance(node, Index) or node is Number(0) or as_size(node) is not None
