"""Scalars: rational functions of atoms, on FLINT's polynomials.

An atom is any scalar that is not taken apart: a variable, an inner product, a trace, a root.
Whoever divides must know that the divisor is not zero. Given that, every denominator is non-zero
wherever the step is claimed, so that cancelling common factors is sound.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from olsproof.language.nodes import Index, Variable
from olsproof.prove.work import MOST_DEGREE, MOST_TERMS, Crowded, OutOfWork, Undefined

Polynomial = Any  # flint.fmpq_mpoly, whose stubs leave out its mixed arithmetic
Sources = frozenset[Variable]
Indices = frozenset[Index]


class Scalar:
    """`top / bottom` in lowest terms, with a monic `bottom`, or None for 1.

    `mask` has a bit for each atom that may occur in it; if it is `exact`, each of them does.
    """

    __slots__ = ("_key", "bottom", "exact", "mask", "top")

    def __init__(self, top: Polynomial, bottom: Polynomial | None, mask: int) -> None:
        self.top = top
        self.bottom = bottom
        self.mask = mask
        self.exact = False

    @staticmethod
    def ratio(top: Polynomial, bottom: Polynomial, mask: int) -> Scalar:
        if top.is_zero():
            return Scalar(top, None, 0)
        common = top.gcd(bottom)
        if not common.is_one():
            top, bottom = top / common, bottom / common
        lead = bottom.leading_coefficient()
        if lead != 1:
            top, bottom = top / lead, bottom / lead
        return Scalar(top, None if bottom.is_one() else bottom, mask)

    def __add__(self, other: Scalar) -> Scalar:
        mask = self.mask | other.mask
        left, right = self.bottom, other.bottom
        if left is None:
            top = self.top + other.top if right is None else _times(self.top, right) + other.top
            return Scalar(top, right, mask)
        if right is None:
            return Scalar(self.top + _times(other.top, left), left, mask)
        if left == right:
            return Scalar.ratio(self.top + other.top, left, mask)
        common = left.gcd(right)
        left, right = left / common, right / common
        top = _times(self.top, right) + _times(other.top, left)
        return Scalar.ratio(top, _times(self.bottom, right), mask)

    def __neg__(self) -> Scalar:
        return Scalar(-self.top, self.bottom, self.mask)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __mul__(self, other: Scalar) -> Scalar:
        top, mask = _times(self.top, other.top), self.mask | other.mask
        left, right = self.bottom, other.bottom
        if left is None and right is None:
            return Scalar(top, None, mask)
        bottom = right if left is None else left if right is None else _times(left, right)
        return Scalar.ratio(top, bottom, mask)

    def reciprocal(self) -> Scalar:
        if not self:
            raise Undefined
        lead = self.top.leading_coefficient()
        top = (self.top**0 if self.bottom is None else self.bottom) / lead
        return Scalar(top, None if self.top.is_constant() else self.top / lead, self.mask)

    def __truediv__(self, other: Scalar) -> Scalar:
        return self * other.reciprocal()

    def __pow__(self, exponent: int) -> Scalar:
        if exponent < 0:
            return self.reciprocal() ** -exponent
        if exponent <= 1:
            return self if exponent else Scalar(self.top**0, None, 0)
        height = max((c.height_bits() for c in self.top.coeffs()), default=0)
        if exponent * max(self.top.total_degree(), height // 64, 1) > MOST_DEGREE:
            raise OutOfWork
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    @property
    def is_one(self) -> bool:
        return self.bottom is None and self.top.is_one()

    @property
    def numerator(self) -> Scalar:
        return Scalar(self.top, None, self.mask)

    @property
    def denominator(self) -> Scalar:
        return Scalar(self.top**0 if self.bottom is None else self.bottom, None, self.mask)

    @property
    def rational(self) -> Fraction | None:
        if self.bottom is not None or not self.top.is_constant():
            return None
        return self.lead if self else Fraction(0)

    @property
    def lead(self) -> Fraction:
        coefficient = self.top.leading_coefficient()
        return Fraction(int(coefficient.p), int(coefficient.q))

    @property
    def key(self) -> str:
        try:
            return self._key
        except AttributeError:
            self._key: str = (
                str(self.top) if self.bottom is None else f"({self.top})/({self.bottom})"
            )
            return self._key

    def terms(self) -> list[Scalar]:
        """The terms of a polynomial."""
        ring = self.top.context()
        return [Scalar(ring.from_dict({m: c}), None, self.mask) for m, c in self.top.terms()]

    def gcd(self, other: Scalar) -> Scalar:
        """Of the numerators."""
        return Scalar(self.top.gcd(other.top), None, self.mask & other.mask)


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MOST_TERMS:
        raise OutOfWork
    return left * right


class Kind(Enum):
    """What an atom is; its `payload` is described beside each."""

    VARIABLE = auto()  # None: a declared scalar, an entry of a literal size, or an unknown
    SIZE = auto()  # its variable, a positive integer
    WORD = auto()  # a word from a row to a column, such as x' A y
    TRACE = auto()  # a square word
    DETERMINANT = auto()  # a square matrix
    RANK = auto()  # a matrix
    ROOT = auto()  # (radicand, order)
    LOG = auto()  # the polynomial whose modulus it is the logarithm of
    EXP = auto()  # the exponent
    POWER = auto()  # (base, size variable)
    MOMENT = auto()  # None: a moment that nothing is known of


@dataclass(eq=False, slots=True)
class Atom:
    number: int
    key: Hashable
    kind: Kind
    payload: Any
    value: Scalar
    sources: Sources
    indices: Indices
    inner: int  # the mask of the atoms that its payload is made of

    @property
    def bit(self) -> int:
        return 1 << self.number


Monomial = tuple[Atom, ...]  # with repeats
Factors = tuple[Fraction, list[tuple[Scalar, int]]]


@cache
def _ring(names: tuple[str, ...]) -> Any:
    return fmpq_mpoly_ctx.get(names, "lex")


@cache
def _full_ring(capacity: int) -> tuple[Any, tuple[Polynomial, ...]]:
    ring = _ring(tuple(f"a{number}" for number in range(capacity)))
    return ring, ring.gens()


@lru_cache(maxsize=1 << 12)
def _bits(mask: int) -> tuple[int, ...]:
    return tuple(number for number in range(mask.bit_length()) if mask >> number & 1)


class Field:
    """The atoms of one theory, and the operations that look inside a scalar."""

    def __init__(self, capacity: int) -> None:
        self.ring, self.generators = _full_ring(capacity)
        self.atoms: list[Atom] = []
        self.by_key: dict[Hashable, Atom] = {}
        self.random = 0  # the mask of the random atoms
        self.indexed = 0
        self.zero, self.one = self.number(0), self.number(1)
        self._factors: dict[str, Factors] = {}

    def number(self, value: Fraction | int) -> Scalar:
        return Scalar(self.ring.constant(fmpq(value.numerator, value.denominator)), None, 0)

    def atom(
        self,
        key: Hashable,
        kind: Kind = Kind.VARIABLE,
        payload: Any = None,
        sources: Sources = frozenset(),
        indices: Indices = frozenset(),
        inner: int = 0,
    ) -> Atom:
        atom = self.by_key.get((kind, key))
        if atom is None:
            number = len(self.atoms)
            if number == len(self.generators):
                raise Crowded
            value = Scalar(self.generators[number], None, 1 << number)
            atom = Atom(number, key, kind, payload, value, sources, indices, inner)
            self.atoms.append(atom)
            self.by_key[kind, key] = atom
            self.random |= atom.bit if sources else 0
            self.indexed |= atom.bit if indices else 0
        return atom

    def has_room(self, count: int) -> bool:
        """For a search that is not worth a large ring. A small one is still outgrown."""
        return len(self.generators) < 64 or len(self.atoms) + count <= len(self.generators)

    def function(self, kind: Kind, argument: Scalar, payload: Any, tag: Hashable = None) -> Atom:
        """An atom that is a function of a scalar."""
        inner = 0
        for atom in self.atoms_of(argument):
            inner |= atom.bit | atom.inner
        sources, indices = self.sources(argument), self.indices(argument)
        return self.atom((argument.key, tag), kind, payload, sources, indices, inner)

    def atoms_of(self, scalar: Scalar, mask: int = -1) -> list[Atom]:
        """Those that really occur, among the ones in `mask`."""
        if scalar.mask & mask and not scalar.exact:
            top = scalar.top.degrees()
            bottom = top if scalar.bottom is None else scalar.bottom.degrees()
            present = (k for k in _bits(scalar.mask) if top[k] > 0 or bottom[k] > 0)
            scalar.mask, scalar.exact = sum(1 << k for k in present), True
        return [self.atoms[number] for number in _bits(scalar.mask & mask)]

    def mask_of(self, scalar: Scalar, test: Callable[[Atom], object]) -> int:
        return sum(atom.bit for atom in self.atoms_of(scalar) if test(atom))

    def as_atom(self, scalar: Scalar) -> Atom | None:
        if scalar.bottom is None and len(scalar.top) == 1:
            return next((a for a in self.atoms_of(scalar) if a.value.top == scalar.top), None)
        return None

    def sources(self, scalar: Scalar) -> Sources:
        return frozenset().union(*(a.sources for a in self.atoms_of(scalar, self.random)))

    def indices(self, scalar: Scalar) -> Indices:
        return frozenset().union(*(a.indices for a in self.atoms_of(scalar, self.indexed)))

    def coefficients(self, polynomial: Scalar, atom: Atom) -> list[Scalar]:
        """Of the powers of one atom, from the constant term up."""
        mask = polynomial.mask & ~atom.bit
        return [Scalar(part, None, mask) for part in _by_power(polynomial.top, atom)]

    def collect(self, polynomial: Scalar, mask: int) -> list[tuple[Monomial, Scalar]]:
        """A polynomial as monomials in the atoms of `mask`, with coefficients in the others."""
        groups: list[tuple[Monomial, Polynomial]] = [((), polynomial.top)]
        for atom in self.atoms_of(polynomial, mask):
            groups = [
                (monomial + (atom,) * power, part)
                for monomial, whole in groups
                for power, part in enumerate(_by_power(whole, atom))
                if not part.is_zero()
            ]
        rest = polynomial.mask & ~mask
        return [(monomial, Scalar(part, None, rest)) for monomial, part in groups]

    def product(self, monomial: Monomial) -> Scalar:
        result = self.one
        for atom in monomial:
            result *= atom.value
        return result

    def substitute(self, scalar: Scalar, mask: int, value: Callable[[Atom], Scalar]) -> Scalar:
        """Replace the atoms of `mask`, all at once."""
        atoms = self.atoms_of(scalar, mask)
        if not atoms:
            return scalar
        values = {atom: value(atom) for atom in atoms}

        def replaced(polynomial: Scalar) -> Scalar:
            total = self.zero
            for monomial, coefficient in self.collect(polynomial, mask):
                for atom in monomial:
                    coefficient *= values[atom]
                total += coefficient
            return total

        top = replaced(scalar.numerator)
        return top if scalar.bottom is None else top / replaced(scalar.denominator)

    def lower(self, polynomial: Scalar, atom: Atom, order: int, value: Scalar) -> Scalar:
        """Reduce the degree in an atom below `order`, by `atom ** order = value`."""
        parts = self.coefficients(polynomial, atom)
        if len(parts) <= order:
            return polynomial
        high = self.zero
        for part in reversed(parts[order:]):
            high = high * atom.value + part
        lowered = polynomial + high * (value - atom.value**order)
        return self.lower(lowered.numerator, atom, order, value) / lowered.denominator

    def derivative(self, polynomial: Scalar, atom: Atom) -> Scalar:
        return Scalar(polynomial.top.derivative(atom.number), None, polynomial.mask)

    def factors(self, scalar: Scalar) -> Factors:
        """A rational times powers of irreducible polynomials; those below the line are negative."""
        constant, found = self._factor(scalar.numerator)
        if scalar.bottom is None:
            return constant, found
        below, divisors = self._factor(scalar.denominator)
        return constant / below, found + [(factor, -power) for factor, power in divisors]

    def _factor(self, polynomial: Scalar) -> Factors:
        key = polynomial.key
        if key not in self._factors:
            atoms = self.atoms_of(polynomial)
            if len(polynomial.top) > MOST_TERMS // 100:
                raise OutOfWork
            if len(polynomial.top) <= 1:
                degrees = polynomial.top.degrees()
                found = [(atom.value, int(degrees[atom.number])) for atom in atoms]
                self._factors[key] = (polynomial.lead if polynomial else Fraction(0)), found
            else:
                # Factoring costs by the ring's generators, used or not.
                small = _ring(tuple(f"a{atom.number}" for atom in atoms))
                constant, parts = polynomial.top.project_to_context(small).factor()
                mask = sum(atom.bit for atom in atoms)
                found = [
                    (Scalar(part.project_to_context(self.ring), None, mask), int(power))
                    for part, power in parts
                ]
                self._factors[key] = Fraction(int(constant.p), int(constant.q)), found
        return self._factors[key]


def _by_power(polynomial: Polynomial, atom: Atom) -> Iterator[Polynomial]:
    while not polynomial.is_zero():
        polynomial, remainder = divmod(polynomial, atom.value.top)
        yield remainder
