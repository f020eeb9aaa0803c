"""Does the corpus find faults that are known in real releases? Run `python -m benchmarks.known_faults FOLDER`.

It installs each release into FOLDER, which needs micromamba and npm. A fault counts as found only if the release gives
under 3 correct digits of that quantity, in a family made for that kind of fault.
"""

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import refimpl
from refimpl import adapters
from refimpl.judge.verdict import Verdict
from refimpl.runner.finding import Finding
from refimpl.runner.result import Result

# Each takes a folder, installs into it, and returns the interpreter and the environment that reach the release.
Installer = Callable[[Path], tuple[str | None, dict[str, str]]]


def conda_forge(prefix: Path, *packages: str) -> None:
    if not prefix.exists():
        options = ["--quiet", "--yes", "--override-channels", "-c", "conda-forge"]
        subprocess.run(["micromamba", "create", *options, "--prefix", prefix, *packages], check=True)


def pip(name: str, *pins: str) -> Installer:
    @cache
    def install(folder: Path) -> tuple[str, dict[str, str]]:
        conda_forge(folder / name, "python=3.11", "pip")
        python = str(folder / name / "bin" / "python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--root-user-action=ignore", *pins], check=True)
        return python, {}

    return install


def npm(pin: str) -> Installer:
    def install(folder: Path) -> tuple[None, dict[str, str]]:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder / pin, pin], check=True)
        return None, {"NODE_PATH": str(folder / pin / "node_modules")}

    return install


def postgresql(folder: Path) -> tuple[None, dict[str, str]]:
    conda_forge(folder / "postgresql", "postgresql=18.6")
    return None, {"PATH": f"{folder / 'postgresql' / 'bin'}{os.pathsep}{os.environ['PATH']}", "REFIMPL_POSTGRESQL": ""}


BASE = ("numpy==2.4.6", "scipy==1.17.1")
PYTHON = pip("python", *BASE, "scikit-learn==1.9.1", "statsmodels==0.15.0", "pyfixest==0.60.0", "polars-ds==0.13.0")
OLD_SKLEARN = pip("scikit-learn-1.5.2", *BASE, "scikit-learn==1.5.2")


class Fault(NamedTuple):
    kind: str
    name: str
    install: Installer
    quantity: str
    family: str


FAULTS = (
    Fault("cut-off that depends on units", "scikit-learn", PYTHON, "coef", "practical/mixed-units"),
    Fault("cut-off, by an offset", "statsmodels", PYTHON, "coef", "practical/timestamps"),
    Fault("cut-off, by an offset", "numpy", PYTHON, "coef", "practical/timestamps"),
    Fault("covariance from an inverted XᵀX", "statsmodels-qr", PYTHON, "se", "practical/timestamps"),
    Fault("one-pass sums", "simple-statistics", npm("simple-statistics@7.8.8"), "coef", "practical/timestamps"),
    Fault("cancellation near a perfect fit", "scipy", PYTHON, "se", "practical/near-perfect"),
    Fault("p as one minus the CDF", "pyfixest", PYTHON, "p", "practical/tails"),
    Fault("p as one minus the CDF", "jstat", npm("jstat@1.9.6"), "p", "practical/tails"),
    Fault("wrong formula", "polars-ds", PYTHON, "r2", "textbook/line"),
    Fault("wrong formula", "polars-ds", PYTHON, "adj_r2", "textbook/line"),
    Fault("exact collinearity missed", "scikit-learn", OLD_SKLEARN, "fitted", "degenerate/collinear"),
    Fault("exact collinearity missed", "statsmodels", PYTHON, "fitted", "degenerate/dummy-trap"),
    Fault("constant x whose mean is inexact", "postgresql", postgresql, "coef", "degenerate/constant-x"),
    Fault("constant y whose mean is inexact", "statsmodels", PYTHON, "r2", "degenerate/constant-y"),
    Fault("no residual degrees of freedom", "scipy", PYTHON, "se", "degenerate/few-rows"),
    Fault("overflow in an intermediate", "statistics-correlation", PYTHON, "cor", "extreme/scale"),
    Fault("moments over different rows", "numpy-ma", PYTHON, "cor", "textbook/missing"),
)


@cache
def check(name: str, install: Installer, folder: Path) -> Result:
    python, environment = install(folder)
    with patch.dict(os.environ, environment):
        return refimpl.check(adapters.subject(name, python=python), strict=True)


def verdicts_on(fault: Fault, result: Result) -> set[Verdict]:
    judged = [trial.judgements.get(fault.quantity) for trial in result.trials if trial.case.family == fault.family]
    return {judgement.verdict for judgement in judged if judgement}


def finding_for(fault: Fault, result: Result) -> Finding | None:
    if not verdicts_on(fault, result) & {Verdict.WRONG, Verdict.WARNED}:
        return None
    covering = [found for found in result.findings if fault.family in found.families]
    covering = [found for found in covering if fault.quantity in found.quantities]
    return min(covering, key=lambda found: found.quantity != fault.quantity, default=None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    print("| Kind | Release | Quantity | Found in | Cause named | Rows |\n|---|---|---|---|---|--:|")
    rows = []
    for fault in FAULTS:
        result = check(fault.name, fault.install, folder)
        found = finding_for(fault, result)
        rows += [found.case.n] if found else []
        where = fault.family + ("" if Verdict.WRONG in verdicts_on(fault, result) else ", with a warning")
        outcome = f"{where} | {found.cause_id or 'none'} | {found.case.n}" if found else "**missed** | |"
        print(f"| {fault.kind} | {result.title} | `{fault.quantity}` | {outcome} |", flush=True)
    print(f"\nFound {len(rows)} of {len(FAULTS)}. The median shrunk case has {statistics.median(rows):g} rows.")
    return len(rows) < len(FAULTS)


if __name__ == "__main__":
    sys.exit(main())
