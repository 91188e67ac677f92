"""Runs every model under models/ on both engines. A model states what must happen in its comments:

    ; options: --until 30             for the command line
    ; expect: Q$Line = 2; AC1 = 7/3   an expression at the end of each replication
    ; expect: queue/entries/LINE = 4  a metric
    ; expect: AC1 = 10, 20            a value for each report
    ; expect: X1 = pi within 1e-4     a tolerance, in place of rounding error
    ; prints: DESK 51 0.983 *         a line of `gpssmc report`, in order; * is any text, and blanks count as one
    ; never prints: * block 5 *
    ; warns: never closed             words of a warning
    ; stop: nobody owns it            words of an error stop, on each line that it may name

Inside PLUS, write /* stop: ... */.
"""
import math
import os
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pytest

from conftest import Program
from studies import assert_same_bits, report_lines, study

MODELS = Path(__file__).parent / "models"
ENGINES = ("interpreter", "native")
REPLICATIONS = 3
DIRECTIVE = re.compile(r"(?:;|/\*) (options|expect|prints|never prints|warns|stop): (.*?)(?: \*/)?$")
METRIC = re.compile(r"[a-z]+/[a-z_]+/\S+")


class Case:
    def __init__(self, path):
        self.path = path
        self.directives = [(match[1], match[2], number)
                           for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
                           if (match := DIRECTIVE.search(line))]
        self.options = shlex.split(" ".join(self.texts("options")))
        self.claims = [claim.split(" = ") for text in self.texts("expect") for claim in text.split("; ")]

    def texts(self, kind):
        return [text for found, text, _ in self.directives if found == kind]


def check_claims(gpssmc, case):
    metrics, ratios = [], []
    for i, (subject, _) in enumerate(case.claims):
        metrics.append(subject if METRIC.fullmatch(subject) else f"run/ratio/CLAIM_{i}")
        ratios += [] if METRIC.fullmatch(subject) else ["--ratio", f"CLAIM_{i}=({subject})/1"]
    results = [study(gpssmc, case.path, "-n", REPLICATIONS, "--engine", engine, *case.options, *ratios)
               for engine in ENGINES]
    failures = []
    for metric, (subject, claim) in zip(metrics, case.claims):
        values, _, tolerance = claim.partition(" within ")
        expected = np.array(eval(f"[{values}]", dict(vars(math))), dtype=float)
        actual = results[0]["samples"][metric]
        if len(actual) != len(expected) or not np.allclose(actual.T, expected, rtol=1e-12, equal_nan=True,
                                                           atol=float(tolerance or 0)):
            failures.append(f"{subject} is {actual.T.tolist()}, not {claim}")
    assert not failures, "\n".join(failures)
    assert_same_bits(*results)


def check_report(gpssmc, case):
    reports = [gpssmc("report", case.path, "--engine", engine, *case.options) for engine in ENGINES]
    lines = report_lines(reports[0])
    remaining = iter(lines)
    for pattern in case.texts("prints"):
        assert any(fnmatchcase(line, pattern) for line in remaining), f"no `{pattern}` in\n{reports[0].stdout}"
    for pattern in case.texts("never prints"):
        assert not [line for line in lines if fnmatchcase(line, pattern)]
    for words in case.texts("warns"):
        assert fnmatchcase(reports[0].stdout + reports[0].stderr, f"*warning: *{words}*")
    assert report_lines(reports[1]) == lines


def check_stop(gpssmc, case):
    errors = [gpssmc("report", case.path, "--engine", engine, *case.options, status=1).stderr
              for engine in ENGINES]
    patterns = [f"*{case.path.name}:{line}:*: error: *{words}*" for kind, words, line in case.directives
                if kind == "stop"]
    assert any(fnmatchcase(line, pattern) for line in errors[0].splitlines() for pattern in patterns), errors[0]
    assert errors[1] == errors[0]


def check(gpssmc, case):
    checks = [function for function, kinds in ((check_claims, ["expect"]), (check_stop, ["stop"]),
                                               (check_report, ["prints", "never prints", "warns"]))
              if any(case.texts(kind) for kind in kinds)]
    assert checks, "the model states no expectation"
    for function in checks:
        function(gpssmc, case)


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory, engine_cache):
    """Starts all the selected cases, since most of their time goes to the C compiler."""
    names = [item.callspec.params["name"] for item in request.session.items if item.module is request.module]
    with ThreadPoolExecutor(min(os.cpu_count(), 8)) as pool:
        futures = {name: pool.submit(check, Program(tmp_path_factory.mktemp("case"), engine_cache),
                                     Case(MODELS / name)) for name in names}
        yield futures
        pool.shutdown(cancel_futures=True)


@pytest.mark.parametrize("name", sorted(str(path.relative_to(MODELS)) for path in MODELS.glob("*/*.gps")))
def test_model(outcomes, name):
    outcomes[name].result()
