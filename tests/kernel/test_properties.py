"""Invariants of random models."""
import re
from collections import defaultdict

import numpy as np
import pytest

from random_models import random_model, seeds
from studies import assert_same_bits, study

CAPACITIES = {"POOL1": 2, "POOL2": 5}
BLOCK_ROW = re.compile(r"^\w* +\d+ {4}([A-Z]+) +(\d+) +(\d+) +\d+$", re.MULTILINE)


def check_bounds(samples):
    sites = defaultdict(int)
    for metric, values in samples.items():
        kind, statistic, entity = metric.split("/")
        if statistic in ("utilisation", "availability", "frequency", "zero_fraction"):
            assert not np.any((values < 0) | (values > 1)), metric
        elif kind in ("storage", "facility", "queue", "userchain", "block"):
            assert not np.any(values < -1e-9), metric
        if kind == "storage" and statistic.endswith("_content"):
            assert np.all(values <= CAPACITIES[entity] + 1e-9), metric
        if statistic == "frequency":
            sites[kind, entity.split(":")[0]] += values
    for site, total in sites.items():
        assert np.all(np.isnan(total) | (abs(total - 1) < 1e-12)), site


def check_conservation(model, report):
    """Whoever was generated or split off has terminated, has been assembled away, or is in some block."""
    blocks = [(verb, int(entries), int(current)) for verb, entries, current in BLOCK_ROW.findall(report)]
    copies = iter(re.findall(r" SPLIT (\d)", model))
    born = sum(entries if verb == "GENERATE" else entries * int(next(copies)) if verb == "SPLIT" else 0
               for verb, entries, _ in blocks)
    terminated = sum(entries for verb, entries, _ in blocks if verb == "TERMINATE")
    assembled = sum(entries - current - passed
                    for (verb, entries, current), (_, passed, _) in zip(blocks, blocks[1:]) if verb == "ASSEMBLE")
    assert born > 0 and born == terminated + assembled + sum(current for _, _, current in blocks)


@pytest.mark.parametrize("seed", seeds(16))
def test_random_model(gpssmc, seed):
    model = random_model(seed)
    name = gpssmc.write("random.gps", model)
    options = ["-n", 20, "--until", 400, "--seed", seed, *["--warmup", 50] * (seed % 2),
               *["--control-variates"] * (seed % 3 == 0)]
    result = study(gpssmc, name, *options)
    check_bounds(result["samples"])
    check_conservation(model, gpssmc("report", name, "--until", 400).stdout)
    assert_same_bits(result, study(gpssmc, name, *options, "--engine", "native", "-j", 3))
