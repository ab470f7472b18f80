"""Roots, moduli, logarithms and exponentials, split over the irreducible factors of a scalar."""

from __future__ import annotations

from fractions import Fraction

from flint import fmpz

from olsproof.language.nodes import Index
from olsproof.language.shapes import Size
from olsproof.prove.memory import Part
from olsproof.prove.order.signs import DEEP
from olsproof.prove.order.signsets import NEGATIVE, POSITIVE, ZERO
from olsproof.prove.scalars.field import Kind, Scalar
from olsproof.prove.work import Stuck, Undefined


def _primes(number: Fraction) -> list[tuple[int, int]]:
    """Small prime factors, and what is left; a large composite only costs completeness."""
    return [
        (int(prime), side * int(power))
        for side, whole in ((1, abs(number.numerator)), (-1, number.denominator))
        for prime, power in fmpz(whole).factor(trial_limit=1000)
    ]


class Functions(Part):
    def power(self, base: Scalar, exponent: Fraction) -> Scalar:
        """The caller knows that it exists: the base is not negative, unless the power is whole."""
        field, signs = self.field, self.theory.signs
        base = self.theory.equations.simplify(base)
        if exponent.denominator == 1 or not base:
            return base**exponent.numerator
        constant, factors = field.factors(base)
        result, rest, certain = field.one, field.number(1 if constant > 0 else -1), True
        for prime, power in _primes(constant):
            result *= self._root(field.number(prime), power * exponent)
        for factor, power in factors:
            sign = signs.sign(factor, DEEP) & signs.sign(factor)
            if sign & NEGATIVE and sign & POSITIVE and power % 2:
                rest *= factor**power
                continue
            certain = certain and not sign & ZERO
            if not sign & POSITIVE and power % 2:
                rest = -rest
            result *= self._modulus_power(factor, power * exponent)
        if rest.is_one:
            return result
        # What is left is only known to be non-negative if nothing that was split off can be 0.
        return result * self._root(rest, exponent) if certain else self._root(base, exponent)

    def _modulus_power(self, factor: Scalar, exponent: Fraction) -> Scalar:
        if exponent % 2 == 0:
            return factor**exponent.numerator
        return self._root(self._modulus(factor), exponent)

    def _modulus(self, factor: Scalar) -> Scalar:
        sign = self.theory.signs.sign(factor, DEEP)
        if sign & NEGATIVE and sign & POSITIVE:
            return self._root(factor * factor, Fraction(1, 2))
        return -factor if sign & NEGATIVE else factor

    def _root(self, radicand: Scalar, exponent: Fraction) -> Scalar:
        if exponent.denominator == 1:
            return radicand**exponent.numerator
        order = exponent.denominator
        atom = self.field.function(Kind.ROOT, radicand, (radicand, order), order)
        equations = self.theory.equations
        if (value := equations.current(atom.value)) is atom.value:
            equations.bound_power(atom, order, radicand)
        return equations.simplify(value**exponent.numerator)

    def modulus(self, scalar: Scalar) -> Scalar:
        constant, factors = self.field.factors(self.theory.equations.simplify(scalar))
        result = self.field.number(abs(constant))
        for factor, power in factors:
            result *= self._modulus_power(factor, Fraction(power))
        return result

    def log(self, scalar: Scalar) -> Scalar:
        """The logarithm of the modulus of a scalar that is not zero."""
        field = self.field
        constant, factors = field.factors(self.theory.equations.simplify(scalar))
        if not constant:
            raise Undefined
        total = field.zero
        for factor, power in [(field.number(p), k) for p, k in _primes(constant)] + factors:
            total += self._log(factor) * field.number(power)
        return self.theory.equations.current(total)

    def _log(self, factor: Scalar) -> Scalar:
        atom = self.field.as_atom(factor)
        if atom is not None and atom.kind is Kind.EXP:
            exponent: Scalar = atom.payload
            return exponent
        if atom is not None and atom.kind is Kind.ROOT:
            return self.log(atom.payload[0]) / self.field.number(atom.payload[1])
        if atom is not None and atom.kind is Kind.POWER:
            return self.log(atom.payload[0]) * self.theory.algebra.size(Size.of(atom.payload[1]))
        return self.field.function(Kind.LOG, factor, factor).value

    def exp(self, exponent: Scalar) -> Scalar:
        field = self.field
        exponent = self.theory.equations.simplify(exponent)
        result = field.one
        for term in exponent.numerator.terms():
            term /= exponent.denominator
            multiple, unit = term.lead, term / field.number(term.lead)
            atom = field.as_atom(unit)
            if atom is not None and atom.kind is Kind.LOG:
                result *= self._modulus_power(atom.payload, multiple)
            else:
                result *= self._root(field.function(Kind.EXP, unit, unit).value, multiple)
        return self.theory.equations.current(result)

    def size_power(self, base: Scalar, exponent: Size) -> Scalar:
        """A power such as c^n, of a base with any sign."""
        field = self.field
        base = self.theory.equations.simplify(base)
        if not exponent.terms:
            return base**exponent.constant
        if not base or (exponent.constant < 0 and not self.theory.signs.is_nonzero(base)):
            raise Stuck("a power of what may be zero")
        constant, factors = field.factors(base)
        numbers = [(field.number(p), k) for p, k in [*_primes(constant), (-1, int(constant < 0))]]
        result = base**exponent.constant
        for factor, power in numbers + factors:
            for variable, count in exponent.terms if power else ():
                if self.theory.signs.is_positive(factor):
                    raised = self.exp(
                        self.log(factor) * self.theory.algebra.size(Size.of(variable))
                    )
                elif count < 0 and not self.theory.signs.is_nonzero(factor):
                    raise Stuck("a power of what may be zero")
                else:
                    raised = field.function(Kind.POWER, factor, (factor, variable), variable).value
                result *= raised ** (power * count)
        return result

    def product(self, factor: Scalar, index: Index) -> Scalar:
        """The product over an index."""
        if index not in self.field.indices(factor):
            return self.size_power(factor, index.size)
        theory = self.theory
        constant, factors = self.field.factors(theory.equations.simplify(factor))
        result = self.size_power(self.field.number(constant), index.size)
        for part, power in factors:
            if index not in self.field.indices(part):
                whole = self.size_power(part, index.size)
            elif theory.signs.is_positive(part):
                whole = self.exp(theory.sums.scalar_total(self.log(part), index))
            else:
                diagonal = theory.entries.diagonal(theory.sums.table(part, index))
                whole = theory.determinants.atom(Kind.DETERMINANT, diagonal)
            result *= whole**power
        return result
