"""The tool that says whether a linear regression is right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from refimpl.datasets import dataset as dataset
    from refimpl.errors import InputError as InputError
    from refimpl.errors import RefimplError as RefimplError

__version__ = "0.1.0"

# Names load on first use, so that the command line and the pytest plugin start without NumPy.
_HOMES = {
    "InputError": "errors",
    "RefimplError": "errors",
    "dataset": "datasets",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'refimpl' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"refimpl.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
