"""What the manual tells a newcomer to type, and what it says will happen."""
import os
import re
import shutil
import subprocess

import pytest

from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?"


def blocks(page):
    """Each fenced block as (the file to save it as, its language, its text)."""
    return re.findall(r"(?:Save this as\s`(\S+)`:\n\n)?^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


def shell(gpssmc, command, last_status=0):
    path = f"{gpssmc.path.parent}:{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", f"(exit {last_status}); {command}"], cwd=gpssmc.folder, text=True,
                          capture_output=True, env={**gpssmc.environment, "PATH": path})
    assert "Sanitizer" not in done.stderr and "runtime error:" not in done.stderr, done.stderr
    return done


def assert_shown(shown, printed):
    """The same lines in the same order, and estimates that are close: the last digits follow the random numbers."""
    def form(line):
        return re.sub(NUMBER, "0", line).split()

    remaining = iter(printed.splitlines())
    for line in filter(None, shown.splitlines()):
        match = next((other for other in remaining if form(other) == form(line)), None)
        assert match, f"{line!r} is not in\n{printed}"
        estimates = [re.search(rf"^ .*?  ({NUMBER})  ", text) for text in (line, match)]
        if estimates[0]:
            assert float(estimates[0][1]) == pytest.approx(float(estimates[1][1]), rel=0.15), line


def test_the_tutorial(gpssmc):
    status, commands = 0, 0
    for name, language, text in blocks("docs/tutorial.md"):
        assert name or language == "console"
        if name:
            gpssmc.write(name, text)
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$\n].*\n|\n)*)", text, re.M):
            done = shell(gpssmc, command, status)
            if command == "echo $?":
                assert done.stdout == shown
            else:
                assert status == 0, "the tutorial does not mention a command's failure"
                assert_shown(shown, done.stdout)
            status, commands = done.returncode, commands + 1
    assert status == 0 and commands >= 10
    assert "<svg" in (gpssmc.folder / "staff.html").read_text()


def test_the_readme(gpssmc):
    shutil.copytree(ROOT / "configs", gpssmc.folder / "configs")
    (gpssmc.folder / "build").symlink_to(gpssmc.path.parent)
    _, output, commands = [text for _, _, text in blocks("README.md")]
    assert_shown(output, gpssmc("run", "configs/workshop.ini").stdout)
    done = shell(gpssmc, f"set -e\n{commands}")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert set(re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text(), re.M)) == {p.name for p in PAGES[1:]}
