"""One proof, and the whole book: worked through, checked and ready to show."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from refimpl.errors import InputError
from refimpl.files import write_whole
from refimpl.model.fit import Fit
from refimpl.proofs import contents, own_table
from refimpl.proofs.engine.blocks import Section
from refimpl.proofs.engine.notation import NOTATION
from refimpl.proofs.engine.prose import Text
from refimpl.proofs.engine.setting import Setting
from refimpl.proofs.engine.shown import Note, Worked
from refimpl.proofs.engine.table import DIAMONDS
from refimpl.proofs.engine.work import entry, work
from refimpl.proofs.engine.worlds import as_given
from refimpl.proofs.page import html, terminal


@dataclass(frozen=True, repr=False)
class Proof:
    """Prints as text, and displays typeset in a notebook."""

    worked: Worked

    @property
    def failures(self) -> list[str]:
        """Steps that do not hold, near misses that are not rejected, and disagreements with the reference."""
        return self.worked.failures()

    @property
    def holds(self) -> bool:
        return not self.failures

    def __repr__(self) -> str:
        return terminal.section(self.worked)

    def _repr_html_(self) -> str:
        return html.render("notebook.html", section=self.worked)


@dataclass(frozen=True, repr=False)
class Book:
    path: Path
    proofs: dict[str, Proof]

    @property
    def holds(self) -> bool:
        return all(proof.holds for proof in self.proofs.values())

    def __repr__(self) -> str:
        return terminal.summary([proof.worked for proof in self.proofs.values()], self.path)


def proof(section: str | Section, fit: Fit | None = None) -> Proof:
    """Check one section, given by its id, on the data of `fit` or else on its own example."""
    found = contents.find(section) if isinstance(section, str) else section
    if fit is None:
        return Proof(work(found))
    worked = work(found, own_table.table_of(fit))
    notes = [Note(Text.of(words)) for words in own_table.left_out(fit)]
    return Proof(replace(worked, blocks=[*notes, *worked.blocks]))


def write_book(
    folder: str | Path = "book", fit: Fit | None = None, *, extra: Iterable[Section] = (), progress: bool = False
) -> Book:
    """Check every section and write `folder/index.html`. A check that fails is marked on the page."""
    path = Path(folder) / "index.html"
    _make_room(path)
    table = None if fit is None else own_table.table_of(fit)
    sections = contents.sections(extra)
    numbers = contents.numbers(sections.values())
    queue = tqdm(sections.values(), unit="section", leave=False, disable=None if progress else True)
    worked = {section.id: work(section, table, numbers) for section in queue}
    setting = Setting(table or DIAMONDS, DIAMONDS, numbers)
    chapters = [
        (number, chapter, [worked[id] for id, section in sections.items() if int(section.place) == number])
        for number, chapter in contents.CHAPTERS.items()
    ]
    page = html.render(
        "book.html",
        chapters=chapters,
        numbers=numbers,
        sections=list(worked.values()),
        writer=setting.writer(),
        notation=[entry(definition, setting, valued=False) for definition in NOTATION.values()],
        rings=zip(*map(as_given(DIAMONDS).scope.floats, "xy"), strict=True),
        own=table,
        left_out=[] if fit is None else own_table.left_out(fit),
    )
    write_whole(path, page)
    return Book(path, {id: Proof(section) for id, section in worked.items()})


def listing(extra: Iterable[Section] = ()) -> str:
    sections = contents.sections(extra)
    numbers, writer = contents.numbers(sections.values()), Setting(DIAMONDS, DIAMONDS, {}).writer()
    return "\n".join(f"{numbers[id]:<6}{id:<22}{writer.text(section.title)}" for id, section in sections.items())


def _make_room(path: Path) -> None:
    if path.parent.is_file():
        raise InputError(f"{path.parent} is a file, and the book needs a folder")
    if path.exists() and html.SIGNATURE.encode() not in path.read_bytes():
        raise InputError(f"{path} exists and is not an earlier build of the book: remove it, or choose another folder")
    path.parent.mkdir(parents=True, exist_ok=True)
