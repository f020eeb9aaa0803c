"""What a theorem's figures and examples are made with."""

from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.values import Value
from refimpl.proofs.drawing import digits, panels, playgrounds
from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine.table import Table

__all__ = ["Plot", "Scope", "Table", "Value", "digits", "panels", "playgrounds"]
