"""Give `I`, `0` and the vector of ones their shapes, from what stands beside them.

A part is first read on its own. If its shape is open, it is read again once its neighbours are
known, with what they ask of it as a hint.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from olsproof.language.algebra import product
from olsproof.language.nodes import Node
from olsproof.language.shapes import ONE, Size
from olsproof.read.formulas.limits import Undeclared, Unreadable
from olsproof.read.formulas.syntax import Syntax, spell


class Hint(NamedTuple):
    rows: Size | None = None
    columns: Size | None = None

    @property
    def transposed(self) -> "Hint":
        return Hint(self.columns, self.rows)

    @property
    def square(self) -> "Hint":
        size = self.rows or self.columns
        return Hint(size, size)


FREE = Hint()
NUMBER = Hint(ONE, ONE)
Part = Callable[[Hint], Node]


class Open(Unreadable):
    """The size of `leaf`, a constant or an index, is not known yet."""

    def __init__(self, leaf: Syntax) -> None:
        self.leaf = leaf

    def __str__(self) -> str:
        return (
            f"Nothing here gives the size or range of ${spell(self.leaf)}$. "
            r"Write it out, as in `I_n`, `1_n` or `\sum_{i=1}^n`."
        )


def fit(parts: Sequence[Part], hint_for: Callable[[list[Node | None], int], Hint]) -> list[Node]:
    """Read all parts. `hint_for` says what the parts known so far ask of another."""
    nodes: list[Node | None] = [None] * len(parts)
    undeclared: dict[str, str] = {}
    waiting: dict[int, Open] = {}
    for k, part in enumerate(parts):
        try:
            nodes[k] = part(FREE)
        except Open as error:
            waiting[k] = error
        except Undeclared as error:
            undeclared |= error.lines
    if undeclared:
        raise Undeclared(undeclared)
    while waiting:
        before = len(waiting)
        for k in list(waiting):
            try:
                nodes[k] = parts[k](hint_for(nodes, k))
                del waiting[k]
            except Open as error:
                waiting[k] = error
        if len(waiting) == before:
            raise next(iter(waiting.values()))
    return [node for node in nodes if node is not None]


def alike(parts: Sequence[Part], hint: Hint = FREE) -> list[Node]:
    """Read the terms of a sum, or the sides of an equation."""

    def hint_for(nodes: list[Node | None], k: int) -> Hint:
        known = [node for node in nodes if node is not None]
        if any(node.fault for node in known):
            return NUMBER  # the step is ill-shaped whatever this part is
        wide = next((node.shape for node in known if not node.shape.is_scalar), None)
        if wide:
            return Hint(*wide)
        return NUMBER if known and None in hint else hint

    return fit(parts, hint_for)


def multiplied(parts: Sequence[Part], hint: Hint) -> Node:
    def hint_for(nodes: list[Node | None], k: int) -> Hint:
        gaps = [at for at, node in enumerate(nodes) if node is None]
        start = max((at + 1 for at in gaps if at < k), default=0)
        end = min((at for at in gaps if at > k), default=len(nodes))
        rows = hint.rows if start == 0 else None
        columns = hint.columns if end == len(nodes) else None
        if left := [node for node in nodes[start:k] if node is not None]:
            shape = product(*left).shape
            rows = rows if shape.is_scalar else shape.columns
        if right := [node for node in nodes[k + 1 : end] if node is not None]:
            shape = product(*right).shape
            columns = columns if shape.is_scalar else shape.rows
        return Hint(rows, columns)

    return parts[0](hint) if len(parts) == 1 else product(*fit(parts, hint_for))
