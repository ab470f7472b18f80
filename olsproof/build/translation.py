"""SymPy objects as nodes. Whatever is not known to mean the same in both is refused."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sympy
from sympy import stats
from sympy.stats.rv import RandomSymbol

from olsproof.build.held import BuildError, Held, as_basic
from olsproof.build.indices import Range, Subscripted, label, parts, subscripted
from olsproof.build.names import Names, latex_name
from olsproof.language import algebra as al
from olsproof.language import indexed as ix
from olsproof.language import nodes
from olsproof.language import probability as pr
from olsproof.language.calculus import At, Derivative
from olsproof.language.nodes import Index, Node, Variable
from olsproof.language.operations import as_node
from olsproof.language.ordinary import FUNCTIONS
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import Size

# The quantities are real, so that the adjoint is the transpose.
_UNARY: dict[Any, type[Node]] = {
    **{function: kind for kind, function in FUNCTIONS.items()},
    sympy.Transpose: al.Transpose,
    sympy.Adjoint: al.Transpose,
    sympy.Trace: al.Trace,
    sympy.Determinant: al.Determinant,
    sympy.DiagMatrix: al.Diagonal,
}
_COUNTING = "an IndexedBase counts from 1, and a MatrixSymbol from 0"


class Translator:
    def __init__(self) -> None:
        self.names = Names()
        self._ranges: dict[Any, Range] = {}

    def formulas(self, *objects: Any) -> list[Node]:
        """The parts of one statement, which share their free indices."""
        objects = tuple(map(as_basic, objects))
        found = [part for formula in objects for part in parts(formula)]
        for part, _ in found:
            if isinstance(part, sympy.MatrixSymbol | sympy.IndexedBase):
                self.names.shape(part)
            elif isinstance(part, Node):
                for variable in part.variables:
                    self.names.claim(variable.name, variable)
        self._ranges = {}
        for part, bound in found:
            self._note_free_indices(part, bound)
        for part, bound in found:
            for limit in part.limits if isinstance(part, sympy.Sum | sympy.Product) else ():
                indices = (*bound, *self._ranges, *map(label, part.variables))
                if not limit[2].has(*indices):
                    self.names.size(limit[2])
        return [self._node(formula) for formula in objects]

    def _note_free_indices(self, part: Any, bound: tuple[Any, ...]) -> None:
        if isinstance(part, sympy.Idx) and part.lower is not None and part.label not in bound:
            if part.lower not in (0, 1):
                raise BuildError(
                    f"the range of `{part}` must start at 0 or 1; narrow it by `where`"
                )
            self._free(part.label, self.names.size(part.upper - part.lower + 1), int(part.lower))
        elif entry := subscripted(part):
            for place, subscript in enumerate(entry.subscripts):
                symbol = label(subscript)
                plain = isinstance(symbol, sympy.Symbol) and not self.names.is_size(symbol)
                if plain and symbol not in bound and getattr(subscript, "lower", None) is None:
                    self._free(symbol, self._sides(entry)[place], entry.first)

    def _free(self, symbol: Any, size: Size, first: int) -> None:
        found = Range(Index(latex_name(symbol.name), size), first)
        if self._ranges.setdefault(symbol, found) != found:
            raise BuildError(f"the index `{symbol}` has two ranges here; {_COUNTING}")

    def _sides(self, entry: Subscripted) -> Sequence[Size]:
        shape = self._node(entry.base).shape
        return [shape.columns] if len(entry.subscripts) == 1 and shape.is_row else shape

    def _node(self, part: Any) -> Node:
        if entry := subscripted(part):
            return self._entry(entry)
        if type(part) in _UNARY and len(part.args) == 1:
            return _UNARY[type(part)](self._node(part.args[0]))
        match part:
            case Node() | sympy.Rational() | sympy.Float():
                return as_node(part)
            case Held():
                return part.node(*map(self._node, part.args))
            case sympy.Symbol() | sympy.Idx() if label(part) in self._ranges:
                found = self._ranges[label(part)]
                return found.index if found.first else al.Plus(found.index, as_node(-1))
            case sympy.Symbol() | sympy.MatrixSymbol() | sympy.IndexedBase() | RandomSymbol():
                return self.names.variable(part)
            case sympy.Add():
                terms = [self._node(term) for term in part.args]
                return al.Plus(*sorted(terms, key=_place_in_sum))
            case sympy.Mul():
                return self._product(part.args)
            case sympy.Pow() if part.is_commutative and part.exp.is_Rational and part.exp < 0:
                return self._product([part])
            case sympy.Pow() | sympy.MatPow():
                return self._power(part.base, part.exp)
            case sympy.Sum() | sympy.Product():
                return self._iterated(part, part.limits)
            case sympy.Derivative():
                return self._derivative(part)
            case sympy.Subs() if isinstance(part.expr, sympy.Derivative) and len(part.point) == 1:
                return At(*map(self._node, (part.expr, *part.variables, *part.point)))
            case stats.Expectation() | stats.Variance() | stats.Covariance():
                return self._moment(part)
            case sympy.KroneckerDelta() if len(part.args) == 2:
                return ix.Delta(*self._compared(*part.args))
        return self._constant(part)

    def _constant(self, part: Any) -> Node:
        match part:
            case sympy.Identity():
                return nodes.Identity(self.names.shape(part))
            case sympy.ZeroMatrix():
                return nodes.Zeros(self.names.shape(part))
            case sympy.OneMatrix():
                return nodes.Ones(self.names.shape(part))
            case sympy.BlockMatrix() | sympy.MatrixBase():
                rows = getattr(part, "blocks", part).tolist()
                return al.Blocks([[*map(self._node, row)] for row in rows])
        if part is sympy.pi:
            return nodes.Pi()
        if part is sympy.E:
            return al.Exp(as_node(1))
        raise BuildError(
            f"olsproof has no counterpart of SymPy's {type(part).__name__}, in `{part}`"
        )

    def _power(self, base: Any, exponent: Any) -> Node:
        if exponent is sympy.S.Half:
            return al.Root(self._node(base))
        return self._node(base) if exponent == 1 else al.Power(*map(self._node, (base, exponent)))

    def _product(self, factors: Sequence[Any]) -> Node:
        above, below, negative = [], [], False
        loose = False  # SymPy takes a factor for a scalar that is none
        for factor in factors:
            if factor.is_Rational:
                negative ^= factor.p < 0
                above += [as_node(abs(factor.p))] * (abs(factor.p) != 1)
                below += [as_node(factor.q)] * (factor.q != 1)
            elif factor.is_Pow and factor.is_commutative and factor.exp.is_Rational:
                side = below if factor.exp < 0 else above
                side.append(self._power(factor.base, abs(factor.exp)))
            else:
                above.append(self._node(factor))
                loose |= bool(factor.is_commutative) and not above[-1].shape.is_scalar
        if loose and sum(not factor.shape.is_scalar for factor in above) > 1:
            raise BuildError(f"SymPy may have reordered the factors {factors}; `hold` them")
        node = _times(above)
        node = al.Quotient(node, _times(below)) if below else node
        return al.Negative(node) if negative else node

    def _moment(self, part: Any) -> Node:
        kind: type[pr.Moment] = pr.Covariance
        if not isinstance(part, stats.Covariance):
            kind = pr.Expectation if isinstance(part, stats.Expectation) else pr.Variance
        if len(part.args) > kind.arity:
            raise BuildError(f"`{part}` has a condition; use `E`, `Var` or `Cov` with `given=`")
        node = kind(*map(self._node, part.args))
        if kind is pr.Covariance and not part.is_Matrix and not node.shape.is_scalar:
            raise BuildError("SymPy's Covariance may swap held vectors; use `Cov`")
        return node

    def _derivative(self, part: Any) -> Node:
        node = self._node(part.expr)
        for symbol, count in part.variable_count:
            respect = self._node(symbol)
            moving = respect.base if isinstance(respect, ix.Entry) else respect
            if not (isinstance(moving, Variable) and count.is_Integer):
                raise BuildError(f"cannot differentiate in `{symbol}`, {count} times")
            for _ in range(count):
                if not (node.shape.is_scalar or respect.shape.is_scalar):
                    raise BuildError(f"in `{part}`, the function or the variable must be a scalar")
                node = Derivative(node, respect)
        return node

    def _compared(self, left: Any, right: Any) -> list[Node]:
        """Two integers, both raised by 1 if that spares the indices their `- 1`."""
        found = [self._ranges.get(label(side)) for side in (left, right)]
        shift = int(any(index is not None and not index.first for index in found))
        return [self._integer(left + shift), self._integer(right + shift)]

    def _integer(self, expression: Any) -> Node:
        """With its constants collected, so that the position `(i - 1) + 1` is plainly `i`."""
        expression = expression.xreplace({i: i.label for i in expression.atoms(sympy.Idx)})
        ranges = self._ranges
        moved = expression.xreplace({symbol: symbol - 1 + r.first for symbol, r in ranges.items()})
        with self._ranging({symbol: Range(r.index, 1) for symbol, r in ranges.items()}):
            node = self._node(moved)
        if not all(variable.domain == "natural" for variable in node.variables):
            raise BuildError(f"nothing gives `{expression}` a range; use `Idx(..., (1, n))`")
        return node

    def _entry(self, entry: Subscripted) -> Node:
        positions = []
        for subscript, side in zip(entry.subscripts, self._sides(entry), strict=False):
            found = self._ranges.get(label(subscript))
            shifted = found and found.whole and found.first != entry.first
            before_first = subscript.is_Integer and subscript < entry.first
            if before_first or (found and shifted and found.index.size == side):
                raise BuildError(f"`{subscript}` runs out of `{entry.base}`; {_COUNTING}")
            positions.append(self._integer(subscript + 1 - entry.first))
        return ix.Entry(self._node(entry.base), *positions)

    def _iterated(self, part: Any, limits: Sequence[Any]) -> Node:
        if not limits:
            return self._node(part.function)
        *inner, (symbol, lower, upper) = limits
        first = 0 if lower == 0 or self._counts_from_zero(lower) else 1
        start, end = (self._integer(limit + 1 - first) for limit in (lower, upper))
        size = self._extent(upper + 1 - first, end)
        name = "k" if isinstance(symbol, sympy.Dummy) else latex_name(label(symbol).name)
        index = Index(name, size, sum(r.index.name == name for r in self._ranges.values()))
        guards = [Relation(Sign.GE, index, start)] * (start is not as_node(1))
        guards += [Relation(Sign.LE, index, end)] * (al.as_size(end) != size)
        with self._ranging({label(symbol): Range(index, first, not guards)}):
            body = self._iterated(part, inner)
        return (ix.Sum if isinstance(part, sympy.Sum) else ix.Product)(body, index, *guards)

    def _counts_from_zero(self, limit: Any) -> bool:
        return any(not r.first and limit.has(symbol) for symbol, r in self._ranges.items())

    def _extent(self, upper: Any, end: Node) -> Size:
        """A size that the upper limit never passes, and that is never 0."""
        if not end.indices:
            size = self.names.size(upper)
            return Size(size.terms, max(size.constant, 0))
        match end.args or (end,):
            case (Index() as index,) if end is index:
                return index.size
            case (Index() as index, al.Negative(operand=nodes.Number())) if type(end) is al.Plus:
                return index.size
        raise BuildError(f"cannot tell the range of a sum that ends at `{upper}`")

    @contextmanager
    def _ranging(self, ranges: dict[Any, Range]) -> Iterator[None]:
        outer = self._ranges
        self._ranges = outer | ranges
        try:
            yield
        finally:
            self._ranges = outer


def _times(factors: Sequence[Node]) -> Node:
    return al.Times(*factors) if len(factors) > 1 else factors[0] if factors else as_node(1)


def _place_in_sum(term: Node) -> tuple[bool, bool]:
    """SymPy has lost the order of the terms; `y - x + 1` reads better than `1 - x + y`."""
    return isinstance(term, al.Negative), al.as_rational(term) is not None
