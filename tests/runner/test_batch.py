"""Shards, checkpoints, signals and ranks: however a study is cut up, it ends with the same bits."""
import itertools
import os
import random
import re
import shutil
import signal
import time

import h5py
import numpy as np
import pytest

from studies import FRAGILE, LOSS, RESTLESS, WORKSHOP, attributes, differences, faulty, samples

# Set KILLS=200 for the long form.
KILLS = int(os.environ.get("KILLS", 12))
ENDLESS = " GENERATE 1\n TERMINATE 1\n START 100000000000\n"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def run_shards(gpssmc, count, *words, status=0):
    for k in range(1, count + 1):
        gpssmc("run", *words, "--shard", f"{k}/{count}", "-o", f"{k}.h5", "--force", "-q", status=status)
    return [f"{k}.h5" for k in range(1, count + 1)]


@pytest.mark.parametrize("words", [("-n", 1000), ("-n", 50), ("-n", 700, "--keep-samples", 300, "--sweep", "Pool=1:3"),
                                   ("-n", 384, "--control-variates", "--warmup", "auto")])
def test_shards_merged_in_any_order_are_the_one_run(gpssmc, words):
    words = (gpssmc.write("m.gps", RESTLESS), *words)
    printed = gpssmc("run", *words).stdout
    for order in itertools.permutations(run_shards(gpssmc, 3, *words)):
        assert gpssmc("merge", *order, "-o", "all.h5", "--force").stdout == printed
        assert (gpssmc.folder / "all.h5").read_bytes() == (gpssmc.folder / "m.h5").read_bytes()


def test_shards_keep_their_error_stops(gpssmc):
    words = (gpssmc.write("m.gps", FRAGILE), "--keep-going")
    gpssmc("run", *words, status=1)
    gpssmc("merge", *run_shards(gpssmc, 2, *words, status=1), "-o", "all.h5", status=1)
    assert differences(gpssmc, "m.h5", "all.h5") == []


def test_merge_refuses_what_is_not_one_whole_study(gpssmc):
    model = gpssmc.write("m.gps", RESTLESS)
    run_shards(gpssmc, 4, model, "-n", 40)

    def refusal(*parts):
        stderr = gpssmc("merge", "-o", "all.h5", *parts, status=1).stderr
        assert not (gpssmc.folder / "all.h5").exists()
        return stderr
    assert "shards 2, 4 of 4 are missing" in refusal("3.h5", "1.h5")
    assert "overlap" in refusal("1.h5", "2.h5", "3.h5", "4.h5", "2.h5")
    assert "one of the shards" in gpssmc("merge", "-o", "1.h5", "--force", *(f"{k}.h5" for k in range(1, 5)),
                                         status=1).stderr
    for words, cause in [(("--seed", 2), "--seed"), (("--set", "Pool=3"), "--set"), (("--warmup", 5), "--warmup"),
                         (("-n", 44), "--replications"), (("--shard", "4/5"), "--shard"),
                         (("--stream", "ties=0"), "--stream")]:
        gpssmc("run", model, "-n", 40, "--shard", "4/4", *words, "-o", "odd.h5", "--force")
        assert cause in refusal("1.h5", "2.h5", "3.h5", "odd.h5")
    gpssmc("run", model, "-n", 40, "-o", "whole.h5")
    assert "not a shard" in refusal("whole.h5")
    shutil.copy(gpssmc.folder / "4.h5", gpssmc.folder / "odd.h5")
    with h5py.File(gpssmc.folder / "odd.h5", "a") as file:
        file["study/description"][()] = re.sub(r'"numerics":\d+', '"numerics":0', file["study/description"].asstr()[()])
    assert "numerics" in refusal("1.h5", "2.h5", "3.h5", "odd.h5")


def test_merge_names_the_replications_that_a_shard_lacks(gpssmc):
    parts = run_shards(gpssmc, 2, gpssmc.write("m.gps", FRAGILE), "-n", 4000, status=1)
    done = attributes(gpssmc, "1.h5")["replications"]
    assert f"1.h5 is missing replications {done + 1} to 2,000" in gpssmc("merge", *parts, status=1).stderr


