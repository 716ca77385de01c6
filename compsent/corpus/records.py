"""Rows as a source holds them, before any column is known to be the text or the label."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from compsent.corpus import names
from compsent.corpus.cells import filled, quoted
from compsent.errors import InputError

_ROLES = (names.TEXT, names.LABEL)


class Origin(NamedTuple):
    """What a row's number counts, and in which part of the source."""

    unit: str  # "line", "row" or "item"; empty where the document is a whole file
    part: str = ""  # a file of a folder, a sheet, or a key of a JSON object

    def place(self, number: int) -> str:
        return ", ".join(filter(None, [self.part, self.unit and f"{self.unit} {number}"]))

    def within(self, part: str) -> "Origin":
        return Origin(self.unit, f"{part}, {self.part}" if self.part else part)


ADDED_COLUMNS = {"file", "origin", "sheet", "split"}  # from the names of a source's parts
LINE, ROW, ITEM = Origin("line"), Origin("row"), Origin("item")
Row = tuple[Origin, int, dict[str, Any]]  # where it is, and its cells by column
Cells = tuple[int, Sequence[Any]]  # a row's number, and its cells from left to right


@dataclass(frozen=True)
class Hints:
    """What the caller knows that helps to make out a source's form."""

    encoding: str | None = None
    named: tuple[str, ...] = ()  # the columns that the user asked for
    expected: tuple[str, ...] = ()  # those that the training data had
    label_first: bool = False  # the label was said to be in column 1
    streaming: bool = False
    one_of_several: bool = False  # the source may be a single class

    def knows(self, cell: str) -> bool:
        """Whether a cell is the name of one of those columns."""
        given = (name for name in self.named + self.expected if not name.isdecimal())
        return len(cell) <= 500 and names.plain_name(cell) in map(names.plain_name, given)

    def known_names(self, row: Iterable[str]) -> int:
        """How many cells are usual names of columns. One of those columns counts double."""
        return sum(2 if self.knows(cell) else names.is_usual(cell) for cell in row)


@dataclass(frozen=True)
class Grid:
    """Rows of cells under one header."""

    source: str
    origin: Origin
    columns: list[str]
    cells: Iterator[Cells]

    def __iter__(self) -> Iterator[Row]:
        for number, cells in self.cells:
            if len(cells) > len(self.columns):
                self.check_surplus(number, cells)
            yield self.origin, number, dict(zip(self.columns, cells, strict=False))

    def check_surplus(self, number: int, cells: Sequence[Any]) -> None:
        if filled(cells[len(self.columns) :]):
            raise InputError(
                f"{self.source}, {self.origin.place(number)} has {len(cells)} cells where the"
                f" table has {len(self.columns)}; put double quotes around a cell that holds the"
                " separator"
            )


@dataclass
class Records:
    """A source being read. `rows` can be gone through once, and may add to `notes` as it goes."""

    source: str
    form: str
    rows: Iterable[Row]
    notes: list[str] = field(default_factory=list)
    is_plain: bool = False  # it is bare text, with no columns of its own

    def details(self, *more: str) -> str:
        return "; ".join(filter(None, [self.form, *more]))


def within(part: str, rows: Iterable[Row], common: dict[str, str]) -> Iterator[Row]:
    """The rows of one part of a source, with the cells that they all get unless they have them."""
    inner = outer = None
    for origin, number, cells in rows:
        if outer is None or origin != inner:
            inner, outer = origin, origin.within(part)
        yield outer, number, cells | {key: common[key] for key in common if key not in cells}


def aligned(rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """A new name that stands in for an earlier one, as `Text` or `body` for `text`, becomes it."""
    seen: dict[str, str] = {}  # by plain name
    settled: set[str] = set()
    renamed: dict[str, str] = {}
    for origin, number, cells in rows:
        if not cells.keys() <= settled:
            for name in cells:
                if name in settled or name in renamed:
                    continue
                if earlier := _stands_in_for(name, seen, cells):
                    renamed[name] = earlier
                    place = origin.place(number)
                    notes.append(f"From {place}, {quoted(name)} is read as {quoted(earlier)}.")
                else:
                    settled.add(name)
                    seen.setdefault(names.plain_name(name), name)
            free = {name: earlier for name, earlier in renamed.items() if earlier not in cells}
            cells = {free.get(name, name): cell for name, cell in cells.items()}
        yield origin, number, cells


def _stands_in_for(name: str, seen: dict[str, str], cells: dict[str, Any]) -> str | None:
    plain = names.plain_name(name)
    synonyms = next((role for role in _ROLES if plain in role), {plain})
    earlier = [seen[synonym] for synonym in synonyms if synonym in seen]
    return earlier[0] if len(earlier) == 1 and earlier[0] not in cells else None
