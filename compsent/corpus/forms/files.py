"""Telling one file's form from its content."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice, repeat
from pathlib import PurePath
from typing import Any

from compsent.corpus.cells import spread
from compsent.corpus.forms import delimited, objects, streams
from compsent.corpus.forms import lines as line_forms
from compsent.corpus.forms.decoding import decode_lines, detect_encoding
from compsent.corpus.forms.header import HEADER_REACH
from compsent.corpus.forms.layout import find_layout
from compsent.corpus.forms.parquet import read_parquet
from compsent.corpus.forms.workbooks import read_workbook
from compsent.corpus.limits import MAX_BYTES, MAX_LINES, check_limit
from compsent.corpus.records import Hints, Records
from compsent.errors import InputError

_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab")
TABLE_SUFFIXES = (*_JSON, *_DELIMITED, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")

_EVIDENCE = 1 << 20  # bytes
_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*([\[{"]|$))')
# Their syntax would pass for documents. Each has its suffixes, and a line that gives it away.
_FOREIGN = {
    "ARFF": ((".arff",), r"(?i)@relation\s"),
    "Rasa YAML": ((), r"nlu:\s*$"),
    "Rasa Markdown": ((), r"## intent:\S"),
    "YAML": ((".yml", ".yaml"), None),
    "XML": ((".xml",), r"<\?xml\s"),
}


def suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def read_file(stream: Any, source: str, hints: Hints, *, is_pipe: bool = False) -> Records:
    """The rows of an open file, whose name is `source`."""
    head = streams.peek(stream)
    if head.startswith((streams.ZIP, b"\xd0\xcf\x11\xe0")):
        return read_workbook(streams.read_all(stream, source), source, hints)
    if head.startswith(b"PAR1\x15"):
        return read_parquet(streams.read_all(stream, source), source, hints)
    if suffix(source) == ".spacy":
        raise _foreign(source, "a spaCy DocBin")
    if is_pipe and not hints.streaming:
        stream, is_pipe = io.BytesIO(streams.read_all(stream, source)), False
    evidence = head if is_pipe else _survey(stream, source, whole=not hints.streaming)
    encoding = hints.encoding or detect_encoding(evidence, source)
    lines = decode_lines(stream, encoding, source)
    if hints.streaming and source == streams.STANDARD_INPUT and not hints.named:
        records = line_forms.plain(lines, source)
    else:
        records = _read_text(lines, source, hints)
    if not encoding.lower().startswith("utf-8"):
        records.form += f" in {encoding}"
    return records


def _survey(stream: Any, source: str, *, whole: bool) -> bytes:
    """The start, and the parts that show the encoding. `whole` checks the limits too."""
    evidence, lines = b"", 0
    while block := stream.read(streams.BLOCK) + stream.readline(streams.BLOCK):
        if len(evidence) < _EVIDENCE and not (evidence and block.isascii()):
            evidence += block
        if whole:
            lines += block.count(b"\n")
            check_limit(stream.tell(), MAX_BYTES, "bytes", source)
            check_limit(lines, MAX_LINES, "lines", source)
        elif len(evidence) >= _EVIDENCE:
            break
    stream.seek(0)
    return evidence


def _read_text(lines: Iterator[str], source: str, hints: Hints) -> Records:
    blank = 0
    while (first := next(lines, "")).isspace():
        blank += 1
    above, lines = repeat("\n", blank), chain(filter(None, [first]), lines)
    if suffix(source) in _JSON or _JSON_START.match(first):
        return objects.read_json(chain(above, lines), source, hints)
    sample = _take_sample(lines)
    lines = chain(above, sample, lines)
    named_as_table = suffix(source) in _DELIMITED
    if not named_as_table:
        _check_not_foreign(sample, source)
    if line_forms.are_fasttext(sample):
        return line_forms.fasttext(lines, source)
    if layout := find_layout(sample, hints, named_as_table=named_as_table):
        return delimited.read(lines, layout, source, hints)
    if not hints.streaming:  # the first lines of a sorted file show one label
        lines = iter(every := list(lines))
        sample = list(spread(every, 1000))
    if hints.label_first or line_forms.start_with_labels(sample):
        return line_forms.label_first(lines, source)
    if named_as_table or (hints.named and hints.knows(first.strip())):
        return delimited.read(lines, delimited.ONE_COLUMN, source, hints)
    return line_forms.plain(lines, source)


def _take_sample(lines: Iterator[str]) -> list[str]:
    """Enough of the first lines to judge a file by."""
    sample, size = [], 0
    for line in islice(lines, 300):
        sample.append(line)
        size += len(line)
        if size > 200_000 and len(sample) > HEADER_REACH:
            break
    return sample


def _check_not_foreign(sample: list[str], source: str) -> None:
    for form, (suffixes, mark) in _FOREIGN.items():
        if suffix(source) in suffixes or (mark and any(re.match(mark, line) for line in sample)):
            raise _foreign(source, form)


def _foreign(source: str, form: str) -> InputError:
    return InputError(
        f"{source} is {form}, which compsent does not read;"
        " save it as CSV or JSON Lines, with a text and a label in each row"
    )
