"""Data streams on files: private under `run`, written only by `report`, and confined."""
import pytest

from studies import study

# Sums the lines, and appends the sum.
APPENDER = """
        GENERATE  1
        OPEN      ("{name}")
Again   READ      Line,,Done
        SAVEVALUE Sum+,P$Line
        TRANSFER  ,Again
Done    WRITE     X$Sum
        CLOSE
        TERMINATE 1
        START     2
"""


@pytest.fixture
def outside(tmp_path_factory):
    path = tmp_path_factory.mktemp("outside") / "numbers.txt"
    path.write_bytes(b"1\n2\n")
    return path


def test_each_replication_has_a_private_copy(gpssmc):
    """The second transaction reads the 3 that the first one wrote, and no other replication does."""
    gpssmc.write("numbers.txt", "1\n2\n")
    result = study(gpssmc, APPENDER.format(name="numbers.txt"), "-n", 50, "-j", 3)
    assert (result["samples"]["savevalue/value/SUM"] == 9).all()
    assert (gpssmc.folder / "numbers.txt").read_bytes() == b"1\n2\n"


def test_run_creates_no_file(gpssmc):
    study(gpssmc, APPENDER.format(name="absent.txt"), "-n", 2)
    assert not (gpssmc.folder / "absent.txt").exists()


def test_report_writes_at_close(gpssmc):
    gpssmc.write("numbers.txt", "1\n2")
    gpssmc("report", gpssmc.write("model.gps", APPENDER.format(name="numbers.txt")))
    assert (gpssmc.folder / "numbers.txt").read_bytes() == b"1\r\n2\r\n3\r\n9\r\n"


def test_write_inserts_before_the_old_lines(gpssmc):
    model = gpssmc.write("model.gps", '  SHOW Open(1,"log.txt")+Write(1,"new")+Close(1)\n'
                                      "  GENERATE 1\n  TERMINATE 1\n  START 1\n")
    gpssmc.write("log.txt", "old\n")
    gpssmc("report", model)
    assert (gpssmc.folder / "log.txt").read_bytes() == b"new\r\nold\r\n"


def test_unclosed_stream_leaves_its_file_alone(gpssmc):
    gpssmc.write("numbers.txt", "1\n")
    gpssmc("report", gpssmc.write("model.gps", APPENDER.format(name="numbers.txt").replace("CLOSE", "BUFFER")))
    assert (gpssmc.folder / "numbers.txt").read_bytes() == b"1\n"


@pytest.mark.parametrize("route", ["absolute", "relative", "link"])
def test_files_elsewhere_are_refused(gpssmc, outside, route):
    (gpssmc.folder / "link.txt").symlink_to(outside)
    name = {"absolute": outside, "relative": f"../{outside.parent.name}/{outside.name}", "link": "link.txt"}
    model = gpssmc.write("model.gps", APPENDER.format(name=name[route]))
    stderr = gpssmc("report", model, status=1).stderr
    assert "model.gps:3:" in stderr and "--allow-read" in stderr
    assert outside.read_bytes() == b"1\n2\n"


def test_allowed_folder_is_read_but_never_written(gpssmc, outside):
    model = gpssmc.write("model.gps", APPENDER.format(name=outside))
    result = study(gpssmc, model, "-n", 2, "--allow-read", outside.parent)
    assert (result["samples"]["savevalue/value/SUM"] == 9).all()
    assert "model.gps:8:" in gpssmc("report", model, "--allow-read", outside.parent, status=1).stderr
    assert outside.read_bytes() == b"1\n2\n"
