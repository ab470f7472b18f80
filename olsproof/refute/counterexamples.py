"""Write down a failing instance: only what the step depends on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import prod

from flint import fmpq

from olsproof import verdicts
from olsproof.language.latex import latex
from olsproof.language.nodes import Node, Variable, merged
from olsproof.language.relations import Relation
from olsproof.refute import matrices
from olsproof.refute.comparison import Finding
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import Instance, Values
from olsproof.refute.matrices import Value, as_matrix, entries
from olsproof.refute.moments import covariance, expectation, fingerprint
from olsproof.refute.polynomials import Noise, Polynomial, Powers, Symbol, symbols_in
from olsproof.refute.scalars import UNIT, Scalar, Unknown, ball
from olsproof.refute.sizes import is_size
from olsproof.verdicts import Binding, Counterexample, Outcome


def exact(value: Value) -> verdicts.Value:
    return tuple(tuple(map(_entry, row)) for row in as_matrix(value).tolist())


def _entry(number: Scalar) -> Fraction | str:
    if isinstance(number, fmpq):
        return Fraction(int(number.p), int(number.q))
    return str(ball(number).mid().str(20, radius=False))


def _bindings(pairs: Iterable[tuple[Node | str, Value]]) -> tuple[Binding, ...]:
    return tuple(Binding(n if isinstance(n, str) else latex(n), exact(v)) for n, v in pairs)


def counterexample(goal: Relation, root: Point, finding: Finding) -> Counterexample:
    variables = sorted(goal.variables, key=lambda variable: not is_size(variable))
    random = [variable for variable in variables if variable.random]
    fixed = [(v, root.value(v, {})) for v in variables if not v.random]
    indices = [(index.name, fmpq(value)) for index, value in finding.at.items()]
    point, realisation = finding.point, []
    if point and point.outcome is not None:
        values = ((variable, point.value(variable, {})) for variable in goal.sources)
        realisation = [(v, value) for v, value in values if not symbols_in(entries(value))]
    outcomes = [(w, {v: p.value(v, {}) for v in random}) for w, p in root.outcomes]
    distributions, laws = _described(Instance({}, root.instance.draws, {}, outcomes))
    return Counterexample(
        values=_bindings([*fixed, *indices]),
        distributions=distributions if random else (),
        laws=laws,
        realisation=_bindings(realisation),
        compared=_bindings(finding.compared),
        note=finding.note,
    )


def _described(instance: Instance) -> tuple[tuple[tuple[Outcome, ...], ...], tuple[str, ...]]:
    """Finite tables where they are short, and otherwise formulas in independent noise."""
    if prod(len(z.points) for z in instance.finite_noise) * len(instance.outcomes) <= 9:
        instance = instance.expanded()
    outcomes = _distinct(instance)
    noisy = merged(
        [v for v, value in values.items() if symbols_in(entries(value))] for _, values in outcomes
    )
    table = tuple(
        Outcome(
            Fraction(int(w.p), int(w.q)), _bindings(i for i in values.items() if i[0] not in noisy)
        )
        for w, values in outcomes
    )
    tables = (table,) if len(table) > 1 or table[0].values else ()
    cells = [c for _, values in outcomes for v in noisy for c in entries(values[v])]
    plainly_normal = not instance.finite_noise and not any(
        isinstance(c, Powers) or (isinstance(c, Polynomial) and c.degree > 1) for c in cells
    )
    names: dict[Symbol, str] = {z: f"z_{{{k}}}" for k, z in enumerate(instance.noise, 1)}
    laws = []
    for number, (_, values) in enumerate(outcomes if noisy else (), 1):
        where = f"In outcome {number}, " if len(outcomes) > 1 else ""
        if plainly_normal:
            laws.append(f"{where}${_normal_law({v: values[v] for v in noisy})}$")
        else:
            laws += [f"{where}${v.name} = {_matrix(values[v], names)}$" for v in noisy]
    if noisy and not plainly_normal:
        laws += _noise_laws(instance.noise, names)
    return tables, tuple(laws)


def _distinct(instance: Instance) -> list[tuple[fmpq, Values]]:
    outcomes: dict[object, tuple[fmpq, Values]] = {}
    for place, (weight, values) in enumerate(instance.outcomes):
        try:
            key: object = tuple(fingerprint(c) for value in values.values() for c in entries(value))
        except Unknown:
            key = place
        outcomes[key] = (weight + outcomes[key][0] if key in outcomes else weight), values
    return list(outcomes.values())


def _normal_law(values: Mapping[Variable, Value]) -> str:
    cells = [cell for value in values.values() for cell in entries(value)]
    stacked = [(UNIT, matrices.matrix(len(cells), 1, cells))]
    names = ", ".join(variable.name for variable in values)
    moments = (_matrix(m, {}) for m in (expectation(stacked), covariance(stacked, stacked)))
    return rf"{names if len(values) == 1 else f'({names})'} \sim N({', '.join(moments)})"


def _noise_laws(noise: list[Noise], names: Mapping[Symbol, str]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for z in noise:
        points = (f"${_number(x, {})}$ with probability ${_number(p, {})}$" for p, x in z.points)
        law = ", ".join(points) or f"$N(0, {_number(z.variance, {})})$"
        alike.setdefault(law, []).append(names[z])
    return [f"${', '.join(group)}$, independently: {law}" for law, group in alike.items()]


def _matrix(value: Value, names: Mapping[Symbol, str]) -> str:
    square = as_matrix(value)
    rows = [[_number(cell, names) for cell in row] for row in square.tolist()]
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    if len(rows[0]) == 1:
        return "0" if all(row == ["0"] for row in rows) else f"({', '.join(r[0] for r in rows)})"
    if square == matrices.multiply(matrices.identity(len(rows)), square[0, 0]):
        return "I" if square[0, 0] == 1 else f"{rows[0][0]} I"
    return r"\begin{bmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{bmatrix}"


def _number(number: Scalar, names: Mapping[Symbol, str]) -> str:
    if isinstance(number, Powers):
        factors = (f"({_number(base, names)})^{{{e}}}" for base, e in number.factors)
        return " ".join([f"({_number(number.top, names)})", *factors])
    if not isinstance(number, Polynomial):
        return str(_entry(number))
    terms = []
    for monomial, coefficient in sorted(number.terms.items(), key=lambda term: term[0]):
        factor = _number(coefficient, names)
        letters = [
            names[z] + f"^{monomial.count(z)}" * (monomial.count(z) > 1) for z in merged([monomial])
        ]
        terms.append(
            (factor[:-1] if letters and factor in ("1", "-1") else factor + " ") + " ".join(letters)
        )
    return " + ".join(term.strip() for term in terms).replace("+ -", "- ")
