import pytest
import whilter


@pytest.fixture(autouse=True)
def no_tables_of_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("WHILTER_TABLEBASES", str(tmp_path))


@pytest.fixture
def engine(no_tables_of_the_user):
    with whilter.Engine(Hash=8) as engine:
        yield engine
