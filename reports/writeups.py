"""The write-ups in wrong-answers/, and their confirmation: each reproducer is run as a maintainer would run it."""

import math
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from refimpl.adapters import postgresql_server
from refimpl.files import write_whole

FOLDER = Path(__file__).parent / "wrong-answers"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMPILE = 'cc "$0" $(gsl-config --cflags --libs) -Wl,-rpath,"$(gsl-config --prefix)/lib" && ./a.out'
COMMANDS = {"py": [sys.executable, "-I"], "js": ["node"], "r": ["Rscript"], "c": ["sh", "-c", COMPILE]}
WRONG_BY = 1e-3


class NotConfirmedError(Exception):
    pass


@dataclass(frozen=True)
class WriteUp:
    """Its three blocks are the reproducer, what that prints, and a session that ends in the exact value."""

    path: Path
    title: str
    language: str
    code: str
    printed: str
    exact: float

    @classmethod
    def read(cls, path: Path) -> "WriteUp":
        text = path.read_text(encoding="utf-8")
        (language, code), (_, printed), (_, session) = BLOCK.findall(text)
        return cls(path, text.splitlines()[0].removeprefix("# "), language, code, printed, float(session.split()[-1]))

    @property
    def release(self) -> str:
        return self.printed.splitlines()[0]

    @property
    def got(self) -> float:
        return _value(self.printed)

    def confirm(self) -> "WriteUp":
        """Run the reproducer, and record what it prints. It must be silent, and must still be wrong."""
        printed = _run(self.language, self.code)
        got = _value(printed)
        if not math.isfinite(got) or math.isclose(got, self.exact, rel_tol=WRONG_BY):
            raise NotConfirmedError(f"it now prints {got}, and the exact value is {self.exact}")
        text = self.path.read_text(encoding="utf-8")
        write_whole(self.path, text.replace(f"```text\n{self.printed}```", f"```text\n{printed}```"))
        return self.read(self.path)


def every() -> list[WriteUp]:
    return [WriteUp.read(path) for path in sorted(FOLDER.glob("*.md"))]


def _value(printed: str) -> float:
    return float(printed.splitlines()[-1] or "nan")  # SQL's NULL is an empty line


def _run(language: str, code: str) -> str:
    if language == "sql":
        ask = postgresql_server.connect()
        return "".join(f"{ask(query.rstrip(';'))[0]}\n" for query in code.splitlines())
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, f"reproducer.{language}")
        script.write_text(code, encoding="utf-8")
        done = subprocess.run([*COMMANDS[language], script], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode or done.stderr:
        raise NotConfirmedError(f"it is not silent: {done.stderr.strip()}")
    return done.stdout
