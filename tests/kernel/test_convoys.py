"""Waking blocked neighbours as one changes no result.

Convoys never form in a model with a DISPLACE, so one that no transaction reaches gives the plain behaviour.
"""
import random

import pytest

from random_models import seeds
from studies import report_lines

DEFINITIONS = """\
Pool STORAGE 3
Coin FUNCTION RN2,D2
0.5,0/1,1
Crowd VARIABLE F1+F2+S$Pool
Either FUNCTION LS1,E2
0,F1/1,(P1@2+F2)
Shifting FUNCTION LS1,E2
0,F1/1,F2
Calls EQU 0
PROCEDURE Counted(Busy) BEGIN
    Calls = Calls + 1;
    RETURN Busy;
END;
"""
# Most are the same for everybody. The rest read the transaction, always or at times, draw, or have an effect.
TESTS = ["GATE NU 1", "GATE NU 2", "GATE LS 1", "GATE SNF Pool", "TEST L V$Crowd,3", "TEST E W$Hold,0",
         "TEST E (F1+LS1),0", "TEST E F*1,0", "TEST LE (S$Pool+P1),3", "TEST E FN$Either,0", "TEST GE M1,3",
         "TEST G (AC1@4),1", "TEST E (F1+FN$Coin),0", "TEST L (RN1#F2),100", "TEST E (Counted(F1)),0",
         "TEST E FN$Shifting,0"]
BEFORE = ["PRIORITY (RN1@2)", "PRIORITY (XN1@7=0)", "SPLIT 1", "TEST E P1,1,Skip{n}\n JOIN Club\nSkip{n} MARK",
          "ADVANCE 1", "ALTER Club,1,PR,(RN1@3)", "BUFFER", "ASSIGN 1,(1+RN1@2)"]
COMMANDS = ["START 1", "START 1", "START 1,NP", "RESET", "CLEAR", "STEP 45", "Pool STORAGE 4"]


def service(pick, n):
    number = pick([1, 2])
    claim, free = pick([(f"SEIZE {number}", f"RELEASE {number}"), ("ENTER Pool", "LEAVE Pool"),
                        ("ENTER Pool,P1", "LEAVE Pool,P1"), (f"PREEMPT {number},PR", f"RETURN {number}")])
    return f"{claim}\n ADVANCE {pick(['2', '3,2', '1', '0'])}\n {free}\n TRANSFER ,End{n}\n"


def stage(pick, n):
    text = f" {pick(BEFORE).format(n=n)}\n" * pick([0, 1])
    kind = pick(["test", "test", "both", "all", "tests", "holder"])
    if kind == "test":
        text += f" {pick(TESTS)}\n {service(pick, n)}"
    elif kind == "holder":
        text += f" SEIZE (3+XN1@5)\n {pick(TESTS)}\n RELEASE (3+XN1@5)\n {service(pick, n)}"
    elif kind == "tests":
        text += f" TRANSFER BOTH,,Other{n}\n {pick(TESTS)}\n {service(pick, n)}"
        text += f"Other{n} {pick(TESTS)}\n {service(pick, n)}"
    else:
        operands = f"BOTH,First{n},Other{n}" if kind == "both" else f"ALL,First{n},Other{n},4"
        text += f" TRANSFER {operands}\nFirst{n} {service(pick, n)} {service(pick, n)}Other{n} {service(pick, n)}"
    return text + f"End{n} SAVEVALUE Order,((X$Order#31+XN1)@1000003)\n"


def overloaded_model(seed):
    pick = random.Random(seed).choice
    text = DEFINITIONS + f" GENERATE {pick(['0.5', '1', '0.4,0.3', '(Exponential(1,0,0.7))'])}\n ASSIGN 1,(1+XN1@2)\n"
    text += "".join(stage(pick, n) for n in range(pick([1, 2, 3])))
    text += "Hold ADVANCE 1\n TERMINATE\n"
    text += f" GENERATE {pick(['3', '4,3'])}\n LOGIC I 1\n PREEMPT 3\n ADVANCE 1\n RETURN 3\n TERMINATE\n"
    text += f" GENERATE {pick(['20', '15,5'])}\n TERMINATE 1\n"
    return text + f" {pick(COMMANDS)}\n {pick(COMMANDS)}\n START 2\n"


@pytest.mark.parametrize("seed", seeds(60))
def test_convoys_change_nothing(gpssmc, seed):
    options = ["--seed", seed, *(["--engine", "native"] if seed % 10 == 0 else ["--trace"])]
    reports = []
    for last in ("INDEX 1,1", "DISPLACE 1,1"):
        model = gpssmc.write("overloaded.gps", f"{overloaded_model(seed)} {last}\n TERMINATE\n")
        reports.append([line.replace("DISPLACE", "INDEX") for line in report_lines(gpssmc("report", model, *options))])
    assert len(reports[0]) > 30 and reports[0] == reports[1]
