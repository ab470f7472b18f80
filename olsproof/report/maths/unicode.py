"""A formula as one line of Unicode: β̂ = (XᵀX)⁻¹Xᵀy."""

import re
import unicodedata
from functools import lru_cache

from olsproof.report.maths import symbols as sy
from olsproof.report.maths.atoms import Atom, MalformedError, Row, is_infix, parse

_RAISED = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzT⊤⊺*∗⋆′†×",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀᵀ**⋆′†ˣ",
        strict=True,
    )
)
_LOWERED = dict(
    zip("0123456789+−=()aehijklmnoprstuvxβ", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦ", strict=True)
)
_WORDS = {*sy.FUNCTIONS, *sy.OPERATOR_NAMES, *sy.LARGE}
_FOLLOWS_CLOSELY = {*sy.CLOSING, *sy.SPACES, *",;.!/"}
_PRECEDES_CLOSELY = {*sy.OPENING, *sy.SPACES, *sy.ADDITIVE, "/"}


@lru_cache(maxsize=2048)
def to_unicode(latex: str) -> str:
    """Unknown commands stay as they are, and so does a formula that is malformed."""
    try:
        return unicodedata.normalize("NFC", re.sub(" {3,}", "  ", _row(parse(latex))).strip())
    except MalformedError:
        return " ".join(latex.split())


def _row(row: Row, tight: bool = False) -> str:
    text, gap = "", False
    for place, atom in enumerate(row):
        before = row[place - 1].head if place else "("
        after = row[place + 1].head if place + 1 < len(row) else ")"
        piece = _atom(atom)
        if is_infix(row, place):
            joined = before == ":" and atom.head == "="
            text = text.rstrip() + ("" if tight or joined or not text else " ") + piece
            gap = not tight
            continue
        if atom.head in sy.FRACTIONS and _is_factor(row, place):
            piece = f"({piece})"
        piece += _script("_", atom.below, _LOWERED) + _script("^", atom.above, _RAISED)
        word = atom.head in _WORDS or (atom.head not in sy.SYMBOLS and _is_unknown(atom))
        gap = gap or (word and before not in _PRECEDES_CLOSELY)
        text += " " * (gap and not text.endswith(" ") and not piece.startswith(" ")) + piece
        # A script that has no Unicode form must not run into what follows.
        unset = bool(atom.below or atom.above) and re.search(r"[_^][^()]*$", piece) is not None
        unset = unset or atom.head == r"\sqrt"  # nor a root, which has no bar to end it
        called = after in sy.OPENING and atom.head not in sy.LARGE and not atom.below
        gap = (word and not called) or (unset and after not in sy.OPENING)
        gap = (gap and after not in _FOLLOWS_CLOSELY) or (atom.head in ",;" and not tight)
    return text


def _is_unknown(atom: Atom) -> bool:
    return atom.head[1:].isalpha() and atom == Atom(atom.head) and atom.head not in sy.SPACES


def _is_factor(row: Row, place: int) -> bool:
    """Whether a fraction has a neighbour or a script that a bare slash would take in."""
    loose = {*sy.RELATIONS, *sy.ADDITIVE, *sy.STACKS, ",", r"\quad", r"\qquad"}
    return (
        bool(row[place].above or row[place].below)
        or (place > 0 and row[place - 1].head not in {*loose, *sy.OPENING})
        or (place + 1 < len(row) and row[place + 1].head not in {*loose, *sy.CLOSING, "."})
    )


def _script(mark: str, row: Row | None, small: dict[str, str]) -> str:
    if not row:
        return ""
    text = _row(row, tight=True)
    if all(letter in small for letter in text):
        return "".join(small[letter] for letter in text)
    return mark + (text if len(text) == 1 or text.isalnum() else f"({text})")


def _operand(row: Row, product: bool = False) -> str:
    """The row, in brackets unless it is one factor or, where that will do, a product."""
    depth, outer = 0, []
    for atom in row:
        if not depth:
            outer.append(atom.head)
        depth += (atom.head in sy.OPENING) - (atom.head in sy.CLOSING)
    if any(head in (*sy.ADDITIVE, *sy.RELATIONS, *sy.LARGE, *sy.FRACTIONS, "/") for head in outer):
        return f"({_row(row)})"
    call = len(outer) == 2 and outer[0] in (*_WORDS, r"\partial")
    whole = product or call or len(outer) == 1 or "".join(outer).replace(".", "").isdigit()
    return _row(row) if whole else f"({_row(row)})"


def _atom(atom: Atom) -> str:
    head, args = atom.head, atom.args
    if head in sy.SYMBOLS:
        return sy.SYMBOLS[head]
    if head in sy.SPACES:
        return " " * min(2, round(sy.SPACES[head] * 2 + 0.3))
    if head in sy.FUNCTIONS:
        return head[1:]
    if head in sy.FRACTIONS:
        return f"{_operand(args[0], product=True)}/{_operand(args[1])}"
    if head in sy.ACCENTS:
        return _accented(head, args[0])
    if head in sy.FONTS:
        # Few terminal fonts have the other alphabets, but a bold 1 must not pass for the number.
        text = _row(args[0])
        return sy.in_font(head, text) if head == r"\mathbb" or text == "1" else text
    if head in sy.STACKS:
        return f"{_row(args[1])}[{_row(args[0], tight=True)}]"
    if head == r"\substack":
        return ", ".join(_row(cell, tight=True) for line in atom.cells for cell in line)
    if head in sy.GRIDS:
        opening, closing = sy.GRIDS[head]
        return opening + "; ".join(", ".join(map(_row, line)) for line in atom.cells) + closing
    if head == r"\text":
        return re.sub(r"\$([^$]+)\$", lambda formula: to_unicode(formula[1]), atom.text)
    if head == r"\sqrt":
        return "√" + _operand(args[0])
    if head == r"\binom":
        return f"C({_row(args[0])}, {_row(args[1])})"
    if args:
        return _row(args[0])
    return "" if atom.size else head


def _accented(accent: str, row: Row) -> str:
    text, mark = _row(row), sy.ACCENTS[accent][0]
    if len(row) == 1 and (row[0].below or row[0].above or len(text) <= 2):
        return text[:1] + mark + text[1:]
    name = "mean" if accent in (r"\bar", r"\overline") else accent[1:].removeprefix("wide")
    return text + mark if len(text) <= 1 else f"{name}({text})"
