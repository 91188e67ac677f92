"""gpssmc outside its checkout: a moved install tree, the Debian package, and a project that fetches it."""
import csv
import math
import os
import re
import shutil
import subprocess

import pytest

from conftest import ROOT, Program

BUILD = Program(None, None).path.parent


def run(*words, **options):
    done = subprocess.run([str(word) for word in words], text=True, capture_output=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def do_the_main_job(gpssmc, program, shared):
    gpssmc.path = program
    # An empty cache, so that the native engine has to compile.
    printed = gpssmc("run", shared / "configs/workshop.ini", "-n", 1000, "--engine", "native", "--format", "csv",
                     env={"XDG_CACHE_HOME": str(gpssmc.folder / "cache")}).stdout
    rows = {row["metric"]: row for row in csv.DictReader(printed.splitlines())}
    # A part every 4 minutes, for 18 minutes, on one of 6 machines; a little less for the empty start.
    assert float(rows["storage/utilisation/MACHINES"]["estimate"]) == pytest.approx(18 / 4 / 6, abs=0.01)
    assert rows["routing/frequency/INSPECT:REPAIR"]["expect_verdict"] == "pass"
    assert "<svg" in gpssmc("show", "workshop.h5", "--format", "html").stdout


def erlang_wait(servers, load):
    queued = load ** servers / math.factorial(servers) * servers / (servers - load)
    return queued / (queued + sum(load ** k / math.factorial(k) for k in range(servers))) * load / (servers - load)


def assert_sizes_the_shop(program, **options):
    lines = re.findall(r"(\d+) mechanics: a job waits (\S+) to (\S+) hours", run(program, **options))
    assert [line[0] for line in lines] == ["4", "5"]
    for mechanics, low, high in lines:
        assert (float(low) + float(high)) / 2 == pytest.approx(erlang_wait(int(mechanics), 3), rel=0.08)


def build_example(source, folder, *definitions):
    run("cmake", "-S", source, "-B", folder, *definitions)
    run("cmake", "--build", folder, "--parallel", len(os.sched_getaffinity(0)))
    assert_sizes_the_shop(folder / "size_shop")


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_moved_tree_does_the_main_job(gpssmc, tree):
    do_the_main_job(gpssmc, tree / "bin/gpssmc", tree / "share/gpssmc")


def test_moved_tree_finds_its_mpi_module(gpssmc, tree):
    if not (BUILD / "gpssmc-mpi.so").exists():
        pytest.skip("built without MPI")
    gpssmc.path = tree / "bin/gpssmc"
    job = "run", tree / "share/gpssmc/configs/workshop.gps", "-n", 200, "-j", 1
    ranks = gpssmc(*job, launcher=["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 2])
    assert "2 ranks" in ranks.stderr
    assert ranks.stdout == gpssmc(*job).stdout


def test_no_installed_file_names_where_it_was_built_or_put(tree):
    for path in tree.rglob("*"):
        if path.suffix in (".cmake", ".pc"):
            assert not re.search(f"{re.escape(str(ROOT))}|{re.escape(str(tree.parent))}", path.read_text()), path
    for binary in tree / "bin/gpssmc", *tree.rglob("*.so"):
        assert str(BUILD) not in run("readelf", "--dynamic", binary)


def test_cmake_finds_the_moved_tree(tree, tmp_path):
    build_example(tree / "share/gpssmc/examples/library", tmp_path, f"-DCMAKE_PREFIX_PATH={tree}")


@pytest.mark.parametrize("compiler", [("cc", "-std=c99"), ("c++", "-xc++")])
def test_pkg_config_finds_the_moved_tree(tree, tmp_path, compiler):
    folder = next(tree.rglob("gpssmc.pc")).parent
    flags = run("pkg-config", "--cflags", "--libs", "gpssmc", env={**os.environ, "PKG_CONFIG_PATH": str(folder)})
    run(*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", tree / "share/gpssmc/examples/library/size_shop.c",
        "-o", tmp_path / "size_shop", *flags.split())
    assert_sizes_the_shop(tmp_path / "size_shop", env={**os.environ, "LD_LIBRARY_PATH": str(folder.parent)})


def test_the_manuals_c_fragment_runs(tree, tmp_path):
    fragment = re.search(r"```c\n(.*?)```", (ROOT / "docs/c-api.md").read_text(), re.DOTALL)[1]
    library = next(tree.rglob("libgpssmc.so"))
    run("cc", "-Wall", "-Werror", "-xc", "-", "-xnone", library, f"-I{tree}/include", f"-Wl,-rpath,{library.parent}",
        "-o", tmp_path / "fragment",
        input=f"#include <gpssmc/gpssmc.h>\n#include <stdio.h>\nint main(void) {{\n{fragment}return status;\n}}\n")
    assert float(run(tmp_path / "fragment", cwd=tree / "share/gpssmc/configs")) == pytest.approx(18 / 4 / 6, abs=0.02)


def test_library_exports_its_header_and_can_neither_print_nor_exit(tree):
    def symbols(which):
        listed = run("nm", "--dynamic", which, next(tree.rglob("libgpssmc.so")))
        return {line.split()[-1].split("@")[0] for line in listed.splitlines()}

    header = (tree / "include/gpssmc/gpssmc.h").read_text()
    assert symbols("--defined-only") == set(re.findall(r"^GPSSMC_API [^(]*(gpssmc_\w+)\(", header, re.MULTILINE))
    assert not symbols("--undefined-only") & {"exit", "_exit", "stdout", "stderr", "printf", "__printf_chk", "puts",
                                              "perror", "g_print", "g_printerr", "setlocale"}


def test_man_page_and_completion_have_every_option(gpssmc, tree):
    options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", gpssmc("help", "run").stdout, re.MULTILINE))
    assert {"--replications", "--sweep", "--resume"} < options
    manual = subprocess.run(["man", "--warnings", "--local-file", tree / "share/man/man1/gpssmc.1"], text=True,
                            capture_output=True, check=True, env={**os.environ, "MANWIDTH": "200", "LC_ALL": "C"})
    assert manual.stderr == ""
    assert options <= set(re.findall(r"--[\w-]+", manual.stdout))
    complete = 'source "$0"; COMP_WORDS=(gpssmc run --); COMP_CWORD=2; _gpssmc gpssmc -- run; echo "${COMPREPLY[@]}"'
    offered = run("bash", "-c", complete, tree / "share/bash-completion/completions/gpssmc")
    assert set(offered.split()) == options | {"--help"}


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="not a Debian system")
def test_debian_package(gpssmc, tmp_path):
    run("cpack", "-B", tmp_path / "packages", cwd=BUILD)
    package = next(tmp_path.glob("packages/gpssmc_*.deb"))
    depends = run("dpkg-deb", "--field", package, "Depends")
    for name in "libc6", "libglib2", "libgomp", "libgsl", "libhdf5", "libinih", "libjansson", "libuchardet":
        assert name in depends
    assert not re.search("mpi|-dev", depends)
    assert re.search("gcc.*libc6-dev.*gnuplot.*graphviz", run("dpkg-deb", "--field", package, "Recommends"))
    run("apt-get", "install", "--simulate", "--no-install-recommends", *tmp_path.glob("packages/*.deb"))
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    do_the_main_job(gpssmc, tmp_path / "root/usr/bin/gpssmc", tmp_path / "root/usr/share/gpssmc")


def test_another_project_fetches_it_by_git(gpssmc, tmp_path):
    # A repository of the files as they are now, committed or not.
    origin = tmp_path / "origin"
    shutil.copytree(ROOT, origin, ignore=shutil.ignore_patterns(".*", "build*", "tests", BUILD.name))
    git = "git", "-C", origin, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=Snapshot")
    project = shutil.copytree(ROOT / "examples/library", tmp_path / "project")
    build_example(project, tmp_path / "build", f"-DGPSSMC_GIT={origin.as_uri()}")
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (tmp_path / "build/CMakeCache.txt").read_text()
    do_the_main_job(gpssmc, tmp_path / "build/_deps/gpssmc-build/gpssmc", tmp_path / "build/_deps/gpssmc-src")
