"""`lm` and `lm_stream`: a model formula fitted to a table."""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from refimpl.errors import InputError, require
from refimpl.model.fit import Fit
from refimpl.tables.buffers import Spool, read_ahead
from refimpl.tables.design import Design, FormulaFit
from refimpl.tables.expressions import Expression, Name, names_in
from refimpl.tables.frames import Frame, is_frame, library_of, values_of
from refimpl.tables.model import Model, Variables
from refimpl.tables.passes import DaskPasses, LocalPasses, part_of
from refimpl.tables.reading import Reading
from refimpl.tables.streaming import fit_by_passes
from refimpl.tables.syntax import parse
from refimpl.tables.table import Part, Table, check_lengths, is_empty, joined, loosely, row_count
from refimpl.tables.terms import DOT, sides
from refimpl.tables.transforms import CONSTANTS

FilePath = str | os.PathLike[str]
GIVEN_WEIGHTS = "(weights)"
CELLS_HELD_IN_MEMORY = 1 << 24  # a file with more in the model's columns is streamed
CELLS_SPOOLED = 1 << 27  # a gigabyte, and no more, since the temporary folder may itself be in memory
MAX_CELLS_IN_MEMORY = 2_000_000_000


def lm(formula: str, data: Any, weights: Any = None, **reading: Any) -> Fit:
    """The exact least-squares fit of an R formula, such as "y ~ a * b + log(c)".

    `data` is a mapping of names to columns, a pandas, polars, Arrow or Dask frame, or a file's path. `weights` is a
    column's name, an expression such as "1 / sd^2", or a number for each row. The other keywords are `Reading`'s.
    """
    if library_of(data).startswith("dask"):
        model = _bound_to_frame(formula, _weights_by_name(weights), map(str, data.columns), Reading(**reading))
        return fit_by_passes(model, DaskPasses(data, model.wanted))
    given = weights is not None and not isinstance(weights, str)
    with opened(formula, data, None if given else weights, Reading(**reading)) as (model, table):
        part = _whole(model, table)
    if given:
        name = "w" if "w" not in model.columns else GIVEN_WEIGHTS
        model = replace(model, weights=Name(name), columns={**model.columns, name: GIVEN_WEIGHTS})
        part[GIVEN_WEIGHTS] = values_of(weights, "weights")
        check_lengths(part)
    return _in_memory(*_designed(model, part))


def lm_stream(
    formula: str,
    chunks: FilePath | Iterable[Any] | Callable[[], Iterable[Any]],
    weights: str | None = None,
    *,
    progress: bool = False,
    **reading: Any,
) -> Fit:
    """`lm` in constant memory, on a file or on frames that follow each other. The fit keeps no rows.

    Factors, `poly` and the residuals' quartiles take more than one pass, which an iterator cannot give. For them,
    `chunks` is a path, a list, or a function that returns the frames afresh.
    """
    options, weights = Reading(**reading), _weights_by_name(weights)
    if isinstance(chunks, str | os.PathLike):
        return fit_file(formula, chunks, weights, options, stream=True, progress=progress)[0]
    if is_frame(chunks) or not (callable(chunks) or isinstance(chunks, Iterable)):
        raise InputError("chunks must be a path, several frames or a function that returns them; one frame goes to lm")
    afresh: Callable[[], Any] = chunks if callable(chunks) else lambda: chunks
    frames = iter(afresh())
    if (first := next(frames, None)) is None:
        raise InputError("there are no chunks")
    model, begun = _bound_to_frame(formula, weights, Frame(first).names, options), [chain([first], frames)]

    def read() -> Iterator[Part]:
        return (part_of(frame, model.wanted) for frame in (begun.pop() if begun else afresh()))

    return fit_by_passes(model, LocalPasses(read, None, repeatable=not isinstance(chunks, Iterator), progress=progress))


def fit_file(
    formula: str, path: FilePath, weights: str | None, reading: Reading, *, stream: bool | None, progress: bool
) -> tuple[FormulaFit, Part]:
    """The fit, and the columns that were read unless they were streamed. A large file is, if `stream` is None."""
    with ExitStack() as files:
        model, table = files.enter_context(opened(formula, path, weights, reading))
        cells = (table.rows or 0) * len(model.wanted)
        if stream is False or (stream is None and cells <= CELLS_HELD_IN_MEMORY):
            part = _whole(model, table)
            design, variables = _designed(model, part)
            if stream is False or row_count(part) * len(design.names) <= 4 * CELLS_HELD_IN_MEMORY:
                return _in_memory(design, variables), part
        read: Callable[[], Iterator[Part]] = partial(table.parts, model.wanted, model.labelled)
        if cells <= CELLS_SPOOLED:
            read = Spool(read, files.enter_context(TemporaryFile()))
        passes = LocalPasses(lambda: read_ahead(read()), table.rows, repeatable=True, progress=progress)
        fit = fit_by_passes(model, passes)
        weakref.finalize(fit, files.pop_all().close)  # later passes still need the temporary files
        return fit, {}


@contextmanager
def opened(formula: str, data: Any, weights: str | None, reading: Reading) -> Iterator[tuple[Model, Table]]:
    """A formula bound to a frame, or to a file that is open meanwhile."""
    if not isinstance(data, str | os.PathLike):
        frame = Frame(data)
        yield _bound_to_frame(formula, weights, frame.names, reading), frame
        return
    require("pyarrow")
    from refimpl.tables.files import open_file

    with open_file(data, set(names_in(*sides(parse(formula)))) - {DOT.text, *CONSTANTS}, reading) as table:
        yield _bound(formula, weights, table.names, reading), table


def _bound_to_frame(formula: str, weights: str | None, names: Iterable[str], reading: Reading) -> Model:
    reading.refuse_for_typed_columns()
    return _bound(formula, weights, names, reading)


def _bound(formula: str, weights: str | None, names: Iterable[str], reading: Reading) -> Model:
    names = list(names)
    weighting: Expression | None = None
    if weights is not None:
        weighting = Name(weights) if loosely(weights) in map(loosely, names) else parse(weights)
    return Model.bind(parse(formula), weighting, names, reading)


def _weights_by_name(weights: Any) -> str | None:
    if not isinstance(weights, str | None):
        raise InputError("the weights of a table in parts are given as a column's name or an expression")
    return weights


def _whole(model: Model, table: Table) -> Part:
    return joined(list(table.parts(model.wanted, model.labelled)))


def _designed(model: Model, part: Part) -> tuple[Design, Variables]:
    for name, values in part.items():
        if row_count(part) and is_empty(values[:1], name) and is_empty(values, name):
            raise InputError(f"the column {name!r} is empty, so no row is complete")
    while model.awaited():
        model = model.knowing(model.awaited_moments(part))
    variables = model.variables(part)
    return Design(model, variables.censuses(model.used)), variables


def _in_memory(design: Design, variables: Variables) -> FormulaFit:
    if (cells := len(variables.response) * len(design.names)) > MAX_CELLS_IN_MEMORY:
        raise InputError(
            f"the model matrix has {cells:,} cells, past the limit of {MAX_CELLS_IN_MEMORY:,} in memory:"
            " stream it, with --stream or refimpl.lm_stream(formula, [data])"
        )
    return FormulaFit(design, design.sample(variables))
