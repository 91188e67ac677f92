"""Runs the built program, which the GPSSMC environment variable names, in a temporary folder."""
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Program:
    def __init__(self, folder, cache):
        self.path = Path(os.environ.get("GPSSMC", ROOT / "build" / "gpssmc")).resolve()
        self.folder = folder
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}

    def start(self, *words, env=None, launcher=(), **popen):
        popen = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
        return subprocess.Popen([str(word) for word in (*launcher, self.path, *words)], cwd=self.folder,
                                env={**self.environment, **(env or {})}, stdin=subprocess.DEVNULL,
                                encoding="utf-8", errors="replace", **popen)

    def __call__(self, *words, status=0, timeout=300, **options):
        """Runs to the end and checks the exit status, unless `status` is None."""
        with self.start(*words, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                process.kill()
        assert "Sanitizer" not in stderr and "runtime error:" not in stderr, stderr
        assert status is None or process.returncode == status, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name


@pytest.fixture(scope="session")
def engine_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def gpssmc(tmp_path, engine_cache):
    return Program(tmp_path, engine_cache)
