"""Finding the text, label and rating columns: by name, or by content where that is unambiguous."""

from collections.abc import Iterable

from compsent.corpus import names
from compsent.corpus.cells import are_numbers, are_prose, are_repeated, filled, listed, quoted
from compsent.corpus.records import Table
from compsent.errors import InputError

_NEVER_LABELS = names.FOLD | names.SPLIT | {"file", "domain", "id", "date"}


class Columns:
    """Hands out a table's columns, each for one purpose."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.taken: set[str] = set()
        self._head = {name: names.head_word(name) for name in table.columns}
        self._values = {name: _sample(column) for name, column in table.columns.items()}

    def named(self, name: str | int | None) -> str | None:
        """The column that the user chose, if they did."""
        if name is None:
            return None
        column = names.find_column(name, list(self.table.columns), self.table.source)
        self.taken.add(column)
        return column

    def called(self, usual: Iterable[str]) -> list[str]:
        """The free columns whose whole name is one of these."""
        return [name for name in self._free() if "".join(names.words(name)) in usual]

    def text(self) -> str:
        free = [name for name in self.table.columns if name not in self.taken]
        others = names.USUAL - names.TEXT | {"file"}
        worded = [n for n in self._free() if self._head[n] not in others and self._has_words(n)]
        prose = [name for name in worded if are_prose(self._values[name])]
        varied = [name for name in worded if not are_repeated(self._values[name])]
        usual = [name for name in free if self._head[name] in names.TEXT]
        found = _first(
            [name for name in free if names.same_name(name, "text")],
            [name for name in usual if name in prose],
            [name for name in usual if not self._values[name]] if len(usual) == 1 else [],
            [name for name in prose if name in varied],
            [name for name in usual if name in worded and (name in varied or not prose)],
            prose,
            [name for name in worded if any(" " in value for value in self._values[name])],
            varied,
            worded,
            usual,
            free if len(free) == 1 else [],
        )
        if len(found) != 1:
            raise InputError(self.doubt("text", found))
        self.taken.add(found[0])
        return found[0]

    def labels(self, *, rated: bool, needed: bool) -> list[str]:
        """The best candidates for the label. `rated` asks for a rating."""
        if rated and (ratings := self.ratings()):
            return ratings
        free = [name for name in self._free() if self._head[name] not in _NEVER_LABELS]
        classes = [name for name in free if self._has_classes(name)]
        usual = [name for name in free if self._head[name] in names.LABEL]
        topics = [name for name in classes if self._head[name] in names.TOPIC]
        unnamed = [name for name in classes if self._head[name] == "column"]
        return _first(
            self.called({"label"}),
            [name for name in usual if name in classes],
            usual,
            self.ratings() + topics,
            classes if needed else unnamed,
            free if needed and len(free) == 1 else [],
        )

    def ratings(self) -> list[str]:
        usual = [name for name in self._free() if self._head[name] in names.RATING]
        return _first([name for name in usual if self._has_classes(name)], usual)

    def doubt(self, role: str, candidates: list[str]) -> str:
        """The message for a column that cannot be told."""
        every = listed(map(quoted, self.table.columns), 30)
        problem = f"has no evident {role} column"
        if candidates:
            problem = f"could have its {role} in {' or '.join(map(quoted, candidates[:6]))}"
        return f"{self.table.source} {problem}; name it with --{role}-column (columns: {every})"

    def _free(self) -> list[str]:
        return [name for name, values in self._values.items() if values and name not in self.taken]

    def _has_words(self, name: str) -> bool:
        values = self._values[name]
        return not are_numbers(values) and any(map(str.isalpha, "".join(v[:50] for v in values)))

    def _has_classes(self, name: str) -> bool:
        column = self.table.columns[name]
        values = _sample(column, 5000)
        return are_repeated(values) and (len(set(values)) > 1 or len(set(filled(column))) > 1)


def _sample(column: list[object], size: int = 300) -> list[str]:
    """Filled cells from all over a column."""
    return filled(column[:: len(column) // size + 1]) or filled(column)[:size]


def _first(*tiers: list[str]) -> list[str]:
    return next(filter(None, tiers), [])
