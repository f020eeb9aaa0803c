"""All that a theorem's file needs, under one import."""

from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.values import Value
from refimpl.proofs.drawing import digits, panels, playgrounds
from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine import table as data
from refimpl.proofs.engine import worlds
from refimpl.proofs.engine.blocks import (
    Agrees,
    Claim,
    Derivation,
    Figure,
    Let,
    Listing,
    Myth,
    NearMiss,
    Part,
    Playground,
    Rivals,
    Section,
    Trial,
)
from refimpl.proofs.engine.table import Table

__all__ = [
    "Agrees",
    "Claim",
    "Derivation",
    "Figure",
    "Let",
    "Listing",
    "Myth",
    "NearMiss",
    "Part",
    "Playground",
    "Plot",
    "Rivals",
    "Scope",
    "Section",
    "Table",
    "Trial",
    "Value",
    "data",
    "digits",
    "panels",
    "playgrounds",
    "worlds",
]
