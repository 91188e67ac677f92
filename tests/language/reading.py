"""Reads what `gpssmc check` and `gpssmc report` print."""
import re
from collections import namedtuple
from pathlib import Path

MODELS = Path(__file__).parent / "models"
MARK = "→"
ONE_TRANSACTION = "GENERATE ,,,1\n{}\nTERMINATE 1\nSTART 1\n"

Message = namedtuple("Message", "path line column severity text")


def messages(stderr):
    """The text of each holds its excerpt and hint too."""
    pattern = r"^([^\n:]+):(\d+):(\d+): (error|warning): (.*(?:\n  .*)*)"
    return [Message(path, int(line), int(column), severity, text)
            for path, line, column, severity, text in re.findall(pattern, stderr, re.M)]


def check(gpssmc, text, *options, status):
    return messages(gpssmc("check", gpssmc.write("model.gps", text), *options, status=status).stderr)


def assert_only_message(gpssmc, marked, severity, fragments, *options):
    """The model draws one message, at the character after the mark, that holds every fragment."""
    before = marked[:marked.index(MARK)].split("\n")
    found = check(gpssmc, marked.replace(MARK, ""), *options, status=int(severity == "error"))
    assert [(m.severity, m.line, m.column) for m in found] == [(severity, len(before), len(before[-1]) + 1)], found
    for fragment in fragments:
        assert fragment in found[0].text


def section(report, heading):
    """The rows under a heading of the last report, each as a list of words."""
    rows = report[report.rindex(heading):].split("\n\n")[0].splitlines()[1:]
    return [row.split() for row in rows]


def savevalues(report):
    rows = section(report, "SAVEVALUE     ")
    return {row[0]: " ".join(row[2:])[1:-1] if row[2][0] == '"' else float(row[2]) for row in rows}


def entries(report):
    """Each block's entry count."""
    return [int(row[-3]) for row in section(report, " LABEL    ")]


def report_of(gpssmc, text, *options):
    return gpssmc("report", gpssmc.write("model.gps", text), *options).stdout
