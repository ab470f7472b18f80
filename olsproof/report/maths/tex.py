"""Write users' formulas and text as LaTeX that cannot act: only known commands get through."""

import re
import unicodedata
from itertools import groupby

from olsproof.report.maths import symbols as sy
from olsproof.report.maths.atoms import Atom, MalformedError, Row, is_infix, parse
from olsproof.report.maths.breaking import loosened, width

_COMMANDS = {sign: name for name, sign in reversed(sy.SYMBOLS.items()) if not sign.isascii()}
_COMMANDS |= {"²": "{}^2", "³": "{}^3", "ᵀ": r"{}^\top", "ℝ": r"\mathbb{R}", "√": r"\surd"}
_SPECIAL = {letter: "\\" + letter for letter in "%&#${}"} | {
    "_": r"\textunderscore{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    "[": "{[}",
    "]": "{]}",
    "\u00a0": "~",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\dots{}",
}
_SPECIAL |= {
    pair[0]: rf"\{pair[1:]}{{}}"
    for pair in ["ßss", "øo", "ØO", "æae", "ÆAE", "œoe", "ŒOE", "łl", "ŁL", "§S"]
}
_DIACRITICS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_INLINE = 20  # em beyond which a formula in running text must be able to break
_LONG_WORD = 24  # letters after which a word may break anywhere
_MAX_COLUMNS = {
    "cases": 2,
    "gathered": 1,
    r"\substack": 1,
}  # amsmath's own limit for a matrix is 10


def tex_text(text: str) -> str:
    """Text as LaTeX that prints it."""
    words = re.split(r"\s+", unicodedata.normalize("NFC", text))
    return " ".join(map(_word, words))


def _word(word: str) -> str:
    joint = r"\hspace{0pt}" * (len(word) > _LONG_WORD)
    pieces = []
    for known, run in groupby(word, lambda letter: _letter(letter) is not None):
        letters = list(run)
        if known:
            pieces += [_letter(letter) or "" for letter in letters]
        else:
            # pdfLaTeX has no glyphs for other scripts, and the Unicode engines may.
            codes = r"\hspace{0pt}".join(f"{{[}}U+{ord(letter):04X}{{]}}" for letter in letters)
            pieces.append(rf"\ifdefined\Umathcode {''.join(letters)}\else {codes}\fi{{}}")
    return joint.join(pieces)


def _letter(letter: str) -> str | None:
    if letter in _SPECIAL:
        return _SPECIAL[letter]
    if letter in _COMMANDS:
        return rf"\ensuremath{{{_COMMANDS[letter]}}}"
    if unicodedata.category(letter).startswith("C"):
        return ""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not base.isascii() or len(marks) > 1 or any(mark not in _DIACRITICS for mark in marks):
        return None
    return rf"\{_DIACRITICS[marks[0]]}{{{base}}}" if marks else base


def tex_code(text: str) -> str:
    """Source text in typewriter type, which may break before a command."""
    pieces = map(tex_text, re.split(r"(?<=\S)(?=\\)", text))
    return r"\texttt{" + r"\hspace{0pt}".join(pieces) + "}"


def tex_inline(latex: str) -> str:
    """A formula in running text, or its source if it uses a command that is not known."""
    try:
        row = parse(latex)
        return f"${tex_row(loosened(row, _INLINE) if width(row) > _INLINE else row) or '{}'}$"
    except MalformedError:
        return tex_code(latex)


def tex_row(row: Row, tight: bool = False) -> str:
    text, depth = "", 0
    for place, atom in enumerate(row):
        depth += (atom.size == r"\left") - (atom.size == r"\right")
        if depth < (atom.size == r"\middle"):
            raise MalformedError
        piece = _atom(atom) + _script("_", atom.below) + _script("^", atom.above)
        before = max(0, place - 1)
        spaced = is_infix(row, place) or is_infix(row, before) or row[before].head == ","
        merges = piece[0].isalpha() and re.search(r"\\[A-Za-z]+$", text[-20:]) is not None
        text += " " * (place > 0 and (merges or (spaced and not tight))) + piece
    if depth:
        raise MalformedError
    return text


def _script(mark: str, row: Row | None) -> str:
    if row is None:
        return ""
    text = tex_row(row, tight=True)
    return mark + (
        text if text in sy.LETTERS or (len(text) == 1 and text.isalnum()) else f"{{{text}}}"
    )


def _atom(atom: Atom) -> str:
    head = atom.head
    if atom.cells:
        if max(map(len, atom.cells)) > _MAX_COLUMNS.get(head, 10):
            raise MalformedError
        # The braces keep a bracket or a star from being read as an argument of the row break.
        cells = (" & ".join(map(tex_row, line)) for line in atom.cells)
        body = r" \\ ".join("{}" * line.startswith(("[", "*")) + line for line in cells)
        return (
            rf"{head}{{{body}}}"
            if head == r"\substack"
            else rf"\begin{{{head}}} {body} \end{{{head}}}"
        )
    if atom.args:
        return head.removeprefix("{") + "".join(f"{{{tex_row(arg)}}}" for arg in atom.args)
    if head == r"\text":
        pieces = re.split(r"\$([^$]+)\$", atom.text)
        texts = ((tex_inline if k % 2 else tex_text)(piece) for k, piece in enumerate(pieces))
        return rf"\text{{{''.join(texts)}}}"
    if head in sy.SYMBOLS or head in sy.FUNCTIONS or head in sy.SPACES or head in ",.;!?":
        return atom.size + head
    if len(head) > 1 or head in "%#$^_\\":
        raise MalformedError
    if head.isascii() and head.isalnum():
        return head
    return f"{{{_COMMANDS[head]}}}" if head in _COMMANDS else rf"\text{{{tex_text(head)}}}"
