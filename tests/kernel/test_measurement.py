"""--warmup, RESET and --until divide one history without losing or counting anything twice."""
import numpy as np

from studies import study

# The queue Late comes into being only after the warm-up.
WORKSHOP = """
Pool    STORAGE   5
Waits   QTABLE    Line,0,2,6
        GENERATE  (Exponential(1,0,4))
        ASSIGN    Need,(DUniform(1,1,3))
        QUEUE     Line
        ENTER     Pool,P$Need
        DEPART    Line
Again   LINK      Park,FIFO,Work
Work    SEIZE     Desk
        ASSIGN    Job,(Uniform(1,0,3))
        ADVANCE   P$Job
        RELEASE   Desk
        SAVEVALUE Served+,P$Job
        UNLINK    Park,Work,1
Check   TRANSFER  .3,,Again
        LEAVE     Pool,P$Need
        TEST G    AC1,150,Done
        QUEUE     Late
Done    TERMINATE
        GENERATE  20,10,,8
        PREEMPT   Desk
        SUNAVAIL  Pool
        ADVANCE   2
        SAVAIL    Pool
        RETURN    Desk
        SAVEVALUE Served+,2
        TERMINATE
        GENERATE  100
        TERMINATE 1
"""
AREAS = ["storage/utilisation/POOL", "storage/availability/POOL", "storage/mean_content/POOL",
         "facility/utilisation/DESK", "queue/mean_length/LINE", "queue/mean_length/LATE",
         "userchain/mean_length/PARK", "table/mean/WAITS", "table/frequency/WAITS:1",
         "routing/frequency/CHECK:AGAIN", "block/transit_time/DONE"]


def numerator(result, metric):
    if metric not in result["samples"]:
        return 0
    return np.nan_to_num(result["samples"][metric]) * result["weights"][metric]


def test_warmup_measures_as_reset_does(gpssmc):
    warmed = study(gpssmc, WORKSHOP + "  START 3\n", "-n", 100, "--warmup", 100)["samples"]
    reset = study(gpssmc, WORKSHOP + "  START 1,NP\n  RESET\n  START 2\n", "-n", 100)["samples"]
    assert warmed.keys() == reset.keys()
    for metric in reset:
        np.testing.assert_allclose(warmed[metric], reset[metric], rtol=1e-9, atol=1e-12, err_msg=metric)


def test_areas_add_up(gpssmc):
    whole, early, late = (study(gpssmc, WORKSHOP, "-n", 100, *options) for options in (
        ["--until", 280], ["--until", 77], ["--warmup", 77, "--until", 280]))
    for metric in AREAS:
        assert np.any(numerator(late, metric) > 0)
        np.testing.assert_allclose(numerator(early, metric) + numerator(late, metric), numerator(whole, metric),
                                   rtol=1e-9, atol=1e-9, err_msg=metric)
    for metric in ("queue/max_length/LINE", "storage/max_content/POOL", "userchain/max_length/PARK"):
        assert np.array_equal(np.maximum(early["samples"][metric], late["samples"][metric]),
                              whole["samples"][metric])


def test_warmup_changes_no_report(gpssmc):
    ratios = [word for i, sna in enumerate("C1 QA$Line QM$Line QZ$Line FR$Desk SC$Pool TD$Waits N$Check".split())
              for word in ("--ratio", f"SNA_{i}={sna}/1")]
    plain, warmed = (study(gpssmc, WORKSHOP, "-n", 50, "--until", 280, *ratios, *options)["samples"]
                     for options in ([], ["--warmup", 77]))
    for i in range(8):
        assert np.array_equal(plain[f"run/ratio/SNA_{i}"], warmed[f"run/ratio/SNA_{i}"])


def test_busy_time_is_the_sum_of_the_holding_times(gpssmc):
    """Arrivals stop early, so that no job is cut off by the end."""
    model = WORKSHOP.replace("(Exponential(1,0,4))", "(Exponential(1,0,4)),,,50")
    result = study(gpssmc, model, "-n", 100, "--until", 2000)
    np.testing.assert_allclose(numerator(result, "facility/utilisation/DESK"),
                               result["samples"]["savevalue/value/SERVED"], rtol=1e-10)
