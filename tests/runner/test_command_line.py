"""Options, study files, printed forms, error stops and limits."""
import csv
import io
import json
import os
import pty
import re
import shlex
import subprocess

import numpy as np
import pytest

from studies import FRAGILE, LOSS, RESTLESS, ROOT, WORKSHOP, attributes, differences, metrics, samples, summary


@pytest.mark.parametrize("words", [("-n", 1501), ("--precision", 0.01, "--sweep", "Pool=1:3", "--control-variates"),
                                   ("--warmup", "auto", "-n", 300), ("--keep-samples", 70, "--sweep", "Pace=2:9")])
def test_any_thread_count_gives_the_same_file(gpssmc, words):
    model = gpssmc.write("m.gps", RESTLESS)
    for threads in (1, 2, 7):
        gpssmc("run", model, *words, "-j", threads, "-o", f"{threads}.h5", "-q")
    assert differences(gpssmc, "1.h5", "2.h5") == differences(gpssmc, "1.h5", "7.h5") == []
    assert len({(gpssmc.folder / f"{threads}.h5").read_bytes() for threads in (1, 2, 7)}) == 1


def test_a_replication_alone_is_the_one_in_the_batch(gpssmc):
    model = gpssmc.write("m.gps", RESTLESS)
    gpssmc("run", model, "-n", 60, "-j", 1, "--seed", 9)
    for k in (2, 31, 60):
        gpssmc("run", model, "-n", 60, "--seed", 9, "--shard", f"{k}/60", "-o", "one.h5", "--force")
        for metric in ("storage/utilisation/POOL", "savevalue/value/SEEN", "matrix/value/GRID:1:2"):
            assert samples(gpssmc, "one.h5", metric)[0, 0] == samples(gpssmc, "m.h5", metric)[0, k - 1]
        report = gpssmc("report", model, "-n", 60, "-j", 1, "--seed", 9, "--replication", k).stdout
        seen = re.search(r"SEEN +\d+ +([\d.]+)", report.split("SAVEVALUE  ")[-1])
        assert float(seen[1]) == samples(gpssmc, "m.h5", "savevalue/value/SEEN")[0, k - 1]


def test_the_thread_count_says_its_reason(gpssmc):
    for name in ("OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK"):
        gpssmc.environment.pop(name, None)
    pinned = ("taskset", "-c", min(os.sched_getaffinity(0)))
    words = ("run", WORKSHOP, "-n", 4)
    assert "1 thread (CPU affinity)" in gpssmc(*words, launcher=pinned).stderr
    assert "3 threads (OMP_NUM_THREADS)" in gpssmc(*words, env={"OMP_NUM_THREADS": "3,1"}).stderr
    assert "1 thread (SLURM_CPUS_PER_TASK)" in gpssmc(*words, env={"SLURM_CPUS_PER_TASK": "1"}).stderr
    assert "8 CPUs, but it is bound to 1" in gpssmc(*words, launcher=pinned, env={"SLURM_CPUS_PER_TASK": "8"}).stderr


def test_the_summary_fits_a_screen(gpssmc):
    lines = gpssmc("run", WORKSHOP, "-n", 200).stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines[1:])) <= 100
    assert [line.split("  ")[0] for line in lines if "estimate" in line] == [
        "Storage utilisation", "Routing frequency", "Queue mean length", "Queue mean wait"]
    assert any(re.fullmatch(r"  INSPECT -> REPAIR +0\.12\d\d +0\.12\d\d to 0\.12\d\d .* 0\.125 +pass", line)
               for line in lines)
    assert "Measured from empty, clock 0 to 2400." in lines


def test_a_site_without_a_label_can_be_found_and_named(gpssmc):
    model = gpssmc.write("m.gps", WORKSHOP.read_text().replace("Inspect ", ""))
    printed = gpssmc("run", model, "-n", 300, "--expect", "7 -> Repair=0.125").stdout
    assert "7 is the TRANSFER on line 13" in printed and "  7 -> REPAIR" in printed


