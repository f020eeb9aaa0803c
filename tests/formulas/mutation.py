"""Break each formula in every small way, and see that its examples notice: python -m tests.formulas.mutation"""

import ast
import copy
import importlib
import inspect
import pkgutil
import sys
from collections import Counter

from refimpl import formulas
from tests.formulas.examples import EXAMPLES, holds

MODULES = [importlib.import_module(f"{formulas.__name__}.{m.name}") for m in pkgutil.iter_modules(formulas.__path__)]
FORMULAS = [f for m in MODULES for f in vars(m).values() if inspect.isfunction(f) and f.__module__ == m.__name__]

ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div]
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]

# Mutants that compute the same function, each with the reason.
EQUIVALENT = {
    "hc3: return square(e / (leverage - 1))": "the square drops the sign",
    "pca_slope: return (spread + gap) / (2 * cov) if sign(gap) > -1 else 2 * cov / (spread - gap)": "as >= 0",
    "pca_slope: return (spread + gap) / (2 * cov) if sign(gap) >= 0 else 2 * cov / (spread - gap)": "both agree at 0",
    "quantile: below = position.floor()": "the same whole number, in another type",
    "t_quantile: return -size if 2 * probability <= 1 else size": "the median is 0, and an exact 0 has no sign",
    "t_quantile: size = sqrt(f_quantile(abs(1 - 2 * probability), 1, df))": "abs drops the sign",
    "t_tail: return 1 - half if sign(t) < 1 else half": "as <= 0",
    "t_tail: return 1 - half if sign(t) <= 0 else half": "both are 1/2 at 0",
}


def variants(node, names):
    """What a slip might put in the place of an expression."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in ARITHMETIC if not isinstance(op, other))
            yield from (left, right)
            if not isinstance(op, ast.Add | ast.Mult):
                yield ast.BinOp(right, op, left)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Compare(left, [op], rest):
            others = [ast.NotIn] if isinstance(op, ast.In) else COMPARISONS
            yield from (ast.Compare(left, [other()], rest) for other in others if not isinstance(op, other))
        case ast.IfExp(test, yes, no):
            yield from (yes, no, ast.IfExp(test, no, yes))
        case ast.Call(function, arguments, keywords):
            yield from arguments[:1]
            for i in range(len(arguments) - 1):
                swapped = [*arguments[:i], arguments[i + 1], arguments[i], *arguments[i + 2 :]]
                yield ast.Call(function, swapped, keywords)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in names:
            yield from (ast.Name(other, ast.Load()) for other in names if other != name)


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(formula):
    """Pairs of a description and a changed formula."""
    (definition,) = ast.parse(inspect.getsource(formula)).body
    names = sorted({*formula.__code__.co_varnames, *formula.__code__.co_cellvars})
    for node in (node for statement in definition.body for node in ast.walk(statement)):
        for variant in variants(node, names):
            tree, old = copy.deepcopy((definition, node))
            namespace = dict(formula.__globals__)
            exec(ast.unparse(Replace(old, variant).visit(tree)), namespace)
            changed = next(new for new, was in zip(tree.body, definition.body, strict=True) if _differ(new, was))
            line = ast.unparse(changed).splitlines()[0]
            yield f"{formula.__name__}: {line}", namespace[formula.__name__]


def _differ(one, other):
    return ast.dump(one) != ast.dump(other)


def fate(formula, mutant):
    try:
        survives = all(holds(mutant, *example) for function, *example in EXAMPLES if function is formula)
    except Exception:
        return "raised"
    return "survived" if survives else "wrong value"


def run():
    """How many mutants met each fate, and the survivors."""
    fates = [(label, fate(formula, mutant)) for formula in FORMULAS for label, mutant in mutants(formula)]
    return Counter(fate for _, fate in fates), {label for label, fate in fates if fate == "survived"}


if __name__ == "__main__":
    counts, survivors = run()
    print(f"{len(FORMULAS)} formulas, {counts.total()} mutants: {dict(counts)}")
    for label in sorted(survivors):
        print(f"{label}\n    {EQUIVALENT.get(label, 'NOT KNOWN TO BE EQUIVALENT')}")
    sys.exit(survivors != set(EQUIVALENT))
