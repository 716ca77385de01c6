"""Documents with their labels, whatever form they came in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from compsent.corpus.cells import spell
from compsent.corpus.cleaning import Cleaning
from compsent.corpus.names import find_column
from compsent.errors import InputError

_PER_DOCUMENT = ("texts", "labels", "rows", "folds", "split", "ratings", "second_labels", "groups")


@dataclass(frozen=True, repr=False)
class Corpus:
    """Texts as they were read, not cleaned. Each list but `notes` has one entry per document."""

    texts: list[str]
    labels: list[str] = field(default_factory=list)  # empty if unlabelled
    name: str = "corpus"
    rows: list[int] = field(default_factory=list)  # the row or line in the source, from 1
    folds: list[str] | None = None
    split: list[str] | None = None  # "train" or "test"
    ratings: list[float] | None = None  # as in the source, before any scale
    second_labels: list[str] | None = None
    source_scale: int | None = None  # the points of the scale that the ratings are on
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    groups: list[str] | None = None  # such as authors; "" for a document that is in none
    text_columns: tuple[str, ...] = ()  # where the texts came from

    def __post_init__(self) -> None:
        if not self.rows:
            object.__setattr__(self, "rows", list(range(1, len(self) + 1)))
        for name in _PER_DOCUMENT:
            values = getattr(self, name)
            if values is not None and len(values) not in (0, len(self)):
                raise InputError(
                    f"{len(self):,} texts but {len(values):,} {name}; give one for each text"
                )

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self)} documents, {len(self.classes)} classes>"

    @property
    def classes(self) -> dict[str, int]:
        """Each label's number of documents, in sorted order."""
        return dict(sorted(Counter(self.labels).items()))

    def column(self, name: str) -> list[str]:
        """Any column of the source, named in any letter case."""
        values = self.columns[find_column(name, list(self.columns), self.name)]
        return [spell(value).strip() for value in values]

    def take(self, rows: Iterable[int]) -> "Corpus":
        """The documents at these positions, counted from 0."""
        positions = list(rows)
        lists: dict[str, Any] = {
            name: [values[i] for i in positions]
            for name in _PER_DOCUMENT
            if (values := getattr(self, name))
        }
        columns = {name: [values[i] for i in positions] for name, values in self.columns.items()}
        return replace(self, **lists, columns=columns, notes=list(self.notes))

    def copies(self) -> list[list[int]]:
        """For each distinct text after cleaning, the positions at which it stands."""
        groups: dict[str, list[int]] = {}
        for position, text in enumerate(map(Cleaning(), self.texts)):
            groups.setdefault(text, []).append(position)
        return list(groups.values())

    def without_duplicates(self) -> "Corpus":
        """One copy of each text: the first, or the first in training if there is a split."""
        split = self.split or ["train"] * len(self)
        firsts = [min(group, key=lambda i: split[i] != "train") for group in self.copies()]
        kept = self.take(sorted(firsts))
        kept.notes.append(f"Duplicates dropped: {len(self) - len(kept):,}; {len(kept):,} remain.")
        return kept
