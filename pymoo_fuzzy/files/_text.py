"""The content of a text file, which may be compressed."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pymoo_fuzzy.files._sizes import check_unpacked_size

DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def unpacked_name(path: Path) -> Path:
    """Return a path without the suffix of its compression, if it has one."""
    return path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path


def read_as_utf8(path: Path, encoding: str) -> bytes:
    """Return a file's text in the one encoding that Arrow parses."""
    advice = "name its encoding, as in encoding='cp1252' or encoding='utf-16', or save it as UTF-8"
    try:
        text = _unpack(path).decode(encoding)
    except LookupError:
        raise ValueError(f"there is no encoding {encoding!r}") from None
    except UnicodeError:
        raise ValueError(f"the file is not {encoding} text; {advice}") from None
    if "\0" in text:
        raise ValueError(f"the file holds NUL characters, so it is not {encoding} text; {advice}")
    return text.encode()


def _unpack(path: Path) -> bytes | bytearray:
    if path.suffix.lower() not in DECOMPRESSORS:
        return path.read_bytes()
    with path.open("rb") as packed, DECOMPRESSORS[path.suffix.lower()](packed) as file:
        try:
            content = bytearray()
            while block := file.read(2**20):
                content += block
                check_unpacked_size(path, len(content))
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"the file is no {path.suffix} file, or is damaged: {error}") from None
    return content
