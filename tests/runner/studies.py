"""Models and helpers that the runner's tests share."""
import json
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
WORKSHOP = ROOT / "configs/workshop.gps"

LOSS = """
Lines STORAGE  2
      GENERATE (Exponential(1,0,1))
Dial  GATE SNF Lines,Lost
      ENTER    Lines
      ADVANCE  (Exponential(1,0,1.5))
      LEAVE    Lines
      TERMINATE
Lost  TERMINATE
"""

# Columns come and go: few replications meet the higher queues and the rare exit, and each starts where the
# model's commands put it, whatever the one before has changed.
RESTLESS = """
Pool   STORAGE  2
Pace   EQU      3
Grid   MATRIX   ,2,2
       INITIAL  X$Seen,5
Waits  TABLE    M1,1,2,4
       GENERATE (Exponential(1,0,Pace))
       ASSIGN   Line,(1+Int(Exponential(2,0,0.6)))
       QUEUE    P$Line
       ENTER    Pool
       DEPART   P$Line
       ADVANCE  (Exponential(1,0,4))
       LEAVE    Pool
       SAVEVALUE Seen+,1
       MSAVEVALUE Grid+,1,2,P$Line
Split1 TRANSFER .002,,Odd
       TERMINATE
Odd    SEIZE    (20+P$Line)
       TABULATE Waits
       SUNAVAIL Pool
       RELEASE  (20+P$Line)
       TERMINATE
       GENERATE 60
       TERMINATE 1
       START    1
"""

# About one replication in fifty leaves a storage that it never entered.
FRAGILE = """
Pool  STORAGE  1
      GENERATE 1
      TRANSFER .002,,Slip
      TERMINATE 1
Slip  LEAVE    Pool
      TERMINATE 1
      START    10
"""


def summary(gpssmc, *words, status=0):
    """Runs a study to a fresh file, and returns its JSON."""
    return json.loads(gpssmc("run", *words, "--format", "json", status=status).stdout)


def metrics(gpssmc, *words, status=0):
    return summary(gpssmc, *words, status=status)["scenarios"][0]["metrics"]


def agrees(figures, truth):
    """Within four standard errors, which themselves are small enough to tell."""
    return abs(figures["estimate"] - truth) <= 4 * figures["std_error"] <= 0.05 * truth


def contents(path):
    """Every dataset's bits, and the root's attributes; but not the options, which say how it was run."""
    found = {}

    def add(name, item):
        if isinstance(item, h5py.Dataset) and name not in ("study/command", "study/description"):
            found[name] = item[()].tolist() if item.dtype.hasobject and item.shape else np.asarray(item[()]).tobytes()

    with h5py.File(path) as file:
        file.visititems(add)
        description = json.loads(file["study/description"][()])
        del description["options"]
        return {**found, **file.attrs, **description}


def differences(gpssmc, first, second):
    a, b = contents(gpssmc.folder / first), contents(gpssmc.folder / second)
    return [name for name in sorted({*a, *b}) if name not in a or name not in b or a[name] != b[name]]


def attributes(gpssmc, name):
    with h5py.File(gpssmc.folder / name) as file:
        return dict(file.attrs)


def samples(gpssmc, name, metric, dataset="samples"):
    """[scenario, replication]"""
    kind, statistic, entity = metric.split("/")
    with h5py.File(gpssmc.folder / name) as file:
        group = file[kind][statistic]
        return group[dataset][:, :, list(group["entity"].asstr()).index(entity)]


def faulty(gpssmc, **faults):
    """The environment that preloads faults.c."""
    return {"LD_PRELOAD": str(gpssmc.path.parent / "tests/runner/libfaults.so"),
            "ASAN_OPTIONS": "verify_asan_link_order=0", **{f"FAULT_{name}": str(on) for name, on in faults.items()}}
