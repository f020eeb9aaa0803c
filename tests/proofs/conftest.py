import pytest

import refimpl


@pytest.fixture(scope="package")
def book(tmp_path_factory):
    return refimpl.write_book(tmp_path_factory.mktemp("book"))


@pytest.fixture
def few_drawn_tables(monkeypatch):
    """For tests of other things: the drawn tables are the same whichever table the reader brings."""
    monkeypatch.setattr("refimpl.proofs.engine.derivations.DRAWN_TABLES", 1)
