"""Which pieces of syntax are names or index letters, and what a name stands for."""

from collections.abc import Sequence

from olsproof.language.nodes import Node
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.limits import Undeclared, Unreadable
from olsproof.read.formulas.scope import key
from olsproof.read.formulas.syntax import (
    EMPTY,
    PRIME,
    TWO,
    Syntax,
    factors,
    scripted,
    scripts,
    spell,
    split,
    term,
    walk,
)

# Any other letter in a subscript is likelier a label, as in `b_r`, unless a range comes with it.
USUAL_INDICES = frozenset(["i", "j", "k", "l", r"\ell", "m", "s", "t", "h", "g"])
_TRANSPOSES = (r"\top", "'", r"\mathrm{T}", r"\mathbf{T}", r"\mathrm{t}")


def letter(tree: Syntax) -> str:
    """The letter, perhaps with primes, if that is all of it."""
    base, sub, sups = scripts(tree)
    is_letter = base.kind == "sym" and sub == EMPTY and all(sup == PRIME for sup in sups)
    return base.text + "'" * len(sups) if is_letter else ""


def index_letter(context: Context, tree: Syntax) -> str:
    """The letter, if it can only be an index here."""
    name = letter(tree)
    if name in context.bound or name in context.free:
        return name
    is_usual = name.rstrip("'") in USUAL_INDICES or (
        name.islower() and context.scope.is_size(name.upper())  # n counts up to N
    )
    return name if is_usual and context.find(name) is None else ""


def letters(tree: Syntax) -> list[Syntax]:
    if letter(tree):
        return [tree]
    return [found for part in tree.parts for found in letters(part)]


def subscript_letters(trees: Sequence[Syntax]) -> list[Syntax]:
    subscripts = (scripts(part)[1] for tree in trees for part in walk(tree))
    return list(dict.fromkeys(found for sub in subscripts for found in letters(sub)))


def mentions(trees: Sequence[Syntax], symbol: Syntax) -> bool:
    return any(part == symbol for tree in trees for part in walk(tree))


def is_transpose(sup: Syntax) -> bool:
    return sup.text in _TRANSPOSES


def is_label(sup: Syntax) -> bool:
    """Whether a superscript is no power: a star, a word, or `(1)`."""
    if sup.kind == "group":
        return sup.text == "(" and sup.parts[0].kind in ("sym", "num", "word")
    if sup.kind == "sum":
        return sup.parts[-1].parts[0] == EMPTY
    marks = factors(sup)
    spelled = len(marks) > 2 and all(mark.kind == "sym" and len(mark.text) == 1 for mark in marks)
    return spelled or all(mark.kind in ("op", "word") and not is_transpose(mark) for mark in marks)


def joined(parts: Sequence[Syntax]) -> Syntax | None:
    """Bare letters as one word, such as `RSS` or `SS_{res}`."""
    last, sub, sups = scripts(parts[-1])
    if all(part.kind == "sym" and len(part.text) == 1 for part in (*parts[:-1], last)):
        word = "".join(part.text for part in (*parts[:-1], last))
        return scripted(Syntax("word", word), sub, sups)
    return None


def as_name(tree: Syntax) -> Syntax | None:
    """The tree as a name that can be declared, if it has the form of one."""
    if tree.kind == "term" and tree.parts[0].text == r"\Delta":  # a difference is one name
        base, sub, sups = scripts(as_name(term(tree.parts[1:])) or EMPTY)
        return as_name(scripted(Syntax("accent", r"\Delta", (base,)), sub, sups))
    if tree.kind == "term":
        word = joined(tree.parts)
        return word and as_name(word)
    base, _, sups = scripts(tree)
    if not all(sup in (TWO, Syntax("num", "0")) or is_label(sup) for sup in sups):
        return None
    if base.kind == "accent":
        return tree if as_name(base.parts[0]) else None
    return tree if base.kind in ("sym", "word") else None


def are_names(arguments: Syntax) -> bool:
    """Whether each is a letter, perhaps with an accent or a subscript."""
    names = [as_name(tree) for tree in split(arguments, ",", ";", r"\mid")]
    return all(tree and scripts(tree)[0].kind != "word" and not scripts(tree)[2] for tree in names)


def square_root_of(name: Syntax) -> Syntax | None:
    """The name `s` of `s^2`."""
    base, sub, sups = scripts(name)
    return scripted(base, sub, sups[:-1]) if sups[-1:] == (TWO,) else None


def declared(context: Context, tree: Syntax) -> Node | None:
    meaning = context.find(spell(tree))
    if not isinstance(meaning, Node):
        return None
    if tree.parts and (context.bound or context.free) and key(spell(tree)) not in context.local:
        _require_no_index(context, tree)
    return meaning


def _require_no_index(context: Context, name: Syntax) -> None:
    r"""Read as one quantity, `n_i` or `b_{(i)}` would make its sum over i a multiple of itself."""
    _, sub, sups = scripts(name)
    for mark in factors(name)[1:] if name.kind == "term" else (sub, *sups):
        found = [letter(x) for x in letters(mark)]
        if found and all(x in context.bound or x in context.free for x in found):
            raise Unreadable(
                f"${spell(name)}$ is declared as one quantity, but here ${found[0]}$ is an index. "
                "Declare it with its range, or use another letter."
            )


def undeclared(tree: Syntax, shape: str = "") -> Undeclared:
    name = spell(tree)
    base, sub, sups = scripts(tree)
    if not shape and (base.kind != "sym" or sups or sub.kind in ("term", "word")):
        return Undeclared({name: rf"define {name} = \ldots"})
    if not shape and base.text.removeprefix(r"\mathbf{").lstrip("\\")[:1].isupper():
        shape = r"^{n \times p}"
    return Undeclared({name: rf"let {name} \in \mathbb{{R}}{shape}"})
