"""Agreement with queueing theory, and the two checks of routing."""
from math import factorial

import numpy as np
import pytest
from scipy import stats

from studies import LOSS, RESTLESS, WORKSHOP, agrees, metrics, samples, summary

STEADY = ("--until", 3000, "--warmup", 500, "-n", 400)


def erlang_b(servers, load):
    return load**servers / factorial(servers) / sum(load**k / factorial(k) for k in range(servers + 1))


def erlang_c(servers, load):
    lost = erlang_b(servers, load)
    return lost / (1 - load / servers * (1 - lost))


def station(name, mean):
    return f"""To{name} QUEUE {name}
        ENTER {name}
        DEPART {name}
        ADVANCE (Exponential(1,0,{mean}))
        LEAVE {name}"""


def test_mmc(gpssmc):
    model = f"Desk STORAGE 3\n GENERATE (Exponential(1,0,0.5))\n{station('Desk', 1.1)}\n TERMINATE\n"
    found = metrics(gpssmc, gpssmc.write("m.gps", model), *STEADY)
    waits = erlang_c(3, 2.2)
    assert agrees(found["storage/utilisation/DESK"], 2.2 / 3)
    assert agrees(found["storage/mean_content/DESK"], 2.2)
    assert agrees(found["storage/mean_time/DESK"], 1.1)
    assert agrees(found["queue/mean_length/DESK"], waits * 2.2 / 0.8)
    assert agrees(found["queue/mean_wait/DESK"], waits * 1.1 / 0.8)
    assert agrees(found["queue/zero_fraction/DESK"], 1 - waits)


def test_erlang_loss(gpssmc):
    found = metrics(gpssmc, gpssmc.write("m.gps", LOSS), *STEADY)
    assert agrees(found["routing/frequency/DIAL:LOST"], erlang_b(2, 1.5))
    assert agrees(found["storage/utilisation/LINES"], 1.5 * (1 - erlang_b(2, 1.5)) / 2)
    assert found["routing/frequency/DIAL:LOST"]["verdict"] == "none"


def test_jackson_network_with_rework(gpssmc):
    model = f"""Mill STORAGE 2
Lathe STORAGE 1
        GENERATE (Exponential(1,0,1))
{station('Mill', 1)}
Check   TRANSFER .25,,ToLathe
Out     TERMINATE
{station('Lathe', 1.5)}
        TRANSFER ,ToMill
"""
    found = metrics(gpssmc, gpssmc.write("m.gps", model), *STEADY)
    load = 1 / 0.75
    assert agrees(found["storage/utilisation/MILL"], load / 2)
    assert agrees(found["storage/utilisation/LATHE"], 0.5)
    assert agrees(found["queue/mean_length/MILL"], erlang_c(2, load) * load / (2 - load))
    assert agrees(found["queue/mean_length/LATHE"], 0.5**2 / 0.5)
    assert agrees(found["routing/frequency/CHECK:TOLATHE"], 0.25)


def test_storage_with_outages(gpssmc):
    """Calls that meet an outage are lost and those under way go on, which is a Markov chain of six states."""
    model = LOSS.replace("Dial ", " GATE SV Lines,Lost\nDial ") + """
      GENERATE ,,,1
Up    ADVANCE  (Exponential(1,0,8))
      SUNAVAIL Lines
      ADVANCE  (Exponential(1,0,2))
      SAVAIL   Lines
      TRANSFER ,Up
"""
    rates = np.zeros((6, 6))
    for busy in range(3):
        rates[busy, busy + 3], rates[busy + 3, busy] = 1 / 8, 1 / 2
        if busy:
            rates[busy - 1, busy] = 1
            rates[busy, busy - 1] = rates[busy + 3, busy + 2] = busy / 1.5
    balance = np.vstack([(rates - np.diag(rates.sum(axis=1))).T, np.ones(6)])
    shares = np.linalg.lstsq(balance, [0] * 6 + [1], rcond=None)[0]
    found = metrics(gpssmc, gpssmc.write("m.gps", model), *STEADY)
    assert agrees(found["storage/availability/LINES"], 0.8)
    assert agrees(found["storage/utilisation/LINES"], shares @ [0, 0.5, 1, 0, 0.5, 1])