def test_csv_and_json_agree(gpssmc):
    model = gpssmc.write('a "b", c.gps', RESTLESS)
    printed = summary(gpssmc, model, "-n", 50, "--sweep", "Pool=1,2", "--sweep", "Pace=3,4", "-o", "out.h5")
    rows = list(csv.DictReader(io.StringIO(gpssmc("show", "out.h5", "--format", "csv").stdout)))
    scenarios = {scenario["name"]: scenario["metrics"] for scenario in printed["scenarios"]}
    assert list(scenarios) == ["POOL=1,PACE=3", "POOL=1,PACE=4", "POOL=2,PACE=3", "POOL=2,PACE=4"]
    assert len(rows) == sum(map(len, scenarios.values()))
    for row in rows:
        assert (float(row["ci_low"]) if row["ci_low"] else None) == scenarios[row["scenario"]][row["metric"]]["ci_low"]
    assert shlex.split(printed["command"])[:3] == ["gpssmc", "run", model]


def test_metric_chooses(gpssmc):
    chosen = metrics(gpssmc, WORKSHOP, "-n", 5, "--metric", "STORAGE/util*", "--metric", "max_length/benchline")
    assert list(chosen) == ["storage/utilisation/BENCHES", "storage/utilisation/MACHINES", "queue/max_length/BENCHLINE"]
    assert gpssmc("show", "workshop.h5", "--metric", "mean_wait").stdout.count("LINE ") >= 2
    assert "gpssmc show" in gpssmc("run", "workshop.h5", "--resume", status=2).stderr
    assert "Block entries" in gpssmc("show", "workshop.h5", "--metric", "block").stdout
    assert "matches nothing" in gpssmc("show", "workshop.h5", "--metric", "storge/*", status=2).stderr
    assert "matches nothing" in gpssmc("run", WORKSHOP, "-n", 5, "--metric", "x", "-o", "kept.h5", status=2).stderr
    assert attributes(gpssmc, "kept.h5")["complete"] == 1


def test_one_replication_has_no_interval(gpssmc):
    for figures in metrics(gpssmc, WORKSHOP, "-n", 1, "--metric", "utilisation/*", "--metric", "routing").values():
        assert figures["estimate"] > 0 and figures["ci_low"] is None


