"""The corpus as portable files, and answers to it that were computed elsewhere."""

from refimpl.runner.vectors.answers import Recording
from refimpl.runner.vectors.export import export

__all__ = ["Recording", "export"]
