"""A stretch of a file's text that knows where it stands."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

from olsproof.language.derivation import Position, Problem

_BRACE = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)
_SPACE = re.compile(r"(?:\s|%[^\n]*)*+")
_OPTION = re.compile(r"\[((?:[^\[\]{}]|\{[^{}]*+\})*+)\]")
_SINGLE = re.compile(r"\\(?:[A-Za-z@]+|.)|[^{}]", re.DOTALL)


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]


def blanked(text: str) -> str:
    """White space of the same layout, so that what follows keeps its line and column."""
    return re.sub(r"[^\n]", " ", text)


@dataclass(frozen=True)
class Passage:
    text: str
    path: str
    cell: int | None
    lines: list[int]  # where the lines of the whole file, or cell, start
    offset: int = 0  # of this passage in it

    @classmethod
    def whole(cls, text: str, path: str, cell: int | None = None) -> Passage:
        text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        return cls(text, path, cell, line_starts(text))

    def part(self, start: int, end: int) -> Passage:
        return Passage(self.text[start:end], self.path, self.cell, self.lines, self.offset + start)

    def masked(self, pattern: re.Pattern[str]) -> Passage:
        return replace(self, text=pattern.sub(lambda match: blanked(match[0]), self.text))

    def position(self, offset: int) -> Position:
        line = bisect_right(self.lines, self.offset + offset)
        return Position(self.path, line, self.offset + offset - self.lines[line - 1], self.cell)

    def problem(self, offset: int, message: str) -> Problem:
        return Problem(self.position(offset), message)

    @cached_property
    def groups(self) -> dict[int, int]:
        """The offset of the closing brace, for that of each opening brace that has one."""
        groups, opened = {}, []
        for match in _BRACE.finditer(self.text):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                groups[opened.pop()] = match.start()
        return groups

    def after_space(self, offset: int) -> int:
        """Past the white space and the comments that start here."""
        match = _SPACE.match(self.text, offset)
        return match.end() if match else offset

    def argument(self, offset: int) -> tuple[str | None, int]:
        """The group or single token that a command ending here takes, and where that ends."""
        start = self.after_space(offset)
        if start in self.groups:
            return self.text[start + 1 : self.groups[start]], self.groups[start] + 1
        match = _SINGLE.match(self.text, start)
        return (match[0], match.end()) if match else (None, offset)

    def option(self, offset: int) -> tuple[str | None, int]:
        """The same for an argument in square brackets."""
        match = _OPTION.match(self.text, self.after_space(offset))
        return (match[1], match.end()) if match else (None, offset)
