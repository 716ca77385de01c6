"""Choosing the text and label columns, in one way for every command."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from compsent.corpus import names
from compsent.corpus.cells import (
    are_prose,
    are_repeated,
    filled,
    is_date,
    is_number,
    listed,
    nearly_all,
    quoted,
    spread,
)
from compsent.corpus.records import ADDED_COLUMNS
from compsent.corpus.tables import DataTable
from compsent.errors import InputError

_NEVER_LABELS = names.METADATA | names.FOLD | names.SPLIT
_NEVER_TEXTS = _NEVER_LABELS | names.LABEL | names.RATING | names.TOPIC
_TOPICS_OR_RATINGS = names.TOPIC | names.RATING
_PANDAS_INDEX = ("column 1", "Unnamed: 0")
_YES_OR_NO = {"0", "1", "0.0", "1.0", "true", "false"}


class Profile:
    """What a column's name and a sample of its cells say about it."""

    def __init__(self, name: str, cells: list[object]) -> None:
        self.name, self.cells = name, cells
        self.head = names.head_word(name)
        self.is_called_text = names.plain_name(name.rpartition(".")[2]) == "text"  # data.text
        sample = spread(cells, 300)
        self.values = filled(sample) or filled(cells)[:300]
        self.is_sparse = len(filled(sample)) < len(sample) / 4
        self.is_nested = any(isinstance(cell, list | tuple | dict | bytes) for cell in sample)

    @cached_property
    def is_prose(self) -> bool:
        return are_prose(self.values)

    @cached_property
    def is_varied(self) -> bool:
        return not are_repeated(self.values)

    @cached_property
    def has_words(self) -> bool:
        if nearly_all(is_number, self.values) or nearly_all(is_date, self.values):
            return False
        return any(map(str.isalpha, "".join(value[:50] for value in self.values)))

    @cached_property
    def has_classes(self) -> bool:
        """Its values recur, and are not all the same."""
        values = filled(spread(self.cells, 5000))
        if not are_repeated(values) or nearly_all(is_date, self.values):
            return False
        return len(set(values)) > 1 or len(set(filled(self.cells))) > 1

    @cached_property
    def is_indicator(self) -> bool:
        return {value.lower() for value in self.values} <= _YES_OR_NO


Test = Callable[[Profile], bool]

# Each test narrows the candidates for the text, unless none of them passes it.
_TEXT_TESTS: list[Test] = [
    lambda column: names.plain_name(column.name) == "text",
    lambda column: column.is_called_text,
    lambda column: not column.is_nested,
    lambda column: column.is_prose and (column.is_varied or column.head in names.TEXT),
    lambda column: column.head in names.TEXT,
    lambda column: not column.is_sparse,
    lambda column: column.is_varied,
    lambda column: column.is_prose,
    lambda column: any(" " in value for value in column.values),
]

# The first test that any column passes gives the candidates for the label.
_LABEL_TESTS: list[Test] = [
    lambda column: names.plain_name(column.name) == "label",
    lambda column: column.head in names.LABEL and column.has_classes,
    lambda column: column.head in names.LABEL,
    lambda column: column.head in _TOPICS_OR_RATINGS and (column.has_classes or column.is_nested),
    lambda column: column.head in names.RATING,
    lambda column: column.has_classes and not column.is_sparse and column.name.lower() != "group",
    lambda column: column.has_classes,
]


class Columns:
    """Hands out a table's columns, each for one purpose."""

    def __init__(self, table: DataTable) -> None:
        self.table = table
        self.free = {name: Profile(name, cells) for name, cells in table.columns.items()}

    def take(self, columns: Iterable[str]) -> list[str]:
        """The columns with these names or numbers, which are then no longer free."""
        table = self.table
        found = [names.find_column(name, list(table.columns), table.source) for name in columns]
        for name in found:
            self.free.pop(name, None)
        return found

    def called(self, usual: Iterable[str]) -> list[str]:
        """The free columns whose whole name is one of these."""
        return [c.name for c in self._filled() if names.plain_name(c.name) in usual]

    def take_texts(self, expected: Sequence[str] = ()) -> list[str]:
        """The `expected` columns, where the table has them, or else the one evident column."""
        matches = (names.match_column(name, list(self.free)) for name in expected)
        # A column with no name may be another than it was in the training data.
        found = [n for n in matches if n and (not names.is_unnamed(n) or self.free[n].is_prose)]
        if not found and len(found := self.texts()) != 1:
            raise InputError(self.doubt("text", found))
        return self.take(found)

    def texts(self) -> list[str]:
        """The best candidates for the text."""
        every = list(self.free.values())
        found = [column for column in every if _could_be_text(column)]
        for test in _TEXT_TESTS:
            found = list(filter(test, found)) or found
        return [column.name for column in found or (every if len(every) == 1 else [])]

    def labels(self) -> list[str]:
        """The best candidates for the label."""
        every = [column for column in self._filled() if column.head not in _NEVER_LABELS]
        if not all(map(names.is_unnamed, self.table.columns.keys() - ADDED_COLUMNS)):
            every = [column for column in every if column.name not in _PANDAS_INDEX] or every
        for test in _LABEL_TESTS:
            if found := [column.name for column in every if test(column)]:
                return found
        return [column.name for column in every if len(self.free) == 1]

    def ratings(self) -> list[str]:
        """The best candidates for a rating."""
        usual = [column for column in self._filled() if column.head in names.RATING]
        return [column.name for column in [c for c in usual if c.has_classes] or usual]

    def indicators(self) -> list[str]:
        """The free columns that hold only 0 and 1."""
        return [c.name for c in self._filled() if c.is_indicator and c.head not in _NEVER_LABELS]

    def doubt(self, role: str, candidates: list[str]) -> str:
        """The message for a column that cannot be told."""
        problem, remedy = f"has no evident {role} column", f"name it with --{role}-column"
        if candidates:
            problem = f"could have its {role} in {' or '.join(map(quoted, candidates[:6]))}"
        if candidates and (role == "text" or set(candidates) <= set(self.indicators())):
            remedy += ", or give that option for each to take them all"
        if role == "label" and "origin" in self.free:
            remedy += "; 'origin' holds the names of the files or folders"
        every = listed(map(quoted, self.table.columns), 30)
        return f"{self.table.source} {problem}; {remedy} (columns: {every})"

    def _filled(self) -> list[Profile]:
        return [column for column in self.free.values() if column.values]


def _could_be_text(column: Profile) -> bool:
    if column.is_called_text or (column.head in names.TEXT and not column.values):
        return True
    return column.head not in _NEVER_TEXTS and column.has_words
