"""Least squares is unbiased: a derivation in matrices, built from SymPy objects."""

from sympy import MatrixSymbol, symbols

import olsproof
from olsproof.build import Builder, E, hold, random, rank

n, p = symbols("n p", integer=True, positive=True)
# Held, so that SymPy does not cancel the inverse before the step that is about it.
X, beta = hold(MatrixSymbol("X", n, p), MatrixSymbol("beta", p, 1))
y, eps = hold(*random(MatrixSymbol("y", n, 1), MatrixSymbol("varepsilon", n, 1)))
inverse = (X.T * X).inv()

notes = Builder("Least squares is unbiased")
notes.assume(rank(X), "=", p)
notes.assume(y, "=", X * beta + eps)
notes.assume(E(eps), "=", 0)
estimate = notes.define("betahat", inverse * X.T * y)

notes.claim(estimate, "=", inverse * X.T * (X * beta + eps), because="substitute the model")
notes.then("=", inverse * X.T * X * beta + inverse * X.T * eps, because="open the bracket")
notes.then("=", beta + inverse * X.T * eps, because="the inverse cancels")

notes.claim(E(estimate), "=", beta + inverse * X.T * E(eps), because="only the errors are random")
notes.then("=", beta, because="they have mean zero")

notes.text("Unbiased does not mean exact.")
notes.claim(estimate, "=", beta, expect="refuted")

if __name__ == "__main__":
    report = olsproof.check(notes.build())
    olsproof.show(report)
    raise SystemExit(report.exit_status())