def test_each_report_is_a_scenario(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE 10\n TERMINATE 1\n START 1\n START 2,NP\n START 3\n")
    found = summary(gpssmc, model, "-n", 3)["scenarios"]
    assert [(each["name"], each["metrics"]["run/duration/CLOCK"]["estimate"]) for each in found] == [
        ("report=1", 10), ("report=2", 60)]
    assert "report=2 is measured from empty, clock 0 to 60." in gpssmc("show", "m.h5").stdout
    for option in ("--start", "--until", "--warmup"):
        assert "has 2" in gpssmc("run", model, option, 5, status=2).stderr


def test_how_a_run_ends(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE 10\n TERMINATE 1\n")
    assert re.search("--start.*--until", gpssmc("run", model, status=1).stderr)
    assert metrics(gpssmc, model, "--start", 4)["run/duration/CLOCK"]["estimate"] == 40
    assert metrics(gpssmc, model, "--until", 95, "--warmup", 20)["run/duration/CLOCK"]["estimate"] == 75
    assert "before" in gpssmc("run", model, "--start", 1, "--warmup", 20, status=1).stderr
    counted = gpssmc.write("counted.gps", " GENERATE 10\n TERMINATE 1\n START 2\n")
    assert "count ran out" in gpssmc("run", counted, "--until", 95).stdout
    reset = gpssmc.write("reset.gps", " GENERATE 10\n TERMINATE 1\n START 2,NP\n RESET\n START 2\n")
    assert "RESET" in gpssmc("run", reset, "--warmup", 5, status=2).stderr


def test_an_error_stop_names_the_lowest_replication_and_replays(gpssmc):
    model = gpssmc.write("m.gps", FRAGILE)
    everything = summary(gpssmc, model, "--keep-going", "-o", "all.h5", status=1)
    failed = np.isnan(samples(gpssmc, "all.h5", "run/duration/CLOCK")[0])
    first = failed.argmax() + 1
    assert 5 < everything["failed"] == failed.sum() == attributes(gpssmc, "all.h5")["failed"] < 40
    assert f"{failed.sum()} of 1,000 runs ended in an error stop" in gpssmc("show", "all.h5").stdout
    assert f",{1000 - failed.sum()},{failed.sum()}," in gpssmc("show", "all.h5", "--format", "csv").stdout
    for threads in (1, 7):
        stderr = gpssmc("run", model, "-j", threads, "-o", "part.h5", "--force", "-q", status=1).stderr
        assert stderr.startswith("m.gps:6:") and re.search(rf"replication {first}, transaction \d+, at clock", stderr)
        assert [attributes(gpssmc, "part.h5")[name] for name in ("replications", "complete")] == [first - 1, 0]
    assert f"Replication {first} ended in an error stop on line 6" in gpssmc("show", "part.h5").stdout
    replayed = gpssmc(*shlex.split(stderr.splitlines()[-1])[1:], status=1).stderr
    assert stderr.startswith(replayed.rstrip())
    gpssmc("run", model, "-o", "part.h5", "--resume", "--keep-going", status=1)
    assert differences(gpssmc, "all.h5", "part.h5") == []


def test_a_study_in_which_every_replication_fails(gpssmc):
    model = gpssmc.write("m.gps", FRAGILE.replace(".002,", ""))
    gpssmc("run", model, status=1)
    assert not (gpssmc.folder / "m.h5").exists()
    assert summary(gpssmc, model, "--keep-going", "-n", 70, status=1)["failed"] == 70
    assert "m.gps:6:" in gpssmc("run", model, "--keep-going", "--precision", 0.01, status=1).stderr
    assert "70 of 70" in gpssmc("show", "m.h5").stdout


def test_negative_delays(gpssmc):
    model = gpssmc.write("m.gps", " GENERATE ,,,1\nWait ADVANCE (Uniform(1,-1,3))\n TERMINATE 1\n START 1\n")
    assert "--negative-delay" in gpssmc("run", model, status=1).stderr
    for way, mean in (("zero", 9 / 8), ("redraw", 1.5)):
        found = summary(gpssmc, model, "--negative-delay", way, "-n", 4000)
        assert found["scenarios"][0]["metrics"]["run/duration/CLOCK"]["estimate"] == pytest.approx(mean, abs=0.06)
        assert any(re.match(r"Negative delays .*: [\d,]+ at block WAIT", remark) for remark in found["remarks"])


def test_study_files(gpssmc):
    (gpssmc.folder / "sub").mkdir()
    gpssmc.write("sub/m.gps", RESTLESS)
    text = ("\ufeff; a study\n[study]\nModel = \"m.gps\"\n  replications = 1e1 ; ten\nset = Pool=3 # more\n"
            "set = Pace=5\n"
            "metric = storage/util*\nmetric = Seen\nkeep_going = no\nconfidence\u00a0= 90 %\n")
    study = gpssmc.write("sub/s.ini", text.replace("\n", "\r\n"))
    found = summary(gpssmc, study)
    assert (found["replications"], found["confidence"]) == (10, 0.9)
    assert list(found["scenarios"][0]["metrics"]) == ["storage/utilisation/POOL", "savevalue/value/SEEN"]
    found = summary(gpssmc, study, "-n", 3, "--sweep", "pace=1,2", "--metric", "Seen")
    assert [each["settings"] for each in found["scenarios"]] == [{"POOL": 3, "PACE": 1}, {"POOL": 3, "PACE": 2}]
    assert (found["replications"], list(found["scenarios"][0]["metrics"])) == (3, ["savevalue/value/SEEN"])


def test_long_lines_and_rival_options(gpssmc):
    gpssmc.write("m.gps", LOSS.replace("Lost  TERMINATE", "Lost TERMINATE 1"))
    values = ", ".join(map(str, range(1, 81)))
    study = gpssmc.write("s.ini", f"model = m.gps\nsweep = Lines={values} ; all\nuntil = 9\nforce = yes\n")
    assert len(summary(gpssmc, study, "-n", 2)["scenarios"]) == 80
    assert "--start 2" in summary(gpssmc, study, "--set", "Lines=1", "--start", 2, "--resume", "-o", "b.h5")["command"]
    twice = gpssmc.write("s.ini", "model = m.gps\nset = Lines=1\nset = lines=2\n")
    assert "s.ini:3:" in gpssmc("run", twice, status=2).stderr
    gpssmc("run", WORKSHOP, "--expect", "Inspect:Repair=0.5", "--expect", "Inspect:Repair=0.125", status=3)


def test_a_misspelt_metric_shows_early_and_is_not_kept(gpssmc):
    with gpssmc.start("run", WORKSHOP, "-n", 10**9, "-j", 1, "--metric", "nope", "-q") as job:
        warning = job.stderr.readline()
        job.terminate()
    assert "nope matches nothing so far" in warning
    gpssmc("run", WORKSHOP, "-n", 1, "--resume")


def test_every_fault_of_a_study_file_has_its_line(gpssmc):
    study = gpssmc.write("s.ini", "model = m.gps\nreplicatons = 5\nseed = 1\nseed = 2\nuntil = 4,5\nquiet\n")
    stderr = gpssmc("run", study, status=2).stderr
    assert re.findall(r"^s\.ini:(\d+):", stderr, re.MULTILINE) == ["2", "4", "5", "6"] and "decimal point" in stderr
    assert "names no model" in gpssmc("run", gpssmc.write("s.ini", "seed = 1\n"), status=2).stderr
    assert "absent.ini" in gpssmc("run", "absent.ini", status=1).stderr


@pytest.mark.parametrize("study", sorted((ROOT / "configs").glob("*.ini")), ids=lambda path: path.name)
def test_the_example_studies_run(gpssmc, study):
    assert summary(gpssmc, study)["complete"]


@pytest.mark.parametrize("words, cause", [
    ("-n 0", "whole number"), ("-n 10.000", "whole number"), ("-n 10,000", "thousands"), ("-n", "needs a value"),
    ("--confidence 95", "95%"), ("--until nan", "not a number"), ("--format xml", "one of table"),
    ("--sed 1", "no option --sed"), ("--trace", "no use"), ("--force=yes", "takes no value"), ("other.gps", "second"),
    ("--start 1 --until 1", "one of them"), ("--until 5 --warmup 5", "nothing to measure"), ("--shard 4/3", "1 to 3"),
    ("--force --resume", "one of them"), ("--tolerance 0.1", "needs --expect"), ("--set Gap=2,5", "decimal point"),
    ("--sweep Gap=5:1", "never lead"), ("--sweep Gap=1,5,2,5", "twice"), ("--set Gap=1 --sweep gap=1,2", "twice"),
    ("--sweep Machines=0:2", "MACHINES=0"), ("--set Inspect.A=2", "INSPECT.A=2"), ("--best min", "--delta"),
    ("--shard 1/2 --precision 1%", "MPI"), ("--time-limit 5:00", "1:30:00"), ("--max-memory lots", "512M"),
    ("-o page.html", "--format html >"), ("--sweep Gap=3-5", "FROM:TO"), ("--expect 0.5", "Inspect:Repair=0.125"),
    ("--sweep Gap=1:200 --sweep Machines=1:200", "--max-scenarios"), ("--sweep Gap=1:1e12", "more than"),
])
def test_wrong_usage_names_its_cause(gpssmc, words, cause):
    done = gpssmc("run", WORKSHOP, *words.split(), status=2)
    assert cause in done.stderr and not done.stdout and not list(gpssmc.folder.iterdir())


def test_the_column_limit(gpssmc):
    model = gpssmc.write("m.gps", "Make GENERATE 1\n SAVEVALUE XN1,1\n TERMINATE 1\n START 30000\n")
    for words in (["--sweep", "Make.A=1:10"], ["--max-columns", 20000]):
        assert "--max-columns" in gpssmc("run", model, *words, status=1, timeout=20).stderr
    gpssmc("run", WORKSHOP, "-n", 2, "--max-columns", 90)
    assert "--control-variates" in gpssmc("run", WORKSHOP, "--max-columns", 90, "--control-variates", status=1).stderr
    assert "savevalue/value/30000" in metrics(gpssmc, model, "-n", 2)


def test_lost_output_is_an_error(gpssmc):
    gpssmc("run", WORKSHOP, "-n", 5)
    for words in (["show", "workshop.h5"], ["report", WORKSHOP, "--trace"], ["--version"], ["run", WORKSHOP, "-n", 5]):
        with open("/dev/full", "w") as full:
            assert "No space left" in gpssmc(*words, stdout=full, status=1).stderr
        reader, writer = os.pipe()
        os.close(reader)
        assert "Broken pipe" in gpssmc(*words, stdout=writer, status=1).stderr
        os.close(writer)


def test_only_a_terminal_gets_a_bar(gpssmc):
    words = ("run", gpssmc.write("m.gps", LOSS), "--until", 100, "-n", 10**9, "--time-limit", 0.8)
    assert "\r" not in gpssmc(*words, status=4).stderr
    master, terminal = pty.openpty()
    with gpssmc.start(*words, "--format", "json", stderr=terminal, env={"TERM": "xterm"}) as job:
        assert json.loads(job.communicate()[0])["complete"] is False
    assert re.search(rb"\r\[ +\] \d+ of 1000000000 \(0%\), .* left", os.read(master, 10000))
    os.close(master)
    os.close(terminal)


def test_help_manual_and_completion_list_the_same_options(gpssmc):
    helps = "".join(gpssmc(command, "--help").stdout for command in ("run", "report", "check", "show", "merge"))
    names = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", helps, re.MULTILINE))
    manual = gpssmc("help", "man").stdout.replace("\\-", "-")
    page = (ROOT / "docs/command-line.md").read_text()
    assert len(names) > 35 and not [name for name in names if name not in manual or name not in page]

    def complete(*words):
        script = gpssmc("help", "bash").stdout + (
            f"COMP_WORDS=(gpssmc {' '.join(words)}); COMP_CWORD={len(words)}\n"
            f"_gpssmc gpssmc '{words[-1]}' '{('gpssmc', *words)[-2]}'; echo ${{COMPREPLY[*]}}")
        return subprocess.check_output(["bash", "-c", script], text=True).split()
    assert complete("r") == ["run", "report"]
    assert complete("run", "--keep") == ["--keep-going", "--keep-samples"]
    assert complete("show", "--format", "j") == ["json"]


def test_replications_of_very_unequal_length(gpssmc):
    """A long one makes its thread give back the rest of its piece, while the others run far ahead."""
    model = gpssmc.write("m.gps", " GENERATE ,,,1\n TRANSFER .9995,,Out\n ASSIGN 1,3000000\nSpin ADVANCE 1\n"
                                  " LOOP 1,Spin\nOut TERMINATE 1\n START 1\n")
    for threads in (1, 3):
        gpssmc("run", model, "-n", 10000, "-j", threads, "-o", f"{threads}.h5", "--engine", "interpreter")
    assert samples(gpssmc, "3.h5", "run/duration/CLOCK").max() == 3000000
    assert differences(gpssmc, "1.h5", "3.h5") == []
