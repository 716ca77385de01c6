"""Opening one file, and telling its form from its content."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from compsent.corpus.forms import binary, delimited, objects
from compsent.corpus.forms.decoding import decode_lines, detect_encoding, is_plain
from compsent.corpus.limits import MAX_BYTES, MAX_LINES, check_limit
from compsent.corpus.records import Hints, Records, Row
from compsent.errors import InputError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

_BLOCK = 1 << 16
_EVIDENCE = 1 << 20
_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*([\[{"]|$))')
_FASTTEXT_LINE = re.compile(r"(?<!\S)__label__[^\s,;]+(?!\S)")
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path | None) -> Iterator[Any]:
    """A file, or standard input for None, decompressed. Trouble in reading it is named too."""
    source = path or "standard input"
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
            if _peek(stream).startswith(b"\x1f\x8b"):
                yield stack.enter_context(gzip.GzipFile(fileobj=stream))
            else:
                yield stream
    except FileNotFoundError:
        raise InputError(f"{source}: no such file or folder; check the name") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{source}: the gzip data is cut off or damaged; fetch it again") from None
    except OSError as error:
        raise InputError(f"{source}: cannot read it ({error.strerror}); check the path") from None


def read_all(stream: Any, source: str) -> bytes:
    """The rest of a stream, within the limit."""
    whole = io.BytesIO()
    while block := stream.read(_BLOCK):
        whole.write(block)
        check_limit(whole.tell(), MAX_BYTES, "bytes", source)
    return whole.getvalue()


@contextmanager
def open_file(path: Path | None, hints: Hints) -> Iterator[Records]:
    """The rows of a file, or of standard input for None."""
    source = str(path or "standard input")
    with open_bytes(path) as stream:
        head = _peek(stream)
        if reader := binary.reader_for(head):
            yield reader(read_all(stream, source), source, hints)
            return
        is_file = bool(path and path.is_file())
        if not hints.streaming and (not is_file or isinstance(stream, gzip.GzipFile)):
            stream = io.BytesIO(read_all(stream, source))  # so that it can be gone through twice
        is_pipe = hints.streaming and not is_file
        evidence = head if is_pipe else _survey(stream, source, whole=not hints.streaming)
        encoding = hints.encoding or detect_encoding(evidence, source)
        lines = decode_lines(stream, head, encoding, source)
        if hints.streaming and not path and not hints.columns:
            records = plain_lines(lines, source)
        else:
            records = _text_form(lines, source, suffix(path) if path else "", hints)
        if not encoding.lower().startswith("utf-8"):
            records.form += f" in {encoding}"
        yield records


def plain_lines(lines: Iterable[str], source: str) -> Records:
    rows = ((number, {"text": line.rstrip("\r\n")}) for number, line in enumerate(lines, 1))
    return Records(source, "a document a line", "line {0}", rows)


def _peek(stream: Any) -> bytes:
    """The first bytes, without waiting for more than have come."""
    return bytes(stream.peek(_BLOCK) if hasattr(stream, "peek") else stream.getvalue()[:_BLOCK])


def _survey(stream: Any, source: str, *, whole: bool) -> bytes:
    """The first parts that show the encoding, however late they come. `whole` checks limits too."""
    evidence, lines = b"", 0
    while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
        if len(evidence) < _EVIDENCE and not is_plain(block):
            evidence += block
        if whole:
            lines += block.count(b"\n")
            check_limit(stream.tell(), MAX_BYTES, "bytes", source)
            check_limit(lines, MAX_LINES, "lines", source)
        elif len(evidence) >= _EVIDENCE:
            break
    stream.seek(0)
    return evidence


def _text_form(lines: Iterator[str], source: str, suffix: str, hints: Hints) -> Records:
    blank, first = 0, ""
    for first in lines:
        if first.strip():
            break
        blank += 1
    lines = chain(("\n" for _ in range(blank)), [first] if first.strip() else [], lines)
    if suffix in JSON_SUFFIXES or _JSON_START.match(first):
        return objects.read_json(lines, source)
    if _FASTTEXT_LINE.search(first):
        return Records(source, "fastText lines", "line {0}", _fasttext_rows(lines))
    sample = delimited.take_sample(lines)
    layout = delimited.sniff(sample, hints, named_as_table=suffix in TABLE_SUFFIXES)
    if layout is None:
        return plain_lines(chain(sample, lines), source)
    return delimited.read(chain(sample, lines), layout, source, hints)


def _fasttext_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        text = _FASTTEXT_LABEL.sub("", line).strip()
        yield number, {"text": text, "label": _FASTTEXT_LABEL.findall(line) or None}
