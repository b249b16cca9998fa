"""What a server works out ahead of its calls."""

from outcrop.operations.definition import Effect, Operation
from outcrop.operations.prepare import prepare


def prepare_all(workspace):
    operation = Operation(lambda: prepare, Effect.NONE, joins=True)
    start = 0
    while start is not None:
        start = workspace.run(operation, {"start": start}).next


def sections(repo):
    return [each.id for each in repo.workspace.impact("round_tax").sections]


def test_documents_that_were_prepared_are_found_and_so_are_later_edits(repo):
    repo.write({"tax.py": "def round_tax(): ...\n", "a.md": "# A\n\nSee `round_tax`.\n", "b.md": "# B\n"})
    prepare_all(repo.workspace)
    assert sections(repo) == ["a.md::a"]
    repo.write({"a.md": "# A\n", "b.md": "# B\n\nSee `round_tax`.\n"})
    assert sections(repo) == ["b.md::b"]
