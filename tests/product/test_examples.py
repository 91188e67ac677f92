"""The examples that read a result, held against h5py."""
import csv
import subprocess
import sys

import h5py
import pytest

from conftest import ROOT


@pytest.mark.parametrize("reader", [(sys.executable, "read_result.py"), ("Rscript", "read_result.R")])
@pytest.mark.parametrize("sweep", [[], ["--sweep", "Machines=5:7"]])
def test_reader_prints_each_figure_under_its_own_names(gpssmc, reader, sweep):
    gpssmc("run", ROOT / "configs/workshop.gps", "-n", 40, *sweep)
    path = gpssmc.folder / "workshop.h5"
    printed = subprocess.run([reader[0], ROOT / "examples" / reader[1], path], check=True, text=True,
                             stdout=subprocess.PIPE).stdout
    rows = {(row["scenario"], row["entity"]): row for row in csv.DictReader(printed.splitlines())}
    scenarios = ["MACHINES=5", "MACHINES=6", "MACHINES=7"] if sweep else ["base"]
    assert len(rows) == 2 * len(scenarios)
    with h5py.File(path) as result:
        group = result["storage/utilisation"]
        for s, scenario in enumerate(scenarios):
            for e, entity in enumerate(["BENCHES", "MACHINES"]):
                row = rows[scenario, entity]
                for name in "estimate", "ci_low", "ci_high":
                    assert float(row[name]) == pytest.approx(group[name][s, e], rel=1e-12)
                assert float(row["overloaded"]) == pytest.approx((group["samples"][s, :, e] > 0.8).mean())
