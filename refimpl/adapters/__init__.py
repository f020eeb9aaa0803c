"""One short file a library, using only what a stranger could, and the catalogue that names them."""

from refimpl.adapters.catalogue import BUNDLED, LIBRARIES
from refimpl.adapters.library import Entry, Library

__all__ = ["BUNDLED", "LIBRARIES", "Entry", "Library"]
