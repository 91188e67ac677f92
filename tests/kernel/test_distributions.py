"""The library's distributions against SciPy's, with GPSS World's order of parameters."""
import numpy as np
import pytest
from scipy import stats

from studies import study

SIGNIFICANCE = 1e-4

# The draws of each call. Several have rows on both sides of a parameter at which the sampler changes.
CONTINUOUS = {
    "Beta(1,2,7,3,1.5)": stats.beta(3, 1.5, 2, 5),
    "Beta(1,-1,1,0.6,0.8)": stats.beta(0.6, 0.8, -1, 2),
    "Exponential(1,2,5)": stats.expon(2, 5),
    "ExtValA(1,2,3)": stats.gumbel_l(2, 3),
    "ExtValB(1,2,3)": stats.gumbel_r(2, 3),
    "Gamma(1,1,2,4.5)": stats.gamma(4.5, 1, 2),
    "Gamma(1,0,3,0.4)": stats.gamma(0.4, 0, 3),
    "InvGauss(1,1,2,5)": stats.invgauss(2 / 5, 1, 5),
    "InvWeibull(1,1,3,0.5)": stats.invweibull(3, 1, 2),
    "Laplace(1,-1,2)": stats.laplace(-1, 2),
    "Logistic(1,-1,2)": stats.logistic(-1, 2),
    "LogLaplace(1,1,2,3)": stats.loglaplace(3, 1, 2),
    "LogLogis(1,1,2,3)": stats.fisk(3, 1, 2),
    "LogNormal(1,1,-0.5,0.8)": stats.lognorm(0.8, 1, np.exp(-0.5)),
    "Normal(1,-3,2)": stats.norm(-3, 2),
    "Pareto(1,2,3)": stats.pareto(3, 0, 2),
    "Pearson5(1,1,2,3)": stats.invgamma(3, 1, 2),
    "Pearson6(1,1,2,3,5)": stats.betaprime(3, 5, 1, 2),
    "Triangular(1,2,10,4)": stats.triang(0.25, 2, 8),
    "Uniform(1,-2,5)": stats.uniform(-2, 7),
    "Weibull(1,1,2,0.7)": stats.weibull_min(0.7, 1, 2),
}
DISCRETE = {
    "Binomial(1,6,0.3)": stats.binom(6, 0.3),
    "Binomial(1,200,0.8)": stats.binom(200, 0.8),
    "DUniform(1,-3,8)": stats.randint(-3, 9),
    "Geometric(1,0.2)": stats.geom(0.2, loc=-1),
    "NegBinom(1,4,0.3)": stats.nbinom(4, 0.3),
    "Poisson(1,2.5)": stats.poisson(2.5),
    "Poisson(1,60)": stats.poisson(60),
    "RN1": stats.randint(0, 1000),
}


def model_of(call, limits, draws):
    """Counts the draws up to each limit and beyond the last, in savevalues 1, 2 and so on."""
    points = "\n".join(f"{limit:.15e},{i}" for i, limit in enumerate([*limits, 1e300], 1))
    return f"""
Cell_Of FUNCTION  ({call}),D{len(limits) + 1}
{points}
        GENERATE  ,,,1
        ASSIGN    1,{draws}
Again   SAVEVALUE FN$Cell_Of+,1
        LOOP      1,Again
        TERMINATE 1
        START     1
"""


