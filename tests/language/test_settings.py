"""The names that --set takes, and the expressions of --ratio."""
from csv import DictReader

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


CLEARED = "{}\nGENERATE ,,,1\nSAVEVALUE Count+,1\nTERMINATE 1\nSTART 1\n"


def test_savevalue_that_a_clear_would_zero_cannot_be_set(gpssmc):
    done = gpssmc("report", gpssmc.write("model.gps", CLEARED.format("CLEAR")), "--set", "X$Count=5", status=1)
    assert "CLEAR on line 1" in done.stderr


@pytest.mark.parametrize("commands", ["CLEAR OFF", "CLEAR\nINITIAL X$Count,2"])
def test_savevalue_that_outlasts_a_clear(gpssmc, commands):
    assert savevalues(report_of(gpssmc, CLEARED.format(commands), "--set", "X$Count=5")) == {"COUNT": 6}


@pytest.mark.parametrize("points", ["0,0/Top,1", "0,0/1,Top"])
def test_point_of_a_continuous_function_cannot_be_set(gpssmc, points):
    model = gpssmc.write("model.gps", CLEARED.format(f"Top EQU 3\nRamp FUNCTION C1,C2\n{points}"))
    gpssmc("check", model)
    assert "--set and --sweep cannot change them" in gpssmc("check", model, "--set", "Top=4", status=1).stderr


@pytest.mark.parametrize("statement, name, warns", [
    ("Gap = 3;", "Gap", True), ('DoCommand("gap EQU 3");', "Gap", True),
    ('DoCommand(Catenate("Crew STORAGE ",4));', "Crew", True), ('DoCommand("LongGap EQU 3");', "Gap", False),
    ("Gap = 3;", "Crew", False)])
def test_experiment_that_overrides_a_setting(gpssmc, statement, name, warns):
    model = f"""Gap EQU 2
        Crew STORAGE 2
        EXPERIMENT Trial() BEGIN {statement} DoCommand("START 1"); END;
        GENERATE Gap
        TERMINATE 1
        CONDUCT Trial()"""
    stderr = gpssmc("check", gpssmc.write("model.gps", model), "--set", f"{name}=5").stderr
    assert ("the experiment may give it another" in stderr) == warns


def test_ratio_of_an_entity_that_is_named_only_as_a_value(gpssmc):
    model = "GENERATE ,,,1\nASSIGN 1,Bin\nSAVEVALUE P1,6\nTERMINATE 1\nSTART 1\n"
    csv = gpssmc("run", gpssmc.write("model.gps", model), "-n", 2, "--ratio", "Half=X$Bin/2", "--metric", "Half",
                 "--format", "csv").stdout
    assert [float(row["estimate"]) for row in DictReader(csv.splitlines())] == [3]
