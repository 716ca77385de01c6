"""Texts to predict, one for each row of the input."""

import sys
from collections.abc import Iterator
from typing import Any

from compsent.corpus.reading import read_corpus


def stream_texts(
    source: Any, *, text_column: str | None = None, encoding: str | None = None
) -> Iterator[str]:
    """Exactly one text for each row, in order, empty rows too."""
    if source == "-":
        return (line.rstrip("\r\n") for line in sys.stdin)
    corpus = read_corpus(source, text_column=text_column, encoding=encoding, labelled=False)
    return iter(corpus.texts)
