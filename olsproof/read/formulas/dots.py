"""Find the pattern that the dots in `a_1 + \\cdots + a_n` stand for."""

from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import mentions
from olsproof.read.formulas.syntax import DOTS, EMPTY, ONE, Syntax, replaced, unbracketed

_UNCLEAR = r"The pattern of the dots is unclear. Write it with `\sum` or an index."


class Run(NamedTuple):
    """`member` for `counter` from `first` to `last`, and the items on either side of that."""

    before: tuple[Syntax, ...]
    member: Syntax
    counter: Syntax
    first: Syntax
    last: Syntax
    after: tuple[Syntax, ...]


@lru_cache(maxsize=256)
def run(items: tuple[Syntax, ...]) -> Run:
    at = items.index(DOTS)
    if not 0 < at < len(items) - 1:
        raise Unreadable(_UNCLEAR)
    index = _spare(items)
    ends: set[tuple[Syntax, Syntax]] = set()
    member = _common(items[at - 1], items[at + 1], index, ends)
    if len(ends) != 1:
        raise Unreadable(_UNCLEAR)
    first, last = ends.pop()
    if not first.text.isdigit():
        raise Unreadable(_UNCLEAR)
    start, number = at - 1, int(first.text)
    while start and number > 1:
        if items[start - 1] != replaced(member, index, Syntax("num", str(number - 1))):
            raise Unreadable(_UNCLEAR)  # as in 1 + 3 + ... + n
        start, number = start - 1, number - 1
    first = Syntax("num", str(number))
    return Run(items[:start], member, index, first, unbracketed(last), items[at + 2 :])


def off_diagonal(above: Syntax, below: Syntax) -> tuple[Syntax, Syntax, Syntax, Syntax]:
    """From the corners (1, n) and (n, 1) of a matrix: an entry, its two indices, and n."""
    row = _spare((above, below))
    column, ends = _spare((above, below, row)), set[tuple[Syntax, Syntax]]()
    _common(above, below, row, ends)
    last = next((b for a, b in ends if a == ONE), EMPTY)
    if ends != {(ONE, last), (last, ONE)}:
        raise Unreadable(_UNCLEAR)

    def entry(a: Syntax, b: Syntax) -> Syntax:
        if (a, b) in ends:
            return row if a == ONE else column
        return a._replace(parts=tuple(map(entry, a.parts, b.parts)))

    return entry(above, below), row, column, last


def _spare(items: tuple[Syntax, ...]) -> Syntax:
    names = chain("ijkl", (f"i_{{{number}}}" for number in count()))
    return next(x for x in (Syntax("sym", name) for name in names) if not mentions(items, x))


def _common(a: Syntax, b: Syntax, index: Syntax, ends: set[tuple[Syntax, Syntax]]) -> Syntax:
    if a == b:
        return a
    if a.parts and (a.kind, a.text, len(a.parts)) == (b.kind, b.text, len(b.parts)):
        parts = (_common(x, y, index, ends) for x, y in zip(a.parts, b.parts, strict=True))
        return a._replace(parts=tuple(parts))
    ends.add((a, b))
    return index
