"""Precision on demand, warm-up, sweeps, comparisons and ratios. tests/stats/coverage.c measures their coverage."""
import h5py
import numpy as np
import pytest
from scipy import stats

from studies import LOSS, RESTLESS, WORKSHOP, agrees, attributes, differences, metrics, samples, summary

QUEUE = """
Load EQU      0.8
     GENERATE (Exponential(1,0,1))
     QUEUE    Line
     SEIZE    Desk
     DEPART   Line
     ADVANCE  (Exponential(1,0,Load))
     RELEASE  Desk
     TERMINATE
"""
ONCE = "Stock EQU 1\n GENERATE ,,,1\n SAVEVALUE Y,({})\n TERMINATE 1\n START 1\n"


def half_width(figures):
    return (figures["ci_high"] - figures["ci_low"]) / 2


def remarks(found):
    return " ".join(found["remarks"])


@pytest.mark.parametrize("precision, wanted", [("0.02", 0.02), ("0.2%", 0.01)])
def test_precision_stops_at_the_first_round_that_meets_it(gpssmc, precision, wanted):
    found = summary(gpssmc, gpssmc.write("m.gps", ONCE.format("Normal(1,5,0.4)")), "--precision", precision,
                    "--metric", "Y")
    values, size = samples(gpssmc, "m.h5", "savevalue/value/Y")[0], 128
    while stats.t.isf(0.025, size - 1) * stats.sem(values[:size]) > (
            0.002 * values[:size].mean() if "%" in precision else wanted):
        size += size // 4
    assert found["complete"] and found["replications"] == size > 1000


def test_precision_names_what_holds_it_back(gpssmc):
    model = gpssmc.write("m.gps", ONCE.format("Normal(1,5,1)"))
    words = (model, "--precision", 0.01, "--metric", "Y", "-o", "m.h5", "--resume")
    text = remarks(summary(gpssmc, *words, "-n", 2000, status=4))
    assert "savevalue/value/Y holds back" in text
    assert int(text.split("needs about ")[1].split()[0].replace(",", "")) == pytest.approx(196**2 - 2000, rel=0.1)
    gpssmc("run", *words)
    gpssmc("run", *words[:-3], "-o", "unbroken.h5")
    assert differences(gpssmc, "m.h5", "unbroken.h5") == []


def test_precision_waits_out_skewness(gpssmc):
    model = gpssmc.write("m.gps", ONCE.format("Uniform(1,0,1)<0.02"))
    found = summary(gpssmc, model, "--precision", 1, "--metric", "Y")
    assert found["replications"] >= 100 * stats.skew(samples(gpssmc, "m.h5", "savevalue/value/Y")[0]) ** 2 > 500


def test_constant_zero_and_undefined_metrics_do_not_hold_it_back(gpssmc):
    model = gpssmc.write("m.gps", "Idle STORAGE 1\n GENERATE 1\nSite TRANSFER 0,,Never\n TERMINATE 1\n"
                                  "Never TERMINATE\n START 3\n")
    found = summary(gpssmc, model, "--precision", "1%", "--metric", "*")
    assert 3000 <= found["replications"] < 3750 and "an event rarer than 1 run in" in remarks(found)
    plain = gpssmc.write("plain.gps", ONCE.format("1"))
    assert "--metric" in gpssmc("run", plain, "--precision", "1%", status=2).stderr


