"""The small language in which the book's mathematics is written: one parse is both typeset and evaluated."""
