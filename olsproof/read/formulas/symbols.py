"""Read a symbol with its scripts: a declared name, an index, or a built-in constant."""

from collections.abc import Sequence
from fractions import Fraction

from olsproof.language.algebra import Exp, as_size, column
from olsproof.language.indexed import Delta, Entry
from olsproof.language.nodes import Identity, Node, Number, Ones, Pi, Zeros
from olsproof.language.shapes import ONE, Shape, Size
from olsproof.read.formulas import entries
from olsproof.read.formulas.calls import call_without_arguments
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.fitting import Hint, Open
from olsproof.read.formulas.limits import MAX_SIZE, Unreadable
from olsproof.read.formulas.names import (
    declared,
    index_letter,
    is_label,
    is_transpose,
    letter,
    subscript_letters,
    undeclared,
)
from olsproof.read.formulas.powers import is_flip, raised, through
from olsproof.read.formulas.syntax import EMPTY, Syntax, factors, scripted, scripts, spell, term

_IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", "Id")
_ZEROS = ("0", r"\mathbf{0}")
_ONES = ("1", r"\mathbf{1}")


def symbol(context: Context, tree: Syntax, hint: Hint) -> Node:
    base, sub, sups = scripts(tree)
    if (name := letter(tree)) in context.bound:
        return context.bound[name].value(base)
    if sub == EMPTY and base.text in context.bound and base.kind == "sym":
        return raised(context, context.bound[base.text].value(base), sups)
    if base.kind != "num":
        if (node := _declared(context, base, sub, sups)) is not None:
            return node
        labels = [k for k, sup in enumerate(sups) if is_label(sup)]
        if labels and not _is_exponential(context, base, sub, sups):
            raise undeclared(scripted(base, sub, sups[: labels[-1] + 1]))
    if _is_exponential(context, base, sub, sups):
        return raised(context, Exp(context.scalar(sups[0])), sups[1:])
    if base.text == "1" and sups and is_transpose(sups[0]) and sub == EMPTY:
        return raised(context, _ones(context, base, sub, through(sups, hint)), sups)
    return raised(context, _built_in(context, base, sub, through(sups, hint)), sups)


def _declared(context: Context, base: Syntax, sub: Syntax, sups: Sequence[Syntax]) -> Node | None:
    """The longest declared name wins, and then an entry of the longest."""
    for count in range(len(sups), -1, -1):
        name = scripted(base, sub, sups[:count])
        node = declared(context, name)
        if node is None:
            node = call_without_arguments(context, name)
        if node is not None and not any(map(is_label, sups[count:])):
            if base.text == "e" and _is_exponential(context, base, sub, sups):
                return None
            if (slot := context.entrywise) and node.shape.is_column and not node.shape.is_scalar:
                node = Entry(node, slot.along(node.shape.rows))
            return raised(context, node, sups[count:])
    if sub != EMPTY and len(written := sides(sub)) == 2:  # X_{n \times p} repeats its shape
        node = declared(context, base)
        if node is not None and tuple(size(context, side) for side in written) == node.shape:
            return raised(context, node, sups)
    elif sub != EMPTY:
        for count in range(len(sups), -1, -1):
            if not any(map(is_label, sups[count:])):
                node = entries.subscripted(context, scripted(base, EMPTY, sups[:count]), sub)
                if node is not None:
                    return raised(context, node, sups[count:])
    return None


def _is_exponential(context: Context, base: Syntax, sub: Syntax, sups: Sequence[Syntax]) -> bool:
    if base.text not in ("e", r"\mathrm{e}") or sub != EMPTY or not sups:
        return False
    power, known = sups[0], declared(context, base)
    if power.kind in ("num", "op", "word") or is_flip(power):
        return False
    return known is None or not known.shape.is_square


def _built_in(context: Context, base: Syntax, sub: Syntax, hint: Hint) -> Node:
    text = base.text
    if text in _ZEROS:
        return _zeros(context, base, sub, hint)
    if text == _ONES[1] or (text == "1" and sub != EMPTY):
        return _ones(context, base, sub, hint)
    if base.kind == "num":
        if sub != EMPTY:
            raise Unreadable(f"The subscript in ${spell(scripted(base, sub, ()))}$ has no meaning.")
        return Number(Fraction(text), text if "." in text else "")
    if text in _IDENTITIES and declared(context, base) is None:
        return _identity(context, base, sub, hint)
    if text == r"\bar" and (node := entries.mean(context, base.parts[0], sub)) is not None:
        return node
    if sub != EMPTY:
        parts = entries.pieces(sub)
        if text == r"\delta" and len(parts) == 2:
            return Delta(*(_delta_side(context, base, part, parts) for part in parts))
        raise entries.unknown_subscripted(context, base, sub)
    if text == r"\pi":
        return Pi()
    if index_letter(context, base) and (
        text in context.free or base in subscript_letters(context.trees)
    ):
        return context.slot(text).value(base)
    raise undeclared(base)


