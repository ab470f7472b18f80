"""A formula as MathML Core, which browsers set without scripts or web fonts."""

import re
from html import escape

from olsproof.report.maths import symbols as sy
from olsproof.report.maths.atoms import Atom, MalformedError, Row, is_infix, parse, sign_of
from olsproof.report.maths.unicode import to_unicode

_THIN = '<mspace width="0.17em"></mspace>'
_WORDS = {*sy.FUNCTIONS, *sy.OPERATOR_NAMES}
_LIMITS = {*sy.WITH_LIMITS, *sy.LARGE, *sy.BRACES, r"\operatorname*"} - {r"\int"}


def to_mathml(latex: str, display: bool = False) -> str:
    """HTML for a formula, or for its source if it uses a command that is not known.

    Browsers break no line within MathML, so each term of the outermost sum is its own element.
    """
    try:
        row = parse(latex)
        style = ' displaystyle="true"' * display
        return "<wbr>".join(f"<math{style}>{_row(term)}</math>" for term in _terms(row))
    except MalformedError:
        return f"<code>{escape(latex)}</code>"


def _terms(row: Row) -> list[Row]:
    terms: list[Row] = [()]
    depth = 0
    for place, atom in enumerate(row):
        signed = atom.head in sy.ADDITIVE or sign_of(atom) in sy.RELATIONS
        if signed and not depth and is_infix(row, place) and place and row[place - 1].head != ":":
            terms.append((Atom("{", ((),)),))  # an empty operand keeps the sign infix
        terms[-1] += (atom,)
        depth += (atom.size == r"\left" or atom.head in sy.OPENING) - (
            atom.size == r"\right" or atom.head in sy.CLOSING
        )
    return terms


def _row(row: Row, font: str = "") -> str:
    groups: list[list[str]] = [[]]
    for place, atom in enumerate(row):
        if atom.size == r"\left":
            groups.append([])
        base = _atom(atom, font)
        if atom.head in sy.ADDITIVE | sy.MULTIPLICATIVE and not is_infix(row, place):
            base = base.replace("<mo", '<mo lspace="0" rspace="0"', 1)
        if atom.size == r"\right" and len(groups) > 1:
            base = f"<mrow>{''.join(groups.pop())}{base}</mrow>"
        word = atom.head in _WORDS
        lead = word and place > 0 and row[place - 1].head not in sy.FENCES | sy.RELATIONS
        trail = word and place + 1 < len(row) and row[place + 1].head not in sy.OPENING
        groups[-1].append(_THIN * lead + _scripted(atom, base, font) + _THIN * trail)
    return f"<mrow>{''.join(piece for group in groups for piece in group)}</mrow>"


def _scripted(atom: Atom, base: str, font: str) -> str:
    below, above = ("under", "over") if atom.head in _LIMITS else ("sub", "sup")
    tag = below * (atom.below is not None) + above * (atom.above is not None)
    scripts = "".join(_row(row, font) for row in (atom.below, atom.above) if row is not None)
    return f"<m{tag}>{base}{scripts}</m{tag}>" if tag else base


def _token(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{escape(text)}</{tag}>"


def _fence(sign: str, stretchy: bool) -> str:
    return _token("mo", sign, f' stretchy="{str(stretchy).lower()}" lspace="0" rspace="0"')


def _atom(atom: Atom, font: str) -> str:
    head, args = atom.head, atom.args
    if head in sy.FENCES or atom.size:
        return _fence(sy.FENCES.get(head, ""), atom.size in (r"\left", r"\right", r"\middle"))
    if head in sy.LETTERS or (len(head) == 1 and head.isalnum()):
        letter = sy.LETTERS.get(head, head)
        upright = font == r"\mathrm" or (head in sy.LETTERS and letter.isupper())
        text = sy.in_font(font, letter) if font else letter
        return _token("mn" if head.isdigit() else "mi", text, ' mathvariant="normal"' * upright)
    if head in sy.SYMBOLS:
        return _token(
            "mo",
            {r"\mid": "∣", "*": "∗"}.get(head, sy.SYMBOLS[head]),
            ' form="infix"' * (head not in sy.LARGE),
        )
    if head in sy.SPACES:
        return f'<mspace width="{sy.SPACES[head]}em"></mspace>'
    if head in sy.FUNCTIONS:
        return _token("mi", head[1:])
    if head == r"\text":
        text = re.sub(r"\$([^$]+)\$", lambda formula: to_unicode(formula[1]), atom.text)
        return _token("mtext", text.replace(" ", "\u00a0"))
    if atom.cells:
        lines = ("".join(f"<mtd>{_row(cell)}</mtd>" for cell in line) for line in atom.cells)
        table = f"<mtable>{''.join(f'<mtr>{line}</mtr>' for line in lines)}</mtable>"
        opening, closing = sy.GRIDS.get(head, ("", ""))
        return f"<mrow>{_fence(opening, True)}{table}{_fence(closing, True)}</mrow>"
    if args:
        return _compound(head, args, font)
    if len(head) > 1:
        raise MalformedError
    return _token("mo" if head in ",;!" else "mtext", head)


def _compound(head: str, args: tuple[Row, ...], font: str) -> str:
    font = head if head in sy.FONTS else r"\mathrm" if head in sy.OPERATOR_NAMES else font
    first, *others = (_row(arg, font) for arg in args)
    rest = "".join(others)
    if head in sy.FRACTIONS:
        return f"<mfrac>{first}{rest}</mfrac>"
    if head == r"\binom":
        stack = f'<mfrac linethickness="0">{first}{rest}</mfrac>'
        return f"<mrow>{_fence('(', True)}{stack}{_fence(')', True)}</mrow>"
    if head == r"\sqrt":
        return f"<msqrt>{first}</msqrt>"
    if head == r"\overline":
        return f'<mrow class="overline">{first}</mrow>'
    if head in sy.ACCENTS:
        return f'<mover accent="true">{first}{_fence(sy.ACCENTS[head][1], "wide" in head)}</mover>'
    if head in sy.BRACES or head in sy.STACKS:
        tag = "munder" if "under" in head else "mover"
        base, note = (rest, first) if rest else (first, _fence(sy.BRACES[head], True))
        return f"<{tag}>{base}{note}</{tag}>"
    return first
