"""From failed trials to findings: set aside what is known, group the rest, and shrink one example of each group."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from refimpl.judge.verdict import Verdict
from refimpl.runner.baseline import Baseline
from refimpl.runner.finding import Finding
from refimpl.runner.grouping import Group, group
from refimpl.runner.reproducer import reproducer
from refimpl.runner.shrink import shrink
from refimpl.runner.subjects.protocol import printable
from refimpl.runner.trial import WHOLE_REPLY, Trial
from refimpl.suite.case import GATING_TIERS, TIERS
from refimpl.suite.quantities import QUANTITIES

_ATTEMPTS = {Verdict.HUNG: 0, Verdict.CRASHED: 12}  # each may cost a time-out or a restart
_GATING_ATTEMPTS, _NOTE_ATTEMPTS = 200, 40


def explain(
    trials: Sequence[Trial], *, strict: bool, baseline: Baseline, shrink: bool = True
) -> tuple[list[Finding], list[Finding]]:
    """The findings that fail the check, and those that are only reported; the worst first."""
    by_reason: dict[str | None, dict[Trial, list[str]]] = defaultdict(lambda: defaultdict(list))
    for trial in trials:
        for quantity in trial.failed:
            entry = baseline.covering(trial, quantity)
            by_reason[entry.reason if entry else None][trial].append(quantity)
    findings: list[Finding] = []
    notes: list[Finding] = []
    for reason, failures in by_reason.items():
        for found in group(failures.items(), strict):
            gates = found.gates and reason is None
            (findings if gates else notes).append(_finding(found, shrinking=shrink, known=reason))
    return sorted(findings, key=lambda finding: finding.rank), sorted(notes, key=lambda note: note.rank)


def _finding(group: Group, *, shrinking: bool, known: str | None) -> Finding:
    trial, cause = _clearest(group), group.cause
    if shrinking:
        attempts = _ATTEMPTS.get(group.manner, _GATING_ATTEMPTS if group.gates and not known else _NOTE_ATTEMPTS)
        trial = shrink(trial, group.quantity, cause, attempts)
    judged, source = trial.judgements[group.quantity], trial.subject.source
    quantity = None if group.quantity == WHOLE_REPLY else group.quantity
    claim = (quantity, judged.index, judged.exact, judged.low, judged.high)
    return Finding(
        quantity=quantity,
        judgement=judged,
        case=trial.case,
        quantities=tuple(name for name in QUANTITIES if name in group.all_quantities),
        families=dict(Counter(member.case.family for member in group.all_trials)),
        verdicts=dict(Counter(verdict.value for verdict in group.verdicts)),
        cause=cause.sentence if cause else None,
        cause_id=cause.id if cause else None,
        section=cause.section if cause else None,
        declaration=dict(cause.declaration) if cause and cause.declaration else None,
        message=printable(trial.reply.message or "; ".join(trial.reply.warnings) or judged.message),
        known=known,
        reproducer=None if judged.verdict is Verdict.MALFORMED else reproducer(source, trial.case, *claim),
        language=source.language,
    )


def _clearest(group: Group) -> Trial:
    """The best example among the failures that the cause does not contradict."""
    quantity, cause = group.quantity, group.cause
    kind = quantity, group.manner, cause, group.gates
    alike = [it for it in (group, *group.joined) if (it.quantity, it.manner, it.cause, it.gates) == kind]
    ranked = sorted((trial for it in alike for trial in it.trials), key=lambda trial: _obscurity(trial, quantity))
    fitting = (trial for trial in ranked if not cause or cause.explains(trial.evidence(quantity)) is not False)
    return next(fitting, ranked[0])


def _obscurity(trial: Trial, quantity: str) -> tuple[float, ...]:
    """Least for the worst verdict, on the easiest and plainest case, with the grossest error and the fewest numbers."""
    judged, case = trial.judgements[quantity], trial.case
    unusual = (not case.intercept) + (case.weights is not None) + (case.dtype != "float64")
    mildness = -judged.digits_lost // 2 if judged.verdict is Verdict.INACCURATE else (judged.digits or 0) >= 1
    setting = case.tier not in GATING_TIERS, -judged.verdict.severity, TIERS.index(case.tier), unusual
    return *setting, mildness, (judged.attainable or 0) < 3, case.k, case.n
