"""The fixtures that a test gets by other ways than a parameter with a fixture beside it or in a `conftest.py`."""

FIXTURES = """
    --- tests/__init__.py
    --- tests/helpers.py
    import pytest
    class Db:
        def query(self): ...
    @pytest.fixture
    def db():
        return Db()
    @pytest.fixture
    def through_conftest():
        return Db()
    @pytest.fixture
    def never_imported():
        return Db()
    --- tests/plugin.py
    import pytest
    from tests.helpers import Db
    @pytest.fixture
    def plugged():
        yield Db()
    @pytest.fixture(autouse=True)
    def always(): ...
    --- tests/conftest.py
    import pytest
    from requests import client
    from tests.helpers import through_conftest
    pytest_plugins = ["pytester", "tests.plugin"]
    @pytest.fixture
    def clean(): ...
"""


def test_imported_fixtures_and_plugins_give_their_types(repo):
    repo.check(
        FIXTURES
        + """
    --- tests/test_a.py
    from tests.helpers import db
    def test_it(db, through_conftest, plugged, never_imported, client, request):
        db.query()  # -> tests/helpers.py::Db.query
        through_conftest.query()  # -> tests/helpers.py::Db.query
        plugged.query()  # -> tests/helpers.py::Db.query
        request.getfixturevalue("plugged").query()  # -> tests/helpers.py::Db.query
        never_imported.query()  # -> none
        client.query()  # -> none
    """
    )
    assert ("tests/test_a.py", "tests/plugin.py::always") in repo.edges("references")


def test_usefixtures_refers_from_the_test_class_or_file_that_it_marks(repo):
    repo.write(
        FIXTURES
        + """
    --- tests/test_a.py
    import pytest
    pytestmark = [pytest.mark.usefixtures("plugged")]
    @pytest.mark.usefixtures("clean", "own")
    class TestGroup:
        @pytest.fixture
        def own(self): ...
        @pytest.mark.usefixtures("own")
        def test_method(self): ...
    @pytest.mark.usefixtures("through_conftest")
    def test_function(): ...
    """
    )
    assert repo.edges("references") >= {
        ("tests/test_a.py", "tests/plugin.py::plugged"),
        ("tests/test_a.py::TestGroup", "tests/conftest.py::clean"),
        ("tests/test_a.py::TestGroup", "tests/test_a.py::TestGroup.own"),
        ("tests/test_a.py::TestGroup.test_method", "tests/test_a.py::TestGroup.own"),
        ("tests/test_a.py::test_function", "tests/helpers.py::through_conftest"),
    }
