"""Messages in each medium: prose with formulas between dollar signs, and source in backticks."""

import re
from collections.abc import Callable

from olsproof.report.maths.unicode import to_unicode

PIECE = re.compile(r"(`[^`]+`|(?<!\\)\$(?:[^$\\]|\\.)+\$)", re.DOTALL)
# Controls, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Writer = Callable[[str], str]


def convert(message: str, prose: Writer, formula: Writer, source: Writer) -> str:
    return "".join(
        (source if piece[0] == "`" else formula)(piece[1:-1])
        if place % 2
        else prose(piece.replace(r"\$", "$"))
        for place, piece in enumerate(PIECE.split(message))
    )


def printable(text: str) -> str:
    """One line in which nothing can steer a terminal."""
    return _UNPRINTABLE.sub(lambda control: " " if control[0] in "\r\n" else "\ufffd", text)


def plain(message: str) -> str:
    """A message as one line of Unicode."""
    return printable(convert(message, str, to_unicode, "`{}`".format))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
