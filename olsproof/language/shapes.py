"""Symbolic sizes such as `n` or `p + 1`, and the shapes made of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from olsproof.language.nodes import Variable


class Size(NamedTuple):
    """An integer combination of size variables. Equal sizes are equal for all their values."""

    terms: tuple[tuple[Variable, int], ...] = ()
    constant: int = 0

    @classmethod
    def of(cls, size: Variable | int) -> Size:
        return cls((), size) if isinstance(size, int) else cls(((size, 1),))

    @property
    def literal(self) -> int | None:
        return None if self.terms else self.constant

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable, _ in self.terms)

    def at(self, values: Mapping[Variable, int]) -> int:
        total = self.constant
        for variable, count in self.terms:
            total += count * values[variable]
        return total

    def __add__(self, other: Size) -> Size:  # type: ignore[override]
        counts = dict(self.terms)
        for variable, count in other.terms:
            counts[variable] = counts.get(variable, 0) + count
        terms = sorted(((v, c) for v, c in counts.items() if c), key=lambda term: term[0].key)
        return Size(tuple(terms), self.constant + other.constant)

    def __mul__(self, factor: int) -> Size:  # type: ignore[override]
        terms = tuple((variable, count * factor) for variable, count in self.terms if factor)
        return Size(terms, self.constant * factor)

    def __sub__(self, other: Size) -> Size:
        return self + other * -1

    def __str__(self) -> str:
        """The size in LaTeX."""
        parts = [(count, variable.name) for variable, count in self.terms]
        if self.constant or not parts:
            parts.append((self.constant, ""))
        text = " ".join(
            f"{'-' if count < 0 else '+'} {'' if name and abs(count) == 1 else abs(count)}{name}"
            for count, name in sorted(parts, key=lambda part: part[0] < 0)
        )
        return text.removeprefix("+ ")


class Shape(NamedTuple):
    """A scalar is 1 x 1, and a vector is a column."""

    rows: Size
    columns: Size

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)

    @property
    def is_scalar(self) -> bool:
        return self == SCALAR

    @property
    def is_column(self) -> bool:
        return self.columns == ONE

    @property
    def is_row(self) -> bool:
        return self.rows == ONE

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    def __str__(self) -> str:
        """The shape in LaTeX."""
        return r" \times ".join(f"({size})" if " " in str(size) else str(size) for size in self)


ONE = Size.of(1)
SCALAR = Shape(ONE, ONE)
