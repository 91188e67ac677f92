"""Both sides of each limit that docs/language.md states."""
import pytest
from reading import ONE_TRANSACTION, check, entries, messages, report_of, savevalues, section

SHAPES = {
    "brackets": (lambda n: f"SAVEVALUE 1,{'(' * n}1{')' * n}", 200, "nested more than 200"),
    "signs": (lambda n: f"SAVEVALUE 1,({'-' * n}1)", 198, "nested more than 200"),
    "powers": (lambda n: f"SAVEVALUE 1,({'1^' * n}1)", 198, "nested more than 200"),
    "terms": (lambda n: f"SAVEVALUE 1,(1{'+PR' * n})", 998, "more than 1000 operations"),
    "statements": (lambda n: f"PROCEDURE One() {'BEGIN ' * n}RETURN 1;{' END;' * n}\nSAVEVALUE 1,(One())", 198,
                   "nested more than 200"),
    "name": (lambda n: f"SAVEVALUE 1,1\n{'N' * n} BUFFER", 250, "at most 250 characters"),
    "arguments": (lambda n: f"SAVEVALUE 1,(Value(PolyCatenate({'0,' * n}1)))", 254, "too long"),
    "temporaries": (lambda n: f"PROCEDURE One() TEMPORARY MATRIX m[{n},10000];\nSAVEVALUE 1,1", 100, "at most 1000000"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_within_the_limit(gpssmc, shape):
    lines, size, _ = SHAPES[shape]
    assert savevalues(report_of(gpssmc, ONE_TRANSACTION.format(lines(size)))) == {"1": 1}


@pytest.mark.parametrize("size", [lambda limit: limit + 3, lambda limit: 100000], ids=["just", "far"])
@pytest.mark.parametrize("shape", SHAPES)
def test_past_the_limit(gpssmc, shape, size):
    lines, limit, cause = SHAPES[shape]
    first = check(gpssmc, ONE_TRANSACTION.format(lines(size(limit))), status=1)[0]
    assert cause in first.text and first.line in (2, 3) and len(first.text) < 600


def test_long_chain_of_else_if(gpssmc):
    chain = " ELSE ".join(f"IF (n = {i}) THEN RETURN {i};" for i in range(1000))
    model = ONE_TRANSACTION.format(f"PROCEDURE Find_(n) {chain}\nSAVEVALUE 1,(Find_(999))")
    assert savevalues(report_of(gpssmc, model)) == {"1": 999}


@pytest.mark.parametrize("depth, status", [(20, 0), (21, 1)])
def test_include_depth(gpssmc, depth, status):
    for level in range(1, depth + 1):
        gpssmc.write(f"{level}.txt", f'INCLUDE "{level + 1}.txt"' if level < depth else "BUFFER")
    found = check(gpssmc, ONE_TRANSACTION.format('INCLUDE "1.txt"'), status=status)
    assert [message.path for message in found if "20 deep" in message.text] == ["20.txt"] * status


def test_file_that_includes_itself(gpssmc):
    gpssmc.write("part.txt", 'INCLUDE "./model.gps"')
    (message,) = check(gpssmc, ONE_TRANSACTION.format('INCLUDE "part.txt"'), status=1)
    assert "include itself" in message.text and message.path == "part.txt"


def test_includes_that_multiply(gpssmc):
    for level in range(15):
        gpssmc.write(f"{level}.txt", f'INCLUDE "{level + 1}.txt"\n' * 10 * (level < 14))
    assert "at most 10000 files" in check(gpssmc, 'INCLUDE "0.txt"', status=1)[0].text


def test_file_size(gpssmc):
    with open(gpssmc.folder / "model.gps", "wb") as file:
        file.truncate((64 << 20) + 1)
    assert "limit of 64 MiB" in gpssmc("check", "model.gps", status=1).stderr


def test_too_many_blocks(gpssmc):
    (message,) = check(gpssmc, "MARK\n" * 1000001, status=1)
    assert message.line == 1000001 and "at most 1000000 blocks" in message.text


@pytest.mark.parametrize("lines, status", [(200, 0), (10000, 1)])
def test_size_of_the_translation(gpssmc, lines, status):
    """Each line has 1,800 nodes, so 768 MiB leaves the larger model 45 bytes for a node, and the smaller 2,000."""
    found = check(gpssmc, ONE_TRANSACTION.format(f"SAVEVALUE 1,(1{'+PR' * 900})\n" * lines), status=status)
    assert ["limit of 768 MiB" in message.text for message in found] == [True] * status


TALKER = """EXPERIMENT Talk(Times) BEGIN
    Said = 0;
    WHILE (Said < Times) DO BEGIN
        Said = Said + 1;
        DoCommand(PolyCatenate("Sum_ EQU ",{},Copies("+One",20)));
    END;
END;
One EQU 1
GENERATE 1
TERMINATE 1
CONDUCT Talk({})
"""


def test_commands_that_fill_the_console(gpssmc):
    stderr = gpssmc("report", gpssmc.write("model.gps", TALKER.format("Said", 200000)), status=1).stderr
    assert "limit of 128 MiB" in messages(stderr)[0].text and messages(stderr)[0].line == 5


def test_repeated_command_takes_no_more_of_the_console(gpssmc):
    names = dict(section(report_of(gpssmc, TALKER.format(0, 200000)), "  NAME  "))
    assert float(names["SAID"]) == 200000 and float(names["SUM_"]) == 20


def test_each_replication_has_the_whole_console(gpssmc):
    done = gpssmc("run", gpssmc.write("model.gps", TALKER.format("Said", 2000)), "-n", 30, "-j", 1)
    assert "30 replications" in done.stdout


def test_large_model(gpssmc):
    lines = "\n".join(f"Step_{i} SAVEVALUE Total_{i}+,1" for i in range(20000))
    assert entries(report_of(gpssmc, ONE_TRANSACTION.format(lines))) == [1] * 20002


def test_errors_stop_at_two_hundred(gpssmc):
    stderr = gpssmc("check", gpssmc.write("model.gps", "SEZE 1\n" * 1000), status=1).stderr
    assert len(messages(stderr)) == 200 and "only the first 200" in stderr
