"""Failures gathered by their source, so that one bug reads as one finding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from refimpl.judge.diagnosis import diagnose
from refimpl.judge.evidence import Cause
from refimpl.judge.lineage import ancestors, hidden_sources
from refimpl.judge.verdict import Verdict
from refimpl.runner.trial import Trial
from refimpl.suite.case import GATING_TIERS, TIERS, Tier

_SAMPLE = 12  # failures on which a cause is tested
_SAME_FAMILIES = 0.5  # the share of a group's failures that must lie in another's families to be the same fault
_SAME_CASES = 0.8


@dataclass(eq=False)
class Group:
    """`trials` failed first in `quantity`, in one tier and in one manner. Other groups may have `joined` them."""

    quantity: str
    manner: Verdict  # WRONG stands for any wrong number
    tier: Tier
    gates: bool
    trials: list[Trial] = field(default_factory=list)
    quantities: set[str] = field(default_factory=set)  # all that fail with it
    cause: Cause | None = None
    joined: list["Group"] = field(default_factory=list)

    @property
    def error_type(self) -> str:
        return self.trials[0].judgements[self.quantity].error_type

    @property
    def all_trials(self) -> list[Trial]:
        return list(dict.fromkeys(trial for group in (self, *self.joined) for trial in group.trials))

    @property
    def verdicts(self) -> list[Verdict]:
        """One for each trial."""
        groups = (*reversed(self.joined), self)
        return list({trial: trial.judgements[it.quantity].verdict for it in groups for trial in it.trials}.values())

    @property
    def all_quantities(self) -> set[str]:
        return self.quantities.union(*(group.quantities for group in self.joined))


def group(failures: Iterable[tuple[Trial, Sequence[str]]], strict: bool) -> list[Group]:
    """From each trial with its failed quantities."""
    groups = _by_source(failures, strict)
    suspects: dict[Cause, None] = {}
    for found in groups:
        if found.manner is Verdict.WRONG or (found.manner is Verdict.REFUSED and found.tier in GATING_TIERS):
            found.cause = diagnose([trial.evidence(found.quantity) for trial in _sample(found.trials)], suspects)
            suspects |= {found.cause: None} if found.cause else {}
    leaders: list[Group] = []
    for found in groups:
        leader = next((leader for leader in leaders if _same_fault(leader, found)), None)
        (leader.joined if leader else leaders).append(found)
    return leaders


def _by_source(failures: Iterable[tuple[Trial, Sequence[str]]], strict: bool) -> list[Group]:
    """Those that gate come first, from the easiest tier, and the larger first."""
    groups: dict[tuple[object, ...], Group] = {}
    for trial, failed in failures:
        for source in trial.sources(failed):
            judged, case, gates = trial.judgements[source], trial.case, trial.gates(source, strict)
            manner = Verdict.WRONG if judged.verdict.wrong_number else judged.verdict
            # Each degenerate or extreme family is a situation of its own.
            situation = case.family if manner is Verdict.WRONG and case.tier not in GATING_TIERS else None
            key = source, manner, case.tier, gates, situation, judged.error_type if gates else None
            found = groups.setdefault(key, Group(source, manner, case.tier, gates))
            found.trials.append(trial)
            found.quantities.update(name for name in failed if name == source or source in ancestors(name))
    return sorted(groups.values(), key=lambda found: (not found.gates, TIERS.index(found.tier), -len(found.trials)))


def _sample(trials: list[Trial]) -> list[Trial]:
    """Spread over the families, with the cheapest first, as most hypotheses fall at once."""
    positions = np.linspace(0, len(trials) - 1, min(len(trials), _SAMPLE)).round().astype(int)
    return sorted((trials[position] for position in positions), key=lambda trial: trial.case.x.size)


def _same_fault(leader: Group, other: Group) -> bool:
    if leader.manner is not other.manner:
        # Where a wrong number is a square, it may turn negative, and its root NaN.
        return leader.manner is Verdict.WRONG and other.manner is Verdict.REFUSED and _follows(leader, other)
    if leader.manner not in (Verdict.WRONG, Verdict.REFUSED):
        return leader.quantity == other.quantity
    if leader.manner is Verdict.REFUSED:
        if not leader.gates:  # fair refusals make one note on practical data, and one on the rest
            return (leader.tier in GATING_TIERS) == (other.tier in GATING_TIERS)
        if leader.error_type != other.error_type:
            return False
    if leader.cause and other.cause and (leader.cause.id == other.cause.id or other.cause.sharp):
        return leader.cause.id == other.cause.id
    if other.cause and other.cause.sharp:
        return False
    signs = {found.cause.id if found.cause else None for found in (leader, other)}
    if signs == {"unscaled-cut-off", "depends-on-units"} and other.quantity in leader.all_quantities:
        return True  # the second is the milder sign of the first
    return _follows(leader, other) or (other.cause is None and _share_a_hidden_source(leader, other))


def _follows(leader: Group, other: Group) -> bool:
    """Whether the leader's fault reaches the other's quantity, on the same kind of data."""
    if other.quantity not in leader.all_quantities and other.quantity not in ancestors(leader.quantity):
        return False
    if leader.tier == "textbook" and other.cause is None and other.quantity in leader.all_quantities:
        return True  # what fails on easy data says nothing new by failing on hard data
    families = {trial.case.family for trial in leader.all_trials}
    return sum(trial.case.family in families for trial in other.trials) >= _SAME_FAMILIES * len(other.trials)


def _share_a_hidden_source(leader: Group, other: Group) -> bool:
    reported = other.trials[0].judgements
    together = len(set(leader.all_trials).intersection(other.trials)) >= _SAME_CASES * len(other.trials)
    return together and bool(hidden_sources(leader.quantity, reported) & hidden_sources(other.quantity, reported))
