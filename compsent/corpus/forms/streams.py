"""The bytes of a file or of standard input."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from compsent.corpus.limits import MAX_BYTES, check_limit
from compsent.errors import InputError

STANDARD_INPUT = "standard input"
BLOCK = 1 << 16
ZIP = b"PK\x03\x04"


@contextmanager
def open_bytes(path: Path | None) -> Iterator[Any]:
    """A file, or standard input for None, decompressed."""
    source = str(path or STANDARD_INPUT)
    if not path and not sys.stdin:
        raise InputError(f"{source} is closed; name a file")
    with naming_trouble(source), ExitStack() as stack:
        yield unzipped(stack.enter_context(path.open("rb")) if path else sys.stdin.buffer)


def unzipped(stream: Any) -> Any:
    return gzip.GzipFile(fileobj=stream) if peek(stream).startswith(b"\x1f\x8b") else stream


@contextmanager
def naming_trouble(source: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{source}: no such file or folder; check the name") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{source}: the gzip data is cut off or damaged; fetch it again") from None
    except OSError as error:
        raise InputError(f"{source}: cannot read it ({error.strerror}); check the path") from None


def peek(stream: Any) -> bytes:
    """The first bytes, without waiting for more than have come."""
    return bytes(stream.peek(BLOCK) if hasattr(stream, "peek") else stream.getvalue()[:BLOCK])


def read_all(stream: Any, source: str) -> bytes:
    """The rest of a stream, within the limit."""
    whole = io.BytesIO()
    while block := stream.read(BLOCK):
        whole.write(block)
        check_limit(whole.tell(), MAX_BYTES, "bytes", source)
    return whole.getvalue()
