"""What a theorem is written with: its blocks, the tables and their needs (`data`), and the worlds."""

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
    "Rivals",
    "Section",
    "Trial",
    "data",
    "worlds",
]
