"""Keeping users' text as text, wherever it is shown."""

import json
import math
import re

# Control codes, the marks that reorder a line, and code points that UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def printable(text: str) -> str:
    """`text` on one line, with anything that a terminal would obey spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def spreadsheet_cell(text: str) -> str:
    """`text` such that neither a spreadsheet nor a terminal runs it."""
    text = "\n".join(map(printable, text.split("\n")))
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def markdown_cell(text: str) -> str:
    """`text` with no meaning to Markdown."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(text))


def to_json(value: object, indent: int | None = None) -> str:
    """Strict JSON that is safe to print. An infinite number becomes the text `"inf"`."""
    text = json.dumps(_finite(value), indent=indent, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda m: m[0] if m[0] == "\n" else f"\\u{ord(m[0]):04x}", text)


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
