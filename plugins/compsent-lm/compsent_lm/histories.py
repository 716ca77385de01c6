"""What the model reads before a document: a class's name and some of its examples."""

import re
from collections.abc import Sequence

from compsent.arrays import take
from compsent.holding_out import checksums
from compsent_lm.tokens import Vocabulary

History = tuple[int, ...]


def are_words(labels: Sequence[object]) -> bool:
    """Whether the classes' names could mean something to a model, as 3 and C01 do not."""
    word = re.compile(r"[^\W\d_]{3}|[^\W\x00-\u2e7f]")  # three letters, or a CJK character
    return all(isinstance(label, str) and word.search(label) for label in labels)


def heading(label: object) -> str:
    return f'Texts labelled "{str(label).replace("_", " ")}":\n\n'


def make_shards(
    vocabulary: Vocabulary, title: str, texts: Sequence[str], size: int, most: int
) -> list[History]:
    """Up to `most` histories of up to `size` tokens: the title, and then a text to a line.

    Even a few texts are dealt among them all: the mean over histories evens out what a document
    gains by sharing a rare word with one. Texts are taken by their checksums, so that holding some
    out seldom changes a history.
    """
    opening, newline = vocabulary.encode(title).ids[: size // 4], vocabulary.encode("\n").ids
    room, total, lines = size - len(opening), 0, []
    for text in take(texts, checksums(texts).argsort(kind="stable")):
        lines.append(vocabulary.encode(text).ids[: room // 2] + newline)
        if (total := total + len(lines[-1])) >= most * room:
            break
    shards = [list(opening) for _ in range(min(most, len(lines)))]
    for line in lines:
        if len(shortest := min(shards, key=len)) + len(line) <= size:
            shortest += line
    return [tuple(shard) for shard in shards]
