"""What a subject says about itself: its conventions, its precision and the input that it accepts."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Any, Self, TypeVar

import numpy as np

from refimpl.errors import InputError
from refimpl.suite.case import Case

Function = TypeVar("Function", bound=Callable[..., Any])

CHOICES: dict[str, tuple[Any, ...]] = {
    "r2_without_intercept": ("uncentred", "centred"),
    "r2_of_constant_y": ("undefined", "zero-or-one"),
    "error_variance": ("n-p", "n"),
    "aic_counts_sigma": (True, False),
    "precision": ("float64", "float32"),
    "dtypes": ("float64", "float32", "int64", "int32"),
    "weights": (False, True),
    "missing": (None, "drop", "raise", "propagate"),
}


@dataclass(frozen=True, kw_only=True)
class Declarations:
    """The defaults are R's conventions on finite, unweighted float64 data. `CHOICES` lists the alternatives."""

    r2_without_intercept: str = "uncentred"
    r2_of_constant_y: str = "undefined"
    error_variance: str = "n-p"  # the divisor of RSS in sigma, and so in all that follows from sigma
    aic_counts_sigma: bool = True  # as a parameter, in AIC and BIC
    precision: str = "float64"  # of the arithmetic, whatever the input's dtype
    dtypes: tuple[str, ...] = ("float64",)  # of the cases to send
    weights: bool = False  # whether to send weighted cases
    missing: str | None = None  # what becomes of a row that holds NaN; None sends no such case

    def __post_init__(self) -> None:
        listed = self.dtypes if isinstance(self.dtypes, list | tuple) and self.dtypes else [self.dtypes]
        object.__setattr__(self, "dtypes", tuple(listed))
        for name, choices in CHOICES.items():
            for value in self.dtypes if name == "dtypes" else [getattr(self, name)]:
                if value not in choices:
                    raise InputError(f"the declaration {name} takes {' or '.join(map(repr, choices))}, not {value!r}")

    @classmethod
    def of(cls, function: object) -> Self:
        """From the attribute `refimpl`, a plain dict, which `declare` also sets."""
        return cls.from_json(getattr(function, "refimpl", {}))

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        if not isinstance(data, Mapping):
            raise InputError(f"declarations must be a mapping of names to values, not {data!r}")
        for name in data.keys() - CHOICES.keys():
            known = get_close_matches(str(name), CHOICES, n=1) or CHOICES
            raise InputError(f"unknown declaration {name!r}: did you mean {' or '.join(known)}?")
        return cls(**data)

    def to_json(self) -> dict[str, Any]:
        """Only what differs from the defaults."""
        defaults = asdict(Declarations())
        changed = {name: value for name, value in asdict(self).items() if value != defaults[name]}
        return changed | ({"dtypes": list(self.dtypes)} if "dtypes" in changed else {})

    def accepts(self, case: Case) -> bool:
        """Whether the subject has asked for this kind of input."""
        return (
            case.dtype in self.dtypes
            and (self.weights or case.weights is None)
            and (self.missing is not None or bool(case.complete.all()))
        )

    def epsilon(self, case: Case) -> float:
        """The spacing of numbers near 1 in the subject's arithmetic. Float32 input may be computed in float32."""
        return float(np.finfo(np.float32 if "float32" in (self.precision, case.dtype) else np.float64).eps)


def declare(**declarations: Any) -> Callable[[Function], Function]:
    """Decorate a subject with its conventions and the input that it accepts, as in `@declare(weights=True)`."""
    Declarations.from_json(declarations)

    def mark(function: Function) -> Function:
        vars(function)["refimpl"] = getattr(function, "refimpl", {}) | declarations
        return function

    return mark
