"""The manual's examples run, its links resolve, and its tables of quantities and families are the declared ones."""

import doctest
import re
import sys
import types
from pathlib import Path

import pytest

from refimpl import Fit
from refimpl.suite.corpus import FAMILIES
from refimpl.suite.quantities import QUANTITIES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for language, code in EXAMPLE.findall(text_of(page)):
        if language == "python":
            exec(compile(code, page.name, "exec"), vars(module))
        else:
            example = doctest.DocTestParser().get_doctest(
                code.replace("\n\n", "\n<BLANKLINE>\n"), {}, page.name, None, 0
            )
            example.globs = vars(module)
            assert not runner.run(example, clear_globs=False).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_resolve(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", re.sub("`[^`]*`", "", FENCED.sub("", text_of(page))))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of(PAGES[0])] == []


def test_the_table_of_quantities_is_the_declared_one():
    rows = [
        f"| `{it.name}` | ({', '.join(it.axes)}) | {it.definition} | {', '.join(it.rests_on) or 'must be exact'} |"
        for it in QUANTITIES.values()
    ]
    table = "\n".join(rows)
    assert table in text_of(ROOT / "docs" / "quantities.md"), f"the table should read:\n{table}"


def test_the_table_of_families_is_the_corpus():
    table = "\n".join(f"| `{it.name}` | {len(it.cases())} | {it.hunts} |" for it in FAMILIES.values())
    assert table in text_of(ROOT / "docs" / "cases.md"), f"the table should read:\n{table}"


def test_the_reference_names_every_attribute_of_a_fit():
    assert [name for name in Fit.quantities() if f"`{name}`" not in text_of(ROOT / "docs" / "reference.md")] == []