ROUTES = {
    "fraction": "Site TRANSFER .5,,Two",
    "lopsided": "Site TRANSFER .001,,Two",
    "own fraction": " ASSIGN Share,(100+800#(XN1@2))\nSite TRANSFER P$Share,,Two",
    "pick": "Site TRANSFER PICK,One,Three",
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_planted_bias_is_caught_in_a_million_decisions(gpssmc, route):
    model = gpssmc.write("m.gps", f" GENERATE 1\n{ROUTES[route]}\nOne TERMINATE 1\nTwo TERMINATE 1\n"
                                  "Three TERMINATE 1\n START 1000\n")
    fair = metrics(gpssmc, model)
    branch = fair["routing/frequency/SITE:TWO"]
    assert (branch["visits"], branch["verdict"]) == (10**6, "pass")
    assert branch["declared"] == pytest.approx({"lopsided": 0.001, "pick": 1 / 3}.get(route, 0.5))
    assert branch["taken"] == pytest.approx(1000 * fair["block/entries/TWO"]["estimate"])
    gpssmc.path = gpssmc.path.parent / "tests/runner/gpssmc_biased"
    assert metrics(gpssmc, model)["routing/frequency/SITE:TWO"]["verdict"] == "fail"
    assert "do not follow the declared" in gpssmc("run", model, "-q").stderr


def test_expect_catches_swapped_exits(gpssmc):
    expect = ("-n", 300, "--expect", "inspect:repair=12.5%")
    right = metrics(gpssmc, WORKSHOP, *expect)["routing/frequency/INSPECT:REPAIR"]
    assert (right["expected"], right["expect_verdict"]) == (0.125, "pass")
    model = gpssmc.write("m.gps", WORKSHOP.read_text().replace(".125,,Repair", ".125,Repair,Ship"))
    swapped = metrics(gpssmc, model, *expect, status=3)["routing/frequency/INSPECT:REPAIR"]
    assert (swapped["verdict"], swapped["expect_verdict"]) == ("pass", "fail")


def test_expect_needs_enough_replications(gpssmc):
    words = (WORKSHOP, "-n", 10, "--expect", "Inspect:Repair=0.125")
    assert summary(gpssmc, *words, status=3)["expectations"][0]["verdict"] == "inconclusive"
    assert summary(gpssmc, *words, "--tolerance", 0.05)["expectations"][0]["verdict"] == "pass"


def test_expect_of_an_exit_never_taken(gpssmc):
    check = summary(gpssmc, WORKSHOP, "-n", 10, "--expect", "7:Power=0.5", status=3)["expectations"][0]
    assert (check["branch"], check["estimate"], check["verdict"]) == ("INSPECT:POWER", 0, "fail")
    assert "INSPECT" in gpssmc("run", WORKSHOP, "--expect", "Ship:Repair=0.5", status=2).stderr
    assert "no block REPIAR" in gpssmc("run", WORKSHOP, "--expect", "Inspect:Repiar=0.5", status=2).stderr


def test_first_draws_are_uniform_and_seeds_share_nothing(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE ,,,8\n SAVEVALUE (N$Out+1),(Uniform(1,0,1))\nOut TERMINATE 1\n START 8\n")
    for seed in (1, 2):
        gpssmc("run", model, "-n", 20000, "--keep-samples", "all", "--seed", seed, "-o", f"{seed}.h5")
    draws = np.array([[samples(gpssmc, f"{seed}.h5", f"savevalue/value/{k}")[0] for k in range(1, 9)]
                      for seed in (1, 2)])
    assert min(stats.kstest(draw, "uniform").pvalue for draw in draws[0]) > 0.001
    assert len(np.unique(draws)) == draws.size
    series = np.vstack([draws[0, :, 1:], draws[0, :, :-1], draws[1, :, 1:]])
    assert np.abs(np.corrcoef(series) - np.eye(24)).max() < 4.5 / np.sqrt(20000)


def test_areas_before_and_after_a_warmup_add_up(gpssmc):
    model = gpssmc.write("m.gps", RESTLESS)
    windows = {"whole": ("--until", 50), "head": ("--until", 20), "rest": ("--until", 50, "--warmup", 20)}
    for name, words in windows.items():
        gpssmc("run", model, *words, "-n", 200, "-o", name)
    for metric in ("storage/utilisation/POOL", "queue/mean_length/1", "queue/mean_length/2"):
        whole, head, rest = (samples(gpssmc, name, metric) * samples(gpssmc, name, metric, "weights")
                             for name in windows)
        assert whole.sum() > 0 and whole == pytest.approx(head + rest)


def test_units_held_across_a_reset_count(gpssmc):
    model = "Pool STORAGE 4\n GENERATE ,,,1\n ENTER Pool,3\n ADVANCE 1000\n TERMINATE\n GENERATE 10\n TERMINATE 1\n"
    found = summary(gpssmc, gpssmc.write("m.gps", model + " START 1,NP\n RESET\n START 1\n"), "-n", 5)
    figures = found["scenarios"][0]["metrics"]["storage/utilisation/POOL"]
    assert (figures["ci_low"], figures["estimate"], figures["ci_high"]) == (0.75, 0.75, 0.75)
    assert "Measured after a warm-up, clock 10 to 20." in found["remarks"]
