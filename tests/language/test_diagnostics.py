"""Each mistake draws one error, at the place marked →, that names its cause."""
import pytest
from reading import ONE_TRANSACTION, assert_only_message, check

STATEMENTS = [
    ("→SEZE Cpu", "did you mean SEIZE?"),
    ("Work →ADVNACE 5", "did you mean ADVANCE?"),
    ("Mach →STORGE 3\nENTER Mach", "did you mean STORAGE?"),
    ("→Alone", "a label shares its line with a verb"),
    ("Work→: SEIZE Cpu", "no colon"),
    ("Rate →= 5", "write RATE EQU value"),
    ("→Exit TERMINATE", "EXIT and TERMINATE are both verbs"),
    ("→S1 STORAGE 2", "S1 is an SNA"),
    ("1 →STORAGE 5\nENTER 1", "a number before it is a line number"),
    ("Twice BUFFER\n→Twice BUFFER", "already labels the block on line 2"),
    ("Both_ BUFFER\n→Both_ EQU 3", "labels a block, so it cannot be given a value"),
    ("→_Name BUFFER", "must start with a letter"),
    ("→/* never closed", "never ends"),
    ("→END;", "outside any procedure"),
    ("0→,1/1,2", "no FUNCTION takes them"),
]

OPERANDS = [
    ("→SEIZE", "needs operand A, a facility"),
    ("SEIZE →0", "must be from 1"),
    ("SEIZE Cpu,→2", "at most 1 operand"),
    ("SEIZE Cpu →take it", "a comment starts with ;"),
    ("QUEUE Line →waiting", "a comment starts with ;"),
    ("BUFFER →1", "takes no operands"),
    ("ADVANCE 5 →// wait", "a comment starts with ;"),
    ("ADVANCE →Exponential(1,0,5)", "write (Exponential(1,0,5))"),
    ("ADVANCE P1→+2", "outer parentheses"),
    ("ADVANCE P1 →+ 2", "a blank ends an operand"),
    ("ADVANCE (Uniform(1,2,5)→", "add the closing )"),
    ("ADVANCE (2+3)→)", "parentheses pair up"),
    ("ADVANCE →1e999", "too large"),
    ("ADVANCE →Wait+", "cannot end in + or -"),
    ("ADVANCE →.P1", "cannot start with a point"),
    ('ASSIGN 1,→"open', "add the closing"),
    ("ASSIGN 1,Q$→ Line", "no blank"),
    ("ASSIGN 1,Q$→Q1", "Q1 is an SNA"),
    ("ASSIGN 1,→Foo$Bar", "FOO is no SNA class"),
    ("TEST →Q1,2", "E, NE, G, GE, L, LE"),
    ("GATE →FREE Cpu", "U, NU"),
    ("PREEMPT Cpu,→XX", "must be PR"),
    ("→TRANSFER SBR,1", "needs operand C"),
    ("SELECT E 1,1,3,0,→Q1", "an SNA class alone"),
    ("P EQU .3\nTRANSFER →P,1,1", "P is a keyword here"),
    ("ADVANCE (→Normal(1,5))", "write NORMAL(stream,mean,deviation)"),
    ("ADVANCE (→Exponental(1,0,5))", "did you mean EXPONENTIAL?"),
]

FORBIDDEN_MIXES = [
    ("→PREEMPT Cpu,PR,,,RE", "needs operand C"),
    ("→FUNAVAIL Cpu,RE", "needs operand C"),
    ("→FUNAVAIL Cpu,,,,,,RE", "needs operand H"),
    ("FUNAVAIL Cpu,,,,,,CO,→1", "unless G is RE"),
    ("→ALTER MIN Team,ALL,1,5", "needs operand E"),
    ("ALTER MAX Team,ALL,1,5,2,→3", "with MIN or MAX"),
    ("→REMOVE Team,ALL,,1", "needs operand E"),
    ("REMOVE GE Codes,,→4", "must be empty"),
    ("→SCAN Team,,3,1,1", "needs operand B"),
    ("UNLINK Chain,1,1,BACK,→3", "when D is BACK"),
    ("UNLINK G Chain,1,1,→BACK", "cannot have an operator"),
    ("→SELECT MIN 1,1,3", "needs operand E"),
    ("→COUNT E 1,1,3,,Q", "needs operand D"),
    ("→COUNT E 1,1,3,0,AC1", "cannot look through"),
    ("→SELECT NM 1,1,3", "GATE only"),
    ("→GENERATE ,,5", "needs operand A"),
    ("GENERATE (2#→P1)", "does not exist yet"),
]

