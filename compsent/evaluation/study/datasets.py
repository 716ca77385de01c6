"""A study's corpora, before they are read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from compsent.corpus import Corpus, read_corpus
from compsent.errors import InputError

NOT_PATHS = ("-", "demo", "polarity")


@dataclass(frozen=True)
class Dataset:
    """A corpus that is read only when its turn comes."""

    source: Any  # a Corpus, or anything that `read_corpus` takes
    name: str = ""
    reading: Mapping[str, Any] = field(default_factory=dict)  # named as on the command line
    test: Any = None

    @property
    def paths(self) -> list[str]:
        sources = (each for each in (self.source, self.test) if isinstance(each, str | os.PathLike))
        return [os.fspath(source) for source in sources]

    def read(self) -> tuple[Corpus, Corpus | None]:
        """The corpus, and any test corpus. Assessors are looked for where the tests are."""
        if self.test is None:
            return self._read(self.source), None
        corpus = self._read(self.source, second_label_column=None)
        return corpus, self._read(self.test, like=corpus)

    def _read(self, source: Any, **more: Any) -> Corpus:
        options = {**self.reading, **more}
        without_duplicates, labels = options.pop("drop_duplicates", 0), options.pop("labels", None)
        if not isinstance(source, Corpus):
            source = read_corpus(source, keep_labels=labels, **options)
        corpus: Corpus = source
        return corpus.without_duplicates() if without_duplicates else corpus


def check_datasets(datasets: Sequence[Dataset]) -> list[Dataset]:
    """The same, each with a name of its own. A missing file is refused before any work."""
    if not datasets:
        raise InputError("a study needs at least one corpus")
    for path in (path for dataset in datasets for path in dataset.paths):
        if path not in NOT_PATHS and not Path(path).expanduser().exists():
            raise InputError(f"{path}: no such file or folder; check the path")
    short = [own.name or _short_name(own) for own in datasets]
    names = [
        own.paths[0] if short.count(name) > 1 and own.paths and not own.name else name
        for own, name in zip(datasets, short, strict=True)
    ]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two corpora are called {twice[0]}; drop one, or give each a name")
    return [replace(own, name=name) for own, name in zip(datasets, names, strict=True)]


def _short_name(dataset: Dataset) -> str:
    """A file's name without its suffixes."""
    if not isinstance(dataset.source, str | os.PathLike):
        return dataset.source.name if isinstance(dataset.source, Corpus) else "corpus"
    name = Path(dataset.source).absolute().name
    return name.partition(".")[0] or name
