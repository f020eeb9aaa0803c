"""Plain text, with the mathematics in Unicode."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from refimpl.proofs.engine import shown
from refimpl.proofs.engine.display import in_a_line

WIDTH = 100


def section(worked: shown.Worked) -> str:
    title = f"{worked.title}  [{worked.id}]"
    blocks = ["\n".join(_block(block)) for block in worked.blocks]
    return "\n\n".join(
        [f"{title}\n{'=' * len(title)}", *blocks, "\n".join([f"{shown.Tally.of([worked])}.", *_failures(worked)])]
    )


def summary(sections: Sequence[shown.Worked], path: Path) -> str:
    lines = []
    for worked in sections:
        evidence = dict.fromkeys(working.evidence.name.lower() for working in worked.workings())
        lines += [f"{'FAIL' if worked.failures() else 'ok':<5}{worked.id:<22}{', '.join(evidence)}", *_failures(worked)]
    return "\n".join([*lines, f"{len(sections)} sections: {shown.Tally.of(sections)}.", f"Wrote {path}"])


def _failures(worked: shown.Worked) -> list[str]:
    return [f"FAILED: {failure}" for failure in worked.failures()]


def _block(block: shown.Shown) -> Iterator[str]:
    match block:
        case shown.Paragraph(text):
            yield _wrapped(text)
        case shown.Note(text):
            yield _wrapped(f"Note: {text}")
        case shown.Statement(label, text, formulas):
            yield _wrapped(f"{label}. {text}")
            yield from (f"    {formula}" for formula in formulas)
        case shown.Definitions(entries):
            for entry in entries:
                yield f"    {entry.formula}" + (f" = {in_a_line(entry.value)}" if entry.value else "")
                yield _wrapped(entry.meaning, 8)
        case shown.Working(evidence, description, steps, near_misses):
            yield _wrapped(f"{evidence.value}. {description}", 2)
            for step in steps:
                yield from _line(step, "", "ok" if step.holds else "FAILED")
            for miss in near_misses:
                yield from _line(miss, "Near miss: ", "NOT REJECTED" if miss.holds else "rejected")
        case shown.Agreement(answers):
            for answer in answers:
                verdict = f"agrees {answer.closeness}" if answer.holds else "DISAGREES"
                yield f"    {answer.formula} = {in_a_line(answer.value)}   (refimpl's reference {verdict})"
        case shown.Picture(caption=caption):
            yield _wrapped(f"[Figure, in the book: {caption}]")
        case shown.Grid(caption, headings, rows):
            yield _wrapped(caption)
            yield from _aligned([[str(heading) for heading in headings], *rows])
        case shown.Verdict(faulty=faulty, finding=finding, sound=sound, acquittal=acquittal):
            yield textwrap.indent(faulty, "    ")
            yield from (_wrapped(f"{label}: {words}", 2) for label, words in finding)
            yield "\n" + textwrap.indent(sound, "    ")
            yield _wrapped(acquittal, 2)


def _line(line: shown.Line, prefix: str, verdict: str) -> Iterator[str]:
    yield f"\n    {'  ' * line.continued}{prefix}{line.formula}"
    yield _wrapped(line.reason, 10)
    remark = f", {line.remark}" if line.remark else ""
    yield _wrapped(f"{in_a_line(line.left)} {line.sign} {in_a_line(line.right)}   [{verdict}{remark}]", 10)


def _aligned(rows: shown.Cells) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *values in rows:
        yield "    " + "  ".join([name.ljust(widths[0]), *map(str.rjust, values, widths[1:])])


def _wrapped(text: object, indent: int = 0) -> str:
    margin = " " * indent
    return textwrap.fill(str(text), WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False)
