"""Compilers that say which field each site of a project means. A judge takes the project's folder."""

import os
from pathlib import Path

from benchmark.accuracy import sites
from benchmark.accuracy.judges import pyright
from benchmark.accuracy.sites import Targets
from benchmark.harness import corpora
from benchmark.harness.processes import run
from benchmark.harness.scratch import scratch_folder

_HERE = Path(__file__).parent


def _typescript(root: Path) -> Targets:
    environment = {**os.environ, "NODE_PATH": str(corpora.npm_modules("typescript", "5.6.3"))}
    return sites.parse(run(["node", _HERE / "fields.js"], root, environment).splitlines())


def _go(root: Path) -> Targets:
    with scratch_folder() as folder:
        run(["go", "build", "-o", folder / "judge", _HERE / "fields.go"], folder)
        return sites.parse(run([folder / "judge"], root).splitlines())


def _java(root: Path) -> Targets:
    return sites.parse(run(["java", _HERE / "Fields.java"], root).splitlines())


JUDGES = {"python": pyright.judge, "typescript": _typescript, "go": _go, "java": _java}
