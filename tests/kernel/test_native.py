"""The native engine's fallback, its C file and its cache."""
import os
import shutil
import stat

import pytest

from conftest import Program
from studies import Result, assert_same_bits, study

MODEL = """
        GENERATE  (Exponential(1,0,2))
        SEIZE     Desk
        ADVANCE   {hold},1
        RELEASE   Desk
        TERMINATE 1
        START     {count}
"""
SHORT = MODEL.format(hold=1.5, count=100)
LONG = MODEL.format(hold=1.5, count=1_000_000)
NATIVE = ("-n", 5, "--engine", "native")
MEBIBYTE = 1 << 20


@pytest.fixture
def gpssmc(tmp_path):
    """Has a cache of its own, and a compiler that keeps a copy of each source."""
    program = Program(tmp_path, tmp_path / "cache")
    program.cache, program.sources = tmp_path / "cache" / "gpssmc", tmp_path / "sources"
    program.sources.mkdir()
    program.environment["GPSSMC_CC"] = script(program, "spy", f"""
for word; do case $word in *.c) cp "$word" '{program.sources}'/$$.c;; esac; done
exec '{shutil.which("cc")}' "$@"
""")
    return program


def script(gpssmc, name, text):
    path = gpssmc.folder / gpssmc.write(name, "#!/bin/sh\n" + text)
    path.chmod(0o755)
    return str(path)


def compilations(gpssmc):
    return len(list(gpssmc.sources.iterdir()))


def long_study(gpssmc, *options):
    """Lasts long enough for `auto` to look for a compiled model. Returns the result and stderr."""
    output = f"long{len(list(gpssmc.folder.glob('long*.h5')))}.h5"
    stderr = gpssmc("run", gpssmc.write("long.gps", LONG), "-n", 5, "-j", 1, "-q", "-o", output, *options).stderr
    return Result(gpssmc.folder / output), stderr


def test_native_needs_a_compiler_and_auto_does_not(gpssmc):
    gpssmc.environment["GPSSMC_CC"] = "no-such-compiler"
    assert "GPSSMC_CC" in gpssmc("run", gpssmc.write("short.gps", SHORT), *NATIVE, status=1).stderr
    assert not list(gpssmc.folder.glob("*.h5"))
    result, stderr = long_study(gpssmc)
    assert stderr == "" and result["estimate"]["facility/utilisation/DESK"] == pytest.approx(0.75, abs=0.002)


@pytest.mark.parametrize("text, words", [("echo out of order >&2; exit 1", "out of order"),
                                         ("exit 0", "cannot be loaded")], ids=["fails", "makes nothing"])
def test_native_reports_a_broken_compiler(gpssmc, text, words):
    gpssmc.environment["GPSSMC_CC"] = script(gpssmc, "broken", text)
    assert words in gpssmc("run", gpssmc.write("short.gps", SHORT), *NATIVE, status=1).stderr
    assert not list(gpssmc.cache.iterdir())


def test_auto_neither_waits_for_a_compiler_nor_leaves_it_running(gpssmc):
    marker = gpssmc.folder / "pid"
    gpssmc.environment["GPSSMC_CC"] = script(gpssmc, "slow", f"echo $$ > '{marker}'; exec sleep 600")
    gpssmc("run", gpssmc.write("long.gps", LONG), "-n", 100_000, "-j", 1, "--time-limit", "2s", status=4, timeout=60)
    assert not os.path.exists(f"/proc/{marker.read_text().strip()}")
    assert not list(gpssmc.cache.iterdir())


def test_auto_changes_engine_without_changing_a_bit(gpssmc):
    """With the cache warm, the change falls inside the first replication."""
    native, _ = long_study(gpssmc, "--engine", "native")
    assert_same_bits(long_study(gpssmc)[0], native)
    assert compilations(gpssmc) == 1


def test_auto_does_not_compile_a_short_study(gpssmc):
    study(gpssmc, SHORT, "-n", 5, "--engine", "auto")
    assert compilations(gpssmc) == 0


def test_no_text_of_the_model_reaches_the_compiler(gpssmc):
    model = gpssmc.write("zebra_file.gps", r"""
; zebra in a comment */
Zebra_Rate EQU 2
Zebra_Variable VARIABLE Length("zebra"");\ */ ??/")
PROCEDURE Zebra_Procedure(Zebra_Argument) BEGIN
    TEMPORARY Zebra_Local;
    Zebra_Step: Zebra_Local = Catenate("zebra\n#error", Zebra_Argument);
    RETURN Zebra_Local;
END;
Zebra_Label GENERATE Zebra_Rate
    ASSIGN Zebra_Parameter,(Zebra_Procedure(V$Zebra_Variable))
    SAVEVALUE Zebra_Savevalue,"zebra"
    TERMINATE 1
    START 1
""")
    study(gpssmc, model, *NATIVE, "--ratio", "Zebra_Ratio=Zebra_Rate/2")
    [source] = gpssmc.sources.iterdir()
    assert "zebra" not in source.read_text().lower()


