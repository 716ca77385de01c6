"""What a source says of how to divide it: folds, a split, and groups that stay whole."""

from collections.abc import Sequence

from compsent.corpus.cells import counted, is_missing, map_distinct, quoted
from compsent.corpus.labels import identity
from compsent.corpus.names import PARTS
from compsent.corpus.selection import Selection
from compsent.errors import InputError


def read_folds(columns: list[str], rows: Selection) -> list[str] | None:
    """The folds in the first of these columns, if there is one."""
    if not columns:
        return None
    cells = rows.cells(columns[0])
    if len(set(cells) - {""}) < 2:
        rows.notes.append("The fold column has fewer than two folds, so it is not used.")
        return None
    if "" in cells:
        raise InputError(
            f"{rows.place(cells.index(''))} has no fold; fill it in, or rename the column"
        )
    return cells


def read_split(columns: list[str], rows: Selection) -> list[str] | None:
    """Development rows are for training, or for testing if nothing else is."""
    if not columns:
        return None
    column = max(columns, key=lambda name: identity(name) == "split")
    cells = rows.cells(column)
    parts = {cell: PARTS.get(identity(cell)) for cell in dict.fromkeys(cells)}
    found = set(parts.values())
    if None in found and identity(column) != "split":
        return None  # a `set` or `sheet` that means something else
    if None in found and len(found) > 1:
        odd = next(cell for cell, part in parts.items() if part is None)
        raise InputError(
            f"{rows.place(cells.index(odd))}: the split {quoted(odd)} is not train, dev or test;"
            " mend it, or rename the column"
        )
    if len(found) < 2:
        rows.notes.append(f"{quoted(column)} does not hold both train and test, so it is not used.")
        return None
    dev = "train" if "test" in found else "test"
    if count := sum(parts[cell] == "dev" for cell in cells):
        rows.notes.append(f"The development part, {counted(count, 'document')}, counts as {dev}.")
    return [dev if parts[cell] == "dev" else str(parts[cell]) for cell in cells]


def read_groups(
    named: list[str], usual: list[str], labels: Sequence[object], rows: Selection
) -> list[str] | None:
    """The groups in the column that the user named, or else in one that is called so."""
    if not named + usual:
        return None
    column = (named + usual)[0]
    groups = map_distinct(lambda cell: "" if is_missing(cell) else cell, rows.cells(column))
    # With all of a class in one group, no fold could both train and test on that class.
    pairs = set(zip(labels, groups, strict=False))
    if not named and pairs and "" not in groups and len(pairs) == len(set(labels)):
        rows.notes.append(f"{quoted(column)} has one value for each class, so it is not used.")
        return None
    count = counted(len(set(groups) - {""}), "group")
    rows.notes.append(f"Documents with the same {quoted(column)} stay together ({count}).")
    return groups
