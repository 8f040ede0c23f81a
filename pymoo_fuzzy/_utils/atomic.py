"""Write files whole or not at all."""

import errno
import os
import shutil
import stat
import uuid
from collections.abc import Mapping
from pathlib import Path

PathName = str | os.PathLike[str]


def write_atomically(path: PathName, content: str | bytes) -> None:
    """Replace the file at `path`; a failure or an interrupt leaves the old one as it was."""
    write_together({path: content})


def write_together(contents: Mapping[PathName, str | bytes]) -> None:
    """Replace several files, but only once all of them have been written in full."""
    drafts = {path: Path(path).resolve().with_name(f".{uuid.uuid4().hex}.tmp") for path in contents}
    try:
        for path, content in contents.items():
            _write_draft(drafts[path], Path(path), content)
        for path, draft in drafts.items():
            draft.replace(Path(path).resolve())
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


def _write_draft(draft: Path, target: Path, content: str | bytes) -> None:
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "It is not a regular file")
    # Renaming a draft over a file would ignore that file's own protection.
    if target.exists() and not (
        target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)
    ):
        raise OSError(errno.EACCES, "The file is read-only")
    with draft.open("xb") as file:
        if target.exists():
            shutil.copymode(target, draft)
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())
