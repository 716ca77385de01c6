"""The one reader: any source to a Corpus."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from compsent.corpus import names
from compsent.corpus.cells import counted, filled, listed, quoted, spell
from compsent.corpus.columns import Columns
from compsent.corpus.documents import Corpus
from compsent.corpus.forms import open_source
from compsent.corpus.labels import are_weights, check_classes, check_single, label_cells, spellings
from compsent.corpus.partitions import read_folds, read_split
from compsent.corpus.ratings import Scale, check_scales, infer_points, parse_ratings
from compsent.corpus.records import Hints, Records, Table
from compsent.corpus.selection import Selection
from compsent.errors import InputError

Where = str | Iterable[str] | Mapping[str, object] | None


def read_corpus(
    source: Any = None,
    labels: Iterable[object] | None = None,
    *,
    text_column: str | int | None = None,
    label_column: str | int | None = None,
    second_label_column: str | int | None = None,
    group_column: str | int | None = None,
    encoding: str | None = None,
    scale: int | None = None,
    source_scale: int | None = None,
    keep_labels: str | Iterable[object] | None = None,
    where: Where = None,
    labelled: bool = True,
    like: Corpus | None = None,
) -> Corpus:
    """Read labelled documents. The corpus's `notes` say what was read and what was skipped.

    `source` is a file or folder, `"-"` for standard input, `"demo"` (the default), `"polarity"`,
    a pandas or Polars frame, a list of pairs or dictionaries, or texts beside their `labels`.
    Columns are found unless they are given, by name or by number from 1.

    `scale` maps ratings out of `source_scale` to 2, 3 or 5 classes. `keep_labels` (`"pos,neg"`)
    and `where` (`"domain=books"`) select rows. With `labelled=False`, labels are read only if they
    are evident. A test set read `like` its training corpus gets the same spellings and scale.
    """
    check_scales(scale, source_scale)
    conditions, kept = _conditions(where), _values(keep_labels)
    chosen = (text_column, label_column, second_label_column, group_column)
    needed = labelled or bool(scale or kept)
    hints = Hints(encoding, tuple(str(name) for name in chosen if name is not None), needed)
    with open_source(source, hints) as records:
        table = Table(records, records.rows)
    if not any(any(spell(cell).strip() for cell in cells) for cells in table.columns.values()):
        raise InputError(f"{table.source} is empty; it needs a row for each document")
    if labels is not None:
        _attach(labels, table)

    notes = list(records.notes)
    columns = Columns(table)
    text, label, second, group = map(columns.named, chosen)
    text = text or columns.text()
    label = label or _find_label(columns, bool(scale), needed, notes)
    if text == label:
        raise InputError(f"{table.source}: {quoted(text)} cannot be both the text and the label")

    rows = Selection(table, notes)
    texts = table.texts(text)
    assessors = {
        name: label_cells(table.columns[name], table.place, kept)
        for name in (label, second)
        if name
    }
    rows.where(conditions)
    rows.skip_faulty(text, texts, assessors)
    rating = label if scale else _find_rating(columns, label)
    points = None
    if rating:  # from every row, so that a filter cannot change the scale
        rated = assessors.values() if scale else [filled(table.columns[rating])]
        inferred = infer_points(chain(*rated))
        points = source_scale or (like.source_scale if like else None) or inferred
    if scale and points:
        mapping = Scale(scale, points)
        assessors = {name: rows.mapped(cells, mapping.labels) for name, cells in assessors.items()}
        notes.append(f"Ratings out of {points}, to {scale} classes: {mapping}.")
    if label and kept:
        rows.keep("label", assessors[label], kept)
    found = _respell({name: rows.of(cells) for name, cells in assessors.items()}, like, notes)
    if label:
        check_single(found[label], rows.place)
        if not (like or scale or (label_column and not labelled and are_weights(found[label]))):
            check_classes(found[label], label, table.source)

    group = group or next((name for name in columns.called({"group"}) if name != label), None)
    if group:
        notes.append(f"Documents with the same {quoted(group)} stay together.")
    ratings = parse_ratings(rows.cells(rating)) if rating else None
    corpus = Corpus(
        rows.of(texts),
        found[label] if label else [],
        name=Path(table.source).name or table.source,
        rows=rows.of(table.numbers),
        folds=read_folds(columns.called(names.FOLD), rows),
        split=read_split(columns.called(names.SPLIT), rows),
        ratings=ratings,
        second_labels=found[second] if label and second else None,
        source_scale=points if ratings else None,
        columns={name: rows.of(cells) for name, cells in table.columns.items()},
        groups=rows.cells(group) if group else None,
        text_columns=(text,),
    )
    if labelled and not like and len(corpus.classes) < 2:
        raise InputError(
            f"{table.source}: every document is labelled {quoted(corpus.labels[0])}, but two"
            " classes are needed; add another, or name another column with --label-column"
        )
    return replace(corpus, notes=_summary(corpus, records, text, label) + notes)


def _values(given: object) -> list[str]:
    """One value or several, as text."""
    if given is None:
        return []
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [spell(value) for value in given]
    return [spell(given)]


def _conditions(where: Where) -> dict[str, list[str]]:
    if isinstance(where, Mapping):
        return {name: _values(values) for name, values in where.items()}
    conditions: dict[str, list[str]] = {}
    for condition in _values(where):
        name, equals, value = condition.partition("=")
        if not equals:
            raise InputError(
                f"--where {quoted(condition)} must be COLUMN=VALUE, as in domain=books"
            )
        conditions.setdefault(name.strip(), []).append(value)
    return conditions


def _attach(labels: Iterable[object], table: Table) -> None:
    column = list(labels)
    if len(column) != len(table):
        raise InputError(f"{len(table):,} texts but {len(column):,} labels; give one for each text")
    table.columns["label"] = column


def _find_label(columns: Columns, rated: bool, needed: bool, notes: list[str]) -> str | None:
    candidates = columns.labels(rated=rated, needed=needed)
    if len(candidates) == 1:
        return candidates[0]
    if needed:
        raise InputError(columns.doubt("label", candidates))
    if candidates:
        notes.append(f"{columns.doubt('label', candidates)}.")
    return None


def _find_rating(columns: Columns, label: str | None) -> str | None:
    """The label if it is called a rating, else the one column that is, else a label like one."""
    if label and names.head_word(label) in names.RATING:
        return label
    if len(called := columns.ratings()) == 1:
        return called[0]
    ratings = parse_ratings(filled(columns.table.columns[label])) if label else None
    return label if ratings and min(ratings) > 0 and max(ratings) > 2 else None


def _respell(
    assessors: dict[str, list[str]], like: Corpus | None, notes: list[str]
) -> dict[str, list[str]]:
    chosen = spellings(chain(*assessors.values()), like.classes if like else ())
    if changes := [f"{quoted(old)} as {quoted(new)}" for old, new in chosen.items() if old != new]:
        notes.append(f"Labels read as one: {listed(changes)}.")
    return {name: [chosen[cell] for cell in cells] for name, cells in assessors.items()}


def _summary(corpus: Corpus, records: Records, text: str, label: str | None) -> list[str]:
    details = records.details(
        f"text: {quoted(text)}", f"label: {quoted(label)}" if label else "no labels"
    )
    summary = [f"Read {counted(len(corpus), 'document')} from {corpus.name} ({details})."]
    if label:
        sizes = (f"{name} ({count:,})" for name, count in corpus.classes.items())
        summary.append(f"Classes: {listed(sizes, 30)}.")
    return summary
