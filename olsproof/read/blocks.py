"""Where Markdown has its code and its headings, as markdown-it finds them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# After a blank line, these characters end every list and quotation.
_FRESH_START = re.compile(r"(?<=\n\n)(?=[A-Za-z$\\#])")


class Block(NamedTuple):
    """Lines count from 0. A heading's content is its title."""

    kind: str
    first: int
    after: int
    content: str
    info: str  # of a fence; of a heading, its tag
    markup: str
    is_open: bool  # it runs on to the end of the text


def blocks(text: str) -> Iterator[Block]:
    """Parsed piece by piece, so that an edit costs only the piece that it is in."""
    pieces = _FRESH_START.split(text)
    at = line = 0
    while at < len(pieces):
        count = 1
        found = _parsed(piece := pieces[at])
        while found and found[-1].is_open and at + count < len(pieces):
            count *= 2
            found = _parsed(piece := "".join(pieces[at : at + count]))
        for block in found:
            yield block._replace(first=line + block.first, after=line + block.after)
        at += count
        line += piece.count("\n")


@lru_cache(maxsize=4096)
def _parsed(text: str) -> tuple[Block, ...]:
    tokens, lines = _parser().parse(text), text.count("\n")
    return tuple(
        Block(
            token.type,
            token.map[0],
            token.map[1],
            tokens[k + 1].content if token.type == "heading_open" else token.content,
            token.info or token.tag,
            token.markup,
            token.type in ("fence", "html_block") and token.map[1] >= lines,
        )
        for k, token in enumerate(tokens)
        if token.map
        and token.type in ("fence", "code_block", "heading_open", "html_block", "inline")
    )


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["reference", "inline", "text_join"])