@pytest.mark.parametrize("name, cause", [("m.gps", "model text"), ("more.txt", "model text"),
                                         ("data.txt", "input file data.txt")])
def test_a_changed_model_or_input_is_refused(gpssmc, name, cause):
    files = {"more.txt": "Gap EQU 5\n", "data.txt": "5\n",
             "m.gps": ' INCLUDE "more.txt"\n GENERATE Gap\n OPEN ("data.txt")\n READ 1\n CLOSE\n TERMINATE 1\n'}
    for path, text in files.items():
        gpssmc.write(path, text)
    words = ("run", "m.gps", "--start", 1, "-n", 10)
    gpssmc(*words, "--shard", "1/2")
    gpssmc(*words)
    gpssmc.write(name, files[name].replace("5", "6").replace("READ 1", "READ 2"))
    gpssmc(*words, "--shard", "2/2")
    assert cause in gpssmc("merge", "m.1of2.h5", "m.2of2.h5", status=1).stderr
    assert cause in gpssmc(*words, "-n", 20, "--resume", status=1).stderr


def test_resume_extends_a_finished_study(gpssmc):
    words = ("run", gpssmc.write("m.gps", RESTLESS), "--sweep", "Pool=1,2", "--control-variates", "--keep-samples", 200)
    gpssmc(*words, "-n", 700, "-o", "whole.h5")
    for count in (1, 63, 64, 130, 700, 20):
        gpssmc(*words, "-n", count, "--resume")
    assert (gpssmc.folder / "whole.h5").read_bytes() == (gpssmc.folder / "m.h5").read_bytes()
    assert "--seed" in gpssmc(*words, "--seed", 2, "--resume", status=1).stderr


def test_the_goal_holds_unless_it_is_given_again(gpssmc):
    model = gpssmc.write("m.gps", FRAGILE)
    gpssmc("run", model, "-n", 3000, "--metric", "block", "--confidence", 0.9, status=1)
    assert "gpssmc run m.gps --replications 3000" in " ".join(gpssmc("show", "m.h5").stdout.split())
    printed = gpssmc("run", model, "--resume", "--keep-going", "--confidence", 0.99, status=1).stdout
    assert "3,000 replications" in printed and "Block entries" in printed and "99% interval" in printed


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_saves_and_prints_what_there_is(gpssmc, number):
    words = ("run", gpssmc.write("m.gps", RESTLESS), "-o", "cut.h5", "--resume")
    with gpssmc.start(*words, "-n", 10**10, "--checkpoint", 0.05, launcher=("env", "--default-signal")) as job:
        wait_for((gpssmc.folder / "cut.h5").exists)
        job.send_signal(number)
        stdout, stderr = job.communicate(timeout=60)
    assert job.returncode == 4 and "Storage utilisation" in stdout and "--resume -o cut.h5" in stderr
    count = attributes(gpssmc, "cut.h5")["replications"] + 777
    gpssmc(*words, "-n", count)
    gpssmc("run", "m.gps", "-n", count)
    assert differences(gpssmc, "m.h5", "cut.h5") == []


def test_the_time_limit_reaches_inside_a_replication(gpssmc):
    done = gpssmc("run", gpssmc.write("m.gps", ENDLESS), "--time-limit", "0.2s", status=4, timeout=20)
    assert "after 0 replications" in done.stderr and not (gpssmc.folder / "m.h5").exists()


def test_kills_at_random_moments(gpssmc):
    """The job spends most of its time on checkpoints, so most kills fall inside one."""
    words = ("run", gpssmc.write("m.gps", RESTLESS), "-j", 2, "--engine", "interpreter", "--keep-samples", 3000)
    pause = random.Random(1).uniform
    path = gpssmc.folder / "cut.h5"
    for kill in range(KILLS):
        if kill % 4 == 0:
            path.unlink(missing_ok=True)
        with gpssmc.start(*words, "-n", 10**10, "-o", path, "--resume", "--checkpoint", 0.001) as job:
            wait_for(path.exists)
            time.sleep(pause(0, 0.15))
            job.kill()
        count = attributes(gpssmc, "cut.h5")["replications"]
        gpssmc(*words, "-n", count, "-o", "whole.h5", "--force", "-q")
        assert differences(gpssmc, "whole.h5", "cut.h5") == ["complete"]
        assert (samples(gpssmc, "cut.h5", "run/duration/CLOCK") == 60).all()
    for name in ("cut.h5", "whole.h5"):
        gpssmc(*words, "-n", count + 100, "-o", name, "--resume")
    assert differences(gpssmc, "whole.h5", "cut.h5") == []
    assert sorted(path.name for path in gpssmc.folder.iterdir()) == ["cut.h5", "m.gps", "whole.h5"]


