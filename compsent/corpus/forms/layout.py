"""Whether lines are a table, and with which separator."""

import re
from collections import Counter
from dataclasses import replace

from compsent.corpus.cells import are_repeated, filled, is_number, nearly_all, recurring
from compsent.corpus.forms.delimited import EXCEL_HINT, SEPARATORS, Layout, csv, split_tightly
from compsent.corpus.forms.header import HEADER_REACH, has_row_names
from compsent.corpus.records import Hints


def find_layout(sample: list[str], hints: Hints, *, named_as_table: bool) -> Layout | None:
    """None if the lines are no table, and their commas only punctuation."""
    lines = [line for line in sample if line.strip() and not EXCEL_HINT.fullmatch(line)]
    lines = [line if len(line) < 200_000 else line[:99_999] + line[-99_999:] for line in lines]
    trials = [_Trial(lines, separator, hints) for separator in SEPARATORS]
    tables = [trial for trial in trials if trial.is_table(named_as_table or bool(hints.named))]
    if not tables:
        return None
    best = max(tables, key=_Trial.rank)
    standard = Layout(best.separator, best.width, best.padded)
    dialects = [standard, replace(standard, escape="\\")]
    if any(f"{best.separator}'" in line for line in lines):
        dialects.append(replace(standard, quote="'"))
    return next((dialect for dialect in dialects if dialect.can_parse(lines)), standard)


class _Trial:
    """How well one separator explains the first lines."""

    def __init__(self, lines: list[str], separator: str, hints: Hints) -> None:
        self.separator = separator
        as_written = list(csv.reader(lines, delimiter=separator))
        spaces = [row[1].startswith(" ") for row in as_written if row[1:] and row[1]]
        self.padded = bool(spaces) and spaces[0] and sum(spaces) >= 0.8 * len(spaces)
        quoted = list(csv.reader(lines, delimiter=separator, skipinitialspace=self.padded))
        unquoted = [split_tightly(line, separator) for line in lines]
        self.rows = max(quoted, unquoted, key=lambda rows: _commonest_width(rows)[1])
        self.width, self.share = _commonest_width(self.rows)
        # Among commas that may be punctuation, only the first line can be trusted as a header.
        top = self.rows[: 1 if self.padded else HEADER_REACH]
        header = next((row for row in top if row[1:] and hints.known_names(row) >= 2), None)
        self.named = header is not None
        if header and self.share < 1 and not has_row_names(header, self.rows):
            self.width = len(header)

    def rank(self) -> tuple[bool, bool, float]:
        """Valid throughout, then headed by usual names, then regular."""
        return self.share == 1, self.named and self.share > 1 / 3, round(self.share, 1)

    def is_table(self, expected: bool) -> bool:
        if self.named or self.share <= 0.5:
            return self.named and (expected or self.share > 1 / 3)
        rows = (row for row in self.rows if len(row) == self.width)
        columns = [filled(column) for column in zip(*rows, strict=True)]
        if expected and not self.padded:
            return True
        if self.separator == "\t":  # unless it only indents the lines, or ends them
            return sum(len(column) > len(self.rows) / 4 for column in columns) > 1
        if any(map(_are_labels, columns)):
            return True
        return not self.padded and any(nearly_all(_is_token, column) for column in columns)


def _commonest_width(rows: list[list[str]]) -> tuple[int, float]:
    """Of two cells or more, with the share of rows that have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    return (widths[0][0], widths[0][1] / len(rows)) if widths else (1, 0.0)


def _are_labels(values: list[str]) -> bool:
    """Numbers, or values that recur. Many rows of one value are the start of a sorted file."""
    repeats = recurring(values)
    is_varied = len(set(repeats)) > 1 or len(repeats) > 100
    are_classes = are_repeated(values) and is_varied and len(repeats) >= 0.8 * len(values)
    return are_classes or nearly_all(is_number, values)


def _is_token(value: str) -> bool:
    """Such as an id or a label."""
    return bool(re.fullmatch(r"[!-~]+", value))
