"""Holds each formula against SciPy and NumPy, up to sizes at which GSL's own functions fail."""
import itertools
import subprocess

import numpy as np
import pytest
from scipy import optimize, stats


@pytest.fixture
def formula(gpssmc):
    def evaluate(name, *numbers):
        line = " ".join([name, *(repr(float(number)) for number in numbers)])
        output = subprocess.check_output([gpssmc.path.parent / "tests/stats/formulas"], input=line, text=True)
        values = [float(word) for word in output.split()]
        return values[0] if len(values) == 1 else values
    return evaluate


def test_student_quantiles(formula):
    for tail, freedom in itertools.product([0.25, 0.025, 1e-4, 1e-9], [1, 2, 5, 127, 9999, 1e4, 1e6, 1e11]):
        assert stats.t.sf(formula("student", tail, freedom), freedom) == pytest.approx(tail, rel=1e-6)


@pytest.mark.parametrize("taken, trials", [(0, 50), (3, 40), (40, 40), (1250, 10**4), (0, 10**11), (7, 10**11),
                                           (10**10, 10**11)])
def test_wilson_interval_of_independent_trials(formula, taken, trials):
    expected = stats.binomtest(taken, trials, max(taken, 1) / trials).proportion_ci(0.95, "wilsoncc")
    assert formula("wilson", taken / trials, 0, 99, trials, 0.95) == pytest.approx(list(expected), rel=1e-7, abs=0)


def test_wilson_interval_of_clustered_trials(formula):
    z, t = stats.norm.isf(0.025), stats.t.isf(0.025, 19)
    size = 0.3 * 0.7 / 0.05**2 * (z / t) ** 2

    def score(p):
        return (abs(p - 0.3) - 0.5 / size) / np.sqrt(p * (1 - p) / size) - z
    expected = [optimize.brentq(score, 0.01, 0.3), optimize.brentq(score, 0.3, 0.99)]
    assert formula("wilson", 0.3, 0.05, 19, 1000, 0.95) == pytest.approx(expected)


@pytest.mark.parametrize("taken, trials, p", [(0, 20, 0.3), (9, 20, 0.1), (20, 20, 0.9), (12, 10**11, 3e-11),
                                              (400, 10**11, 5e-9), (560, 1000, 0.5)])
def test_small_variances_get_the_exact_tail(formula, taken, trials, p):
    tail = stats.binom.sf(taken - 1, trials, p) if taken > trials * p else stats.binom.cdf(taken, trials, p)
    assert formula("branch", taken, trials, trials * p, trials * p * (1 - p)) == pytest.approx(2 * tail, rel=1e-6)


@pytest.mark.parametrize("trials", [10**5, 10**8, 10**11])
def test_large_variances_are_near_the_exact_tail(formula, trials):
    variance = trials * 0.125 * 0.875
    taken = round(trials * 0.125 + 3.3 * variance**0.5)
    exact = stats.binom.sf(taken - 1, trials, 0.125) + stats.binom.cdf(trials * 0.25 - taken, trials, 0.125)
    assert formula("branch", taken, trials, trials * 0.125, variance) == pytest.approx(exact, rel=0.03)


def test_a_branch_that_cannot_be_taken(formula):
    assert formula("branch", 0, 100, 0, 0) == 1
    assert formula("branch", 1, 100, 0, 0) == 0


@pytest.mark.parametrize("counts", [[980, 1050, 1010, 960], [10**10 + 10**5, 10**10, 10**10 - 10**5], [9000, 0, 0]])
def test_chi_square_of_a_pick(formula, counts):
    total, share = sum(counts), 1 / len(counts)
    branches = [(count, total, total * share, total * share * (1 - share)) for count in counts]
    assert formula("site", *itertools.chain(*branches)) == pytest.approx(stats.chisquare(counts).pvalue, rel=1e-5)


def test_holm(formula):
    assert formula("holm", 0.01, 0.04, 0.03, 0.005, 0.6) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])


def test_selection_allowance(formula):
    eta = ((2 * 0.05 / 9) ** (-2 / 127) - 1) / 2
    assert formula("allowance", 10, 0.95, 0.5, 128, 40, 200) == pytest.approx(
        0.5 / (2 * 200) * (2 * eta * 127 * 40 / 0.5**2 - 200))
    assert formula("allowance", 10, 0.95, 0.5, 128, 40, 10**5) == 0


def test_mser(formula):
    series = 5 - 4 * np.exp(-np.arange(100) / 6) + np.random.default_rng(1).normal(0, 0.05, 100)
    assert formula("mser", *series) == np.argmin([series[cut:].var() / (100 - cut) for cut in range(51)])


@pytest.mark.parametrize("offset, batch", [(0, 64), (0, 7), (1e7, 64)])
def test_merged_moments(formula, offset, batch):
    random = np.random.default_rng(2)
    n = np.ones(500) if offset else random.poisson(3, 500).astype(float)
    k = offset + n * random.lognormal(0, 1, 500)
    p, singly = k.sum() / n.sum(), k[n > 0] / n[n > 0]
    error = np.sqrt(((k - p * n) ** 2).sum() / (500 * 499)) / n.mean()
    assert formula("moments", batch, *np.column_stack([k, n]).flat) == pytest.approx(
        [p, error, stats.skew(k - p * n), singly.mean(), stats.sem(singly)], rel=1e-7)
