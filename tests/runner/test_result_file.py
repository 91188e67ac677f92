"""Other programs read the file by name, and recompute what it says."""
import json
import random
import shutil
import subprocess

import h5py
import numpy as np
import pytest
import xarray
from scipy import stats

from studies import RESTLESS, ROOT, WORKSHOP, attributes, contents, differences, faulty, samples


def statistics(file):
    return [group for kind in file if kind != "study" for group in file[kind].values()]


def pooled(group, scenario, entity):
    """The estimate, and each replication's share of its error."""
    values = group["samples"][scenario, :, entity]
    weights = group["weights"][scenario, :, entity] if "weights" in group else 1.0 * ~np.isnan(values)
    totals = np.nan_to_num(values) * weights
    estimate = totals.sum() / weights.sum()
    return estimate, (totals - estimate * weights) / weights.mean()


def test_scipy_recomputes_the_figures_from_the_samples(gpssmc):
    gpssmc("run", gpssmc.write("m.gps", RESTLESS), "-n", 777, "--sweep", "Pool=2,3", "--confidence", "90%")
    t, checked = stats.t.isf(0.05, 776), 0
    with h5py.File(gpssmc.folder / "m.h5") as file:
        for group in statistics(file):
            for cell in np.ndindex(group["estimate"].shape):
                values = group["samples"][cell[0], :, cell[1]]
                values = values[~np.isnan(values)]
                if len(values) < 2 or not np.ptp(values):
                    continue
                estimate, errors = pooled(group, *cell)
                expected = {"estimate": estimate, "std_error": stats.sem(errors), "q05": np.quantile(values, 0.05),
                            "q50": np.median(values), "q95": np.quantile(values, 0.95)}
                if "weights" in group:
                    expected.update(replication_mean=values.mean(), replication_std_error=stats.sem(values))
                if "taken" not in group:
                    expected.update(ci_low=estimate - t * stats.sem(errors), ci_high=estimate + t * stats.sem(errors))
                first, first_errors = pooled(group, 0, cell[1])
                margin = t * stats.sem(errors - first_errors)
                expected.update(difference=estimate - first, difference_ci_low=estimate - first - margin,
                                difference_ci_high=estimate - first + margin)
                found = {name: group[name][cell] for name in expected}
                assert found == pytest.approx(expected, rel=1e-7, abs=1e-12), (group.name, cell)
                checked += 1
    assert checked > 100


def test_routing_totals_and_z(gpssmc):
    gpssmc("run", WORKSHOP, "-n", 50)
    routing = xarray.open_dataset(gpssmc.folder / "workshop.h5", group="routing/frequency")
    branch = routing.sel(scenario="base", entity="INSPECT:REPAIR")
    assert branch.visits == branch.weights.sum() == samples(gpssmc, "workshop.h5", "block/entries/INSPECT").sum()
    assert branch.taken == samples(gpssmc, "workshop.h5", "block/entries/REPAIR").sum()
    z = float((branch.taken - branch.visits / 8) / np.sqrt(branch.visits * 7 / 64))
    assert (float(branch.z), float(branch.p_value)) == pytest.approx((z, 2 * stats.norm.sf(abs(z))))
    assert (branch.verdict, branch.expect_verdict) == ("pass", "none")


@pytest.mark.parametrize("keep", ["0", "20"])
def test_every_group_opens_by_name(gpssmc, keep):
    model = gpssmc.write("m.gps", RESTLESS)
    printed = json.loads(gpssmc("run", model, "-n", 100, "--keep-samples", keep, "--format", "json").stdout)
    path = gpssmc.folder / "m.h5"
    for metric, figures in printed["scenarios"][0]["metrics"].items():
        group, entity = metric.rsplit("/", 1)
        with xarray.open_dataset(path, group=group) as dataset:
            stored = float(dataset.estimate.sel(scenario="base", entity=entity))
            assert stored == figures["estimate"] or figures["estimate"] is None and np.isnan(stored)
            assert list(dataset.get("replication", [])) == list(range(1, int(keep) + 1))
    with h5py.File(path) as file:
        assert file["study/model"].asstr()[()] == RESTLESS
        for group in statistics(file):
            assert h5py.h5ds.is_attached(group["ci_low"].id, group["entity"].id, 1)
            assert [dimension[0].name for dimension in group["estimate"].dims] == [
                f"{group.name}/scenario", f"{group.name}/entity"]
    assert "double estimate(scenario, entity)" in subprocess.check_output(["ncdump", path], text=True)
    root = attributes(gpssmc, "m.h5")
    assert [root[name] for name in ("format_version", "seed", "confidence", "replications", "complete")] == [
        1, "1", 0.95, 100, 1]


