"""A document a line: bare, with fastText's labels, or with its label as the first word."""

import re
from collections.abc import Iterable, Iterator, Sequence

from compsent.corpus.cells import are_repeated, is_date, nearly_all, recurring
from compsent.corpus.records import LINE, Records, Row

_FASTTEXT_LABEL = re.compile(r"(?<![^\s,;])__label__([^\s,;]+)[ ,;]*")
_FASTTEXT_LINE = re.compile(r"\s*__label__|.*\s__label__\S+\s*$")
_AFTER_LABEL = re.compile(r":?\s*[\s,;|]\s*")
_USUAL_CLASSES = {"pos", "neg", "positive", "negative", "neutral", "spam", "ham"}


def plain(lines: Iterable[str], source: str) -> Records:
    rows = ((LINE, number, {"text": line.rstrip("\r\n")}) for number, line in enumerate(lines, 1))
    return Records(source, "a document a line", rows, is_plain=True)


def are_fasttext(sample: Sequence[str]) -> bool:
    """Many lines have such a label, and no header is above them."""
    lines = [line for line in sample if line.strip()]
    is_header = bool(lines) and re.search(r"(?i)(^|[,;\t])labels?\s*($|[,;\t])", lines[0])
    return not is_header and sum(map(bool, map(_FASTTEXT_LINE.match, lines))) > len(lines) / 4


def fasttext(lines: Iterable[str], source: str) -> Records:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            text, labels = _FASTTEXT_LABEL.sub("", line).strip(), _FASTTEXT_LABEL.findall(line)
            yield LINE, number, {"text": text, "label": labels or None}

    return Records(source, "fastText lines", rows())


def start_with_labels(sample: Sequence[str]) -> bool:
    """A few first words recur, and are not how the sentences begin."""
    starts = [line.split(maxsplit=2)[:2] for line in sample if line.strip()]
    firsts = [words[0] for words in starts]
    repeats = recurring(firsts)
    if not are_repeated(firsts) or len(set(repeats)) < 2 or len(repeats) < 0.8 * len(firsts):
        return False
    seconds = [words[1] for words in starts if words[1:]]
    if len(seconds) < 0.9 * len(firsts):
        return False
    return nearly_all(_is_code, firsts) or sum(map(str.istitle, seconds)) > 0.7 * len(seconds)


def _is_code(word: str) -> bool:
    """Such as 1, DESC:manner, SPAM or card_lost."""
    is_marked = bool(re.search(r"\d|\w[:_]\w", word)) or (word.isupper() and len(word) > 1)
    return (is_marked and not is_date(word) and word[0] != "@") or word in _USUAL_CLASSES


def label_first(lines: Iterable[str], source: str) -> Records:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            label, *text = _AFTER_LABEL.split(line.lstrip().rstrip("\r\n"), maxsplit=1)
            yield LINE, number, {"label": label, "text": "".join(text)}

    return Records(source, "a label and a document a line", rows())
