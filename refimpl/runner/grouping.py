"""Failures gathered by their source, so that one bug reads as one finding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from refimpl.judge.diagnosis import diagnose
from refimpl.judge.evidence import Cause
from refimpl.judge.lineage import ancestors, hidden_sources
from refimpl.judge.verdict import Verdict
from refimpl.runner.trial import Trial
from refimpl.suite.case import TIERS, Tier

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
    def all_trials(self) -> list[Trial]:
        return list(dict.fromkeys(trial for group in (self, *self.joined) for trial in group.trials))

    @property
    def all_quantities(self) -> set[str]:
        return self.quantities.union(*(group.quantities for group in self.joined))


def group(failures: Iterable[tuple[Trial, Sequence[str]]], strict: bool) -> list[Group]:
    """From each trial with its failed quantities."""
    groups = _by_source(failures, strict)
    suspects: dict[Cause, None] = {}
    for found in groups:
        if found.manner in (Verdict.WRONG, Verdict.REFUSED):
            found.cause = diagnose([trial.evidence(found.quantity) for trial in _sample(found.trials)], suspects)
            suspects |= {found.cause: None} if found.cause and found.cause.sharp else {}
    leaders: list[Group] = []
    for found in groups:
        leader = next((leader for leader in leaders if _same_fault(leader, found)), None)
        (leader.joined if leader else leaders).append(found)
    return leaders


def _by_source(failures: Iterable[tuple[Trial, Sequence[str]]], strict: bool) -> list[Group]:
    """Those that gate come first, from the easiest tier, and the larger first."""
    members: dict[tuple[str, Verdict, Tier, bool], list[tuple[Trial, Sequence[str]]]] = defaultdict(list)
    for trial, failed in failures:
        for source in trial.sources(failed):
            verdict = trial.judgements[source].verdict
            manner = Verdict.WRONG if verdict.wrong_number else verdict
            members[source, manner, trial.case.tier, trial.gates(source, strict)].append((trial, failed))
    groups = []
    for key, found in members.items():
        followers = {name for _, failed in found for name in failed if key[0] in ancestors(name)}
        groups.append(Group(*key, [trial for trial, _ in found], {key[0], *followers}))
    return sorted(groups, key=lambda found: (not found.gates, TIERS.index(found.tier), -len(found.trials)))


def _sample(trials: list[Trial]) -> list[Trial]:
    """Spread over the families, with the cheapest first, as most hypotheses fall at once."""
    positions = np.linspace(0, len(trials) - 1, min(len(trials), _SAMPLE)).round().astype(int)
    return sorted((trials[position] for position in positions), key=lambda trial: trial.case.x.size)


def _same_fault(leader: Group, other: Group) -> bool:
    if leader.manner is not other.manner:
        # Where a wrong number is a square, it may turn negative, and its root NaN.
        return not other.gates and other.manner is Verdict.REFUSED and _follows(leader, other) and not other.cause
    if leader.manner not in (Verdict.WRONG, Verdict.REFUSED):
        return leader.quantity == other.quantity
    if leader.cause and other.cause and (leader.cause.id == other.cause.id or other.cause.sharp):
        return leader.cause.id == other.cause.id
    if other.cause and other.cause.sharp:
        return False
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
