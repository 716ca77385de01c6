"""Bytes to lines of text."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from compsent.corpus.limits import MAX_BYTES
from compsent.errors import InputError


def detect_encoding(data: bytes, source: str) -> str:
    if is_utf8(data):
        return "utf-8"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True)
    if not found["encoding"]:
        raise InputError(
            f"{source} is not text but {found['mime_type']}; unpack it, save it as CSV, xlsx or"
            " JSON Lines, or give --encoding"
        )
    return found["encoding"]


def is_utf8(data: bytes) -> bool:
    """Perhaps with bad bytes. Detectors take one for a legacy encoding, and garble every row."""
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good >= bad + text.count("\0")  # NULs are the mark of UTF-16 and of binary files


def decode_lines(stream: IO[bytes], encoding: str, source: str) -> Iterator[str]:
    """Lines with their ends."""
    try:
        text = io.TextIOWrapper(stream, encoding, newline="")
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or cp1251") from None
    count = 1
    try:
        # A line that this limit cuts is far past the limit for a document.
        for line in iter(partial(text.readline, MAX_BYTES), ""):
            yield line.removeprefix("\ufeff")  # on later lines too, where files were joined
            count += 1
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            count += error.object[: error.start].count(b"\n")
        raise InputError(
            f"{source}, line {count} is not valid {encoding}; mend it, or give --encoding"
        ) from None
    finally:
        if not stream.closed:
            text.detach()  # the stream is the caller's to close