def test_a_second_job_is_kept_off_the_file(gpssmc):
    with gpssmc.start("run", gpssmc.write("m.gps", ENDLESS), "-j", 1) as job:
        try:
            assert job.stderr.readline().startswith("Running")
            assert "another job" in gpssmc("run", WORKSHOP, "-o", "m.h5", "--force", status=1).stderr
            assert "Wrote m.2.h5" in gpssmc("run", "m.gps", "--start", 1).stderr
        finally:
            job.terminate()


def test_two_jobs_without_locks_leave_a_whole_file(gpssmc):
    words = ("run", gpssmc.write("m.gps", RESTLESS), "-n", 20000, "--keep-samples", 500)
    gpssmc(*words)
    jobs = [gpssmc.start(*words, "-o", "both.h5", "--resume", "--checkpoint", 0.001, "-q",
                         env=faulty(gpssmc, NO_LOCKS=1)) for _ in range(2)]
    assert [(job.communicate()[1], job.returncode) for job in jobs] == [("", 0)] * 2
    assert differences(gpssmc, "m.h5", "both.h5") == []


def test_all_samples_stream_through_run_and_merge(gpssmc):
    words = (gpssmc.write("m.gps", LOSS), "--until", 2, "-n", 100000, "--keep-samples", "all")
    announced = re.search(r"about ([\d.]+) MiB", gpssmc("run", *words).stderr)
    assert (gpssmc.folder / "m.h5").stat().st_size / 2**20 == pytest.approx(float(announced[1]), rel=0.05)
    gpssmc("merge", *run_shards(gpssmc, 2, *words), "-o", "all.h5")
    assert (gpssmc.folder / "all.h5").read_bytes() == (gpssmc.folder / "m.h5").read_bytes()
    with h5py.File(gpssmc.folder / "m.h5") as file:
        assert np.mean(file["storage/utilisation/samples"]) == pytest.approx(file["storage/utilisation/estimate"][0, 0])
    assert "cannot fit" in gpssmc("run", *words, "-n", 10**12, status=1, timeout=20).stderr


def test_memory_does_not_grow_with_the_replications(gpssmc):
    def peak(count):
        with gpssmc.start("run", "m.gps", "--until", 1, "-n", count, "-q", "--engine", "interpreter",
                          env={"ASAN_OPTIONS": "quarantine_size_mb=0"}) as job:
            _, status, usage = os.wait4(job.pid, 0)
        assert status == 0
        return usage.ru_maxrss
    gpssmc.write("m.gps", LOSS)
    assert peak(1000000) < peak(100000) + 8192


@pytest.fixture
def mpirun(gpssmc):
    if not (gpssmc.path.parent / "gpssmc-mpi.so").exists() or not shutil.which("mpirun"):
        pytest.skip("built without MPI")
    # Open MPI leaks by design, and the ranks talk through shared memory alone.
    gpssmc.environment.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", OMPI_MCA_pml="ob1",
                              OMPI_MCA_btl="self,vader", OMPI_MCA_btl_vader_single_copy_mechanism="none",
                              OMPI_MCA_rmaps_base_oversubscribe="1", OMPI_MCA_hwloc_base_binding_policy="none",
                              OMPI_MCA_plm="isolated", ASAN_OPTIONS="detect_leaks=0")
    return lambda ranks: ("mpirun", "-n", ranks)


@pytest.mark.parametrize("words", [
    ("-n", 30001, "--sweep", "Pool=1,2"), ("--precision", 0.002, "--warmup", "auto", "--control-variates"),
    ("--sweep", "Pace=2:3:0.1", "--best", "max", "--delta", 0.002, "--metric", "utilisation/Pool")])
