"""Options that name a file, and help with reading it."""

import os

from compsent.corpus import read_corpus
from compsent.options.kinds import Option


class File(Option[str]):
    """A path, to be read by `fit` and never again: a saved model must not need it."""

    def is_path(self, value: object) -> bool:
        return bool(value)

    @property
    def allowed(self) -> str:
        return "a path"

    def parse(self, text: str) -> str:
        return os.path.expanduser(text)  # noqa: PTH111  (Path would turn "" into ".")


def read_documents(path: str) -> list[str]:
    """The texts in the file that a `File` option names, in any form that compsent reads."""
    return read_corpus(path, label_column=False, labelled=False).texts


def read_columns(path: str, text: str, label: str) -> list[tuple[str, str]]:
    """Two named columns of the file that a `File` option names, row by row."""
    corpus = read_corpus(path, text_column=text, label_column=label, labelled=False)
    return list(zip(corpus.texts, corpus.labels, strict=True))
