"""How much was really checked: tallies of verdicts and digits, and the least that a subject must answer."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from refimpl.judge.verdict import Judgement, Verdict
from refimpl.runner.finding import Finding, tenths
from refimpl.runner.trial import Trial
from refimpl.suite.case import GATING_TIERS
from refimpl.suite.corpus import FAMILIES
from refimpl.suite.quantities import QUANTITIES

Key = TypeVar("Key")

# A routine may serve just one form of problem, such as a line with an intercept. Of that it must answer this much.
_LEAST_SHARE, _LEAST_CASES = 0.25, 10
_PLOTTED = ("coef", "se", "r2", "p", "cor")


def is_checked(judged: Judgement) -> bool:
    return judged.verdict is Verdict.OK or judged.verdict.wrong_number


def was_checked(trial: Trial) -> bool:
    return any(is_checked(judged) for name, judged in trial.judgements.items() if name in QUANTITIES)


def shortfall(trials: Sequence[Trial]) -> Finding | None:
    """A finding if the subject skipped or refused so much that a pass would mean nothing."""
    gating = [trial for trial in trials if trial.case.tier in GATING_TIERS] or trials
    forms = _split(gating, lambda trial: (trial.case.k == 1, trial.case.intercept, trial.case.weights is None))
    checked = sum(map(was_checked, gating))
    enough = any(sum(map(was_checked, form)) >= _LEAST_SHARE * len(form) for form in forms.values())
    if enough and checked >= min(_LEAST_CASES, _LEAST_SHARE * len(gating)):
        return None
    missed = [trial for trial in gating if not was_checked(trial)]
    text = f"only {checked} of {len(gating)} cases could be checked, which is too few to pass"
    return Finding(
        quantity=None,
        judgement=Judgement(Verdict.UNSUPPORTED, message=text),
        case=min(missed, key=lambda trial: trial.case.x.size).case,
        families=dict(Counter(trial.case.family for trial in missed)),
        message=text,
    )


def coverage(trials: Sequence[Trial]) -> dict[str, Any]:
    counts = {name: sum(map(is_checked, judged)) for name, judged in _by_quantity(trials).items()}
    return {
        "cases": len(trials),
        "checked": sum(map(was_checked, trials)),
        "values": sum(counts.values()),
        "quantities": [name for name, count in counts.items() if count],
        "verdicts": _count(trial.verdict for trial in trials),
    }


def tables(trials: Sequence[Trial]) -> dict[str, Any]:
    """What a report is drawn from."""
    answered = [trial for trial in trials if trial.verdict is not Verdict.UNSUPPORTED]
    published = [trial for trial in answered if (family := FAMILIES.get(trial.case.family)) and family.published]
    sweeps: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for trial in answered:
        if trial.case.sweep:
            parameter, value = trial.case.sweep
            sweeps[parameter].append({"case": trial.case.id, "value": value, "digits": _digits(trial, _PLOTTED)})
    return {
        "quantities": _tallies([trial for trial in trials if trial.case.tier in GATING_TIERS]),
        "families": {name: _family(name, group) for name, group in _split(trials, lambda t: t.case.family).items()},
        "named": {trial.case.id.rpartition("/")[2]: _digits(trial, QUANTITIES) for trial in published},
        "sweeps": dict(sweeps),
    }


def _family(name: str, trials: Sequence[Trial]) -> dict[str, Any]:
    family = FAMILIES.get(name)
    return {
        "tier": family.tier if family else trials[0].case.tier,
        "hunts": family.hunts if family else "",
        "verdicts": _count(trial.verdict for trial in trials),
        "digits": _summary([judged for trial in trials for judged in trial.judgements.values()]),
        "quantities": _tallies(trials),
    }


def _tallies(trials: Sequence[Trial]) -> dict[str, Any]:
    return {
        name: {"verdicts": _count(judged.verdict for judged in judgements), "digits": _summary(judgements)}
        for name, judgements in _by_quantity(trials).items()
    }


def _by_quantity(trials: Sequence[Trial]) -> dict[str, list[Judgement]]:
    found = {name: [trial.judgements[name] for trial in trials if name in trial.judgements] for name in QUANTITIES}
    return {name: judgements for name, judgements in found.items() if judgements}


def _summary(judgements: Iterable[Judgement]) -> dict[str, float | None] | None:
    digits = [judged.digits for judged in judgements if judged.digits is not None]
    return {"min": tenths(min(digits)), "median": tenths(statistics.median(digits))} if digits else None


def _digits(trial: Trial, names: Iterable[str]) -> dict[str, list[float | None]]:
    judgements = {name: trial.judgements[name] for name in names if name in trial.judgements}
    return {name: [tenths(judged.digits), tenths(judged.attainable)] for name, judged in judgements.items()}


def _count(verdicts: Iterable[Verdict]) -> dict[str, int]:
    counts = Counter(verdicts)
    return {verdict.value: counts[verdict] for verdict in Verdict if counts[verdict]}


def _split(trials: Iterable[Trial], key: Callable[[Trial], Key]) -> dict[Key, list[Trial]]:
    parts = defaultdict(list)
    for trial in trials:
        parts[key(trial)].append(trial)
    return parts
