"""Regression through the origin: a derivation in sums, built from SymPy objects."""

from sympy import Derivative, IndexedBase, Sum, Symbol, symbols
from sympy.stats import Expectation, Variance

import olsproof
from olsproof.build import Builder, TwoMoments, argmin, hold, random

n = Symbol("n", integer=True, positive=True)
sigma = Symbol("sigma", positive=True)
i, b, beta = symbols("i b beta")
x = IndexedBase("x", shape=(n,))
y, u = random(IndexedBase("y", shape=(n,)), IndexedBase("u", shape=(n,)))


def total(term):
    return hold(Sum(term, (i, 1, n)))


notes = Builder("Regression through the origin")
notes.assume(y[i], "=", beta * x[i] + u[i])
notes.assume(u[i], "iid", TwoMoments(0, variance=sigma**2))
Sxx = notes.define("S_xx", total(x[i] ** 2))
S = notes.define("S", total((y[i] - b * x[i]) ** 2), b)
slope = notes.define("betahat", total(x[i] * y[i]) / Sxx)

notes.section("The minimum")
notes.claim(Derivative(S(b), b), "=", -2 * total(x[i] * (y[i] - b * x[i])), because="chain rule")
notes.then("=", 2 * Sxx * (b - slope), because="collect the terms")
notes.claim(slope, "=", argmin(S(b), b))

notes.section("Mean and variance")
notes.claim(slope, "=", beta + total(x[i] * u[i]) / Sxx, because="substitute the model")
notes.claim(Expectation(slope), "=", beta, because="the errors have mean zero")
notes.claim(Variance(slope), "=", sigma**2 * Sxx / Sxx**2, because="they are independent")
notes.then("=", sigma**2 / Sxx, because="cancel")

if __name__ == "__main__":
    report = olsproof.check(notes.build())
    olsproof.show(report)
    raise SystemExit(report.exit_status())