def test_an_entity_that_a_replication_never_met_was_idle(gpssmc):
    gpssmc("run", gpssmc.write("m.gps", RESTLESS), "-n", 500)
    entries = samples(gpssmc, "m.h5", "facility/entries/21")
    assert 0 < (entries > 0).sum() < 100
    assert (samples(gpssmc, "m.h5", "facility/utilisation/21", "weights") == 60).all()
    assert (np.isnan(samples(gpssmc, "m.h5", "facility/mean_time/21")) == (entries == 0)).all()


def test_samples_are_bounded_by_default(gpssmc):
    gpssmc("run", gpssmc.write("m.gps", " GENERATE 1\n TERMINATE 1\n START 1\n"), "-n", 30000)
    assert samples(gpssmc, "m.h5", "run/duration/CLOCK").shape == (1, 10000)
    wide = " GENERATE ,,,1\n ASSIGN 1,2000\nFill SAVEVALUE P1,RN1\n LOOP 1,Fill\n TERMINATE 1\n START 1\n"
    gpssmc("run", gpssmc.write("wide.gps", wide), "-n", 5000, "-q")
    kept = samples(gpssmc, "wide.h5", "savevalue/value/2000")
    assert 4000 < kept.size <= 2**26 / 8 / 2000 and not np.isnan(kept).any()


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_show_prints_what_run_did(gpssmc, form):
    printed = gpssmc("run", gpssmc.write("m.gps", RESTLESS), "-n", 150, "--sweep", "Pace=3,4", "--format", form)
    (gpssmc.folder / "m.gps").unlink()
    assert gpssmc("show", "m.h5", "--format", form).stdout == printed.stdout


def test_no_existing_file_is_lost(gpssmc):
    for _ in range(3):
        gpssmc("run", WORKSHOP, "-n", 2)
    assert sorted(path.name for path in gpssmc.folder.iterdir()) == ["workshop.2.h5", "workshop.3.h5", "workshop.h5"]
    notes = gpssmc.write("notes.h5", "mine")
    assert "--force" in gpssmc("run", WORKSHOP, "-o", notes, status=1).stderr
    assert "not an HDF5 file" in gpssmc("run", WORKSHOP, "-o", notes, "--resume", status=1).stderr
    assert (gpssmc.folder / notes).read_text() == "mine"
    model = gpssmc.write("m.gps", RESTLESS)
    assert "it is the model" in gpssmc("run", model, "-o", model, "--force", status=1).stderr
    (gpssmc.folder / "link.h5").symlink_to(notes)
    gpssmc("run", WORKSHOP, "-n", 2, "-o", "link.h5", "--force")
    assert (gpssmc.folder / "link.h5").is_symlink() and attributes(gpssmc, notes)["replications"] == 2


def test_a_name_taken_during_the_run_is_left_alone(gpssmc):
    with gpssmc.start("run", WORKSHOP, "-n", 10**9, "--time-limit", 1, "-o", "out.h5") as job:
        assert job.stderr.readline().startswith("Running")
        gpssmc.write("out.h5", "mine")
        assert "out.2.h5" in job.communicate()[1]
    assert (gpssmc.folder / "out.h5").read_text() == "mine"
    assert attributes(gpssmc, "out.2.h5")["replications"] > 0


def test_the_output_is_tried_before_simulating(gpssmc):
    endless = ("run", WORKSHOP, "-n", 10**11)
    assert "No such file" in gpssmc(*endless, "-o", "absent/out.h5", status=1, timeout=5).stderr
    assert "not a plain file" in gpssmc(*endless, "-o", ".", "--force", status=1, timeout=5).stderr
    assert "Permission denied" in gpssmc(*endless, env=faulty(gpssmc, READ_ONLY=1), status=1, timeout=5).stderr


