"""LaTeX text as tokens, and tokens as text again."""

import re
from collections.abc import Iterable

from olsproof.language.derivation import Position
from olsproof.read.source import Formula, Token
from olsproof.read.unicode import MARKS, SUBSCRIPTS, SUPERSCRIPTS, spelled

_PIECE = re.compile(
    rf"(?P<comment>%[^\n]*)|(?P<space>\s+)|(?P<gap>\\\s)|\\(?:[A-Za-z]+|.)"
    rf"|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|.[{MARKS}]{{0,4}}",
    re.DOTALL,
)
# A capital sigma with a range below it can only be a sum.
_SUM = re.compile(rf"Σ(?:_\{{\s*\w\s*=|[{SUBSCRIPTS}]₌)")
_WORDS = frozenset({r"\text", r"\textrm", r"\textit", r"\mbox", r"\label", r"\tag", r"\intertext"})


def tokenize(text: str) -> tuple[Token, ...]:
    """Split the text, drop its comments, and spell Unicode as commands except inside words."""
    tokens: list[Token] = []
    for match in _PIECE.finditer(text):
        if match.lastgroup == "space":
            if not tokens or tokens[-1].text != " ":
                tokens.append(Token(" ", *match.span()))
        elif match.lastgroup != "comment":
            tokens.append(Token("\\ " if match.lastgroup else match[0], *match.span()))
    return tuple(tokens if text.isascii() else _without_unicode(tokens, text))


def _without_unicode(tokens: list[Token], text: str) -> list[Token]:
    result: list[Token] = []
    in_words = 0  # how deep in the braces of a \text
    radicands: list[bool] = []  # for each open bracket, whether it follows a root sign
    previous = ""
    for token in tokens:
        latex = token.text
        if in_words or (latex == "{" and previous in _WORDS):
            in_words += (latex == "{") - (latex == "}")
        elif latex == "(":
            radicands.append(previous == "√")
            latex = "{" if radicands[-1] else "("
        elif latex == ")" and radicands:
            latex = "}" if radicands.pop() else ")"
        elif not latex.isascii():
            latex = r"\sum" if _SUM.match(text, token.start) else spelled(latex)
        result += (token._replace(text=piece[0]) for piece in _PIECE.finditer(latex))
        previous = previous if token.text == " " else token.text
    return result


def untokenize(tokens: Iterable[Token]) -> str:
    """Text that has these tokens, with a space only where a command would run into a letter."""
    pieces: list[str] = []
    after_word = False
    for text, _, _ in tokens:
        pieces.append(" " + text if after_word and text[0].isalpha() else text)
        after_word = text[0] == "\\" and text[1:].isalpha()
    return "".join(pieces)


def formula(text: str, path: str = "<string>", line: int = 1) -> Formula:
    """A formula that stands alone, outside any document and so without macros."""

    def locate(offset: int) -> Position:
        column = offset - text.rfind("\n", 0, offset) - 1
        return Position(path, line + text.count("\n", 0, offset), column)

    return Formula(text, tokenize(text), locate, tokenize)
