"""Queueing systems whose steady state is known exactly."""
from math import exp, factorial

from studies import assert_estimates, study


def steady_state(gpssmc, model):
    return study(gpssmc, model, "-n", 40, "--warmup", 500, "--until", 20_500)


def test_preemptive_resume_priorities(gpssmc):
    """M/G/1 with two classes and constant service, which would show any error in a residual time.

    A victim is restored before the delay chain is served, so urgent jobs queue outside and preempt in turn.
    """
    model = """
        GENERATE  (Exponential(1,0,4)),,,,1
        SEIZE     Turn
        PREEMPT   Desk,PR
        ADVANCE   1
        RETURN    Desk
        RELEASE   Turn
Urgent  TERMINATE
        GENERATE  (Exponential(1,0,5))
        SEIZE     Desk
        ADVANCE   2
        RELEASE   Desk
Routine TERMINATE
"""
    urgent_load, load = 0.25, 0.65
    urgent_residual, residual = 0.25 / 2, (0.25 + 0.2 * 4) / 2
    assert_estimates(steady_state(gpssmc, model), {
        "block/transit_time/URGENT": 1 + urgent_residual / (1 - urgent_load),
        "block/transit_time/ROUTINE": (2 + residual / (1 - load)) / (1 - urgent_load),
        "facility/utilisation/DESK": load}, 0.01)


def test_last_come_preempts(gpssmc):
    """Under LCFS with resumption the mean stay is E[S] / (1 - load), whatever the law of the service."""
    model = """
        GENERATE  (Exponential(1,0,2.5))
        PRIORITY  XN1
        PREEMPT   Desk,PR
        ADVANCE   1.5,1
        RETURN    Desk
Done    TERMINATE
"""
    assert_estimates(steady_state(gpssmc, model), {"block/transit_time/DONE": 1.5 / (1 - 0.6)}, 0.01)


def test_fork_and_join(gpssmc):
    """Two M/M/1 branches (Nelson and Tantawi 1988)."""
    model = """
        GENERATE  (Exponential(1,0,2))
        SPLIT     1,,Branch
        SEIZE     P$Branch
        ADVANCE   (Exponential(1,0,1))
        RELEASE   P$Branch
        ASSEMBLE  2
Done    TERMINATE
"""
    load = 0.5
    assert_estimates(steady_state(gpssmc, model), {"block/transit_time/DONE": (12 - load) / 8 / (1 - load)}, 0.01)


def test_gather_waits_for_the_slowest(gpssmc):
    """The mean of the largest of five exponentials is the fifth harmonic number."""
    model = """
        GENERATE  10
        SPLIT     4
        ADVANCE   (Exponential(1,0,1))
        GATHER    5
Done    TERMINATE
"""
    assert_estimates(steady_state(gpssmc, model), {"block/transit_time/DONE": 137 / 60}, 0.01)


def test_user_chain_serves_the_shortest_first(gpssmc):
    """Cobham's formula for priorities without preemption: jobs of 1 and 3, each at rate 0.15."""
    model = """
Size    FUNCTION  RN1,D2
0.5,1/1,3
        GENERATE  (Exponential(1,0,1/0.3))
        ASSIGN    Job,FN$Size
        QUEUE     P$Job
        LINK      Park,P$Job,Work
Work    DEPART    P$Job
        ADVANCE   P$Job
        UNLINK    Park,Work,1
        TERMINATE
"""
    residual = 0.15 * (1 + 9) / 2
    short, long = residual / (1 - 0.15), residual / (1 - 0.15) / (1 - 0.6)
    assert_estimates(steady_state(gpssmc, model), {"queue/mean_wait/1": short, "queue/mean_wait/3": long,
                                                   "userchain/mean_length/PARK": 0.15 * (short + long)}, 0.015)


def test_breakdowns(gpssmc):
    """M/M/1 whose server fails whether busy or not, and resumes (White and Christie 1958)."""
    model = """
        GENERATE  (Exponential(1,0,2.5))
        SEIZE     Desk
        ADVANCE   (Exponential(1,0,1))
        RELEASE   Desk
Done    TERMINATE
        GENERATE  ,,,1
Again   ADVANCE   (Exponential(1,0,8))
        FUNAVAIL  Desk
        ADVANCE   (Exponential(1,0,2))
        FAVAIL    Desk
        TRANSFER  ,Again
"""
    arrival, down, repair = 0.4, 0.2, 2
    response = (1 + down * (1 - down) * repair) / (1 - down - arrival)
    assert_estimates(steady_state(gpssmc, model),
                     {"block/transit_time/DONE": response, "facility/utilisation/DESK": arrival}, 0.015)


def test_refusing_test_as_a_multiserver_queue(gpssmc):
    """Erlang's delay formula for three servers at a load of 2, built from a retry chain."""
    model = """
        GENERATE  (Exponential(1,0,2))
        QUEUE     Line
        TEST L    W$Work,3
        DEPART    Line
Work    ADVANCE   (Exponential(1,0,4))
        TERMINATE
"""
    busy = 2 ** 3 / factorial(3) * 3
    waits = busy / (busy + sum(2 ** k / factorial(k) for k in range(3)))
    assert_estimates(steady_state(gpssmc, model),
                     {"queue/mean_wait/LINE": waits * 4, "queue/zero_fraction/LINE": 1 - waits}, 0.02)


def test_transfer_all_as_ordered_hunting(gpssmc):
    """Trunk k carries the load that Erlang's loss formula takes off between k - 1 trunks and k."""
    trunks = "".join(f"""
Line{k}   SEIZE     {k}
        ADVANCE   2,1
        RELEASE   {k}
        TERMINATE""" for k in (1, 2, 3))
    model = f"  GENERATE (Exponential(1,0,1))\nHunt TRANSFER ALL,Line1,Lost,4{trunks}\nLost TERMINATE\n"
    loss = [2 ** n / factorial(n) / sum(2 ** k / factorial(k) for k in range(n + 1)) for n in range(4)]
    truths = {f"facility/utilisation/{k}": 2 * (loss[k - 1] - loss[k]) for k in (1, 2, 3)}
    assert_estimates(steady_state(gpssmc, model), {**truths, "routing/frequency/HUNT:LOST": loss[3]}, 0.01)


def test_reneging_by_displace(gpssmc):
    """With patience as long as service, everybody leaves at rate 1, so the number present is Poisson."""
    model = """
        GENERATE  (Exponential(1,0,1))
        QUEUE     Present
        ASSIGN    Customer,XN1
        SPLIT     1,Timer
        JOIN      Waiting,XN1
        SEIZE     Desk
        REMOVE    Waiting,,XN1
        ADVANCE   (Exponential(1,0,1))
        RELEASE   Desk
Gone    DEPART    Present
        TERMINATE
Timer   ADVANCE   (Exponential(1,0,1))
        REMOVE    Waiting,,P$Customer,,,Late
        DISPLACE  P$Customer,Gone
Late    TERMINATE
"""
    assert_estimates(steady_state(gpssmc, model),
                     {"queue/mean_length/PRESENT": 1, "facility/utilisation/DESK": 1 - exp(-1)}, 0.01)
