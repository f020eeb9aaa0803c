"""The tool that says whether a linear regression is right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from refimpl.conformance_tests import conformance as conformance
    from refimpl.datasets import dataset as dataset
    from refimpl.errors import InputError as InputError
    from refimpl.errors import RefimplError as RefimplError
    from refimpl.judge.assertion import assert_close as assert_close
    from refimpl.model.arrays import ols as ols
    from refimpl.model.arrays import totals as totals
    from refimpl.model.fit import Fit as Fit
    from refimpl.model.tails import f_quantile as f_quantile
    from refimpl.model.tails import f_tail as f_tail
    from refimpl.model.tails import t_quantile as t_quantile
    from refimpl.model.tails import t_tail as t_tail
    from refimpl.proofs import proof as proof
    from refimpl.proofs import write_book as write_book
    from refimpl.runner.check import check as check
    from refimpl.runner.finding import Finding as Finding
    from refimpl.runner.result import Result as Result
    from refimpl.suite.case import Case as Case
    from refimpl.suite.declarations import Declarations as Declarations
    from refimpl.suite.declarations import declare as declare
    from refimpl.tables.lm import lm as lm
    from refimpl.tables.lm import lm_stream as lm_stream

__version__ = "0.1.0"

# Names load on first use, so that the command line and the pytest plugin start without NumPy.
_HOMES = {
    "InputError": "errors",
    "RefimplError": "errors",
    "Fit": "model.fit",
    "ols": "model.arrays",
    "lm": "tables.lm",
    "lm_stream": "tables.lm",
    "totals": "model.arrays",
    "f_quantile": "model.tails",
    "f_tail": "model.tails",
    "t_quantile": "model.tails",
    "t_tail": "model.tails",
    "dataset": "datasets",
    "proof": "proofs",
    "write_book": "proofs",
    "conformance": "conformance_tests",
    "assert_close": "judge.assertion",
    "check": "runner.check",
    "Finding": "runner.finding",
    "Result": "runner.result",
    "Case": "suite.case",
    "Declarations": "suite.declarations",
    "declare": "suite.declarations",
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
