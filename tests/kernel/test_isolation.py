"""A replication inherits nothing from those that its thread ran before."""
import numpy as np
import pytest

from studies import Result, assert_same_bits, study

# Changes every kind of state, by amounts that differ among replications, and ends with all of it dirty.
RESTLESS = """
Rate    EQU       1
Level   EQU       0
Level   INTEGRATE (Rate-Level/5),3,Cross
Pool    STORAGE   3
Grid    MATRIX    ,2,3
Ages    TABLE     M1,0,2,5
Waits   QTABLE    Line,0,1,4
Gap     VARIABLE  Exponential(1,0,2)
Size    FUNCTION  RN2,D2
0.5,1/1,2
        INITIAL   X$Total,10
PROCEDURE Drift() BEGIN
    Rate = Rate + Uniform(3,-0.1,0.1);
    Grid[2,3] = Grid[2,3] + Normal(4,Level,1);
    Story = Right(Catenate(Story, RN5), 12);
END;
EXPERIMENT Twice() BEGIN
    Story = "";
    DoCommand("START 30,NP");
    DoCommand(Catenate("Pool STORAGE ", 3 + RN1 @ 3));
    DoCommand(Catenate("RMULT ", 1 + RN1));
    DoCommand(PolyCatenate("Fresh", RN1 @ 2, " STORAGE 1"));
    IF (RN1 < 500) THEN DoCommand("Gap VARIABLE Exponential(1,0,3)");
    IF (RN1 < 500) THEN DoCommand("Grid MATRIX ,3,3");
    IF (RN1 < 500) THEN DoCommand("CLEAR OFF"); ELSE DoCommand("RESET");
    DoCommand("START 30,NP");
END;
        GENERATE  V$Gap
        PRIORITY  (RN1@3)
        ASSIGN    (1+RN1@5)+,1
        ASSIGN    Need,FN$Size
        QUEUE     (1+RN1@30)
        QUEUE     Line
        ENTER     Pool,P$Need
        DEPART    Line
        JOIN      Club
        JOIN      Codes,(RN1@9)
        SPLIT     1,Child
        SEIZE     Desk
        ADVANCE   1,1
        RELEASE   Desk
Meet    ASSEMBLE  2
        LEAVE     Pool,(SC$Pool#0+1)
        TEST E    P$Need,2,Note
        LEAVE     Pool
Note    PLUS      (Drift())
        SAVEVALUE Total+,(Value(Story)/1e12+GT$Club+GN$Codes+XN1)
        TABULATE  Ages
        OPEN      ("notes.txt")
        READ      Line_Read,,Blank
        SAVEVALUE Total+,P$Line_Read
Blank   WRITE     AC1
        CLOSE
        TRANSFER  PICK,Rest,Done
Rest    LINK      Park,P$Need
Wait    GATE LS   Door
Done    TERMINATE 1
Child   ADVANCE   (DUniform(1,0,2))
        TRANSFER  ,Meet
Cross   SAVEVALUE Crossings+,1
        TERMINATE
        GENERATE  5,4
        LOGIC I   Door
        UNLINK    Park,Wait,1
        FUNAVAIL  Desk
        SUNAVAIL  Pool
        ADVANCE   1,1
        FAVAIL    Desk
        SAVAIL    Pool
        TERMINATE 1
        CONDUCT   Twice()
"""
REPLICATIONS = 12


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_replication_alone_equals_replication_in_a_batch(gpssmc, engine):
    gpssmc.write("notes.txt", "5\n")
    model = gpssmc.write("restless.gps", RESTLESS)
    batch = study(gpssmc, model, "-n", REPLICATIONS, "--engine", engine)["samples"]
    assert len(np.unique(batch["savevalue/value/TOTAL"])) == REPLICATIONS
    for k in range(1, REPLICATIONS + 1):
        gpssmc("run", model, "-q", "-n", REPLICATIONS, "--shard", f"{k}/{REPLICATIONS}", "-o", f"{k}.h5")
        alone = Result(gpssmc.folder / f"{k}.h5")["samples"]
        assert alone.keys() <= batch.keys()
        for metric, values in batch.items():
            if metric in alone:
                assert values[:, k - 1].tobytes() == alone[metric][:, 0].tobytes(), (k, metric)
            else:
                assert not np.nan_to_num(values[:, k - 1]).any(), (k, metric)


def test_report_replays_the_replication(gpssmc):
    model = gpssmc.write("restless.gps", RESTLESS)
    totals = study(gpssmc, model, "-n", REPLICATIONS)["samples"]["savevalue/value/TOTAL"][0]
    rows = [line.split() for line in gpssmc("report", model, "--replication", 7).stdout.splitlines()]
    assert ["TOTAL", "0", f"{totals[6]:.3f}"] in rows


def test_threads_change_no_bit(gpssmc):
    model = gpssmc.write("restless.gps", RESTLESS)
    assert_same_bits(study(gpssmc, model, "-n", 200), study(gpssmc, model, "-n", 200, "-j", 7))
