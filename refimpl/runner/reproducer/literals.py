"""A case as source text, with every number exact."""

import json
import math
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refimpl.suite.case import Case

WIDTH = 100
FIELDS = (
    "x",
    "y",
    "new_x",
    "weights",
    "intercept",
    "level",
    "kept",
    "contrast",
    "contrast_rhs",
    "id",
    "tier",
    "family",
)
MODEL = {"weights", "intercept", "level", "kept"}


@dataclass(frozen=True)
class Syntax:
    words: dict[str, str]  # for what Python writes as these
    field: str  # a format of a name and a value
    array: Callable[["Syntax", NDArray[Any]], str]
    finite: Callable[[float], str] = repr

    def literal(self, value: Any) -> str:
        if isinstance(value, np.ndarray):
            return self.array(self, value)
        if isinstance(value, list):
            return f"[{self.items(value)}]"
        if isinstance(value, str):
            return json.dumps(value, ensure_ascii=False).replace("$", self.words.get("$", "$"))
        value = np.asarray(value).item()
        return self.words.get(repr(value)) or (self.finite(value) if isinstance(value, float) else repr(value))

    def items(self, values: list[Any]) -> str:
        return ", ".join(map(self.literal, values))

    def fields(self, case: Case, indent: int, used_by: str | None = None, names: tuple[str, ...] = FIELDS) -> str:
        """The case's fields on indented lines: all of them, or those that the code `used_by` mentions."""
        values = {name: getattr(case, name) for name in names if used_by is None or re.search(rf"\b{name}\b", used_by)}
        texts = {name: self.field.format(name, self.literal(value)) + "," for name, value in values.items()}
        margin = " " * indent
        arrays = [name for name, value in values.items() if isinstance(value, np.ndarray)]
        lines = [line for name in arrays for line in wrap(texts.pop(name), margin)]
        for group in (MODEL, texts.keys() - MODEL):
            lines.append(margin + " ".join(text for name, text in texts.items() if name in group))
        return "\n".join(filter(str.strip, lines)).removesuffix(",")


def wrap(text: str, margin: str) -> list[str]:
    """Lines that break only after a comma or a semicolon, where no language ends a statement."""
    glued = re.sub(r"(?<![,;]) ", "\0", text)
    lines = textwrap.wrap(glued, WIDTH, initial_indent=margin, subsequent_indent=margin + "    ", **_WHOLE_WORDS)
    return [line.replace("\0", " ") for line in lines]


def _python_array(syntax: Syntax, array: NDArray[Any]) -> str:
    dtype = "" if array.dtype == np.float64 else f', dtype="{array.dtype}"'
    return f"np.array({syntax.literal(array.tolist())}{dtype})"


def _r_array(syntax: Syntax, array: NDArray[Any]) -> str:
    numbers = f"c({syntax.items(array.ravel().tolist())})" if array.size else "numeric()"
    numbers = f"as.integer({numbers})" if array.dtype.kind == "i" else numbers
    return numbers if array.ndim == 1 else f"matrix({numbers}, nrow = {len(array)}, byrow = TRUE)"


def _julia_array(syntax: Syntax, array: NDArray[Any]) -> str:
    numbers = f"{array.dtype.name.capitalize()}{syntax.literal(array.ravel().tolist())}"
    return numbers if array.ndim == 1 else f"permutedims(reshape({numbers}, {array.shape[1]}, {len(array)}))"


def _r_number(value: float) -> str:
    """R rounds a decimal twice, or more if it is long, so hexadecimal stands in wherever that could matter."""
    decimal = Decimal(repr(value))
    _, digits, exponent = decimal.as_tuple()
    is_short = len(digits) <= 15 and abs(int(exponent)) <= 22
    is_far_from_a_tie = abs(decimal - Decimal(value)) <= Decimal(math.ulp(value)) * Decimal("0.499")
    return repr(value).removesuffix(".0") if is_short and is_far_from_a_tie else value.hex()


def _words(*spellings: str) -> dict[str, str]:
    return dict(zip(("True", "False", "None", "nan", "inf", "-inf", "$"), spellings, strict=False))


_WHOLE_WORDS: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
PYTHON = Syntax(_words("True", "False", "None", "np.nan", "np.inf", "-np.inf"), "{}={}", _python_array)
R = Syntax(_words("TRUE", "FALSE", "NULL", "NaN", "Inf", "-Inf"), "{} = {}", _r_array, _r_number)
JULIA = Syntax(_words("true", "false", "nothing", "NaN", "Inf", "-Inf", r"\$"), "{}={}", _julia_array)
JAVASCRIPT = Syntax(
    _words("true", "false", "null", "NaN", "Infinity", "-Infinity"),
    "{}: {}",
    lambda syntax, array: syntax.literal(array.tolist()),
)
