"""Reproducers in R, JavaScript and Julia."""

from dataclasses import replace
from pathlib import Path

from refimpl.runner.reproducer import excerpts
from refimpl.runner.reproducer.claim import Claim
from refimpl.runner.reproducer.literals import JAVASCRIPT, JULIA, R, Syntax
from refimpl.runner.subjects import Source
from refimpl.suite.case import Case


def write_r(source: Source, case: Case, claim: Claim) -> str:
    routine, fields = _routine_and_fields(source, case, R, "source({})")
    low, high = map(replace(R, finite=repr).literal, (claim.low, claim.high))
    holds = "!is.finite(got)" if claim.is_undefined else f"isTRUE({low} <= got && got <= {high})"
    check = [
        f'got <- answer[["{claim.quantity}"]]{claim.subscript(1)}',
        f'if (!({holds})) stop("{claim.expectation(1)} ", format(got, digits = 17))',
    ]
    return _script(routine, [f"case <- list(\n{fields}\n)", f"answer <- {source.function}(case)"], check, claim)


def write_julia(source: Source, case: Case, claim: Claim) -> str:
    routine, fields = _routine_and_fields(source, case, JULIA, "include(abspath({}))")
    holds = (
        "!isfinite(got)" if claim.is_undefined else f"{JULIA.literal(claim.low)} <= got <= {JULIA.literal(claim.high)}"
    )
    check = [
        f'got = Dict(string(name) => value for (name, value) in pairs(answer))["{claim.quantity}"]{claim.subscript(1)}',
        f'{holds} || error("{claim.expectation(1)} $got")',
    ]
    return _script(routine, [f"case = (;\n{fields}\n)", f"answer = {source.function}(case)"], check, claim)


def write_javascript(source: Source, case: Case, claim: Claim) -> str:
    load = 'const loading = import(require("node:url").pathToFileURL({}));'
    routine, fields = _routine_and_fields(source, case, JAVASCRIPT, load)
    low, high = map(JAVASCRIPT.literal, (claim.low, claim.high))
    holds = "!Number.isFinite(got)" if claim.is_undefined else f"{low} <= got && got <= {high}"
    check = [
        f"const got = answer.{claim.quantity}{''.join(f'[{place}]' for place in claim.index)} ?? NaN;",
        f'require("node:assert").ok({holds}, `{claim.expectation()} ${{got}}`);',
    ]
    build, name = f"const problem = {{\n{fields}\n}};", source.function
    if source.bundled:
        return _script(routine, [build, f"const answer = {name}(problem);"], check, claim)
    call = [
        "loading.then(async (exported) => {",
        f"  const answer = await (exported.{name} ?? exported.default.{name})(problem);",
    ]
    return _script(routine, [build, *call], [f"  {line}" for line in check], claim) + "});\n"


def _routine_and_fields(source: Source, case: Case, syntax: Syntax, load: str) -> tuple[str, str]:
    """Code that defines the routine or loads it, and the fields of the case that it may need."""
    path = source.path or Path()
    if not source.bundled:
        return load.format(syntax.literal(str(path))), syntax.fields(case, 2)
    routine = excerpts.paragraphs(path, source.function)
    return routine, syntax.fields(case, 2, used_by=routine)


def _script(routine: str, call: list[str], check: list[str], claim: Claim) -> str:
    return "\n".join([routine, "", *call, *(check if claim.quantity else []), ""])
