"""The densities of the laws that a step can claim."""

from math import lgamma, log, pi

import numpy as np

from olsproof.refute.simulation import Floats


def normal(x: Floats, mean: float, variance: float) -> Floats:
    return np.exp(-((x - mean) ** 2) / (2 * variance) - log(2 * pi * variance) / 2)


def chi_squared(x: Floats, k: float) -> Floats:
    positive = np.where(x > 0, x, 1.0)
    logs = (k / 2 - 1) * np.log(positive) - positive / 2 - k / 2 * log(2) - lgamma(k / 2)
    return np.where(x > 0, np.exp(logs), 0.0)


def student(x: Floats, k: float) -> Floats:
    scale = lgamma((k + 1) / 2) - lgamma(k / 2) - log(k * pi) / 2
    return np.exp(scale - (k + 1) / 2 * np.log1p(x**2 / k))


def fisher(x: Floats, m: float, k: float) -> Floats:
    positive = np.where(x > 0, x, 1.0)
    scale = lgamma((m + k) / 2) - lgamma(m / 2) - lgamma(k / 2) + m / 2 * log(m / k)
    logs = scale + (m / 2 - 1) * np.log(positive) - (m + k) / 2 * np.log1p(m * positive / k)
    return np.where(x > 0, np.exp(logs), 0.0)
