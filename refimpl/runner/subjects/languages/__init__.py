"""The subject's end of the protocol, in each language that refimpl can launch. None of it needs a package.

A language has three files. `serve` is the loop, `launch` runs it on a function in the user's file or in a bundled
adapter, and `starter` is the routine that `refimpl init` joins to it.
"""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Language:
    title: str
    suffixes: tuple[str, ...]  # in lower case
    suffix: str  # of the files here
    command: tuple[str, ...]
    main: str  # serves `fit` if the file is run, and not if it is loaded

    @property
    def name(self) -> str:
        return self.title.lower()

    @property
    def launcher(self) -> Path:
        return HERE / f"launch{self.suffix}"

    def starter(self) -> str:
        """One file that speaks the protocol and needs nothing of refimpl."""
        routine, loop = ((HERE / f"{part}{self.suffix}").read_text(encoding="utf-8") for part in ("starter", "serve"))
        return f"{routine}\n\n{loop}\n\n{self.main}\n"


PYTHON = Language("Python", (".py",), ".py", ("python",), 'if __name__ == "__main__":\n    serve(fit)')
R = Language("R", (".r",), ".R", ("Rscript",), "if (sys.nframe() == 0) serve(fit)")
JAVASCRIPT = Language(
    "JavaScript",
    (".js", ".mjs", ".cjs"),
    ".mjs",
    ("node",),
    "if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) await serve(fit);",
)
JULIA = Language(
    "Julia",
    (".jl",),
    ".jl",
    ("julia", "--startup-file=no"),
    "abspath(PROGRAM_FILE) == (@__FILE__) && Serving.serve(fit)",
)
LANGUAGES = {language.name: language for language in (PYTHON, R, JAVASCRIPT, JULIA)}
