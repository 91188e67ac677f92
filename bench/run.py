#!/usr/bin/env python3
"""Time gpssmc. Every figure is whole-process time, so it includes translating and writing the result.

Sections: yardstick (five models against hand-written C), families (each feature, per block entry),
distributions, threads and overheads. Further models, given with --model, are timed per block entry.
"""
import argparse
import csv
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
YARDSTICK_REPLICATIONS = {"mm1": 24, "workshop": 10, "network": 12, "crowd": 6, "day": 500_000}
USUAL_SIZE = 20
ENTRIES_TO_TIME = 3e7
CALLS = [
    "Beta(1,0,1,2,3)", "Binomial(1,10,0.3)", "DUniform(1,1,6)", "Exponential(1,0,1)", "ExtValA(1,0,1)",
    "ExtValB(1,0,1)", "Gamma(1,0,1,2.5)", "Geometric(1,0.2)", "InvGauss(1,0,1,2)", "InvWeibull(1,0,3,1)",
    "Laplace(1,0,1)", "Logistic(1,0,1)", "LogLaplace(1,0,1,3)", "LogLogis(1,0,1,3)", "LogNormal(1,0,0,1)",
    "NegBinom(1,3,0.4)", "Normal(1,0,1)", "Pareto(1,1,3)", "Pearson5(1,0,1,3)", "Pearson6(1,0,1,2,3)",
    "Poisson(1,4)", "Triangular(1,0,3,1)", "Uniform(1,0,1)", "Weibull(1,0,1,2)",
]
DRAWING_MODEL = """
    GENERATE (Exponential(1,0,1))
    QUEUE Busy
    ADVANCE (Exponential(1,0,20))
    DEPART Busy
    SAVEVALUE Sum+,({call})
    TERMINATE 1
    START 500000
"""

Command = Sequence[object]


def output_of(command: Command) -> str:
    return subprocess.run([str(word) for word in command], check=True, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL).stdout


def seconds(command: Command) -> float:
    start = time.perf_counter()
    output_of(command)
    return time.perf_counter() - start


class Bench:
    def __init__(self, program: Path, scratch: Path, engine: str, rounds: int) -> None:
        self.program, self.scratch, self.engine, self.rounds = program, scratch, engine, rounds
        self.result = scratch / "result.h5"
        self.workshop = HERE / "models" / "workshop.gps"

    def run(self, model: Path, replications: int, *options: object, threads: int = 1) -> Command:
        return [self.program, "run", model, "-n", replications, "-j", threads, "-q", "-o", self.result, "--force",
                "--engine", self.engine, *options]

    def block_entries(self, model: Path, *options: object) -> float:
        """Of one replication. This also leaves the compiled model in the cache."""
        output_of([*self.run(model, 1, *options), *(["--engine", "native"] if self.engine == "auto" else [])])
        table = output_of([self.program, "show", self.result, "--format", "csv", "--metric", "block/entries/*"])
        return sum(float(row["estimate"]) for row in csv.DictReader(table.splitlines()))

    def ratio(self, first: Command, second: Command) -> float:
        """Machines are noisy, so the two commands alternate."""
        return statistics.median(seconds(first) / seconds(second) for _ in range(self.rounds))

    def least(self, command: Command) -> float:
        return min(seconds(command) for _ in range(self.rounds))

    def entry_cost(self, model: Path, *options: object) -> float:
        """In nanoseconds."""
        entries = self.block_entries(model, *options)
        replications = max(1, round(ENTRIES_TO_TIME / max(entries, 100)))
        return 1e9 * self.least(self.run(model, replications, *options)) / (entries * replications)

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text)
        return self.scratch / name


def print_costs(bench: Bench, heading: str, rows: dict[str, Callable[[], list[float]]]) -> None:
    workshop = bench.entry_cost(bench.workshop)
    print(f"\n{heading}; the workshop takes {workshop:.2f} ns a block entry")
    for name, costs in rows.items():
        print(f"{name:24}" + "".join(f"{cost:9.2f} ns {cost / workshop:5.2f}x" for cost in costs()), flush=True)


