"""The part of a bundled adapter that one entry point needs. A reproducer cut from it cannot drift from the check."""

import ast
import re
from pathlib import Path

DECLARATION = re.compile(r"^.*\brefimpl\b.*\n?", re.MULTILINE)
PLUMBING = re.compile(r"^.*(module\.exports|package\.json).*\n?", re.MULTILINE)


def paragraphs(path: Path, function: str) -> str:
    """For R, JavaScript and Julia, whose adapters give each entry point a paragraph that ends in its declarations."""
    parts = re.split(r"\n\n(?=\S)", path.read_text(encoding="utf-8"))[1:]  # the first is the file's heading
    kept = (part for part in parts if not DECLARATION.search(part) or re.match(rf"(function )?{function}\b", part))
    return "\n\n".join(PLUMBING.sub("", DECLARATION.sub("", part)).strip() for part in kept).strip()


def python_definitions(path: Path, function: str) -> tuple[list[str], list[str]]:
    """The imports, and then the other top-level statements, on which a function depends."""
    text = path.read_text(encoding="utf-8")
    statements = [statement for statement in ast.parse(text).body if not _is_declaration(statement)]
    needed: set[str] = set()
    wanted = {function} | _assigned_for_effect(text, statements)
    while wanted != needed:
        needed = wanted
        kept = [statement for statement in statements if _shapes(statement) & needed]
        wanted = needed.union(*map(_names, kept))
    lines = text.splitlines()
    imports: list[str] = []
    others: list[str] = []
    for statement in kept:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        group = imports if isinstance(statement, ast.Import | ast.ImportFrom) else others
        group.append("\n".join(lines[first - 1 : statement.end_lineno]))
    return imports, others


def _assigned_for_effect(text: str, statements: list[ast.stmt]) -> set[str]:
    """Names that are never read, such as that of a shared library which another needs loaded."""
    read = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name) and _is_read(node)}
    return {name for statement in statements if isinstance(statement, ast.Assign) for name in _shapes(statement)} - read


def _is_read(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Load)


def _is_declaration(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and getattr(statement.targets[0], "attr", None) == "refimpl"


def _shapes(statement: ast.stmt) -> set[str]:
    """The names that a statement binds, or whose objects it may change."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name.partition(".")[0] for alias in aliases}
        case ast.Assign(targets=targets):
            return set().union(*map(_names, targets))
    return _names(statement)


def _names(tree: ast.AST) -> set[str]:
    """The names that the code uses, but for those that are local to a function."""
    nodes = list(ast.walk(tree))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    if not isinstance(tree, ast.FunctionDef):
        return names
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and not _is_read(node)}
    return names - assigned - {node.arg for node in nodes if isinstance(node, ast.arg)}
