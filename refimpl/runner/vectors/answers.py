"""A file of answers, as a subject."""

from pathlib import Path

from refimpl.errors import InputError
from refimpl.runner.stored import read_stored
from refimpl.runner.subjects import Reply, Source, Subject
from refimpl.runner.subjects.protocol import ProtocolError, printable, read_reply
from refimpl.runner.vectors.export import FORMAT
from refimpl.suite import corpus
from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations


class Recording(Subject):
    """It knows only the corpus, so its findings cannot be shrunk. Starting it checks that no answer is missing."""

    def __init__(self, path: Path) -> None:
        with read_stored(path, "file of answers", FORMAT) as data:
            super().__init__(printable(data.get("name") or path.name), Source(language="unknown"))
            self.version = printable(data.get("version") or "")
            self.declarations = Declarations.from_json(data.get("declarations") or {})
            self.replies = {name: _reply(name, answer) for name, answer in data["answers"].items()}
            self._path, self._corpus = path, data["corpus"]
        self._cases = {case.id: case for case in corpus.cases(self.declarations)}

    def start(self) -> None:
        if str(self._corpus) != corpus.VERSION:
            stated = f"answers corpus {self._corpus!r:.40}, and this refimpl has corpus {corpus.VERSION!r}"
            raise InputError(f"{self._path} {stated}: export the vectors again")
        asked = self._cases.keys()
        # Else a run that stopped halfway, or that left out its declarations, would pass.
        if missing := sorted(asked - self.replies.keys()):
            hint = 'give {"status": "unsupported"} for a case that the routine does not offer'
            raise InputError(f"{self._path} lacks {len(missing)} answers, such as {missing[0]!r}: {hint}")
        if strange := sorted(self.replies.keys() - asked):
            hint = 'copy "declarations" from the vectors'
            raise InputError(f"{self._path} answers {strange[0]!r:.80}, which is no case for this subject: {hint}")

    def ask(self, case: Case) -> Reply:
        """A diagnosis may ask about a changed copy of a case, which has the same id but was never answered."""
        return self.replies[case.id] if self._cases.get(case.id) is case else Reply("unsupported")


def _reply(name: str, answer: object) -> Reply:
    try:
        return read_reply(answer if isinstance(answer, dict) else {})
    except ProtocolError as error:
        raise InputError(f"case {name!r:.80}: {error}") from error
