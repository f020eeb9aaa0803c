"""Writing a file so that an interruption leaves the old one whole."""

import os
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step. Its folder is made if need be."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must be written and not replaced
        path.write_bytes(data)
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
