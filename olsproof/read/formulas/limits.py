"""The limits on a formula, and the error for whatever cannot be read."""

from functools import lru_cache

from olsproof.language.algebra import Power, Quotient, Times, as_rational
from olsproof.language.nodes import Node

MAX_TOKENS = 200_000  # in one display or statement
MAX_FACTORS = 100  # side by side in one product
MAX_SCRIPTS = 8  # on one symbol or bracket
MAX_DEPTH = 30  # brackets within brackets
MAX_LEVELS = 70  # operations within operations, with calls unfolded
MAX_HEIGHT = 200  # the same, with all definitions unfolded
MAX_DEGREE = 10_000  # powers of powers and products, multiplied out
MAX_DIGITS = 100
MAX_EXPONENT = 1000
MAX_SIZE = 1000  # a literal size, or limit of a sum
MAX_WORK = 40_000  # parts read for one step, with calls of definitions unfolded

TOO_DEEP = (
    f"This formula is nested too deeply (the limits are {MAX_DEPTH} brackets and {MAX_LEVELS} "
    "operations). Define its parts."
)


class Unreadable(Exception):
    """Why a formula has no certain meaning, as a message for the author."""

    undeclared: tuple[str, ...] = ()


class Undeclared(Unreadable):
    """`lines` holds, for each unknown symbol, a statement that would declare it."""

    def __init__(self, lines: dict[str, str]) -> None:
        self.lines = lines
        self.undeclared = tuple(lines)
        symbols = ", ".join(f"${name}$" for name in lines)
        examples = " and ".join(f"`{line}`" for line in lines.values())
        verb, noun = ("is", "a line") if len(lines) == 1 else ("are", "lines")
        super().__init__(f"{symbols} {verb} not declared. Add {noun} such as {examples}.")


def two_readings(first: str, second: str) -> Unreadable:
    return Unreadable(f"This can be read as ${first}$ or as ${second}$. Write the one you mean.")


def require_bounded(node: Node) -> None:
    height, degree = _measure(node)
    if height > MAX_HEIGHT:
        raise Unreadable(f"With its definitions unfolded, this is over {MAX_HEIGHT} levels deep.")
    if degree > MAX_DEGREE:
        raise Unreadable(f"Its powers and products multiply out to a degree above {MAX_DEGREE}.")


@lru_cache(maxsize=1 << 16)
def _measure(node: Node) -> tuple[int, int]:
    if not node.args:
        return 0, 1
    heights, degrees = zip(*map(_measure, node.args), strict=True)
    degree = sum(degrees) if isinstance(node, Times | Quotient) else max(degrees)
    if isinstance(node, Power):
        degree = degrees[0] * max(1, abs(int(as_rational(node.exponent) or 1)))
    return 1 + max(heights), degree
