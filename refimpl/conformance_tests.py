"""The gate as pytest tests."""

import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from refimpl.errors import RefimplError
from refimpl.pytest_plugin import PROPERTY
from refimpl.runner import coverage, saved
from refimpl.runner.baseline import Baseline
from refimpl.runner.check import Checkable, PathLike, as_subject
from refimpl.runner.explain import explain
from refimpl.runner.finding import Finding
from refimpl.runner.subjects import Subject
from refimpl.runner.trial import Trial, run_trial
from refimpl.suite.corpus import FAMILIES

if TYPE_CHECKING:
    import pytest

_REPLAY, _COVERAGE = "replay", "coverage"


def conformance(
    subject: Checkable,
    *,
    strict: bool = False,
    baseline: PathLike | None = None,
    replay: PathLike | None = None,
    isolate: bool = True,
    timeout: float | None = None,
) -> Callable[..., None]:
    """A test for each family of cases: `test_my_ols = refimpl.conformance(my_ols)`. The options are `check`'s.

    A last test, `coverage`, fails if the subject skipped too much, and warns of stale entries in the baseline.
    """
    import pytest  # the rest of refimpl runs without it

    gate = _Gate(as_subject(subject, isolate=isolate, timeout=timeout), strict, baseline, replay)

    @pytest.mark.parametrize("family", [*gate.families, _COVERAGE])
    def test(family: str, request: pytest.FixtureRequest) -> None:
        try:
            gate.start(request.config)
            failure = gate.shortfall() if family == _COVERAGE else gate.failure(family, request.node.user_properties)
        except (RefimplError, OSError) as error:
            failure = f"refimpl: {error}"
        if failure:
            pytest.fail(failure, pytrace=False)

    return test


class _Gate:
    def __init__(self, subject: Subject, strict: bool, baseline: PathLike | None, replay: PathLike | None) -> None:
        self.families = [*FAMILIES, *([_REPLAY] if replay else [])]
        self._subject = subject
        self._strict = strict
        self._baseline_path = baseline
        self._replay = replay
        self._trials: dict[str, list[Trial]] = {}
        self._shown: set[int] = set()

    def start(self, config: "pytest.Config") -> None:
        """The subject stays up from its first test to the end of the run."""
        stack = ExitStack()
        stack.enter_context(self._subject)
        config.add_cleanup(stack.close)

    def failure(self, family: str, properties: list[tuple[str, object]]) -> str | None:
        import pytest

        trials = self._run(family)
        if not trials:
            pytest.skip("the subject does not declare this kind of input")
        counts = coverage.coverage(trials)
        properties.append((PROPERTY, [counts["checked"], counts["cases"], counts["values"]]))
        failures = [(trial, name) for trial in trials for name in trial.failed]
        gating = [(trial, name) for trial, name in failures if trial.gates(name, self._strict)]
        if new := {trial.case.family for trial, name in gating if not self._baseline.covering(trial, name)}:
            return "\n\n".join(self._show(finding) for finding in self._findings if new & finding.families.keys())
        if gating:
            pytest.xfail("known to the baseline")
        if reported := {trial.case.id for trial, name in failures if trial.judgements[name].verdict != "refused"}:
            pytest.xfail(f"{len(reported)} of {len(trials)} cases fail, in a tier that gates only with strict=True")
        if not counts["checked"] and "ok" not in counts["verdicts"]:
            pytest.skip(f"every case was {' or '.join(counts['verdicts'])}")
        return None

    def shortfall(self) -> str | None:
        for entry in self._baseline.stale(self._all_trials):
            warnings.warn(f"stale in the baseline: {entry}", stacklevel=1)
        finding = coverage.shortfall(self._all_trials)
        return str(finding) if finding else None

    def _run(self, family: str) -> list[Trial]:
        if family not in self._trials:
            cases = saved.load(Path(self._replay or "")) if family == _REPLAY else FAMILIES[family].cases()
            accepted = filter(self._subject.declarations.accepts, cases)
            self._trials[family] = [run_trial(self._subject, case) for case in accepted]
        return self._trials[family]

    def _show(self, finding: Finding) -> str:
        """One bug fails many families, so its reproducer is given only the first time."""
        first = id(finding) not in self._shown
        self._shown.add(id(finding))
        return f"{finding}\n\n{finding.reproducer}" if first and finding.reproducer else str(finding)

    @cached_property
    def _baseline(self) -> Baseline:
        return Baseline.read(Path(self._baseline_path)) if self._baseline_path else Baseline()

    @cached_property
    def _all_trials(self) -> list[Trial]:
        return [trial for family in self.families for trial in self._run(family)]

    @cached_property
    def _findings(self) -> list[Finding]:
        """From every family, as one alone is too narrow to tell causes apart."""
        return explain(self._all_trials, strict=self._strict, baseline=self._baseline)[0]
