"""Bytes to lines of text."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from compsent.corpus.limits import MAX_BYTES, check_limit
from compsent.errors import InputError


def is_plain(data: bytes) -> bool:
    """ASCII, which needs no detector. NULs would suggest UTF-16 or a binary file."""
    return data.isascii() and b"\0" not in data


def detect_encoding(data: bytes, source: str) -> str:
    if is_plain(data):
        return "utf-8"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True)
    if not found["encoding"]:
        kind = found["mime_type"]
        raise InputError(
            f"{source} is not text but {kind}; unpack it, or save it as CSV, xlsx or JSON Lines"
        )
    encoding = found["encoding"]
    return "utf-8" if not is_unicode(encoding) and _is_damaged_utf8(data) else encoding


def is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith("utf")


def _is_damaged_utf8(data: bytes) -> bool:
    """One bad byte must be reported, and not turn every other row into nonsense."""
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - damaged > 2 * damaged


def decode_lines(stream: IO[bytes], head: bytes, encoding: str, source: str) -> Iterator[str]:
    """Lines with their ends. A lone CR ends a line only if one ends the first, found in `head`."""
    count = 0
    try:
        first_end = re.search("\r*\n|\r", head.decode(encoding, "ignore"))
        newline = "" if first_end and first_end[0] == "\r" else "\n"
        text = io.TextIOWrapper(stream, encoding, newline=newline)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or cp1251") from None
    try:
        for count, line in enumerate(iter(partial(text.readline, MAX_BYTES + 1), ""), 1):
            if len(line) > MAX_BYTES:
                check_limit(len(line), MAX_BYTES, "characters", f"{source}, line {count}")
            yield line.removeprefix("\ufeff")  # on later lines too, where files were joined
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            count += error.object[: error.start].count(b"\n")
        raise InputError(
            f"{source}, line {count + 1} is not valid {encoding}; mend it, or give --encoding"
        ) from None
    finally:
        if not stream.closed:
            text.detach()  # the stream is the caller's to close


def decode(data: bytes, encoding: str, source: str) -> str:
    return "".join(decode_lines(io.BytesIO(data), b"", encoding, source))
