"""What `impact` puts first, and what it leaves out."""

from support import text_of


def plug_ins(count):
    classes = "".join(f"class Plug{n}(Module):\n    def info(self): ...\n" for n in range(count))
    return {
        "modules.py": f"class Module:\n    def info(self): ...\n{classes}",
        "a_registry.py": "from modules import Module\ndef register(module: Module):\n    module.info()\n",
        "use.py": "from modules import Plug0\ndef direct(plug: Plug0):\n    plug.info()\ndef outer():\n    direct(0)\n",
    }


def ranked(result):
    return [(each.id.rpartition("::")[2], each.shares_interface) for each in result.dependents]


def test_what_only_shares_an_interface_comes_after_all_that_reaches_the_member(repo):
    repo.write(plug_ins(5))
    assert ranked(repo.workspace.impact("Plug0.info")) == [("direct", False), ("outer", False), ("register", True)]
    assert "Module.info [shared interface]" in text_of(repo.workspace, "impact", targets="Plug0.info")


def test_a_method_with_few_implementations_is_no_shared_interface(repo):
    repo.write(plug_ins(2))
    assert ranked(repo.workspace.impact("Plug0.info")) == [("register", False), ("direct", False), ("outer", False)]


def test_a_longer_direct_chain_counts_over_a_shared_interface(repo):
    files = plug_ins(5)
    files["use.py"] += "from modules import Module\ndef both(module: Module):\n    module.info()\n    outer()\n"
    repo.write(files)
    both = repo.workspace.impact("Plug0.info").dependents[2]
    assert (both.id, both.distance, both.shares_interface) == ("use.py::both", 3, False)


def test_close_dependents_lead_the_pages_though_the_walk_stops_before_them(repo):
    files = plug_ins(5)
    files["a_registry.py"] += "".join(f"def other{n}(module: Module):\n    module.info()\n" for n in range(210))
    repo.write(files)
    pages = [repo.workspace.impact("Plug0.info", only="dependents", limit=2, offset=offset) for offset in (0, 2)]
    assert [name for page in pages for name, _ in ranked(page)] == ["direct", "outer", "register", "other0"]


def test_a_file_that_only_imports_comes_last(repo):
    repo.write(
        {
            "tax.py": "def rate(): ...\n",
            "a_imports.py": "from tax import rate\n",
            "b_passes.py": "from tax import rate\nprint(rate)\n",
            "cart.py": "import tax\ndef total():\n    tax.rate()\ndef pay():\n    total()\n",
        }
    )
    names = [name for name, _ in ranked(repo.workspace.impact("rate"))]
    assert names == ["b_passes.py", "total", "pay", "a_imports.py"]


def test_a_route_is_listed_once(repo):
    repo.write("""
        --- app.py
        from fastapi import FastAPI
        app = FastAPI()
        def rate(): ...
        @app.get("/rate")
        def show_rate():
            return rate()
    """)
    assert text_of(repo.workspace, "impact", targets="rate").count("GET /rate") == 1
    assert "none outside the routes" in text_of(repo.workspace, "impact", targets="show_rate")


def test_a_route_with_an_inline_handler_is_listed_once(repo):
    repo.write("""
        --- app.js
        import express from 'express'
        const app = express()
        function rate() {}
        app.get('/rate', (request, response) => { rate() })
    """)
    answer = repo.workspace.impact("app.js::rate")
    assert [each.name for each in answer.entry_points] == ["GET /rate"]
    assert answer.dependents == []
    assert "none outside the routes" in text_of(repo.workspace, "impact", targets="app.js::rate", only="dependents")


def test_a_view_is_not_listed_beside_its_method(repo):
    repo.write("""
        --- urls.py
        from django.urls import path
        from django.views import View
        class Orders(View):
            def get(self, request): ...
        urlpatterns = [path("orders/", Orders.as_view())]
    """)
    assert [each.name for each in repo.workspace.impact("Orders").entry_points] == ["GET /orders/"]


def test_lock_files_and_weak_pairs_do_not_usually_change_with_it(repo):
    for number in range(11):
        files = ["tax.py", "block.py", "uv.lock", "web/package-lock.json", "go.sum"]
        if number < 3:
            files.append("seldom.py")
        repo.write(dict.fromkeys(files, f"{number}\n"))
        repo.commit()
    assert [each.path for each in repo.workspace.impact("tax.py").changes_with] == ["block.py"]


def calling_add_item(*names):
    tests = "".join(f"def {name}():\n    Cart().add_item()\n" for name in names)
    return f"from basket import Cart\n{tests}"


def test_of_equally_near_tests_those_named_for_the_change_come_first(repo):
    repo.write(
        {
            "basket.py": "class Cart:\n    def add_item(self): ...\ndef fill():\n    Cart().add_item()\n",
            "test_a.py": calling_add_item("test_cartridge", "test_add_items", "test_other"),
            "test_basket.py": calling_add_item("test_empty"),
            "test_c.py": "from basket import Cart\nclass TestCart:\n    def test_x(self):\n        Cart().add_item()\n",
            "test_d.py": calling_add_item("test_first", "testAddItemTwice"),
            "test_far.py": "from basket import fill\ndef test_add_item():\n    fill()\n",
        }
    )
    result = repo.workspace.impact("Cart.add_item")
    files = ["test_d.py", "test_basket.py", "test_c.py", "test_a.py", "test_far.py"]
    assert [each.path for each in result.test_files] == files
    assert [each.id for each in result.tests[:2]] == ["test_d.py::testAddItemTwice", "test_basket.py::test_empty"]
