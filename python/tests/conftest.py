import os

import pytest
import whilter

# The program that the module is compared with: by default the one that was installed with it.
PROGRAM = os.environ.get("WHILTER", "whilter")


@pytest.fixture(autouse=True)
def no_tables_of_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("WHILTER_TABLEBASES", str(tmp_path))


@pytest.fixture
def engine(no_tables_of_the_user):
    with whilter.Engine(Hash=8) as engine:
        yield engine
