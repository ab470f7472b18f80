"""Python's operators, for expressions that keep what was written."""

from __future__ import annotations

from typing import Any

import sympy


class Unevaluated(sympy.Expr):
    """An expression whose operators cancel nothing and keep the order of terms and factors."""

    is_commutative = False
    is_number = False
    _op_priority = 100.0  # above SymPy's own, so that these operators win on either side

    @classmethod
    def _apply(cls, operation: str, *operands: Any) -> Any:
        """`operation` is a key of `operations.OPERATIONS`."""
        raise NotImplementedError

    def _binary(self, operation: str, left: Any, right: Any) -> Any:
        other = right if left is self else left
        stronger = getattr(other, "_op_priority", 0) > self._op_priority
        return (other if stronger else self)._apply(operation, left, right)

    def __add__(self, other: Any) -> Any:
        return self._binary("+", self, other)

    def __radd__(self, other: Any) -> Any:
        return self._binary("+", other, self)

    def __sub__(self, other: Any) -> Any:
        return self._binary("-", self, other)

    def __rsub__(self, other: Any) -> Any:
        return self._binary("-", other, self)

    def __mul__(self, other: Any) -> Any:
        return self._binary("*", self, other)

    def __rmul__(self, other: Any) -> Any:
        if type(other) is int and other == 1:  # `sympy.Sum` puts this before its terms
            return self
        return self._binary("*", other, self)

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: Any) -> Any:
        return self._binary("/", self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return self._binary("/", other, self)

    def __pow__(self, other: Any) -> Any:
        return self._binary("**", self, other)

    def __rpow__(self, other: Any) -> Any:
        return self._binary("**", other, self)

    def __neg__(self) -> Any:
        return self._apply("negative", self)

    def __abs__(self) -> Any:
        return self._apply("abs", self)

    @property
    def T(self) -> Any:
        return self._apply("transpose", self)

    def inv(self) -> Any:
        return self**-1

    def _eval_simplify(self, **options: object) -> Unevaluated:
        return self
