"""What statements and expressions mean, by values worked out by hand."""
import pytest
from reading import MODELS, ONE_TRANSACTION, entries, report_of, savevalues

EXPRESSIONS = {
    "2+3#4": 14, "2^3^2": 512, "-2^2": 4, "2^-1": 0.5, "10-4-3": 3, "24/4/2": 3, "7/2": 3.5, "7\\2#2": 6,
    "7@4#2": 7, "1+7@4": 4, "2--3": 5, "1+1>1": 1, "1<2=1": 1, "0&0|1": 1, "1|0&0": 1, "~0+1": 2, "'NOT'2^0": 0,
    "3'ge'3": 1, "3'G'3": 0, "3'L'3": 0, "3'LE'3": 1, "3'NE'3": 0, "3'E'3": 1, "3/=4": 1, "3!=3": 0, "3>=4": 0,
    "3<=4": 1, "(1)'AND'(0)": 0, "(1)'OR'(0)": 1, ".5+1.+1.1e3+1E-1": 1101.6, " Sqr ( 16 ) ": 4,
    'Catenate("a""b;\\","c")': 'a"b;\\c', 'DataType(2#3)': "INTEGER", 'DataType(6/3)': "REAL",
    'DataType(2+1.0)': "REAL", 'DataType(-2)': "INTEGER", "DataType(UNSPECIFIED)": "UNSPECIFIED", '"12ab"+1': 13,
}


def value_of(gpssmc, operand, setup=""):
    return savevalues(report_of(gpssmc, ONE_TRANSACTION.format(f"{setup}\nSAVEVALUE Result,{operand}")))["RESULT"]


def test_expressions(gpssmc):
    lines = "\n".join(f"SAVEVALUE {i},({text})" for i, text in enumerate(EXPRESSIONS, 1))
    found = savevalues(report_of(gpssmc, ONE_TRANSACTION.format(lines)))
    assert dict(zip(EXPRESSIONS, found.values())) == EXPRESSIONS


@pytest.mark.parametrize("operand, value", {
    "P1": 2, "*1": 2, "P$Two": 2, "*Two": 2, "*$Two": 2, "P*1": 7, "X2": 9, "X*1": 9, "X*Two": 9, "X*$Two": 9,
    "(18/*1)": 9, "MX$Grid(P1,1)": 5, "MX$Grid(*1,1)": 5, "(Grid[1+1,1])": 5, "MX*Which(2,1)": 5, "-3": -3,
    "N$Here": 1, "(Here+1)": 3}.items())
def test_forms_of_operand(gpssmc, operand, value):
    setup = ("Grid MATRIX ,2,2\nINITIAL MX$Grid(2,1),5\nINITIAL X2,9\n"
             "Here ASSIGN 1,2\nASSIGN 2,7\nASSIGN Two,2\nASSIGN Which,Grid")
    assert value_of(gpssmc, operand, setup) == value


def test_spellings_of_statements(gpssmc):
    model = """10 ***** a numbered comment
        * an indented comment
        SIMULATE
        start 1
        /* a comment
           of two lines */
generate,,,1;touching
020 First advance(2)
        ADVANCE 3,
        ADVANCE
        TEST E,C1,5
        TRANSFER 0 Cpu Never
Never   TERMINATE 0
   Cpu  SEIZE Cpu
        RELEASE Cpu
        TRANSFER,Last,,
Last    TERMINATE 1"""
    assert entries(report_of(gpssmc, model)) == [1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1]


@pytest.mark.parametrize("name", ["RN_a", "N1Q", "A11", "K1", "T", "Q", "QU1", "OUT", "Value", "Left", "Count"])
def test_free_names(gpssmc, name):
    assert value_of(gpssmc, f"X${name}", f"SAVEVALUE {name},4") == 4


def test_optional_operator_is_told_from_a_name(gpssmc):
    assert value_of(gpssmc, "GT$E", "JOIN E\nREMOVE E\nJOIN E\nREMOVE G E,ALL,,PR,0") == 1


@pytest.mark.parametrize("data", [
    "0,0/2,10/4,-10", "0,0/2,10\n4,-10", "0,0/\n  2,10/ ; note\n\n* note\n/4,-10", "0, 0 / 2, 10 / 4, -10",
    "0,0/2,Peak/4,-10"])
def test_function_data(gpssmc, data):
    assert value_of(gpssmc, "FN$Tent", f"Peak EQU 10\nTent FUNCTION 2.5,C3\n{data}\n100 Next BUFFER") == 5


def test_function_shape_that_reads_as_an_sna(gpssmc):
    assert value_of(gpssmc, "FN$Only", "Only FUNCTION 1,M1\n1,(2#PR+3)") == 3


def test_parentheses_make_a_function_a_spread(gpssmc):
    setup = "Zero FUNCTION 1,D1\n1,0\nADVANCE 5,{}"
    assert value_of(gpssmc, "C1", setup.format("FN$Zero")) == 0
    assert value_of(gpssmc, "C1", setup.format("(FN$Zero)")) == 5


@pytest.mark.parametrize("body, value", [
    ("IF (n <= 1) THEN RETURN 1; ELSE RETURN n # Work(n-1);", 120),
    ("BEGIN TEMPORARY t; t = 0; WHILE (n > 0) DO BEGIN t = t+n; n = n-1; END; RETURN t; END;", 15),
    ("BEGIN IF (n > 9) THEN IF (n > 0) THEN RETURN 1; ELSE RETURN 2; RETURN 3; END;", 3),
    ("IF (n=1) THEN RETURN 1; ELSE IF (n=5) THEN RETURN 2; ELSE RETURN 3;", 2),
    ("BEGIN Top: n = n-2; IF (n > 0) THEN GOTO Top; GOTO Done; n = 0; Done: RETURN n; END;", -1),
    ("BEGIN TEMPORARY MATRIX m[2,3]; TEMPORARY t; t = 1; m[2,3] = 7; m[1,3] = 2; RETURN m[2,3]#m[1,3]+t; END;", 15),
    ("BEGIN /* a; b */\n; a GPSS comment\n* another\nn = 1; END; and a last one", 0),
    ("BEGIN IF (n > 9) THEN ; n = 1;\nIF (n > 9) THEN\n;\nn = n+1;\nRETURN n; END;", 2),
    ("BEGIN SAVED = n; Count = 2; RETURN Saved+Count; END;", 7),
    ("RETURN 1;\nPROCEDURE Work(n) RETURN 2;", 2),
])
def test_procedures(gpssmc, body, value):
    assert value_of(gpssmc, "(Work(5))", f"PROCEDURE Work(n) {body}") == value


def test_temporaries_hide_globals(gpssmc):
    setup = "Size EQU 3\nPROCEDURE Inner() RETURN Size;\nPROCEDURE Outer(Size) RETURN Size#10+Inner();"
    assert value_of(gpssmc, "(Outer(7))", setup) == 73


def test_every_verb_runs(gpssmc):
    report = gpssmc("report", MODELS / "every_verb.gps").stdout
    assert len(entries(report)) == 69 and min(entries(report)) == 1


def test_experiment_gives_commands(gpssmc):
    done = gpssmc("report", MODELS / "experiment.gps")
    assert "sum 35" in done.stdout + done.stderr


def test_block_built_at_run_time_is_refused(gpssmc):
    model = 'EXPERIMENT Go() DoCommand(Catenate("SEIZE ",1));\nCONDUCT Go()\nGENERATE 1\nTERMINATE 1\n'
    assert "blocks cannot be added by DoCommand" in gpssmc("report", gpssmc.write("m.gps", model), status=1).stderr
