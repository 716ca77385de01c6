"""A file of texts beside a file of their labels, row for row."""

from collections.abc import Iterator

from compsent.corpus import names
from compsent.corpus.cells import are_prose, are_repeated, counted, filled, quoted, spread
from compsent.corpus.forms.contents import Tables, is_table
from compsent.corpus.forms.members import Member
from compsent.corpus.records import Row
from compsent.corpus.tables import DataTable
from compsent.errors import InputError

_LABEL_NAMES = names.LABEL | names.RATING | names.TOPIC


def find_parallel(tables: Tables, stems: dict[Member, str]) -> list[Member]:
    """The files of texts, and last the file of their labels; or none."""
    labels = [file for file in tables if _holds_labels(file, stems[file], tables[file])]
    others = [file for file in tables if file not in labels]
    for file in sorted(labels, key=lambda file: names.head_word(stems[file]) not in names.LABEL):
        count = _height(tables[file])
        if texts := [f for f in others if _height(tables[f]) <= count <= len(tables[f])]:
            return [*texts, file]
        if others and names.head_word(stems[file]) in names.LABEL and _are_classes(tables[file]):
            text = tables[max(others, key=lambda other: other.size)]
            raise InputError(
                f"{tables[file].source} has {counted(count, 'label')}, but {text.source} has"
                f" {counted(_height(text), 'text')}; give one for each, on a line of its own"
            )
    return []


def side_by_side(files: list[Member], tables: Tables, stems: dict[Member, str]) -> Iterator[Row]:
    """A file of one column lends it its name, unless that is evident."""
    *texts, labels = files
    titles = {file: stems[file] if texts[1:] else "text" for file in texts} | {labels: "label"}
    for position in range(_height(tables[labels])):
        cells: dict[str, object] = {}
        for file in files:
            own = tables[file].cells(position)
            last = list(own)[-1]
            if len(own) == 1 or (file == labels and names.is_unnamed(last)):
                own[titles[file]] = own.pop(last)
            if differing := [name for name in own if cells.get(name, own[name]) != own[name]]:
                raise InputError(
                    f"{tables[file].place(position)}: {quoted(differing[0])} is not that of the"
                    f" same row in {files[0].path}; sort the two files alike"
                )
            cells |= own
        yield tables[files[0]].origins[position], tables[files[0]].numbers[position], cells


def _holds_labels(file: Member, stem: str, table: DataTable) -> bool:
    """Two of three signs: its name, values that recur, and values that are short."""
    is_named = names.head_word(stem) in _LABEL_NAMES
    if not table or (is_table(file) and not is_named):
        return False
    return is_named + _are_classes(table) + (not are_prose(_values(table))) >= 2


def _values(table: DataTable) -> list[str]:
    return filled(spread(list(table.columns.values())[-1], 5000))


def _are_classes(table: DataTable) -> bool:
    return are_repeated(_values(table))


def _height(table: DataTable) -> int:
    """Without blank rows at the end."""
    height = len(table)
    while height and not filled(table.cells(height - 1).values()):
        height -= 1
    return height
