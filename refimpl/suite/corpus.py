"""The frozen corpus: every family, from the easiest tier to the hardest."""

from refimpl.suite.case import TIERS, Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.families import declared, edges, practical, published, textbook
from refimpl.suite.family import Family

VERSION = "1"

_DEFINED = [
    member
    for module in (published, textbook, practical, declared, edges)
    for member in vars(module).values()
    if isinstance(member, Family)
]
FAMILIES = {family.name: family for tier in TIERS for family in _DEFINED if family.tier == tier}


def cases(declarations: Declarations | None = None) -> list[Case]:
    """Every case, or those that a subject with these declarations accepts."""
    every = [case for family in FAMILIES.values() for case in family.cases()]
    return every if declarations is None else list(filter(declarations.accepts, every))
