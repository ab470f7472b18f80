"""The small algebras that the prover is built on."""

from fractions import Fraction
from itertools import product

import pytest

from olsproof.language.nodes import Variable
from olsproof.prove.order import signsets
from olsproof.prove.probability.dependence import NOTHING, Dependence
from olsproof.prove.scalars.field import Field
from olsproof.prove.work import Crowded, OutOfWork, Undefined

SAMPLES = {signsets.NEGATIVE: (-2, -1), signsets.ZERO: (0,), signsets.POSITIVE: (1, 2)}
SETS = range(1, 8)


def members(signs):
    return [number for sign, numbers in SAMPLES.items() if signs & sign for number in numbers]


def signs_of(numbers):
    return sum({signsets.of_number(Fraction(number)) for number in numbers})


@pytest.mark.parametrize(("left", "right"), list(product(SETS, SETS)))
def test_sets_of_signs_add_and_multiply_as_their_members_do(left, right):
    pairs = list(product(members(left), members(right)))
    assert signsets.times(left, right) == signs_of(a * b for a, b in pairs)
    assert signsets.plus(left, right) == signs_of(a + b for a, b in pairs)


@pytest.mark.parametrize(("signs", "power"), list(product(SETS, (-2, -1, 1, 2, 3))))
def test_a_negative_power_exists_only_off_zero(signs, power):
    values = [Fraction(number) ** power for number in members(signs) if number or power > 0]
    assert signsets.raised(signs, power) == signs_of(values)


def test_equal_fractions_have_one_key():
    field = Field(4)
    a, b = (field.atom(name).value for name in "ab")
    assert ((a * a - b * b) / (a - b)).key == (a + b).key
    assert not field.one / a + field.one / b - (a + b) / (a * b)


def test_a_cancelled_atom_is_not_reported():
    field = Field(4)
    a, b = field.atom("a"), field.atom("b")
    assert field.atoms_of(a.value + b.value - a.value) == [b]


def test_the_field_refuses_what_it_cannot_do():
    field = Field(1)
    a = field.atom("a").value
    with pytest.raises(Undefined):
        a / (a - a)
    with pytest.raises(OutOfWork):
        a**100_000
    with pytest.raises(Crowded):
        field.atom("b")


def test_pairwise_independence_is_not_mutual():
    u, v, w = (frozenset([Variable(name, random=True)]) for name in "uvw")
    dependence = Dependence([])
    dependence.pairs += [(u, v), (u, w), (v, w)]
    dependence.normal += [(family, NOTHING) for family in (u, v, w)]
    assert dependence.is_normal(u | v, NOTHING)
    assert not dependence.are_independent(u, v | w)
    assert not dependence.is_normal(u | v | w, NOTHING)
    dependence.pairs.append((u, v | w))
    assert dependence.are_independent(w, u | v)
    assert dependence.is_normal(u | v | w, NOTHING)
