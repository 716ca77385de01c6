"""Documents with their labels, whatever form they came in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from compsent.corpus.cells import spell
from compsent.corpus.cleaning import Cleaning
from compsent.corpus.names import find_column
from compsent.corpus.records import ROW, Origin
from compsent.errors import InputError

_PER_DOCUMENT = (
    *("texts", "labels", "rows", "origins", "folds", "split"),
    *("ratings", "second_labels", "groups"),
)


@dataclass(frozen=True, repr=False)
class Corpus:
    """Texts as they were read, not cleaned. Each list but `notes` has one entry per document."""

    texts: list[str]
    labels: list[Any] = field(default_factory=list)  # strings or lists of them, if labelled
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
    origins: list[Origin] | None = None  # what `rows` count, and in which file or sheet
    skipped: Mapping[str, list[str]] = field(default_factory=dict)  # rows' places, by reason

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
        labels = chain.from_iterable(self.labels) if self.multi_label else self.labels
        return dict(sorted(Counter(labels).items()))

    @property
    def multi_label(self) -> bool:
        """Whether each document has a list of labels."""
        return bool(self.labels) and isinstance(self.labels[0], list)

    def check_single_label(self) -> None:
        """Refuse to go on to work that needs one label for each document."""
        if self.multi_label:
            position = max(range(len(self)), key=lambda i: len(self.labels[i]) > 1)
            raise InputError(
                f"{self.name} has several labels a document ({self.place(position)}), and this"
                " needs one; keep one a row, or choose labels that exclude each other with --labels"
            )

    def labelled_for(self, *, multi_label: bool) -> "Corpus":
        """As the test set of a model that gives lists of labels, or else one label."""
        if not multi_label:
            self.check_single_label()
        elif not self.multi_label:
            return replace(self, labels=[[label] for label in self.labels])
        return self

    def place(self, position: int) -> str:
        """Where the source has a document: `line 7`, `pos/12.txt` or `train.csv, line 7`."""
        return (self.origins[position] if self.origins else ROW).place(self.rows[position])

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

    def side(self, name: str) -> "Corpus":
        """The split's "train" or "test" documents; all of them, unless it has both kinds."""
        if len(set(self.split or ())) < 2:
            return self
        return self.take(row for row, side in enumerate(self.split or ()) if side == name)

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
