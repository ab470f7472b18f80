"""The syntax tree of a formula, before any name has a meaning."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from olsproof.read.formulas.vocabulary import CLOSERS


class Syntax(NamedTuple):
    """By `kind`, the parts are:

    sym, num, word, op, sep: none.        list: items, with a sep between each two.
    sum: signed terms.                    signed: the term; `text` is "+", "-" or "".
    term: factors and signs of products.  script: base, subscript or EMPTY, superscripts.
    group: the content; `text` opens it.  accent: the base.
    frac: numerator, divisor.             root: degree or EMPTY, radicand.
    """

    kind: str
    text: str = ""
    parts: tuple["Syntax", ...] = ()


EMPTY = Syntax("empty")
PRIME = Syntax("op", "'")
DOTS = Syntax("op", r"\dots")
ONE, TWO = Syntax("num", "1"), Syntax("num", "2")


def term(parts: Sequence[Syntax]) -> Syntax:
    return Syntax("term", "", tuple(parts)) if len(parts) > 1 else parts[0] if parts else EMPTY


def factors(tree: Syntax) -> tuple[Syntax, ...]:
    return tree.parts if tree.kind == "term" else () if tree == EMPTY else (tree,)


def scripted(base: Syntax, sub: Syntax, sups: Sequence[Syntax]) -> Syntax:
    return Syntax("script", "", (base, sub, *sups)) if sups or sub != EMPTY else base


def scripts(tree: Syntax) -> tuple[Syntax, Syntax, tuple[Syntax, ...]]:
    """The base, the subscript and the superscripts."""
    if tree.kind == "script":
        return tree.parts[0], tree.parts[1], tree.parts[2:]
    return tree, EMPTY, ()


def listed(parts: Sequence[Syntax]) -> Syntax:
    return Syntax("list", "", tuple(parts)) if len(parts) > 1 else parts[0]


def separated(items: Sequence[Syntax], separator: str) -> Syntax:
    return listed([part for item in items for part in (Syntax("sep", separator), item)][1:])


def split(tree: Syntax, *separators: str) -> list[Syntax]:
    if tree.kind != "list":
        return [tree]
    pieces: list[list[Syntax]] = [[]]
    for part in tree.parts:
        if part.kind == "sep" and part.text in separators:
            pieces.append([])
        else:
            pieces[-1].append(part)
    return [listed(piece) for piece in pieces]


def is_bracket(tree: Syntax) -> bool:
    return tree.kind == "group" and tree.text in ("(", "[", r"\{")


def unbracketed(tree: Syntax) -> Syntax:
    while is_bracket(tree):
        tree = tree.parts[0]
    return tree


def walk(tree: Syntax) -> Iterator[Syntax]:
    stack = [tree]
    while stack:
        yield (tree := stack.pop())
        stack.extend(reversed(tree.parts))


def occurs_free(name: str, tree: Syntax) -> bool:
    """Whether a letter stands somewhere outside the reach of every summation sign."""
    for factor in factors(tree):
        if scripts(factor)[0].text in (r"\sum", r"\prod"):
            return False
        if factor.text == name or any(occurs_free(name, part) for part in factor.parts):
            return True
    return False


def replaced(tree: Syntax, old: Syntax, new: Syntax) -> Syntax:
    if tree == old:
        return new
    return tree._replace(parts=tuple(replaced(part, old, new) for part in tree.parts))


@lru_cache(maxsize=1 << 14)
def spell(tree: Syntax) -> str:
    """Canonical LaTeX, which needs only amsmath and amssymb."""
    kind, text, parts = tree
    if not parts:
        return rf"\mathrm{{{text}}}" if kind == "word" else text
    spelled = [spell(part) for part in parts]
    match kind:
        case "script":
            return _with_scripts(spelled[0], parts[1], parts[2:])
        case "accent":
            return f"{text}{{{spelled[0]}}}"
        case "frac":
            return rf"\frac{{{spelled[0]}}}{{{spelled[1]}}}"
        case "root":
            return rf"\sqrt{f'[{spelled[0]}]' if spelled[0] else ''}{{{spelled[1]}}}"
        case "signed":
            return f"{text} {spelled[0]}".lstrip()
        case "group":
            return _bracketed(text, spelled[0])
    return " ".join(spelled).replace(" ,", ",")


def _bracketed(opener: str, content: str) -> str:
    if opener.startswith(r"\begin"):
        closer = opener.replace("begin", "end")
        return f"{opener} {content} {closer}"
    if opener in ("(]", "[)"):
        return opener[0] + content + opener[1]
    opener = {"<": r"\langle", r"\underbrace": "{"}.get(opener, opener)
    gap = " " if opener == r"\langle" else ""
    return f"{opener}{gap}{content}{gap}{CLOSERS.get(opener, opener)}"


def _with_scripts(text: str, sub: Syntax, sups: Sequence[Syntax]) -> str:
    def script(tree: Syntax) -> str:
        pieces = [spell(factor) for factor in factors(tree)]
        tight = tree.kind == "term" and all(len(piece) == 1 for piece in pieces)
        spelled = "".join(pieces) if tight else spell(tree)
        if tree.kind == "sum":
            spelled = spelled.replace("- ", "-").replace(" -", "-").replace(" + ", "+")
        return spelled if len(spelled) == 1 or spelled == r"\top" else f"{{{spelled}}}"

    if sub != EMPTY:
        text += "_" + script(sub)
    for k, sup in enumerate(sups):
        text = (f"{{{text}}}" if k else text) + ("'" if sup == PRIME else "^" + script(sup))
    return text
