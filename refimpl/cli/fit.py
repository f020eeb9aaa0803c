"""`refimpl fit`: the exact summary of a user's table."""

import argparse
import io
import json
import sys
import warnings
from pathlib import Path

from refimpl.cli import reading
from refimpl.errors import InputError, require
from refimpl.files import write_whole
from refimpl.tables.reading import Reading

STANDARD_OUTPUT = Path("-")
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, aligned text, xlsx or Parquet; - is standard input")
    parser.add_argument("formula", metavar="FORMULA", help='as in R, such as "y ~ a * b + log(c)"')
    parser.add_argument("--weights", metavar="COLUMN", help='a column, or an expression such as "1 / sd^2"')
    add = parser.add_argument_group("what to show").add_argument
    add("--confint", action="store_true", help="the coefficients' confidence intervals")
    add("--anova", action="store_true", help="the sequential analysis of variance")
    add(
        "--robust",
        nargs="?",
        const="HC3",
        type=str.upper,
        choices=[f"HC{kind}" for kind in range(4)],
        help="robust standard errors (default: HC3)",
    )
    add(
        "--predict",
        nargs="+",
        action="extend",
        metavar="NEW",
        help="predictions and their intervals at the rows of a file, or at values such as x=1,2,3 g=a",
    )
    add("--level", type=float, default=0.95, help="of all intervals (default: 0.95)")
    add("--digits", type=int, metavar="N", help="significant digits, up to 1000, and all of them true")
    add("--compare", action="store_true", help="each installed library's answer, with its correct digits")
    add("--plot", type=Path, metavar="FILE", help="draw the fit and its residuals, as .png, .svg or .pdf")
    add("--json", type=Path, metavar="FILE", help="write every quantity; - prints that in place of the summary")
    add("--per-row", action="store_true", help="put residuals and influence into the JSON even for a long table")
    parser.add_argument(
        "--stream",
        action=argparse.BooleanOptionalAction,
        help="read in constant memory (default: if the file is large)",
    )
    reading.configure(parser)


def run(args: argparse.Namespace) -> int:
    _check(args)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # R's legend has curly quotes, which some consoles lack
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        _fit_and_show(args)
    for note in dict.fromkeys(str(note.message) for note in notes if note.category is UserWarning):
        print(f"refimpl: note: {note}", file=sys.stderr)
    return 0


def _check(args: argparse.Namespace) -> None:
    """Refuse what would fail later, before a long file is read."""
    require("pyarrow")
    if not 0 < args.level < 1:
        raise InputError(f"--level must lie between 0 and 1, such as 0.95, not {args.level}")
    if args.plot:
        require("matplotlib")
        if args.plot.suffix.lower() not in PICTURE_SUFFIXES:
            raise InputError(f"--plot needs a file name that ends in one of {', '.join(PICTURE_SUFFIXES)}")
    tables = [path for path in map(Path, [args.file, *(args.predict or [])]) if path.is_file()]
    for output in (args.json, args.plot):
        if output and output.is_file() and any(map(output.samefile, tables)):
            raise InputError(f"{output} is the table itself, and would be overwritten")
    if args.stream and _needs_rows(args):
        raise InputError("--robust, --compare, --plot and --per-row need the rows in memory, so not --stream")


def _needs_rows(args: argparse.Namespace) -> bool:
    return bool(args.robust or args.compare or args.plot or args.per_row)


def _fit_and_show(args: argparse.Namespace) -> None:
    from refimpl.report.analysis import Analysis
    from refimpl.tables.lm import fit_file
    from refimpl.tables.new_data import new_data

    options = Reading(**reading.options(args))
    stream = False if _needs_rows(args) else args.stream
    fit, columns = fit_file(args.formula, args.file, args.weights, options, stream=stream, progress=True)
    analysis = Analysis(fit, args.level, args.digits)
    if args.confint:
        analysis.add_confint()
    if args.robust:
        analysis.add_robust_errors(args.robust)
    if args.anova:
        analysis.add_anova()
    if args.predict:
        analysis.add_predictions(new_data(args.predict, fit.design, options))
    if args.compare:
        analysis.add_comparison()
    if args.plot:
        from refimpl.report.fit_plots import picture

        write_whole(args.plot, picture(fit, columns, args.level, args.plot.suffix[1:].lower()))
    if args.json:
        document = json.dumps(analysis.to_json(per_row=args.per_row), allow_nan=False)
        if args.json == STANDARD_OUTPUT:
            print(document)
            return
        write_whole(args.json, document + "\n")
    print(analysis)
