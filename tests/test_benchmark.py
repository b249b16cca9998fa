"""The benchmark, measuring Outcrop alone on small repositories."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

PYTHON = {
    "library": "def rate{n}():\n    return 1\n\n\ndef other{n}():\n    return 2\n" + "# padding\n" * 100,
    "user": "from library{n} import rate{n}\n\n\ndef total{n}():\n    return rate{n}()\n",
}
TYPESCRIPT = {
    "library": "export function rate{n}() {\n}\nexport function other{n}() {\n}\n" + "// padding\n" * 100,
    "user": 'import { rate{n} } from "./library{n}";\nexport function total{n}() {\n  rate{n}();\n}\n',
}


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

    options = [
        "--repository",
        str(tmp_path / "shop"),
        "--no-peer",
        "--only",
        "cold,edit",
        "--runs",
        "1",
        "--files",
        "1",
    ]
    command = [sys.executable, "-m", "benchmark", *options, "--json"]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    rows = json.loads(done.stdout)["rows"]
    assert sum(row["label"].startswith("Save until shown") for row in rows) == 3
    assert all(row["outcrop"] > 0 and row["must_met"] is None for row in rows)
    assert {path.name: path.read_text() for path in (tmp_path / "shop").iterdir()} == files
