"""A document's Markdown as paragraphs of styled spans, which each format then writes its way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from olsproof.report.messages import PIECE

# Formulas wait outside while Markdown is parsed, or their `_` and `*` would be emphasis.
_PLACE = re.compile("\ue000([0-9]+)\ue001")


class Span(NamedTuple):
    text: str
    kind: Literal["text", "formula", "code"] = "text"
    emphasis: bool = False
    strong: bool = False
    link: str = ""


@dataclass
class Paragraph:
    spans: list[Span] = field(default_factory=list)
    marker: str = ""  # of a list item: a bullet or a number
    depth: int = 0  # in lists and quotations


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")


def paragraphs(markdown: str) -> list[Paragraph]:
    """Raw HTML is text like any other. Each row of a table is one paragraph."""
    text, formulas = _without_formulas(markdown)
    found: list[Paragraph] = []
    marker, depth, in_row = "", 0, False
    for token in _parser().parse(text):
        if token.tag in ("li", "blockquote"):
            depth += token.nesting
        if token.type == "list_item_open":
            marker = f"{token.info}." if token.info else "•"
        elif token.tag == "tr":
            in_row = False
        elif token.type == "inline" and in_row:
            found[-1].spans += [Span(" | "), *_spans(token, formulas)]
        elif token.type == "inline":
            found.append(Paragraph(list(_spans(token, formulas)), marker, depth))
            marker = ""
        elif token.type in ("td_close", "th_close"):
            in_row = True
    return found


def inline(markdown: str) -> list[Span]:
    """A heading's text, in which a leading number starts no list."""
    text, formulas = _without_formulas(markdown)
    return list(_spans(_parser().parseInline(text)[0], formulas))


def _without_formulas(markdown: str) -> tuple[str, list[str]]:
    formulas: list[str] = []

    def set_aside(piece: re.Match[str]) -> str:
        if piece[0].startswith("`"):
            return piece[0]
        formulas.append(piece[0][1:-1])
        return f"\ue000{len(formulas) - 1}\ue001"

    return PIECE.sub(set_aside, re.sub("\ue000|&#(?i:x0*e000|0*57344);", "", markdown)), formulas


def _spans(line: Token, formulas: list[str]) -> Iterator[Span]:
    style = Span("")
    for token in line.children or ():
        if token.tag == "em":
            style = style._replace(emphasis=token.nesting > 0)
        elif token.tag == "strong":
            style = style._replace(strong=token.nesting > 0)
        elif token.tag == "a":
            style = style._replace(link=str(token.attrGet("href") or ""))
        elif token.tag == "br":
            yield style._replace(text=" ")
        else:
            for place, piece in enumerate(_PLACE.split(token.content)):
                if place % 2:
                    yield style._replace(text=formulas[int(piece)], kind="formula")
                elif piece:
                    yield style._replace(text=piece, kind="code" if token.tag == "code" else "text")
