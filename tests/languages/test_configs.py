import pytest


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [("tsconfig.json", '/* a\nb */ {"compilerOptions": {\n  "paths": }}', 3), ("pyproject.toml", "[tool]\nx = = 1", 2)],
)
def test_a_config_that_cannot_be_understood_is_listed_with_its_line(repo, path, text, line):
    (skipped,) = repo.write({path: text, "web/tsconfig.json": "// Fine.\n{}"}).status().skipped
    assert (skipped.path, f"line {line}" in skipped.reason) == (path, True)