def test_any_rank_count_gives_the_same_file(gpssmc, mpirun, words):
    words = ("run", gpssmc.write("m.gps", RESTLESS), *words, "-j", 2, "--engine", "interpreter")
    printed = gpssmc(*words).stdout
    for ranks in (1, 2, 3, 4):
        done = gpssmc(*words, "-o", "ranks.h5", "--force", launcher=mpirun(ranks))
        assert done.stdout == printed and (ranks == 1 or f"{ranks} ranks of 2 threads" in done.stderr)
        assert (gpssmc.folder / "ranks.h5").read_bytes() == (gpssmc.folder / "m.h5").read_bytes()


def test_an_error_ends_every_rank_with_one_message(gpssmc, mpirun):
    model = gpssmc.write("m.gps", FRAGILE.replace(".002", ".00001"))
    alone = gpssmc("run", model, "-n", 10**9, "-q", status=1).stderr
    assert gpssmc("run", model, "-n", 10**9, "-q", launcher=mpirun(3), status=1).stderr.count(alone) == 1
    assert differences(gpssmc, "m.h5", "m.2.h5") == []
    for words, status in [(("absent.gps",), 1), ((model, "-o", "m.h5"), 1), ((model, "-n", 0), 2)]:
        assert gpssmc("run", *words, launcher=mpirun(3), status=status).stderr.count("error:") == 1
    for other, cause in [(("absent.gps",), "absent.gps"), ((model, "--seed", 2), "differ from rank 0's")]:
        stderr = gpssmc("run", model, ":", "-n", 1, gpssmc.path, "run", *other, launcher=mpirun(1), status=1).stderr
        assert stderr.count("rank 1: ") == 1 and cause in stderr


def test_ranks_stop_and_resume(gpssmc, mpirun):
    words = ("run", gpssmc.write("m.gps", RESTLESS), "-j", 1, "--resume", "-o", "cut.h5")
    with gpssmc.start(*words, "-n", 10**10, "--checkpoint", 0.1, launcher=mpirun(3)) as job:
        wait_for((gpssmc.folder / "cut.h5").exists)
        job.send_signal(signal.SIGUSR1)
        job.communicate(timeout=60)
    assert job.returncode == 4
    count = attributes(gpssmc, "cut.h5")["replications"] + 5000
    gpssmc(*words, "-n", count, launcher=mpirun(2))
    gpssmc("run", "m.gps", "-n", count)
    assert differences(gpssmc, "m.h5", "cut.h5") == []


def test_a_stalled_rank_does_not_hold_up_the_others(gpssmc, mpirun):
    """While rank 1 is frozen, rank 2 must go on being given work."""
    gpssmc.write("rank", """echo $$ >pid$OMPI_COMM_WORLD_RANK; exec "$@"\n""")
    words = ("run", WORKSHOP, "-n", 10**10, "-j", 1, "--checkpoint", 0.1, "--keep-samples", 0)
    with gpssmc.start(*words, launcher=(*mpirun(3), "sh", "rank")) as job:
        wait_for((gpssmc.folder / "workshop.h5").exists)
        stalled, busy = (int((gpssmc.folder / f"pid{rank}").read_text()) for rank in (1, 2))

        def cpu_seconds():
            with open(f"/proc/{busy}/stat") as stat:
                return int(stat.read().split()[13]) / os.sysconf("SC_CLK_TCK")
        os.kill(stalled, signal.SIGSTOP)
        try:
            before = cpu_seconds()
            wait_for(lambda: cpu_seconds() > before + 1.5)
        finally:
            os.kill(stalled, signal.SIGCONT)
            job.send_signal(signal.SIGUSR1)
        job.communicate(timeout=60)
    assert job.returncode == 4


def test_a_build_without_mpi_does_not_run_a_study_twice(gpssmc):
    gpssmc.path = shutil.copy(gpssmc.path, gpssmc.folder)
    for rank, status in ((0, 1), (1, 0)):
        ranks = {"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": str(rank)}
        assert ("without MPI" in gpssmc("run", WORKSHOP, env=ranks, status=status).stderr) == (rank == 0)
    assert not list(gpssmc.folder.glob("*.h5"))
    gpssmc("run", WORKSHOP, "-n", 2)
