"""What is known of the sign of a scalar: from facts, from its factors, and term by term.

A fact with an index that is not one of the step's own holds for every value of that index.
"""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from olsproof.language.nodes import Index, Node
from olsproof.language.shapes import ONE, Size
from olsproof.prove.citations import Citation
from olsproof.prove.indices.entries import Position, is_fixed
from olsproof.prove.matrices.substitution import Substitution
from olsproof.prove.matrices.words import Form
from olsproof.prove.memory import Part
from olsproof.prove.order.signsets import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    is_one_sided,
    negated,
    of_number,
    plus,
    raised,
    times,
    within,
)
from olsproof.prove.scalars.field import Atom, Kind, Scalar
from olsproof.prove.work import MOST_WORK, Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Fact = tuple[Scalar, int]


class Effort(NamedTuple):
    """How long to search, and what would be enough to know."""

    depth: int
    deep: bool = False  # more than subtracting known bounds
    side: bool = True  # whether it is non-negative or non-positive
    strict: bool = False  # whether it can be zero

    def is_met(self, signs: int) -> bool:
        settled = is_one_sided(signs) or not self.side
        return signs == ZERO or (settled and not (self.strict and signs & ZERO))

    @property
    def less(self) -> Effort:
        return Effort(self.depth - 1, self.deep, True, self.strict)


QUICK = Effort(3, strict=True)
DEEP = Effort(4, deep=True)

STEP = 40  # the work of examining one
LARGEST = 120  # terms in a polynomial that is worth a search
MODEST, EARNEST = 30, 300  # how many polynomials one search may examine