def test_cache_is_private_and_keyed_on_model_and_compiler(gpssmc):
    first = study(gpssmc, SHORT, *NATIVE, umask=0)
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in [gpssmc.cache, *gpssmc.cache.iterdir()])
    assert_same_bits(study(gpssmc, SHORT, *NATIVE), first)
    assert compilations(gpssmc) == 1
    other = MODEL.format(hold=1.25, count=100)
    assert_same_bits(study(gpssmc, other, *NATIVE), study(gpssmc, other, "-n", 5))
    assert compilations(gpssmc) == 2
    os.utime(gpssmc.environment["GPSSMC_CC"], (1, 1))
    study(gpssmc, SHORT, *NATIVE)
    assert compilations(gpssmc) == 3


def test_cache_that_others_can_write_is_not_used(gpssmc):
    first = study(gpssmc, SHORT, *NATIVE)
    gpssmc.cache.chmod(0o777)
    assert_same_bits(study(gpssmc, SHORT, *NATIVE), first)
    assert compilations(gpssmc) == 2


def test_works_without_a_cache(gpssmc):
    gpssmc.write("cache", "a file in the folder's place")
    scratch = gpssmc.folder / "scratch"
    scratch.mkdir()
    assert_same_bits(study(gpssmc, SHORT, *NATIVE, env={"TMPDIR": str(scratch)}), study(gpssmc, SHORT, "-n", 5))
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:len(old) // 2],
                                    lambda old: old[:4096] + bytes(4096) + old[8192:]],
                         ids=["empty", "truncated", "overwritten"])
def test_damaged_entry_is_replaced(gpssmc, damage):
    first = study(gpssmc, SHORT, *NATIVE)
    [entry] = gpssmc.cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    for _ in range(2):
        assert_same_bits(study(gpssmc, SHORT, *NATIVE), first)
    assert compilations(gpssmc) == 2


def test_cache_drops_its_oldest_entries(gpssmc):
    abandoned = gpssmc.cache / "work-abandoned"
    gpssmc.cache.mkdir(mode=0o700, parents=True)
    abandoned.mkdir()
    (abandoned / "model.c").touch()
    os.utime(abandoned, (1, 1))
    for age in range(20):
        entry = gpssmc.cache / f"{age}.so"
        entry.touch()
        os.truncate(entry, 10 * MEBIBYTE)
        os.utime(entry, (1000 - age, 1000 - age))
    study(gpssmc, SHORT, *NATIVE)
    assert sum(path.stat().st_size for path in gpssmc.cache.iterdir()) <= 64 * MEBIBYTE
    assert (gpssmc.cache / "0.so").exists() and not abandoned.exists()
    study(gpssmc, SHORT, *NATIVE)
    assert compilations(gpssmc) == 1


def test_many_jobs_start_at_once(gpssmc):
    model = gpssmc.write("short.gps", SHORT)
    jobs = [gpssmc.start("run", model, "-q", "-j", 1, "-o", f"{i}.h5", *NATIVE) for i in range(8)]
    assert [(job.communicate()[1], job.returncode) for job in jobs] == [("", 0)] * len(jobs)
    expected = study(gpssmc, model, "-n", 5)
    for i in range(len(jobs)):
        assert_same_bits(Result(gpssmc.folder / f"{i}.h5"), expected)
    assert len(list(gpssmc.cache.iterdir())) == 1


def test_model_of_several_compiled_parts(gpssmc):
    """Jumps, refusals and an EXECUTE cross between the functions that a long model is cut into."""
    stages = "".join(f"""
Stage{i} SEIZE     {i % 7 + 1}
        ADVANCE   1,1
        EXECUTE   Free{i % 7}
        TRANSFER  .2,,Stage{i * 17 % 50}""" for i in range(50))
    frees = "".join(f"Free{i} RELEASE {i + 1}\n" for i in range(7))
    model = f"  GENERATE 40{stages}\n  TERMINATE 1\n{frees}  TERMINATE\n"
    assert_same_bits(study(gpssmc, model, *NATIVE, "--until", 2000), study(gpssmc, model, "-n", 5, "--until", 2000))
