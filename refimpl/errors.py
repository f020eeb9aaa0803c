"""The errors that users are meant to read: each names its cause in one line."""

import importlib.util


class RefimplError(Exception):
    """A failure that the command line reports in one line, with exit status 2."""


class InputError(RefimplError, ValueError):
    """Data, a formula, a file or an option that cannot be used as given."""


class MissingExtraError(RefimplError, ImportError):
    """An optional dependency is not installed."""


def require(*modules: str, extra: str = "all") -> None:
    """Raise a one-line install hint unless these top-level modules are installed."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(f'{module} is not installed: run pip install ".[{extra}]" in refimpl\'s folder')
