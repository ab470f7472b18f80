"""Ways to find the sign of a polynomial. Each rewrites it exactly, and asks about the parts."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

import sympy

from olsproof.prove.citations import Rule, Theorem
from olsproof.prove.memory import Part
from olsproof.prove.order.gram import orthogonalised
from olsproof.prove.order.signs import QUICK, Effort
from olsproof.prove.order.signsets import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    is_one_sided,
    negated,
    of_number,
    plus,
    times,
    within,
)
from olsproof.prove.scalars.field import Atom, Kind, Scalar


class Inequalities(Part):
    _orthogonal = False  # inner products have been rewritten further up in this search

    def search(self, polynomial: Scalar, effort: Effort) -> Iterator[int]:
        """Sets of signs, each of which holds the true one."""
        atoms, less = self.field.atoms_of(polynomial), effort.less
        if len(polynomial.top) == 1:
            if effort.deep:
                yield self._idempotent(polynomial)
                yield from self._inner_products(polynomial, less)
            return
        small = len(polynomial.top) <= 8
        if effort.deep:
            yield from self._tangents(
                polynomial, atoms, effort._replace(depth=min(effort.depth, 3))
            )
        if small or not effort.deep:
            yield from self._minus_bounds(polynomial, atoms, less._replace(deep=False))
        if not effort.deep:
            return
        yield self._by_coefficients(polynomial, less)
        for atom in atoms:
            if atom.kind is Kind.ROOT and atom.payload[1] == 2:
                yield self._squared(polynomial, atom, less)
        yield from self._inner_products(polynomial, less)
        yield from self._exponentials(polynomial, atoms, less)
        if small:
            yield self._idempotent(polynomial)
        degrees = polynomial.top.degrees()
        squared = [atom for atom in reversed(atoms) if degrees[atom.number] == 2]
        squared.sort(key=lambda atom: is_one_sided(self.theory.signs.of_atom(atom)))
        for atom in squared[:2]:
            yield self._completed_square(
                polynomial, atom, less._replace(depth=min(effort.depth, 3))
            )
        if len(atoms) == 1:
            yield self._without_roots(polynomial, atoms[0])
        if effort.depth > 2:
            yield from self._minus_bounds(polynomial, atoms, less._replace(depth=2))

    def _minus_bounds(self, polynomial: Scalar, atoms: list[Atom], effort: Effort) -> Iterator[int]:
        """f = q g + r, for a g that is known not to be negative."""
        field, signs = self.field, self.theory.signs
        mask = sum(atom.bit for atom in atoms)
        sizes = [(a.value - field.one, NONNEGATIVE) for a in atoms if a.kind is Kind.SIZE]
        for bound, known in [*signs.bounds, *sizes]:
            if not self._may_help(bound, polynomial, mask):
                continue
            for atom in field.atoms_of(bound, mask):
                *lower, lead = field.coefficients(bound, atom)
                if lead.rational is None and (len(lead.top) > 1 or not signs.is_nonzero(lead)):
                    continue
                rest = field.lower(
                    polynomial, atom, len(lower), atom.value ** len(lower) - bound / lead
                )
                if rest is polynomial:
                    continue
                multiple = times(signs.sign((polynomial - rest) / bound, effort), known)
                if is_one_sided(multiple):
                    yield plus(multiple, signs.sign(rest, effort))

    def _may_help(self, bound: Scalar, polynomial: Scalar, mask: int) -> bool:
        field = self.field
        if not bound.mask & mask:
            return False
        atoms = field.atoms_of(bound)
        if any(atom.kind is not Kind.SIZE for atom in atoms):
            return len(atoms) <= 2 or 2 * len(field.atoms_of(bound, mask)) > len(atoms)
        # A bound on sizes matters only where terms that differ in them alone have opposite signs.
        others = [atom.number for atom in field.atoms_of(polynomial) if atom.kind is not Kind.SIZE]
        seen: dict[tuple[int, ...], bool] = {}
        return any(
            seen.setdefault(tuple(powers[k] for k in others), c > 0) != (c > 0)
            for powers, c in polynomial.top.terms()
        )

    def _by_coefficients(self, polynomial: Scalar, effort: Effort) -> int:
        """As a polynomial in the atoms whose signs are known."""
        field, signs = self.field, self.theory.signs
        signed = field.mask_of(polynomial, lambda atom: is_one_sided(signs.of_atom(atom)))
        groups = field.collect(polynomial, signed)
        total = ZERO if len(groups) > 1 else ANY
        for monomial, coefficient in groups:
            if total != ANY:
                weight = reduce(times, map(signs.of_atom, monomial), POSITIVE)
                total = plus(total, times(weight, signs.sign(coefficient, effort)))
        return total

    def _squared(self, polynomial: Scalar, root: Atom, effort: Effort) -> int:
        """a + b r, for a root r, has the sign of the term with the larger square."""
        signs = self.theory.signs
        parts = self.field.coefficients(polynomial, root)
        if len(parts) != 2:
            return ANY
        plain, scaled = parts[0], parts[1] * root.value
        first, second = signs.sign(plain, effort), signs.sign(scaled, effort)
        if is_one_sided(plus(first, second)) or not (is_one_sided(first) or is_one_sided(second)):
            return plus(first, second)
        excess = signs.sign(
            plain * plain - scaled * scaled, effort._replace(depth=min(effort.depth + 1, 3))
        )
        larger = first if within(excess, NONNEGATIVE) else second
        if excess == ZERO and is_one_sided(plus(first, negated(second))):
            return ZERO
        if not (is_one_sided(excess) and is_one_sided(larger)):
            return ANY
        return larger & NONZERO | excess & ZERO

    def _inner_products(self, polynomial: Scalar, effort: Effort) -> Iterator[int]:
        if self._orthogonal:
            return
        for rewritten in orthogonalised(self.theory, polynomial):
            self._orthogonal = True
            try:
                found = self.theory.signs.sign(rewritten, effort._replace(depth=3))
            finally:
                self._orthogonal = False
            if is_one_sided(found):
                self.theory.cite(Theorem.GRAM)
            yield found
        yield self.theory.definiteness.of_quadratic_form(polynomial)

    def _completed_square(self, polynomial: Scalar, atom: Atom, effort: Effort) -> int:
        signs = self.theory.signs
        parts = self.field.coefficients(polynomial, atom)
        if len(parts) != 3:
            return ANY
        c, b, a = parts
        side = signs.sign(a, effort)
        if not is_one_sided(side):
            return ANY
        two = self.field.number(2)
        rest = two * two * a * c - b * b
        if two * two * a * polynomial - (two * a * atom.value + b) ** 2 - rest:
            return ANY
        known = signs.sign(rest, effort)
        if not within(known, NONNEGATIVE):
            return ANY
        # Where a is 0, so is b, and c is all that is left.
        if side & ZERO and known & ZERO and not is_one_sided(side | signs.sign(c, effort)):
            return ANY
        if side == ZERO:
            return ANY
        self.theory.cite(Rule.SQUARES)
        return side & NONZERO | known & ZERO

    def _without_roots(self, polynomial: Scalar, atom: Atom) -> int:
        """A polynomial in one atom keeps its sign where it has no root."""
        parts = [part.rational or Fraction(0) for part in self.field.coefficients(polynomial, atom)]
        lowest = None
        if within(self.theory.signs.of_atom(atom), NONNEGATIVE):
            lowest = int(atom.kind is Kind.SIZE)
        self.theory.spend(len(parts) ** 3)
        roots = sympy.Poly(parts[::-1], sympy.Dummy(), domain="QQ").count_roots(lowest)
        return ANY if roots else of_number(parts[-1])

    def _idempotent(self, polynomial: Scalar) -> int:
        """If f^2 = c f, then f is 0 or c."""
        ratio = (self.theory.equations.simplify(polynomial * polynomial) / polynomial).rational
        return ANY if ratio is None else of_number(ratio) | ZERO

    def _exponentials(self, polynomial: Scalar, atoms: list[Atom], effort: Effort) -> Iterator[int]:
        """An exponential lies above its tangent at 0."""
        for atom in atoms:
            parts = self.field.coefficients(polynomial, atom) if atom.kind is Kind.EXP else []
            if len(parts) == 2:
                gap = atom.value - self.field.one - atom.payload
                yield self._beyond_tangent(polynomial, parts[1], gap, effort)

    def _tangents(self, polynomial: Scalar, atoms: list[Atom], effort: Effort) -> Iterator[int]:
        """A logarithm lies below its tangent at 1."""
        field = self.field
        logs = sum(atom.bit for atom in atoms if atom.kind is Kind.LOG)
        groups = [group for group in field.collect(polynomial, logs) if group[0]]
        if not groups or any(len(monomial) > 1 for monomial, _ in groups):
            return
        moduli = {m[0]: self.theory.functions.modulus(m[0].payload) for m, _ in groups}
        options = []
        for scale in {scale.key: scale for _, c in groups for scale in (c, -c)}.values():
            powers = [(monomial[0], (c / scale).rational) for monomial, c in groups]
            whole = [(atom, int(k)) for atom, k in powers if k is not None and k.denominator == 1]
            if len(whole) == len(powers):
                argument, logarithm = field.one, field.zero
                for atom, power in whole:
                    argument *= moduli[atom] ** power
                    logarithm += atom.value * field.number(power)
                options.append((-scale, argument - field.one - logarithm))
        options.sort(key=lambda option: len((polynomial - option[0] * option[1]).top))
        for weight, gap in options:
            yield self._beyond_tangent(polynomial, weight, gap, effort)

    def _beyond_tangent(self, whole: Scalar, weight: Scalar, gap: Scalar, effort: Effort) -> int:
        signs = self.theory.signs
        above = times(signs.sign(weight, QUICK), NONNEGATIVE)
        if above not in (NONNEGATIVE, NONPOSITIVE):
            return ANY
        found = plus(above, signs.sign(whole - weight * gap, effort))
        if found in (NONNEGATIVE, NONPOSITIVE, POSITIVE, NEGATIVE):
            self.theory.cite(Theorem.LOG_TANGENT)
        return found
