"""Reading the JSON files that a check stores: baselines and saved cases."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from refimpl.errors import InputError


@contextmanager
def read_stored(path: Path, kind: str, newest: int) -> Iterator[Any]:
    """The file's content. Whatever the block finds missing or of the wrong type is reported as the file's fault."""
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > newest:
            raise InputError(f"it has format {data['format']}, which needs a later refimpl")
        yield data
    except KeyError as error:
        raise InputError(f"{path} is not a {kind}: it lacks {error}") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as a {kind}: {error}") from error