class Signs(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self.facts: list[Fact] = []
        self.bounds: list[Fact] = []  # polynomials that are not negative
        self._seen: set[Hashable] = set()
        self._universal: list[tuple[Scalar, int, list[Index]]] = []
        self._declared: dict[Atom, int] = {}
        self._hints: dict[Node | Scalar, Scalar] = {}
        self._irreducible: dict[str, int] = {}
        self._digested = 0
        self._steps: int | None = None  # left in the search under way
        self._found: dict[Hashable, tuple[int, set[Citation]]] = {}

    def forget(self) -> None:
        self.bounds, self._irreducible, self._digested = [], {}, 0
        self._found.clear()

    def declare(self, atom: Atom, signs: int) -> None:
        self._declared[atom] = signs
        self._found.clear()

    def has_declared_sign(self, atom: Atom) -> bool:
        return atom in self._declared

    def learn(self, scalar: Scalar, signs: int) -> None:
        if signs == ANY or scalar.rational is not None or (scalar.key, signs) in self._seen:
            return
        self._seen.add((scalar.key, signs))
        self.facts.append((scalar, signs))
        self._found.clear()
        if general := [index for index in self._indices(scalar) if not is_fixed(index)]:
            self._universal.append((scalar, signs, general))
        if signs in (POSITIVE, NEGATIVE) and self._is_integer(scalar):
            self.learn((scalar if signs == POSITIVE else -scalar) - self.field.one, NONNEGATIVE)

    @property
    def count(self) -> int:
        return len(self.facts) + len(self._hints)

    @property
    def speaks_of_entries(self) -> bool:
        return bool(self._universal)

    def hint(self, value: Scalar, source: Node | Scalar) -> None:
        """A value has the sign of a formula, or is the mean of a scalar. Used only if needed."""
        self._hints.setdefault(source, value)

    def pass_on(self, atom: Atom, value: Scalar) -> None:
        """An atom is about to be replaced by its value."""
        self.learn(value, self.of_atom(atom))
        if atom.kind is Kind.SIZE:
            self.learn(value - self.field.one, NONNEGATIVE)

    def is_nonzero(self, scalar: Scalar) -> bool:
        return not self.sign(scalar, Effort(3, side=False, strict=True)) & ZERO

    def is_positive(self, scalar: Scalar) -> bool:
        return self.sign(scalar) == POSITIVE

    def holds(self, scalar: Scalar, allowed: int, steps: int = EARNEST) -> bool:
        """With no steps, only by known bounds."""
        effort = DEEP._replace(side=allowed != NONZERO, strict=not allowed & ZERO)
        if not steps:
            effort, steps = effort._replace(depth=QUICK.depth, deep=False), MODEST
        return within(self.sign(scalar, effort, steps), allowed)

    def sign(self, scalar: Scalar, effort: Effort = QUICK, steps: int = MODEST) -> int:
        scalar = self.theory.equations.simplify(scalar)
        if (number := scalar.rational) is not None:
            return of_number(number)
        if self._steps is not None:
            if len(scalar.top) > 4 * LARGEST:
                return ANY
            return self._by_factors(scalar, effort)
        self._steps = min(steps, max(MODEST // 3, (MOST_WORK // 3 - self.theory.work) // STEP))
        try:
            return self._by_factors(scalar, effort)
        finally:
            self._steps = None

    def _by_factors(self, scalar: Scalar, effort: Effort) -> int:
        self._prepare(scalar)
        constant, factors = self.field.factors(scalar)
        signs, open_part, open_count = of_number(constant), self.field.one, 0
        for factor, power in factors:
            wanted = effort._replace(side=effort.side and bool(power % 2))
            own = self._of_polynomial(factor, wanted._replace(strict=effort.strict and power > 0))
            if power % 2 and not is_one_sided(own):
                open_part, open_count = open_part * factor, open_count + 1
                signs = times(signs, POSITIVE | (own & ZERO if power > 0 else 0))
            else:
                signs = times(signs, raised(own, power))
        if not open_count:
            return signs
        together = ANY
        if open_count > 1 and effort.side:
            together = self._of_polynomial(open_part, effort._replace(strict=False))
        return times(signs, together & NONZERO or ZERO)

    def _of_polynomial(self, polynomial: Scalar, effort: Effort) -> int:
        signs = self._irreducible.get(polynomial.key, ANY)
        if effort.is_met(signs) and not (signs & ZERO and is_one_sided(signs)):
            return signs
        signs &= self._termwise(polynomial)
        if effort.is_met(signs) or not effort.depth:
            return signs
        if effort.depth == DEEP.depth and self._hints:
            self._follow_hints(polynomial)
            signs &= self._irreducible.get(polynomial.key, ANY)
            if effort.is_met(signs):
                return signs
        theory, key = self.theory, (polynomial.key, effort)
        if key in self._found:
            theory.cite(*self._found[key][1])
            return self._found[key][0]
        if self._is_spent() or len(polynomial.top) > LARGEST or self._swings(polynomial):
            return signs
        cost = 1 + len(polynomial.top) // 8
        theory.spend(STEP * cost)
        self._steps = self._steps and self._steps - cost
        with theory.citing() as cited:
            for found in theory.inequalities.search(polynomial, effort):
                signs &= found
                if effort.is_met(signs) or self._is_spent():
                    break
        cited = cited if signs != ANY else set()
        if effort.is_met(signs) or not self._is_spent():
            self._found[key] = signs, cited
        theory.cite(*cited)
        return signs

    def _is_spent(self) -> bool:
        return self._steps is not None and self._steps <= 0

    def _swings(self, polynomial: Scalar) -> bool:
        """Whether it is of odd degree in a number that nothing restricts: no search can succeed."""
        restricted = self.theory.equations.lowered
        for bound, _ in self.bounds:
            restricted |= bound.mask
        atoms, degrees = self.field.atoms_of(polynomial), polynomial.top.degrees()
        for atom in atoms:
            restricted |= atom.inner
        return any(
            degrees[atom.number] % 2 and self.of_atom(atom) & NONZERO == NONZERO
            for atom in atoms
            if atom.kind in (Kind.VARIABLE, Kind.MOMENT) and not atom.bit & restricted
        )

    def _termwise(self, polynomial: Scalar) -> int:
        atoms = [(a.number, self.of_atom(a)) for a in self.field.atoms_of(polynomial)]
        atoms = [(number, signs) for number, signs in atoms if signs != POSITIVE]
        total = ZERO
        for at, coefficient in enumerate(polynomial.top.coeffs()):
            term, powers = POSITIVE if coefficient > 0 else NEGATIVE, polynomial.top.monomial(at)
            for number, signs in atoms:
                if powers[number]:
                    term = times(term, raised(signs, powers[number]))
            total = plus(total, term)
            if total == ANY:
                break
        return total

    def of_atom(self, atom: Atom) -> int:
        if atom not in self._found:
            self._found[atom] = ANY, set()  # its sign may turn on scalars that hold it
            with self.theory.citing() as cited:
                self._found[atom] = self._by_nature(atom), cited
        signs, cited = self._found[atom]
        self.theory.cite(*cited)
        return signs & self._irreducible.get(atom.value.key, ANY)

    def _by_nature(self, atom: Atom) -> int:
        match atom.kind:
            case Kind.SIZE | Kind.EXP:
                return POSITIVE
            case Kind.RANK:
                return NONNEGATIVE
            case Kind.ROOT:
                return POSITIVE if self.is_nonzero(atom.payload[0]) else NONNEGATIVE
            case Kind.POWER:
                base = self.sign(atom.payload[0])
                return base | times(base, base)
            case Kind.LOG if self.is_positive(atom.payload):
                return self.sign(atom.payload - self.field.one)
            case Kind.WORD | Kind.TRACE | Kind.DETERMINANT:
                return self.theory.definiteness.sign_of(atom)
        return self._declared.get(atom, ANY)

    def _indices(self, scalar: Scalar) -> list[Index]:
        return sorted(self.field.indices(scalar), key=lambda i: (i.name, i.serial, str(i.size)))

    def _positions(self, scalar: Scalar) -> list[tuple[Position, Size]]:
        """Its indices, and subscripts such as 1 or n, each with its range."""
        words = [a.payload for a in self.field.atoms_of(scalar) if a.kind is Kind.WORD]
        units = [x.plain for word in words for x in (word[0], word[-1]) if x.form is Form.UNIT]
        ends = [(x.payload, x.shape.rows) for x in units if x.payload in (ONE, x.shape.rows)]
        return [*((index, index.size) for index in self._indices(scalar)), *dict.fromkeys(ends)]

    def _is_integer(self, scalar: Scalar) -> bool:
        whole = scalar.bottom is None and all(c.q == 1 for c in scalar.top.coeffs())
        return whole and all(a.kind in (Kind.SIZE, Kind.RANK) for a in self.field.atoms_of(scalar))

    def _prepare(self, scalar: Scalar) -> None:
        if self._universal:
            here = self._positions(scalar)
            for number, (_, _, general) in enumerate(self._universal[:] if here else []):
                choices = ([at for at, size in here if size == index.size] for index in general)
                for values in product(*choices):
                    self._instantiate(number, values)
        while self._digested < len(self.facts):
            self._digested += 1
            self._digest(*self.facts[self._digested - 1])

    def _instantiate(self, number: int, values: tuple[Position, ...]) -> None:
        fact, signs, general = self._universal[number]
        if tuple(general) != values and (number, values) not in self._seen:
            self._seen.add((number, values))
            with suppress(Stuck):
                moved = Substitution(self.theory, dict(zip(general, values, strict=True)))
                instance = moved.scalar(fact)
                if (instance.key, signs) not in self._seen:
                    self._seen.add((instance.key, signs))
                    self.facts.append((instance, signs))
                    self._found.clear()

    def _follow_hints(self, polynomial: Scalar) -> None:
        for source in [s for s, value in self._hints.items() if value.mask & polynomial.mask]:
            if (value := self._hints.pop(source, None)) is not None:
                signs = (
                    self.sign(source)
                    if isinstance(source, Scalar)
                    else self.theory.written.by_form(source)
                )
                if is_one_sided(signs):
                    self.learn(value, signs)
        self._prepare(polynomial)

    def _digest(self, scalar: Scalar, signs: int) -> None:
        """Divide a fact by its factors of known strict sign."""
        constant, factors = self.field.factors(self.theory.equations.simplify(scalar))
        table = self._irreducible
        for factor, power in factors:
            if power < 0 or not signs & ZERO:
                table[factor.key] = table.get(factor.key, ANY) & NONZERO
        if not constant or not is_one_sided(signs):
            return
        signs, rest = times(signs, of_number(constant)), self.field.one
        for factor, power in factors:
            own = ANY
            if len(factors) > 1 or not power % 2:
                own = raised(self._of_polynomial(factor, Effort(2, strict=True)), power)
            if own in (POSITIVE, NEGATIVE):
                signs = times(signs, own)
            else:
                rest *= factor if power % 2 else factor * factor
        if not rest.is_one:
            table[rest.key] = table.get(rest.key, ANY) & signs
            if len(rest.top) > 1:
                self.bounds.append((-rest, negated(signs)) if signs & NEGATIVE else (rest, signs))
            self._found.clear()
