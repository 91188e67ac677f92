"""Runs studies and reads their result files."""
import itertools

import h5py
import numpy as np

_serial = itertools.count()


class Result:
    """Every array of every statistic, as `result["samples"]["queue/entries/LINE"]`, with the scenario first."""

    def __init__(self, path):
        self.arrays = {}
        with h5py.File(path, "r") as file:
            for kind in file.keys() - {"study"}:
                for statistic, group in file[kind].items():
                    self._read(f"{kind}/{statistic}", group)

    def _read(self, prefix, group):
        entities = group["entity"].asstr()[:]
        for name, dataset in group.items():
            if dataset.ndim < 2 or dataset.dtype.kind not in "fiu":
                continue
            values = dataset[:]
            columns = self.arrays.setdefault(name, {})
            columns.update({f"{prefix}/{entity}": values[..., i] for i, entity in enumerate(entities)})

    def __getitem__(self, array):
        return self.arrays[array]

    def bits(self):
        return {(array, metric): np.ascontiguousarray(values).tobytes()
                for array, columns in self.arrays.items() for metric, values in columns.items()}


def study(gpssmc, model, *options, **how):
    """Runs a model, which is a file or its text, on one thread of the interpreter unless told otherwise."""
    if isinstance(model, str) and "\n" in model:
        model = gpssmc.write(f"model{next(_serial)}.gps", model)
    output = gpssmc.folder / f"result{next(_serial)}.h5"
    defaults = [word for option, value in (("-j", 1), ("--engine", "interpreter")) if option not in options
                for word in (option, value)]
    gpssmc("run", model, "-q", "-o", output, *defaults, *options, **how)
    return Result(output)


def assert_same_bits(first, second):
    ours, theirs = first.bits(), second.bits()
    assert ours
    assert [key for key in sorted(ours.keys() | theirs.keys()) if ours.get(key) != theirs.get(key)] == []


def assert_estimates(result, truths, precision):
    """Each estimate is within 4.5 standard errors of its truth, and those are below `precision` of it."""
    for metric, truth in truths.items():
        estimate, error = result["estimate"][metric][0], result["std_error"][metric][0]
        assert abs(estimate - truth) <= 4.5 * error, f"{metric} is {estimate} +- {error}, not {truth}"
        assert error < precision * truth, f"{metric} is too loosely estimated to show anything: +- {error}"


def report_lines(completed):
    """The lines of a report with single blanks, but for the one with the date and time."""
    lines = [" ".join(line.split()) for line in completed.stdout.splitlines()]
    return [line for line in lines if line and not line.split(",")[0].endswith("day")]
