"""The limits on a formula, and the error for whatever cannot be read."""

MAX_TOKENS = 200_000  # in one display or statement
MAX_DEPTH = 40  # brackets within brackets
MAX_LEVELS = 90  # operations within operations, with calls unfolded
MAX_HEIGHT = 200  # the same, with all definitions unfolded
MAX_DEGREE = 10_000  # powers of powers and products, multiplied out
MAX_DIGITS = 100
MAX_EXPONENT = 1000
MAX_SIZE = 1000  # a literal size, or limit of a sum
MAX_WORK = 100_000  # parts read for one step, with calls of definitions unfolded

TOO_DEEP = f"This formula is nested too deeply (the limit is {MAX_DEPTH} levels). Define its parts."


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