def counts_under_pcg(gpssmc, call, limits, draws):
    samples = study(gpssmc, model_of(call, limits, draws // 10), "-n", 10)["samples"]
    return np.array([np.sum(samples.get(f"savevalue/value/{i + 1}", 0)) for i in range(len(limits) + 1)])


def counts_under_gpss_world(gpssmc, call, limits, draws):
    model = gpssmc.write("model.gps", model_of(call, limits, draws))
    section = gpssmc("report", model, "--rng", "gpss-world", "--engine", "interpreter").stdout
    rows = [line.split() for line in section.split("\nSAVEVALUE")[1].split("\n\n")[0].splitlines()[1:]]
    counts = np.zeros(len(limits) + 1)
    for number, _, value in rows:
        counts[int(number) - 1] = float(value)
    return counts


def assert_fits(counts, limits, law, draws):
    expected = draws * np.diff([0, *law.cdf(limits), 1])
    assert counts.sum() == draws and expected.min() >= 5
    assert stats.chisquare(counts, expected).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("count, draws", [(counts_under_pcg, 400_000), (counts_under_gpss_world, 40_000)],
                         ids=["pcg", "gpss-world"])
@pytest.mark.parametrize("call", [*CONTINUOUS, *DISCRETE])
def test_distribution(gpssmc, call, count, draws):
    law = CONTINUOUS.get(call) or DISCRETE[call]
    limits = np.unique(law.ppf([0.002, *np.arange(1, 50) / 50, 0.998]))
    limits = limits[law.sf(limits) > 5 / draws]
    assert_fits(count(gpssmc, call, limits, draws), limits, law, draws)


@pytest.mark.parametrize("call, law", [("Exponential(1,0,1)", stats.expon), ("Normal(1,0,1)", stats.norm)],
                         ids=["exponential", "normal"])
def test_ziggurat_wedges_and_tails(gpssmc, call, law):
    """The cells are narrower than the layers, and the tails are tested apart, lest the bulk hide them."""
    draws = 8_000_000
    tail = np.geomspace(5e-4, 2e-6, 9)
    limits = np.concatenate([law.ppf(tail[::-1]), law.ppf(np.arange(1, 1000) / 1000), law.isf(tail)])
    counts = counts_under_pcg(gpssmc, call, limits, draws)
    assert_fits(counts, limits, law, draws)
    outer = np.r_[:len(tail), -len(tail):0]
    expected = (draws * np.diff([0, *law.cdf(limits), 1]))[outer]
    assert stats.chi2.sf(np.sum((counts[outer] - expected) ** 2 / expected), len(outer)) > SIGNIFICANCE


def test_types_of_the_draws(gpssmc):
    calls = [*CONTINUOUS, *DISCRETE]
    shows = "".join(f"  SHOW DataType({call})\n" for call in calls)
    model = gpssmc.write("model.gps", shows + "  GENERATE 1\n  TERMINATE 1\n  START 1\n")
    types = gpssmc("report", model).stdout.split()[:len(calls)]
    assert types == ["REAL"] * len(CONTINUOUS) + ["INTEGER"] * len(DISCRETE)


def test_spread_is_uniform(gpssmc):
    model = "  GENERATE 5,2,,1\n  MARK\n  SAVEVALUE 1,AC1\n  ADVANCE 9,4\nDone TERMINATE 1\n  START 1\n"
    samples = study(gpssmc, model, "-n", 10_000)["samples"]
    assert stats.kstest(samples["savevalue/value/1"][0], stats.uniform(3, 4).cdf).pvalue > SIGNIFICANCE
    assert stats.kstest(samples["block/transit_time/DONE"][0], stats.uniform(5, 8).cdf).pvalue > SIGNIFICANCE


def test_controls_are_centred_on_the_true_means(gpssmc):
    """A control with the wrong mean would shift an estimate by far more than its narrowed interval."""
    laws = {**CONTINUOUS, **DISCRETE}
    means = {**{call: law.mean() for call, law in laws.items()}, "FN$Steps": 3, "FN$Curve": 2.95}
    blocks = "".join(f"  SAVEVALUE {i}+,({call}/50)\n" for i, call in enumerate(means, 1))
    model = ("Steps FUNCTION RN1,D3\n0.2,1/0.7,2/1,6\nCurve FUNCTION RN1,C3\n0,1/.5,2/.9,6\n"
             f"  GENERATE 1\n{blocks}  TERMINATE 1\n  START 50\n")
    result = study(gpssmc, model, "-n", 4000, "--control-variates")
    for i, (call, mean) in enumerate(means.items(), 1):
        estimate, error, samples = (result[array][f"savevalue/value/{i}"][0]
                                    for array in ("estimate", "std_error", "samples"))
        assert abs(estimate - mean) < 4.5 * error + 1e-9, call
        assert error < 0.9 * stats.sem(samples), call  # the weakest is Pearson5, at sqrt(2 / 3)
