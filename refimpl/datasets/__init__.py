"""The small tables that ship with refimpl. `CREDITS.md`, beside them, says whose they are."""

import csv
from decimal import Decimal
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refimpl.errors import InputError

_FOLDER = files(__name__) / "data"


def names() -> list[str]:
    """The name of every bundled table."""
    return sorted(file.name.removesuffix(".csv") for file in _FOLDER.iterdir() if file.name.endswith(".csv"))


def dataset(name: str, decimals: bool = False) -> dict[str, NDArray[Any]]:
    """A bundled table, by column: the nearest doubles, or with `decimals` the numbers as published, as `Decimal`s."""
    stem = str(name).lower()
    if stem not in names():
        raise InputError(f"there is no dataset {name!r}: choose from {', '.join(names())}")
    rows = csv.reader((_FOLDER / f"{stem}.csv").read_text(encoding="ascii").splitlines())
    number = Decimal if decimals else float
    return {header: np.array([number(cell) for cell in cells]) for header, *cells in zip(*rows, strict=True)}
