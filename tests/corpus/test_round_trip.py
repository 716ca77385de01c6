"""Whatever csv.writer writes is read back exactly, for training and for predicting."""

import csv
import random

import pytest

from compsent.corpus import read_corpus, stream_rows

HEADER_WORDS = ["text", "label", "id", "review", "sentiment", "comment", "class", "title"]
PIECES = [*HEADER_WORDS, "good", "it broke", "7", *',,;|""\'\\ \n\n', "\r\n", ", ", '","', "é"]


def random_table(rng):
    """A header, the positions of the text and the label in it, and rows."""
    text, label = rng.choice(["text", "review", "Comment"]), rng.choice(["label", "sentiment"])
    header = [text, label, *rng.sample(["id", "title", "url"], rng.randint(0, 2))]
    rng.shuffle(header)
    classes = rng.sample(sorted({label, text.lower(), "pos", "neg", "id"}), rng.randint(2, 4))

    def cell():
        pieces = rng.choices(PIECES, k=rng.choice([0, 1, 3, 12]))
        pieces.insert(rng.randint(0, len(pieces)), rng.choice(HEADER_WORDS))
        return "".join(pieces)

    rows = [
        [classes[i % len(classes)] if name == label else cell() for name in header]
        for i in range(rng.choice([12, 12, 30, 320]))
    ]
    rng.shuffle(rows)
    return header, header.index(text), header.index(label), rows


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_random_tables(save, delimiter, quoting):
    for seed in range(40):
        rng = random.Random(f"{seed}{delimiter}{quoting}")
        header, text, label, rows = random_table(rng)
        path = save([header, *rows], delimiter=delimiter, quoting=quoting)
        corpus = read_corpus(path, text_column=header[text] if "title" in header else None)
        assert corpus.texts == [row[text] for row in rows], seed
        assert corpus.labels == [row[label] for row in rows], seed
        streamed = list(stream_rows(path, trained_on=corpus.text_columns))
        assert [row.text for row in streamed] == corpus.texts, seed
        assert [list(row.cells.values()) for row in streamed] == rows, seed
        assert [row.number for row in streamed] == corpus.rows, seed
