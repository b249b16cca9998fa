"""The benchmark: that every measurement starts, and that some of them measure small repositories rightly."""

import json
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from benchmark.__main__ import MODULES, main
from benchmark.accuracy import sites

PROJECT = Path(__file__).parents[1]
PYTHON = {
    "library": "def rate{n}():\n    return 1\n\n\ndef other{n}():\n    return 2\n" + "# padding\n" * 100,
    "user": "from library{n} import rate{n}\n\n\ndef total{n}():\n    return rate{n}()\n",
}
TYPESCRIPT = {
    "library": "export function rate{n}() {\n}\nexport function other{n}() {\n}\n" + "// padding\n" * 100,
    "user": 'import { rate{n} } from "./library{n}";\nexport function total{n}() {\n  rate{n}();\n}\n',
}


def benchmark(*arguments):
    command = [sys.executable, "-m", "benchmark", *arguments]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, encoding="utf-8")


def test_the_list_has_a_line_for_every_module_that_measures():
    listed = re.findall(r"(?m)^  (\S+) +\S", benchmark().stdout)
    files = [file for file in (PROJECT / "benchmark").glob("*/*.py") if b"\ndef main(" in file.read_bytes()]
    assert sorted(listed) == sorted(file.stem.replace("_", "-") for file in files)


@pytest.mark.parametrize("name", MODULES)
def test_help_gives_the_method_and_runs_nothing(name, capsys):
    try:
        module = import_module(MODULES[name])
    except ModuleNotFoundError as error:
        if error.name.startswith(("outcrop", "benchmark")):
            raise
        pytest.skip(f"needs {error.name}")
    with pytest.raises(SystemExit) as exit:
        main([name, "--help"])
    assert exit.value.code == 0
    assert module.__doc__.strip() in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="the fuzzer times its inputs with SIGPROF")
def test_each_parser_that_is_fuzzed_accepts_its_seed():
    done = benchmark("parser-fuzzing", "--seconds", "0")
    assert done.returncode == 0, done.stderr


def test_an_unknown_name_is_refused(capsys):
    assert main(["speed"]) == 2
    assert "no measurement named speed" in capsys.readouterr().err


def test_every_measurement_that_the_figures_name_exists():
    page = (PROJECT / "docs/figures.md").read_text(encoding="utf-8")
    in_commands = re.findall(r"python -m benchmark ([a-z][\w-]*)", page)
    in_last_columns = re.findall(r"(?m)\| `(?!python )([\w-]+)[^`|]*` \|$", page)
    assert in_commands
    assert {*in_commands, *in_last_columns} <= MODULES.keys()


@pytest.mark.parametrize(("suffix", "templates"), [("py", PYTHON), ("ts", TYPESCRIPT)], ids=["python", "typescript"])
def test_each_kind_of_save_is_timed_on_a_copy(tmp_path: Path, suffix: str, templates: dict[str, str]) -> None:
    files = {
        f"{stem}{number}.{suffix}": template.replace("{n}", str(number))
        for stem, template in templates.items()
        for number in range(20)
    }
    (tmp_path / "shop").mkdir()
    for name, text in files.items():
        (tmp_path / "shop" / name).write_text(text)

    options = ["--no-peer", "--only", "cold,edit", "--runs", "1", "--files", "1", "--json"]
    done = benchmark("codegraph", "--repository", tmp_path / "shop", *options)

    assert done.returncode == 0, done.stderr
    rows = json.loads(done.stdout)["rows"]
    assert sum(row["label"].startswith("Save until shown") for row in rows) == 3
    assert all(row["outcrop"] > 0 and row["must_met"] is None for row in rows)
    assert {path.name: path.read_text() for path in (tmp_path / "shop").iterdir()} == files


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder to measure. Truth is kept beside it."""
    monkeypatch.setenv("OUTCROP_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sites, "_TRUTH", tmp_path)
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


def test_fields_are_scored_only_where_the_judge_has_an_answer(project, capsys):
    (project / "cart.py").write_text(
        "class Cart:\n    size = 0\n\n\n"
        "def use(cart: Cart, other):\n    cart.size\n    cart.size\n    cart.size\n    other.count\n    other.count\n"
    )
    field = {("cart.py", 2)}
    truth = {
        ("cart.py", 6, "size"): field,
        ("cart.py", 7, "size"): {sites.OUTSIDE},
        ("cart.py", 9, "count"): field,
        ("cart.py", 10, "count"): field,
    }
    sites.keep("shop", "fields", truth)

    assert main(["fields", "--list", f"shop={project}"]) == 0

    assert capsys.readouterr().out.splitlines()[2:] == [
        "| shop | 3 | 0.500 | 0.333 | 1 |",
        "wrong cart.py:7 size: judge none; ours cart.py:2: cart.size",
        "missed cart.py:9 count: judge cart.py:2; ours none: other.count",
        "missed cart.py:10 count: judge cart.py:2; ours none: other.count",
    ]


def test_a_corpus_without_truth_is_refused(project, capsys):
    assert main(["fields", f"shop={project}"]) == 1
    assert "No truth about the fields of shop" in capsys.readouterr().err


SHAPES = """\
class Shape:
    def area(self):
        return 0


class Square(Shape):
    def area(self):
        return 1


class Stranger:
    @staticmethod
    def area():
        return 2


def overridden(shape: Shape):
    return shape.area()


def mistyped(shape: Shape):
    return shape.area()


def unknown(name):
    return globals()[name].area()


def not_by_name(callback):
    return callback()
"""
DRIVER = """\
from lib.shapes import *

overridden(Square())
mistyped(Stranger())
unknown("Stranger")
not_by_name(Stranger.area)
"""


def test_calls_are_scored_against_a_recording_of_a_run(project, capsys):
    (project / "lib").mkdir()
    (project / "lib/shapes.py").write_text(SHAPES)
    (project / "driver.py").write_text(DRIVER)
    recording = ["--record", "python", "lib", shlex.join([sys.executable, "driver.py"])]

    assert main(["runs", f"shop={project}", *recording, "--keep", "--list"]) == 0

    assert capsys.readouterr().out.splitlines()[2:] == [
        "| shop | 3 | 0.500 | 0.333 |",
        "wrong lib/shapes.py:22 area: judge lib/shapes.py:13; ours lib/shapes.py:2: return shape.area()",
        "missed lib/shapes.py:26 area: judge lib/shapes.py:13; ours none: return globals()[name].area()",
    ]
    assert sites.kept("shop", "runs")["lib/shapes.py", 18, "area"] == {("lib/shapes.py", 7)}


def test_a_run_that_reaches_no_source_gives_no_figure(project, capsys):
    command = shlex.join([sys.executable, "-c", "pass"])
    assert main(["runs", f"shop={project}", "--record", "python", "lib", command]) == 1
    assert "made no call within lib" in capsys.readouterr().err
