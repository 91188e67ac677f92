"""PCG streams are independent across replications, seeds, sites and generators, and shuffle ties fairly."""
import numpy as np
from scipy import stats

from studies import study

SIGNIFICANCE = 1e-4

# Savevalues 1 to 8 are a site's first draws. Then come another site, and one site on generators 2 and 3.
DRAWS = """
        GENERATE  1
        SAVEVALUE AC1,(Uniform(1,0,1))
        SAVEVALUE 9,(Uniform(1,0,1))
        SAVEVALUE (10+AC1@2),(Uniform(2+AC1@2,0,1))
        TERMINATE 1
        START     8
"""


def draws_of(gpssmc, replications, *options, model=DRAWS):
    samples = study(gpssmc, model, "-n", replications, "--keep-samples", "all", *options)["samples"]
    return np.array([samples[f"savevalue/value/{i}"][0] for i in range(1, 12)])


def assert_independent(first, second):
    cells = np.histogram2d(first, second, bins=8, range=[[0, 1], [0, 1]])[0]
    assert stats.chisquare(cells.ravel()).pvalue > SIGNIFICANCE / 10


def test_first_draws_are_uniform_and_independent(gpssmc):
    draws = draws_of(gpssmc, 20_000)
    for i, row in enumerate(draws):
        assert stats.kstest(row, "uniform").pvalue > SIGNIFICANCE
        assert_independent(row[:-1:2], row[1::2])
        for other in draws[:i]:
            assert_independent(row, other)


def test_neighbouring_seeds_share_no_replication(gpssmc):
    first, second = (draws_of(gpssmc, 20_000, "--seed", seed)[0] for seed in (7, 8))
    assert len(np.union1d(first, second)) == 40_000
    assert_independent(first, second)


def test_rmult_never_makes_replications_or_generators_alike(gpssmc):
    draws = draws_of(gpssmc, 2000, model="  RMULT 5,5,5\n" + DRAWS)
    assert len(np.unique(draws)) == draws.size


def test_stream_option_moves_only_its_own_use(gpssmc):
    model = """
        GENERATE  5,2,,1
        SAVEVALUE Arrival,AC1
        ADVANCE   9,4
        SAVEVALUE Stay,(INT(M1#1000000))
        TRANSFER  .5,,Done
        SAVEVALUE Stayed,1
Done    TERMINATE 1
        START     1
"""
    names = {"generate": "ARRIVAL", "advance": "STAY", "transfer": "STAYED"}
    usual = study(gpssmc, model, "-n", 50)["samples"]
    for use in names:
        moved = study(gpssmc, model, "-n", 50, "--stream", f"{use}=2")["samples"]
        assert [other for other, name in names.items() if not np.array_equal(
            moved[f"savevalue/value/{name}"], usual[f"savevalue/value/{name}"])] == [use]


def test_scenarios_share_their_draws(gpssmc):
    model = """
Visits  EQU       1
        GENERATE  ,,,1
        ASSIGN    1,Visits
Again   ADVANCE   (Exponential(1,0,1))
        LOOP      1,Again
        SAVEVALUE Last,(Exponential(1,0,1))
        TERMINATE 1
        START     1
"""
    few, many = study(gpssmc, model, "-n", 20, "--sweep", "Visits=1,70")["samples"]["savevalue/value/LAST"]
    assert np.array_equal(few, many) and len(np.unique(few)) == 20


def test_every_order_of_a_tie_is_equally_likely(gpssmc):
    model = """
        GENERATE  ,,,4
        ADVANCE   1
        SAVEVALUE Order,(X$Order#10+XN1)
        TERMINATE 1
        START     4
"""
    orders = study(gpssmc, model, "-n", 9600)["samples"]["savevalue/value/ORDER"]
    counts = np.unique(orders, return_counts=True)[1]
    assert len(counts) == 24 and stats.chisquare(counts).pvalue > SIGNIFICANCE