UNDEFINED = [
    ("Repair TRANSFER ,→Repiar", "did you mean REPAIR?"),
    ("Service FUNCTION RN1,D1\n1,5\nADVANCE FN$→Servce", "did you mean SERVICE?"),
    ("ENTER →Crew", "declare it with CREW STORAGE"),
    ("ENTER →2", "declares no storage"),
    ("TABULATE →Stay", "no table named STAY"),
    ("Used VARIABLE V$→Lost\nADVANCE V$Used", "no variable named LOST"),
    ("INITIAL →Grid,1", "no matrix named GRID"),
    ("ASSIGN 1,N$→Nowhere", "no block is labelled NOWHERE"),
]

COMMANDS = [
    ("Crew STORAGE →2.5", "positive whole number"),
    ("RMULT ,→P1", "cannot take an SNA"),
    ("Stay TABLE M1,0,→0,5", "must be positive"),
    ("Grid MATRIX ,2,2,,→2", "is missing"),
    ("INITIAL →Q1,2", "only a savevalue"),
    ("Y →INTEGRATE 1,5", "go together"),
    ("CONDUCT →5", "a call of an EXPERIMENT"),
    ("Sum VARIABLE 1+2 →adds", "a comment starts with ;"),
    ("Fun FUNCTION RN1,→K2\n.5,1/1,2", "C, D, E, L or M"),
    ("Fun FUNCTION RN1,→D3\n.5,1/1,2", "declares 3 points but has 2"),
    ("Fun FUNCTION RN1,→D2\n.2,1/.5,2\n1,3", "declares 2 points but has 3"),
    ("Fun FUNCTION Q1,D3\n2,80/3100→/5,400", "no comma"),
    ("Fun FUNCTION RN1,D3\n.5,1/→.3,2/1,3", "cumulative"),
    ("Fun FUNCTION RN1,D2\n→50,1/100,2", "from 0 to 1"),
    ("Fun FUNCTION RN1,C2\n→.5,1/1,2", "first x must be 0"),
    ("Fun FUNCTION Q1,C2\n0,1/1,→P1", "must be numbers"),
    ("Fun FUNCTION Q1,L2\n1,1/→3,2", "1, 2, 3"),
    ("Fun FUNCTION →RN1,L1\n1,1", "random argument"),
]

AS_PEOPLE_TYPE = [
    ("S→\u0415IZE Cpu", "Cyrillic letter", "retype SEIZE"),
    ("SEIZE →\u0421pu", "Cyrillic letter", "retype CPU"),
    ("SEIZE →Прибор", "Cyrillic letter", "names use A to Z"),
    ("ADVANCE 8,→ 4", "write 8,4 or, as GPSS World reads it, 8,,4"),
    ("ADVANCE 8→ ,4", "write 8,4 or, as GPSS World reads it, 8,,4"),
    ("Back TRANSFER SIM,→ Back", "SIM,Back or", "SIM,,Back"),
    ("Rate EQU 0→,5", "decimal comma"),
    ("ADVANCE (2→,5#3)", "decimal comma"),
    ("ADVANCE (→Exponential(1,0,2,5))", "if 2,5 has a decimal comma"),
    ("Redo TRANSFER →0,25,Redo", "decimal comma"),
    ("Redo TRANSFER 0,25,,→Redo", "if 0,25 has a decimal comma"),
    ("Fun FUNCTION RN1,D2\n0,5→,1/1,2", "decimal comma"),
    ("ADVANCE (2→*3)", "multiply with #"),
    ("ADVANCE (X$Rate →* 3)", "multiply with #"),
    ("ADVANCE P1→*2", "multiply with #"),
    ("N EQU 4\nADVANCE (→N*2)", "multiply with #"),
    ("ADVANCE (2→×3)", "multiply with #"),
    ("→REAL &X", "GPSS/H"),
    ("→END", "GPSS/H"),
    ("ADVANCE →&Mean", "GPSS/H"),
    ("ADVANCE →RVEXPO(1,5)", "GPSS/H"),
    ("TEST L →Q(Line),5", "GPSS/H"),
    ("ADVANCE →XH$Mean", "GPSS/H"),
    ("→STORAGE S(Crew),2\nENTER Crew", "GPSS/H"),
    ("GENERATE 5,,,,,→2PH", "GPSS/H"),
    ("   →GPSS World Simulation Report - a.1.1\n START TIME", "a GPSS World report, not a model"),
]

