import pytest
import sympy
from flint import ctx, fmpq, fmpq_mat
from hypothesis import given, settings, strategies

from olsproof.language.relations import Sign
from olsproof.refute import matrices, scalars
from olsproof.refute.comparison import Truth, compare
from olsproof.refute.linear import System
from olsproof.refute.polynomials import Noise, Symbol, mean, substituted
from olsproof.refute.scalars import HALF, UNIT, Dual, Undefined, power

quick = settings(max_examples=30, database=None, deadline=None, derandomize=True)
nine = strategies.lists(strategies.integers(-3, 3), min_size=9, max_size=9)


def test_roots_are_exact_where_they_can_be():
    two, eight = power(fmpq(2), HALF), power(fmpq(8), HALF)
    assert two * eight == 4
    assert two + two - eight == 0
    with pytest.raises(Undefined):
        power(-UNIT, HALF)


@ctx.workprec(scalars.PRECISION)
def test_balls_agree_without_certainty_and_differ_with_it():
    six = scalars.log(fmpq(2)) + scalars.log(fmpq(3))
    assert compare(Sign.EQ, six, scalars.log(fmpq(6))) is Truth.LIKELY
    assert compare(Sign.LT, six, scalars.log(fmpq(6))) is Truth.UNKNOWN
    assert compare(Sign.EQ, six, scalars.log(6 + fmpq(1, 10**40))) is Truth.FALSE


def test_nested_duals_give_a_second_derivative():
    x = Dual(Dual(fmpq(2), UNIT, 2), UNIT, 3)
    assert power(x, fmpq(-3)).slope.slope == fmpq(12, 2**5)


@quick
@given(nine)
def test_a_grid_has_the_determinant_and_rank_of_its_matrix(cells):
    grid = matrices.Grid(3, 3, list(map(fmpq, cells)))
    expected = sympy.Matrix(3, 3, cells)
    assert matrices.determinant(grid) == int(expected.det())
    assert matrices.rank(grid) == expected.rank()


@quick
@given(nine)
def test_the_root_of_a_matrix_squares_to_it(cells):
    factor = fmpq_mat(3, 3, cells)
    square = factor * factor.transpose()
    with ctx.workprec(scalars.PRECISION):
        root = matrices.power(square, HALF)
        assert compare(Sign.EQ, matrices.multiply(root, root), square) >= Truth.LIKELY
        assert compare(Sign.SUCCEQ, root, square * 0) >= Truth.LIKELY


@quick
@given(nine)
def test_the_loewner_order_is_sympys(cells):
    half = sympy.Matrix(3, 3, cells)
    symmetric = half + half.T + 4 * sympy.eye(3)
    ours = fmpq_mat(3, 3, [int(cell) for cell in symmetric])
    assert (compare(Sign.SUCC, ours, ours * 0) is Truth.TRUE) == symmetric.is_positive_definite
    assert (matrices.ldl(ours.tolist()) is not None) == symmetric.is_positive_semidefinite


def test_moments_of_normal_and_finite_noise():
    normal = Noise(fmpq(2)).alone
    skewed = Noise(fmpq(2), [(fmpq(1, 3), fmpq(2)), (fmpq(2, 3), -UNIT)]).alone
    assert mean(power(normal + 1, fmpq(4))) == 1 + 6 * 2 + 3 * 4
    assert mean(power(normal + skewed, fmpq(3))) == 2


def test_a_system_is_solved_and_keeps_its_free_values():
    unknowns = [Symbol() for _ in range(3)]
    a, b, c = (unknown.alone for unknown in unknowns)
    residuals = [a + b + c - 1, a - b, a * c - 7]
    system = System(residuals, unknowns)
    solution = system.solution([fmpq(5)] * 3)
    assert solution == [-2, -2, 5]
    assert [substituted(r, dict(zip(unknowns, solution, strict=True))) for r in system.left] == [
        -17
    ]
