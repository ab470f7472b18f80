"""Subscripts, Kronecker deltas, and the guards that restrict a sum or a step to some indices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from olsproof.language.algebra import Named, Negative, Plus, as_size
from olsproof.language.nodes import Index, Node, Number, Whole
from olsproof.language.relations import STRICT, Relation, Sign
from olsproof.language.shapes import ONE, Size
from olsproof.prove.indices.entries import placeholder
from olsproof.prove.matrices.blocks import is_literal
from olsproof.prove.matrices.words import Matrix
from olsproof.prove.memory import Part
from olsproof.prove.order.signsets import NEGATIVE, NONNEGATIVE, within
from olsproof.prove.scalars.field import Scalar
from olsproof.prove.work import Stuck

Offset = tuple[Index | None, Size]  # an index, if there is one, plus a size


def literal_values(indices: Sequence[Index]) -> Iterator[dict[Node, Node]]:
    """Every way to put numbers for those of the indices whose range is a small literal."""
    small = [index for index in indices if is_literal(index.size)]
    for values in product(*(range(1, index.size.constant + 1) for index in small)):
        yield {index: Number(value) for index, value in zip(small, values, strict=True)}


def _offset(node: Node) -> Offset:
    if isinstance(node, Named):
        return _offset(node.body)
    terms = node.args if isinstance(node, Plus) else (node,)
    indices = [term for term in terms if isinstance(term, Index)]
    shift = as_size(Plus(Number(0), *(term for term in terms if not isinstance(term, Index))))
    if shift is None or len(indices) > 1:
        raise Stuck("a subscript that is neither an index nor a size")
    return (indices[0] if indices else None), shift


class Positions(Part):
    def selector(self, position: Node, size: Size) -> Matrix:
        """The unit column at a position, or the identity for a whole side."""
        theory = self.theory
        if position is Whole() or size == ONE:
            return theory.algebra.identity(size)
        index, shift = _offset(position)
        if index is None:
            return theory.blocks.unit(shift, size)
        steps = shift.literal
        if steps is None or abs(steps) > 4 or index.size != size or is_literal(size):
            raise Stuck("a subscript that runs over another range")
        if not steps:
            return theory.entries.basis(index)
        # Out of range this is 0. The entry does not exist there, so nothing is claimed of it.
        lag = theory.entries.lag(size)
        moves = (lag if steps > 0 else lag.T,) * abs(steps)
        return theory.algebra.matrix((*moves, theory.entries.unit(index, size)))

    def value(self, index: Index) -> Scalar:
        """An index as a number."""
        algebra, entries, signs = self.theory.algebra, self.theory.entries, self.theory.signs
        count = algebra.matrix((entries.count(index.size),))
        any_index = entries.at(count, placeholder(index.size))
        signs.learn(any_index - self.field.one, NONNEGATIVE)
        signs.learn(algebra.size(index.size) - any_index, NONNEGATIVE)
        return entries.at(count, index)

    def indicator(self, guard: Relation) -> Scalar:
        """1 where a comparison of integers holds, and 0 elsewhere."""
        one = self.field.one
        if guard.sign in (Sign.EQ, Sign.NE):
            equal = self.delta(guard.lhs, guard.rhs)
            return equal if guard.sign is Sign.EQ else one - equal
        greater, less = guard.greater_first
        (i, above), (j, below) = _offset(greater), _offset(less)
        gap = below - above + Size.of(int(guard.sign in STRICT))  # i - j >= gap
        if i is not None and j is not None and i.size == j.size and gap.literal in (0, 1):
            entries = self.theory.entries
            skew = self.theory.algebra.close(
                (entries.unit(j, j.size).T, entries.skew(i.size), entries.unit(i, i.size))
            )
            equal = entries.delta(i, j, i.size)
            return (one + skew + (-equal if gap.literal else equal)) / self.field.number(2)
        if i is not None and j is None and gap.literal is not None:
            return self._without(
                [Size.of(k) for k in range(1, min(gap.constant, 9))], i, gap.constant
            )
        if j is not None and i is None and (dropped := (j.size + gap).literal) is not None:
            return self._without([j.size - Size.of(k) for k in range(min(dropped, 9))], j, dropped)
        if i is None and j is None:
            signs = self.theory.signs.sign(-self.theory.algebra.size(gap))
            if within(signs, NONNEGATIVE) or signs == NEGATIVE:
                return self.field.number(int(signs != NEGATIVE))
        raise Stuck("a sum over part of a range")

    def _without(self, positions: list[Size], index: Index, reach: int) -> Scalar:
        """The indicator of a range that lacks a few positions at one end."""
        theory = self.theory
        room = theory.algebra.size(index.size - Size.of(len(positions)))
        if reach > 8 or not within(theory.signs.sign(room), NONNEGATIVE):
            raise Stuck("a sum over part of a range")
        total = self.field.one
        for position in positions:
            total -= theory.entries.at(theory.blocks.unit(position, index.size), index)
        return total

    def delta(self, left: Node, right: Node) -> Scalar:
        theory = self.theory
        (i, first), (j, second) = _offset(left), _offset(right)
        if i is None and j is None:
            difference = theory.normal.scalar(Plus(left, Negative(right)))
            if difference and not theory.signs.is_nonzero(difference):
                raise Stuck("two sizes that may be equal")
            return self.field.number(int(not difference))
        size = next(k for k in (i, j) if k is not None).size
        for index, position in ((i, first), (j, second)):
            if index is not None and position != Size():
                raise Stuck("a delta of a shifted index")
            inside = (position - ONE, size - position) if index is None else ()
            if not all(
                within(theory.signs.sign(theory.algebra.size(s)), NONNEGATIVE) for s in inside
            ):
                raise Stuck("a position that may be out of range")
        return theory.algebra.inner(self.selector(left, size), self.selector(right, size))
