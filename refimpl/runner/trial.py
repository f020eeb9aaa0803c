"""One case put to a subject, and the verdicts on its reply."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from refimpl.errors import InputError
from refimpl.judge.comparable import must_refuse
from refimpl.judge.evidence import Evidence
from refimpl.judge.lineage import ancestors
from refimpl.judge.tiers import for_precision, must_answer
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import Judgement, Verdict, judge
from refimpl.runner.subjects import Reply, Subject
from refimpl.suite.case import GATING_TIERS, Case
from refimpl.suite.declarations import Declarations

WHOLE_REPLY = "*"  # stands for the quantity where there was no answer

_shared_reference = lru_cache(maxsize=4096)(Reference)


@dataclass(frozen=True, eq=False)
class Trial:
    subject: Subject
    case: Case
    reply: Reply
    reference: Reference
    judgements: dict[str, Judgement]

    @cached_property
    def verdict(self) -> Verdict:
        verdicts = (judged.verdict for judged in self.judgements.values())
        return max(verdicts, key=lambda verdict: verdict.severity, default=Verdict.UNSUPPORTED)

    @cached_property
    def failed(self) -> list[str]:
        return [name for name, judged in self.judgements.items() if judged.verdict.failed]

    def gates(self, quantity: str, strict: bool) -> bool:
        """Whether this failure fails the check. A visible refusal is a fair answer to any but a textbook case."""
        if self.judgements[quantity].verdict is Verdict.REFUSED:
            return self.case.tier == "textbook" and (quantity != WHOLE_REPLY or must_answer(self.reference))
        return strict or self.case.tier in GATING_TIERS

    def accounts_for(self, source: str, quantity: str) -> bool:
        """Whether the failure of one quantity explains that of another. A NaN explains no wrong number."""
        first, second = self.judgements[source].verdict, self.judgements[quantity].verdict
        if source != quantity and first is second is Verdict.REFUSED and source == "coef":
            return True  # all else was refused with it
        downstream = source in ancestors(quantity) and second is not Verdict.MALFORMED
        return downstream and (first.wrong_number or first is second)

    def sources(self, among: Collection[str]) -> list[str]:
        """Those of these failed quantities that no other one accounts for."""
        return [name for name in among if not any(self.accounts_for(other, name) for other in among)]

    def evidence(self, quantity: str) -> Evidence:
        def passes_on(case: Case) -> bool:
            try:
                trial = run_trial(self.subject, case)
            except InputError:  # the experiment left no rows, say
                return False
            judged = trial.judgements.get(quantity)
            return (judged.verdict if judged else trial.verdict) is Verdict.OK

        return Evidence(self.reference, self.reply.values, quantity, self.judgements[quantity], passes_on)


def run_trial(subject: Subject, case: Case) -> Trial:
    reference = _reference(case, subject.declarations)
    reply = subject.ask(case)
    if reply.status == "answered":
        judgements = judge(reference, reply.values, warned=bool(reply.warnings))
    elif reply.status == "refused" and must_refuse(reference):
        judgements = {WHOLE_REPLY: Judgement(Verdict.OK)}
    else:
        judgements = {WHOLE_REPLY: Judgement(Verdict(reply.status), message=reply.message)}
    return Trial(subject, for_precision(reference), reply, reference, judgements)


def _reference(case: Case, declarations: Declarations) -> Reference:
    """Subjects with the same conventions share the work on the corpus, whose cases cannot change."""
    if case.y.flags.writeable or case.x.flags.writeable:
        return Reference(case, declarations)
    missing = None if case.complete.all() else declarations.missing
    return _shared_reference(case, replace(declarations, dtypes=("float64",), weights=False, missing=missing))
