"""The labels of a table's rows, by one assessor or two, on their way into a Corpus."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from compsent.corpus.cells import listed, map_distinct, quoted
from compsent.corpus.exports import check_one_question
from compsent.corpus.labels import (
    Labels,
    identity,
    joined_label,
    read_labels,
    spellings,
    why_not_classes,
)
from compsent.corpus.ratings import Scale
from compsent.corpus.selection import Selection
from compsent.errors import InputError


class Assessments:
    """Each column has an entry for every row of the table, selected or not."""

    def __init__(
        self, rows: Selection, names: list[str], separator: str | None, kept: list[str]
    ) -> None:
        self.rows, self.names = rows, names
        table = rows.table
        self.columns = [read_labels(table.columns[n], table.place, separator, kept) for n in names]
        self.are_lists = bool(separator) or self._has_several()
        for number, column in enumerate(self.columns):
            if not self.are_lists and () in column:  # then a row that is not labelled yet
                self.columns[number] = [row or None for row in column]
        if names[:1] == ["answer"] and "label" in table.columns:
            check_one_question(table, rows.cells("answer"), rows.cells("label"))

    def first(self) -> list[Labels | None]:
        """The first assessor's labels, in the rows still selected."""
        return self.rows.of(self.columns[0]) if self.columns else []

    def doubt(self) -> None:
        """Do without labels that nobody asked for, if they are faulty."""
        if fault := self._fault(Counter(self.first()), any_classes=False):
            self.rows.notes.append(f"{fault}.")
            self.names, self.columns = [], []

    def check(self, *, any_classes: bool) -> None:
        """Refuse faulty labels, and point out a label that may be a slip."""
        counts = Counter(first := self.first())
        if fault := self._fault(counts, any_classes=any_classes):
            raise InputError(fault)
        lone = [row for row, count in counts.items() if count == 1]
        if 0 < len(lone) * 10 <= len(first) and len(lone) <= 5 and not self.are_lists:
            positions = [self.rows.positions[first.index(row)] for row in lone]
            self.rows.mention("Kept", "whose label no other row has", positions)

    def skip_faulty(self) -> None:
        for name, column in zip(self.names, self.columns, strict=True):
            self.rows.skip_unlabelled(name, column)
        self.rows.skip_textless(self.columns[0] if self.columns else None)

    def to_classes(self, scales: list[Scale]) -> None:
        """Ratings become classes, each by the scale of its row."""
        for column in self.columns:
            classes: dict[tuple[Labels | None, int], Labels] = {}
            for i in self.rows.positions:
                key = column[i], scales[i].points
                if key not in classes:
                    rating = ", ".join(column[i] or ())
                    classes[key] = (scales[i].label_of(rating, self.rows.table.place(i)),)
                column[i] = classes[key]

    def keep(self, wanted: list[str]) -> None:
        """Keep the rows that have one of these labels. Lists lose their other labels."""
        if not wanted:
            return
        kept = self.rows.keep("label", [row or () for row in self.first()], wanted)
        self.columns[0] = map_distinct(
            lambda row: tuple(label for label in row or () if identity(label) in kept),
            self.columns[0],
        )
        self.are_lists = self._has_several()

    def respell(self, settled: Iterable[str]) -> None:
        """One spelling for each label: that in `settled`, or else the commonest."""
        counts: Counter[str] = Counter()
        for column in self.columns:
            for row, count in Counter(self.rows.of(column)).items():
                counts.update(dict.fromkeys(row or (), count))
        changes = {old: new for old, new in spellings(counts, settled).items() if old != new}
        if not changes:
            return
        told = (f"{quoted(old)} as {quoted(new)}" for old, new in changes.items())
        self.rows.notes.append(f"Labels read as one: {listed(told)}.")

        def respelt(row: Labels | None) -> Labels | None:
            return row and tuple(dict.fromkeys(changes.get(label, label) for label in row))

        self.columns = [map_distinct(respelt, column) for column in self.columns]

    def of_documents(self) -> tuple[list[Any], list[Any] | None]:
        """The labels and any second labels, as a Corpus holds them."""
        columns = [
            [list(row or ()) if self.are_lists else row and row[0] for row in self.rows.of(column)]
            for column in self.columns
        ]
        return columns[0] if columns else [], columns[1] if columns[1:] else None

    def _has_several(self) -> bool:
        return any(row and row[1:] for row in set(self.first()))

    def _fault(self, counts: Counter[Labels | None], *, any_classes: bool) -> str | None:
        classes = list(dict.fromkeys(label for row in counts for label in row or ()))
        if not self.are_lists and (joined := joined_label(classes)):
            label, separator = joined
            return (
                f"{self.rows.place(self.first().index((label,)))} seems to have several labels,"
                f" {quoted(label)}; give --multi-label '{separator}', or keep one label a row"
            )
        uses = sum(len(row or ()) * count for row, count in counts.items())
        if any_classes or self.are_lists or not (why := why_not_classes(classes, uses)):
            return None
        return (
            f"{self.rows.table.source}: {quoted(self.names[0])} {why},"
            " or name another column with --label-column"
        )
