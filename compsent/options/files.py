"""Options that name a file, and help with reading it."""

import os
import re
from pathlib import Path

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


class ModelName(Option[str]):
    """A pretrained model, for `compsent.weights`: a hub name, or a folder as an absolute path."""

    def is_path(self, value: object) -> bool:
        return True  # so the slash of a hub name is no sweep

    @property
    def allowed(self) -> str:
        return "a folder, or a hub name such as owner/model"

    def parse(self, text: str) -> str:
        path = Path(os.path.expanduser(text))  # noqa: PTH111  (Path raises for an unknown user)
        if path.is_absolute() or (text and text != self.default and path.is_dir()):
            return str(path.absolute())
        if not re.fullmatch(r"(\w+([.-]\w+)*/)?\w+([.-]\w+)*", text, re.ASCII):
            raise ValueError(text)
        return text


def read_documents(path: str) -> list[str]:
    """The texts in the file that a `File` option names, in any form that compsent reads."""
    return read_corpus(path, label_column=False, labelled=False).texts


def read_columns(path: str, text: str, label: str) -> list[tuple[str, str]]:
    """Two named columns of the file that a `File` option names, row by row."""
    corpus = read_corpus(path, text_column=text, label_column=label, labelled=False)
    return list(zip(corpus.texts, corpus.labels, strict=True))
