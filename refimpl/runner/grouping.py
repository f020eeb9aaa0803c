"""Failures gathered by their source, so that one bug reads as one finding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from refimpl.judge.diagnosis import diagnose
from refimpl.judge.evidence import Cause
from refimpl.judge.lineage import ancestors, hidden_sources
from refimpl.judge.symptoms import BY_SIZE, EXPERIMENTS
from refimpl.judge.verdict import Verdict
from refimpl.runner.trial import Trial
from refimpl.suite.case import GATING_TIERS, TIERS, Tier

_SAMPLE = 12  # failures on which a cause is tested, and half as many again
_SAME_FAMILIES = 0.5  # the share of a group's failures that must lie in another's families to be the same fault
_SAME_CASES = 0.8
_ILL_CONDITIONED = 1e6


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
    def worst(self) -> int:
        return max(verdict.severity for verdict in self.verdicts)

    @property
    def all_quantities(self) -> set[str]:
        return self.quantities.union(*(group.quantities for group in self.joined))


def group(failures: Iterable[tuple[Trial, Sequence[str]]], strict: bool) -> list[Group]:
    """From each trial with its failed quantities."""
    groups = _by_source(failures, strict)
    suspects: dict[Cause, None] = {}
    unexplained: set[str] = set()  # on textbook data; such a fault may grow to any size on hard data
    for found in groups:
        if found.manner is Verdict.WRONG or (found.manner is Verdict.REFUSED and found.tier in GATING_TIERS):
            found.cause = diagnose([trial.evidence(found.quantity) for trial in _sample(found.trials)], suspects)
            if found.cause in BY_SIZE and found.quantity in unexplained:
                found.cause = None
            if (found.tier, found.manner, found.cause) == ("textbook", Verdict.WRONG, None):
                unexplained.add(found.quantity)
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
            found.quantities.update(name for name in failed if name == source or trial.accounts_for(source, name))
    return sorted(groups.values(), key=lambda found: (not found.gates, TIERS.index(found.tier), -len(found.trials)))


def _sample(trials: list[Trial]) -> list[Trial]:
    """Spread over the families and over the models, with the cheapest first, as most hypotheses fall at once."""
    by_model = {(trial.case.k, trial.case.intercept, trial.case.weights is None): trial for trial in trials}
    chosen = dict.fromkeys([*_spread(trials, _SAMPLE), *_spread(list(by_model.values()), _SAMPLE // 2)])
    return sorted(chosen, key=lambda trial: trial.case.x.size)


def _spread(trials: list[Trial], count: int) -> list[Trial]:
    return [trials[round(position)] for position in np.linspace(0, len(trials) - 1, min(len(trials), count))]


def _same_fault(leader: Group, other: Group) -> bool:
    if other.manner is Verdict.REFUSED:
        return _same_refusal(leader, other)
    if leader.manner is not Verdict.WRONG or other.manner is not Verdict.WRONG:
        return (leader.manner, leader.quantity) == (other.manner, other.quantity)
    if other.cause is None:
        reached = leader.tier == "textbook" and other.quantity in leader.all_quantities  # hard data add nothing new
        return reached or _follows(leader, other) or _grows_into(leader, other) or _share_a_hidden_source(leader, other)
    causes = {other.cause.id, leader.cause.id if leader.cause else None}
    if len(causes) == 1:
        return True
    if causes == {"unscaled-cut-off", "depends-on-units"}:  # the second is the milder sign of the first
        return other.quantity in leader.all_quantities
    if other.cause in EXPERIMENTS and leader.tier == "textbook" and leader.quantity == other.quantity:
        return True  # an experiment says when a fault shows, and not that it is another
    if _share_a_trigger(leader, other) or _share_a_trigger(other, leader):
        return True
    if other.cause.sharp or other.worst > leader.worst:
        return False
    return _follows(leader, other) and (leader.tier != "textbook" or leader.quantity == other.quantity)


def _same_refusal(leader: Group, other: Group) -> bool:
    if leader.manner is not Verdict.REFUSED:
        # Where a wrong number is a square, it may turn negative, and its root NaN.
        return leader.manner is Verdict.WRONG and _follows(leader, other)
    if not leader.gates:  # fair refusals make one note on practical data, and one on the rest
        return (leader.tier in GATING_TIERS) == (other.tier in GATING_TIERS)
    return leader.error_type == other.error_type and other.quantity in leader.all_quantities


def _follows(leader: Group, other: Group) -> bool:
    """Whether the leader's fault reaches the other's quantity, on the same kind of data."""
    # An unstable step spoils several quantities, and which of them leaves its range first is partly luck.
    upstream = leader.tier == other.tier != "textbook" and other.quantity in ancestors(leader.quantity)
    families = {trial.case.family for trial in leader.all_trials}
    shared = sum(trial.case.family in families for trial in other.trials)
    return (upstream or other.quantity in leader.all_quantities) and shared >= _SAME_FAMILIES * len(other.trials)


def _share_a_trigger(one: Group, other: Group) -> bool:
    """Whether the experiment that cures one cures the other too, on the same kind of data and in a like quantity."""
    if one.cause is None or one.cause not in EXPERIMENTS or not one.all_quantities & other.all_quantities:
        return False
    if not {trial.case.family for trial in one.trials} & {trial.case.family for trial in other.all_trials}:
        return False
    return all(one.cause.explains(trial.evidence(other.quantity)) for trial in _sample(other.trials))


def _grows_into(leader: Group, other: Group) -> bool:
    """Whether the other is an unstable method's loss of every digit, which leaves no evidence for or against it."""
    cause = leader.cause
    if cause is None or leader.tier != "practical" or other.tier in GATING_TIERS:
        return False
    evidence = [trial.evidence(other.quantity) for trial in _sample(other.trials)]
    hard = all(it.reference.fit.rank == it.case.p and it.reference.condition > _ILL_CONDITIONED for it in evidence)
    return hard and other.quantity in leader.all_quantities and False not in map(cause.explains, evidence)


def _share_a_hidden_source(leader: Group, other: Group) -> bool:
    reported = other.trials[0].judgements
    together = len(set(leader.all_trials).intersection(other.trials)) >= _SAME_CASES * len(other.trials)
    return together and bool(hidden_sources(leader.quantity, reported) & hidden_sources(other.quantity, reported))
