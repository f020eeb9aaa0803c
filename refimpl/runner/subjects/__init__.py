"""The ways to reach a routine: as a Python function, as a function in a file, or as any command."""

from refimpl.runner.subjects.functions import from_function
from refimpl.runner.subjects.subject import Reply, Source, Status, Subject
from refimpl.runner.subjects.targets import from_command, from_target

__all__ = ["Reply", "Source", "Status", "Subject", "from_command", "from_function", "from_target"]
