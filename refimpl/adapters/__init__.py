"""One short file a library, using only what a stranger could, and the catalogue that names them."""

from dataclasses import replace

from refimpl.adapters.catalogue import BUNDLED, LIBRARIES
from refimpl.adapters.library import Entry, Library
from refimpl.errors import InputError, RefimplError
from refimpl.runner.subjects import Subject, from_target

__all__ = ["BUNDLED", "LIBRARIES", "Entry", "Library", "subject"]


def subject(name: str, *, python: str | None = None, timeout: float | None = None) -> Subject:
    """The bundled entry point of this name. `python` is an interpreter with another release of the library."""
    library, entry = BUNDLED[name]
    if python is not None and name == "postgresql":
        raise InputError("--python does not choose PostgreSQL's release: put that release's initdb first on PATH")
    if python is None and not library.installed():
        raise RefimplError(f"{library.title} is not installed: {library.install}")
    found = from_target(f"{library.path}:{entry.function}", python=python, timeout=timeout, name=name, bundled=True)
    if library.language == "sql":  # Python only carries the query, so the reproducer is the query
        found.source = replace(found.source, language="sql", path=library.path.with_name("regr.sql"))
    return found