LEFT_OUT = [
    ('PLUS (→Call_Real("a.dll","f",1))', "Windows DLL"),
    ("ADVANCE (→Library.Delay(1))", "DLL"),
    ('EXPERIMENT Go() DoCommand(→"SEIZE Cpu");\nCONDUCT Go()', "blocks cannot be added by DoCommand"),
    ('EXPERIMENT Go() DoCommand(→"CONDUCT Go()");\nCONDUCT Go()', "cannot give a CONDUCT"),
]

PROCEDURES = [
    ("PROCEDURE One() BEGIN RETURN 1 + →; END;", "expected a number"),
    ("PROCEDURE One(a) BEGIN IF →a THEN RETURN 1; END;", "in parentheses"),
    ("PROCEDURE One(a) BEGIN IF (a) →RETURN 1; END;", "expected THEN"),
    ("PROCEDURE One(a) BEGIN WHILE (a) →BEGIN a = 0; END; END;", "expected DO"),
    ("PROCEDURE One(a) BEGIN\na = 1→\na = 2;\nEND;", "add ;"),
    ("PROCEDURE One() →BEGIN\nRETURN 1;", "add END; before line 4"),
    ("PROCEDURE One() GOTO →Away;", "no label AWAY"),
    ("PROCEDURE One() →X$Total = 1;", "cannot be assigned"),
    ("PROCEDURE One(a,→a) RETURN a;", "declared twice"),
    ("PROCEDURE One() BEGIN TEMPORARY MATRIX m[2,2]; →m[1] = 0; END;", "2 dimensions, not 1"),
    ("PROCEDURE One(a) RETURN a;\nPLUS (→One())", "takes 1 argument, not 0"),
    ("EXPERIMENT Go() RETURN;\nPLUS (→Go())", "only CONDUCT may call"),
    ("PROCEDURE Go() RETURN;\nCONDUCT →Go()", "not an EXPERIMENT"),
]

MISTAKES = STATEMENTS + OPERANDS + FORBIDDEN_MIXES + UNDEFINED + COMMANDS + AS_PEOPLE_TYPE + LEFT_OUT + PROCEDURES


@pytest.mark.parametrize("case", MISTAKES, ids=lambda case: case[0])
def test_mistake(gpssmc, case):
    assert_only_message(gpssmc, ONE_TRANSACTION.format(case[0]), "error", case[1:])


def test_all_mistakes_are_listed_in_order(gpssmc):
    lines = ["TRANSFER ,Nowhere", "SEZE Cpu", "PROCEDURE Bad() BEGIN", "a = ;", "b = 2*3;", "END;", "ENTER Crew"]
    found = check(gpssmc, ONE_TRANSACTION.format("\n".join(lines)), status=1)
    assert [message.line for message in found] == [2, 3, 5, 6, 8]


def test_caret_lines_up_after_tabs_and_wide_text(gpssmc):
    model = gpssmc.write("model.gps", '\tGENERATE\t1\n\tASSIGN\t1,("é"*2)\n')
    assert gpssmc("check", model, status=1).stderr.splitlines()[:3] == [
        "model.gps:2:15: error: * is not multiplication in GPSS World",
        '  \tASSIGN\t1,("é"*2)',
        "  \t      \t      ^ multiply with #; a comment after a statement starts with ;"]


def test_control_characters_do_not_reach_the_terminal(gpssmc):
    stderr = gpssmc("check", gpssmc.write("model.gps", "SEIZE \x1b[2J\n"), status=1).stderr
    assert "U+001B" in stderr and "\x1b" not in stderr


@pytest.mark.parametrize("text", ["", "; only a comment\n", "START 1\n"])
def test_model_without_blocks(gpssmc, text):
    assert "has no blocks" in gpssmc("check", gpssmc.write("model.gps", text), status=1).stderr
