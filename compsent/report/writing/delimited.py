"""CSV and TSV in which no cell can run as a formula.

Most columns need neither quotes nor a guard. Finding that out for a whole column at once makes this
three times as fast as the `csv` module.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from compsent.corpus.cells import counted
from compsent.report.escaping import may_hold_formula, printable_lines, without_formula
from compsent.report.writing.blocks import Block, as_text

# A spreadsheet may split at any of these separators, whichever the file uses.
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')


class Delimited:
    """`exact` keeps the control codes that a terminal would obey; otherwise they are spelt out."""

    def __init__(self, separator: str = ",", *, exact: bool = True) -> None:
        self._separator, self._exact = separator, exact
        self._guarded = 0

    def chunks(self, blocks: Iterable[Block], note: Callable[[str], object]) -> Iterator[str]:
        """The header, then each block's lines. The blocks must all have the same columns."""
        for number, block in enumerate(blocks):
            if number == 0:
                yield self._separator.join(self._fields(list(block))) + "\n"
            rows = zip(*map(self._fields, block.values()), strict=True)
            yield "\n".join([*map(self._separator.join, rows), ""])
        if self._guarded:
            note(
                f"Put ' before {counted(self._guarded, 'cell')} that a spreadsheet would run as a"
                " formula. In .xlsx, .parquet and .jsonl they stay as they are."
            )

    def _fields(self, cells: list[Any]) -> list[str]:
        types = set(map(type, cells))
        if types == {int} or (types == {float} and math.isfinite(sum(cells))):
            return list(map(repr, cells))
        texts = cells if types == {str} else list(map(as_text, cells))
        if not self._exact and not "".join(texts).isprintable():
            texts = list(map(printable_lines, texts))
        if may_hold_formula(texts):
            guarded = list(map(without_formula, texts))
            self._guarded += sum(map(str.__ne__, texts, guarded))
            texts = guarded
        if not _NEEDS_QUOTES.search("".join(texts)):
            return texts
        return ['"' + t.replace('"', '""') + '"' if _NEEDS_QUOTES.search(t) else t for t in texts]
