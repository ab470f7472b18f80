"""Decide whether a random quantity has a normal, chi-squared, t or F law.

That a theorem's premise fails refutes nothing. Each refutation here names a property that differs:
a moment, the support, the weight of the tails, or the spectrum of a quadratic form.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from olsproof.language.probability import ChiSquared, FisherF, Law, Normal, StudentT, TwoMoments
from olsproof.language.relations import Sign
from olsproof.refute import matrices
from olsproof.refute.comparison import Finding, Truth, compare, weakest
from olsproof.refute.forms import Ratio, as_ratio, is_chi_squared, is_normal, separation
from olsproof.refute.matrices import Value, as_matrix, entries
from olsproof.refute.moments import Weighted, covariance, expectation
from olsproof.refute.polynomials import (
    Noise,
    Polynomial,
    Powers,
    polynomials_in,
    symbols_in,
    terms_of,
)
from olsproof.refute.scalars import HALF, UNIT, ZERO, Scalar, Unknown, power, sign


def has_law(values: Weighted, law: Law, parameters: Sequence[Value], name: str) -> Finding:
    cells = [cell for _, value in values for cell in entries(value)]
    has_ratio = any(isinstance(cell, Powers) for cell in cells)
    if type(law) is TwoMoments:
        return _two_moments(values, parameters, name)
    if isinstance(law, Normal | ChiSquared) and not has_ratio:
        moments = parameters if isinstance(law, Normal) else (parameters[0], 2 * parameters[0])
        found = _two_moments(values, moments, name)
        if found.truth < Truth.LIKELY:
            return found
        if isinstance(law, Normal) and len(values) == 1 and all(map(is_normal, cells)):
            return found
    if isinstance(law, Normal) and compare(Sign.PERP, parameters[1], parameters[1]) >= Truth.LIKELY:
        return _two_moments(values, parameters, name)  # the law is a constant
    if all(isinstance(symbol, Noise) and symbol.points for symbol in symbols_in(cells)):
        return _differs(f"${name}$ takes finitely many values, but the law is continuous.")
    if isinstance(law, StudentT | FisherF) and not has_ratio:
        return _differs(f"${name}$ has moments of every order, but the law has not.")
    parts = [_component(value, law, parameters, name) for _, value in values]
    found = weakest(parts)
    # Normal mixtures can be told apart by their components, and other mixtures need not be.
    if found.truth >= Truth.LIKELY or (
        found.truth is Truth.FALSE and (len(parts) == 1 or all(map(is_normal, cells)))
    ):
        return found
    if isinstance(law, Normal | ChiSquared) and not has_ratio:
        return _higher_moments(values, law, parameters, name)
    raise Unknown("the law of the quantity could not be identified")


def _differs(note: str, *compared: tuple[str, Value]) -> Finding:
    return Finding(Truth.FALSE, note, compared)


def _against(name: str, value: Value, role: str, claimed: Value) -> Finding:
    truth = compare(Sign.EQ, as_matrix(value), as_matrix(claimed))
    return Finding(truth, compared=((name, value), (rf"\text{{the law's {role}}}", claimed)))


def _two_moments(values: Weighted, claimed: Sequence[Value], name: str) -> Finding:
    mean, variance = claimed
    return weakest(
        [
            _against(f"E[{name}]", expectation(values), "mean", mean),
            _against(
                rf"\operatorname{{Var}}({name})", covariance(values, values), "variance", variance
            ),
        ]
    )


def _higher_moments(values: Weighted, law: Law, parameters: Sequence[Value], name: str) -> Finding:
    """Of the first entry at which a central moment differs."""
    for order in (3, 4):
        for k, centre in enumerate(entries(parameters[0])):
            if isinstance(law, Normal):
                claimed = ZERO if order == 3 else 3 * power(as_matrix(parameters[1])[k, k], fmpq(2))
            else:
                claimed = 8 * centre if order == 3 else 12 * centre * (centre + 4)
            value = expectation(
                [(w, power(entries(v)[k] - centre, fmpq(order))) for w, v in values]
            )
            entry = name if law.shape.is_scalar else f"({name})_{{{k + 1}}}"
            found = _against(f"E[({entry} - E[{entry}])^{order}]", value, "moment", claimed)
            if found.truth is Truth.FALSE:
                return found
    raise Unknown("the law of the quantity could not be identified, though four moments agree")


def _component(value: Value, law: Law, parameters: Sequence[Value], name: str) -> Finding:
    """Within one outcome."""
    cells = entries(value)
    if isinstance(law, Normal) and all(map(is_normal, cells)):
        found = _two_moments([(UNIT, value)], parameters, name)
        return Finding(found.truth, f"${name}$ is a mixture of different normal laws.")
    if isinstance(cells[0], Powers) and len(cells) == 1:
        return _ratio(cells[0], law, parameters, name)
    if isinstance(law, ChiSquared):
        note = f"${name}$ is not a sum of that many squared independent standard normals."
        return Finding(is_chi_squared(value, UNIT, parameters[0]), note)
    return Finding(Truth.UNKNOWN)


def _ratio(number: Powers, law: Law, parameters: Sequence[Value], name: str) -> Finding:
    with suppress(Unknown):
        side = sign(number)
        if side < 0 or isinstance(law, Normal | StudentT):
            return _differs(f"${name}$ is never {'positive' if side < 0 else 'negative'}.")
    if len(number.factors) > 1 and _has_no_mean(number):
        least = {StudentT: UNIT, FisherF: 2 * UNIT}.get(type(law))
        if least is None or compare(Sign.GT, parameters[-1], least) is Truth.TRUE:
            return _differs(f"${name}$ has no mean, but the law has one.")
    ratio = as_ratio(number)
    if ratio.exponent > 0:
        return Finding(Truth.UNKNOWN)
    if ratio.premises < Truth.LIKELY:
        if _is_bounded(ratio.top, ratio.bottom, ratio.exponent):
            return _differs(f"${name}$ is bounded, but the law is not.")
        quadratic = isinstance(ratio.top, Polynomial) and ratio.top.degree == 2
        if quadratic and ratio.exponent == -1 and _is_bounded(ratio.bottom, ratio.top, -UNIT):
            return _differs(f"${name}$ is bounded away from 0, but the law is not.")
        return Finding(Truth.UNKNOWN)
    found = _over_chi_squared(ratio, law, parameters, name)
    if ratio.premises is Truth.LIKELY:
        return Finding(Truth.LIKELY if found.truth >= Truth.LIKELY else Truth.UNKNOWN)
    return found


def _has_no_mean(number: Powers) -> bool:
    """As when it is divided by a normal that is independent of all the rest."""
    parts = polynomials_in(number)
    return any(
        base.degree == 1
        and exponent <= -1
        and separation([base], [part for part in parts if part is not base]) is Truth.TRUE
        for base, exponent in number.factors
    )


def _over_chi_squared(ratio: Ratio, law: Law, parameters: Sequence[Value], name: str) -> Finding:
    tail, size = ratio.freedom / (-2 * ratio.exponent), ratio.scale * ratio.freedom
    order = r"\text{the order at which moments cease}"
    if isinstance(law, Normal | ChiSquared):
        return _differs(f"${name}$ lacks high moments, but the law has them all.", (order, tail))
    claimed = parameters[0] if isinstance(law, StudentT) else parameters[1] / 2
    found = _against(order, tail, "order", claimed)
    if found.truth < Truth.LIKELY:
        return Finding(found.truth, f"The tails of ${name}$ are not the law's.", found.compared)
    # With the same independent divisor, the law of the ratio fixes that of its numerator.
    note = "Scaled so that its divisor is the law's, the ratio has another numerator than the law."
    if isinstance(law, FisherF) and ratio.exponent == -1:
        truth = is_chi_squared(ratio.top, size / parameters[0], parameters[0])
        found = _against(
            r"E[\text{the numerator}]", expectation([(UNIT, ratio.top / size)]), "mean", UNIT
        )
        return Finding(truth, note, found.compared if found.truth is Truth.FALSE else ())
    if isinstance(law, StudentT) and ratio.exponent == -HALF and is_normal(ratio.top):
        top = ratio.top * power(size, -HALF)
        found = _two_moments([(UNIT, top)], (ZERO, UNIT), r"\text{the numerator}")
        return Finding(found.truth, note, found.compared)
    return Finding(Truth.UNKNOWN)


def _is_bounded(top: Scalar, bottom: Polynomial, exponent: fmpq) -> bool:
    """A quadratic is within a multiple of a semidefinite one whose null space its own contains."""
    top = top * top if exponent == -HALF else top
    if exponent not in (-HALF, -1) or not isinstance(top, Polynomial) or top.degree > 2:
        return False
    if not top.is_gaussian or not all(isinstance(c, fmpq) for c in terms_of(top).values()):
        return False
    symbols = [*symbols_in([top, bottom]), None]
    stacked = matrices.from_rows(bottom.form(symbols).tolist() + top.form(symbols).tolist())
    return sign(bottom) != 0 and matrices.rank(stacked) == matrices.rank(bottom.form(symbols))
