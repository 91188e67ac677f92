"""What is legal but seldom meant draws one warning, at the place marked →; correct models draw none."""
import pytest
from reading import MODELS, ONE_TRANSACTION, assert_only_message, check

WARNINGS = [
    ("TRANSFER →Done\nDone BUFFER", "write TRANSFER ,DONE"),
    ("TRANSFER →.8,Done\nDone BUFFER", "goes to the next block; DONE gets the rest"),
    ("TRANSFER →1,,Done\nDone BUFFER", "1 is 0.1%"),
    ("TRANSFER ,Done\n→ADVANCE 1\nADVANCE 2\nDone BUFFER", "no transaction can reach"),
    ("→ADVANCE 1\nGENERATE 5", "enters a GENERATE"),
    ("Crew STORAGE 2\nENTER →Crew", "ENTER has no LEAVE"),
    ("QUEUE →Line\nDEPART Lane", "QUEUE has no DEPART"),
    ("SEIZE →Robot\nRELEASE Robor", "SEIZE has no RELEASE"),
    ("QUEUE Line\nDEPART →Q1", "this is the SNA Q"),
    ("ADVANCE (→Normal(1,10,5))", "negative once in 44 draws", "--negative-delay"),
    ("Mean EQU 10\nTime VARIABLE Normal(1,Mean,5)\nADVANCE →V$Time", "once in 44 draws"),
    ("ADVANCE 2,→5", "spread is larger", "if 2,5 has a decimal comma"),
    ("ADVANCE 10,→000", "separator of thousands"),
    ("ADVANCE 10\u00a0→000", "separator of thousands"),
    ("ADVANCE 7,→05", "decimal comma"),
    ("ADVANCE 5,(→Exponential(1,0,1))", "this is a spread"),
    ("SAVEVALUE Total,1\nADVANCE (→Total+1)", "never given a value", "did you mean X$TOTAL?"),
    ("Service FUNCTION RN1,D1\n1,5\nADVANCE →Service", "did you mean FN$SERVICE?"),
    ("Limit EQU 5\nTEST L Q1,→Limti", "did you mean LIMIT?"),
    ("Ready BVARIABLE Q1→'GE'1+Q2", "two orders"),
    ("Ready BVARIABLE Q1>1→&Q2>1", "two orders"),
    ("RMULT 7,→7", "equal seeds couple streams 1 and 2"),
    ("RMULT 7,,→2147483640", "antithetic seeds couple streams 1 and 3"),
    ("Fun FUNCTION RN1,D2\n.5,1/→.9,2", "stop short of 1"),
    ("Unused VARIABLE FN$→Missing", "no function named MISSING"),
    ("→Here RESET", "label of RESET is ignored"),
    ('EXPERIMENT Go() DoCommand(→"SEIZE Cpu");', "blocks cannot be added"),
]

CORRECT = [
    "TRANSFER .8,,Done\nDone BUFFER",
    "TRANSFER 0,Done\nGENERATE 5\nDone BUFFER",
    "Line EQU 3\nQUEUE Line\nDEPART 3",
    "ASSIGN 1,Line\nQUEUE Line\nDEPART P1",
    "SEIZE Cpu\nRETURN Cpu",
    "ASSIGN 1,Cpu\nTEST E P1,Cpu",
    "Jump TRANSFER ,(Jump+RN1@2+1)\nTERMINATE 1\nBUFFER",
    "TRANSFER SBR,Sub,1\nTERMINATE 1\nSub TRANSFER P,1,1",
    "ADVANCE (Normal(1,10,1))",
    "ADVANCE 5,5",
    "Ready BVARIABLE (Q1>1)&((Q2+1)>2^2)",
    "PROCEDURE Set() Delay = 2;\nPLUS (Set())\nADVANCE Delay",
    'EXPERIMENT Go() DoCommand("Crew STORAGE 2");\nENTER Crew\nLEAVE Crew',
]


@pytest.mark.parametrize("case", WARNINGS, ids=lambda case: case[0])
def test_warning(gpssmc, case):
    assert_only_message(gpssmc, ONE_TRANSACTION.format(case[0]), "warning", case[1:])


@pytest.mark.parametrize("lines", CORRECT)
def test_correct_model_is_silent(gpssmc, lines):
    assert check(gpssmc, ONE_TRANSACTION.format(lines), status=0) == []


@pytest.mark.parametrize("model", sorted(MODELS.glob("*.gps")), ids=lambda path: path.name)
def test_whole_model_is_silent(gpssmc, model):
    assert "warning" not in gpssmc("check", model).stderr


def test_last_block_falls_off(gpssmc):
    assert_only_message(gpssmc, "GENERATE 5\n→ADVANCE 1\n", "warning", ["runs off the end"])


def test_start_that_nothing_ends(gpssmc):
    assert_only_message(gpssmc, "GENERATE 5\nTERMINATE\n→START 1\n", "warning", ["nothing ends the START"])
    assert check(gpssmc, "GENERATE 5\nTERMINATE\nSTART 1\n", "--until", 100, status=0) == []


def test_missing_label_in_dead_code_is_no_error(gpssmc):
    found = check(gpssmc, "GENERATE 5\nTERMINATE 1\nTRANSFER ,Nowhere\n", status=0)
    assert [message.text.split("\n")[0] for message in found] == [
        "no transaction can reach this block", "no block is labelled NOWHERE"]


def test_normal_delay_is_judged_by_the_size_of_the_study(gpssmc):
    """Six deviations are passed once in 1.01e9 draws, and a replication makes 480 / 4 = 120."""
    model = "GENERATE 4\nADVANCE (Normal(1,6,1))\nTERMINATE\nGENERATE 480\nTERMINATE 1\nSTART 1\n"
    assert check(gpssmc, model, "-n", 1000, status=0) == []
    assert "about 120000000" in check(gpssmc, model, "-n", 1000000, status=0)[0].text
    assert check(gpssmc, model, "-n", 1000000, "--negative-delay", "redraw", status=0) == []
