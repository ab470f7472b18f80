"""What is known to be zero, turned into rules that rewrite one side into the other.

An equation is only ever divided by a coefficient that is known not to be zero. One that can't be
oriented is kept, and tried again when more is known.
"""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from olsproof.language.shapes import Shape
from olsproof.prove.citations import Theorem
from olsproof.prove.matrices.substitution import Substitution
from olsproof.prove.matrices.words import (
    Form,
    Letter,
    Matrix,
    Word,
    find,
    halves,
    order,
    square_segments,
    transposed,
)
from olsproof.prove.memory import Part
from olsproof.prove.scalars.field import Atom, Kind, Scalar

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

# A letter of these forms that stands alone in an equation is eliminated, the earlier form first.
_ELIMINATED = (Form.MOMENT, Form.VARIABLE, Form.INVERSE)
_SOLVED = (Kind.MOMENT, Kind.RANK, Kind.VARIABLE, Kind.TRACE, Kind.WORD, Kind.DETERMINANT)
FUNCTIONS = (Kind.ROOT, Kind.LOG, Kind.EXP, Kind.POWER)


class Equations(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self.unoriented: list[Matrix] = []
        self.relations: list[Scalar] = []  # scalars that are zero, but give no rule
        self._values: dict[Atom, Scalar] = {}
        self._solved = 0
        self._powers: dict[Atom, tuple[int, Scalar]] = {}  # atom ** order = value
        self.lowered = 0  # the mask of those atoms
        self._queue: deque[tuple[Matrix, Word | Atom | None]] = deque()
        self._busy = False

    def current(self, scalar: Scalar) -> Scalar:
        """Without the atoms that have been solved for."""
        if not scalar.mask & self._solved:
            return scalar
        return self.field.substitute(scalar, self._solved, self._values.__getitem__)

    def is_solved(self, atom: Atom) -> bool:
        return atom in self._values

    def simplify(self, scalar: Scalar) -> Scalar:
        scalar = self.current(scalar)
        if scalar.mask & self.lowered:
            for atom in reversed(self.field.atoms_of(scalar, self.lowered)):
                power, value = self._powers[atom]
                top, bottom = scalar.numerator, scalar.denominator
                lowered = self.field.lower(top, atom, power, value)
                below = self.field.lower(bottom, atom, power, value)
                if lowered is not top or below is not bottom:
                    # Rules can feed each other without end, and each round is larger.
                    self.theory.spend(10 + len(lowered.top) + len(below.top))
                    return self.simplify(lowered / below)
        return scalar

    def refresh(self, matrix: Matrix) -> Matrix:
        """The normal form under today's rules."""
        normal = self.theory.algebra.combine(matrix.shape, list(matrix.terms.items()))
        simple = ((word, self.simplify(c)) for word, c in normal.terms.items())
        return Matrix(matrix.shape, {word: c for word, c in simple if c})

    def is_zero(self, matrix: Matrix) -> bool:
        return not matrix or not any(map(self.refresh, self.theory.blocks.cells(matrix)))

    def learn(self, zero: Matrix, lead: Word | Atom | None = None) -> None:
        """Take in a true equation; `lead` is what it should rather eliminate."""
        self._queue.append((zero, lead))
        if self._busy:
            return
        self._busy = True
        try:
            while self._queue:
                self.theory.spend(10)
                equation, lead = self._queue.popleft()
                for cell in self.theory.blocks.cells(equation):
                    self._orient(self.refresh(cell), lead)
        finally:
            self._busy = False

    def retry(self) -> None:
        matrices, scalars = self.unoriented, self.relations
        self.unoriented, self.relations = [], []
        for equation in matrices + [self.theory.algebra.lift(scalar) for scalar in scalars]:
            self.learn(equation)

    def _orient(self, zero: Matrix, lead: Word | Atom | None) -> None:
        if not zero:
            return
        if list(zero.terms) == [()]:
            self._orient_scalar(zero.terms[()].numerator, lead if isinstance(lead, Atom) else None)
            return
        self._cancel_left(zero)
        left = self._left_side(zero, lead)
        if left is None:
            self.unoriented.append(zero)
            return
        scale = -zero.terms[left].reciprocal()
        right = {word: c * scale for word, c in zero.terms.items() if word != left}
        self._install(left, Matrix(zero.shape, right))
        flipped = {transposed(word): c for word, c in zero.terms.items()}
        self.learn(Matrix(zero.shape.transposed, flipped), transposed(left))
        if list(right) == [()] and self.theory.signs.is_nonzero(right[()]):
            self._one_sided_inverse(left, right[()])
        mirror = transposed(left)
        if len(left) == 1 and left[0].flipped and list(right) == [mirror] and right[mirror].is_one:
            left[0].T.T = left[0].T  # a symmetric letter is its own transpose

    def _cancel_left(self, zero: Matrix) -> None:
        """From A' A M = 0 follows A M = 0, and if A has full column rank, M = 0."""
        heads = list({word[:2]: None for word in zero.terms})
        first = heads[0]
        if not all(heads) or any(head[0] is not first[0] for head in heads) or first[0].closes:
            return
        gram = len(heads) == 1 and first == (first[0], first[0].T)
        if gram or self.theory.inverses.is_injective(first[:1]):
            shape = Shape(first[0].shape.columns, zero.shape.columns)
            self.learn(Matrix(shape, {word[1:]: c for word, c in zero.terms.items()}))

    def _one_sided_inverse(self, word: Word, scale: Scalar) -> None:
        """From A B = c I: B has full column rank, and if it is square, B A = c I."""
        self.theory.inverses.note_injective(word)
        last = square_segments(word)[-1]
        if len(last) < len(word) and all(letter.form is not Form.INVERSE for letter in word):
            shape = Shape(word[0].shape.rows, word[0].shape.rows)
            self.learn(Matrix(shape, {last + word[: -len(last)]: self.field.one, (): -scale}))
            self.theory.cite(Theorem.SQUARE_FACTORS)

    def _left_side(self, zero: Matrix, lead: Word | Atom | None) -> Word | None:
        sources = self.theory.algebra.sources(zero)

        def usable(word: Word) -> bool:
            apart = all(find(word, other) is None for other in zero.terms if other != word)
            return apart and self.theory.signs.is_nonzero(zero.terms[word])

        def stands_alone(letter: Letter) -> bool:
            others = [x for word in zero.terms if word != (letter,) for x in word]
            # An inverse is not traded for a younger letter, or the two would define each other.
            simpler = letter.form is not Form.INVERSE or all(
                x.number < letter.number for x in others
            )
            nested = any(x.form is Form.DIAGONAL and letter.plain in x.payload for x in others)
            mirrored = letter.T in others and not letter.flipped
            return simpler and not nested and not mirrored and bool(letter.sources or not sources)

        alone = [
            word
            for word in zero.terms
            if len(word) == 1 and word[0].form in _ELIMINATED and stands_alone(word[0])
        ]
        alone.sort(key=lambda word: (word != lead, _ELIMINATED.index(word[0].form)))
        plain = [word for word in zero.terms if word and not halves(word)]
        heaviest = [max(plain, key=order)] if plain else []
        return next(filter(usable, alone + heaviest), None)

    def _install(self, left: Word, right: Matrix) -> None:
        algebra = self.theory.algebra
        for rules in algebra.rules.values():
            for other in [word for word in rules if find(left, word) is not None]:
                shape = Shape(other[0].shape.rows, other[-1].shape.columns)
                self.learn(Matrix(shape, {other: -self.field.one, **rules.pop(other)}))
        algebra.rules.setdefault(left[0], {})[left] = right.terms
        self.theory.forget()
        again = Substitution(self.theory, {})
        for atom in self.field.atoms[:]:
            if atom.kind in (Kind.WORD, Kind.TRACE):
                around = atom.payload * (2 if atom.kind is Kind.TRACE else 1)
                if find(left, around) is not None or find(left, transposed(around)) is not None:
                    self.learn(algebra.lift(atom.value - again.atom(atom)), atom)
        for letter in list(algebra.letters.values()):
            if letter.form is Form.DIAGONAL and find(left, letter.payload) is not None:
                value = again.letter(letter)
                if letter not in value.letters and letter not in left:
                    self._install((letter,), value)

    def _orient_scalar(self, zero: Scalar, lead: Atom | None) -> None:
        field, signs = self.field, self.theory.signs
        if lead is not None and self.solve(zero, lead):
            return
        factors = [factor for factor, _ in field.factors(zero)[1] if not signs.is_nonzero(factor)]
        zero = field.one
        for factor in factors:
            zero *= factor
        atoms = sorted(field.atoms_of(zero), key=self._preference)
        if any(self.solve(zero, atom) for atom in atoms):
            return
        for atom in atoms:
            *lower, top = field.coefficients(zero, atom)
            if len(lower) > 1 and atom not in self._powers and signs.is_nonzero(top):
                self.bound_power(atom, len(lower), atom.value ** len(lower) - zero / top)
                self.theory.forget()
                return
        self.keep(zero)

    def _preference(self, atom: Atom) -> tuple[bool, int, int]:
        if atom.kind is Kind.WORD and any(x.form is Form.DEVIATION for x in atom.payload):
            return not atom.sources, -1, -atom.number
        rank = _SOLVED.index(atom.kind) if atom.kind in _SOLVED else len(_SOLVED)
        signed = self.theory.signs.has_declared_sign(atom)
        return not atom.sources, rank + signed * len(_SOLVED), -atom.number

    def keep(self, zero: Scalar) -> None:
        self.relations.append(zero.numerator)

    def bound_power(self, atom: Atom, power: int, value: Scalar) -> None:
        self._powers[atom] = power, value
        self.lowered |= atom.bit

    def solve(self, zero: Scalar, atom: Atom) -> bool:
        """Eliminate an atom in which the equation is linear, if that is safe."""
        field = self.field
        zero = self.current(zero).numerator
        parts = field.coefficients(zero, atom)
        if len(parts) != 2 or any(other.inner & atom.bit for other in field.atoms_of(zero)):
            return False
        # A fixed quantity stays fixed, and one without an index stays without.
        if (field.sources(zero) and not atom.sources) or field.indices(zero) - atom.indices:
            return False
        if not self.theory.signs.is_nonzero(parts[1]):
            return False
        value = -parts[0] / parts[1]
        self.theory.signs.pass_on(atom, value)
        for other, old in self._values.items():
            self._values[other] = field.substitute(old, atom.bit, lambda _: value)
        self._values[atom] = value
        self._solved |= atom.bit
        self.theory.forget()
        self._follow(atom, value)
        return True

    def _follow(self, solved: Atom, value: Scalar) -> None:
        """Carry a solved atom into everything that was built on it."""
        algebra = self.theory.algebra
        if solved in self._powers:
            power, equal = self._powers.pop(solved)
            self.lowered &= ~solved.bit
            self.learn(algebra.lift(value**power - equal))
        for atom in self.field.atoms[:]:
            if atom.inner & solved.bit and atom.kind in FUNCTIONS and atom not in self._values:
                self.learn(
                    algebra.lift(atom.value - Substitution(self.theory, {}).atom(atom)), atom
                )
        if not value and solved.kind in (Kind.WORD, Kind.TRACE):
            root = self.theory.definiteness.root_of_atom(solved)
            if root is not None and not root.metric:
                self.learn(root.factor)
