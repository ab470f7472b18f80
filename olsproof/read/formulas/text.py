"""The author's own text of a side or a step, and reading other text in its place."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from olsproof.language.derivation import Side
from olsproof.read.formulas.brackets import paired
from olsproof.read.formulas.grammar import parse
from olsproof.read.formulas.lexemes import Lexeme, lexemes
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.syntax import Syntax, spell
from olsproof.read.source import Formula, Token
from olsproof.read.tokens import untokenize


class Text:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._ordered = all(a.start <= b.start for a, b in pairwise(formula.tokens))
        self._starts = [token.start for token in formula.tokens]

    def side(self, found: Sequence[Lexeme]) -> Side:
        start, end = _extent(found)
        return Side(self.formula.text[start:end], *map(self.formula.locate, (start, end)))

    def latex(self, found: Sequence[Lexeme]) -> str:
        """As written, with macros expanded and without the layout of the display."""
        if not found:
            return ""
        start, end = _extent(found)
        tokens: Sequence[Token] = self.formula.tokens
        if self._ordered:
            tokens = tokens[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        kept, environments, braces = [], 0, 0
        for token in tokens:
            if start <= token.start and token.end <= end:
                environments += (token.text == r"\begin") - (token.text == r"\end")
                braces += (token.text == "{") - (token.text == "}")
                is_layout = token.text in ("&", r"\\") and not (environments or braces)
                kept.append(token._replace(text=" ") if is_layout else token)
        if braces or environments:
            return _respelled(found)
        return " ".join(untokenize(kept).split())

    def tree(self, text: str) -> Syntax:
        found = paired(lexemes(self.formula.expand(text)))
        return parse([x for x in found if x.kind not in ("row", "tab", "quad")])


def _extent(found: Sequence[Lexeme]) -> tuple[int, int]:
    return min(x.start for x in found), max(x.end for x in found)


def _respelled(found: Sequence[Lexeme]) -> str:
    """For a side that starts or ends inside a group, such as a colour round half a row."""
    try:
        return spell(parse(found))
    except Unreadable:
        return r"\ldots"
