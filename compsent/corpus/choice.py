"""From the options that name columns, and the table itself, to the columns that are read."""

from dataclasses import dataclass

from compsent.corpus import names
from compsent.corpus.cells import listed, quoted
from compsent.corpus.columns import Columns
from compsent.corpus.exports import add_column, add_tool_labels, one_hot
from compsent.corpus.tables import DataTable
from compsent.errors import InputError


@dataclass(frozen=True)
class Request:
    """The columns that the user named, for each purpose."""

    text: list[str]
    label: list[str] | None  # None if no labels are to be read
    second: list[str]
    group: list[str]
    expected: tuple[str, ...] | None  # for a test set, the text columns of the training data
    rated: bool  # a rating goes before a label
    labelled: bool  # labels are needed


@dataclass(frozen=True)
class ChosenColumns:
    text: list[str]
    assessors: list[str]  # the label and any second label; empty if there is no label
    group: list[str]


def choose(table: DataTable, request: Request, notes: list[str]) -> ChosenColumns:
    tool_labels = add_tool_labels(table, notes)
    columns = Columns(table)
    text, label, second = map(columns.take, (request.text, request.label or [], request.second))
    try:
        group = columns.take(request.group)
    except InputError:
        if request.expected is None:
            raise
        group = []  # a test set needs no groups
    text = text or columns.take_texts(request.expected or ())
    if request.label is None:
        return ChosenColumns(text, [], group)
    for other, role in ((text, "text"), (group, "group")):
        if both := set(label).intersection(other):
            raise InputError(
                f"{table.source}: {quoted(min(both))} cannot be both the {role} and the label;"
                " name different columns"
            )
    if not label:
        label = (request.rated and columns.ratings()) or tool_labels or columns.labels()
        if len(label) > 1 and _are_one_hot(label, columns):
            label = columns.indicators()
        elif len(label) != 1:
            return ChosenColumns(text, _no_label(columns, label, request.labelled, notes), group)
    if len(label) > 1:
        notes.append(f"Labels are the columns that hold 1, of {listed(map(quoted, label))}.")
        label = [add_column(table, "labels", one_hot(table, label))]
    return ChosenColumns(text, label + second, group)


def _are_one_hot(candidates: list[str], columns: Columns) -> bool:
    """Columns of 0 and 1, each named for a label: many, or two that exclude each other."""
    if any(names.is_unnamed(name) or names.words(name)[:1] == ("label",) for name in candidates):
        return False  # such as label1 and label2, of two assessors
    if not set(candidates) <= set(columns.indicators()):
        return False
    rows = filter(lambda labels: labels is not None, one_hot(columns.table, candidates))
    return len(candidates) > 2 or all(labels and not labels[1:] for labels in rows)


def _no_label(columns: Columns, candidates: list[str], needed: bool, notes: list[str]) -> list[str]:
    doubt = columns.doubt("label", candidates)
    if columns.table.columns.keys() == {"text"}:
        doubt = (
            f"{columns.table.source} has texts and no labels; add a column of them, keep each class"
            " in a file of its own, or give --label-column 1 if each line starts with its label"
        )
    if needed:
        raise InputError(doubt)
    if candidates:
        notes.append(f"{doubt}.")
    return []
