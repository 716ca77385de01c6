"""One source or several as one table, with its columns chosen."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from compsent.corpus import names
from compsent.corpus.cells import filled, listed, quoted, spell
from compsent.corpus.choice import ChosenColumns, Request, choose
from compsent.corpus.forms import open_source
from compsent.corpus.forms.titles import distinguishing_names, labelled_by_origin
from compsent.corpus.records import ADDED_COLUMNS, Hints, Records, within
from compsent.corpus.tables import DataTable
from compsent.errors import InputError


@dataclass(frozen=True)
class Loaded:
    table: DataTable
    choice: ChosenColumns
    name: str
    form: str
    spans: list[tuple[str, range]]  # each source, and the positions of its rows
    notes: list[str]


def load(source: Any, labels: Iterable[object] | None, hints: Hints, request: Request) -> Loaded:
    """A list of `Path` objects is several sources. Any other list is documents."""
    if isinstance(source, list | tuple) and source and labels is None and _are_paths(source):
        if len(source) > 1:
            return _load_several(list(map(Path, source)), hints, request)
        (source,) = source
    records, table = _gather(source, hints)
    if labels is not None:
        column = table.columns["label"] = list(labels)
        if len(column) != len(table):
            raise InputError(
                f"{len(table):,} texts but {len(column):,} labels; give one for each text"
            )
    choice = choose(table, request, records.notes)
    spans = [(table.source, range(len(table)))]
    return Loaded(table, choice, _name(table.source), records.form, spans, records.notes)


def _are_paths(items: Iterable[object]) -> bool:
    return all(isinstance(item, os.PathLike) for item in items)


def _gather(source: Any, hints: Hints) -> tuple[Records, DataTable]:
    with open_source(source, hints) as records:
        table = DataTable(records.source, records.rows)
    own = (cells for name, cells in table.columns.items() if name not in ADDED_COLUMNS)
    if not any(spell(cell).strip() for cells in own for cell in cells):
        raise InputError(f"{table.source} is empty; it needs a row for each document")
    return records, table


def _name(source: str) -> str:
    return Path(source).name or source


def _load_several(paths: list[Path], hints: Hints, request: Request) -> Loaded:
    """Each source's columns are chosen by themselves, and take the names of the first's."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"{listed(map(str, paths))}: a path is there twice; give each once")
    gathered = [_gather(str(path), replace(hints, one_of_several=True)) for path in paths]
    are_classes = all(records.is_plain for records, _ in gathered)
    joined = DataTable(" + ".join(map(str, paths)))
    origins = distinguishing_names(path.as_posix() for path in paths)
    notes, spans, choices = [], [], []
    for (records, table), origin in zip(gathered, origins, strict=True):
        rows = ((unit, number, cells | {"origin": origin}) for unit, number, cells in table)
        table = DataTable(table.source, labelled_by_origin(rows) if are_classes else rows)
        choices.append(choose(table, request, records.notes))
        _rename(table, choices[-1], choices[0], records.notes)
        spans.append((table.source, range(len(joined), len(joined) + len(table))))
        joined.extend(within(table.source, table, {}))
        notes += [f"{table.source}: {note}" for note in records.notes]
    _drop_partial_partitions(joined, [span for _, span in spans], notes)
    name = listed((_name(source) for source, _ in spans), 4)
    form = listed(dict.fromkeys(filled(records.form for records, _ in gathered)))
    return Loaded(joined, choices[0], name, form, spans, notes)


def _rename(table: DataTable, own: ChosenColumns, first: ChosenColumns, notes: list[str]) -> None:
    moved = {}
    for role in ("text", "assessors", "group"):
        for old, new in zip(getattr(own, role), getattr(first, role), strict=False):
            if old != new:
                moved[new] = table.columns.pop(old)
                notes.append(f"{quoted(old)} is read as {quoted(new)}.")
    table.columns |= moved


def _drop_partial_partitions(table: DataTable, spans: list[range], notes: list[str]) -> None:
    """Where only some sources have a split, the others are for training. Such folds are no use."""
    for name, cells in list(table.columns.items()):
        lacking = [span for span in spans if all(cells[i] is None for i in span)]
        if lacking and names.plain_name(name) in names.FOLD:
            del table.columns[name]
            notes.append(f"Not every source has {quoted(name)}, so it is not used.")
        elif names.plain_name(name) == "split":
            for span in lacking:
                cells[span.start : span.stop] = ["train"] * len(span)
