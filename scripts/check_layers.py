#!/usr/bin/env python3
"""Checks that each folder of src/ includes only those above it in the table of docs/architecture.md."""
import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent


def faults(root: Path) -> Iterator[str]:
    layers = re.findall(r"^\| `(\w+)/` \|", (root / "docs/architecture.md").read_text(encoding="utf-8"), re.MULTILINE)
    for path in sorted((root / "src").rglob("*.[ch]*")):
        if path.suffix not in (".c", ".h", ".cpp"):
            continue
        name = path.relative_to(root)
        folder = name.parts[1]
        if folder not in layers:
            yield f"{name}: docs/architecture.md does not list src/{folder}"
            continue
        allowed = ["gpssmc"] + ([] if folder == "cli" else layers[:layers.index(folder) + 1])
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            included = re.match(r'\s*#\s*include "([^"/]+)/', line)
            if included and included[1] not in allowed:
                yield f"{name}:{number}: {folder}/ may not use {included[1]}/"


if __name__ == "__main__":
    sys.exit("\n".join(faults(ROOT)) or 0)
