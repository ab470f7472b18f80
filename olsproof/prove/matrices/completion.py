"""Find the equations that overlapping rules imply: from G X'X = I and X'X b = X'y, b = G X'y.

The search only proposes two rules and the words to multiply them by. The new equation is then
made by plain multiplication, so a fault in the search can cost a proof but not forge one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from olsproof.language.shapes import Shape
from olsproof.prove.matrices.words import Form, Word
from olsproof.prove.scalars.field import Scalar

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

MOST_RULES = 160
LONGEST_OVERLAP = 14

Overlap = tuple[Word, Word, int]  # the end of the first left side is the start of the second


def complete(theory: Theory, tried: set[Overlap]) -> bool:
    """Resolve the shortest overlaps not yet tried. False if none is left, or rules are too many."""
    rules = theory.algebra.rules
    lefts = [left for group in rules.values() for left in group]
    lefts = [left for left in lefts if left[0].form is not Form.INJECTION]
    overlaps = [overlap for overlap in _overlaps(theory, lefts) if overlap not in tried]
    shortest = min(map(_length, overlaps), default=LONGEST_OVERLAP + 1)
    if shortest > LONGEST_OVERLAP or len(lefts) > MOST_RULES:
        return False
    for overlap in overlaps:
        first, second, shared = overlap
        if _length(overlap) == shortest and first in rules[first[0]] and second in rules[second[0]]:
            tried.add(overlap)
            before, after = first[:-shared], second[shared:]
            shape = Shape(first[0].shape.rows, second[-1].shape.columns)
            zero = _multiple(theory, (), first, after)
            zero += [(word, -c) for word, c in _multiple(theory, before, second, ())]
            theory.equations.learn(theory.algebra.combine(shape, zero))
    return True


def _length(overlap: Overlap) -> int:
    return len(overlap[0]) + len(overlap[1]) - overlap[2]


def _overlaps(theory: Theory, lefts: list[Word]) -> Iterator[Overlap]:
    for first in lefts:
        for shared in range(1, len(first)):
            end = first[-shared:]
            for second in theory.algebra.rules.get(end[0], ()):
                if len(second) > shared and second[:shared] == end:
                    yield first, second, shared


def _multiple(theory: Theory, before: Word, left: Word, after: Word) -> list[tuple[Word, Scalar]]:
    """`before (left - right) after`, for a rule; it is zero whatever the two words are."""
    right = theory.algebra.rules[left[0]][left]
    equation = [(left, theory.field.one), *((word, -c) for word, c in right.items())]
    return [(before + word + after, c) for word, c in equation]