def test_a_file_system_without_locks(gpssmc):
    lockless = faulty(gpssmc, NO_LOCKS=1)
    gpssmc("run", WORKSHOP, "-n", 20, env=lockless)
    gpssmc("run", WORKSHOP, "-n", 40, "--resume", env=lockless)
    assert "40 replications" in gpssmc("show", "workshop.h5", env=lockless).stdout
    assert [path.name for path in gpssmc.folder.iterdir()] == ["workshop.h5"]


@pytest.mark.parametrize("room", [0, 0.02, 0.3, 0.7, 0.99])
def test_a_full_disk_keeps_the_last_good_file(gpssmc, room):
    gpssmc("run", WORKSHOP, "-n", 100)
    path = gpssmc.folder / "workshop.h5"
    good = path.read_bytes()
    full = faulty(gpssmc, DISK_BYTES=int(room * len(good)))
    done = gpssmc("run", WORKSHOP, "-n", 101, "--resume", env=full, status=1)
    assert done.stderr.endswith("gpssmc: error: cannot write workshop.h5: No space left on device\n")
    assert "101 replications" in done.stdout
    assert path.read_bytes() == good and list(gpssmc.folder.iterdir()) == [path]


def spoil(path, how):
    if how == "cut short":
        path.write_bytes(path.read_bytes()[:50000])
    elif how == "not an HDF5 file":
        path.write_text("scenario,metric\n")
    elif how == "not a gpssmc result":
        with h5py.File(path, "w") as file:
            file["x"] = [1, 2]
    else:
        with h5py.File(path, "a") as file:
            if how == "needs a newer gpssmc":
                file.attrs["format_version"] = 2
            else:
                del file["storage/utilisation/weights"]


@pytest.mark.parametrize("how", ["cut short", "not an HDF5 file", "not a gpssmc result", "needs a newer gpssmc",
                                 "damaged"])
def test_a_bad_file_gets_one_clear_line(gpssmc, how):
    gpssmc("run", WORKSHOP, "-n", 100, "--shard", "1/1", "-o", "bad.h5")
    spoil(gpssmc.folder / "bad.h5", how)
    before = (gpssmc.folder / "bad.h5").read_bytes()
    for words in (["show", "bad.h5"], ["merge", "bad.h5"], ["run", WORKSHOP, "--resume", "-o", "bad.h5"]):
        lines = gpssmc(*words, status=1).stderr.splitlines()
        assert len(lines) == 1 and "bad.h5" in lines[0] and how in lines[0]
    assert (gpssmc.folder / "bad.h5").read_bytes() == before


def test_changed_accumulators_are_noticed(gpssmc):
    gpssmc("run", WORKSHOP, "-n", 100)
    choose = random.Random(1).randrange
    for name in ("node_moments", "row_values", "row_replication", "node_size"):
        shutil.copy(gpssmc.folder / "workshop.h5", gpssmc.folder / "bad.h5")
        with h5py.File(gpssmc.folder / "bad.h5", "a") as file:
            dataset = file["study"][name]
            dataset[tuple(choose(size) for size in dataset.shape)] += 1
        assert "damaged" in gpssmc("show", "bad.h5", status=1).stderr


def test_format_1_opens_whole(gpssmc):
    """The committed file is never made again: every later version must read it as it is."""
    shutil.copy(ROOT / "tests/runner/format-1.h5", gpssmc.folder / "old.h5")
    shown = json.loads(gpssmc("show", "old.h5", "--format", "json").stdout)
    compared = 0
    with h5py.File(gpssmc.folder / "old.h5") as file:
        for group in statistics(file):
            for scenario, entity in np.ndindex(group["estimate"].shape):
                assert shown["scenarios"][scenario]["name"] == group["scenario"].asstr()[scenario]
                figures = shown["scenarios"][scenario]["metrics"][f"{group.name[1:]}/{group['entity'].asstr()[entity]}"]
                for name in (name for name in group if group[name].ndim == 2):
                    stored = group[name][scenario, entity]
                    if isinstance(stored, bytes):
                        assert figures[name] == stored.decode()
                    else:
                        assert figures[name] == (pytest.approx(stored) if np.isfinite(stored) else None)
                    compared += 1
    assert compared > 500
    gpssmc("merge", "old.h5", "-o", "new.h5", "--tolerance", 0.1)
    old = contents(gpssmc.folder / "old.h5")
    assert not [name for name in differences(gpssmc, "old.h5", "new.h5")
                if name in old and name.endswith(("samples", "weights", "node_moments", "row_values"))]
