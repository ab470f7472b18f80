"""Random well-shaped formulas, and random assumptions about their letters."""

from fractions import Fraction
from functools import cache

from olsproof.language import algebra as al
from olsproof.language.calculus import Derivative
from olsproof.language.indexed import Delta, Entry, Mean, Product, Sum, Table
from olsproof.language.nodes import Identity, Index, Number, Ones, Whole
from olsproof.language.probability import Covariance, Expectation, Variance
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import ONE, SCALAR, Shape, Size
from olsproof.prove.relevance import bearing_on
from tests.soundness.labelled import Claim

LETTERS = r"""
let a, b \in \mathbb{R}
let s > 0
let r \geq 0
let x, y \in \mathbb{R}^n
let c \in \mathbb{R}^p
let d \in \mathbb{R}^2
let A, B \in \mathbb{R}^{n \times n}
let X \in \mathbb{R}^{n \times p}
let D \in \mathbb{R}^{2 \times 2}
random u, v \in \mathbb{R}^n
random U \in \mathbb{R}^{n \times p}
random w, z \in \mathbb{R}
"""
# Each line is a set of assumptions that can hold together.
ABOUT_FIXED = r"""
a > b; x_i > 0; A^\top = A; \operatorname{rank}(X) = p; D \succeq 0
a b \geq 0; y_i \geq 0; A A = A; X^\top X = I; \det(D) = 1
a^2 = b^2; x^\top y = 0; A \succeq 0; B \succ 0; n > p
a b = 0; x_i \neq 0; A^\top = -A; y = X c; c \neq 0
r a = r; x^\top x = 1; A^\top A = I; X^\top y = 0; d_1 > 0
a^2 \leq 1; \bar{x} = 0; A \succ 0; B \succeq A; D^\top = D
a \neq 0; x_1 = 0; A B = 0; \operatorname{tr}(A) = 0; n > 2
a < 0; x \neq 0; A x = a x; B^\top = B; B B = B
b \geq r; A x = 0; B_{ij} = 0, \quad i \neq j; A X = X; y_i < 0
"""
ABOUT_RANDOM = r"""
E[u] = 0; \operatorname{Var}(u) = s I; w > 0; \operatorname{Cov}(w, z) = 0
u \sim N(x, s I); v \sim N(0, I); u \perp v; w \sim N(0, 1); z \sim N(a, r); w \perp z
u_i \overset{iid}{\sim} (0, 1); v_i \overset{iid}{\sim} (a, s); w \perp z; E[w^2] = 1
u \sim N(0, I); w \sim N(0, 1); z \sim N(0, 1); w \perp z; w \perp u; z \perp u
u \mid w \sim N(0, w^2 I); E[z \mid w] = w
u_i \sim N(0, 1); z \sim \chi^2_p; E[v \mid w] = 0
u \sim N(0, I); v = A u; U_{ij} \overset{iid}{\sim} (a, 1)
"""


@cache
def read(latex):
    (step,) = Claim("", "", LETTERS, latex).read().steps
    return step.relation


@cache
def letters():
    columns = "x'y + c'c + d'Dd + u'ABv + x'(X + U)c"
    return {v.name: v for v in read(f"a + b + s + r + w + z + {columns} = 0").variables}


@cache
def assumed(line):
    given = "".join(f"assume {latex}\n" for latex in line.split(";") if latex)
    (step,) = Claim("", "", LETTERS + given, "a = a").read().steps
    return step.assumptions


