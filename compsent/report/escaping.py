"""Keeping users' text as text, wherever it is shown."""

import json
import math
import re

# Control codes, the marks that reorder a line, and code points that UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d+)*|\.\d+)([eE][+-]?\d+)?")
_FORMULA = re.compile(r"[\s\x00-\x1f\ufeff]*+[=+@-]")  # spreadsheets may drop what comes before
_LINE_LIKE_A_FORMULA = re.compile(r"\n(?:[^\S\n]|[\x00-\x09\x0b-\x1f\ufeff])*+[=+@-]")


def printable(text: str) -> str:
    """`text` on one line, with anything that a terminal would obey spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """As `printable`, with the line ends kept."""
    return "\n".join(map(printable, text.split("\n")))


def encodable(text: str) -> str:
    """`text` with any half of a surrogate pair, which UTF-8 cannot hold, spelt out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def without_formula(text: str) -> str:
    """`text` after an apostrophe, if a spreadsheet would otherwise run it."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def may_hold_formula(texts: list[str]) -> bool:
    """A quick test of many texts. If it is False, `without_formula` changes none."""
    return bool(_LINE_LIKE_A_FORMULA.search("\n".join(["", *texts])))


def spreadsheet_cell(text: str) -> str:
    """`text` such that neither a spreadsheet nor a terminal runs it."""
    return without_formula(printable_lines(text))


def markdown_cell(text: str) -> str:
    """`text` with no meaning to Markdown."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(text))


def to_json(value: object, indent: int | None = None) -> str:
    """Strict JSON that is safe to print. An infinite number becomes the text `"inf"`."""
    return printable_json(json.dumps(_finite(value), indent=indent, ensure_ascii=False))


def printable_json(text: str) -> str:
    """The same JSON, with escapes for anything that a terminal would obey."""
    if text.isascii() and "\x7f" not in text:  # JSON escapes the other control codes itself
        return text
    return _UNPRINTABLE.sub(lambda m: m[0] if m[0] == "\n" else f"\\u{ord(m[0]):04x}", text)


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