def costs_of(bench: Bench, model: Path, *variants: Sequence[str]) -> Callable[[], list[float]]:
    return lambda: [bench.entry_cost(model, *options) for options in variants or [[]]]


def time_yardstick(bench: Bench) -> None:
    yardstick = bench.scratch / "yardstick"
    output_of(["cc", "-O2", "-o", yardstick, HERE / "yardstick.c", "-lm"])
    print("\nTime over that of hand-written C")
    for name, replications in YARDSTICK_REPLICATIONS.items():
        model = HERE / "models" / f"{name}.gps"
        bench.block_entries(model)
        ratio = bench.ratio(bench.run(model, replications), [yardstick, name, replications])
        print(f"{name:24}{ratio:9.2f}", flush=True)


def time_families(bench: Bench) -> None:
    sizes = [["--set", f"Size={size}"] for size in (USUAL_SIZE, 10 * USUAL_SIZE)]
    print_costs(bench, "Families at their usual size and at ten times it",
                {model.stem: costs_of(bench, model, *sizes) for model in sorted(HERE.glob("families/*.gps"))})


def time_distributions(bench: Bench) -> None:
    print_costs(bench, "One draw in six block entries", {
        call: costs_of(bench, bench.write(f"draw{i}.gps", DRAWING_MODEL.format(call=call)))
        for i, call in enumerate(CALLS)})


def time_threads(bench: Bench) -> None:
    uneven = bench.write("uneven.gps", " GENERATE 1,0.5\n TERMINATE\n GENERATE (Exponential(1,0,1)^3#1e5)\n"
                                       " TERMINATE 1\n START 1\n")
    print("\nSpeed-up of two threads over one")
    for model, replications in (bench.workshop, 40), (HERE / "models" / "day.gps", 2_000_000), (uneven, 400):
        bench.block_entries(model)
        speed_up = bench.ratio(bench.run(model, replications), bench.run(model, replications, threads=2))
        print(f"{model.stem:24}{speed_up:9.2f}", flush=True)


def line_of_stations(blocks: int) -> str:
    stations = "".join(f"At{i} QUEUE Line{i}\n SEIZE Desk{i}\n DEPART Line{i}\n ADVANCE 1,0.5\n RELEASE Desk{i}\n"
                       for i in range(blocks // 5))
    return f" GENERATE 2,1\n{stations} TERMINATE 1\n START 1\n"


def time_overheads(bench: Bench) -> None:
    day = HERE / "models" / "day.gps"
    rows: dict[str, Command] = {"start-up (--version)": [bench.program, "--version"]}
    for blocks in 1000, 10_000, 100_000:
        model = bench.write(f"{blocks}.gps", line_of_stations(blocks))
        rows[f"check, {blocks} blocks"] = [bench.program, "check", model]
    for replications in 1, 1000, 10_000:
        rows[f"run day.gps -n {replications}"] = bench.run(day, replications)
    rows["show of that result"] = [bench.program, "show", bench.result]
    rows["the same run, no samples"] = bench.run(day, 10_000, "--keep-samples", 0)
    print("\nMilliseconds")
    for name, command in rows.items():
        print(f"{name:24}{1000 * bench.least(command):9.1f}", flush=True)


SECTIONS = {"yardstick": time_yardstick, "families": time_families, "distributions": time_distributions,
            "threads": time_threads, "overheads": time_overheads}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the gpssmc to time")
    parser.add_argument("--section", action="append", choices=SECTIONS, help="repeatable; the default is all")
    parser.add_argument("--model", action="append", default=[], metavar="'FILE [OPTION...]'", help="repeatable")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        bench = Bench(arguments.program.resolve(), Path(scratch), arguments.engine, arguments.rounds)
        for section in arguments.section or ([] if arguments.model else SECTIONS):
            SECTIONS[section](bench)
        if arguments.model:
            print_costs(bench, "Further models", {path[-23:]: costs_of(bench, Path(path), options)
                                                  for path, *options in map(shlex.split, arguments.model)})


if __name__ == "__main__":
    main()