def _delta_side(context: Context, delta: Syntax, part: Syntax, parts: list[Syntax]) -> Node:
    if name := index_letter(context, part):
        slot = context.slot(name)
        if slot.size is None and id(delta) in context.defaults:
            others = (context.slot(x).size for x in (index_letter(context, p) for p in parts) if x)
            slot.size = next(filter(None, others), None) or context.default_size(delta)
        return slot.value(delta)
    return context.scalar(part)


def size(context: Context, tree: Syntax) -> Size:
    found = as_size(context.scalar(tree))
    if found is None or (found.literal is not None and found.literal < 1):
        raise Unreadable(rf"${spell(tree)}$ is no size. A size is a letter, a number or `p + 1`.")
    if abs(found.constant) > MAX_SIZE or any(abs(count) > MAX_SIZE for _, count in found.terms):
        raise Unreadable(f"A size may be at most {MAX_SIZE}. Write a letter for ${spell(tree)}$.")
    return found


def sides(tree: Syntax) -> list[Syntax]:
    """The parts of `n \\times p`, where `p + 1` needs no brackets."""
    found: list[list[Syntax]] = [[]]
    signed = tree.parts if tree.kind == "sum" else (Syntax("signed", "", (tree,)),)
    for item in signed:
        sign, run = item.text, list[Syntax]()
        for factor in (*factors(item.parts[0]), EMPTY):
            if factor.text != r"\times" and factor != EMPTY:
                run.append(factor)
                continue
            found[-1].append(Syntax("signed", sign, (term(run),)))
            if factor != EMPTY:
                found.append([])
            sign, run = "", []
    return [x[0].parts[0] if len(x) == 1 and not x[0].text else Syntax("sum", "", tuple(x))
            for x in found]  # fmt: skip


def _written_sizes(context: Context, sub: Syntax) -> list[Size]:
    parts = sides(sub)
    if len(parts) == 1:
        parts = entries.pieces(sub)
        if all(part.kind == "num" for part in parts):
            parts = [Syntax("num", "".join(part.text for part in parts))]
        elif sub.kind == "term" and parts[0].kind == "num":
            parts = [sub]
    if len(parts) > 2:
        raise Unreadable(f"${spell(sub)}$ is no size or shape.")
    return [size(context, part) for part in parts]


def _label(base: Syntax, sub: Syntax) -> str:
    return spell(scripted(base, sub, ()))


def _identity(context: Context, base: Syntax, sub: Syntax, hint: Hint) -> Node:
    parts = entries.pieces(sub)
    if len(parts) == 2 and all(index_letter(context, part) for part in parts):
        return Delta(*(_delta_side(context, base, part, parts) for part in parts))
    if sub != EMPTY:
        side, *others = _written_sizes(context, sub)
        if others not in ([], [side]):
            raise Unreadable(f"An identity matrix is square, and ${_label(base, sub)}$ is not.")
    else:
        side = hint.rows or hint.columns or context.default_size(base, square=True)
    return Identity(Shape(side, side), _label(base, sub))


def _ones(context: Context, base: Syntax, sub: Syntax, hint: Hint) -> Node:
    if sub != EMPTY:
        shape = Shape(*[*_written_sizes(context, sub), ONE][:2])
    elif hint.rows and hint.rows != ONE:
        shape = column(hint.rows)
    else:
        shape = column(context.default_size(base))
    context.ones[shape.rows] = None
    return Ones(shape, _label(base, sub) if base.text != "1" or sub != EMPTY else _ONES[1])


def _zeros(context: Context, base: Syntax, sub: Syntax, hint: Hint) -> Node:
    if sub != EMPTY:
        written = _written_sizes(context, sub)
        shape = Shape(*[*written, ONE][:2])
        if len(written) == 1 and hint.rows and hint.columns and written[0] in hint:
            shape = Shape(hint.rows, hint.columns)  # `0_n` may also be square, or a row
        elif len(written) == 1 and id(base) not in context.defaults:
            raise Open(base)
    elif hint.rows and hint.columns:
        shape = Shape(hint.rows, hint.columns)
    elif id(base) in context.defaults:
        shape = column(hint.rows or ONE)
        context.doubt("Nothing gave $0$ its shape.")
    else:
        raise Open(base)
    return Number(0) if shape.is_scalar else Zeros(shape, _label(base, sub))
