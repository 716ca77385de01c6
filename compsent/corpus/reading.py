"""The one reader: any source to a Corpus."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from compsent.corpus import names
from compsent.corpus.assessments import Assessments
from compsent.corpus.cells import are_prose, as_strings, counted, filled, listed, quoted, spread
from compsent.corpus.choice import Request
from compsent.corpus.columns import Columns
from compsent.corpus.documents import Corpus
from compsent.corpus.partitions import read_folds, read_groups, read_split
from compsent.corpus.ratings import Ratings, check_scales
from compsent.corpus.records import Hints
from compsent.corpus.selection import Selection
from compsent.corpus.sources import load
from compsent.errors import InputError

Named = str | int | Iterable[str | int] | None
Where = str | Iterable[str] | Mapping[str, object] | None


def read_corpus(
    source: Any = None,
    labels: Iterable[object] | None = None,
    *,
    text_column: Named = None,
    label_column: Named = None,
    second_label_column: str | int | None = None,
    group_column: str | int | None = None,
    multi_label: str | None = None,
    encoding: str | None = None,
    scale: int | None = None,
    source_scale: int | Iterable[int] | None = None,
    keep_labels: str | Iterable[object] | None = None,
    where: Where = None,
    labelled: bool = True,
    like: Corpus | None = None,
) -> Corpus:
    """Read labelled documents. The corpus's `notes` say what was read and what was skipped.

    `source` is a file or folder, a list of `Path` objects, `"-"` for standard input, `"demo"` (the
    default), `"polarity"`, a pandas or Polars frame, a list of pairs or dictionaries, or texts
    beside their `labels`. Columns are found unless they are given, by name or by number from 1.
    Several text columns are joined; several label columns hold 0 and 1. `multi_label` is the
    separator between the labels in a cell.

    `scale` maps ratings out of `source_scale` to 2, 3 or 5 classes. `keep_labels` (`"pos,neg"`)
    and `where` (`"domain=books"`) select rows. With `labelled=False`, labels may be missing, and
    `label_column=False` ignores them. A test set read `like` its training corpus gets the same text
    columns and spellings.
    """
    given_scales = [int(points) for points in as_strings(source_scale)]
    check_scales(scale, given_scales)
    conditions, kept = _conditions(where), as_strings(keep_labels)
    request = Request(
        text=as_strings(text_column),
        label=None if label_column is False else as_strings(label_column),
        second=as_strings(second_label_column),
        group=as_strings(group_column),
        expected=like.text_columns if like else None,
        rated=bool(scale),
        labelled=labelled or bool(scale or kept),
    )
    if request.label is None and request.labelled:
        raise InputError("label_column=False reads no labels; give labelled=False too")
    named = (*request.text, *(request.label or ()), *request.second, *request.group)
    hints = Hints(encoding, named, request.expected or (), label_first=request.label == ["1"])
    loaded = load(source, labels, hints, request)
    table, choice = loaded.table, loaded.choice

    rows = Selection(table, choice.text, loaded.notes)
    rows.where(conditions)
    found = Assessments(rows, choice.assessors, multi_label, kept)
    if not request.labelled and not request.label:
        found.doubt()
    found.skip_faulty()
    ratings = Ratings(table, found.names, loaded.spans, scaled=bool(scale))
    ratings.find_points(given_scales, like)
    if scale:
        found.to_classes(ratings.scales(scale, rows.notes))
    found.keep(kept)
    found.respell(like.classes if like else ())
    is_word_list = not labelled and not are_prose(spread(rows.texts, 300))
    found.check(any_classes=bool(like or scale or is_word_list))

    first, second = found.of_documents()
    free = Columns(table)
    free.take(choice.text + found.names)
    corpus = Corpus(
        rows.of(rows.texts),
        first,
        name=loaded.name,
        rows=rows.of(table.numbers),
        folds=read_folds(free.called(names.FOLD), rows),
        split=read_split(free.called(names.SPLIT), rows),
        ratings=(numbers := ratings.numbers(rows)),
        second_labels=second,
        source_scale=max(ratings.points) if numbers else None,
        columns={name: rows.of(cells) for name, cells in table.columns.items()},
        groups=read_groups(choice.group, free.called({"group"}), found.first(), rows),
        text_columns=tuple(choice.text),
        origins=rows.of(table.origins),
        skipped=rows.skipped,
    )
    classes = corpus.classes
    if labelled and not like and len(classes) < 2:
        raise InputError(
            f"{table.source}: every document is labelled {listed(map(quoted, classes))}, but two"
            " classes are needed; add another, or name another column with --label-column"
        )
    return replace(corpus, notes=_summary(corpus, classes, loaded.form, found.names) + rows.notes)


def _conditions(where: Where) -> dict[str, list[str]]:
    if isinstance(where, Mapping):
        return {name: as_strings(values) for name, values in where.items()}
    conditions: dict[str, list[str]] = {}
    for condition in as_strings(where):
        name, equals, value = condition.partition("=")
        if not equals:
            raise InputError(
                f"--where {quoted(condition)} must be COLUMN=VALUE, as in domain=books"
            )
        conditions.setdefault(name.strip(), []).append(value)
    return conditions


def _summary(corpus: Corpus, classes: dict[str, int], form: str, label: list[str]) -> list[str]:
    text = f"text: {' + '.join(map(quoted, corpus.text_columns))}"
    details = "; ".join(
        filled([form, text, f"label: {quoted(label[0])}" if label else "no labels"])
    )
    summary = [f"Read {counted(len(corpus), 'document')} from {corpus.name} ({details})."]
    if label:
        sizes = listed((f"{name} ({count:,})" for name, count in classes.items()), 30)
        summary.append(f"{'Labels, several a row' if corpus.multi_label else 'Classes'}: {sizes}.")
    return summary