def test_precision_waits_for_a_declared_branch(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE 1\nSite TRANSFER .0005,,Rare\n TERMINATE 1\nRare TERMINATE 1\n START 1\n")
    assert metrics(gpssmc, model, "-n", 128)["routing/frequency/SITE:RARE"]["taken"] == 0
    assert metrics(gpssmc, model, "--precision", "50%")["routing/frequency/SITE:RARE"]["taken"] > 15


def test_a_rare_event_is_not_taken_for_a_constant(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE 1\nSite TRANSFER .003,,Bad\n TERMINATE 1\nBad SAVEVALUE Fail,1\n"
                                  " TERMINATE 1\n INITIAL X$Fail,0\n START 1\n")
    for seed in range(1, 9):
        found = metrics(gpssmc, model, "--seed", seed, "--precision", 0.0005, "--metric", "Fail")
        assert found["savevalue/value/FAIL"]["estimate"] == pytest.approx(0.003, abs=0.001)
        assert summary(gpssmc, model, "--seed", seed, "--sweep", "Site.A=0.004,0.0001", "--best", "min", "--delta",
                       0.001, "--metric", "Fail")["best"] == "SITE.A=0.0001"


def test_a_count_extends_a_study_that_has_its_precision(gpssmc):
    assert summary(gpssmc, WORKSHOP, "--precision", 0.05)["replications"] < 400
    assert summary(gpssmc, WORKSHOP, "-n", 400, "--resume")["replications"] == 400


def test_extending_a_study_keeps_the_warmup_of_an_unbroken_one(gpssmc):
    words = ("run", gpssmc.write("m.gps", QUEUE), "--until", 400, "--warmup", "auto")
    for count in (20, 1100):
        gpssmc(*words, "-n", count, "--resume")
    gpssmc(*words, "-n", 1100)
    assert differences(gpssmc, "m.h5", "m.2.h5") == []


def test_automatic_warmup_removes_the_bias(gpssmc):
    words = (gpssmc.write("m.gps", QUEUE), "--until", 800, "-n", 3000)
    assert not agrees(metrics(gpssmc, *words)["queue/mean_length/LINE"], 3.2)
    found = summary(gpssmc, *words, "--warmup", "auto", "-o", "auto.h5")
    assert agrees(found["scenarios"][0]["metrics"]["queue/mean_length/LINE"], 3.2)
    assert 100 <= found["warmup"] <= 400 and f"clock {found['warmup']:g} to 800" in remarks(found)
    assert "settled last" in remarks(found) and "too short" not in remarks(found)
    gpssmc("run", *words, "--warmup", found["warmup"], "-o", "fixed.h5")
    assert differences(gpssmc, "auto.h5", "fixed.h5") == ["warmup"]


def test_automatic_warmup_of_runs_that_end_by_count(gpssmc):
    model = gpssmc.write("m.gps", QUEUE.replace("TERMINATE", "TERMINATE 1"))
    found = summary(gpssmc, model, "--start", 2000, "--warmup", "auto", "-n", 400)
    assert 0 < found["warmup"] < 1000 and agrees(found["scenarios"][0]["metrics"]["facility/utilisation/DESK"], 0.8)


@pytest.mark.parametrize("load, until, warning", [(1.1, 500, "never settles"), (0.85, 200, "too short")])
def test_automatic_warmup_warns(gpssmc, load, until, warning):
    words = (gpssmc.write("m.gps", QUEUE), "--set", f"Load={load}", "--until", until, "--warmup", "auto")
    assert warning in remarks(summary(gpssmc, *words))
    assert warning in gpssmc("run", *words, "-q").stderr


def test_a_sweep_point_is_the_model_edited_by_hand(gpssmc):
    gpssmc("run", gpssmc.write("m.gps", RESTLESS), "-n", 90, "--sweep", "Pool=1,3", "--sweep", "Split1.A=0.1:0.3:0.1",
           "--set", "pace=2", "--set", "X$Seen=50")
    edited = RESTLESS.replace("STORAGE  2", "STORAGE 3").replace(".002", ".2").replace("EQU      3", "EQU 2")
    gpssmc("run", gpssmc.write("edited.gps", edited.replace("Seen,5", "Seen,50")), "-n", 90)
    with h5py.File(gpssmc.folder / "m.h5") as file:
        assert list(file["run/duration/scenario"].asstr())[3:] == [f"POOL=3,SPLIT1.A=0.{k}" for k in (1, 2, 3)]
    for metric in ("storage/utilisation/POOL", "savevalue/value/SEEN", "block/entries/ODD"):
        assert (samples(gpssmc, "m.h5", metric)[4] == samples(gpssmc, "edited.h5", metric)[0]).all()


def test_a_misspelt_name_is_an_error_before_anything_runs(gpssmc):
    done = gpssmc("run", WORKSHOP, "--sweep", "Machine=1:3", status=1)
    assert "MACHINES" in done.stderr.upper() and not list(gpssmc.folder.iterdir())


def test_common_random_numbers_narrow_a_difference(gpssmc):
    first, second = (scenario["metrics"]["storage/utilisation/MACHINES"]
                     for scenario in summary(gpssmc, WORKSHOP, "-n", 200, "--sweep", "Machines=7,8")["scenarios"])
    assert second["difference"] == pytest.approx(second["estimate"] - first["estimate"])
    assert second["difference_ci_high"] - second["difference"] < half_width(second) / 5


def test_control_variates_are_a_least_squares_fit(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE ,,,1\n SAVEVALUE U,(Uniform(1,0,1))\n SAVEVALUE V,(Exponential(1,0,2))\n"
                                  " SAVEVALUE Y,(X$U#X$V+X$U^2)\n TERMINATE 1\n START 1\n")
    found = metrics(gpssmc, model, "-n", 1000, "--control-variates")["savevalue/value/Y"]
    u, v, y = (samples(gpssmc, "m.h5", f"savevalue/value/{name}")[0] for name in "UVY")
    design = np.column_stack([np.ones(1000), u - 0.5, v - 2])
    fit, squares = np.linalg.lstsq(design, y, rcond=None)[:2]
    error = np.sqrt(squares[0] / 997 * np.linalg.inv(design.T @ design)[0, 0])
    assert (found["estimate"], found["std_error"], found["plain_estimate"]) == pytest.approx((fit[0], error, y.mean()))
    assert half_width(found) == pytest.approx(stats.t.isf(0.025, 997) * error)


def test_control_variates_cut_a_utilisations_variance_and_leave_routing_alone(gpssmc):
    model = QUEUE.replace("     TERMINATE", "Site TRANSFER .3,,Out\n ADVANCE\nOut TERMINATE")
    found = metrics(gpssmc, gpssmc.write("m.gps", model), "--set", "Load=0.5", "--until", 3000, "--warmup", 100,
                    "-n", 200, "--control-variates")
    busy, branch = found["facility/utilisation/DESK"], found["routing/frequency/SITE:OUT"]
    assert agrees(busy, 0.5) and half_width(busy) < (busy["plain_ci_high"] - busy["plain_ci_low"]) / 2 / 10
    assert (branch["estimate"], branch["ci_low"]) == (branch["plain_estimate"], branch["plain_ci_low"])
    assert "No control variate applies" in gpssmc("run", "m.gps", "--until", 9, "-n", 9, "--control-variates").stdout


def test_simultaneous_intervals_are_bonferronis(gpssmc):
    found = summary(gpssmc, WORKSHOP, "-n", 40, "--sweep", "Gap=4,5", "--metric", "storage/util*", "--simultaneous")
    figures = found["scenarios"][1]["metrics"]["storage/utilisation/BENCHES"]
    assert half_width(figures) == pytest.approx(stats.t.isf(0.025 / 6, 39) * figures["std_error"])


@pytest.mark.parametrize("goal, best", [("min", "STOCK=5"), ("max", "STOCK=10")])
def test_best_drops_losers_early(gpssmc, goal, best):
    words = (gpssmc.write("m.gps", ONCE.format("(Exponential(1,0,5.2)-Stock)^2")), "--sweep", "Stock=1:10",
             "--best", goal, "--delta", 0.5, "--metric", "Y")
    found = summary(gpssmc, *words, "-j", 1)
    assert found["best"] == best
    assert sum(scenario["replications"] for scenario in found["scenarios"]) < 5 * found["replications"]
    assert "still in contention" in remarks(summary(gpssmc, *words, "-n", 150, "-o", "cut.h5", status=4))
    gpssmc("run", *words, "-o", "cut.h5", "--resume", "-j", 7)
    assert differences(gpssmc, "m.h5", "cut.h5") == []


def test_best_with_precision_goes_on_with_the_winner_alone(gpssmc):
    found = summary(gpssmc, gpssmc.write("m.gps", ONCE.format("Normal(1,Stock,1)")), "--sweep", "Stock=1:3", "--best",
                    "max", "--delta", 0.1, "--metric", "Y", "--precision", 0.05)
    assert [scenario["replications"] for scenario in found["scenarios"]][:2] == [128, 128]
    assert half_width(found["scenarios"][2]["metrics"]["savevalue/value/Y"]) <= 0.05


def test_best_ends_among_equals_and_needs_one_metric(gpssmc):
    words = (gpssmc.write("m.gps", ONCE.format("RN1")), "--sweep", "Stock=1:3", "--best", "min", "--delta", 1)
    assert summary(gpssmc, *words, "--metric", "Y")["best"] == "STOCK=1"
    assert "matches both" in gpssmc("run", *words, "--metric", "block/*", status=2).stderr


def test_a_ratio_is_pooled(gpssmc):
    found = metrics(gpssmc, gpssmc.write("m.gps", LOSS), "--until", 3, "-n", 2000, "--ratio", "Loss = N$Lost/N$Dial")
    lost, dialled = (samples(gpssmc, "m.h5", f"block/entries/{name}")[0] for name in ("LOST", "DIAL"))
    ratio = found["run/ratio/LOSS"]
    assert (dialled == 0).any() and ratio["estimate"] == lost.sum() / dialled.sum()
    assert ratio["replication_mean"] == pytest.approx(np.mean(lost[dialled > 0] / dialled[dialled > 0]))


def test_holm_spans_sites_and_scenarios(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE 1\nOne TRANSFER .3,,Two\n ADVANCE\nTwo TRANSFER .6,,Out\n ADVANCE\n"
                                  "Out TERMINATE 1\n START 50\n")
    found = [scenario["metrics"][f"routing/frequency/{branch}"] for branch in ("ONE:TWO", "TWO:OUT")
             for scenario in summary(gpssmc, model, "--sweep", "One.A=0.2,0.4")["scenarios"]]
    found.sort(key=lambda figures: figures["p_value"])
    adjusted = np.maximum.accumulate([min(1, (4 - rank) * each["p_value"]) for rank, each in enumerate(found)])
    assert [each["p_holm"] for each in found] == pytest.approx(adjusted)


def test_everything_combines(gpssmc):
    words = (gpssmc.write("m.gps", LOSS), "--until", 50, "--warmup", "auto", "--sweep", "Lines=1:4", "--ratio",
             "Loss=N$Lost/N$Dial", "--metric", "Loss", "--best", "min", "--delta", 0.01, "--precision", "3%",
             "--control-variates", "--simultaneous", "--keep-going")
    for threads in (1, 7):
        assert summary(gpssmc, *words, "-j", threads, "-o", f"{threads}.h5")["best"] == "LINES=4"
    assert attributes(gpssmc, "7.h5")["complete"] == 1 and differences(gpssmc, "1.h5", "7.h5") == []
