"""Laws and independence of functions of jointly normal quantities.

With G(f, g) = grad(f)' Sigma grad(g), a quadratic f is chi-squared if G(f, f) = 4 f and f is 0 at
the mean, and f and g are independent if G is 0 with the gradients taken at any two points.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from olsproof.language.algebra import Negative, Plus, Power, Times
from olsproof.language.nodes import Node, Number, merged
from olsproof.language.probability import (
    ChiSquared,
    Covariance,
    Expectation,
    FisherF,
    Moment,
    Normal,
    StudentT,
    TwoMoments,
    Variance,
)
from olsproof.language.shapes import ONE, Shape
from olsproof.prove.citations import Theorem
from olsproof.prove.matrices.equations import FUNCTIONS
from olsproof.prove.matrices.substitution import Substitution
from olsproof.prove.matrices.words import Form, Matrix
from olsproof.prove.memory import Part
from olsproof.prove.probability.dependence import NOTHING
from olsproof.prove.probability.strands import Piece, Strands, is_declared
from olsproof.prove.scalars.field import Kind, Scalar, Sources
from olsproof.prove.work import Stuck

Gradient = dict[Piece, Matrix]


class Laws(Part):
    def follows(self, value: Matrix, law: Node, given: Sources) -> bool:
        theory = self.theory
        if not given.issuperset(law.sources):
            return False
        value = theory.equations.refresh(value)
        if isinstance(law, TwoMoments) and not isinstance(law, Normal):
            return self._has_moments(value, law, given)
        # A law that holds whatever else is given, with the same parameters, holds without it.
        sources = theory.algebra.sources(value)
        normal = NOTHING.union(*(family for family, _ in theory.dependence.normal))
        levels = [
            given,
            given | sources - normal,
            *(level for _, level in theory.dependence.normal),
        ]
        for level in dict.fromkeys(levels):
            with suppress(Stuck):
                if level >= given and self._follows(value, law, level):
                    return True
        return False

    def _follows(self, value: Matrix, law: Node, given: Sources) -> bool:
        theory = self.theory
        if isinstance(law, Normal):
            self._gradient(self._probed(value, "left"), given, degree=1)
            theory.cite(Theorem.AFFINE_NORMAL)
            return self._has_moments(value, law, given)
        scalar, freedom = theory.algebra.scalar(value), list(map(theory.normal.scalar, law.args))
        if isinstance(law, ChiSquared):
            return self._is_mean_square(scalar, freedom[0], freedom[0], given)
        if isinstance(law, StudentT):
            theory.cite(Theorem.STUDENT)
            square = theory.equations.simplify(scalar * scalar)
            return self._is_symmetric(scalar, given) and self._is_fisher(
                square, self.field.one, freedom[0], given
            )
        theory.cite(Theorem.FISHER)
        return isinstance(law, FisherF) and self._is_fisher(scalar, freedom[0], freedom[1], given)

    def are_jointly_normal(self, nodes: Sequence[Node]) -> bool:
        theory = self.theory
        with suppress(Stuck):
            forms = (
                self._probed(theory.equations.refresh(theory.normal.matrix(node)), "left")
                for node in nodes
            )
            pieces = merged(self._gradient(form, NOTHING, degree=1) for form in forms)
            return theory.cumulants.are_normal(pieces, NOTHING)
        return False

    def regression(self, moment: Moment) -> Node | None:
        """A conditional mean or covariance of jointly normal quantities, in unconditional ones."""
        theory = self.theory
        if len(moment.given) != 1 or not theory.dependence.normal:
            return None
        (given,), value = moment.given, moment.args[0]
        if not (
            value.shape.is_column and given.shape.is_column and self.are_jointly_normal(moment.args)
        ):
            return None
        slope = Times(Covariance(value, given), Power(Variance(given), Number(-1)))
        if isinstance(moment, Expectation):
            linear = Plus(
                Expectation(value), Times(slope, Plus(given, Negative(Expectation(given))))
            )
        else:
            other = moment.args[1]
            linear = Plus(
                Covariance(value, other), Negative(Times(slope, Covariance(given, other)))
            )
        with suppress(Stuck):
            theory.normal.matrix(linear)
            theory.cite(Theorem.NORMAL_REGRESSION)
            return linear
        return None

    def _has_moments(self, value: Matrix, law: TwoMoments, given: Sources) -> bool:
        theory, moments = self.theory, self.theory.moments
        vanishes, of = theory.zeros.vanishes, theory.normal.matrix
        return vanishes(moments.expect(value, given) - of(law.mean)) and vanishes(
            moments.covariance(value, value, given) - of(law.variance)
        )

    def _is_mean_square(self, form: Scalar, mean: Scalar, freedom: Scalar, given: Sources) -> bool:
        """Whether it is `mean / freedom` times a chi-squared; `mean` may be 0 if the form is."""
        theory, lift = self.theory, self.theory.algebra.lift
        theory.cite(Theorem.COCHRAN)
        gradient = self._gradient(form, given, degree=2)
        means = {piece: theory.cumulants.mean(piece, given) for piece in gradient}
        four = self.field.number(4)
        return all(
            theory.zeros.vanishes(lift(zero))
            for zero in (
                theory.moments.scalar(form, given) - mean,
                Substitution(theory, {}, means).scalar(form),
                self._coupling(gradient, gradient, given) * freedom - four * mean * form,
            )
        )

    def _is_fisher(self, ratio: Scalar, above: Scalar, below: Scalar, given: Sources) -> bool:
        """The divisor is not 0, so if it is a multiple of a chi-squared, neither is its mean."""
        top, bottom = ratio.numerator, ratio.denominator
        mean = self.theory.moments.scalar(bottom, given)
        return (
            self._is_mean_square(bottom, mean, below, given)
            and self._is_mean_square(top, mean, above, given)
            and self._are_uncoupled([top], [bottom], given)
        )

    def _is_symmetric(self, ratio: Scalar, given: Sources) -> bool:
        """Whether it has, up to a fixed factor, the sign of one affine form above the line."""
        field = self.field
        square = self.theory.equations.simplify(ratio * ratio)
        for scaled in (ratio, ratio * square.denominator):
            signed = [
                (factor, power)
                for factor, power in field.factors(self.theory.equations.simplify(scaled))[1]
                if power % 2
                and field.sources(factor) - given
                and not ((atom := field.as_atom(factor)) and atom.kind is Kind.ROOT)
            ]
            if len(signed) == 1:
                form = signed[0][0]
                with suppress(Stuck):
                    self._gradient(form, given, degree=1)
                    return not field.sources(square.numerator / form**2) - given
        return False

    def are_independent(self, left: Matrix, right: Matrix) -> bool:
        theory, algebra = self.theory, self.theory.algebra
        left, right = map(theory.equations.refresh, (left, right))
        if theory.dependence.are_independent(algebra.sources(left), algebra.sources(right)):
            theory.cite(Theorem.INDEPENDENCE)
            return True
        first = list(self._polynomials(self._probed(left, "left")))
        second = list(self._polynomials(self._probed(right, "right")))
        if (
            theory.dependence.of_entries(algebra.sources(left) | algebra.sources(right), NOTHING)
            is not None
        ):
            with suppress(Stuck):
                if self._use_other_entries(first, second):
                    theory.cite(Theorem.INDEPENDENCE)
                    return True
        return self._are_uncoupled(first, second, NOTHING)

    def _use_other_entries(self, first: list[Scalar], second: list[Scalar]) -> bool:
        """Whether no entry of a vector moves both: the gradients' entrywise product is 0."""
        theory = self.theory
        lefts = [self._gradient(form, NOTHING, normal=False) for form in first]
        rights = [self._elsewhere(self._gradient(form, NOTHING, normal=False)) for form in second]
        return all(
            slope.shape.is_column
            and theory.zeros.vanishes(
                theory.algebra.multiply(theory.entries.diagonal(slope), right[piece])
            )
            for left in lefts
            for right in rights
            for piece, slope in left.items()
            if piece in right
        )

    def _are_uncoupled(self, first: list[Scalar], second: list[Scalar], given: Sources) -> bool:
        theory = self.theory
        theory.cite(Theorem.NORMAL_INDEPENDENCE)
        lefts = [self._gradient(form, given) for form in first]
        rights = [self._elsewhere(self._gradient(form, given)) for form in second]
        pieces = [piece for gradient in lefts + rights for piece in gradient]
        return theory.cumulants.are_normal(list(dict.fromkeys(pieces)), given) and all(
            theory.zeros.vanishes(theory.algebra.lift(self._coupling(left, right, given)))
            for left in lefts
            for right in rights
        )

    def _probed(self, value: Matrix, name: str) -> Scalar:
        """a' M b, for columns a and b of which nothing is known."""
        algebra = self.theory.algebra
        for side in ("rows", "columns"):
            if value.shape.columns != ONE:
                probe = self.theory.blocks.unknown(
                    (name, side), Shape(value.shape.columns, ONE), Form.UNKNOWN
                )
                value = algebra.multiply(value, probe)
            value = algebra.transpose(value)
        return algebra.scalar(value)

    def _polynomials(self, scalar: Scalar) -> Iterator[Scalar]:
        """Polynomials that the scalar is a function of."""
        for side in (scalar.numerator, scalar.denominator):
            functions = self.field.mask_of(
                side, lambda atom: atom.sources and atom.kind in FUNCTIONS
            )
            yield from (coefficient for _, coefficient in self.field.collect(side, functions))
            for atom in self.field.atoms_of(side, functions):
                payload = atom.payload
                yield from self._polynomials(payload[0] if isinstance(payload, tuple) else payload)

    def _gradient(
        self, polynomial: Scalar, given: Sources, degree: int | None = None, normal: bool = True
    ) -> Gradient:
        theory, field = self.theory, self.field
        gradient: Gradient = {}
        for random, fixed in theory.moments.separated(polynomial, given):
            if random.bottom is not None:
                raise Stuck("a law of a ratio")
            strands = Strands(theory, (), field.collect(random, -1)[0][0], given)
            if degree is not None and len(strands.pieces) > degree:
                raise Stuck("a law of a polynomial of high degree")
            for piece, slope in strands.gradients():
                gradient[piece] = slope * fixed + gradient.get(piece, Matrix(slope.shape, {}))
        if not all(map(is_declared, gradient)):
            raise Stuck("a law of a conditional moment")
        if normal and gradient and not theory.cumulants.are_normal(list(gradient), given):
            raise Stuck("a law of what may not be normal")
        return gradient

    def _elsewhere(self, gradient: Gradient) -> Gradient:
        """The gradient at another point."""
        unknown = self.theory.blocks.unknown
        point = {
            p: unknown((p, "elsewhere"), slope.shape, Form.UNKNOWN) for p, slope in gradient.items()
        }
        moved = Substitution(self.theory, {}, point)
        return {piece: moved.matrix(slope) for piece, slope in gradient.items()}

    def _coupling(self, left: Gradient, right: Gradient, given: Sources) -> Scalar:
        algebra, total = self.theory.algebra, self.field.zero
        for first, slope in left.items():
            for second, other in right.items():
                covariance = self.theory.cumulants.covariance(first, second, given)
                if covariance:
                    total += algebra.inner(slope, algebra.multiply(covariance, other))
        return total
