"""The book: every proof of linear regression, checked on numbers."""

from refimpl.errors import require

require("jinja2", "scipy")

from refimpl.proofs.book import Book, Proof, proof, write_book  # noqa: E402

__all__ = ["Book", "Proof", "proof", "write_book"]
