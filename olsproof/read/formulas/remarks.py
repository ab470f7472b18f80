"""Tell the words, labels and numbers in a display from its mathematics."""

import re

from olsproof.read.formulas.brackets import closing, outermost
from olsproof.read.formulas.lexemes import Lexeme, as_word
from olsproof.read.formulas.vocabulary import ALTERNATIVE, CONDITIONAL, CONNECTIVES, JOINING

_PLAIN_WORD = re.compile("[a-z]+|[A-Z][a-z]{4,}")
_INDEPENDENT = re.compile(r"\W*(i\W*i\W*d|ind(ep(endent(ly)?)?)?)\W*", re.IGNORECASE)


def words_of(text: str) -> list[str]:
    return re.findall(r"[a-z]+(?:\.[a-z]\.)?", text.lower())


def means_independent(note: str) -> bool:
    return bool(_INDEPENDENT.fullmatch(re.sub(r"\\[a-z]+", "", note)))


def is_aside(content: list[Lexeme], row: list[list[Lexeme]]) -> bool:
    """Whether brackets hold a remark or a condition, and no factor."""
    kinds = {item[0].kind for item in outermost(content)}
    apart = not row or row[-1][0].kind in ("quad", "tab")
    if "text" in kinds or kinds == {"note"}:
        return True
    apart |= content[0].text in ("i", "j") if content else False
    return apart and "rel" in kinds and all(x.text != r"\mid" for x in content)


def is_label(piece: list[Lexeme]) -> bool:
    """Whether something set apart is a word or a number in brackets, as in `(3)`."""
    if piece[0].text != "(" or closing(piece, 0) != len(piece) - 1:
        return all(x.kind == "word" and _PLAIN_WORD.fullmatch(x.text) for x in piece)
    inner = piece[1:-1]
    letters = "".join(lexeme.text for lexeme in inner)
    is_word = re.fullmatch(r"[A-Za-z][a-z]{4,}|[0-9.]+[a-z]?|\*+", letters)
    return bool(is_word) or all(lexeme.kind == "word" for lexeme in inner)


def is_operand(text: Lexeme) -> bool:
    """Whether words between two pieces of a formula neither join them nor start a remark."""
    words = words_of(text.text)
    is_remark = not text.text[0].isalpha() or means_independent(text.text)
    return not is_remark and CONNECTIVES.isdisjoint(words[:1]) and JOINING.isdisjoint(words)


def is_alternative(words: list[str]) -> bool:
    """Whether the relations on either side of these words need not hold by themselves."""
    return not ALTERNATIVE.isdisjoint(words[:1]) or " ".join(words).startswith(
        ("if and", "but not")
    )


def restricts(words: list[str]) -> bool:
    """Whether they limit a claim in a way that no formula says, as "for positive" does."""
    if "some" in words or words[:1] == ["unless"] or words[:2] == ["in", "general"]:
        return True
    return len(words) > 2 and words[0] in CONDITIONAL


def is_number(piece: list[Lexeme]) -> bool:
    """The number of an equation, written before it."""
    return [x.kind for x in piece] == ["open", "num", "close"] and piece[0].text == "("


def with_long_name(items: list[list[Lexeme]]) -> list[list[Lexeme]]:
    """Words that are a whole left side, as in `\\text{total error} = ...`, are a name."""
    at = [k for k, item in enumerate(items) if item[0].kind not in ("row", "tab", "quad")][:2]
    if [items[k][0].kind for k in at] != ["text", "rel"]:
        return items
    text = items[at[0]][0]
    words = words_of(text.text)
    if text.text.startswith("(") or not words or words[0] in CONNECTIVES:
        return items
    return [*items[: at[0]], [as_word(text)], *items[at[0] + 1 :]]


def as_written(source: str, piece: list[Lexeme]) -> str:
    return source[piece[0].start : max(lexeme.end for lexeme in piece)]


def as_message(source: str, items: list[list[Lexeme]]) -> str:
    pieces: list[str] = []
    maths: list[Lexeme] = []
    for item in [*items, [Lexeme("text", "", 0, 0)]]:
        if item[0].kind in ("text", "note"):
            pieces += [f"${as_written(source, maths)}$" if maths else "", item[0].text]
            maths = []
        elif item[0].kind not in ("quad", "tab", "stop"):
            maths += item
    text = " ".join(filter(None, pieces)).replace(" )", ")")
    return text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text
