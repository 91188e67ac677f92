"""The names that --set takes, and the expressions of --ratio."""
import pytest
from reading import entries, report_of, savevalues, section

MODEL = """
Delay   EQU      2
Chance  EQU      0.5
Crew    EQU      1
Crew    STORAGE  3
Fixed   EQU      7
        INITIAL  X$Stock,10
        GENERATE ,,,50
Work    ADVANCE  Delay
        ENTER    Crew
        LEAVE    Crew
Inspect TRANSFER 250,,Redo
        TRANSFER Chance,,Redo
        TRANSFER (1-Chance),,Done
Redo    SAVEVALUE Fixed+,1
Done    SAVEVALUE Clock,C1
        SAVEVALUE Count+,1
        TERMINATE 1
        START    50
"""


@pytest.mark.parametrize("setting, savevalue, value", [
    ("Delay=6", "CLOCK", 6), ("work.a=4.5", "CLOCK", 4.5), ("X$Stock=3", "STOCK", 3), ("X$Count=100", "COUNT", 150),
    ("X4=9", "4", 9)])
def test_setting(gpssmc, setting, savevalue, value):
    assert savevalues(report_of(gpssmc, MODEL, "--set", setting))[savevalue] == value


def test_capacity_rather_than_number(gpssmc):
    assert section(report_of(gpssmc, MODEL, "--set", "Crew=8"), "STORAGE    ")[0][:2] == ["CREW", "8"]


def test_added_initial_follows_the_equ_that_numbers_it(gpssmc):
    report = report_of(gpssmc, MODEL, "--set", "X$Fixed=100", "--set", "Inspect.A=1")
    assert savevalues(report)["FIXED"] == 150


@pytest.mark.parametrize("chance, counts", [(1, [50, 0, 50]), (0, [50, 50, 0])])
def test_a_fraction_of_one_means_always(gpssmc, chance, counts):
    assert entries(report_of(gpssmc, MODEL, "--set", "Inspect.A=0", "--set", f"Chance={chance}"))[5:8] == counts


@pytest.mark.parametrize("option, text, cause", [
    ("--set", "Dealy=1", "did you mean DELAY?"),
    ("--set", "Stock=1", "did you mean X$STOCK?"),
    ("--set", "X$Stok=1", "did you mean STOCK?"),
    ("--set", "Work=1", "WORK.A"),
    ("--set", "Wrok.A=1", "did you mean WORK?"),
    ("--set", "Work.C=1", "no operand C"),
    ("--set", "Inspect.A=1.5", "from 0 to 1"),
    ("--set", "Crew=2.5", "whole number"),
    ("--ratio", "Loss=N$Redo", "divided by"),
    ("--ratio", "Loss=N$Redo+1/N$Work", "in parentheses"),
    ("--ratio", "Loss=N$Rdeo/N$Work", "did you mean REDO?"),
    ("--ratio", "Loss=X$Cuont/N$Work", "did you mean COUNT?"),
    ("--ratio", "Loss=Count/N$Work", "did you mean X$COUNT?"),
    ("--ratio", "Loss=P1/N$Work", "no transaction is active")])
def test_refusal(gpssmc, option, text, cause):
    done = gpssmc("run", gpssmc.write("model.gps", MODEL), option, text, status=None)
    assert done.returncode in (1, 2) and cause in done.stderr


def test_name_defined_twice_cannot_be_set(gpssmc):
    done = gpssmc("report", gpssmc.write("model.gps", MODEL + "Delay EQU 3\n"), "--set", "Delay=1", status=1)
    assert "on lines 2 and 20" in done.stderr