class Formulas:
    """Builds formulas from the choices that `pick` makes; the first choice is the simplest."""

    def __init__(self, pick, *topics):
        self.pick, self.topics = pick, topics
        self.n, self.p = (Size.of(letters()[name]) for name in "np")
        self.indices = []
        self.averaging = "laws" in topics

    def assumptions(self, *nodes):
        """None, or those of a set that bear on the nodes."""
        lines = (self.pick(about.splitlines()) for about in (ABOUT_FIXED, ABOUT_RANDOM))
        return bearing_on(al.Plus(*nodes), sum(map(assumed, lines), ()))

    def size(self):
        return self.pick([self.n, ONE, self.n, self.p, self.n, Size.of(2)])

    def shape(self):
        rows = self.size()
        return self.pick([SCALAR, Shape(rows, ONE), Shape(rows, rows), Shape(rows, self.size())])

    def any(self, shape, depth):
        if depth <= 0:
            return self._leaf(shape)
        ways = [self._leaf_at, self._plus, self._times, self._times, self._scaled]
        ways += [way for topic in self.topics for way in getattr(self, f"_{topic}")(shape)]
        return self.pick(ways)(shape, depth - 1)

    def _leaf_at(self, shape, depth):
        return self._leaf(shape)

    def _leaf(self, shape):
        usable = [v for v in letters().values() if self.averaging or not v.random]
        usable += [v for v in usable if v.random] * 2
        found = [v for v in usable if v.shape == shape]
        found += [al.Transpose(v) for v in usable if v.shape.transposed == shape != SCALAR]
        if shape.is_scalar:
            found += map(Number, (1, 2))
            for index in self.indices:
                columns = [v for v in usable if v.shape == al.column(index.size)]
                found += [Entry(v, index) for v in columns] * 3
        elif shape.is_square:
            found.append(Identity(shape))
        return self.pick([*found, Ones(shape)])

    def _plus(self, shape, depth):
        left, right = self.any(shape, depth), self.any(shape, depth)
        return al.Plus(left, self.pick([right, al.Negative(right)]))

    def _times(self, shape, depth):
        inner = self.size()
        left = self.any(Shape(shape.rows, inner), depth)
        if shape.is_square and self.pick([False, True, False]):
            return al.Times(left, al.Transpose(left))
        return al.Times(left, self.any(Shape(inner, shape.columns), depth))

    def _scaled(self, shape, depth):
        return al.Times(self.any(SCALAR, depth - 1), self.any(shape, depth))

    def _square(self, depth):
        size = self.size()
        return self.any(Shape(size, size), depth)

    def _matrices(self, shape):
        yield lambda shape, depth: al.Transpose(self.any(shape.transposed, depth))
        if shape.is_scalar:
            yield lambda _, depth: al.Trace(self._square(depth))
        if shape.is_square:
            yield lambda shape, depth: al.Power(self.any(shape, depth), Number(2))
            yield lambda shape, depth: al.Diagonal(self.any(al.column(shape.rows), depth))

    def _inverses(self, shape):
        yield lambda shape, depth: al.Quotient(self.any(shape, depth), self.any(SCALAR, depth))
        if shape.is_square:
            yield lambda shape, depth: al.Power(self.any(shape, depth), Number(-1))
        if shape.is_scalar:
            kinds = [al.Determinant, al.Rank]
            yield lambda _, depth: self.pick(kinds)(self._square(depth))

    def _functions(self, shape):
        if shape.is_scalar:
            kinds = [al.Abs, al.Root, al.Log, al.Exp]
            exponents = [*map(Number, (2, 3, Fraction(3, 2), Fraction(-1, 2))), letters()["n"]]
            yield from [lambda _, depth: self.pick(kinds)(self.any(SCALAR, depth))] * 2
            yield lambda _, depth: al.Power(self.any(SCALAR, depth), self.pick(exponents))
            yield lambda _, depth: al.Norm(self.any(al.column(self.size()), depth))

    def _blocks(self, shape):
        yield self._through_blocks

    def _through_blocks(self, shape, depth):
        sizes = self.size(), self.size()
        left = al.Blocks([[self.any(Shape(shape.rows, k), depth - 1) for k in sizes]])
        right = al.Blocks([[self.any(Shape(k, shape.columns), depth - 1)] for k in sizes])
        middle = al.Blocks([[self.any(Shape(j, k), depth - 2) for k in sizes] for j in sizes])
        if "inverses" in self.topics:
            middle = self.pick([middle, al.Power(middle, Number(-1))])
        return al.Times(left, middle, right)

    def _sums(self, shape):
        yield from [self._sum] * 2
        yield from (self._entry, self._lagged)
        if shape.is_scalar:
            yield lambda _, depth: Mean(self.any(al.column(self.n), depth))
            if self.indices:
                yield lambda _, depth: self.pick(self.indices)
                yield lambda _, depth: Delta(self.pick(self.indices), self.pick(self.indices))
        elif shape.is_column:
            yield lambda shape, depth: Table(*self._under(shape.rows, SCALAR, depth))

    def _under(self, size, shape, depth):
        index = Index(self.pick("ijk"), size)
        self.indices.append(index)
        body = self.any(shape, depth)
        self.indices.pop()
        return body, index

    def _sum(self, shape, depth):
        body, index = self._under(self.pick([self.n, self.n, self.p, Size.of(2)]), shape, depth)
        limits = [Number(2), al.size_node(index.size)]
        limits += [i for i in self.indices if i.size == index.size and i is not index] * 3
        sign = self.pick([None, Sign.NE, None, Sign.LT, None, Sign.GE, Sign.GT, Sign.LE])
        guards = [Relation(sign, index, self.pick(limits))] if sign else []
        multiplies = shape.is_scalar and "functions" in self.topics
        return self.pick([Sum, Sum, Product] if multiplies else [Sum])(body, index, *guards)

    def _lagged(self, shape, depth):
        body, index = self._under(self.n, shape, depth)
        earlier = Entry(self.any(al.column(self.n), depth - 1), al.Plus(index, Number(-1)))
        return Sum(al.Times(earlier, body), index, Relation(Sign.GE, index, Number(2)))

    def _entry(self, shape, depth):
        sizes = [self.size() if side == ONE else side for side in shape]
        positions = []
        for side, size in zip(shape, sizes, strict=True):
            own = [index for index in self.indices if index.size == size] * 3
            positions.append(
                self.pick([Number(1), al.size_node(size), *own]) if side == ONE else Whole()
            )
        return Entry(self.any(Shape(*sizes), depth), *positions)

    def _derivatives(self, shape):
        fixed = [letters()[name] for name in "asxcdAX"]
        if alike := [v for v in fixed if v.shape == shape]:
            yield lambda _, depth: Derivative(self.any(SCALAR, depth + 1), self.pick(alike))
        yield lambda shape, depth: Derivative(self.any(shape, depth), self.pick(fixed[:2]))

    def _laws(self, shape):
        return ()

    def _moments(self, shape):
        if not self.averaging:
            yield from [self.moment] * 3

    def moment(self, shape, depth):
        given = self.pick([(), (), (letters()["w"],), (), (letters()["v"],)])
        outer, self.averaging = self.averaging, True
        kind = self.pick([Expectation, Covariance, *[Variance] * shape.is_square])
        if kind is Expectation:
            operands = [self.any(shape, depth)]
        else:
            operands = [self.any(al.column(side), depth - 1) for side in shape[: kind.arity]]
        self.averaging = outer
        return kind(*operands, *given)
