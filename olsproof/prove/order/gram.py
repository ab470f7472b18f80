"""Gram-Schmidt without division: inner products are the entries of some L D L'.

In the entries of L and the non-negative entries of D, Cauchy-Schwarz, Bessel's inequality and
Gauss-Markov are sums of plainly non-negative terms.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from olsproof.prove.matrices.words import Form, Matrix, transposed
from olsproof.prove.memory import Part
from olsproof.prove.order.signsets import ANY, NONNEGATIVE
from olsproof.prove.scalars.field import Atom, Kind, Scalar

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

MOST_VECTORS = 5
PRODUCTS = (Kind.WORD, Kind.TRACE)


def orthogonalised(theory: Theory, polynomial: Scalar) -> Iterator[Scalar]:
    """Scalars equal to the polynomial, one for each of a few orders of its vectors."""
    atoms = [atom for atom in theory.field.atoms_of(polynomial) if atom.kind in PRODUCTS]
    spaces: dict[Hashable, Space] = {}
    for atom in atoms:
        if root := theory.definiteness.entrywise_root(atom) or theory.definiteness.root_of_atom(
            atom
        ):
            key = (root.factor.shape, root.metric and root.metric.key)
            spaces.setdefault(key, Space(theory, root.metric)).add(root.factor)
    solved = [
        a for a in theory.field.atoms if a.kind is Kind.WORD and theory.equations.is_solved(a)
    ]
    counted = any(atom.kind is Kind.SIZE for atom in theory.field.atoms_of(polynomial))
    plain = [(space, space.ordered(0)) for space in spaces.values()]
    for space in spaces.values():
        space.add_tails(atoms, solved, counted)
    tried = []
    for orders in [*([(s, s.ordered(k)) for s in spaces.values()] for k in range(3)), plain]:
        keys = [[vector.key for vector in vectors] for _, vectors in orders]
        room = theory.field.has_room(sum(len(vectors) ** 2 for vectors in keys))
        if room and keys not in tried and any(len(vectors) > 1 for vectors in keys):
            tried.append(keys)
            values: dict[Atom, Scalar] = {}
            for space, vectors in orders:
                space.decompose(vectors, values)
            yield _substituted(theory, polynomial, values)


def _substituted(theory: Theory, scalar: Scalar, values: dict[Atom, Scalar]) -> Scalar:
    return theory.field.substitute(scalar, sum(atom.bit for atom in values), values.__getitem__)


class Space(Part):
    """Matrices of one shape, with the inner product tr(A' M B) for a semidefinite M."""

    def __init__(self, theory: Theory, metric: Matrix | None) -> None:
        super().__init__(theory)
        self.metric = metric
        self.vectors: dict[Hashable, Matrix] = {}

    def add(self, vector: Matrix) -> None:
        if vector and len(self.vectors) < MOST_VECTORS:
            self.vectors.setdefault(vector.key, vector)

    def inner(self, left: Matrix, right: Matrix) -> Scalar:
        algebra = self.theory.algebra
        scaled = algebra.multiply(self.metric, right) if self.metric else right
        return self.theory.equations.simplify(algebra.inner(left, scaled))

    def add_tails(self, atoms: list[Atom], solved: list[Atom], counted: bool) -> None:
        """Other vectors in the inner products, if their lengths bring in nothing new."""
        shapes = [vector.shape for vector in self.vectors.values()]
        if not shapes:
            return
        words = [w for atom in atoms + solved for w in (atom.payload, transposed(atom.payload))]
        for tail in {word[cut:]: None for word in words for cut in range(1, len(word))}:
            if (tail[0].shape.rows, tail[-1].shape.columns) in shapes:
                vector = self.theory.algebra.matrix(tail)
                length = self.field.atoms_of(self.inner(vector, vector))
                if all(atom in atoms or atom.kind not in PRODUCTS for atom in length):
                    self.add(vector)
        # A size is the squared length of the ones, which matter if they meet a known product.
        if counted and shapes[0].is_column and not shapes[0].is_scalar:
            ones = self.theory.blocks.ones(shapes[0].rows)
            products = (self.inner(ones, vector) for vector in list(self.vectors.values()))
            if any(self.field.mask_of(p, lambda a: a.kind in PRODUCTS) == 0 for p in products):
                self.add(ones)

    def ordered(self, variant: int) -> list[Matrix]:
        def rank(vector: Matrix) -> tuple[int, int]:
            forms = [letter.form for letter in vector.letters]
            length = max(map(len, vector.terms))
            if forms == [Form.ONES]:
                return 0, 0
            if variant == 0:
                return 2 - self.theory.signs.is_nonzero(self.inner(vector, vector)), -length
            return 1, -length if variant == 1 else length

        vectors = list(self.vectors.values())
        return sorted(vectors[::-1] if variant == 2 else vectors, key=rank)

    def decompose(self, vectors: list[Matrix], values: dict[Atom, Scalar]) -> None:
        """Add to `values` what the inner products are in terms of L and D."""
        signs, keys = self.theory.signs, [vector.key for vector in vectors]
        lower: list[list[Scalar]] = []
        pivots: list[Scalar] = []
        for a, vector in enumerate(vectors):
            row: list[Scalar] = []
            lower.append(row)
            for b in range(a + 1):
                rest = _substituted(self.theory, self.inner(vectors[b], vector), values)
                for k in range(b):
                    rest -= row[k] * lower[b][k] * pivots[k]
                key = (self.metric and self.metric.key, *keys[:b], keys[b], keys[a], a == b)
                pivot = pivots[b] if b < a else self.field.one
                entry = self._entry(
                    rest, pivot, key, [*vectors[: b + 1], vector], values, lower, pivots
                )
                (row if b < a else pivots).append(entry)
            signs.learn(
                pivots[a], NONNEGATIVE & (ANY if a else signs.sign(self.inner(vector, vector)))
            )
            mask = sum(atom.bit for atom in values)
            for fact, known in signs.facts[:]:
                if fact.mask & mask:
                    signs.learn(_substituted(self.theory, fact, values), known)

    def _entry(
        self,
        rest: Scalar,
        pivot: Scalar,
        key: Hashable,
        vectors: list[Matrix],
        values: dict[Atom, Scalar],
        lower: list[list[Scalar]],
        pivots: list[Scalar],
    ) -> Scalar:
        """An x with x * pivot = rest. Where the pivot is 0, so is the rest, and any x will do."""
        field, algebra = self.field, self.theory.algebra
        if not rest or not pivot:
            return field.zero
        in_use = 0
        for scalar in [*values.values(), *pivots, *(x for row in lower for x in row)]:
            in_use |= field.mask_of(scalar, lambda _: True)
        free = [
            atom
            for atom in field.atoms_of(rest.numerator, ~in_use)
            if atom.kind in PRODUCTS
            and not field.atoms_of(rest.denominator, atom.bit)
            and len(parts := field.coefficients(rest.numerator, atom)) == 2
            and self.theory.signs.is_nonzero(parts[1])
        ]
        if not free and self.theory.signs.is_nonzero((rest / pivot).denominator):
            return rest / pivot
        inside = [*vectors, *([self.metric] if self.metric else [])]
        sources = frozenset().union(*map(algebra.sources, inside))
        indices = frozenset().union(*map(algebra.indices, inside))
        entry = field.atom(key, Kind.MOMENT, None, sources, indices).value
        if free:
            constant, slope = field.coefficients(rest.numerator, free[-1])
            values[free[-1]] = (entry * pivot * rest.denominator - constant) / slope
        return entry
