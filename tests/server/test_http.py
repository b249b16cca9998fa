"""`serve --http`, as real clients see it: the guard, the operations as endpoints, and MCP."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
import jsonschema
import psutil
import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from http_server import listening, refusal, serving
from outcrop.cli.main import main
from outcrop.errors import Refusal
from outcrop.index.storage import Storage
from outcrop.server.http.guard import MOST_BODY_BYTES, guarded
from outcrop.server.http.tokens import read_token, token_file
from outcrop.workspace import OPERATIONS


@pytest.fixture
def shop(repo):
    repo.write(
        {"tax.py": "def round_tax(): ...\n", "cart.py": "from tax import round_tax\ndef total():\n    round_tax()\n"}
    )
    repo.commit()
    return repo


@pytest.fixture
def served(shop):
    with serving(shop.root) as server:
        yield server


def test_an_endpoint_answers_as_the_command_does_and_follows_each_save(shop, served, capsysbinary):
    for name, arguments, words in [
        ("show", {"target": "round_tax", "limit": None}, ["show", "round_tax"]),
        ("show", {"target": "round_tx"}, ["show", "round_tx"]),
        ("why", {"source": "total", "target": "round_tax"}, ["why", "total", "round_tax"]),
    ]:
        answer = served.tool(name, **arguments).json()
        main([*words, "--json", "--root", str(shop.root)])
        assert answer == json.loads(capsysbinary.readouterr().out)
    shop.write({"till.py": "import tax\ndef ring():\n    tax.round_tax()\n"})
    assert "till.py::ring" in [each["id"] for each in served.tool("show", target="round_tax").json()["callers"]]
    assert served.http.post("/api/tools/status").json()["root"] == str(shop.root)


def test_a_wrong_request_gets_a_status_and_a_code(shop, served, tmp_path):
    assert refusal(served.tool("show", symbol="total")) == (400, "bad_argument")
    assert refusal(served.tool("show", target="totl")) == (404, "not_found")
    assert refusal(served.tool("seek", query="tax", path="a" * 100_000)) == (400, "bad_glob")
    assert refusal(served.tool("callers")) == (404, "unknown_tool")
    assert refusal(served.tool("status", root=str(tmp_path))) == (400, "bad_root")
    assert refusal(served.tool("status", root=["."])) == (400, "bad_argument")
    assert refusal(served.http.get("/api/tools/status")) == (405, "bad_method")
    assert refusal(served.http.get("/api")) == (404, "unknown_path")
    for body in (b"{", b"[]", b'{"target": "\xff"}', b'{"target": "\\ud800"}', b'{"target":' + b"[" * 100_000):
        assert refusal(served.http.post("/api/tools/show", content=body)) == (400, "bad_json")
    with_a_mark = served.http.post("/api/tools/show", content='{"target": "total"}\r\n'.encode("utf-8-sig"))
    assert with_a_mark.json()["id"] == "cart.py::total"


def test_a_path_out_of_the_root_is_refused(shop, served, tmp_path):
    (tmp_path / "notes.md").write_text("# Private\n")
    (shop.root / "link.md").symlink_to(tmp_path / "notes.md")
    for path in ("../notes.md", str(tmp_path / "notes.md"), "link.md"):
        assert refusal(served.tool("ingest", path=path)) == (403, "outside_root")


def test_a_read_only_server_neither_describes_nor_runs_what_writes(shop):
    with serving(shop.root, read_only=True) as served:
        claims = [{"label": "half", "text": "Half to even."}]
        assert refusal(served.tool("memorize", node_label="tax", claims=claims)) == (403, "read_only")
        paths = served.http.get("/openapi.json").json()["paths"]
        assert ("/api/tools/recall" in paths, "/api/tools/memorize" in paths) == (True, False)
    assert not (shop.root / ".outcrop").exists()


def test_the_openapi_document_has_every_operation_and_fits_the_answers(served):
    document = served.http.get("/openapi.json").json()
    assert {f"/api/tools/{name}" for name in OPERATIONS} <= set(document["paths"])
    for name, arguments in [("show", {"target": "total", "root": "."}), ("export", {"format": "workspace-graph"})]:
        post = document["paths"][f"/api/tools/{name}"]["post"]
        for value, part in [
            (arguments, post["requestBody"]),
            (served.tool(name, **arguments).json(), post["responses"]["200"]),
        ]:
            jsonschema.validate(value, part["content"]["application/json"]["schema"] | document)


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("Authorization", ["", "Bearer", "Bearer {token}x", "Basic {token}", "{token}"], (401, "unauthorized")),
        ("Host", ["example.invalid", "localhost.example.invalid", "127.0.0.1:1@example.invalid"], (403, "bad_host")),
        ("Origin", ["http://example.invalid", "null", "http://127.0.0.1:1", ""], (403, "bad_origin")),
    ],
)
def test_every_path_is_behind_the_token_the_host_and_the_origin(served, header, values, expected):
    for path in ("/mcp", "/openapi.json", "/api/tools/status", "/api/authority/authorize", "/nowhere"):
        for value in values:
            response = served.http.post(path, headers={header: value.format(token=served.token)})
            assert refusal(response) == expected
            assert served.token not in response.text
    port = served.url.rpartition(":")[2]
    own_page = {"Host": f"LocalHost:{port}", "Origin": f"http://localhost:{port}"}
    assert served.http.post("/api/tools/status", headers=own_page).status_code == 200


def test_a_body_past_the_limit_is_refused_whether_or_not_its_length_is_declared(served):
    most = b"{}".ljust(MOST_BODY_BYTES)
    assert served.http.post("/api/tools/status", content=most).status_code == 200
    for path in ("/api/tools/status", "/mcp"):
        assert refusal(served.http.post(path, content=most + b" ")) == (413, "body_too_large")
        assert refusal(served.http.post(path, content=iter([most, b" "]))) == (413, "body_too_large")


def test_other_routes_get_the_same_guard_and_only_a_public_page_needs_no_token():
    async def page(request):
        return PlainTextResponse("page", headers={"Content-Security-Policy": "default-src 'self'"})

    async def faulty(request):
        raise ValueError("private")

    routes = [Route("/", page, methods=["GET", "POST"]), Route("/data", page), Route("/faulty", faulty)]
    with listening(guarded(routes, "secret", public=["/"]), "secret") as served:
        fault = served.http.get("/faulty")
        assert (refusal(fault), "private" in fault.text) == ((500, "internal_error"), False)
        del served.http.headers["Authorization"]
        headers = served.http.get("/").headers
        assert (headers["Content-Security-Policy"], headers["Cache-Control"]) == ("default-src 'self'", "no-store")
        assert refusal(served.http.get("/data")) == refusal(served.http.post("/")) == (401, "unauthorized")
        assert refusal(served.http.get("/", headers={"Host": "example.invalid"})) == (403, "bad_host")


def test_the_token_is_private_kept_and_refused_once_others_could_read_it(tmp_path):
    file = Path(token_file())
    token = read_token(str(file))
    assert (file.stat().st_mode & 0o777, os.listdir(file.parent)) == (0o600, ["token"])
    file.write_bytes(f"{token}\r\n".encode("utf-8-sig"))
    assert read_token(str(file)) == token
    (tmp_path / "link").symlink_to(file)
    with pytest.raises(Refusal, match="not a plain file"):
        read_token(str(tmp_path / "link"))
    file.chmod(0o640)
    with pytest.raises(Refusal, match="open to other users") as refused:
        read_token(str(file))
    assert token not in refused.value.message
    file.chmod(0o600)
    file.write_text("")
    with pytest.raises(Refusal, match="does not hold one token"):
        read_token(str(file))


def test_agents_of_both_protocol_eras_share_one_server(shop, served):
    async def run():
        async with served.mcp("legacy") as old, served.mcp() as new:
            claims = [{"label": "half", "text": "Half to even.", "evidence": ["round_tax"]}]
            assert not (await old.call_tool("memorize", {"node_label": "rounding", "claims": claims})).is_error
            shop.replace("tax.py", "...", "return 2")
            answers = await asyncio.gather(*(each.call_tool("recall", {"query": "half"}) for each in [old, new] * 4))
            assert all("rounding [stale]" in answer.content[0].text for answer in answers)

    asyncio.run(run())


def test_a_call_that_waits_holds_up_no_other_client(shop, served, tmp_path):
    shop.git("worktree", "add", "-q", tmp_path / "other")

    async def run():
        waiting = asyncio.Event()

        async def note(*progress):
            waiting.set()

        async with AsyncExitStack() as stack:
            first, second = [await stack.enter_async_context(served.mcp()) for _ in range(2)]
            # Holding the writers' lock stands for a long index of that worktree.
            with Storage(str(tmp_path / "other")).locked():
                elsewhere = {"target": "total", "root": str(tmp_path / "other")}
                slow = asyncio.create_task(first.call_tool("show", elsewhere, progress_callback=note))
                await waiting.wait()
                assert not (await second.call_tool("show", {"target": "total"})).is_error
                assert not slow.done()
            assert (await slow).content[0].text.startswith(f"tree: {tmp_path / 'other'}\n")

    asyncio.run(run())


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_the_command_says_where_it_is_listens_on_loopback_alone_and_ends_cleanly(shop, ending):
    command = [sys.executable, "-m", "outcrop", "serve", "--http", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=shop.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stdout.readline()
            url, token = json.loads(said)["url"], Path(json.loads(said)["token_file"]).read_text().strip()
            assert token not in said
            headers = {"Authorization": f"Bearer {token}"}
            assert httpx2.post(f"{url}/api/tools/status", headers=headers, trust_env=False, timeout=60).is_success
            process = psutil.Process(server.pid)
            assert {each.laddr.ip for each in process.net_connections()} == {"127.0.0.1"}
            workers = process.children(recursive=True)
        finally:
            server.send_signal(ending)
        assert (server.communicate(), server.returncode) == (("", ""), 0)
    assert not psutil.wait_procs(workers, 30)[1]


def test_a_port_that_cannot_be_had_gets_the_way_out(shop, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--http", "--port", str(taken.getsockname()[1]), "--root", str(shop.root)]) == 1
    assert "is in use. Give another `--port`" in capsys.readouterr().err
    assert main(["serve", "--http", "--port", "70000", "--root", str(shop.root)]) == 2
    assert main(["serve", "--port", "0"]) == 2
    assert "Add `--http`" in capsys.readouterr().err


def test_a_rename_is_served_over_http_and_not_by_a_read_only_server(repo):
    repo.write({"tax.py": "def total(): ...\n"})
    with serving(repo.root, read_only=True) as served:
        assert refusal(served.tool("rename", target="total", new="amount")) == (403, "read_only")
    with serving(repo.root) as served:
        assert served.tool("rename", target="total", new="amount", commit=True).status_code == 200
    assert (repo.root / "tax.py").read_text() == "def amount(): ...\n"
